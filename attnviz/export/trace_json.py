"""A lesson's trace as `attnviz trace --json` prints it."""

from collections.abc import Iterable
from typing import Any

from attnviz.builtin import parts_read
from attnviz.lesson.block import trace_block
from attnviz.lesson.cross import trace_cross
from attnviz.lesson.model import Lesson
from attnviz.lesson.trace import Run, trace_example, trace_passage

FORMAT = 1
HEAD_STEPS = ("q", "k", "v", "scores", "scaled", "weights", "output")
BLOCK_STEPS = ("attended", "middle", "hidden", "output", "logits", "probabilities")


def trace_json(lesson: Lesson) -> dict[str, Any]:
    trace = {
        "format": FORMAT,
        "walkthrough": _run(trace_passage(lesson.walkthrough)),
        "contexts": [_run(trace_passage(passage)) for passage in lesson.contexts],
        "example": _arrays(trace_example(lesson.example), HEAD_STEPS),
    }
    read = parts_read(lesson.chapters)
    if "block" in read:
        block = trace_block(lesson.sections["block"])
        trace["block"] = (
            _run(block) | {"vocabulary": block.vocabulary} | _arrays(block, BLOCK_STEPS)
        )
    if "cross" in read:
        cross = trace_cross(*lesson.sections["cross"])
        source = {"tokens": cross.source.tokens, "x": cross.source_x.tolist()}
        trace["cross"] = _run(cross) | {"source": source}
    return trace


def _run(run: Run) -> dict[str, Any]:
    heads = [_arrays(head, HEAD_STEPS) for head in run.heads]
    return {"tokens": run.tokens, "follow": run.follow, "x": run.x.tolist(), "heads": heads}


def _arrays(holder: object, steps: Iterable[str]) -> dict[str, Any]:
    return {step: getattr(holder, step).tolist() for step in steps}
