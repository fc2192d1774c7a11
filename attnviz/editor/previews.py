"""Draws the pictures that the page shows, and draws them again when the lesson changes.

The visible beat is drawn first, and a drawing is cancelled as soon as a change outdates it.
"""

import asyncio
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from attnviz.editor.pool import WorkerPool
from attnviz.errors import Failure, InputError, RenderError
from attnviz.film.timeline import timeline
from attnviz.lesson.brief import Brief, briefs_for
from attnviz.lesson.model import Lesson
from attnviz.render import preview
from attnviz.render.fingerprint import planning_key
from attnviz.render.recordings import Recordings, narrator, read_recordings
from attnviz.store import cache
from attnviz.store.file_states import FileStates, file_states, with_contents

TRIM_EVERY = 200  # the cache is trimmed to its size after this many drawings


@dataclass(eq=False)
class ChapterPreview:
    """The pictures and times of one version of a chapter.

    Until it has been drawn, it keeps those of the version before, so that the page is never blank.
    """

    brief: Brief
    recordings: Recordings
    stills: dict[str, preview.Still] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # for each beat that is played
    unplayed: set[str] = field(default_factory=set)  # beats that these numbers do not call for
    done: set[str] = field(default_factory=set)  # the drawn beats. "" stands for all of them
    inputs: FileStates = field(default_factory=dict)
    problem: str = ""

    def is_fresh(self, beat: str = "") -> bool:
        return bool({"", beat} & self.done)


class Drawing(NamedTuple):
    """One task for a worker. With no beat, it is the stills of the whole chapter."""

    kind: Literal["stills", "clip"]
    target: ChapterPreview
    beat: str = ""


