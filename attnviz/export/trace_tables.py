"""A lesson's trace as tables for the terminal."""

from collections.abc import Iterator, Sequence

from attnviz.core import Array, Head
from attnviz.lesson.model import Lesson
from attnviz.lesson.trace import HEAD_STEPS, trace_example, trace_passage
from attnviz.notation.figures import Notation


def trace_tables(lesson: Lesson) -> str:
    return "\n\n".join(_blocks(lesson))


def _blocks(lesson: Lesson) -> Iterator[str]:
    names = ("walkthrough", "contexts 1", "contexts 2")
    for name, passage in zip(names, (lesson.walkthrough, *lesson.contexts), strict=True):
        run = trace_passage(passage)
        words = [
            f"{'>' if i == run.follow else ' '} {i + 1} {word}" for i, word in enumerate(run.tokens)
        ]
        yield f"== {name}: {' '.join(run.tokens)}"
        yield _table("x", run.x, words)
        for number, head in enumerate(run.heads, 1):
            yield from _head(head, words, words, f"head {number}: " * (len(run.heads) > 1))
    example = trace_example(lesson.example)
    yield "== example"
    yield from _head(example, ["  q"], [f"  {j + 1}" for j in range(len(example.k))], "")


def _head(head: Head, queries: Sequence[str], keys: Sequence[str], prefix: str) -> Iterator[str]:
    for step in HEAD_STEPS:
        yield _table(prefix + step, getattr(head, step), keys if step in ("k", "v") else queries)


def _table(name: str, values: Array, labels: Sequence[str]) -> str:
    notation = Notation.of(values, decimals=4)
    # An ASCII minus, so that the numbers can be pasted into a lesson file or a program.
    rows = [[notation(value).text.replace("−", "-") for value in row] for row in values]
    cell, margin = max(len(text) for row in rows for text in row), max(map(len, labels))
    lines = (
        "  ".join([label.ljust(margin), *(text.rjust(cell) for text in row)])
        for label, row in zip(labels, rows, strict=True)
    )
    return "\n".join([f"{name}  ({len(values)} × {len(values[0])})", *lines])
