"""The numbers of the chapter on scores: a key that swings round a query, and a growing text."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import attention
from attnviz.lesson.computed.attention import Run
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import ExampleTables, HeadTables, Names

QUERY = (4.0, 0.0)
LONG_TEXT = 1000  # words
ALIGNED, ASIDE = 0.999, 0.06  # the cosine between arrows that overlap, and how far they are parted


def swung(names: Names, degrees: Sequence[float], length: float) -> HeadTables:
    """One query along the first axis, and keys of one length at these angles from it."""
    turns = np.radians(degrees)
    keys = (length * np.column_stack([np.cos(turns), np.sin(turns)])).round(12)  # cos 90° is then 0
    return HeadTables(names, attention(QUERY, keys, keys), Axis(1), Axis(len(keys)), short=True)


def best_keys(run: Run) -> list[int]:
    """The keys whose scores print as the followed word's highest."""
    return facts.leaders(run.head.scores[run.follow], Notation.of(run.head.scores))


def example_outcome(t: ExampleTables) -> dict[str, Content]:
    """The example's vectors and scores, as its narration quotes them.

    `round` holds if the query and the first key are (1, 0), and the only other key is (0, 1).
    """
    scores, axes = t.head.scores[0], [*t.d_k.labels, (), ()]
    best = facts.leaders(scores)[0]
    is_round = np.array_equal([*t.head.q, *t.head.k], [[1, 0], [1, 0], [0, 1]])
    return {
        "query": arithmetic.vector(t.q.row(0), "query"),
        "first_key": arithmetic.vector(t.k.row(0), "key"),
        "last_key": arithmetic.vector(t.k.row(-1), "key"),
        "first_score": t.scores.figure(0, 0),
        "last_score": t.scores.figure(0, -1),
        "best": best + 1,
        "top": t.scores.figure(0, best),
        "tie": facts.contest(scores, 0, t.scores.notation)["tie"],
        "round": is_round,
        "readable": is_round and bool(t.d_k.labels),
        "first_axis": axes[0],
        "last_axis": axes[1],
    }


def vectors_in(run: Run, places: list[int], t: ExampleTables) -> tuple[Table, Table]:
    """The query at the first of `places` in a run, and the keys at the rest, labelled like `t`."""
    return t.q.but(values=run.head.q[places[:1]]), t.k.but(values=run.head.k[places[1:]])


def same_vectors(run: Run, places: list[int], t: ExampleTables) -> bool:
    """Whether the example's query and keys are those at `places` in a run."""
    q, k = vectors_in(run, places, t)
    return facts.same(q.values, t.q.values) and facts.same(k.values, t.k.values)


def text_length(words: int, way: float) -> float:
    """The length of a text that grows geometrically from `words` at 0 to `LONG_TEXT` at 1."""
    return float(words * (LONG_TEXT / words) ** way)


def cost_of(words: float) -> dict[str, Content]:
    """How many words a text has, and how many scores they make."""
    return {"n": arithmetic.count(round(words)), "scores": arithmetic.count(round(words) ** 2)}


def aside(query: Table, keys: Table) -> Table:
    """How far a query's name is moved sideways: not at all, unless a key lies along it."""
    (x, y), lengths = query.values[0], np.linalg.norm(keys.values, axis=1)
    length = np.hypot(x, y)
    if not np.any(keys.values @ (x, y) > ALIGNED * length * lengths):
        return Table.of(np.zeros((1, 2)))
    return Table.of(np.array([[y, -x]]) / length * ASIDE * max(length, *lengths))
