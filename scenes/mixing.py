"""Each value shrinks by its weight, and the pieces add up to the output."""

from functools import cached_property

from attnviz.stage import (
    ABOVE,
    BELOW,
    MAIN,
    Axis,
    Box,
    Drawable,
    ExampleTables,
    Formula,
    Gap,
    HeadTables,
    InTurn,
    LessonScene,
    Plane,
    RunTables,
    Share,
    Size,
    Stroke,
    Tempo,
    arithmetic,
    dim,
    lay_out,
    rich,
    subscripted,
)

NEGLIGIBLE = 0.0005
MOST_DECIMALS = 3
SLOWLY = 2  # so many of the example's pieces are worked on the line


class Blend:
    """One query's weighted sum as tables: weight × value = piece, over the pieces' total."""

    def __init__(self, scene: LessonScene, t: HeadTables, query: int, rows: Axis) -> None:
        decimals = min(MOST_DECIMALS, t.v.decimals)
        self.weights = t.weights.across(query).but(rows=rows).named(scene.label("name_weight"))
        self.values, self.pieces = (
            table.bare.but(rows=rows, decimals=decimals).named(scene.label(name))
            for table, name in ((t.v, "name_value"), (t.pieces(query), "name_piece"))
        )
        self.output = t.output.take(query).bare.but(role="focus", decimals=decimals).named()
        self.total = self.output.sum_of(*map(self.pieces.take, range(rows.length)))
        self.name = rich(scene.label("name_output"), role="focus", bold=True)
        self.written = arithmetic.vector(self.output.row(0), "focus")

    def sheet(self, box: Box, *, shrunk: bool = False) -> Drawable:
        pieces = self.pieces if shrunk else self.pieces.empty
        return lay_out(
            box,
            [self.weights, "×", self.values, "=", pieces],
            [None, None, self.name, "=", self.total.empty.but(column_labels=False)],
        )


class Arrows:
    """A blend on a plane. All the marks are made first, so that the labels keep clear of them."""

    def __init__(self, plane: Plane, blend: Blend) -> None:
        rows = range(blend.values.rows.length)
        self.values = [plane.vector(blend.values, j) for j in rows]
        self.pieces = [plane.vector(blend.pieces, j, Stroke.BOLD) for j in rows]
        self.chain = InTurn(plane.chain(blend.pieces, Stroke.BOLD))
        self.output = plane.vector(blend.output, 0, Stroke.BOLD)
        self.hull = plane.hull(blend.values.values)
        self.result = plane.name(blend.output, 0, blend.written, size=Size.BODY, bold=True)
        self.backdrop = [plane, self.values, [plane.name(blend.values, j) for j in rows]]


class Mixing(LessonScene):
    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough)

    def construct(self) -> None:
        t, follow = self.tables, self.walkthrough.follow
        self.beat("question").show(t.weights.ringed()).show(t.weights.ringed(), " ", t.v)

        self.small_example()
        self.followed_word()

        self.beat("matrix", n=t.words.length, d_v=t.head.d_v)
        product = (t.weights.ringed(), "×", t.v.bare, "=")
        self.show(*product, t.output.bare.filled(follow).ringed()).fill(t.output)
        self.show(*product, t.output.bare.ringed(), formula=self.label("formula"))

    def arrows(self, box: Box, blend: Blend) -> Arrows | None:
        if blend.values.columns.length != 2:
            return None
        return Arrows(Plane(box, blend.values.values, self.label("plane_values")), blend)

    def shrink(self, blend: Blend, arrows: Arrows | None, rows: range, tempo: Tempo) -> None:
        dim(arrows and [arrows.values[j] for j in rows])
        pieces = arrows and [arrows.pieces[j] for j in rows]
        self.also(blend.pieces.filled(range(rows.stop)), pieces, tempo=tempo)

    def add_up(self, blend: Blend, arrows: Arrows | None) -> None:
        if arrows:
            self.also(arrows.chain, without=arrows.pieces, tempo=Tempo.SLOW)
        self.derive(blend.total, 0, tempo=Tempo.STEADY)
        self.also(blend.total, arrows and [arrows.output, arrows.result])

    def small_example(self) -> None:
        count, weights = len(self.example.v), self.example.weights
        names = Axis(count, [subscripted("v", j + 1, "value") for j in range(count)])
        blend = Blend(self, ExampleTables(self.label, self.example), 0, names)
        left, side = ABOVE.columns(1.1, 1)
        arrows = self.arrows(side, blend)
        bar, body = (left if arrows else ABOVE).rows(1, 5.6, gap=Gap.NORMAL)

        self.beat("shrink")
        self.show(Share.of(bar, blend.weights), blend.sheet(body), arrows and arrows.backdrop)
        for j in range(min(SLOWLY, count)):
            weight, value, piece = (it.row(j) for it in (blend.weights, blend.values, blend.pieces))
            self.conclude(arithmetic.scaled_vector(weight[0], value, piece))
            self.shrink(blend, arrows, range(j, j + 1), Tempo.STEADY)
        if count > SLOWLY:
            self.shrink(blend, arrows, range(SLOWLY, count), Tempo.STEADY)

        self.beat("add", drawn=bool(arrows)).add_up(blend, arrows)

        self.beat(
            "between",
            single=count == 1,
            dominated=bool(weights.max() > 1 - NEGLIGIBLE),
            uneven=bool(weights.min() < NEGLIGIBLE),
        )
        self.also(arrows and arrows.hull, without=self.line)
        self.also(Formula(BELOW, self.label("formula")), tempo=Tempo.SLOW)

    def followed_word(self) -> None:
        t = self.tables
        blend = Blend(self, t, self.walkthrough.follow, t.words)
        left, side = MAIN.columns(1.25, 1)
        arrows = self.arrows(side, blend)
        self.beat("word").show(blend.sheet(left if arrows else MAIN), arrows and arrows.backdrop)
        self.shrink(blend, arrows, range(t.words.length), Tempo.SLOW)
        self.add_up(blend, arrows)
        self.beat("hull", drawn=bool(arrows)).also(arrows and arrows.hull)
        self.conclude(self.label("output_of"), "  =  ", blend.written)
