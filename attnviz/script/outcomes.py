"""Outcomes: the wordings of one entry, of which the facts choose the first that holds."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

from attnviz.builtin import read_config
from attnviz.errors import InputError, unknown
from attnviz.notation.conventions import conventions

OTHERWISE = "otherwise"
UNSCALED = "unscaled"  # an outcome of any entry: the scores are not divided by √d_k
RELATIONS = ("after", "before", "without")


def chosen(entry: Any, facts: Mapping[str, Any]) -> str:
    """The text of the first outcome that holds."""
    return str(entry[holding(entry, facts)] if isinstance(entry, dict) else entry)


def holding(entry: Mapping[str, Any], facts: Mapping[str, Any]) -> str:
    facts = {UNSCALED: conventions().unscaled, **facts}
    for outcome in entry:
        if outcome not in (*facts, OTHERWISE):
            raise InputError(f"script: {unknown_outcome(outcome, facts)}")
        if outcome != OTHERWISE and facts[outcome]:
            return outcome
    return OTHERWISE


def references(
    earlier: Iterable[str], now: Iterable[str], later: Iterable[str], absent: Iterable[str]
) -> dict[str, bool]:
    """The outcomes that any chapter's wording may have: what is played before, after, or never.

    A chapter or beat that is played more than once can be both earlier and later.
    """
    holds = {"after": {*earlier}, "before": {*later}}
    played = {*now, *holds["after"], *holds["before"]}
    holds["without"] = {*absent} - played
    names = sorted(played | holds["without"])
    return {f"{each}_{name}": name in holds[each] for each in RELATIONS for name in names}


def names_of(beats: Mapping[str, Iterable[str]]) -> list[str]:
    """What references call these chapters, and their beats."""
    return [*beats, *(beat_name(chapter, beat) for chapter in beats for beat in beats[chapter])]


def beat_name(chapter: str, beat: str) -> str:
    return f"{chapter}_{beat}"


def is_reference(outcome: str) -> bool:
    return outcome.startswith(tuple(f"{relation}_" for relation in RELATIONS))


def unknown_outcome(outcome: str, known: Iterable[str]) -> str:
    """There are too many references to list."""
    alike = [name for name in known if is_reference(name) == is_reference(outcome)]
    if is_reference(outcome):
        alike = get_close_matches(outcome, alike, n=6, cutoff=0)
    return unknown("outcome", outcome, dict.fromkeys([*alike, OTHERWISE]))


def reworded(key: str, entry: Any, changes: Mapping[str, Any]) -> dict[str, Any]:
    """An entry with some outcomes reworded. No outcome that was added later hides one of those."""
    old = entry if isinstance(entry, dict) else {OTHERWISE: entry}
    released = {*_released().get(key, old)} - {UNSCALED}
    names = [name for name in changes if name not in old]  # they come first
    names += [name for name in old if name != OTHERWISE]
    later = [name for name in names if name not in released and name not in changes]
    if OTHERWISE in changes:
        names = [name for name in names if name not in later]
    else:
        last = max((names.index(name) for name in changes), default=0)
        names[: last + 1] = sorted(names[: last + 1], key=lambda name: name in later)
    return {name: changes[name] if name in changes else old[name] for name in (*names, OTHERWISE)}


@cache
def _released() -> dict[str, list[str]]:
    return read_config("outcomes")
