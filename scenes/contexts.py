"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

import numpy as np

from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Content,
    Drawable,
    Grid,
    LessonScene,
    Notation,
    Plane,
    Quiz,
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
        self.name = scene.label(SIDES[index])
        self.tables = RunTables(
            scene.label, self.run, numbered=len(set(self.run.tokens)) < len(self.run.tokens)
        )
        self.top, self.middle, self.foot = box.rows(1, 5.6, 1.7, gap=0.12)
        self.heading = self.heading_in(self.top)

    def heading_in(self, box: Box) -> Text:
        return write(
            box,
            rich(self.name, "   ", role="muted"),
            sentence_of(self.run),
            size=42,
            bold=True,
            lines=2,
        )

    def vector(
        self, name: Content, values: np.ndarray, notation: Notation, role: str
    ) -> list[Text]:
        above, below = self.foot.rows(1, 1.5, gap=0)
        figures = arithmetic.vector([*map(notation, values)], room=3)
        return [
            write(above, name, size=30, role="muted"),
            write(below, figures, size=56, role=role, bold=True),
        ]

    def show_table(self, step: Step, table: Table) -> Grid:
        grid = solo(self.middle, table, largest=38)
        step.show(grid, grid.outline(self.run.follow))
        return grid


class Contexts(LessonScene):
    def construct(self) -> None:
        left, self.centre, right = STAGE.columns(1, 1.05, 1)
        self.sides = [Side(self, 0, left), Side(self, 1, right)]
        self.runs = self.contexts
        self.starts = [run.x[run.follow] for run in self.runs]
        self.outputs = [run.head.output[run.follow] for run in self.runs]
        self.same_start = facts.same(*self.starts)
        self.comparison = facts.compare(*self.outputs)
        self.plane = self.value_plane() if len(self.outputs[0]) == 2 else None
        self.same_token()
        self.quiz()
        self.alone()
        self.queries_keys_values()
        self.scores()
        self.weights()
        self.pull_apart()
        self.beat("caution", **facts.origin(len(self.runs[0].passage.drawn_matrices[0]), 3))

    def clear_all_but_headings(self, step: Step) -> None:
        step.clear()
        step.show([side.heading for side in self.sides])

    def same_token(self) -> None:
        self.open_on([side.heading for side in self.sides])
        entries = {run.passage.entries[run.follow] for run in self.runs}
        self.beat("token", same_start=self.same_start, moved=len(entries) == 1)
        with self.step() as step:
            grids = [side.show_table(step, side.tables.x) for side in self.sides]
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
        self.feet = [
            side.vector(self.label("starts"), start, notation, "ink")
            for side, start in zip(self.sides, self.starts, strict=True)
        ]
        with self.step(1.4) as step:
            for side, grid, foot in zip(self.sides, grids, self.feet, strict=True):
                grid.light_row(side.run.follow)
                step.fly(grid.row(side.run.follow), foot[1])
                step.show(foot[0])

    def output_vectors(self) -> list[list[Text]]:
        return [
            side.vector(self.label("output_of"), output, self.comparison.notation, "focus")
            for side, output in zip(self.sides, self.outputs, strict=True)
        ]

    def quiz(self) -> None:
        width, differing = len(self.outputs[0]), len(self.comparison.differing)
        widths = {"one_wide": width == 1, "two_wide": width == 2}
        self.beat("quiz", **widths)
        choices = ("all", "none") if width == 1 else ("all", "some", "none")
        answer = {width: "all", 0: "none"}.get(differing, "some")
        quiz = Quiz(
            self.centre, self.label("question"), [*map(self.label, choices)], choices.index(answer)
        )
        with self.step(1.6) as step:
            step.hide(self.card)
            quiz.ask(step)
        self.time_to_think(Quiz.SECONDS_TO_THINK)

        self.beat(
            "answer",
            everywhere=answer == "all",
            somewhere=answer == "some",
            blind=all(run.passage.causal and run.follow == 0 for run in self.runs),
            differing=differing,
            width=width,
            exact=self.comparison.exact,
            **widths,
        )
        with self.step(1.2) as step:
            step.hide(self.feet)
            step.show(self.output_vectors())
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
        labels = [
            plane.label(value, token(key[0]), role="value", size=28) for key, value in words.items()
        ]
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
            grids = [side.show_table(step, side.tables.v) for side in self.sides]
            step.show(self.centrepiece())
        with self.step(1.4) as step:
            for side, grid, value in zip(self.sides, grids, values, strict=True):
                name, vector = side.vector(self.label("alone_output"), value, notation, "focus")
                grid.light_row(side.run.follow)
                step.fly(grid.row(side.run.follow), vector)
                step.show(name)
            step.show(self.own_value_marks())
        self.grids = grids

    def centrepiece(self) -> Drawable:
        return [self.plane, self.points] if self.plane else self.card

    def queries_keys_values(self) -> None:
        self.beat("tables", same_start=self.same_start)
        self.halves = [
            half._replace(top=self.sides[0].middle.top) for half in STAGE.columns(1, 1, gap=0.5)
        ]
        self.wide_headings = [
            side.heading_in(side.top._replace(left=half.left, right=half.right))
            for side, half in zip(self.sides, self.halves, strict=True)
        ]
        self.projected = []
        with self.step(1.4) as step:
            step.clear()
            for side, half, heading, old in zip(
                self.sides, self.halves, self.wide_headings, self.grids, strict=True
            ):
                t = side.tables
                q, k, v = grids = lay_out(half.rows(1, 1)[0], [t.q, t.k.bare, t.v.bare]).grids
                for grid in grids:
                    grid.light_row(side.run.follow)
                step.move(side.heading, heading)
                step.carry(old, v)
                step.show(q, k, q.outline(side.run.follow, through=v))
                self.projected.append(grids)

    def scores(self) -> None:
        rows = [run.head.scaled[run.follow] for run in self.runs]
        self.beat("scores", alike=len(rows[0]) == len(rows[1]) and facts.same(*rows))
        self.scaled = []
        for side, half, (_, k, v) in zip(self.sides, self.halves, self.projected, strict=True):
            follow = side.run.follow
            scaled = solo(half.rows(1, 1)[1], side.tables.scaled.but(decimals=3))
            scaled.light_row(follow)
            with self.step(0.6) as step:
                v.quieten()
                k.light(lambda i, j: True)
                step.show(scaled.frame, scaled.outline(follow))
            with self.step(1.6) as step:
                for j in scaled.columns:
                    step.fly(k.row(j) if j in k.rows else None, scaled.numbers[follow, j])
                    step.then()
                step.show(scaled)
            self.scaled.append(scaled)

    def weights(self) -> None:
        one, other = (Notation(3)(run.head.weights[run.follow, run.follow]) for run in self.runs)
        self.beat("weights", masked=self.runs[0].passage.causal, one=one, other=other)
        sheets = []
        with self.step(1.2) as step:
            step.clear()
            for side, heading, old in zip(self.sides, self.wide_headings, self.scaled, strict=True):
                t, follow = side.tables, side.run.follow
                row = Table(
                    t.head.scaled[[follow]],
                    Axis(1, [self.label("scaled_row")]),
                    t.words,
                    decimals=3,
                    column_labels=False,
                )
                weights, scaled = lay_out(
                    side.middle, [t.weights.but(decimals=3)], [row], largest=38
                ).grids
                scaled.quieten()
                weights.light(empty=lambda i, j: True)
                step.move(heading, side.heading)
                for j in scaled.columns:
                    step.move(old.numbers.get((follow, j)), scaled.numbers[0, j])
                step.show(scaled.frame, weights.frame, weights.outline(follow))
                sheets.append((weights, scaled, follow))
            step.show(self.centrepiece())
        with self.step(1.8) as step:
            for weights, scaled, follow in sheets:
                weights.light()
                step.fly(scaled.row(0), weights.row(follow))
            step.then()
            step.show([weights for weights, _, _ in sheets])

    def pull_apart(self) -> None:
        self.beat(
            "outputs",
            together=not self.comparison.differing,
            exact=self.comparison.exact,
            same_start=self.same_start,
            start=arithmetic.vector([*map(Notation.of(self.starts), self.starts[0])]),
        )
        for index, (run, vector) in enumerate(zip(self.runs, self.output_vectors(), strict=True)):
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
                step.show(vector, self.plane and self.end_labels[index])
