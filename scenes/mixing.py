"""Each value shrinks by its weight, and the pieces add up to the output."""

from functools import cached_property

import numpy as np

from attnviz.stage import (
    ABOVE,
    BELOW,
    LINE,
    MAIN,
    STAGE,
    Axis,
    Bars,
    Box,
    Chart,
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
    facts,
    lay_out,
    rich,
    solo,
    subscripted,
    write,
)

NEGLIGIBLE = 0.0005
MOST_DECIMALS = 3
FEW = 3  # so few values leave room for their numbers on the plane
SLIGHT = 0.02  # a piece with less weight than this is too short to name


class Blend:
    """One query's weighted sum as tables: weight × value = piece, over the pieces' total."""

    def __init__(self, scene: LessonScene, t: HeadTables, query: int, rows: Axis) -> None:
        decimals = min(MOST_DECIMALS, t.v.decimals)
        self.rows, self.flat = range(rows.length), t.head.d_v == 2
        self.weights = t.weights.across(query).but(rows=rows).named(scene.label("name_weight"))
        self.values, self.pieces = (
            table.bare.but(rows=rows, decimals=decimals).named(scene.label(name))
            for table, name in ((t.v, "name_value"), (t.pieces(query), "name_piece"))
        )
        self.output = t.output.take(query).bare.but(role="focus", decimals=decimals).named()
        self.total = self.output.sum_of(*map(self.pieces.take, self.rows))
        self.name = rich(scene.label("name_output"), role="focus", bold=True)
        self.written = arithmetic.vector(self.output.row(0), "focus")

    def sheet(self, box: Box, *, shrunk: bool = False) -> Drawable:
        return lay_out(
            box,
            [self.weights, "×", self.values, "=", self.pieces if shrunk else self.pieces.empty],
            [None, None, self.name, "=", self.total.empty.but(column_labels=False)],
        )


class Arrows:
    """A blend on a plane. Labels keep clear of what was made before them, so they come last."""

    def __init__(self, plane: Plane, blend: Blend) -> None:
        self.plane, self.blend = plane, blend
        self.width = Stroke.BOLD if len(blend.rows) <= FEW else Stroke.NORMAL
        self.chain = InTurn(plane.chain(blend.pieces, self.width))
        self.output = plane.vector(blend.output, 0, self.width)

    @cached_property
    def values(self) -> list[Drawable]:
        return [self.plane.vector(self.blend.values, j) for j in self.blend.rows]

    @cached_property
    def pieces(self) -> list[Drawable]:
        return [self.plane.vector(self.blend.pieces, j, self.width) for j in self.blend.rows]

    def value_names(self, *, written: bool = False) -> list[Drawable]:
        values = self.blend.values
        numbers = [(" = ", arithmetic.vector(values.row(j))) * written for j in self.blend.rows]
        return [
            self.plane.name(values, j, values.rows.label(j), numbers[j]) for j in self.blend.rows
        ]

    def piece_names(self) -> Drawable:
        weights, pieces = self.blend.weights, self.blend.pieces.values
        middles = np.cumsum(pieces, axis=0) - pieces / 2
        return [
            self.plane.label(
                middles[j],
                rich(weights.row(j), role="weight"),
                " × ",
                weights.rows.name(j),
                role="value",
            )
            for j in reversed(self.blend.rows)  # later pieces are more hemmed in
            if weights.values[j, 0] > SLIGHT
        ]

    def output_name(self) -> Drawable:
        return self.plane.name(self.blend.output, 0, self.blend.written, size=Size.BODY, bold=True)


