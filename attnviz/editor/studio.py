"""Keeping the pictures in step with the lesson: the visible beat first, and nothing outdated."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from attnviz.editor.crew import Crew
from attnviz.errors import Failure, InputError, RenderError
from attnviz.film.timeline import timeline
from attnviz.lesson.brief import Brief, brief_for
from attnviz.lesson.model import Lesson
from attnviz.render import preview
from attnviz.render.fingerprint import planner
from attnviz.render.recordings import Recordings, narrator, read_recordings
from attnviz.store import cache
from attnviz.store.stamps import Stamps, stamps, with_contents

TRIM_EVERY = 200  # drawings of a beat or a chapter


@dataclass(eq=False)
class Reel:
    """One version of a chapter. Until it is drawn, it has the pictures of the version before."""

    brief: Brief
    recordings: Recordings
    stills: dict[str, preview.Still] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # for each beat that is played
    unplayed: set[str] = field(default_factory=set)  # beats that these numbers do not call for
    done: set[str] = field(default_factory=set)  # beats; and "", the whole of it
    inputs: Stamps = field(default_factory=dict)
    problem: str = ""

    def is_fresh(self, beat: str = "") -> bool:
        return bool({"", beat} & self.done)


class Want(NamedTuple):
    kind: Literal["stills", "clip"]
    reel: Reel
    beat: str = ""


class Studio:
    def __init__(self, crew: Crew, changed: Callable[[], None]) -> None:
        self.reels: dict[str, Reel] = {}
        self.focus = ("", "")  # the visible chapter and beat
        self._crew, self._changed = crew, changed
        self._clip: tuple[Want, Path | None] | None = None
        self._running: dict[Want, asyncio.Task[None]] = {}
        self._fonts: object = None
        self._installation = ""
        self._is_trying = False
        self._drawn = 0

    @property
    def clip(self) -> Path | None:
        """The visible beat's, once it is made."""
        want, file = self._clip or (None, None)
        return file if want and want[1:] == (self.reels.get(self.focus[0]), self.focus[1]) else None

    def picture(self, key: str) -> bytes | None:
        stills = (still for reel in self.reels.values() for still in reel.stills.values())
        return next((still.png for still in stills if still.key == key), None)

    def look(self, chapter: str, beat: str) -> None:
        self.focus = (chapter, beat)
        self._schedule()

    async def show(self, lesson: Lesson) -> None:
        """Only a chapter whose brief has changed is played again."""
        self._install(lesson)
        self.reels = {name: self.reels[name] for name in lesson.scenes if name in self.reels}
        if self.focus[0] in lesson.scenes:  # it is under way before the others are looked at
            self._renew(lesson, self.focus[0])
            self._schedule()
            for _ in range(3):
                await asyncio.sleep(0)
        self.reels = {name: self._renew(lesson, name) for name in lesson.scenes}
        self._schedule()

    def has_stale_inputs(self) -> bool:
        return any(stamps(reel.inputs) != reel.inputs for reel in self.reels.values())

    async def try_out(self, old: Lesson, new: Lesson) -> None:
        """Raise what only playing can find, such as half of a quiz or a broken picture."""
        read_recordings(new, new.scenes)
        self._is_trying = True
        try:
            for name in _doubtful(old, new):
                self._schedule()
                await self._crew.run(
                    partial(preview.stills, brief_for(new, name), "", self._installation)
                )
        except RenderError:
            return  # the input is not to blame, and the chapter will show it
        finally:
            self._is_trying = False
            self._schedule()

    def stop(self) -> None:
        self.reels = {}
        self._schedule()

    def _install(self, lesson: Lesson) -> None:
        """Workers know the fonts that there were when they first set some text."""
        folder = lesson.theme.font_folder
        fonts = lesson.theme.font, stamps(with_contents([Path(folder)] if folder else []))
        if fonts != self._fonts:
            before, self._fonts, self._installation = (
                self._installation,
                fonts,
                planner(lesson.theme),
            )
            if before not in ("", self._installation):
                self.stop()
                self._crew.stop()

    def _renew(self, lesson: Lesson, name: str) -> Reel:
        old, new = self.reels.get(name), Reel(brief_for(lesson, name), {})
        try:
            new.recordings = read_recordings(lesson, [name])
        except InputError as error:
            new.problem = str(error)
        if old:
            is_same = (old.brief, old.recordings) == (new.brief, new.recordings)
            if is_same and stamps(old.inputs) == old.inputs and not (old.problem or new.problem):
                return old
            new.stills, new.seconds, new.unplayed = dict(old.stills), old.seconds, old.unplayed
        self.reels[name] = new
        return new

    def _wanted(self) -> Iterator[Want]:
        chapter, beat = self.focus
        reels = sorted(self.reels.values(), key=lambda reel: reel.brief.chapter.name != chapter)
        if (reel := self.reels.get(chapter)) and beat not in ("", *reel.brief.dropped):
            if not reel.is_fresh(beat):
                yield Want("stills", reel, beat)
            if not self._clip or self._clip[0] != Want("clip", reel, beat):
                yield Want("clip", reel, beat)
        yield from (Want("stills", reel) for reel in reels if not reel.is_fresh())

    def _schedule(self) -> None:
        wanted = list(islice(self._wanted(), self._crew.size - self._is_trying))
        for want in self._running.keys() - {*wanted}:
            self._running.pop(want).cancel()
        for want in wanted:
            if want not in self._running:
                self._running[want] = asyncio.create_task(self._fulfil(want))

    async def _fulfil(self, want: Want) -> None:
        kind, reel, beat = want
        try:
            await (self._film(want) if kind == "clip" else self._photograph(reel, beat))
        except Failure as error:
            reel.problem, reel.inputs = str(error), reel.inputs | stamps(error.inputs)
            if kind == "clip":
                self._keep_clip(want, b"")
        if kind == "stills":
            reel.done.add(beat)
        del self._running[want]
        self._schedule()
        self._changed()
        self._drawn += 1
        if self._drawn % TRIM_EVERY == 1:
            await asyncio.to_thread(cache.trim)

    async def _photograph(self, reel: Reel, beat: str) -> None:
        found = await self._crew.run(partial(preview.stills, reel.brief, beat, self._installation))
        reel.inputs = found.inputs | reel.inputs
        reel.stills = reel.stills | found.beats if beat else found.beats
        if not beat:
            takes = [still.take for still in found.beats.values()]
            timed = timeline(takes, narrator(reel.recordings), reel.brief.pace, preview.STILL.fps)
            reel.seconds = {it.beat.name: it.beat.end - it.beat.start for it in timed}
            reel.unplayed = {*reel.brief.wording} - {*reel.seconds, *reel.brief.dropped}

    async def _film(self, want: Want) -> None:
        self._keep_clip(
            want, await self._crew.run(partial(preview.clip, want.reel.brief, want.beat))
        )

    def _keep_clip(self, want: Want, video: bytes) -> None:
        if self._clip and self._clip[1]:
            self._clip[1].unlink(missing_ok=True)
        file = self._crew.scratch / f"{hashlib.sha256(video).hexdigest()}.mp4"
        self._clip = (want, file if video else None)
        if video:
            file.write_bytes(video)


def _doubtful(old: Lesson, new: Lesson) -> Iterator[str]:
    for chapter in new.chapters:
        name = chapter.name
        is_cut = name in new.dropped and new.dropped[name] != old.dropped.get(name)
        is_pictured = name in new.pictures and new.pictures[name] != old.pictures.get(name)
        is_reworded = new.script.get(name) != old.script.get(name)
        is_reset = new.settings.get(name) != old.settings.get(name)
        if name in old.scenes and (
            is_cut or is_pictured or (chapter.file and (is_reworded or is_reset))
        ):
            yield name
