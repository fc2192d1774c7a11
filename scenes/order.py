"""Without positions or a mask, shuffling the words only shuffles the result."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import draw_shuffle
from attnviz.lesson import Run
from attnviz.stage import (
    MAIN,
    Box,
    Drawable,
    Gaze,
    InTurn,
    LessonScene,
    Plane,
    Rich,
    RunTables,
    Stroke,
    Tempo,
    arithmetic,
    facts,
    rich,
)

SHUFFLES = 8  # are tried, since one may only swap two copies of a word
NAMES = ("original", "shuffled")
PAINTS = ("value", "muted")  # of their chains of pieces
LEFT, SIDE = MAIN.columns(1.7, 1)


def shuffle_of(words: Sequence[str]) -> list[int]:
    return max(
        (draw_shuffle(seed, len(words)) for seed in range(SHUFFLES)),
        key=lambda order: sum(words[i] != word for i, word in zip(order, words, strict=True)),
    )


class Pair:
    """The followed word's attention in a sentence as it is written, and in the same shuffled."""

    def __init__(self, scene: LessonScene, run: Run, order: list[int]) -> None:
        self.label, self.runs = scene.label, [run, run.reordered(order)]
        tables = [(RunTables(scene.label, it, keep=[it.follow]), it.follow) for it in self.runs]
        self.weights = [t.weights.across(follow) for t, follow in tables]
        self.weights[1] = self.weights[1].made_from(self.weights[0].take(order))
        self.pieces = [t.pieces(follow) for t, follow in tables]
        self.outputs = [t.output.take(follow) for t, follow in tables]
        self.tips = [np.cumsum(it.values, axis=0) for it in self.pieces]
        self.comparison = facts.compare(*(it.values[0] for it in self.outputs))

    def sentences(self, box: Box, which: Sequence[int] = (0, 1)) -> Drawable:
        return [
            Gaze(half, self.runs[i].follow, self.weights[i].named(self.label(name)))
            for half, i, name in zip(box.rows(1, 1), which, NAMES, strict=True)
        ]

    def sums(self) -> tuple[Drawable, InTurn, InTurn, Drawable]:
        """A plane, each order's pieces tip to tail, and where they end."""
        plane = Plane(SIDE, np.vstack(self.tips), self.label("plane"))
        one, other = (
            InTurn(plane.chain(table, role=paint))
            for table, paint in zip(self.pieces, PAINTS, strict=True)
        )
        ends = [plane.point(it, 0, Stroke.HEAVY, role="focus") for it in self.outputs]
        apart = np.linalg.norm(self.tips[0] - self.tips[1], axis=1).argmax()
        names = [
            plane.label(
                tips[-1 if self.comparison.differing else apart], self.label(name), role=paint
            )
            for tips, name, paint in zip(self.tips, NAMES, PAINTS, strict=True)
        ]
        return plane, one, other, [ends, names]

    def verdict(self) -> Rich:
        found = self.comparison
        one, other = (
            arithmetic.vector([*map(found.notation, it.values[0])], "focus", room=3)
            for it in self.outputs
        )
        sign = "≠" if found.differing else "=" if found.exact else "≈"
        return rich(self.label("output_of"), ":   ", one, f"   {sign}   ", other)


class Order(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough.but(causal=False, positions="none")
        order = shuffle_of(run.passage.entries)
        plain, placed = Pair(self, run, order), Pair(self, run.but(positions="sinusoidal"), order)

        self.beat("plain")
        gaze = Gaze(MAIN, run.follow, plain.weights[0].named(self.label("heading_weight")))
        self.show(gaze.sentence, gaze.numbers).also(InTurn(gaze.arcs.values()), tempo=Tempo.LONG)

        self.beat("shuffle", single=len(order) == 1).show(plain.sentences(MAIN, which=(0, 0)))
        self.show(plain.sentences(MAIN), tempo=Tempo.LONG)

        self.beat("same").add_up(plain)
        self.beat("positions", changed=bool(placed.comparison.differing)).add_up(placed)

    def add_up(self, pair: Pair) -> None:
        if self.walkthrough.head.d_v == 2:
            plane, one, other, ends = pair.sums()
            self.show(pair.sentences(LEFT), plane)
            self.also(one, tempo=Tempo.SLOW).also(other, tempo=Tempo.SLOW).also(
                ends, tempo=Tempo.QUICK
            )
        else:
            self.show(pair.sentences(MAIN), tempo=Tempo.SLOW)
        self.conclude(pair.verdict())
