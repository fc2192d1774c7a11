"""Writes the narration as a Markdown page, part by part and chapter by chapter."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from attnviz.film.beat import Beat
from attnviz.lesson.model import Lesson


def transcript(lesson: Lesson, titles: Mapping[int, str], beats: Iterable[Beat]) -> str:
    """The page's text. `titles` has each chapter's title, by its place in the running order."""
    blocks = [f"# {_as_text(lesson.title)}"]
    if credits := " · ".join(filter(str.strip, (lesson.author, lesson.course))):
        blocks.append(f"*{_as_text(credits)}*")
    for part, own in groupby(beats, key=lambda beat: beat.part):
        if part:
            blocks.append(f"## {_as_text(lesson.parts[part].title)}")
        spoken = (it for it in own if not it.is_card)
        for title, chapter in groupby(spoken, lambda it: titles[it.place]):
            blocks.append(f"{'###' if part else '##'} {_as_text(title)}")
            blocks += [f"**{clock(beat.start)}** {_as_text(beat.narration)}" for beat in chapter]
    return "\n\n".join(blocks) + "\n"


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_<\[$~&]|#+$", r"\\\g<0>", " ".join(text.split()))
