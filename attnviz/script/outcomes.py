"""Choosing among the wordings of an entry, so that what is said stays true of the numbers.

An entry can have several outcomes, such as `tie` and `otherwise`. The first whose fact is true is
used.
"""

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
    """The name of an entry's first outcome whose fact is true, or else "otherwise"."""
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
    """Make the facts `after_NAME`, `before_NAME` and `without_NAME`, for every chapter and beat.

    They let wording depend on what else the lesson plays. Something that is played more than once
    can be both earlier and later.
    """
    holds = {"after": {*earlier}, "before": {*later}}
    played = {*now, *holds["after"], *holds["before"]}
    holds["without"] = {*absent} - played
    names = sorted(played | holds["without"])
    return {f"{each}_{name}": name in holds[each] for each in RELATIONS for name in names}


def names_of(beats: Mapping[str, Iterable[str]]) -> list[str]:
    """The names of these chapters and their beats, as they stand in a fact like `after_NAME`."""
    return [*beats, *(beat_name(chapter, beat) for chapter in beats for beat in beats[chapter])]


def beat_name(chapter: str, beat: str) -> str:
    return f"{chapter}_{beat}"


def is_reference(outcome: str) -> bool:
    return outcome.startswith(tuple(f"{relation}_" for relation in RELATIONS))


def unknown_outcome(outcome: str, known: Iterable[str]) -> str:
    """Word the error for an unknown outcome. Of references, it lists only the six closest."""
    alike = [name for name in known if is_reference(name) == is_reference(outcome)]
    if is_reference(outcome):
        alike = get_close_matches(outcome, alike, n=6, cutoff=0)
    return unknown("outcome", outcome, dict.fromkeys([*alike, OTHERWISE]))


def reworded(key: str, entry: Any, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply a lecturer's wording to some outcomes of an entry.

    Outcomes that a later release added never take priority over the lecturer's wording.
    """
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
