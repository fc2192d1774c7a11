"""What a scene is handed: all that it can know of the lesson, and so all that keys its cache."""

from dataclasses import dataclass
from typing import Any

from attnviz.builtin import Chapter
from attnviz.lesson.model import Lesson
from attnviz.lesson.theme import Theme
from attnviz.script.entries import COMMON, chapter_script, section_script
from attnviz.script.wording import Wording


@dataclass(frozen=True)
class Brief:
    chapter: Chapter
    place: int  # from 1
    route: dict[str, Any]  # the short name of every chapter of the lesson, in order
    theme: Theme
    pace: float
    wording: dict[str, Any]
    parts: dict[str, Any]  # the parts of the lesson that the chapter reads

    @property
    def title(self) -> str:
        return Wording(self.wording, {}).text("title")

    @property
    def stem(self) -> str:
        return f"{self.place:02}-{self.chapter.name}"


def brief_for(lesson: Lesson, name: str) -> Brief:
    place = lesson.scenes.index(name)
    chapter = lesson.chapters[place]
    scripts = {each.name: chapter_script(each, lesson.script) for each in lesson.chapters}
    parts = {part: getattr(lesson, part) for part in chapter.reads if part != "titles"}
    if "titles" in chapter.reads:
        parts["titles"] = {scene: script["title"] for scene, script in scripts.items()}
    return Brief(
        chapter=chapter,
        place=place + 1,
        route={scene: script["short"] for scene, script in scripts.items()},
        theme=lesson.theme,
        pace=lesson.pace,
        wording=section_script(COMMON, lesson.script) | scripts[name],
        parts=parts,
    )
