"""What a scene is handed, and what it hands back."""

from dataclasses import dataclass
from typing import Any

from attnviz.lesson.builtin import Chapter, chapters, themes
from attnviz.lesson.model import Lesson
from attnviz.lesson.rich import plain
from attnviz.lesson.script import COMMON, scene_script
from attnviz.lesson.wording import Wording


@dataclass(frozen=True)
class Brief:
    """All that a scene can know of the lesson. Its cache key is a hash of this."""

    chapter: Chapter
    place: int  # from 1
    route: dict[str, Any]  # the short name of every chapter of the lesson, in order
    colours: dict[str, str]
    pace: float
    wording: dict[str, Any]
    parts: dict[str, Any]  # the parts of the lesson that the chapter reads

    @property
    def title(self) -> str:
        return plain(Wording(self.wording, {})("title"))

    @property
    def stem(self) -> str:
        return f"{self.place:02}-{self.chapter.name}"


def brief_for(lesson: Lesson, name: str) -> Brief:
    chapter = chapters()[name]
    return Brief(
        chapter=chapter,
        place=lesson.scenes.index(name) + 1,
        route={scene: scene_script(scene, lesson.script)["short"] for scene in lesson.scenes},
        colours=themes()[lesson.theme],
        pace=lesson.pace,
        wording=scene_script(COMMON, lesson.script) | scene_script(name, lesson.script),
        parts={part: getattr(lesson, part) for part in chapter.reads},
    )


@dataclass(frozen=True)
class Beat:
    """One step of a scene, as it was played. Every output is derived from these."""

    scene: str
    name: str
    caption: str
    narration: str
    start: float  # seconds
    end: float
    skip: bool  # it has no slide
    texts: list[str]  # every string on its settled frame
    faults: list[str]  # what the audit found there
