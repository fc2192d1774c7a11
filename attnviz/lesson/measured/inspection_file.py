"""Reads an inspection's file, and checks that its parts agree with one another."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from attnviz.lesson.file.records import read_record
from attnviz.lesson.measured.inspection import METHODS, Inspection, Sampling
from attnviz.lesson.measured.packed_patterns import is_pattern

MAX_INSPECTION_BYTES = 10_000_000
_INSPECTION = TypeAdapter(Inspection)


def read_inspection(path: Path) -> Inspection:
    return read_record(
        path, _validate, kind="inspection", command="inspect", limit=MAX_INSPECTION_BYTES
    )


def _validate(table: Any) -> Inspection:
    it = _INSPECTION.validate_python(table)
    n, blocks = len(it.tokens), it.sizes.blocks
    lengths = dict.fromkeys(("ids", "spans", "embeddings", "favourites"), n)
    lengths |= dict.fromkeys(("lens", "lens_ranks", "lens_favourites"), blocks + 1)
    lengths |= {"losses": n - 1, "patterns": blocks, "ablations": len(it.suspects)}
    for key, length in lengths.items():
        if len(getattr(it, key)) != length:
            raise ValueError(f"{key} needs {length} entries")
    if len({len(row) for row in it.embeddings}) > 1:
        raise ValueError("its embeddings are not all of one length")
    if any(not start <= stop <= len(it.prompt) for start, stop in it.spans):
        raise ValueError("a span points outside the prompt")
    if it.answer.probability == 0:
        raise ValueError("its likeliest token has no chance")
    if it.copied is not None and not 0 < it.copied < n - 1:
        raise ValueError("copied needs a position between the first token and the last")
    _check_heads(it)
    _check_sampling(it.sampling)
    return it


def _check_heads(it: Inspection) -> None:
    n, sizes = len(it.tokens), it.sizes
    if any(len(block) != sizes.heads for block in it.patterns):
        raise ValueError(f"each block needs {sizes.heads} patterns")
    if not all(is_pattern(packed, n) for block in it.patterns for packed in block):
        raise ValueError(f"a pattern is not the weights of {n} tokens")
    if it.suspects[:1] != ([it.head] if it.head else []):
        raise ValueError("its suspects need to begin with its head")
    looks = [look for look in (*it.suspects, it.previous_head) if look]
    ablations = filter(None, (*it.ablations, it.control_ablation, it.previous_ablation))
    named = [(look.layer, look.head) for look in looks]
    named += [head for ablation in ablations for head in ablation.heads]
    if any(block >= sizes.blocks or head >= sizes.heads for block, head in named):
        raise ValueError("it names a head that the model lacks")
    if any(look.to >= n for look in looks):
        raise ValueError("a head looks outside the prompt")


def _check_sampling(sampling: Sampling) -> None:
    if len(sampling.continuations) != len(METHODS):
        raise ValueError(f"it needs a continuation for each of {', '.join(METHODS)}")
    for each in sampling.continuations.values():
        if not len(each.tokens) == len(each.probabilities) == len(each.ranks):
            raise ValueError("a continuation needs a probability and a rank for each token")
    for place in (sampling.open_place, sampling.sure_place):
        if place.written >= len(sampling.continuations["greedy"].tokens):
            raise ValueError("a place is beyond the greedy continuation")
        if [it.rank for it in place.top] != list(range(1, len(place.top) + 1)):
            raise ValueError("a place needs its likeliest tokens in order")
