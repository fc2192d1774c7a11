"""The script: the built-in wording of each scene, and a lecturer's changes to it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from attnviz.builtin import Chapter, read_config

Script = dict[str, dict[str, Any]]
COMMON = "common"  # the names of matrices, and other labels that several scenes use
SECTIONS = (COMMON, "speech", "deck", "worksheet")  # the parts of the script that are no scene's


@cache
def builtin_script(section: str) -> dict[str, Any]:
    return read_config(f"script/{section}")


def is_beat(entry: Any) -> bool:
    return isinstance(entry, dict) and "caption" in entry


def section_script(section: str, changes: Script) -> dict[str, Any]:
    """Built-in labels and beats, with the lecturer's changes laid over them."""
    return _overlay(builtin_script(section), changes.get(section, {}))


def chapter_script(chapter: Chapter, changes: Script) -> dict[str, Any]:
    """A lecturer's own chapter has all its wording in the lesson file."""
    if chapter.file is None:
        return section_script(chapter.name, changes)
    own = {
        name: entry | {"narration": entry.get("narration", entry["caption"])}
        if is_beat(entry)
        else entry
        for name, entry in changes.get(chapter.name, {}).items()
    }
    return {"title": chapter.scene, "short": chapter.name} | own


def _overlay(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, change in changes.items():
        both_tables = isinstance(change, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlay(base[key], change) if both_tables else change
    return merged
