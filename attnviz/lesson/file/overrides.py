"""Changes to a lesson that are given on the command line."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from attnviz.errors import InputError
from attnviz.lesson.file.schema import MAX_HEADS
from attnviz.lesson.words import matches


@dataclass(frozen=True, kw_only=True)
class Overrides:
    settings: Sequence[str] = ()  # each KEY=VALUE
    seed: int | None = None
    sentence: str | None = None
    follow: str | int | None = None
    theme: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.settings, str):
            raise TypeError(f"settings needs a list, such as [{self.settings!r}].")


def apply_overrides(table: dict[str, Any], overrides: Overrides) -> None:
    """Change a lesson's raw table in place: first `--set`, then the named flags."""
    for setting in overrides.settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: needs KEY=VALUE, as in walkthrough.causal=true.")
        path = _split_key(key)
        if path[0] == "theme" and isinstance(table.get("theme"), str):
            table["theme"] = {"base": table["theme"]}  # so that one colour can be set
        _assign(table, path, _parse_value(value))
    if overrides.sentence is not None:
        _change_sentence(table, overrides.sentence)
    for path, flag in (
        (["seed"], overrides.seed),
        (["theme"], overrides.theme),
        (["walkthrough", "follow"], overrides.follow),
    ):
        if flag is not None:
            _assign(table, path, flag)


def _parse_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def _split_key(key: str) -> list[str]:
    """Parts are split at dots. One that holds a dot itself goes in quotes, as in TOML."""
    try:
        nested: Any = tomllib.loads(f"{key} = 0")
    except ValueError:
        return key.strip().split(".")
    parts = []
    while isinstance(nested, dict) and nested:
        part, nested = nested.popitem()
        parts.append(part)
    return parts or [key]


def _assign(table: dict[str, Any], path: list[str], value: Any) -> None:
    holder: Any = table
    for depth, part in enumerate(path):
        above = ".".join(path[:depth])
        slot: str | int = part
        if isinstance(holder, list):
            # A head that is not there yet is one whose matrices are all drawn.
            room = MAX_HEADS if path[depth - 1] == "heads" else len(holder)
            if not (part.isdecimal() and 1 <= int(part) <= room):
                raise InputError(f"{above}: is a list, counted 1 to {room}. It has no “{part}”.")
            slot = int(part) - 1
            holder.extend({} for _ in range(len(holder), slot + 1))
        elif isinstance(holder, dict):
            if part.startswith("w_") and part not in holder and depth < len(path) - 1:
                raise InputError(f"{above}.{part}: is drawn from the seed, so set it whole.")
            holder.setdefault(
                part, [] if depth == 1 and path[0] != "script" and part == "heads" else {}
            )
        else:
            raise InputError(f"{above}: is a single value, so it has no “{part}” to set.")
        if depth == len(path) - 1:
            holder[slot] = value
        holder = holder[slot]


def _change_sentence(table: dict[str, Any], sentence: str) -> None:
    """Keep the followed word if the new sentence has it. Otherwise the last is followed."""
    section = table["walkthrough"]
    if not isinstance(section, dict):
        return  # validation will say so
    follow, old = section.pop("follow", None), section.get("sentence")
    tokens = old.split() if isinstance(old, str) else old
    if isinstance(tokens, list) and tokens and not isinstance(follow, str):
        follow = dict(enumerate(tokens, 1)).get(follow if isinstance(follow, int) else len(tokens))
    if isinstance(follow, str) and matches(follow, sentence.split()):
        section["follow"] = follow
    section["sentence"] = sentence
