"""Works out the running order: `scenes` with its parts and slides, less what `drop` takes out."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from attnviz.builtin import TITLE_SLIDE, Chapter, chapters
from attnviz.errors import InputError
from attnviz.film.beat import CARD
from attnviz.lesson.file.origins import Files
from attnviz.lesson.file.parts import PartSection, ScenesEntry
from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.file.script import check_script
from attnviz.lesson.model import Appearance, Lesson
from attnviz.lesson.order.beats import Cut, named_beats, read_cuts
from attnviz.lesson.order.cards import card, title_of
from attnviz.lesson.order.chapters import chapter_named
from attnviz.lesson.order.recordings import without_recordings
from attnviz.lesson.order.slides import slide_chapters
from attnviz.script.entries import Script, beats_of
from attnviz.script.outcomes import names_of
from attnviz.script.retellings import needs_projections


class RunningOrder(NamedTuple):
    """The running order. Its first six fields go into the Lesson as they are."""

    listed: list[Appearance]
    chapters: list[Chapter]
    beats: dict[str, list[str]]
    dropped: dict[str, list[str]]
    absent: list[str]
    script: Script
    named: list[Chapter]  # by this lesson's `scenes`, even if dropped, and not by a part's base


def resolve_order(
    file: LessonFile,
    parts: Mapping[str, PartSection],
    bases: Mapping[str, Lesson],
    left_out: Collection[str],
    files: Files,
    walkthrough: Any,
) -> RunningOrder:
    """Work out what is played and in which order, and check the script and `drop`.

    `bases` has the lesson of each part that has a `base`. `walkthrough` is that section's table,
    which has not been validated.

    A base's own scenes that are `left_out` can still be referred to.
    """
    lister = _Lister(file, parts, files)
    listed = lister.whole_lesson(bases)
    known = chapters() | lister.slides | lister.named
    beats = {name: beats_of(chapter, file.script) for name, chapter in known.items()}
    borrowed = {
        name: [*kept, *base.dropped.get(name, ())]
        for base in bases.values()
        for name, kept in base.beats.items()
    }
    # Wording, and a base's `drop`, may name the beats of a chapter whose name the lecturer took.
    builtin = {name: beats_of(chapter, {}) for name, chapter in chapters().items()}
    names = [*names_of(beats), *names_of(builtin), *names_of(borrowed), *left_out]
    names += [name for base in bases.values() for name in base.absent]
    ours = {name: it for name, it in file.script.items() if name in known or name not in borrowed}
    check_script(script := without_recordings(ours, known), known, names)

    beats = borrowed | beats
    droppable = beats | {name: [*beats.get(name, ()), CARD] for name in parts}
    gone = [name for name in left_out if name not in droppable]
    taken = [f"{it}.{beat}" for it in builtin for beat in builtin[it] if beat not in beats[it]]

    def cuts(entries: Sequence[str], key: str) -> set[Cut]:
        wanted = [it for it in entries if it not in taken and it.partition(".")[0] not in gone]
        return read_cuts(wanted, droppable, key)

    everywhere = cuts(file.drop, "drop")
    within = {name: cuts(parts[name].drop, f"parts.{name}.drop") for name in lister.placed}
    listed = [_cut(it, everywhere | within.get(it.part, set())) for it in listed]
    listed = [it if _has_projections(it, parts, walkthrough) else _unprojected(it) for it in listed]
    listed = _with_keys(_with_cards(listed, parts, bases))
    played = [it for it in listed if not (it.is_dropped or it.is_card)]
    if not played and any(it.needless for it in listed):
        raise InputError(
            "walkthrough.projections: every chapter of this lesson is about queries, keys and "
            'values. Without them, play chapters such as "scores", "softmax" and "mixing".'
        )
    if not played:
        raise InputError("drop: this leaves nothing of the lesson. Keep at least one beat.")

    shown = {(it.chapter.name, beat) for it in played for beat in it.beats}
    route = {it.chapter.name: lister.named.get(it.chapter.name, it.chapter) for it in played}
    kept = {name: [beat for beat in beats[name] if (name, beat) in shown] for name in route}
    lost = {name: [beat for beat in beats[name] if (name, beat) not in shown] for name in route}
    return RunningOrder(
        listed,
        list(route.values()),
        kept,
        dropped={name: each for name, each in lost.items() if each},
        absent=sorted({*names} - {*names_of(kept)}),
        script=script,
        named=list(lister.named.values()),
    )


class _Lister:
    """Turns the entries of `scenes` into appearances, before anything is dropped."""

    def __init__(self, file: LessonFile, parts: Mapping[str, PartSection], files: Files) -> None:
        self.slides = slide_chapters(file.slides)
        self.named: dict[str, Chapter] = {}  # each chapter that an entry has named so far
        self.placed: list[str] = []  # and each part
        self._file, self._parts, self._files = file, parts, files

    def whole_lesson(self, bases: Mapping[str, Lesson]) -> list[Appearance]:
        file, listed = self._file, list[Appearance]()
        if not file.scenes:
            raise InputError("scenes: names no scene. Leave the key out for the usual ones.")
        for entry in file.scenes:
            name = entry.strip()
            if name in self._parts and name not in self.slides:
                listed += self._part(name, bases.get(name))
            else:
                self._add(entry, "", listed)
        has_credits = file.author or file.course or file.logo
        if has_credits and TITLE_SLIDE not in (*self.named, *self.slides):
            opening: list[Appearance] = []
            self._add(TITLE_SLIDE, "", opening)
            listed = opening + listed
        return listed

    def _part(self, name: str, base: Lesson | None) -> list[Appearance]:
        if name in self.placed:
            raise InputError(
                f"scenes: names the part “{name}” twice. To play its chapters again, name them, "
                "or give them another part."
            )
        self.placed.append(name)
        listed = [Appearance(card(name, name, {}), (CARD,), part=name, is_card=True)]
        if base:
            return [*listed, *_borrowed(base, name)]
        for entry in self._parts[name].scenes or ():
            self._add(entry, name, listed)
        return listed

    def _add(self, entry: str, part: str, listed: list[Appearance]) -> None:
        """Add what one entry of `scenes` asks for.

        Beats that follow on from the last entry's, in the same chapter, join its appearance.
        """
        try:
            chapter = self._chapter(entry, part)
            wanted, beats = ScenesEntry.of(entry).beats, beats_of(chapter, self._file.script)
            if self._is_for_replaced_chapter(wanted, chapter, beats):
                if chapter.name in self.named:
                    return
                wanted = None
            shown = tuple(named_beats(wanted, chapter.name, beats))
        except InputError as error:
            raise InputError(f"{f'parts.{part}.' * bool(part)}scenes: {error}") from error
        self.named[chapter.name] = chapter
        new, last = Appearance(chapter, shown, part, (entry,)), listed[-1] if listed else None
        is_same = last and (last.chapter, last.part) == (chapter, part)
        if last and is_same and shown and beats.index(last.beats[-1]) < beats.index(shown[0]):
            listed[-1] = replace(last, beats=last.beats + shown, entries=(*last.entries, entry))
        else:
            listed.append(new)

    def _chapter(self, entry: str, part: str) -> Chapter:
        target = ScenesEntry.of(entry).target
        if target in self._parts and target not in (*self.slides, *chapters()):
            raise InputError(
                f"“{target}” is a part, and a part cannot hold another. Name its chapters here."
                if part
                else f"“{target}” is a part, which is played whole. Name it with no beat."
            )
        chapter = chapter_named(entry, self.slides, () if part else self._parts, self._files)
        if self.named.get(chapter.name, chapter) != chapter:
            raise InputError(
                f"names “{chapter.name}” twice, for two different chapters. Rename one of them."
            )
        return chapter

    def _is_for_replaced_chapter(
        self, wanted: str | None, chapter: Chapter, beats: Sequence[str]
    ) -> bool:
        """Whether the entry asks for beats of a built-in chapter whose name a slide has taken.

        The slide then plays once, where that chapter would have begun.
        """
        is_taken = chapter.name in self.slides and chapter.name in chapters()
        return is_taken and wanted is not None and wanted not in beats


def _borrowed(base: Lesson, part: str) -> Iterator[Appearance]:
    """What another lesson plays. The part's card stands in for its title slide and its cards."""
    for it in base.order:
        if not it.is_card and (it.chapter.name != TITLE_SLIDE or it.chapter.is_own):
            yield replace(it, part=part, entries=(), dropped=(), source=it.source or base)


