"""Without positions or a mask, shuffling the words only shuffles the result."""

from attnviz.core import draw_shuffle
from attnviz.lesson import Run
from attnviz.stage import (
    MAIN,
    Box,
    Grid,
    LessonScene,
    RunTables,
    Text,
    arithmetic,
    facts,
    lay_out,
    rich,
    sentence_of,
    write,
)

SHUFFLES = 8  # are tried, since one may only swap two copies of a word


class Order(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough.but(causal=False, positions="none")
        words = self.run.passage.entries
        self.order = max(
            (draw_shuffle(seed, len(words)) for seed in range(SHUFFLES)),
            key=lambda order: sum(words[i] != word for i, word in zip(order, words, strict=True)),
        )
        self.halves = MAIN.columns(1, 1, gap=0.35)
        self.no_positions()
        self.shuffle()
        self.outputs_are_the_same()
        self.add_positions()

    def figure(self, box: Box, run: Run, name: str) -> tuple[Text, list[Grid]]:
        """A sentence over its weights and outputs."""
        top, body = box.rows(1, 6.5, gap=0.05)
        t = RunTables(self.label, run, keep=[run.follow])
        heading = write(
            top,
            rich(self.label(name), "   ", role="muted"),
            sentence_of(run),
            size=38,
            bold=True,
            lines=2,
        )
        return heading, lay_out(body, [t.weights, t.output.bare]).grids

    def no_positions(self) -> None:
        self.heading, self.left = self.figure(MAIN, self.run, "original")
        _, before = self.figure(MAIN, self.walkthrough, "original")
        self.open_on(self.heading, before)
        self.beat("plain")
        self.linger(1.5)
        with self.step(2.0) as step:
            for old, new in zip(before, self.left, strict=True):
                step.carry(old, new)

    def shuffle(self) -> None:
        self.beat("shuffle", single=len(self.order) == 1)
        heading, left = self.figure(self.halves[0], self.run, "original")
        with self.step(1.2) as step:
            step.move(self.heading, heading)
            for old, new in zip(self.left, left, strict=True):
                step.carry(old, new)
        self.left = left
        heading, self.right = self.figure(
            self.halves[1], self.run.reordered(self.order), "shuffled"
        )
        weights, output = self.right
        with self.step() as step:
            step.show(
                heading, weights.row_labels.values(), weights.column_labels.values(), weights.title
            )
        for i in weights.rows:
            with self.step(min(0.9, 5 / len(weights.rows))) as step:
                for j in weights.columns:
                    source = self.order[i], self.order[j]
                    step.fly(left[0].cells.get(source), weights.cells[i, j])
                    step.fly(left[0].numbers.get(source), weights.numbers[i, j])
        with self.step(0.4) as step:
            step.show(weights, output.frame)

    def outputs_are_the_same(self) -> None:
        self.beat("same")
        before, after = self.left[1], self.right[1]
        with self.step(2.4) as step:
            for i in after.rows:
                for j in after.columns:
                    step.fly(before.numbers.get((self.order[i], j)), after.numbers[i, j])
                step.then()
        self.compare_followed()

    def compare_followed(self) -> None:
        """Ring the followed word on both sides, and set its two outputs against each other."""
        rows = []
        with self.step() as step:
            self.rings = []
            for weights, output in (self.left, self.right):
                follow = output.table.rows.followed or 0
                output.light_row(follow)
                self.rings.append(weights.outline(follow, through=output))
                rows.append(output.table.values[follow])
            step.show(self.rings)
        comparison = facts.compare(*rows)
        one, other = (
            arithmetic.vector([*map(comparison.notation, row)], "focus", room=3) for row in rows
        )
        self.conclude(
            self.label("output_of"),
            ":   ",
            one,
            "   ≠   " if comparison.differing else "   =   " if comparison.exact else "   ≈   ",
            other,
        )

    def add_positions(self) -> None:
        placed = self.run.but(positions="sinusoidal")
        runs = [placed, placed.reordered(self.order)]
        comparison = facts.compare(*(run.head.output[run.follow] for run in runs))
        self.beat("positions", changed=bool(comparison.differing))
        figures = [
            self.figure(box, run, "original")[1] for box, run in zip(self.halves, runs, strict=True)
        ]
        with self.step(2.0) as step:
            self.new_line(step)
            step.hide(self.rings)
            for old, new in zip([*self.left, *self.right], [*figures[0], *figures[1]], strict=True):
                step.carry(old, new)
        self.left, self.right = figures
        self.compare_followed()
