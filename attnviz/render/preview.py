"""Draws one chapter or one beat for the editor, all in one worker, and stops when asked to."""

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attnviz.export.video.mp4 import write_mp4
from attnviz.film.choices import QUALITIES, Medium, Quality
from attnviz.film.timeline import FrameRun, RecordedBeat
from attnviz.lesson.brief import Brief
from attnviz.render.draw_queue import DrawQueue, draw
from attnviz.render.job import Job, Said
from attnviz.render.plan import failure_of, joined
from attnviz.render.text_layer import frames_of
from attnviz.store import cache
from attnviz.store.file_states import FileStates, file_states
from attnviz.store.run_cache import RunCache

if TYPE_CHECKING:
    from attnviz.render.engine.preview_recorder import PreviewRecorder

STILL = QUALITIES["medium"]  # so that `slides -q medium` draws nothing again
CLIP = Quality(854, 480, 30)
TICKET = "wanted"  # a file in the folder that is given to work in. Once it is gone, work stops


class Outdated(BaseException):
    """Stops work that is no longer wanted. No `except Exception` in a scene catches it."""


class Still(NamedTuple):
    recorded: RecordedBeat
    said: Said
    key: str
    png: bytes


class Stills(NamedTuple):
    beats: dict[str, Still]
    inputs: FileStates  # the files that a lecturer's own scene read


def stills(brief: Brief, beat: str, installation: str, folder: Path) -> Stills:
    """The slide of one beat or, if `beat` is "", of each beat of the chapter."""
    key = cache.key_of("stills", installation, STILL, beat, brief)
    if not beat and (found := _recalled(key)):
        return found
    with _played(brief, beat, "png", STILL, folder) as (recorder, drawer):
        record = recorder.record
        recorded_beats = (
            record.recorded_beats if beat else joined(record, None, recorder.job, drawer.queue)
        )
        beats = {
            recorded.beat.name: Still(recorded, said, it["png"], drawer.run_cache.read(it["png"]))
            for recorded, said, it in zip(recorded_beats, recorder.said, record.stills, strict=True)
        }
    if not beat:  # the pictures are in the cache already, under their own keys
        bare = {name: still._replace(png=b"") for name, still in beats.items()}
        cache.put(key, pickle.dumps(Stills(bare, record.inputs)))
    return Stills(beats, record.inputs)


def clip(brief: Brief, beat: str, folder: Path) -> bytes:
    """An MP4 of the beat's motion, with no waits for cues. It is empty if there is no such beat."""
    with _played(brief, beat, "video", CLIP, folder) as (recorder, drawer):
        if not (recorded_beats := recorder.record.recorded_beats):
            return b""
        if recorder.opens_chapter:
            recorded_beats = joined(recorder.record, None, recorder.job, drawer.queue)
        drawer.catch_up()
        frame_runs, file = (
            [*recorded_beats[0].frame_runs, FrameRun(1, recorded_beats[0].last_picture)],
            drawer.run_cache.folder / "clip.mp4",
        )
        write_mp4(frames_of(frame_runs, drawer.run_cache, CLIP), CLIP, file)
        return file.read_bytes()


def _recalled(key: str) -> Stills | None:
    if not (data := cache.get(key)):
        return None
    bare, inputs = pickle.loads(data)
    beats = {name: it._replace(png=cache.get(it.key)) for name, it in bare.items()}
    is_whole = all(still.png for still in beats.values())
    return Stills(beats, inputs) if is_whole and file_states(inputs) == inputs else None


@dataclass
class _PromptDrawer:
    """Draws each task soon after it is queued, and checks between them that it is wanted."""

    run_cache: RunCache
    queue: DrawQueue
    quality: Quality
    drawn: int = 0  # batches

    def catch_up(self) -> None:
        self._check()
        for batch in self.queue.batches()[self.drawn :]:
            draw(batch, self.run_cache, self.quality)
            self.drawn += 1
            self._check()

    def _check(self) -> None:
        if not (self.run_cache.folder / TICKET).exists():
            raise Outdated


@contextmanager
def _played(
    brief: Brief, beat: str, medium: Medium, quality: Quality, folder: Path
) -> Iterator[tuple["PreviewRecorder", _PromptDrawer]]:
    from attnviz.render.engine.play import play  # only a worker imports Manim
    from attnviz.render.engine.preview_recorder import BeatIsRecorded, PreviewRecorder

    if not gc.get_freeze_count():
        gc.freeze()  # so that collections do not go through all of Manim
    run_cache = RunCache(folder)
    drawer = _PromptDrawer(run_cache, DrawQueue(run_cache, quality), quality)
    recorder = PreviewRecorder(Job(brief, (medium,), quality), drawer.queue, beat, drawer.catch_up)
    try:
        with suppress(BeatIsRecorded):
            play(recorder, folder)
        yield recorder, drawer
    except (Exception, SystemExit) as error:
        failure = failure_of(brief.chapter.name, error)
        failure.inputs = getattr(error, "inputs", ())
        raise failure from None