class Mixing(LessonScene):
    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough)

    @cached_property
    def blend(self) -> Blend:
        return Blend(self, self.tables, self.walkthrough.follow, self.tables.words)

    @property
    def is_alone(self) -> bool:
        """Whether the followed word can see only itself."""
        return facts.has_one_key(self.walkthrough.head.masked[self.walkthrough.follow])

    def construct(self) -> None:
        t, follow = self.tables, self.walkthrough.follow
        self.beat("question").show(t.weights.ringed())
        self.show(Chart.of(MAIN.columns(1, 1)[0], self.blend.weights), tempo=Tempo.SLOW)
        self.cue("values").also(self.values(MAIN.columns(1, 1)[1]), tempo=Tempo.SLOW)

        self.small_example()
        self.followed_word()
        self.hull()

        self.beat("matrix", n=t.words.length, single=t.words.length == 1, d_v=t.head.d_v)
        product = (t.weights.ringed(), "×", t.v.bare, "=")
        self.show(*product, t.output.bare.filled(follow).ringed()).fill(t.output, tempo=Tempo.SLOW)
        self.show(*product, t.output.bare.ringed(), formula=self.label("formula"))

    def arrows(self, box: Box, blend: Blend) -> Arrows:
        return Arrows(Plane(box, blend.values.values, self.label("plane_values")), blend)

    def values(self, box: Box) -> Drawable:
        if not self.blend.flat:
            return solo(box, self.tables.v)
        arrows = self.arrows(box, self.blend)
        return [arrows.plane, InTurn(zip(arrows.values, arrows.value_names(), strict=True))]

    def small_example(self) -> None:
        count, weights = len(self.example.v), self.example.weights
        names = Axis(
            count, [subscripted(self.label("symbol_v"), j + 1, "value") for j in range(count)]
        )
        blend = Blend(self, ExampleTables(self.label, self.example), 0, names)
        left, side = ABOVE.columns(1.1, 1)
        bar, body = (left if blend.flat else ABOVE).rows(1, 5.6, gap=Gap.NORMAL)
        arrows = self.arrows(side, blend) if blend.flat else None
        hull = arrows.plane.hull(blend.values.values) if arrows else None
        backdrop: Drawable = [arrows.plane, arrows.values] if arrows else None
        sums = [arrows.output, arrows.output_name()] if arrows else None
        parts = arrows.piece_names() if arrows else None
        named = arrows.value_names(written=count <= FEW) if arrows else None

        self.beat("shrink").show(Share.of(bar, blend.weights), blend.sheet(body), backdrop, named)
        self.cue("shrink").work(
            arithmetic.scaled_vector(
                blend.weights.figure(0), blend.values.row(0), blend.pieces.row(0)
            ),
            tempo=Tempo.STEADY,
        )
        self.shrink(blend, arrows)

        self.beat("add", drawn=blend.flat)
        if arrows:
            self.also(arrows.chain, parts, without=[arrows.pieces, self.line], tempo=Tempo.SLOW)
        self.also(blend.total, sums).work(blend.total.worked(0), tempo=Tempo.STEADY)

        self.beat(
            "between",
            single=count == 1,
            dominated=bool(weights.max() > 1 - NEGLIGIBLE),
            uneven=bool(weights.min() < NEGLIGIBLE),
        )
        self.also(Formula(BELOW, self.label("formula")), without=self.line, tempo=Tempo.SLOW)
        dim(backdrop, dimmed=False)
        self.cue("between").also(hull, tempo=Tempo.SLOW)

    def shrink(self, blend: Blend, arrows: Arrows | None) -> None:
        """The first value by itself, then all the rest."""
        for rows in filter(None, (blend.rows[:1], blend.rows[1:])):
            dim([arrows.values[j] for j in rows] if arrows else None)
            pieces = InTurn(arrows.pieces[j] for j in rows) if arrows else None
            tempo = Tempo.SLOW if len(rows) > 1 else Tempo.STEADY
            self.also(pieces, blend.pieces.filled(range(rows.stop)), tempo=tempo)

    def followed_word(self) -> None:
        blend = self.blend
        left, side = STAGE.columns(1.15, 1) if blend.flat else (MAIN, MAIN)
        wide = self.arrows(side, blend) if blend.flat else None
        self.beat("pieces")
        values: Drawable = [wide.plane, wide.values, wide.value_names()] if wide else None
        self.show(blend.sheet(left), values)
        self.shrink(blend, wide)

        self.beat("word", alone=self.is_alone)
        if not blend.flat:
            if len(self.walkthrough.tokens) > 1:  # one piece leaves nothing to add up
                self.derive(blend.total, 0)
            self.also(blend.total)
            return
        reach = np.vstack([blend.pieces.values, np.cumsum(blend.pieces.values, axis=0)])
        close = Arrows(Plane(side, reach, self.label("plane_pieces")), blend)
        result, names = close.output_name(), close.piece_names()
        self.show(blend.sheet(left, shrunk=True), close.plane, close.pieces)
        self.cue("chain").also(close.chain, without=close.pieces, tempo=Tempo.SLOW)
        self.also(names, tempo=Tempo.QUICK).also(blend.total, close.output, result)

    def hull(self) -> None:
        """Other weights take the output as far as a value, and no further."""
        blend, values = self.blend, self.tables.v
        left, side = MAIN.columns(1, 1)
        chart = Chart(left, values.rows)
        plane = Plane(side, values.values, self.label("plane_values")) if blend.flat else None
        away = np.linalg.norm(values.values - blend.output.values, axis=1)
        in_sight = [j for j in chart.rows if not blend.weights.is_blocked(j, 0)]
        corner = np.eye(len(away))[:, [max(in_sight, key=lambda j: away[j])]]

        def pulled(part: float) -> Drawable:
            weights = blend.weights.but(values=(1 - part) * blend.weights.values + part * corner)
            output = (weights.transposed @ values) if part else blend.output
            written = arithmetic.vector([*map(blend.output.notation, output.values[0])], "focus")
            whose = self.label("name_output" if part else "output_of")
            return [
                Bars.of(chart, 0, weights),
                write(LINE, whose, "  =  ", written, size=Size.LARGE),
                plane and plane.point(output, 0, Stroke.HEAVY, role="focus"),
            ]

        self.beat("hull", drawn=blend.flat, alone=self.is_alone)
        if plane:
            marks = [plane.hull(values.values), [plane.point(values, j) for j in blend.rows]]
            self.show(chart, plane, marks, pulled(0), [plane.name(values, j) for j in blend.rows])
            name = plane.name(blend.output, 0, blend.name, size=Size.BODY)
        else:
            self.show(chart, solo(side, values), pulled(0))
        self.cue("other").vary(pulled, 0, 1, Tempo.SLOW).vary(pulled, 1, 0, Tempo.SLOW)
        if plane:
            self.also(name, tempo=Tempo.QUICK)
