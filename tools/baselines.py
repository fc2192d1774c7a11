"""What a chapter's video is held against: Manim's own camera, playing every animation itself."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import av
import numpy as np
from manim import Scene

from attnviz.film.beat import Beat
from attnviz.film.changes import Change
from attnviz.film.choices import Quality
from attnviz.film.timeline import TimedBeat, silent_narration, timeline
from attnviz.lesson.brief import Brief
from attnviz.render.draw_queue import DrawQueue
from attnviz.render.engine.camera import photograph
from attnviz.render.engine.play import play
from attnviz.render.engine.recorder import Recorder
from attnviz.render.job import Job
from attnviz.render.plan import joined
from attnviz.stage.beat_words import BeatFacts
from attnviz.store.run_cache import RunCache

LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) * 219 / 255  # BT.709, from 16 to 235
PATCH = 6  # pixels on a side


class Likeness(NamedTuple):
    psnr: float  # of the luma, in decibels
    worst_patch: float  # the largest mean error in any small square, of 255


class _Comparison(Recorder):
    """Has every animation played, and compares what the camera then sees with the video."""

    def __init__(
        self, job: Job, queue: DrawQueue, video: Iterator[av.VideoFrame], every: int
    ) -> None:
        super().__init__(job, queue)
        self.is_keeping_motion, self.is_opening = True, False
        self.found: list[Likeness] = []
        self.played: Iterator[int] = iter(())  # the video's number for each frame of the scene's
        self.last: Iterator[int] = iter(())  # and for each beat's last
        self._video, self._every = enumerate(video), every

    def move(self, scene: Scene, changes: list[Change], frames: int) -> bool:
        return False

    def hold(self, scene: Scene, frames: int) -> None:
        self._compare(scene, [next(self.played) for _ in range(frames)][-1])

    def watch(self, scene: Scene, moments: Iterator[int]) -> int:
        frames = 0
        for _ in moments:
            frames += 1
            if (number := next(self.played)) % self._every == 0:
                self._compare(scene, number)
        return frames

    def settle(self, scene: Scene, beat: Beat, facts: BeatFacts) -> None:
        self._compare(scene, next(self.last))

    def _compare(self, scene: Scene, number: int) -> None:
        frame = next(frame for place, frame in self._video if place == number)
        truth = 16 + np.asarray(photograph(scene)) @ LUMA
        error = frame.to_ndarray()[: frame.height] - truth
        down, across = frame.height // PATCH, frame.width // PATCH
        patches = np.abs(error[: down * PATCH, : across * PATCH]).reshape(down, PATCH, -1, PATCH)
        psnr = 10 * np.log10(255**2 / np.mean(error**2))
        self.found.append(Likeness(float(psnr), float(patches.mean(axis=(1, 3)).max())))


def likenesses(brief: Brief, video: Path, quality: Quality, every: int = 1) -> list[Likeness]:
    """For every so many moving frames of a chapter's silent video, and for each hold."""
    job = Job(brief, (), quality)
    with TemporaryDirectory() as folder, av.open(video) as file:
        queue = DrawQueue(RunCache(Path(folder)), quality)
        record = play(Recorder(job, queue), Path(folder))
        beats = timeline(
            joined(record, None, job, queue), silent_narration, brief.pace, quality.fps
        )
        comparison = _Comparison(job, queue, file.decode(video=0), every)
        comparison.played = _numbers(
            beats, {id(it) for recorded in record.recorded_beats for it in recorded.frame_runs}
        )
        comparison.last = (round(each.beat.end * quality.fps) - 1 for each in beats)
        play(comparison, Path(folder))
    return comparison.found


def _numbers(beats: list[TimedBeat], played: set[int]) -> Iterator[int]:
    """Joins, waits and holds are the timeline's, and no part of what the scene played."""
    first = 0
    for frame_run in (frame_run for each in beats for frame_run in each.frame_runs):
        if id(frame_run) in played:
            yield from range(first, first + frame_run.frames)
        first += frame_run.frames
