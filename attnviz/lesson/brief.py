"""A scene's brief: the parts of the lesson that the scene is given.

A scene can read nothing else of the lesson, so its brief is a complete key for its cached plan.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from attnviz.builtin import Chapter
from attnviz.lesson.model import Lesson
from attnviz.lesson.theme import Theme
from attnviz.notation.conventions import Conventions
from attnviz.script.entries import COMMON, HEADINGS, chapter_script, section_script
from attnviz.script.outcomes import UNSCALED, beat_name, chosen, names_of, references
from attnviz.script.wording import Wording


@dataclass(frozen=True)
class Running:
    """The chapters and beats that are played, in order, and the names of those that are not."""

    beats: dict[str, list[str]]
    absent: list[str]

    def references(self, chapter: str, begun: Sequence[str] = ()) -> dict[str, bool]:
        """Whether each outcome such as `after_scaling` holds, at a point in the chapter.

        Only the scene knows the order of its own beats, so it says which of them have `begun`.
        """
        chapters, place = list(self.beats.items()), list(self.beats).index(chapter)
        own = {beat: beat_name(chapter, beat) for beat in self.beats[chapter]}
        past = [own.pop(beat) for beat in dict.fromkeys(begun) if beat in own]
        earlier, later = (names_of(dict(it)) for it in (chapters[:place], chapters[place + 1 :]))
        now = [chapter, *past[-1:]]
        return references([*earlier, *past[:-1]], now, [*own.values(), *later], self.absent)


@dataclass(frozen=True)
class Brief:
    chapter: Chapter
    place: int  # from 1
    route: dict[str, Any]  # the short name of every chapter of the lesson, in order
    theme: Theme
    pace: float
    wording: dict[str, Any]
    parts: dict[str, Any]  # the parts of the lesson that the chapter reads
    running: Running
    dropped: tuple[str, ...] = ()  # beats that it plays unseen, for those that build on them
    settings: dict[str, Any] = field(default_factory=dict)  # an own scene's table, as it is given
    conventions: Conventions = field(default_factory=Conventions)
    bare: bool = False  # its prose stays off the stage, which so holds the figure alone
    captions: str = "spoken"
    recaptioned: tuple[str, ...] = ()  # beats with a reworded caption and the built-in narration

    @property
    def title(self) -> str:
        return Wording(self.wording, {}).text("title")

    def references(self, begun: Sequence[str] = ()) -> dict[str, bool]:
        """Whether each outcome such as `after_scaling` holds, once these beats have begun."""
        return self.running.references(self.chapter.name, begun)

    @property
    def stem(self) -> str:
        return f"{self.place:02}-{self.chapter.name}"


def brief_for(lesson: Lesson, name: str, *, bare: bool = False) -> Brief:
    place = lesson.scenes.index(name)
    chapter = lesson.chapters[place]
    script = chapter_script(chapter, lesson.script)
    script |= {heading: _heading(heading, chapter, lesson) for heading in HEADINGS}
    parts = lesson.sections | {"title": lesson.title, "seed": lesson.seed}
    parts["credits"] = {"author": lesson.author, "course": lesson.course}
    parts["picture"] = lesson.pictures.get(name)
    common = section_script(COMMON, lesson.script)
    return Brief(
        chapter=chapter,
        place=place + 1,
        route={each.name: _heading("short", each, lesson) for each in lesson.chapters},
        theme=replace(lesson.theme, colours=lesson.theme.colours | lesson.colours.get(name, {})),
        pace=lesson.pace,
        wording=common | script,
        parts={part: parts[part] for part in chapter.reads},
        conventions=replace(_conventions(chapter, lesson), by=Wording(common, {}).text("by")),
        running=Running(lesson.beats, lesson.absent),
        dropped=tuple(lesson.dropped.get(name, ())),
        settings=lesson.settings.get(name, {}),
        bare=bare,
        captions=lesson.captions,
        recaptioned=tuple(lesson.recaptioned.get(name, ())),
    )


def _conventions(chapter: Chapter, lesson: Lesson) -> Conventions:
    """The lesson's conventions, with `unscaled` taken from the section that the chapter shows."""
    for name in () if "walkthrough" in chapter.reads else chapter.reads:
        part = lesson.sections.get(name)
        scale = getattr(part[0] if isinstance(part, list) else part, "scale", None)
        if scale is not None:
            return replace(lesson.conventions, unscaled=not scale)
    return lesson.conventions


def _heading(name: str, chapter: Chapter, lesson: Lesson) -> str:
    """The chapter's "title" or its "short" name, with any outcome chosen.

    Every brief needs the short name of every chapter. Working out the references takes a pass over
    the whole lesson, so it is done only for a heading that has outcomes.
    """
    entry = chapter_script(chapter, lesson.script)[name]
    if isinstance(entry, str):
        return entry
    holds = Running(lesson.beats, lesson.absent).references(chapter.name)
    holds[UNSCALED] = _conventions(chapter, lesson).unscaled
    return chosen(entry, holds)
