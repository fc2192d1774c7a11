"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Content,
    Drawable,
    LessonScene,
    Notation,
    Plane,
    Rich,
    RunTables,
    Step,
    Table,
    Text,
    arithmetic,
    facts,
    lay_out,
    rich,
    sentence_of,
    shapes,
    solo,
    token,
    write,
)

SIDES = ("first", "second")


class Side:
    """One sentence's column: its words on top, a table in the middle, and a vector at the foot."""

    def __init__(self, scene: LessonScene, index: int, box: Box) -> None:
        self.scene, self.run = scene, scene.contexts[index]
        self.name, self.follow = scene.label(SIDES[index]), self.run.follow
        repeats = len(set(self.run.tokens)) < len(self.run.tokens)
        self.tables = RunTables(scene.label, self.run, keep=[self.follow], numbered=repeats)
        self.top, self.middle, self.foot = box.rows(1, 5.6, 1.7, gap=0.12)
        self.heading = self.heading_in(self.top, size=42, lines=2)
        self.foot_texts: list[Text] = []

    def heading_in(self, box: Box, size: int, lines: int) -> Text:
        name = rich(self.name, "   ", role="muted")
        return write(box, name, sentence_of(self.run), size=size, bold=True, lines=lines)

    def show_table(self, step: Step, table: Table) -> None:
        self.grid = solo(self.middle, table, largest=44)
        step.show(self.grid, self.grid.outline(self.follow))

    def set_foot(
        self, step: Step, name: Content, figures: Rich, source: Sequence[Drawable] = ()
    ) -> None:
        above, below = self.foot.rows(1, 1.5, gap=0)
        step.hide(self.foot_texts)
        note = write(above, name, size=30, role="muted")
        numbers = write(below, figures, size=56, bold=True)
        for origin, number in zip(source, numbers.numbers, strict=False):
            step.fly(origin, number)
        step.then()
        step.show(note, numbers)
        self.foot_texts = [note, numbers]

    def read_off_row(self, step: Step, name: str, figures: Rich) -> None:
        self.grid.light_row(self.follow)
        self.set_foot(step, self.scene.label(name), figures, self.grid.row(self.follow))

    def spread_out(self, step: Step, band: Box) -> None:
        """Q, K and V, in a band across the stage."""
        margin, self.band = band.columns(1, 3.3, gap=0.2)
        self.band_heading = self.heading_in(margin, size=36, lines=5)
        t = self.tables
        self.q, self.k, self.v = lay_out(self.band, [t.q, " ", t.k.bare, " ", t.v.bare]).grids
        for grid in (self.q, self.k, self.v):
            grid.light_row(self.follow)
        self.ring = self.q.outline(self.follow, through=self.v)
        step.move(self.heading, self.band_heading)
        step.carry(self.grid, self.v)
        step.show(self.q, self.k, self.ring)

    def score(self) -> None:
        t = self.tables
        sheet = lay_out(self.band, [t.q, t.k.bare, "→", t.scaled.bare.but(decimals=3)])
        q, k, self.grid = sheet.grids
        q.light_row(self.follow)
        k.light(lambda i, j: True)
        self.grid.light_row(self.follow)
        with self.scene.step() as step:
            step.hide(self.v)
            step.carry(self.q, q)
            step.carry(self.k, k)
            step.move(self.ring, q.outline(self.follow, through=self.grid))
            step.show(sheet.signs, self.grid.frame)
        with self.scene.step(1.8) as step:
            for j in self.grid.columns:
                step.fly(k.row(j), self.grid.numbers[self.follow, j])
                step.then()
            step.show(self.grid)

    def draw_back(self, step: Step) -> None:
        """Back to the column, with only the followed row's scores under the empty weights."""
        t, scaled = self.tables, self.grid
        name = Axis(1, [self.scene.label("scaled_row")])
        row = Table(t.head.scaled[[self.follow]], name, t.words, decimals=3, column_labels=False)
        self.grid, self.row = lay_out(self.middle, [t.weights.but(decimals=3)], [row]).grids
        self.row.quieten()
        self.grid.light(empty=lambda i, j: True)
        step.move(self.band_heading, self.heading)
        for j in self.row.columns:
            step.move(scaled.numbers.get((self.follow, j)), self.row.numbers[0, j])
        step.show(self.row.frame, self.grid.frame, self.grid.outline(self.follow))

    def weigh(self, step: Step) -> None:
        self.grid.light()
        step.fly(self.row.row(0), self.grid.row(self.follow))
        step.then()
        step.show(self.grid)


