"""Prints a lesson's numbers as tables for the terminal."""

from collections.abc import Collection, Iterator, Sequence

from attnviz.builtin import sections_in_play
from attnviz.core import Array, Head
from attnviz.export.reports.trace_json import HEAD_STEPS, sections_of_part
from attnviz.lesson.computed.attention import Run, trace_example, trace_passage
from attnviz.lesson.computed.block import Block, trace_block
from attnviz.lesson.computed.cross import Cross, trace_cross
from attnviz.lesson.model import Lesson
from attnviz.notation.numbers import Notation


def trace_tables(lesson: Lesson) -> str:
    in_play = sections_in_play(it for it in lesson.chapters if it.name not in lesson.borrowed)
    blocks = list(_sections(lesson, in_play))
    for name, part in lesson.parts.items():
        if own := list(_sections(part.source or lesson, sections_of_part(lesson, name))):
            blocks += [f"==== part {name}: {part.title}", *own]
    return "\n\n".join(blocks)


def _sections(lesson: Lesson, names: Collection[str]) -> Iterator[str]:
    if "walkthrough" in names:
        yield from _run("walkthrough", trace_passage(lesson.walkthrough))
    if "contexts" in names:
        for number, passage in enumerate(lesson.contexts, 1):
            yield from _run(f"contexts {number}", trace_passage(passage))
    if "example" in names:
        example = trace_example(lesson.example)
        yield "== example"
        yield from _head(example, ["  q"], [f"  {j + 1}" for j in range(len(example.k))], "")
    if "block" in names:
        yield from _block(trace_block(lesson.sections["block"]))
    if "cross" in names:
        yield from _run("cross", trace_cross(*lesson.sections["cross"]))


def _run(name: str, run: Run) -> Iterator[str]:
    words = keys = _labels(run.tokens, run.follow)
    yield f"== {name}: {' '.join(run.tokens)}"
    yield _table("x", run.x, words)
    if isinstance(run, Cross):
        yield _table("source x", run.source_x, keys := _labels(run.source.tokens))
    for number, head in enumerate(run.heads, 1):
        yield from _head(head, words, keys, f"head {number}: " * (len(run.heads) > 1))


def _block(block: Block) -> Iterator[str]:
    yield from _run("block", block)
    words = _labels(block.tokens, block.follow)
    for step in ("attended", "middle", "hidden", "output"):
        yield _table(step, getattr(block, step), words)
    for step in ("logits", "probabilities"):
        yield _table(step, getattr(block, step), words, block.vocabulary)
    word, chance = block.vocabulary[block.next_word], block.probabilities[-1].max()
    yield f"next word: {word} ({chance:.4f})"


def _labels(tokens: Sequence[str], follow: int | None = None) -> list[str]:
    return [f"{'>' if i == follow else ' '} {i + 1} {word}" for i, word in enumerate(tokens)]


def _head(head: Head, queries: Sequence[str], keys: Sequence[str], prefix: str) -> Iterator[str]:
    for step in HEAD_STEPS:
        yield _table(prefix + step, getattr(head, step), keys if step in ("k", "v") else queries)


def _table(name: str, values: Array, labels: Sequence[str], heading: Sequence[str] = ()) -> str:
    notation = Notation.of(values, decimals=4)
    # An ASCII minus, so that the numbers can be pasted into a lesson file or a program.
    rows = [[notation(value).text.replace("−", "-") for value in row] for row in values]
    if heading:
        rows, labels = [list(heading), *rows], ["", *labels]
    cell, margin = max(len(text) for row in rows for text in row), max(map(len, labels))
    lines = (
        "  ".join([label.ljust(margin), *(text.rjust(cell) for text in row)])
        for label, row in zip(labels, rows, strict=True)
    )
    return "\n".join([f"{name}  ({len(values)} × {len(values[0])})", *lines])
