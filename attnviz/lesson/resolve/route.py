"""Resolving `scenes`: built-in chapters and slides by name, and own scenes as file.py:Class."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from attnviz.builtin import TITLE_SLIDE, Chapter, chapters
from attnviz.errors import InputError, reachable, unknown
from attnviz.lesson.file.fields import validated
from attnviz.lesson.file.origins import Files, absolute, placed
from attnviz.lesson.file.schema import LessonFile, Roles
from attnviz.lesson.file.script import check_own_script
from attnviz.lesson.file.source import read_lesson_file
from attnviz.lesson.sections import sections
from attnviz.script.entries import COLOURS, SECTIONS, builtin_roles


def resolve_route(file: LessonFile, slides: Mapping[str, Chapter], files: Files) -> list[Chapter]:
    if not file.scenes:
        raise InputError("scenes: names no scene. Leave the key out for the usual ones.")
    route: dict[str, Chapter] = {}
    for entry in file.scenes:
        chapter = _own(entry, files) if ".py" in entry else _named(entry.strip(), slides)
        if chapter.name in route:
            raise InputError(f"scenes: names “{chapter.name}” twice. Each can be played once.")
        route[chapter.name] = chapter
    if (file.author or file.course or file.logo) and TITLE_SLIDE not in (*route, *slides):
        return [chapters()[TITLE_SLIDE], *route.values()]
    return list(route.values())


def own_scenes(entries: Any) -> dict[str, str]:
    """The entries of a `scenes` that is not yet validated, by the names of their own scenes."""
    texts = [each for each in entries if isinstance(each, str)] if type(entries) is list else []
    return {_name(entry): entry for entry in texts if ".py:" in entry}


def roles_of(entries: Iterable[str], files: Files) -> list[str]:
    """The colour roles of own scenes that are not played, and so need not be in order."""
    roles: list[str] = []
    for entry in entries:
        with suppress(InputError):
            roles += _own(entry, files).roles
    return roles


def _name(entry: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", entry.strip().rpartition(":")[2]).lower()


def _named(entry: str, slides: Mapping[str, Chapter]) -> Chapter:
    if entry in slides:
        return slides[entry]
    if entry.lower() not in chapters():
        raise InputError(f"scenes: {unknown('scene', entry, [*chapters(), *slides])}")
    return replace(chapters()[entry.lower()], roles=builtin_roles(entry.lower()))


def _own(entry: str, files: Files) -> Chapter:
    file, _, scene = entry.strip().rpartition(":")
    if not (file.endswith(".py") and scene.isidentifier()):
        raise InputError(f'scenes: “{entry}” needs a file and a class, as in "mine.py:Residual".')
    path, name = absolute(reachable(files.find(entry, file), "scenes")), _name(entry)
    if not path.is_file():
        raise InputError(f"scenes: there is no file {path}.")
    if name in SECTIONS:
        raise InputError(f"scenes: “{name}” names a part of the script. Rename the class {scene}.")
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
