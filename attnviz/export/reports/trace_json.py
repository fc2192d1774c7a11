"""Gathers a lesson's numbers, as `attnviz trace --json` prints them."""

from collections.abc import Collection, Iterable
from typing import Any

from attnviz.builtin import sections_read
from attnviz.lesson.computed.attention import Run, trace_example, trace_passage
from attnviz.lesson.computed.block import trace_block
from attnviz.lesson.computed.cross import trace_cross
from attnviz.lesson.model import Lesson

FORMAT = 1
ALWAYS_TRACED = ("walkthrough", "contexts", "example")
HEAD_STEPS = ("q", "k", "v", "scores", "scaled", "weights", "output")
BLOCK_STEPS = ("attended", "middle", "hidden", "output", "logits", "probabilities")


def trace_json(lesson: Lesson) -> dict[str, Any]:
    """Every step of the lesson's calculations, by section.

    Under `parts`, each part that is played has the sections that it changes.
    """
    ours = (chapter for chapter in lesson.chapters if chapter.name not in lesson.borrowed)
    trace = {"format": FORMAT} | _sections(lesson, {*ALWAYS_TRACED, *sections_read(ours)})
    trace["parts"] = {
        name: _sections(part.source or lesson, sections_of_part(lesson, name))
        for name, part in lesson.parts.items()
    }
    return trace


def sections_of_part(lesson: Lesson, part: str) -> set[str]:
    """The sections that a part changes, and those that only a part with a `base` reads."""
    played = (it.chapter for it in lesson.order if it.part == part and not it.is_card)
    ours = (chapter for chapter in lesson.chapters if chapter.name not in lesson.borrowed)
    read, traced = sections_read(played), {*ALWAYS_TRACED, *sections_read(ours)}
    return {*lesson.changed_sections(part)} & (read | traced) | (read - traced)


def _sections(lesson: Lesson, names: Collection[str]) -> dict[str, Any]:
    trace: dict[str, Any] = {}
    if "walkthrough" in names:
        trace["walkthrough"] = _run(trace_passage(lesson.walkthrough))
    if "contexts" in names:
        trace["contexts"] = [_run(trace_passage(passage)) for passage in lesson.contexts]
    if "example" in names:
        trace["example"] = _arrays(trace_example(lesson.example), HEAD_STEPS)
    if "block" in names:
        block = trace_block(lesson.sections["block"])
        trace["block"] = (
            _run(block) | {"vocabulary": block.vocabulary} | _arrays(block, BLOCK_STEPS)
        )
        if block.file:
            trace["block"]["layer"] = block.passage.layer
    if "cross" in names:
        cross = trace_cross(*lesson.sections["cross"])
        source = {"tokens": cross.source.tokens, "x": cross.source_x.tolist()}
        trace["cross"] = _run(cross) | {"source": source}
    return trace


def _run(run: Run) -> dict[str, Any]:
    heads = [_arrays(head, HEAD_STEPS) for head in run.heads]
    return {"tokens": run.tokens, "follow": run.follow, "x": run.x.tolist(), "heads": heads}


def _arrays(holder: object, steps: Iterable[str]) -> dict[str, Any]:
    return {step: getattr(holder, step).tolist() for step in steps}
