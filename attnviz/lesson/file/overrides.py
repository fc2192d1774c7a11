"""Changes to a lesson that are given on the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from tomllib import TOMLDecodeError
from typing import Any

from attnviz.builtin import chapters, sections_read
from attnviz.errors import InputError
from attnviz.lesson.file.fields import MAX_HEADS, MAX_TEXT
from attnviz.lesson.file.parts import ScenesEntry, chapter_entries
from attnviz.lesson.file.source import MAX_DEPTH, parse_toml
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


def parsed_settings(overrides: Overrides) -> list[tuple[list[str], Any]]:
    """Each `--set`, as the parts of its key and its value."""
    parsed = []
    for setting in overrides.settings:
        key, equals, value = setting.partition("=")
        try:
            if not equals:
                raise InputError("needs KEY=VALUE, as in walkthrough.causal=true.")
            if len(key) > MAX_TEXT or len(path := _split_key(key)) > MAX_DEPTH:
                raise InputError("the key is longer than any that a lesson has.")
            parsed.append((path, parse_value(value)))
        except InputError as error:
            raise InputError(f"--set {key[:60]}{'…' * (len(key) > 60)}: {error}") from error
    return parsed


def apply_overrides(table: dict[str, Any], overrides: Overrides) -> None:
    """Change a lesson's raw table in place: first `--set`, then the named flags."""
    for path, value in parsed_settings(overrides):
        if path[0] == "theme" and isinstance(table.get("theme"), str):
            table["theme"] = {"base": table["theme"]}  # so that one colour can be set
        _assign(table, path, value)
    name = _main_section(table)
    section = table.get(name)
    if overrides.sentence is not None and isinstance(section, dict):  # or validation will say so
        if name != "block" or "follow" in section:  # a block follows the last word of any sentence
            section = followed_in(section, section.get("sentence"), [overrides.sentence])
        table[name] = section | {"sentence": overrides.sentence}
    for path, flag in (
        (["seed"], overrides.seed),
        (["theme"], overrides.theme),
        ([name, "follow"], overrides.follow),
    ):
        if flag is not None:
            _assign(table, path, flag)


def _main_section(table: dict[str, Any]) -> str:
    """The section that `--sentence` and `--follow` change. The table has not been validated."""
    entries, slides = (
        [ScenesEntry.of(it).target for it in chapter_entries([table])],
        table.get("slides"),
    )
    names = {it.lower() for it in entries if not (isinstance(slides, dict) and it in slides)}
    read = sections_read(chapters()[name] for name in names & chapters().keys())
    return next((name for name in ("walkthrough", "block", "cross") if name in read), "walkthrough")


def parse_value(text: str) -> Any:
    if text[:1].isalpha() and " " in text.strip():  # prose, however many full stops it has
        return text
    try:
        return parse_toml(f"value = {text}")["value"]
    except TOMLDecodeError:
        return text


def _split_key(key: str) -> list[str]:
    """Split a key at its dots. A name that holds a dot goes in quotes, as in TOML."""
    try:
        nested: Any = parse_toml(f"{key} = 0")
    except TOMLDecodeError:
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


def followed_in(section: dict[str, Any], old: Any, sentences: list[Any]) -> dict[str, Any]:
    """Copy a section's table, keeping `follow` only if all the new sentences have that word."""
    section = dict(section)
    follow, tokens = section.pop("follow", None), _tokens(old)
    if not isinstance(follow, str):
        follow = dict(enumerate(tokens, 1)).get(follow if isinstance(follow, int) else len(tokens))
    if follow is not None and all(matches(follow, _tokens(each)) for each in sentences):
        section["follow"] = follow
    return section


def _tokens(sentence: Any) -> list[str]:
    if isinstance(sentence, list):
        return [str(token) for token in sentence]
    return sentence.split() if isinstance(sentence, str) else []
