"""A lesson file as plain data, read and changed by key."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attnviz.lesson.file.origins import Placed, absolute
from attnviz.lesson.resolve.bases import Table, is_builtin
from attnviz.script.outcomes import OTHERWISE

Key = tuple[str | int, ...]  # a number is a place in a list of tables, from 0
# Under these keys, a text is short for a table with just this entry.
_SHORTHAND: dict[str | int, str] = {"theme": "base", "script": OTHERWISE}


def dotted(key: Key) -> str:
    """Write a key as messages and --set do: with dots, and lists counted from 1."""
    return ".".join(str(part + 1) if isinstance(part, int) else part for part in key)


def get(holder: Any, key: Key) -> Any:
    """The value at a key, or None if there is none. TOML has no null to confuse that with."""
    for part in key:
        holder = _entries(holder).get(part)
    return holder


def put(table: Table, key: Key, value: Any) -> None:
    """Set the value at a key. None removes the key, and any table that held nothing else."""
    if value is None:
        _remove(table, key)
        return
    holder: Any = table
    for part, following in zip(key, [*key[1:], None], strict=True):
        if isinstance(part, int):
            holder.extend({} for _ in range(len(holder), part + 1))
        old, kind = _entries(holder).get(part), list if isinstance(following, int) else dict
        if following is None:
            holder[part] = value
        elif not isinstance(old, kind):
            is_short = kind is dict and isinstance(old, str) and key[0] in _SHORTHAND
            holder[part] = {_SHORTHAND[key[0]]: old} if is_short else kind()
        holder = holder[part]


def _remove(table: Table, key: Key) -> None:
    holder = get(table, key[:-1])
    if key[-1] in _entries(holder):
        del holder[key[-1]]
        if isinstance(key[-2:][0], int):  # a head stays, for the sake of the others' places
            key, holder = key[:-1], get(table, key[:-2])
        # An empty section is not the same as none.
        if holder in ({}, [{}]) and len(key) > (
            1 if key[0] in (*_SHORTHAND, "notation", "slides") else 2
        ):
            _remove(table, key[:-1])


def _entries(holder: Any) -> dict[Any, Any]:
    if isinstance(holder, list):
        return dict(enumerate(holder))
    return holder if isinstance(holder, dict) else {}


def leaves(value: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, dict) or (isinstance(value, list) and {*map(type, value)} == {dict}):
        for part, each in _entries(value).items():
            yield from leaves(each, (*key, part))
    else:
        yield key, value


def differences(one: Table, other: Table) -> dict[Key, Any]:
    """The keys at which two tables differ, with the value that the second has there."""
    old, new = dict(leaves(one)), dict(leaves(other))
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def overlap(one: Key, other: Key) -> bool:
    """Whether two keys are the same, or one lies within the other."""
    return one[: len(other)] == other[: len(one)]


def portable(value: Any, folder: Path) -> Any:
    """Copy a base's value for a file in this folder, with its paths changed to start there."""
    if isinstance(value, dict):
        return {key: portable(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [portable(each, folder) for each in value]
    if not isinstance(value, Placed):
        return value
    file, colon, rest = value.partition(":")
    if "." not in file or not os.path.isfile(path := value.folder / file):  # noqa: PTH113
        return str(value)
    there = absolute(path) if is_builtin(path) else os.path.relpath(path, folder)
    return f"{there}{colon}{rest}"