def _cut(it: Appearance, cuts: Collection[Cut]) -> Appearance:
    name = it.chapter.name
    if (name, "") in cuts or (it.part, "") in cuts:
        return replace(it, is_dropped=True)
    kept = tuple(beat for beat in it.beats if (name, beat) not in cuts)
    lost = tuple(beat for beat in it.beats if beat not in kept)
    return replace(it, beats=kept, dropped=lost, is_dropped=bool(lost and not kept))


def _has_projections(it: Appearance, parts: Mapping[str, PartSection], walkthrough: Any) -> bool:
    """Its part decides, or else the lesson. A part with a `base` has seen to this already."""
    tables = [getattr(parts.get(it.part), "walkthrough", None), walkthrough]
    said = (each["projections"] for each in tables if type(each) is dict and "projections" in each)
    return bool(it.source) or next(said, True) is not False


def _unprojected(it: Appearance) -> Appearance:
    """Leave out the beats that are about queries, keys and values."""
    if it.is_dropped:
        return it
    lost = tuple(beat for beat in it.beats if needs_projections(it.chapter, beat))
    kept = tuple(beat for beat in it.beats if beat not in lost)
    return replace(it, beats=kept, needless=lost, is_dropped=bool(lost and not kept))


def _with_cards(
    listed: Sequence[Appearance], parts: Mapping[str, PartSection], bases: Mapping[str, Lesson]
) -> Iterator[Appearance]:
    """Word each card, now that it is known which parts keep a beat. The others lose their card."""
    titles = {
        it.part: title_of(it.part, parts[it.part], bases.get(it.part))
        for it in listed
        if it.is_card
    }
    played = {
        it.part: titles[it.part] for it in listed if it.part and not (it.is_card or it.is_dropped)
    }
    for it in listed:
        if it.is_card:
            is_dropped = it.is_dropped or it.part not in played
            it = replace(it, chapter=card(it.part, titles[it.part], played), is_dropped=is_dropped)
        yield it


def _with_keys(listed: Iterator[Appearance]) -> list[Appearance]:
    seen, keyed = Counter[str](), []
    for it in listed:
        name = f"parts.{it.part}" if it.is_card else it.chapter.name
        seen[name] += 1
        keyed.append(replace(it, key=name if seen[name] == 1 else f"{name}#{seen[name]}"))
    return keyed
