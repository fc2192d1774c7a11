"""The script: the built-in wording of each scene, and a lecturer's changes to it."""

from collections.abc import Iterable, Mapping
from functools import cache
from string import Template
from typing import Any

from attnviz.errors import InputError, unknown
from attnviz.lesson.builtin import chapters, read_config
from attnviz.lesson.wording import OTHERWISE

Script = dict[str, dict[str, Any]]

COMMON = "common"  # the names of matrices, and other labels that several scenes use
MAX_WORDING = 1000


@cache
def _builtin(scene: str) -> dict[str, Any]:
    return read_config(f"script/{scene}")


def is_beat(entry: Any) -> bool:
    return isinstance(entry, dict) and "caption" in entry


def scene_script(scene: str, changes: Script) -> dict[str, Any]:
    """A scene's labels and beats, with the lecturer's changes laid over the built-in ones."""
    return _overlay(_builtin(scene), changes.get(scene, {}))


def _overlay(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, change in changes.items():
        both_tables = isinstance(change, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlay(base[key], change) if both_tables else change
    return merged


def check_script(changes: Script) -> None:
    """Refuse any scene, beat, label, outcome or placeholder that the built-in script lacks."""
    scenes = [COMMON, *chapters()]
    for scene, table in changes.items():
        if scene not in scenes:
            raise InputError(f"script: {unknown('scene', scene, scenes)}")
        builtin = _builtin(scene)
        for name, change in table.items():
            if name not in builtin:
                raise InputError(f"script.{scene}: {unknown('beat or label', name, builtin)}")
            key = f"script.{scene}.{name}"
            if is_beat(builtin[name]):
                _check_beat(key, change, builtin[name])
            else:
                _check_entry(key, change, builtin[name], set())


def _check_beat(key: str, changes: Any, builtin: dict[str, Any]) -> None:
    if not isinstance(changes, dict):
        raise InputError(f'{key}: is a beat, so it needs a table, as in {key}.caption = "…".')
    spoken = _placeholders([builtin["caption"], builtin["narration"]])
    phrases = spoken & set(builtin)
    values = (spoken | _placeholders(builtin[name] for name in phrases) | {"word"}) - phrases
    for name, change in changes.items():
        if name == "skip":
            if not isinstance(change, bool):
                raise InputError(f"{key}.skip: needs true or false, without quotes.")
        elif name in builtin:
            offered = values if name in phrases else values | phrases
            _check_entry(f"{key}.{name}", change, builtin[name], offered)
        else:
            raise InputError(f"{key}: {unknown('key', name, [*builtin, 'skip'])}")


def _check_entry(key: str, change: Any, builtin: Any, offered: set[str]) -> None:
    offered = offered | _placeholders([builtin])
    if isinstance(change, dict) and isinstance(builtin, dict):
        for outcome, text in change.items():
            if outcome not in builtin:
                raise InputError(f"{key}: {unknown('outcome', outcome, builtin)}")
            _check_entry(f"{key}.{outcome}", text, builtin[OTHERWISE], offered)
    elif not isinstance(change, str):
        raise InputError(f"{key}: needs text in quotes.")
    elif len(change) > MAX_WORDING:
        raise InputError(f"{key}: has {len(change)} characters. The limit is {MAX_WORDING}.")
    elif strange := sorted(_placeholders([change]) - offered):
        choices = [f"${name}" for name in sorted(offered)] or ["none here"]
        problem = unknown("placeholder", f"${strange[0]}", choices)
        raise InputError(f"{key}: {problem} For a dollar sign, write $$.")


def _placeholders(entries: Iterable[Any]) -> set[str]:
    found: set[str] = set()
    for entry in entries:
        for text in entry.values() if isinstance(entry, dict) else [entry]:
            found.update(Template(text).get_identifiers())
    return found
