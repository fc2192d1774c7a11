"""Refusing any scene, beat, label, outcome or placeholder that the script does not have."""

from collections.abc import Collection, Iterable
from string import Template
from typing import Any

from attnviz.builtin import chapters
from attnviz.errors import InputError, unknown
from attnviz.lesson.file.fields import check_text
from attnviz.script.entries import SECTIONS, Script, builtin_script, is_beat
from attnviz.script.wording import OTHERWISE, STYLES, stray_mark


def check_script(changes: Script, own_chapters: Collection[str]) -> None:
    sections = [*chapters(), *own_chapters, *SECTIONS]
    for section, table in changes.items():
        if section not in sections:
            raise InputError(f"script: {unknown('scene', section, sections)}")
        builtin = None if section in own_chapters else builtin_script(section)
        for name, change in table.items():
            key = f"script.{section}.{name}"
            if builtin is None:
                _check_own(key, change, is_label=name in ("title", "short"))
            elif name not in builtin:
                raise InputError(f"script.{section}: {unknown('beat or label', name, builtin)}")
            elif is_beat(builtin[name]):
                _check_beat(key, change, builtin[name], builtin)
            else:
                _check_entry(key, change, builtin[name], set())


def _check_beat(key: str, changes: Any, builtin: dict[str, Any], scene: dict[str, Any]) -> None:
    if not isinstance(changes, dict):
        raise InputError(f'{key}: is a beat, so it needs a table, as in {key}.caption = "…".')
    spoken = _placeholders([builtin["caption"], builtin["narration"]])
    labels = {name: entry for name, entry in (scene | builtin).items() if not is_beat(entry)}
    phrases = spoken & set(labels)
    values = (spoken | _placeholders(labels[name] for name in phrases) | {"word"}) - phrases
    for name, change in changes.items():
        if name == "skip":
            _check_skip(key, change)
        elif name in builtin:
            offered = values if name in phrases else values | phrases
            _check_entry(f"{key}.{name}", change, builtin[name], offered)
        else:
            raise InputError(f"{key}: {unknown('key', name, [*builtin, 'skip'])}")


def _check_skip(key: str, skip: Any) -> None:
    if not isinstance(skip, bool):
        raise InputError(f"{key}.skip: needs true or false, without quotes.")


def _check_entry(key: str, change: Any, builtin: Any, offered: set[str]) -> None:
    offered = offered | _placeholders([builtin])
    if isinstance(change, dict) and isinstance(builtin, dict):
        for outcome, text in change.items():
            if outcome not in builtin:
                raise InputError(f"{key}: {unknown('outcome', outcome, builtin)}")
            _check_entry(f"{key}.{outcome}", text, builtin[OTHERWISE], offered)
        return
    _check_wording(key, change)
    if strange := sorted(_placeholders([change]) - offered):
        choices = [f"${name}" for name in sorted(offered)] or ["none here"]
        problem = unknown("placeholder", f"${strange[0]}", choices)
        raise InputError(f"{key}: {problem} For a dollar sign, write $$.")


def _check_own(key: str, entry: Any, *, is_label: bool) -> None:
    """Only the form: which placeholders an own scene fills is known once it plays."""
    if is_beat(entry) and not is_label:
        _check_skip(key, entry.get("skip", False))
        for name in entry.keys() - {"skip"}:
            _check_own(f"{key}.{name}", entry[name], is_label=True)
    elif isinstance(entry, dict):
        if OTHERWISE not in entry:
            needs = "" if is_label else "a caption, if it is a beat, or else "
            raise InputError(f"{key}: needs {needs}the outcome “{OTHERWISE}”.")
        for outcome, text in entry.items():
            _check_wording(f"{key}.{outcome}", text)
    else:
        _check_wording(key, entry)


def _check_wording(key: str, text: Any) -> None:
    check_text(key, text)
    if style := stray_mark(text):
        problem = (
            f"“{{{style}:” needs its closing brace, with no other mark inside."
            if style in STYLES
            else f"{unknown('style', style, STYLES)} For a plain brace, put a space after it."
        )
        raise InputError(f"{key}: {problem}")


def _placeholders(entries: Iterable[Any]) -> set[str]:
    found: set[str] = set()
    for entry in entries:
        for text in entry.values() if isinstance(entry, dict) else [entry]:
            found.update(Template(text).get_identifiers())
    return found
