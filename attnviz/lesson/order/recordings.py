"""Finds the recording that each beat names in `audio`.

Recordings are kept out of the wording, so that a new one redraws nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

from attnviz.builtin import Chapter
from attnviz.lesson.file.fields import check_text
from attnviz.lesson.file.origins import Files
from attnviz.script.entries import AUDIO, Script, beats_of, default_script

SUFFIXES = (".wav", ".mp3", ".m4a", ".flac", ".ogg")


def without_recordings(changes: Script, known: Mapping[str, Chapter]) -> Script:
    script = {section: dict(table) for section, table in changes.items()}
    for name in script.keys() & known.keys():
        for beat in beats_of(known[name], changes):
            if _has_recording(table := script[name].get(beat), known[name]):
                script[name][beat] = {key: table[key] for key in table if key != AUDIO}
    return script


def resolve_recordings(
    changes: Script, route: Sequence[Chapter], dropped: Mapping[str, Sequence[str]], files: Files
) -> dict[str, dict[str, str]]:
    """For each chapter that has any, the files of the beats that are played."""
    found: dict[str, dict[str, str]] = {}
    for chapter in route:
        name, default = chapter.name, default_script(chapter)
        for beat in beats_of(chapter, changes):
            tables = (changes.get(name, {}).get(beat), default.get(beat))
            given = next((it[AUDIO] for it in tables if _has_recording(it, chapter)), "")
            check_text(key := f"script.{name}.{beat}.{AUDIO}", given)
            if given and beat not in dropped.get(name, ()):
                found.setdefault(name, {})[beat] = str(files.existing(given, key))
    return found


def _has_recording(beat: Any, chapter: Chapter) -> TypeGuard[dict[str, Any]]:
    """Whether `audio` names a recording. In an own scene, it may be an ordinary label."""
    if not (isinstance(beat, dict) and AUDIO in beat):
        return False
    return not (chapter.file and beat[AUDIO]) or str(beat[AUDIO]).lower().endswith(SUFFIXES)
