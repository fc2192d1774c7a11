"""Makes each scene's brief, which holds all that the scene is told of the lesson.

A scene can read nothing else of the lesson, so its brief is a complete key for its cached plan.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from attnviz.builtin import Chapter
from attnviz.lesson.look.theme import Theme
from attnviz.lesson.model import Appearance, Lesson
from attnviz.notation.conventions import Conventions
from attnviz.script.entries import (
    COMMON,
    CUES,
    HEADINGS,
    chapter_script,
    is_beat,
    narrated,
    section_script,
)
from attnviz.script.outcomes import UNSCALED, beat_name, chosen, names_of, references
from attnviz.script.retellings import told_after_unprojected, told_again
from attnviz.script.wording import Wording


@dataclass(frozen=True)
class Running:
    """Where an appearance stands in the running order, by the names that references use."""

    chapter: str
    beats: tuple[str, ...]  # that this appearance shows
    earlier: list[str]  # the chapters and beats that are played before it
    later: list[str]
    absent: list[str]  # those that are never played

    def references(self, begun: Sequence[str] = ()) -> dict[str, bool]:
        """Whether each outcome such as `after_scaling` holds, at a point in the chapter.

        Only the scene knows the order of its own beats, so it says which of them have `begun`.
        """
        own = {beat: beat_name(self.chapter, beat) for beat in self.beats}
        past = [own.pop(beat) for beat in dict.fromkeys(begun) if beat in own]
        earlier, later = [*self.earlier, *past[:-1]], [*own.values(), *self.later]
        return references(earlier, [self.chapter, *past[-1:]], later, self.absent)


@dataclass(frozen=True)
class Brief:
    chapter: Chapter
    place: int  # in the running order, from 1
    ahead: dict[str, str]  # the short name of each other chapter that is played after it
    theme: Theme
    pace: float
    wording: dict[str, Any]
    sections: dict[str, Any]  # the sections, and whatever else the chapter `reads`
    running: Running
    dropped: tuple[str, ...] = ()  # beats that it plays unseen, for those that build on them
    elsewhere: tuple[str, ...] = ()  # those of them that its entries in `scenes` do not ask for
    part: str = ""  # the name of the part of the lecture that it is in, if any
    is_card: bool = False  # it is the title card of that part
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
        return self.running.references(begun)

    @property
    def stem(self) -> str:
        return f"{self.place:02}-{self.chapter.name}"


def briefs_for(lesson: Lesson, *, bare: bool = False) -> list[Brief]:
    """A brief for each appearance in the lesson's running order."""
    briefer = _Briefer(lesson, lesson.order)
    return [briefer.brief(index, bare) for index in range(len(briefer.order))]


def brief_for(lesson: Lesson, name: str, *, bare: bool = False) -> Brief:
    """The brief of a chapter in one piece, as if the lesson had no parts and played each once."""
    order = [
        Appearance(
            chapter,
            beats=tuple(lesson.beats[chapter.name]),
            dropped=tuple(lesson.dropped.get(chapter.name, ())),
            source=lesson.borrowed.get(chapter.name),
        )
        for chapter in lesson.chapters
    ]
    return _Briefer(lesson, order).brief(lesson.scenes.index(name), bare)


def wording_of(chapter: Chapter, lesson: Lesson) -> dict[str, Any]:
    """A chapter's script. A beat that says its caption has neither a narration nor cues in it."""
    script = chapter_script(chapter, lesson.script)
    for beat in lesson.says_captions.get(chapter.name, ()):
        script[beat] = {
            key: entry for key, entry in script[beat].items() if key not in ("narration", CUES)
        }
    return script


