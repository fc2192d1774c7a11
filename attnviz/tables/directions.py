"""A real model's embeddings of its prompt, and word analogies drawn on a plane."""

from attnviz.lesson.measured.inspection import Analogy, Inspection
from attnviz.notation.arithmetic import count
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.tables.prompt import quoted

START, END, OTHER = range(3)  # the rows of `AnalogyTables.words`
STEP, FOUND, MISSED = "weight", "key", "negative"  # the colours of the step, a hit and a miss
LISTED = 3  # of the nearest tokens


class AnalogyTables:
    """One analogy, drawn on a plane.

    `words` has its three words as points. `step` goes from the first to the second, and `landing`
    is where the same step leads from the third.
    """

    def __init__(self, analogy: Analogy) -> None:
        self._it = it = analogy
        points = [it.start, it.end, it.other]
        names = Axis(len(points), [rich(quoted(point.token)) for point in points])
        self.words = Table.of([[point.x, point.y] for point in points], names)
        self.step = Table.of([[it.end.x - it.start.x, it.end.y - it.start.y]], role=STEP)
        near = Axis(1, [rich("≈ ", quoted(it.nearest[0].token))])
        self.landing = Table.of([it.landing], near, role=STEP)
        self.pair = it.start.token.strip(), it.end.token.strip()

    def ranking(self) -> list[tuple[Content, Content]]:
        """The tokens nearest to the landing and then the expected one, each with its rank."""
        it = self._it
        ranked = dict(enumerate(it.nearest[: min(LISTED, it.expected_rank)], 1))
        ranked[it.expected_rank] = it.expected
        roles = {1: MISSED, it.expected_rank: FOUND}
        return [(count(n), quoted(near.token, roles.get(n))) for n, near in ranked.items()]

    def facts(self) -> dict[str, Content]:
        it = self._it
        words = {"start": it.start, "end": it.end, "other": it.other, "expected": it.expected}
        return {
            **{name: quoted(point.token) for name, point in words.items()},
            "nearest": quoted(it.nearest[0].token, FOUND if it.works else MISSED),
            "capital": self.pair == ("France", "Paris"),
        }


class DirectionTables:
    """The prompt's embeddings, with an analogy that works and one that fails, if there are any.

    `twin` is the place of an earlier copy of the prompt's last token, or None.
    """

    def __init__(self, inspection: Inspection) -> None:
        self.embeddings = Table.of(inspection.embeddings)
        self.success, self.failure = (
            next((AnalogyTables(it) for it in inspection.analogies if it.works == works), None)
            for works in (True, False)
        )
        *earlier, last = inspection.ids
        self.twin = earlier.index(last) if last in earlier else None
