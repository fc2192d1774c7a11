"""The narration as a Markdown page, chapter by chapter."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from attnviz.film.beat import Beat
from attnviz.lesson.model import Lesson


def transcript(lesson: Lesson, chapter_titles: Mapping[str, str], beats: Iterable[Beat]) -> str:
    blocks = [f"# {_as_text(lesson.title)}"]
    if credits := " · ".join(filter(str.strip, (lesson.author, lesson.course))):
        blocks.append(f"*{_as_text(credits)}*")
    for scene, chapter in groupby(beats, key=lambda beat: beat.scene):
        blocks.append(f"## {_as_text(chapter_titles[scene])}")
        blocks += [f"**{clock(beat.start)}** {_as_text(beat.narration)}" for beat in chapter]
    return "\n\n".join(blocks) + "\n"


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_<\[$~&]|#+$", r"\\\g<0>", " ".join(text.split()))