class Previews:
    """The previews of all chapters that are played, and the drawings that are under way."""

    def __init__(self, pool: WorkerPool, changed: Callable[[], None]) -> None:
        self.chapters: dict[str, ChapterPreview] = {}  # by the key of each appearance
        self.focus = ("", "")  # the visible chapter and beat
        self._pool, self._changed = pool, changed
        self._clip: tuple[Drawing, Path | None] | None = None
        self._running: dict[Drawing, asyncio.Task[None]] = {}
        self._fonts: object = None
        self._installation = ""
        self._is_trying = False
        self._drawn = 0

    @property
    def clip(self) -> Path | None:
        """The video file of the visible beat, or None until it has been made."""
        drawing, file = self._clip or (None, None)
        return (
            file
            if drawing and drawing[1:] == (self.chapters.get(self.focus[0]), self.focus[1])
            else None
        )

    def picture(self, key: str) -> bytes | None:
        stills = (still for target in self.chapters.values() for still in target.stills.values())
        return next((still.png for still in stills if still.key == key), None)

    def look(self, chapter: str, beat: str) -> None:
        self.focus = (chapter, beat)
        self._schedule()

    async def show(self, lesson: Lesson) -> None:
        """Start drawing this version of the lesson. Chapters that have not changed are kept."""
        self._follow_fonts(lesson)
        briefs = _briefs(lesson)
        self.chapters = {key: self.chapters[key] for key in briefs if key in self.chapters}
        if (visible := self.focus[0]) in briefs:  # start on it before comparing the others
            self._renew(lesson, visible, briefs[visible])
            self._schedule()
            for _ in range(3):
                await asyncio.sleep(0)
        self.chapters = {key: self._renew(lesson, key, brief) for key, brief in briefs.items()}
        self._schedule()

    def has_stale_inputs(self) -> bool:
        return any(file_states(target.inputs) != target.inputs for target in self.chapters.values())

    async def try_out(self, old: Lesson, new: Lesson) -> None:
        """Play the chapters that a change may have broken, and raise InputError if it has.

        The loader cannot find every fault: a damaged picture, for one, shows only when it is drawn.
        """
        read_recordings(new, range(1, len(new.order) + 1))
        self._is_trying = True
        try:
            for brief in _doubtful(old, new):
                self._schedule()
                await self._pool.run(partial(preview.stills, brief, "", self._installation))
        except RenderError:
            return  # the input is not to blame, and the chapter will show it
        finally:
            self._is_trying = False
            self._schedule()

    def stop(self) -> None:
        self.chapters = {}
        self._schedule()

    def _follow_fonts(self, lesson: Lesson) -> None:
        """Restart the workers if the fonts have changed, since each reads the fonts only once."""
        folder = lesson.theme.font_folder
        fonts = lesson.theme.font, file_states(with_contents([Path(folder)] if folder else []))
        if fonts != self._fonts:
            before, self._fonts, self._installation = (
                self._installation,
                fonts,
                planning_key(lesson.theme),
            )
            if before not in ("", self._installation):
                self.stop()
                self._pool.stop()

    def _renew(self, lesson: Lesson, key: str, brief: Brief) -> ChapterPreview:
        old, new = self.chapters.get(key), ChapterPreview(brief, {})
        try:
            new.recordings = read_recordings(lesson, [brief.place])
        except InputError as error:
            new.problem = str(error)
        if old:
            is_same = (old.brief, old.recordings) == (new.brief, new.recordings)
            if (
                is_same
                and file_states(old.inputs) == old.inputs
                and not (old.problem or new.problem)
            ):
                return old
            new.stills, new.seconds, new.unplayed = dict(old.stills), old.seconds, old.unplayed
        self.chapters[key] = new
        return new

    def _wanted(self) -> Iterator[Drawing]:
        """The drawings that are still needed, the most urgent first."""
        chapter, beat = self.focus
        previews = sorted(
            self.chapters.values(), key=lambda target: target is not self.chapters.get(chapter)
        )
        if (target := self.chapters.get(chapter)) and beat not in ("", *target.brief.dropped):
            if not target.is_fresh(beat):
                yield Drawing("stills", target, beat)
            if not self._clip or self._clip[0] != Drawing("clip", target, beat):
                yield Drawing("clip", target, beat)
        yield from (Drawing("stills", target) for target in previews if not target.is_fresh())

    def _schedule(self) -> None:
        wanted = list(islice(self._wanted(), self._pool.size - self._is_trying))
        for drawing in self._running.keys() - {*wanted}:
            self._running.pop(drawing).cancel()
        for drawing in wanted:
            if drawing not in self._running:
                self._running[drawing] = asyncio.create_task(self._draw(drawing))

    async def _draw(self, drawing: Drawing) -> None:
        kind, target, beat = drawing
        try:
            await (self._draw_clip(drawing) if kind == "clip" else self._draw_stills(target, beat))
        except Failure as error:
            target.problem, target.inputs = str(error), target.inputs | file_states(error.inputs)
            if kind == "clip":
                self._keep_clip(drawing, b"")
        if kind == "stills":
            target.done.add(beat)
        del self._running[drawing]
        self._schedule()
        self._changed()
        self._drawn += 1
        if self._drawn % TRIM_EVERY == 1:
            await asyncio.to_thread(cache.trim)

    async def _draw_stills(self, target: ChapterPreview, beat: str) -> None:
        found = await self._pool.run(
            partial(preview.stills, target.brief, beat, self._installation)
        )
        target.inputs = found.inputs | target.inputs
        target.stills = target.stills | found.beats if beat else found.beats
        if not beat:
            recorded_beats = [still.recorded for still in found.beats.values()]
            timed = timeline(
                recorded_beats, narrator(target.recordings), target.brief.pace, preview.STILL.fps
            )
            target.seconds = {it.beat.name: it.beat.end - it.beat.start for it in timed}
            target.unplayed = {*target.brief.wording} - {
                *target.seconds,
                *target.brief.dropped,
            }

    async def _draw_clip(self, drawing: Drawing) -> None:
        self._keep_clip(
            drawing,
            await self._pool.run(partial(preview.clip, drawing.target.brief, drawing.beat)),
        )

    def _keep_clip(self, drawing: Drawing, video: bytes) -> None:
        if self._clip and self._clip[1]:
            self._clip[1].unlink(missing_ok=True)
        file = self._pool.scratch / f"{hashlib.sha256(video).hexdigest()}.mp4"
        self._clip = (drawing, file if video else None)
        if video:
            file.write_bytes(video)


def _briefs(lesson: Lesson) -> dict[str, Brief]:
    return dict(zip((it.key for it in lesson.order), briefs_for(lesson), strict=True))


def _doubtful(old: Lesson, new: Lesson) -> Iterator[Brief]:
    """The chapters that have changed in a way that only playing them can check."""
    before = _briefs(old)
    for key, brief in _briefs(new).items():
        if was := before.get(key):
            is_cut = bool(brief.dropped) and brief.dropped != was.dropped
            is_pictured = brief.sections.get("picture") not in (None, was.sections.get("picture"))
            is_changed = (brief.wording, brief.settings) != (was.wording, was.settings)
            if is_cut or is_pictured or (brief.chapter.file and is_changed):
                yield brief
