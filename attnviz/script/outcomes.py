"""Outcomes: the wordings of one entry, of which the facts choose the first that holds."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from attnviz.builtin import read_config
from attnviz.errors import InputError, unknown
from attnviz.notation.conventions import conventions

OTHERWISE = "otherwise"
UNSCALED = "unscaled"  # an outcome of any entry: the scores are not divided by √d_k


def chosen(entry: Any, facts: Mapping[str, Any]) -> str:
    """The text of the first outcome that holds."""
    if not isinstance(entry, dict):
        return str(entry)
    facts = {UNSCALED: conventions().unscaled, **facts}
    for outcome in entry:
        if outcome not in (*facts, OTHERWISE):
            alike = [fact for fact in facts if is_reference(fact) == is_reference(outcome)]
            raise InputError(f"script: {unknown('outcome', outcome, [*alike, OTHERWISE])}")
        if outcome != OTHERWISE and facts[outcome]:
            return str(entry[outcome])
    return str(entry[OTHERWISE])


def references(route: Sequence[str], playing: str, others: Collection[str]) -> dict[str, bool]:
    """The outcomes that any chapter's wording may have: what is played before it, and after."""
    place = route.index(playing)
    return {
        f"{relation}_{name}": name in chapters
        for relation, chapters in (("after", route[:place]), ("before", route[place + 1 :]))
        for name in dict.fromkeys([*route, *others])
    }


def is_reference(outcome: str) -> bool:
    return outcome.startswith(("after_", "before_"))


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
