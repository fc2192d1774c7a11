"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.lesson import Run
from attnviz.stage import (
    ABOVE,
    BELOW,
    MAIN,
    STAGE,
    Axis,
    Bars,
    Box,
    Chart,
    Content,
    Drawable,
    Formula,
    Gap,
    Gaze,
    InTurn,
    LessonScene,
    Plane,
    Route,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    TokenRow,
    dim,
    facts,
    keyed,
    shapes,
    write,
)

WORD_RADIUS = 15
MOST_NAMED = 4  # of the other words, on the plane
HEADROOM = 1.1  # keeps the points clear of the plane's title
WIDE, NARROW, CELL = 4, 2, 0.8  # the numbers in a sketched vector, and the side of each
LABEL = 0.6  # the height of its name
LAYERS = 3  # that are sketched


class Update(LessonScene):
    def construct(self) -> None:
        self.return_to_the_sentence()
        self.add_the_output()
        self.move_the_word()
        self.widen_a_narrow_output()
        self.stack_the_layers()

    @cached_property
    def run(self) -> Run:
        run: Run = self.section("purpose")
        return run

    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.run, numbered=False)

    @cached_property
    def total(self) -> Table:
        return self.tables.x + self.tables.output

    @cached_property
    def most_changed(self) -> int:
        return int(np.abs(self.run.head.output[self.run.follow]).argmax())

    def column(self, table: Table, name: str, role: str = "focus") -> Table:
        """The followed word's row, for a chart of its features."""
        features = replace(self.tables.d_model, keep=[self.most_changed])
        return table.across(self.run.follow).but(rows=features, role=role).named(self.label(name))

    def return_to_the_sentence(self) -> None:
        top, below = STAGE.rows(2.1, 3.4)
        gaze = Gaze(below, self.run.follow, self.tables.weights.across(self.run.follow).named())
        self.beat("where").show(Route(top, self.label, "mixing"), gaze)
        self.also(gaze.parcels(0), tempo=Tempo.QUICK).vary(gaze.parcels, 0, 1)
        self.cue("where").show(Route(top, self.label, "update"), gaze, gaze.parcels(1))

    def add_the_output(self) -> None:
        t = self.tables
        columns = [
            self.column(t.x, "own"),
            self.column(t.output, "plus", "ink"),
            self.column(self.total, "equals"),
        ]
        chart = Chart.of(MAIN, *columns, reach=np.ravel([it.values for it in columns]))
        own, output, total = chart.bars
        self.beat("add").show(chart.parts.values(), own).also(output, tempo=Tempo.SLOW)
        self.cue("added").work(self.total.worked(self.run.follow, self.most_changed))
        self.also(total, tempo=Tempo.SLOW)

    def move_the_word(self) -> None:
        t, follow = self.tables, self.run.follow
        figure, side = STAGE.columns(7.6, 5, gap=Gap.NORMAL)
        bars, foot = side.rows(4, 1)
        x, output, total = t.x.flat, t.output.flat, self.total.flat
        title = self.label("plane", wide=t.d_model.length > 2, width=t.d_model.length)
        plane = Plane(
            figure,
            HEADROOM * np.vstack([x.values, total.values[follow]]),
            title,
            axes=t.d_model.labels[:2],
        )
        step = plane.vector(output, follow, Stroke.BOLD, tail=x.values[follow])
        others = [i for i in np.argsort(-np.abs(x.values).sum(axis=1)).tolist() if i != follow]
        dots = [plane.point(x, i, role="muted") for i in others]
        start = keyed(plane.point(x, follow, WORD_RADIUS, role="focus"), "followed")
        end = keyed(plane.point(total, follow, WORD_RADIUS, role="focus"), "followed")
        style = {"role": "focus", "size": Size.LARGE, "bold": True}
        before = plane.name(x, follow, **style)
        after = plane.name(total, follow, self.label("new"), **style)
        names = [plane.name(x, i, role="muted", size=Size.BODY) for i in others[:MOST_NAMED]]

        self.beat("move", **self.reading())
        column = self.column(self.total, "new")
        chart = Chart(bars, column.rows, size=Size.BODY)
        self.show(
            plane, dots, names, start, before, chart, Bars.of(chart, 0, column), tempo=Tempo.SLOW
        )
        self.also(step, tempo=Tempo.SLOW)
        trace = plane.point(x, follow, role="faint")
        self.also(end, trace, dim(before), without=start, tempo=Tempo.SLOW).also(after)
        self.cue("every").also(Formula(foot, self.label("formula")))

    def reading(self) -> dict[str, Content]:
        """What the word's largest number is called, before and after, as they are printed."""
        t, follow = self.tables, self.run.follow
        old, new = (facts.chief(it.values[follow], it.notation) for it in (t.x, self.total))
        feature = t.d_model.labels[new] if t.d_model.labels and new is not None else ()
        return {
            "unmoved": facts.agreement(t.x.row(follow), self.total.row(follow))["agree"],
            "reads": bool(feature) and new != old,
            "feature": feature,
        }

    def widen_a_narrow_output(self) -> None:
        """Only shapes are drawn, since this head's own output fits as it is."""
        upper, between, lower = ABOVE.rows(1.5, 0.7, 2.4, gap=0)
        first, times, second, equals, last = lower.columns(2.4, 0.8, 3.4, 0.8, 3.4, gap=0)
        self.beat("widen")

        def addition(column: Box) -> Drawable:
            word = self.blank(upper._replace(left=column.left, right=column.right), "vector", WIDE)
            return [word, keyed(sign("+", column.x, between.y), "plus")]

        lacking = Box.at(second.x, second.y, WIDE * CELL, CELL).columns(
            NARROW, WIDE - NARROW, gap=0
        )
        self.show(addition(second), self.blank(lacking[0], "narrow", NARROW))
        self.also(sign("?", lacking[1].x, lower.y - LABEL / 2))
        product = [
            self.blank(first, "narrow", NARROW),
            self.blank(second, "name_w_o", WIDE, NARROW),
        ]
        signs = [
            sign(text, box.x, lower.y - LABEL / 2) for text, box in (("×", times), ("=", equals))
        ]
        self.cue("matrix").show(addition(last), product, signs)
        self.also(self.blank(last, "widened", WIDE)).also(Formula(BELOW, self.label("formula")))

    def blank(self, around: Box, name: str, columns: int, rows: int = 1) -> Drawable:
        """A matrix with a name, and no numbers."""
        box = Box.at(around.x, around.y - LABEL / 2, columns * CELL, rows * CELL)
        lines = box.rows(*[1] * rows, gap=Gap.TIGHT)
        cells = (cell for line in lines for cell in line.columns(*[1] * columns, gap=Gap.TIGHT))
        role = "focus" if name == "vector" else "faint"
        title = Text(self.label(name), size=Size.LARGE, bold=True, width=WIDE * CELL)
        return keyed(
            [title.put(box.x, box.top + LABEL / 2), [shapes.tile(it, role) for it in cells]], name
        )

    def stack_the_layers(self) -> None:
        top, *floors, ground = STAGE.rows(1.1, *[0.9] * LAYERS, 0.9, gap=Gap.NORMAL)
        margin, line = ground.columns(1.5, 11, gap=Gap.TIGHT)
        last = len(self.run.tokens) - 1
        row = TokenRow(line, Axis.of_words(self.run.tokens, self.run.follow, [last], False))
        self.beat("layers").show(row)
        for number, floor in enumerate(reversed(floors)):
            place = floor._replace(right=margin.right)
            name = write(place, self.label("layer", number=number + 1), size=Size.BODY)
            self.also(shapes.panel(floor), name, self.risen(row, floor, number), tempo=Tempo.SLOW)
        x = row.boxes[last].x
        guess = write(top._replace(bottom=top.y), self.label("next"), size=Size.LARGE, bold=True)
        half = guess.advance / 2
        guess.put(float(np.clip(x, top.left + half, top.right - half)), top.top - top.height / 4)
        tail, tip = (np.array([x, y, 0]) for y in (floors[0].bottom + Gap.TIGHT, top.y - Gap.TIGHT))
        self.cue("next").also(InTurn([shapes.arrow(tail, tip, "ink"), guess]), tempo=Tempo.SLOW)

    def risen(self, row: TokenRow, floor: Box, number: int) -> Drawable:
        """Each word's vector, carried up into a layer, where it reads from the others."""
        spots = {i: np.array([box.x, floor.bottom + Gap.TIGHT, 0]) for i, box in row.boxes.items()}
        follow, parts = self.run.follow, list[Drawable]()
        for i, spot in spots.items():
            below = spot - (0, (floor.height if number else Gap.TIGHT) + Gap.NORMAL, 0)
            dot = shapes.disc(spot, "focus" if i == follow else "muted")
            parts += [shapes.curve([below, spot], "faint", Stroke.THIN), dot]
        height = floor.height - 2 * Gap.TIGHT
        span = max(abs(spot[0] - spots[follow][0]) for spot in spots.values()) or 1
        arcs = [
            shapes.arc(
                spot, spots[follow], height * abs(spot[0] - spots[follow][0]) / span, "weight", 2
            )
            for i, spot in spots.items()
            if i < follow  # a model that predicts reads no later word
        ]
        return InTurn([parts, arcs])


def sign(text: str, x: float, y: float) -> Text:
    return Text(text, size=Size.HUGE, role="muted").put(x, y)
