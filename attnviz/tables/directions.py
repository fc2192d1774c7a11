"""A real model's embeddings of its prompt, and word analogies drawn on a plane."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attnviz.lesson.measured.inspection import Analogy, Inspection, Point
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.tables.prompt import quoted

START, END, OTHER = range(3)  # the rows of `AnalogyTables.words`
STEP, FOUND, MISSED = "weight", "key", "negative"  # the colours of the step, a hit and a miss
FIRST = "query"  # the colour of a word from which a step starts
CLEAR = 0.13  # of the height of the plane: the least gap between two pairs that are drawn
ALIKE = 0.4  # steps are called alike if they differ by less than this share of their length
LONGEST = 70  # characters, in a text that can be set beside an embedding
LISTED = 3  # of the nearest tokens


class Pair(NamedTuple):
    words: Table  # two points
    step: Table  # from the first to the second


class Neighbour(NamedTuple):
    name: Content
    role: str
    distance: float  # from where a step lands: 1 less the cosine of the angle between the two


def _points(points: Sequence[Point]) -> Table:
    names = Axis(len(points), [rich(quoted(point.token)) for point in points])
    return Table.of([[point.x, point.y] for point in points], names)


def _well_spaced(analogy: Analogy) -> list[tuple[Point, Point]]:
    """The similar pairs whose heights are clear of the first pair's, and of one another's."""
    heights, kept = [analogy.start.y], []
    spread = np.ptp([*heights, *(start.y for start, _ in analogy.similar)])
    for start, end in analogy.similar:
        if all(abs(start.y - it) > CLEAR * spread for it in heights):
            heights.append(start.y)
            kept.append((start, end))
    return kept


class AnalogyTables:
    """One analogy, drawn on a plane.

    `words` has its three words as points. `step` goes from the first to the second, and `landing`
    is where the same step leads from the third. `nearest` is the token that is closest to there.
    `similar` holds other pairs of the same kind, as many as there is room for.
    """

    def __init__(self, analogy: Analogy) -> None:
        self._it = it = analogy
        self.words, self.nearest = _points([it.start, it.end, it.other]), _points(it.nearest[:1])
        self.step = Table.of([[it.end.x - it.start.x, it.end.y - it.start.y]], role=STEP)
        self.landing = Table.of([it.landing], role=STEP)
        self.pair = it.start.token.strip(), it.end.token.strip()
        self.similar = [
            Pair(_points([start, end]), Table.of([[end.x - start.x, end.y - start.y]], role=STEP))
            for start, end in _well_spaced(analogy)
        ]

    def _is_like_the_step(self, pair: Pair) -> bool:
        gap = np.linalg.norm(pair.step.values - self.step.values)
        return bool(gap < ALIKE * np.linalg.norm(self.step.values))

    def neighbours(self) -> list[Neighbour]:
        """The tokens nearest to the landing, and then the expected one."""
        it = self._it
        ranked = dict(enumerate(it.nearest[: min(LISTED, it.expected_rank)], 1))
        ranked[it.expected_rank] = it.expected
        roles = {1: MISSED, it.expected_rank: FOUND}
        return [
            Neighbour(quoted(near.token), roles.get(rank, "ink"), 1 - near.cosine)
            for rank, near in ranked.items()
        ]

    def facts(self) -> dict[str, Content]:
        it = self._it
        words = {"start": it.start, "end": it.end, "other": it.other, "expected": it.expected}
        return {
            **{name: quoted(point.token) for name, point in words.items()},
            "nearest": quoted(it.nearest[0].token, FOUND if it.works else MISSED),
            "capital": self.pair == ("France", "Paris"),
            "several": bool(self.similar),
            "alike": bool(self.similar) and all(map(self._is_like_the_step, self.similar)),
        }


class DirectionTables:
    """The prompt's embeddings, with an analogy that works and one that fails, if there are any.

    `twin` is the place of an earlier copy of the prompt's last token, or None. `other` is a changed
    prompt that ends in the same token but gets another answer, or None.
    """

    def __init__(self, inspection: Inspection) -> None:
        self.embeddings = Table.of(inspection.embeddings)
        self.success, self.failure = (
            next((AnalogyTables(it) for it in inspection.analogies if it.works == works), None)
            for works in (True, False)
        )
        *earlier, last = inspection.ids
        self.twin = earlier.index(last) if last in earlier else None
        other = inspection.other
        differs = other and other.next[0].token != inspection.answer.token
        ends_alike = other and other.tokens[-1] == inspection.tokens[-1]
        fits = other and max(len(other.prompt), len(inspection.prompt)) <= LONGEST
        self.other = other if differs and ends_alike and fits else None
