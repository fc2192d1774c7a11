"""Replaces "word" in the built-in wording, where a model's tokens are not words."""

import re
from collections.abc import Iterable
from typing import Any

from attnviz.script import entries
from attnviz.script.entries import Script

# A placeholder is no word, and "pieces of words" are those of a large model.
_WORD = re.compile(
    r"\$\{?\w+|(?:words and )?pieces of words|word piece|\b(?P<first>[Ww])ord(?=s?\b)"
)


def script_in_units(changes: Script, sections: Iterable[str], unit: str) -> Script:
    """The changes to the script, with those that put `unit` for "word" in these sections.

    A lecturer's own wording is left as it is.
    """
    script = dict(changes)
    for name in sections:
        default, own = entries.builtin_script(name), changes.get(name, {})
        whole = entries.overlay(name, _in_units(default, unit), own)
        script[name] = {key: it for key, it in whole.items() if key in own or it != default[key]}
    return script


def _in_units(entry: Any, unit: str) -> Any:
    if isinstance(entry, dict):
        return {name: _in_units(each, unit) for name, each in entry.items()}
    names = {"w": unit, "W": unit.capitalize()}
    is_text = isinstance(entry, str)
    return _WORD.sub(lambda it: names.get(it["first"], it[0]), entry) if is_text else entry
