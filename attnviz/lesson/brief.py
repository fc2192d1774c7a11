"""What a scene is handed: all that it can know of the lesson, and so all that keys its cache."""

from dataclasses import dataclass, field, replace
from typing import Any

from attnviz.builtin import Chapter
from attnviz.lesson.model import Lesson
from attnviz.lesson.theme import Theme
from attnviz.notation.conventions import Conventions
from attnviz.script.entries import COMMON, HEADINGS, chapter_script, section_script
from attnviz.script.outcomes import UNSCALED, chosen, references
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
    absent: tuple[str, ...] = ()  # chapters that the wording may refer to, and that are not played
    settings: dict[str, Any] = field(default_factory=dict)  # an own scene's table, as it is given
    conventions: Conventions = field(default_factory=Conventions)

    @property
    def title(self) -> str:
        return Wording(self.wording, {}).text("title")

    @property
    def references(self) -> dict[str, bool]:
        return references(list(self.route), self.chapter.name, self.absent)

    @property
    def stem(self) -> str:
        return f"{self.place:02}-{self.chapter.name}"


def brief_for(lesson: Lesson, name: str) -> Brief:
    place = lesson.scenes.index(name)
    chapter = lesson.chapters[place]
    scripts = {each.name: _script(each, lesson) for each in lesson.chapters}
    parts = lesson.sections | {"title": lesson.title, "seed": lesson.seed}
    return Brief(
        chapter=chapter,
        place=place + 1,
        route={scene: script["short"] for scene, script in scripts.items()},
        theme=replace(lesson.theme, colours=lesson.theme.colours | lesson.colours.get(name, {})),
        pace=lesson.pace,
        wording=section_script(COMMON, lesson.script) | scripts[name],
        parts={part: parts[part] for part in chapter.reads},
        conventions=_conventions(chapter, lesson),
        absent=tuple(lesson.absent),
        settings=lesson.settings.get(name, {}),
    )


def _conventions(chapter: Chapter, lesson: Lesson) -> Conventions:
    """A chapter is as unscaled as the walkthrough, unless it works on another section alone."""
    for name in () if "walkthrough" in chapter.reads else chapter.reads:
        part = lesson.sections.get(name)
        if hasattr(run := part[0] if isinstance(part, list) else part, "scale"):
            return replace(lesson.conventions, unscaled=not run.scale)
    return lesson.conventions


def _script(chapter: Chapter, lesson: Lesson) -> dict[str, Any]:
    """Its title and short name are settled here, as others show them too."""
    script = chapter_script(chapter, lesson.script)
    holds = references(lesson.scenes, chapter.name, lesson.absent)
    holds[UNSCALED] = _conventions(chapter, lesson).unscaled
    return script | {name: chosen(script[name], holds) for name in HEADINGS}
