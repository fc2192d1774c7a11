"""Combines two changes that were made to the same value, such as to two cells of one matrix."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, TypeGuard

Edit = tuple[int, int, tuple[str, ...]]  # the start and stop of a slice, and what replaces it


def merged(base: Any, change: Any, winner: Any) -> Any:
    """Combine two versions of `base`. Where both changed the same part, `winner` is kept.

    None stands for a key that is not in the file.
    """
    if base == winner:
        return change
    if change in (base, winner):
        return winner
    versions = (base, change, winner)
    if all(isinstance(each, str) for each in versions):
        words = [re.findall(r"\s+|\S+", text) for text in versions]
        if len({*map(len, words)}) == 1:  # in a table given as text, each number keeps its place
            by_place = zip(*words, strict=True)
            return "".join(ours if old == theirs else theirs for old, ours, theirs in by_place)
        return "".join(_merged_lists(*words))
    if _is_names(base or []) and _is_names(change) and _is_names(winner):
        return _merged_lists(base or [], change, winner)
    if all(isinstance(each, list) for each in versions) and len({*map(len, versions)}) == 1:
        return [merged(*parts) for parts in zip(*versions, strict=True)]
    return winner


def distance(one: Any, other: Any) -> int:
    """How unlike two values are: the number of neighbouring words that only one of them has."""
    first, second = (Counter(pairwise(["", *repr(each).split(), ""])) for each in (one, other))
    return ((first - second) + (second - first)).total()


def _is_names(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _merged_lists(base: list[str], change: list[str], winner: list[str]) -> list[str]:
    """If the two touch the same entries, none of `change` is made: half a move loses an entry."""
    result: list[str] = []
    done = 0
    for start, stop, entries in sorted({*_edits(base, change), *_edits(base, winner)}):
        if start < done:
            return winner
        result += [*base[done:start], *entries]
        done = stop
    result += base[done:]
    is_doubled = Counter(result) - (Counter(change) | Counter(winner))
    return winner if any(map(str.strip, is_doubled)) else result


def _edits(old: Sequence[str], new: Sequence[str]) -> Iterator[Edit]:
    for kind, start, stop, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield start, stop, tuple(new[first:last])
