"""The editor's recorder, which skips the beats before the wanted one and stops after it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from string import Template
from typing import Any

from manim import Scene

from attnviz.errors import InputError
from attnviz.film.beat import Beat, Line
from attnviz.film.timeline import Cue, FrameRun, TimedSound
from attnviz.notation.rich import plain
from attnviz.render.draw_queue import DrawQueue
from attnviz.render.engine.recorder import Recorder
from attnviz.render.job import Job, Said
from attnviz.script.outcomes import OTHERWISE
from attnviz.script.wording import Wording
from attnviz.stage.beat_words import BeatFacts


class BeatIsRecorded(BaseException):
    """Stops a scene after the wanted beat. No `except Exception` in a scene catches it."""


class PreviewRecorder(Recorder):
    """Records one `beat`, or all if it is "". `pause` is called often, and may raise to stop it."""

    def __init__(self, job: Job, queue: DrawQueue, beat: str, pause: Callable[[], None]) -> None:
        super().__init__(job, queue)
        self.said: list[Said] = []
        self.opens_chapter = True  # whether the first beat recorded is the chapter's first
        self.wants_faults = "png" in job.media
        self.wants_caption = "video" in job.media
        self._beat, self._pause, self._is_wanted = beat, pause, True

    def begin(self, beat: str) -> None:
        self._is_wanted = self._beat in ("", beat)
        self.is_keeping_motion = self._is_wanted and "video" in self.job.media
        self.wants_faults = self._is_wanted and "png" in self.job.media

    def note(self, event: FrameRun | Cue | TimedSound | Line) -> None:
        self._pause()
        super().note(event)

    def watch(self, scene: Scene, moments: Iterator[int]) -> int:
        def paused() -> Iterator[int]:
            for moment in moments:
                self._pause()
                yield moment

        return super().watch(scene, paused())

    def settle(self, scene: Any, beat: Beat, facts: BeatFacts) -> None:
        if not self._is_wanted:
            self._events, self._shown = [], None
            self.is_opening = self.opens_chapter = False
            return
        super().settle(scene, beat, facts)
        brief = self.job.brief
        self.said.append(_said(facts.wording(brief), brief.wording[beat.name]))
        self._pause()
        if self._beat:
            raise BeatIsRecorded


def _said(wording: Wording, entries: dict[str, Any]) -> Said:
    """The outcomes and values of a beat's wording, but for values that only a figure is given."""
    said, names = Said({}, {}), {"word"}
    for name, entry in entries.items():
        has_outcomes = isinstance(entry, dict) and OTHERWISE in entry
        for text in entry.values() if has_outcomes else [entry]:
            names.update(Template(str(text)).get_identifiers())
        with suppress(InputError):
            said.outcomes.update({name: wording.outcome(name)} if has_outcomes else {})
    for name in names:
        with suppress(InputError):
            said.values[name] = plain(wording.filled(f"${name}"))
    return said
