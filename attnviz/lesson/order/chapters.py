"""Finds the chapter that an entry of `scenes` names: a built-in one, a slide or an own scene."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from attnviz.builtin import Chapter, chapters
from attnviz.errors import InputError, reachable, unknown
from attnviz.lesson.file.fields import validated
from attnviz.lesson.file.origins import Files, absolute, placed
from attnviz.lesson.file.parts import ScenesEntry
from attnviz.lesson.file.schema import Roles
from attnviz.lesson.file.script import check_own_script
from attnviz.lesson.file.source import read_lesson_file
from attnviz.lesson.sections import sections
from attnviz.script.entries import COLOURS, SECTIONS, builtin_roles


def chapter_named(
    entry: str, slides: Mapping[str, Chapter], parts: Iterable[str], files: Files
) -> Chapter:
    """The chapter that an entry plays. The `parts` are offered too if its name is unknown."""
    target = ScenesEntry.of(entry).target
    if ".py" in target:
        return _own(entry, files)
    if target in slides:
        return slides[target]
    if target.lower() not in chapters():
        raise InputError(unknown("scene", target, [*chapters(), *slides, *parts]))
    return replace(chapters()[target.lower()], roles=builtin_roles(target.lower()))


def own_scenes(entries: Iterable[str]) -> dict[str, str]:
    """The entries that name a lecturer's own scene, by the name of its chapter."""
    return {_name(entry): entry for entry in entries if ".py:" in entry}


def roles_of(entries: Iterable[str], files: Files) -> list[str]:
    """The colour roles of own scenes that are not played. A broken one is passed over."""
    roles: list[str] = []
    for entry in entries:
        with suppress(InputError):
            roles += _own(entry, files).roles
    return roles


def _name(entry: str) -> str:
    scene = ScenesEntry.of(entry).target.rpartition(":")[2]
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", scene).lower()


def _own(entry: str, files: Files) -> Chapter:
    file, _, scene = ScenesEntry.of(entry).target.rpartition(":")
    if not (file.endswith(".py") and scene.isidentifier()):
        raise InputError(f'“{entry}” needs a file and a class, as in "mine.py:Residual".')
    path, name = absolute(reachable(files.find(entry, file))), _name(entry)
    if not path.is_file():
        raise InputError(f"there is no file {path}.")
    if name in SECTIONS:
        raise InputError(f"“{name}” names a part of the script. Rename the class {scene}.")
    chapter = Chapter(name, scene, ["title", "seed", *sections()], str(path))
    script = files.note(path.with_name(f"{name}.script.toml"))
    if not reachable(script).exists():
        return chapter
    try:
        wording = read_lesson_file(script)
        roles = validated(Roles, wording.pop(COLOURS, {}), COLOURS).model_dump()
        check_own_script("", wording, list(roles))
    except InputError as error:
        raise InputError(f"{script}: {error}") from error
    return replace(chapter, wording=placed(wording, script.parent), roles=roles)
