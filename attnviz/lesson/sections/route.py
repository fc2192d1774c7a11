"""Resolving `scenes`: built-in chapters by name, and a lecturer's own as file.py:Class."""

import re
from collections.abc import Sequence
from pathlib import Path

from attnviz.builtin import Chapter, chapters
from attnviz.errors import InputError, unknown
from attnviz.script.entries import SECTIONS

EVERY_PART = ["title", "seed", "walkthrough", "example", "contexts", "pronoun"]


def resolve_route(entries: Sequence[str], beside: Path) -> list[Chapter]:
    if not entries:
        raise InputError("scenes: names no scene. Leave the key out to have them all.")
    route: dict[str, Chapter] = {}
    for entry in map(str.strip, entries):
        chapter = _own(entry, beside) if ".py" in entry else _builtin(entry)
        if chapter.name in route:
            raise InputError(f"scenes: names “{chapter.name}” twice. Each can be played once.")
        route[chapter.name] = chapter
    return list(route.values())


def _builtin(entry: str) -> Chapter:
    if entry.lower() not in chapters():
        raise InputError(f"scenes: {unknown('scene', entry, chapters())}")
    return chapters()[entry.lower()]


def _own(entry: str, beside: Path) -> Chapter:
    file, _, scene = entry.rpartition(":")
    if not (file.endswith(".py") and scene.isidentifier()):
        raise InputError(f'scenes: “{entry}” needs a file and a class, as in "mine.py:Residual".')
    path = (beside / file).resolve()
    if not path.is_file():
        raise InputError(f"scenes: there is no file {path}.")
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", scene).lower()
    if name in SECTIONS:
        raise InputError(f"scenes: “{name}” names a part of the script. Rename the class {scene}.")
    return Chapter(name, scene, EVERY_PART, str(path))
