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
from attnviz.stage.figures import Calculation, Column, Dimmed, InTurn, Later, Line, Row, Rows
from attnviz.tables.mixing import Blend, example_outcome, values_in

SHEET = 52  # the size of the digits in a calculation that has half of the stage
ROOM_FOR_NAMES = 1.15  # how far the plane reaches, so that a value is named beyond its tip
ADJUSTMENT = 0.25  # how far a small adjustment takes the weights towards the winner


class Mixing(StoryScene):
    def construct(self) -> None:
        self.blend_the_example()
        self.run = self.walkthrough
        self.t = RunTables(self.label, self.run, numbered=False)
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

        arrows = [drawn(value_arrow(plane, blend.values, j)) for j in blend.keys]
        numbers = [rich(arithmetic.vector(t.v.row(j), "value")) for j in blend.keys]
        labels = [
            drawn(plane.name(blend.values, j, t.value_symbol(j), size=48, note=numbers[j]))
            for j in blend.keys
        ]
        pieces = [drawn(plane.vector(blend.pieces, j, Stroke.HEAVY)) for j in blend.keys]
        chain, hull = (
            drawn(plane.chain(blend.pieces)),
            drawn(plane.hull(blend.values)),
        )
        output = drawn(message(plane, blend), plane.name(blend.output, 0, self.output_name))
        sheet, total = self.sheet(blend)
        later = [sheet.step(step) for step in (blend.values, blend.pieces, total)]

        earlier = self.earlier_values(blend)
        self.beat("question", **said, snaps=bool(earlier))
        if earlier:
            self.show(earlier, tempo=Tempo.STEADY).cue("tidy")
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
        self.cue("last").also(Dimmed(arrows), pieces, later[1])

        self.beat("add", **said).also(chain, without=pieces)
        self.cue("output").also(output, later[2])

        def shifted(way: float) -> fig.Shown:
            now = blend.towards(blend.winner, way)
            moving = drawn(plane.chain(now.pieces), message(plane, now))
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

    def earlier_values(self, blend: Blend) -> fig.Shown:
        """The values that `purpose` gave the example's words, if they can be drawn on its axes."""
        if not (self.comes_after("purpose_values") and blend.is_flat):
            return None
        t = self.small
        values = values_in(self.section("purpose"), self.places_in_story[1:], t)
        if values is None:
            return None
        plane = fig.Plane(t.value_axes)
        names = [plane.name(values, j, t.value_symbol(j), size=52) for j in blend.keys]
        arrows = [value_arrow(plane, values, j) for j in blend.keys]
        return [self.under_sentence(plane), arrows, names]

    def sheet(self, blend: Blend) -> tuple[Calculation, Line]:
        """The weighted sum as it is set out on paper, and its last line."""
        total = Line(self.output_name, arithmetic.vector(blend.output.row(0), "value"))
        return Calculation(blend.weights, blend.values, blend.pieces, total, size=SHEET), total

    @property
    def output_name(self) -> Rich:
        return rich(self.label("name_output"), role="value", bold=True)

    # The whole sentence.

    def blend_arrows(self) -> None:
        blend, plane = self.blend, fig.Plane(title=self.label("plane_values"))
        arrows = [plane.vector(blend.values, j) for j in blend.keys]
        pieces = InTurn(plane.vector(blend.pieces, j) for j in blend.keys)
        chain = plane.chain(blend.pieces)
        name = plane.name(blend.output, 0, self.output_name)
        output = [plane.point(blend.output, 0, 16, glows=True), name]
        self.beat("pieces", alone=self.is_alone)
        names = plane.names(blend.values, blend.named)
        self.show(beside_weights(blend, plane), arrows, names, Later(chain, output))
        self.cue("shrink").also(Dimmed(arrows), pieces)

        self.beat("word", alone=self.is_alone).cue("chain").also(chain, without=pieces)
        self.cue("message").also(output, tempo=Tempo.STEADY)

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
        values = [plane.point(blend.values, j, 12) for j in blend.keys]
        marks: fig.Shown = [
            plane.hull(blend.values),
            values,
            plane.names(blend.values, blend.named),
        ]
        name = plane.name(blend.output, 0, self.output_name)

        def pulled(way: float) -> fig.Shown:
            now = blend.towards(blend.farthest, way)
            if blend.is_flat:
                output = plane.point(now.output, 0, 16, glows=True)
                return [beside_weights(now, plane), marks, output, Later(name) if way else name]
            whose = self.label("name_output" if way else "output_of")
            line = fig.Text([whose, "  =  ", arithmetic.vector(now.output.row(0), "value")])
            return Column(beside_weights(now, blend.values), line)

        self.beat("hull", drawn=blend.is_flat, alone=self.is_alone).show(
            pulled(0), tempo=Tempo.STEADY
        )
        if not self.is_alone:
            self.cue("other").vary(pulled, 0, 1, Tempo.STEADY).vary(pulled, 1, 0, Tempo.QUICK)

    def blend_for_every_word(self) -> None:
        t, follow = self.t, self.run.follow
        n, d_v, d_model = t.words.length, t.head.d_v, t.d_model.length
        widths = {"d_v": d_v, "d_model": d_model, "fits": d_v == d_model, "one_wide": d_v == 1}
        self.beat("matrix", n=n, single=n == 1, narrow=d_v < d_model, **widths)
        self.clear_stage()
        product = t.weights.as_dots.ringed(), "×", t.v.as_dots.bare, "="
        output, formula = t.output.as_dots.bare.but(role="value").ringed(), self.label("formula")
        self.show(*product, output.filled(follow), formula=formula)
        self.cue("every").fill(output, tempo=Tempo.SLOW)
        if self.label("loose_end"):
            word = t.x.take(follow).as_dots.bare.but(role="focus").named(self.label("own"))
            received = output.take(follow).named(self.label("message"))
            word_above, message_below = (
                fig.Tables([it], largest=Size.LARGE) for it in (word, received)
            )
            misfit = Column(word_above, fig.Text(self.label("plus"), size=Size.HUGE), message_below)
            picture = Row(Row(*product, output), Later(misfit), shares=[2, 1])
            self.cue("loose").show(picture, formula=formula, tempo=Tempo.STEADY)
            self.also(misfit, tempo=Tempo.STEADY)


def message(plane: fig.Plane, blend: Blend) -> fig.Shown:
    """The blend's output, which is heavier than the values and glows at its tip."""
    return [plane.vector(blend.output, 0, Stroke.HEAVY), plane.point(blend.output, 0, glows=True)]


def value_arrow(plane: fig.Plane, values: Table, row: int) -> fig.Part:
    """The arrow is named, so that the story's own value turns into the example's simpler one."""
    return fig.named(plane.vector(values, row), "example value", row)


def beside_weights(blend: Blend, figure: fig.Shown) -> Row:
    """A figure, with the blend's weights as a narrow list on its left."""
    return Row(fig.Chart(blend.weights), figure, shares=[1, 2.2])
