"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import dataclass, replace

import numpy as np

from attnviz.stage import (
    Box,
    Content,
    Drawable,
    LessonScene,
    RunTables,
    TokenRow,
    facts,
    keyed,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Rows

WIDE, NARROW, CELL = 4, 2, 0.8  # how many numbers the sketched vectors have, and the side of each
LAYERS = 3  # how many are sketched


class Update(LessonScene):
    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = RunTables(self.label, self.run, numbered=False)
        self.total = self.t.x + self.t.output
        self.gather_the_message()
        self.add_it_on()
        self.move_the_word()
        self.widen_a_narrow_output()
        self.stack_the_layers()

    def gather_the_message(self) -> None:
        gaze = fig.Gaze(self.run.follow, self.t.weights.across(self.run.follow), digits=False)
        self.beat("where").show(gaze, gaze.parcels(0)).vary(gaze.parcels, 0, 1)

    def add_it_on(self) -> None:
        t, follow = self.t, self.run.follow
        most_changed = t.output.across(follow).longest_rows[0]
        rows = replace(t.d_model, keep=[most_changed])
        own = t.x.across(follow).but(rows=rows, role="focus").named(self.label("own"))
        message = t.output.across(follow).but(rows=rows, role="value").named(self.label("plus"))
        total = self.total.across(follow).but(rows=rows, role="focus").named(self.label("equals"))
        chart = fig.Chart(own, message, total, one_scale=True)
        self.beat("add").show(chart, Later(chart.panel(message), chart.panel(total)), line=True)
        self.also(chart.panel(message))
        self.cue("added").work(self.total.worked(follow, most_changed)).also(chart.panel(total))

    def move_the_word(self) -> None:
        t, follow = self.t, self.run.follow
        self.beat("move", **self.what_the_move_shows())
        title = self.label("plane", wide=t.d_model.length > 2, width=t.d_model.length)
        plane = fig.Plane(t.d_model.labels, title=title)
        others = [i for i in t.x.flat.longest_rows if i != follow]
        words = [plane.word(t.x, i) for i in others[:2]]
        words += [Dimmed(plane.word(t.x, i, minor=True)) for i in others[2:4]]
        before, after = (plane.word(it, follow, role="focus") for it in (t.x, self.total))
        trace = Dimmed(plane.point(t.x, follow, role="focus"))
        step = plane.vector(t.output, follow, tail=t.x, role="value")
        message = [step, plane.name_along(step, self.label("gathered"), role="value")]
        formula = plane.note(fig.Formula(self.label("formula")))
        picture = Column(fig.Sentence(t.words, lit=others[:2]), plane)
        self.show(picture, Later(formula, after, message, trace), before, words)
        self.also(message).cue("moves").also(after, trace, without=before)
        self.cue("every").also(formula)

    def what_the_move_shows(self) -> dict[str, Content]:
        """Whether the word moves at all, and whether its largest number is now another one."""
        t, follow = self.t, self.run.follow
        old, new = (facts.chief(it.values[follow], it.notation) for it in (t.x, self.total))
        feature = t.d_model.labels[new] if t.d_model.labels and new is not None else ()
        unmoved = facts.agreement(t.x.row(follow), self.total.row(follow))["agree"]
        return {"unmoved": unmoved, "reads": bool(feature) and new != old, "feature": feature}

    def widen_a_narrow_output(self) -> None:
        """Only shapes are drawn, since this head's own output fits as it is."""
        self.beat("widen")
        word = Blank(self.label("vector"), WIDE, role="focus")
        narrow = Blank(self.label("narrow"), NARROW, role="value")
        matrix = Blank(self.label("name_w_o"), WIDE, NARROW)
        widened = Blank(self.label("widened"), WIDE, role="value")
        self.show(Column(word, "+", narrow))
        above = ([None, None, None, None, thing] for thing in (word, "+"))
        product = Rows(*above, [narrow, "×", matrix, "=", Later(widened)])
        self.cue("matrix").show(product, formula=self.label("formula")).also(widened)

    def stack_the_layers(self) -> None:
        self.beat("layers")
        words = replace(self.t.words, keep=[self.run.follow, self.t.words.length - 1])
        sentence, floors = fig.Sentence(words, spaced=True), [fig.Space() for _ in range(LAYERS)]
        names = [fig.Text(self.label("layer", number=n + 1), role="muted") for n in range(LAYERS)]
        rows = [[Later(name), floor] for name, floor in zip(names, floors, strict=True)]
        guess = fig.Text(self.label("next"), bold=True, align="right")
        self.show(Rows([None, Later(guess)], *reversed(rows), [None, sentence], gap=0.1))
        for name, floor in zip(names, floors, strict=True):
            self.also(name, fig.Part(self.layer, sentence, floor))
        self.cue("next").also(guess)

    def layer(self, row: TokenRow, floor: fig.Room) -> Drawable:
        """Each word's vector rises through a layer, where ours reads the words before it."""
        box, follow = floor.box, self.run.follow
        spots = {i: np.array([place.x, box.bottom + 0.3, 0]) for i, place in row.boxes.items()}
        rising = [shapes.curve([(x, box.bottom), (x, box.top)], "rule") for x, *_ in spots.values()]
        dots = [shapes.disc(spots[i], "focus" if i == follow else "ink") for i in spots]
        heights = {i: box.height * abs(spots[i] - spots[follow])[0] / box.width for i in spots}
        earlier = (i for i in spots if i < follow)
        arcs = [shapes.arc(spots[i], spots[follow], 0.7 * heights[i], "weight", 4) for i in earlier]
        return InTurn([[rising, dots], arcs])


@dataclass(frozen=True, eq=False)
class Blank(fig.Figure[Drawable]):
    """A matrix that has a name and a shape, but no numbers."""

    name: Content
    columns: int
    rows: int = 1
    role: str = "muted"

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(WIDE * CELL, (self.rows + 1) * CELL)

    def draw(self, box: Box) -> Drawable:
        name, *lines = box.shrunk_to(*self.extent(box)).rows(*[1] * (self.rows + 1), gap=0.1)
        lines = [line.shrunk_to(self.columns * CELL) for line in lines]
        cells = (cell for line in lines for cell in line.columns(*[1] * self.columns, gap=0.1))
        title = fig.Text(self.name, bold=True).draw(name)
        return keyed([title, [shapes.tile(cell, self.role) for cell in cells]], self.name)