def written(values: Array, notation: Notation, role: str) -> Rich:
    return arithmetic.vector([*map(notation, values)], role, room=3)


class Contexts(LessonScene):
    def construct(self) -> None:
        left, self.centre, right = STAGE.columns(1, 1, 1, gap=0.35)
        self.sides = [Side(self, 0, left), Side(self, 1, right)]
        self.runs = self.contexts
        self.starts = [run.x[run.follow] for run in self.runs]
        self.outputs = [run.head.output[run.follow] for run in self.runs]
        self.same_start = facts.same(*self.starts)
        seen = (run.x[np.isfinite(run.head.masked[run.follow])] for run in self.runs)
        self.same_view = self.same_start and facts.same_rows(*seen)
        self.comparison = facts.compare(*self.outputs)
        self.plane = self.value_plane() if len(self.outputs[0]) == 2 else None
        self.same_token()
        self.will_they_differ()
        self.alone()
        self.queries_keys_values()
        self.scores()
        self.weights()
        self.pull_apart()
        self.caution()

    def clear_all_but_headings(self, step: Step) -> None:
        step.clear()
        step.show([side.heading for side in self.sides])

    def same_token(self) -> None:
        self.open_on([side.heading for side in self.sides])
        entries = {run.passage.entries[run.follow] for run in self.runs}
        self.beat("token", same_start=self.same_start, moved=len(entries) == 1)
        with self.step() as step:
            for side in self.sides:
                side.show_table(step, side.tables.x)
        ids = {run.passage.ids[run.follow] for run in self.runs}
        card = self.centre.shrunk_to(height=2.6)
        word, number = card.inset(0.25).rows(1.6, 1, gap=0)
        self.card = [
            shapes.panel(card),
            write(
                word if len(ids - {None}) == 1 else card.inset(0.25), self.word, size=84, bold=True
            ),
        ]
        if len(ids) == 1 and (token_id := ids.pop()) is not None:
            self.card.append(write(number, self.label("id", id=token_id), size=42, role="muted"))
        with self.step() as step:
            step.show(self.card)
        notation = Notation.of(self.starts)
        with self.step(1.4) as step:
            for side, start in zip(self.sides, self.starts, strict=True):
                side.read_off_row(step, "starts", written(start, notation, "ink"))

    def show_output(self, step: Step, side: Side, output: Array) -> None:
        figures = written(output, self.comparison.notation, "focus")
        side.set_foot(step, self.label("output_of"), figures)

    def will_they_differ(self) -> None:
        width, differing = len(self.outputs[0]), len(self.comparison.differing)
        widths = {"one_wide": width == 1, "two_wide": width == 2}
        self.beat("quiz", **widths)
        choices = ("all", "none") if width == 1 else ("all", "some", "none")
        answer = {width: "all", 0: "none"}.get(differing, "some")
        with self.step(0.4) as step:
            step.hide(self.card)
        quiz = self.quiz(self.centre, choices, answer)

        self.beat(
            "answer",
            everywhere=answer == "all",
            somewhere=answer == "some",
            blind=all(run.passage.causal and run.follow == 0 for run in self.runs),
            same_view=self.same_view,
            differing=differing,
            width=width,
            exact=self.comparison.exact,
            **widths,
        )
        with self.step(1.2) as step:
            for side, output in zip(self.sides, self.outputs, strict=True):
                self.show_output(step, side, output)
        with self.step() as step:
            quiz.reveal(step)

    def value_plane(self) -> Plane:
        """The plane, with all its marks made at once so that the labels keep clear of them all."""
        plane = Plane(
            self.centre, np.vstack([run.head.v for run in self.runs]), self.label("plane_values")
        )
        words = {
            (word, *value): value
            for run in self.runs
            for word, value in zip(run.tokens, run.head.v, strict=True)
        }
        self.pulls = [plane.pulls(run.head, run.follow) for run in self.runs]
        self.ends = [plane.dot(output, "focus", 14) for output in self.outputs]
        dots = [plane.dot(value, "value") for value in words.values()]
        self.end_labels = [
            plane.label(output, side.name, role="focus", size=30, bold=True)
            for side, output in zip(self.sides, self.outputs, strict=True)
        ]
        labels = [plane.label(value, token(key[0]), role="value") for key, value in words.items()]
        self.points: Drawable = [dots, labels]
        return plane

    def own_value_marks(self) -> list[Drawable]:
        plane = self.plane
        return [
            plane and shapes.disc(plane.at(run.head.v[run.follow]), "focus", 14)
            for run in self.runs
        ]

    def alone(self) -> None:
        values = [run.head.v[run.follow] for run in self.runs]
        notation = Notation.of(values)
        own = arithmetic.vector([*map(notation, values[0])], "value")
        self.beat("alone", same_value=facts.same(*values), own=own)
        with self.step() as step:
            self.clear_all_but_headings(step)
            for side in self.sides:
                side.show_table(step, side.tables.v)
            step.show(self.centrepiece())
        with self.step(1.4) as step:
            for side, value in zip(self.sides, values, strict=True):
                side.read_off_row(step, "alone_output", written(value, notation, "focus"))
            step.show(self.own_value_marks())

    def centrepiece(self) -> Drawable:
        return [self.plane, self.points] if self.plane else self.card

    def queries_keys_values(self) -> None:
        self.beat("tables", same_start=self.same_start)
        with self.step(1.4) as step:
            step.clear()
            for side, band in zip(self.sides, STAGE.rows(1, 1, gap=0.35), strict=True):
                side.spread_out(step, band)

    def scores(self) -> None:
        rows = [side.tables.scaled.but(decimals=3).row(side.follow) for side in self.sides]
        keys = [np.unique(run.head.k, axis=0) for run in self.runs]
        self.beat(
            "scores",
            same_view=self.same_view,
            other_keys=self.same_start and not facts.same_rows(*keys),
            **facts.agreement(*rows),
            **facts.sharpening(self.runs[0].passage.sharpness),
        )
        for side in self.sides:
            side.score()

    def weights(self) -> None:
        one, other = (Notation(3)(run.head.weights[run.follow, run.follow]) for run in self.runs)
        self.beat("weights", masked=self.runs[0].passage.causal, one=one, other=other)
        with self.step(1.2) as step:
            step.clear()
            for side in self.sides:
                side.draw_back(step)
            step.show(self.centrepiece())
        with self.step(1.8) as step:
            for side in self.sides:
                side.weigh(step)
        with self.step(1.0) as step:
            for side, kept in zip(self.sides, (one, other), strict=True):
                own = side.grid.numbers[side.follow, side.follow]
                side.set_foot(step, self.label("keeps"), rich(kept, role="weight"), [own])

    def pull_apart(self) -> None:
        self.beat(
            "outputs",
            together=not self.comparison.differing,
            exact=self.comparison.exact,
            same_start=self.same_start,
            start=arithmetic.vector([*map(Notation.of(self.starts), self.starts[0])]),
        )
        for index, run in enumerate(self.runs):
            with self.step(1.8) as step:
                if self.plane:
                    step.fly(self.own_value_marks()[index], self.ends[index])
                    for pull, slack in zip(
                        self.pulls[index],
                        self.plane.pulls(run.head, run.follow, run.head.v[run.follow]),
                        strict=True,
                    ):
                        step.fly(slack, pull)
            with self.step() as step:
                self.show_output(step, self.sides[index], self.outputs[index])
                step.show(self.plane and self.end_labels[index])

    def caution(self) -> None:
        self.beat("caution", **facts.origin(len(self.runs[0].passage.drawn_matrices[0]), 3))
        t = self.sides[0].tables
        with self.step(1.4) as step:
            step.hide(self.centrepiece(), self.plane and [self.pulls, self.ends, self.end_labels])
            step.show(lay_out(self.centre, [t.w_q], [t.w_k], [t.w_v], largest=40).grids)
