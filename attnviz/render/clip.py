"""From a chapter, or some of its beats, to one short animation."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from attnviz.errors import InputError, unknown
from attnviz.film.choices import QUALITIES
from attnviz.film.timeline import Take, frames_in, hold, reading
from attnviz.lesson.model import Lesson
from attnviz.render.cuts import Cut, prints, shots_of
from attnviz.render.options import Options
from attnviz.render.run import chosen, produce


def render_clip(
    lesson: Lesson, beats: Sequence[str], form: str, options: Options, *, bare: bool = False
) -> bytes:
    """Of the one chapter in `options`. `form` is gif, webp or mp4."""
    (scene,) = chosen(lesson, options)
    _check(beats, lesson, scene, lesson.beats[scene])
    fps = QUALITIES[options.quality].fps
    with TemporaryDirectory() as scratch:
        (chapter,), shelf = produce(
            lesson, [scene], ("reel",), Path(scratch), options, bare=bare, alone=True
        )
        _check(beats, lesson, scene, [take.beat.name for take in chapter.takes])
        takes = [take for take in chapter.takes if not beats or take.beat.name in beats]
        shots = [it for take in takes for it in shots_of(take, _held(take, lesson.pace, fps, bare))]
        (made,) = prints(lesson, [Cut(shots, bare, form)], shelf, options)
    if not made.clip:
        raise InputError(f"--bare leaves nothing of “{scene}”, which shows only words.")
    return made.clip


def _check(beats: Sequence[str], lesson: Lesson, scene: str, known: Sequence[str]) -> None:
    for name in beats:
        if name in lesson.dropped.get(scene, ()):
            raise InputError(f'--beat: this lesson\'s `drop` leaves out "{scene}.{name}".')
        if name not in known:
            raise InputError(f"--beat: {unknown('beat', name, known)}")


def _held(take: Take, pace: float, fps: int, bare: bool) -> int:
    """Nobody speaks, so a beat stays only for as long as its caption takes to read."""
    silent = replace(take.beat, narration="", caption="" if bare else take.beat.caption)
    played = sum(shot.frames for shot in take.shots) / fps
    return frames_in(hold(silent, reading(silent, pace), played, pace), fps)
