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
    """Of the one chapter or part in `options`. `form` is gif, webp or mp4."""
    (scene,), order = options.scenes, lesson.order
    places = chosen(lesson, options)
    _check(beats, lesson, scene, [beat for it in places for beat in order[it - 1].beats])
    places = [it for it in places if not beats or {*beats} & {*order[it - 1].beats}]
    fps = QUALITIES[options.quality].fps
    with TemporaryDirectory() as scratch:
        played, shelf = produce(
            lesson, places, ("reel",), Path(scratch), options, bare=bare, alone=True
        )
        takes = [take for chapter in played for take in chapter.takes]
        _check(beats, lesson, scene, [take.beat.name for take in takes])
        takes = [take for take in takes if not beats or take.beat.name in beats]
        shots = [it for take in takes for it in shots_of(take, _held(take, lesson.pace, fps, bare))]
        (made,) = prints(lesson, [Cut(shots, bare, form)], shelf, options)
    if not made.clip:
        raise InputError(f"--bare leaves nothing of “{scene}”, which shows only words.")
    return made.clip


def _check(beats: Sequence[str], lesson: Lesson, scene: str, known: Sequence[str]) -> None:
    for name in beats:
        if name in lesson.dropped.get(scene, ()):
            is_cut = any(it.chapter.name == scene and name in it.dropped for it in lesson.listed)
            key = "drop" if is_cut else "scenes"
            raise InputError(f'--beat: this lesson\'s `{key}` leaves out "{scene}.{name}".')
        if name not in known:
            raise InputError(f"--beat: {unknown('beat', name, dict.fromkeys(known))}")


def _held(take: Take, pace: float, fps: int, bare: bool) -> int:
    """Nobody speaks, so a beat stays only for as long as its caption takes to read."""
    silent = replace(take.beat, narration="", caption="" if bare else take.beat.caption)
    played = sum(shot.frames for shot in take.shots) / fps
    return frames_in(hold(silent, reading(silent, pace), played, pace), fps)