class _Briefer:
    """Makes the briefs of one running order, and works out only once what they share."""

    def __init__(self, lesson: Lesson, order: Sequence[Appearance]) -> None:
        self.lesson, self.order = lesson, order
        self._names = [[] if it.is_card else names_of({it.chapter.name: it.beats}) for it in order]
        self._short = [self._heading("short", index) for index in range(len(order))]

    def brief(self, index: int, bare: bool) -> Brief:
        lesson, it = self.lesson, self.order[index]
        chapter, source = it.chapter, it.source or lesson
        name = "" if it.is_card else chapter.name  # a part may have the name of a chapter
        script = narrated(self._retold(index))
        script |= {heading: self._heading(heading, index) for heading in HEADINGS}
        unseen = [key for key, entry in script.items() if is_beat(entry) and key not in it.beats]
        readable = source.sections | {"title": source.title, "seed": source.seed}
        readable["credits"] = {"author": source.author, "course": source.course}
        readable["picture"] = source.pictures.get(name)
        common = section_script(COMMON, source.script)
        colours = lesson.theme.colours | lesson.colours.get(name, {})
        return Brief(
            chapter=chapter,
            place=index + 1,
            ahead=self._ahead(index),
            theme=replace(lesson.theme, colours=colours),
            pace=lesson.pace,
            wording=common | script,
            sections={key: readable[key] for key in chapter.reads} | self._recalled(index),
            conventions=replace(_conventions(chapter, source), by=Wording(common, {}).text("by")),
            running=self._running(index),
            dropped=tuple(unseen),
            elsewhere=tuple(beat for beat in unseen if beat not in it.dropped),
            part=it.part,
            is_card=it.is_card,
            settings=source.settings.get(name, {}),
            bare=bare,
            captions="none" if it.is_card else lesson.captions,  # a card shows its words already
            recaptioned=tuple(source.recaptioned.get(name, ())),
        )

    def _script(self, it: Appearance) -> dict[str, Any]:
        if it.is_card:
            return it.chapter.wording
        return wording_of(it.chapter, it.source or self.lesson)

    def _retold(self, index: int) -> dict[str, Any]:
        """The chapter's script, with other words for the beats that build on an earlier part."""
        it = self.order[index]
        name, source, script = it.chapter.name, it.source or self.lesson, dict(self._script(it))
        seen = {each for names in self._names[:index] for each in names}
        projections = source.walkthrough.projections
        before = {
            (each.source or self.lesson).walkthrough.projections
            for each in self.order[:index]
            if "walkthrough" in each.chapter.reads
        }
        for beat in () if it.is_card else source.unreworded.get(name, ()):
            if beat in it.beats and beat_name(name, beat) in seen:
                script[beat] = told_again(name, beat, script[beat], projections=projections)
            elif projections and before == {False}:
                script[beat] = told_after_unprojected(name, beat, script[beat])
        return script

    def _recalled(self, index: int) -> dict[str, Any]:
        """The sections that a chapter only looks back on, as they were when they were shown."""
        return {
            section: (earlier.source or self.lesson).sections[section]
            for section, beat in self.order[index].chapter.recalls.items()
            for earlier, names in zip(self.order[:index], self._names, strict=False)
            if beat in names
        }

    def _running(self, index: int) -> Running:
        it = self.order[index]
        earlier, later = (
            sorted({name for names in side for name in names})
            for side in (self._names[:index], self._names[index + 1 :])
        )
        return Running(it.chapter.name, it.beats, earlier, later, self.lesson.absent)

    def _ahead(self, index: int) -> dict[str, str]:
        ahead: dict[str, str] = {}
        for it, short in zip(self.order[index + 1 :], self._short[index + 1 :], strict=True):
            if not it.is_card and it.chapter.name != self.order[index].chapter.name:
                ahead.setdefault(it.chapter.name, short)
        return ahead

    def _heading(self, name: str, index: int) -> str:
        """The chapter's "title" or its "short" name, with any outcome chosen.

        Working out the references takes a pass over the whole lesson, so it is done only for a
        heading that has outcomes.
        """
        it = self.order[index]
        entry = self._script(it)[name]
        if isinstance(entry, str):
            return entry
        holds = self._running(index).references()
        holds[UNSCALED] = _conventions(it.chapter, it.source or self.lesson).unscaled
        return chosen(entry, holds)


def _conventions(chapter: Chapter, lesson: Lesson) -> Conventions:
    """The lesson's conventions, with `unscaled` taken from the section that the chapter shows."""
    for name in () if "walkthrough" in chapter.reads else chapter.reads:
        section = lesson.sections.get(name)
        scale = getattr(section[0] if isinstance(section, list) else section, "scale", None)
        if scale is not None:
            return replace(lesson.conventions, unscaled=not scale)
    return lesson.conventions
