"""video.json and slides.json: the beats, and the lesson and versions that made them."""

import json
from typing import Any

from attnviz.film.beat import Beat
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import versions

FORMAT = 1


def entry(beat: Beat, **more: Any) -> dict[str, Any]:
    return {key: getattr(beat, key) for key in ("scene", "name", "caption", "narration")} | more


def manifest(lesson: Lesson, beats: list[dict[str, Any]]) -> str:
    resolved = lesson.as_table()
    table = {"format": FORMAT, "versions": versions(), "beats": beats, "lesson": resolved}
    return json.dumps(table, ensure_ascii=False, indent=1) + "\n"
