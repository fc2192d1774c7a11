"""video.json and slides.json: the beats, and the lesson and the versions that made them."""

import json
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from attnviz.film.beat import Beat
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import versions

FORMAT = 1
# The keys of a lesson under which a text may be a path. Elsewhere, "/usr" is only a word.
_KEYS_OF_PATHS = {"voice", "font_folder", "pictures", "recordings", "settings", "model", "audio"}


def entry(beat: Beat, **more: Any) -> dict[str, Any]:
    about = {key: getattr(beat, key) for key in ("scene", "name", "caption", "narration")}
    return about | {"part": beat.part or None} | more


def manifest(lesson: Lesson, beats: list[dict[str, Any]]) -> str:
    resolved = _without_folders(lesson.as_table())
    table = {"format": FORMAT, "versions": versions(), "beats": beats, "lesson": resolved}
    return json.dumps(table, ensure_ascii=False, indent=1) + "\n"


def _without_folders(value: Any, may_be_path: bool = False) -> Any:
    """Cut each absolute path down to its last part.

    An output folder gets published, and a whole path would show the name of its user.
    """
    if isinstance(value, dict):
        return {
            key: _without_folders(inner, may_be_path or key in _KEYS_OF_PATHS)
            for key, inner in value.items()
        }
    if isinstance(value, list | tuple):
        return [_without_folders(inner, may_be_path) for inner in value]
    if may_be_path and isinstance(value, str):
        for path in (PureWindowsPath(value), PurePosixPath(value)):  # a capture may be from either
            if path.is_absolute() and path.name:
                return path.name
    return value
