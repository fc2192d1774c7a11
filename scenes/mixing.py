"""Each value shrinks by its weight, and the pieces add up to the output."""

from attnviz.illustrations.story_scene import StoryScene
from attnviz.stage import (
    Rich,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    arithmetic,
    facts,
    rich,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Calculation, Column, Dimmed, Later, Line, Row, Rows
from attnviz.tables.head import sketched
from attnviz.tables.mixing import Blend, example_outcome, same_values, values_in

SHEET = 52  # the size of the digits in a calculation that has half of the stage
ROOM_FOR_NAMES = 1.15  # how far the plane reaches, so that a value is named beyond its tip
BETWEEN = " " * 8  # keeps a table apart from an equation
ADJUSTMENT = 0.25  # how far a small adjustment takes the weights towards the winner


class Mixing(StoryScene):
    def construct(self) -> None:
        self.blend_the_example()
        self.run = self.walkthrough
        self.t = RunTables(self.label, self.run, numbered=False)
        self.grid = self.grid_for(self.t)
        self.blend = Blend.of(self.label, self.t, self.run.follow)
        self.is_alone = facts.has_one_key(self.run.head.masked[self.run.follow])
        if self.blend.is_flat:
            self.blend_arrows()
        else:
            self.blend_rows()
        self.stay_among_the_values()
        self.blend_for_every_word()

    # The small example.

    def blend_the_example(self) -> None:
        t = self.small
        blend = Blend.of(self.label, t, 0)
        said = self.example_facts | example_outcome(t, blend)
        plane = fig.Plane(t.value_axes, reach=[blend.values * ROOM_FOR_NAMES])

        def drawn(*parts: fig.Shown) -> fig.Shown:
            """The parts of the plane, which is left out if the values are not two wide."""
            return parts if blend.is_flat else None

        arrows = [drawn(named_value(plane, blend.values, j)) for j in blend.keys]
        numbers = [rich(arithmetic.vector(t.v.row(j), "value")) for j in blend.keys]
        labels = [
            drawn(plane.name(blend.values, j, t.value_symbol(j), size=52, note=numbers[j]))
            for j in blend.keys
        ]
        pieces = [drawn(piece_arrow(plane, blend, j, Stroke.HEAVY)) for j in blend.keys]
        chain, hull = drawn(tip_to_tail(plane, blend)), drawn(plane.hull(blend.values))
        output = drawn(message(plane, blend), plane.name(blend.output, 0, self.output_name))
        sheet, total = self.sheet(blend)
        later = [sheet.step(step) for step in (blend.values, blend.pieces, total)]

        earlier = self.earlier_values(blend)
        same = same_values(earlier, t)
        self.beat("question", **said, snaps=bool(earlier), same=same)
        self.show(self.under_sentence(fig.Space()), tempo=Tempo.QUICK / 2)
        if earlier and not same:
            self.show(self.arrows_of(earlier), tempo=Tempo.STEADY).cue("tidy")
        marks = [labels, pieces, chain, hull, output]
        self.show(self.under_sentence(drawn(plane), sheet), arrows, Later(marks, later))
        self.cue("values").also(
            labels[0], sheet.name(blend.values), sheet.entries(blend.values, 0), tempo=Tempo.STEADY
        )
        self.cue("last").also(labels, later[0], tempo=Tempo.STEADY)

        self.beat("shrink", **said).cue("shrink")
        self.also(
            Dimmed(arrows[0]), pieces[0], sheet.name(blend.pieces), sheet.entries(blend.pieces, 0)
        )
        self.cue("last").also(Dimmed(arrows), pieces, later[1], tempo=Tempo.STEADY)

        self.beat("add", **said).also(chain, without=pieces)
        self.cue("output").also(output, later[2], tempo=Tempo.STEADY)

        def shifted(way: float) -> fig.Shown:
            now = blend.towards(blend.winner, way)
            moving = drawn(tip_to_tail(plane, now), message(plane, now))
            picture = self.under_sentence(drawn(plane), self.sheet(now)[0])
            return [picture, Dimmed(arrows), labels, hull, moving, Later(output)]

        loser = blend.weights.longest_rows[-1]
        self.beat("between", **said, leader=self.called(blend.winner), loser=self.called(loser))
        if not said["single"]:
            self.cue("between").also(hull, tempo=Tempo.STEADY)
            self.cue("winner").vary(shifted, 0, 1, Tempo.SLOW)
            self.cue("both").vary(shifted, 1, 0, Tempo.SLOW)
            self.cue("adjust").vary(shifted, 0, ADJUSTMENT, Tempo.STEADY)
            self.vary(shifted, ADJUSTMENT, 0, Tempo.STEADY)
        formula = fig.Formula(self.label("formula"), size=SHEET)
        picture = self.under_sentence(drawn(plane), Column(sheet, formula))
        self.show(picture, Dimmed(arrows), labels, hull, chain, output, tempo=Tempo.STEADY)

    def earlier_values(self, blend: Blend) -> Table | None:
        """The values that `purpose` gave the example's words, if they can be drawn on its axes."""
        if not (self.comes_after("purpose_values") and blend.is_flat):
            return None
        return values_in(self.section("purpose"), self.places_in_story[1:], self.small)

    def arrows_of(self, values: Table) -> fig.Shown:
        t, keys = self.small, range(values.rows.length)
        plane = fig.Plane(t.value_axes)
        names = [plane.name(values, j, t.value_symbol(j), size=52) for j in keys]
        return [self.under_sentence(plane), [named_value(plane, values, j) for j in keys], names]

    def sheet(self, blend: Blend) -> tuple[Calculation, Line]:
        """The weighted sum as it is set out on paper, and its last line."""
        total = Line(self.output_name, arithmetic.vector(blend.output.row(0), "value"))
        return Calculation(blend.weights, blend.values, blend.pieces, total, size=SHEET), total

    @property
    def output_name(self) -> Rich:
        return rich(self.label("name_output"), role="value", bold=True)

    # The whole sentence.

    def beside_grid(self, blend: Blend, *figures: fig.Shown) -> fig.Shown:
        """Figures beside the grid of weights, in which the followed word's row is the blend's."""
        grid, follow = self.grid, self.run.follow
        others = grid.cells(self.t.weights.filled(lambda i, _: i != follow).quiet)
        row = grid.weights_along(follow, blend.weights)
        return [grid.beside(figures), others, row, grid.ring(follow)]

    def value_points(self, plane: fig.Plane) -> fig.Shown:
        blend = self.blend
        points = [plane.point(blend.values, j, 10) for j in blend.keys]
        return [points, plane.names(blend.values, blend.named)]

    def blend_arrows(self) -> None:
        """Each value shrinks, and then the view closes in on the pieces' sum."""
        blend, plane = self.blend, fig.Plane(title=self.label("plane_values"))
        arrows = [named_value(plane, blend.values, j) for j in blend.keys]
        pieces = [piece_arrow(plane, blend, j, Stroke.BOLD) for j in blend.keys]
        self.beat("pieces", alone=self.is_alone)
        picture = [self.beside_grid(blend, plane), plane.names(blend.values, blend.named)]
        self.show(picture, arrows, tempo=Tempo.STEADY)
        self.cue("shrink").also(Dimmed(arrows), pieces)

        close = fig.Plane()
        steps = [piece_arrow(close, blend, j, Stroke.BOLD, blend.tails) for j in blend.keys]
        names = [
            close.name_along(steps[j], blend.values.rows.name(j), size=Size.LARGE, role="value")
            for j in blend.heaviest
        ]
        output = [
            close.point(blend.output, 0, 16, glows=True),
            close.name(blend.output, 0, self.output_name),
        ]
        self.beat("word", alone=self.is_alone).cue("chain")
        self.show(self.beside_grid(blend, close), steps, Later(output), names)
        self.cue("message").also(output, tempo=Tempo.QUICK)

    def blend_rows(self) -> None:
        """Values that are not two wide cannot be drawn, so the same steps are done in digits."""
        blend, total = self.blend, self.blend.output.but(column_labels=False)
        products = blend.weights, "×", blend.values.bare, "=", blend.pieces.bare.empty
        self.beat("pieces", alone=self.is_alone)
        self.show(Rows(products, [None, None, None, "=", total.empty]))
        self.cue("shrink").fill(blend.pieces)
        self.beat("word", alone=self.is_alone).cue("chain")
        if len(blend.keys) > 1:  # one piece leaves nothing to add up
            self.derive(total, 0)
        self.cue("message").also(total, tempo=Tempo.STEADY)

    def stay_among_the_values(self) -> None:
        """Other weights take the output as far as a value, and no further."""
        blend, plane = self.blend, fig.Plane(title=self.label("plane_values"))
        marks = [plane.hull(blend.values), self.value_points(plane)]
        name = plane.name(blend.output, 0, self.output_name)

        def pulled(way: float) -> fig.Shown:
            now = blend.towards(blend.farthest, way)
            if blend.is_flat:
                output = plane.point(now.output, 0, 16, glows=True)
                return [self.beside_grid(now, plane), marks, output, Later(name) if way else name]
            whose = self.label("name_output" if way else "output_of")
            line = fig.Text([whose, "  =  ", arithmetic.vector(now.output.row(0), "value")])
            return Column(Row(fig.Chart(now.weights), blend.values, shares=[1, 2.2]), line)

        self.beat("hull", drawn=blend.is_flat, alone=self.is_alone).show(
            pulled(0), tempo=Tempo.STEADY
        )
        if not self.is_alone:
            self.cue("other").vary(pulled, 0, 1, Tempo.SLOW).vary(pulled, 1, 0, Tempo.STEADY)

    def blend_for_every_word(self) -> None:
        t, follow = self.t, self.run.follow
        n, d_v, d_model = t.words.length, t.head.d_v, t.d_model.length
        widths = {"d_v": d_v, "d_model": d_model, "fits": d_v == d_model, "one_wide": d_v == 1}
        self.beat("matrix", n=n, single=n == 1, **widths)
        weights, values = (it.but(show_shape=False) for it in (t.weights.as_dots, t.v.bare))
        messages = t.output.bare.but(role="value").named(self.label("messages"))
        values, messages, words = (sketched(self.run, it) for it in (values, messages, t.x))
        weights, formula = weights.but(column_labels=False), self.label("formula")
        product = weights.lit(follow).ringed(), "×", values, "=", messages.empty
        self.clear_stage().show(product, formula=formula, tempo=Tempo.STEADY)
        self.fill(messages, row=follow, tempo=Tempo.SLOW)
        self.cue("every").also(weights, tempo=Tempo.QUICK).fill(messages, tempo=Tempo.SLOW)
        if self.label("loose_end"):
            words = words.bare.named(self.label("own")).ringed()
            both = weights, "×", values, "=", messages.ringed(), BETWEEN, words
            self.cue("loose").show(both, formula=formula, tempo=Tempo.STEADY)


def message(plane: fig.Plane, blend: Blend) -> fig.Shown:
    """The blend's output, which is heavier than the values and glows at its tip."""
    return [plane.vector(blend.output, 0, Stroke.HEAVY), plane.point(blend.output, 0, glows=True)]


def value_arrow(
    plane: fig.Plane, table: Table, row: int, width: float, tail: Table | None = None
) -> fig.Part:
    """A value or a piece of it, in its word's colour if the word has one."""
    return plane.vector(table, row, width, tail=tail, role=table.rows.colour(row) or "")


def named_value(plane: fig.Plane, values: Table, row: int) -> fig.Part:
    """The arrow is named, so that the story's own value turns into the example's simpler one."""
    return fig.named(value_arrow(plane, values, row, Stroke.BOLD), "value", row)


def piece_arrow(
    plane: fig.Plane, blend: Blend, row: int, width: float, tail: Table | None = None
) -> fig.Part:
    """A value times its weight. It arrives as a copy of the whole value, which shrinks."""
    arrow = value_arrow(plane, blend.pieces, row, width, tail)
    return fig.named(arrow, "piece", row, made_from=("value", row))


def tip_to_tail(plane: fig.Plane, blend: Blend) -> fig.Shown:
    return fig.InTurn(piece_arrow(plane, blend, j, Stroke.BOLD, blend.tails) for j in blend.keys)
