"""Other tellings of the built-in wording: with no projections, and for a beat that plays again.

Both are in config/retellings, so that the chapters' own wording needs no outcome for either. A
lecturer's wording wins over them.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from attnviz.builtin import Chapter, read_config
from attnviz.script import entries
from attnviz.script.entries import COMMON, CUES, Script


@cache
def _telling(name: str) -> dict[str, Any]:
    return read_config(f"retellings/{name}")


def needs_projections(chapter: Chapter, beat: str) -> bool:
    """Whether a built-in beat would make no sense without queries, keys and values."""
    names = {chapter.name, f"{chapter.name}.{beat}"}
    return not chapter.is_own and names.isdisjoint(_telling("unprojected")["plays"])


def unprojected_script(changes: Script, route: Iterable[Chapter]) -> Script:
    """The changes to the script, with those that keep queries, keys and values out of it."""
    script, rewritten = dict(changes), _telling("unprojected")["script"]
    for name in (COMMON, *(chapter.name for chapter in route if not chapter.is_own)):
        default, own = entries.builtin_script(name), changes.get(name, {})
        plain = entries.overlay(name, _in_plain_words(default), rewritten.get(name, {}))
        whole = entries.overlay(name, plain, own)
        script[name] = {key: it for key, it in whole.items() if key in own or it != default[key]}
    return script


def unprojected_symbols(notation: Mapping[str, str]) -> dict[str, str]:
    """The lesson's notation, in which Q, K and V are all X, and d_k is the width of a word."""
    same_as_x = dict.fromkeys("qkv", notation.get("x", "X"))
    return {**notation, **same_as_x, "d_k": notation.get("d_model", "d")}


def told_again(
    chapter: str, name: str, beat: Mapping[str, Any], *, projections: bool
) -> dict[str, Any]:
    """A built-in beat's wording for a viewer who has seen it before, and needs no explanation."""
    again = _telling("again")
    if f"{chapter}.{name}" in again["in_full"]:
        return dict(beat)
    new = again["script"].get(chapter, {}).get(name, {})
    if not projections:  # its caption already says what it can without them
        new = _in_plain_words({key: it for key, it in new.items() if key != "caption"})
    return _retold(beat, new)


def told_after_unprojected(chapter: str, name: str, beat: Mapping[str, Any]) -> dict[str, Any]:
    """A built-in beat's wording for a viewer who has so far seen attention with no projections."""
    new = _telling("again")["after_unprojected"].get(chapter, {}).get(name)
    return _retold(beat, new) if new else dict(beat)


def _retold(beat: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    if "narration" not in beat:  # the lesson has asked for captions alone
        new = {key: it for key, it in new.items() if key == "caption"}
    return {key: it for key, it in beat.items() if key not in ("narration", CUES)} | dict(new)


def _in_plain_words(entry: Any) -> Any:
    """Replace the words of a text, or of every text in a table. Marks and placeholders stay."""
    if isinstance(entry, dict):
        return {key: _in_plain_words(each) for key, each in entry.items()}
    if isinstance(entry, str):
        for pattern, word in _replacements():
            entry = pattern.sub(word, entry)
    return entry


@cache
def _replacements() -> list[tuple[re.Pattern[str], str]]:
    words = _telling("unprojected")["words"]
    words = {old.capitalize(): new.capitalize() for old, new in words.items()} | words
    starts = {old: r"(?<![\w${])" if old[0].isalpha() else "" for old in words}
    return [(re.compile(rf"{starts[old]}{re.escape(old)}(?!\w)"), it) for old, it in words.items()]
