"""Makes one short animation of a chapter or of some of its beats, for `attnviz clip`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from attnviz.errors import InputError, unknown
from attnviz.export.video.clips import WRITERS, Frames
from attnviz.film.beat import FRAME
from attnviz.film.choices import QUALITIES
from attnviz.film.extent import at_least
from attnviz.film.timeline import FrameRun, RecordedBeat, frames_in, hold, silent_narration
from attnviz.lesson.model import Lesson
from attnviz.render.deck_media import SMALLEST_CLIP, make_missing
from attnviz.render.exact_frames import ExactFrames
from attnviz.render.fingerprint import drawing_key
from attnviz.render.options import Options
from attnviz.render.run import chosen, produce
from attnviz.store import cache


def render_clip(
    lesson: Lesson, beats: Sequence[str], form: str, options: Options, *, bare: bool = False
) -> bytes:
    """The file's bytes, for the one chapter or part in `options`. `form` is gif, webp or mp4."""
    (scene,), order = options.scenes, lesson.order
    places = chosen(lesson, options)
    _check(beats, lesson, scene, [beat for it in places for beat in order[it - 1].beats])
    places = [it for it in places if not beats or {*beats} & {*order[it - 1].beats}]
    quality = QUALITIES[options.quality]
    with TemporaryDirectory() as scratch:
        played, run_cache = produce(
            lesson, places, ("shapes",), Path(scratch), options, bare=bare, alone=True
        )
        recorded_beats = [recorded for chapter in played for recorded in chapter.recorded_beats]
        _check(beats, lesson, scene, [recorded.beat.name for recorded in recorded_beats])
        recorded_beats = [
            recorded for recorded in recorded_beats if not beats or recorded.beat.name in beats
        ]
        frame_runs = []
        for recorded in recorded_beats:  # with no waits for cues, since nobody speaks
            held = _held(recorded, lesson.pace, quality.fps, bare)
            frame_runs += [
                *recorded.frame_runs,
                FrameRun(1, recorded.last_picture),
                FrameRun(held - 1),
            ]
        key = cache.key_of(drawing_key(__name__), quality, frame_runs, form, bare)
        write = partial(_write, ExactFrames(frame_runs, run_cache, quality), form, bare)
        make_missing(lesson, {key: write}, run_cache, options)
        if clip := run_cache.read(key):
            return clip
    raise InputError(f"--bare leaves nothing of “{scene}”, which shows only words.")


def _write(frames: ExactFrames, form: str, bare: bool, target: Path) -> None:
    """A bare clip is cropped to all that it ever shows. If that is nothing, the file is empty."""
    target.touch()
    if area := frames.extent() if bare else FRAME:
        area = at_least(area, SMALLEST_CLIP * FRAME.width / frames.quality.width)
        WRITERS[form](Frames(partial(frames.play, area), len(frames), frames.quality.fps), target)


def _check(beats: Sequence[str], lesson: Lesson, scene: str, known: Sequence[str]) -> None:
    for name in beats:
        if name in lesson.dropped.get(scene, ()):
            is_cut = any(it.chapter.name == scene and name in it.dropped for it in lesson.listed)
            key = "drop" if is_cut else "scenes"
            raise InputError(f'--beat: this lesson\'s `{key}` leaves out "{scene}.{name}".')
        if name not in known:
            raise InputError(f"--beat: {unknown('beat', name, dict.fromkeys(known))}")


def _held(recorded: RecordedBeat, pace: float, fps: int, bare: bool) -> int:
    """How many frames a beat last_pictures for: long enough to read its caption."""
    silent = replace(recorded.beat, narration="", caption="" if bare else recorded.beat.caption)
    played = sum(frame_run.frames for frame_run in recorded.frame_runs) / fps
    return frames_in(hold(silent, silent_narration(silent, pace), played, pace), fps)
