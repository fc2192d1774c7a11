"""A run goes down the list once: plan, draw, and then its caller publishes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from attnviz.builtin import chapters
from attnviz.errors import InputError, RenderError, unknown
from attnviz.film.beat import Beat
from attnviz.film.choices import QUALITIES, Quality
from attnviz.film.timeline import Narrator, Take, Timed, reading, timeline
from attnviz.lesson.brief import Brief, brief_for
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import planner
from attnviz.render.job import Job, Medium
from attnviz.render.options import Options, Result
from attnviz.render.orders import Batch, Orders, draw
from attnviz.render.plan import Plan, joined, plans
from attnviz.render.recordings import narrator, read_recordings
from attnviz.render.text_layer import draw_lines, line_keys
from attnviz.store import cache
from attnviz.store.shelf import Shelf
from attnviz.workers import Workers, hired

_BAR = "{desc}: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s of video, {remaining} left"


@dataclass(frozen=True)
class Played:
    """A chapter, all of whose drawings are on the shelf."""

    brief: Brief
    takes: list[Take]
    stills: list[dict[Medium, str]]
    reused: bool
    inputs: list[str]

    @property
    def name(self) -> str:
        return self.brief.chapter.name


def check_lesson(lesson: Lesson, options: Options | None = None) -> Result:
    """Play every beat without drawing it. What the audit finds is in each beat's `faults`."""
    return _unseen(lesson, ("audit",), options or Options())


def plan_lesson(lesson: Lesson, options: Options) -> Result:
    """The beats, with the times that a video with no --voice would give them."""
    return _unseen(lesson, (), options)


def _unseen(lesson: Lesson, media: tuple[Medium, ...], options: Options) -> Result:
    names = chosen(lesson, options)
    narrate = narrator(read_recordings(lesson, names))
    with TemporaryDirectory() as scratch:
        played, _ = produce(lesson, names, media, Path(scratch), options)
    return result_of(played, timed(played, options, narrate), [])


def chosen(lesson: Lesson, options: Options) -> list[str]:
    for name in options.scenes:
        if name in chapters() and name not in lesson.scenes:
            raise InputError(
                f"--scene: this lesson's `scenes` leaves out “{name}”. "
                f"It has: {', '.join(lesson.scenes)}."
            )
        if name not in lesson.scenes:
            raise InputError(f"--scene: {unknown('scene', name, lesson.scenes)}")
    return [name for name in lesson.scenes if name in (options.scenes or [name])]


def produce(
    lesson: Lesson,
    names: Sequence[str],
    media: tuple[Medium, ...],
    scratch: Path,
    options: Options,
    *,
    bare: bool = False,
    alone: bool = False,
    with_text: bool = False,
) -> tuple[list[Played], Shelf]:
    """Plan these chapters, and draw whatever the cache lacks.

    `alone`, each opens from an empty stage. `with_text`, the video's lines of text are drawn too.
    """
    quality, installation = QUALITIES[options.quality], planner(lesson.theme)
    shelf = Shelf(scratch / "shelf", options.force)
    shelf.folder.mkdir(exist_ok=True)
    # A chapter's motion starts from where the one before it ends, even if that is not wanted.
    moving = {"video", "reel", "audit"} & {*media} and not alone
    before = dict(zip(lesson.scenes[1:], lesson.scenes, strict=False)) if moving else {}
    needed = {*names, *map(before.get, names)}
    jobs = [
        Job(brief_for(lesson, name, bare=bare), media if name in names else (), quality)
        for name in lesson.scenes
        if name in needed
    ]
    with hired(options.workers, installation) as workers:
        planned = {plan.name: plan for plan in plans(jobs, installation, shelf, workers)}
        played = [_join(planned[name], planned.get(before.get(name, "")), shelf) for name in names]
        for name in names:
            if drawn := planned[name].record.drawn:
                options.notify(f"Drawn from seed {lesson.seed}: {name} ({', '.join(drawn)}).")
        if {*media} - {"audit"}:
            for fault in faults_of(take.beat for chapter in played for take in chapter.takes):
                options.notify(f"warning: {fault}")
        _draw([it for plan in planned.values() for it in plan.batches], shelf, quality, workers)
        if with_text:
            played = _with_lines(played, installation, shelf, quality, workers)
    cache.trim()
    return played, shelf


def _join(plan: Plan, last: Plan | None, shelf: Shelf) -> Played:
    job, record, orders = plan.job, plan.record, Orders(shelf, plan.job.quality)
    takes = joined(record, last.record if last else None, job, orders)
    plan.batches += orders.batches()
    reused = plan.reused and not orders.missed
    return Played(job.brief, takes, record.stills, reused, list(record.inputs))


def _draw(batches: list[Batch], shelf: Shelf, quality: Quality, workers: Workers) -> None:
    if not batches:
        return
    tasks = {batch: partial(draw, batch, shelf, quality) for batch in batches}
    seconds = sum(batch.frames for batch in batches) / quality.fps
    style = {"bar_format": _BAR, "smoothing": 0, "leave": False, "disable": None}
    with tqdm(desc="Drawing", total=seconds + 1e-6, **style) as bar:
        try:
            for batch, _ in workers.run(tasks):
                bar.update(batch.frames / quality.fps)
        except OSError as error:
            raise RenderError(f"a drawing could not be written: {error}") from error


def _with_lines(
    played: list[Played], installation: str, shelf: Shelf, quality: Quality, workers: Workers
) -> list[Played]:
    """Give each beat the keys of its lines of text, and draw those that the cache lacks."""
    keyed, tasks = [], {}
    for number, chapter in enumerate(played):
        keys = [
            line_keys(it.beat.lines, chapter.brief, installation, quality) for it in chapter.takes
        ]
        if missing := {key: it[key] for it in keys for key in it if not shelf.has(key)}:
            tasks[number] = partial(draw_lines, missing, chapter.brief, shelf, quality)
        takes = [
            it._replace(line_keys=(*own,)) for it, own in zip(chapter.takes, keys, strict=True)
        ]
        keyed.append(replace(chapter, takes=takes))
    try:
        list(workers.run(tasks))
    except OSError as error:
        raise RenderError(f"a line of text could not be written: {error}") from error
    return keyed


def faults_of(beats: Iterable[Beat]) -> list[str]:
    return [f"{beat.scene}.{beat.name}: {fault}." for beat in beats for fault in beat.faults]


def timed(
    played: Sequence[Played],
    options: Options,
    narrate: Narrator = reading,
) -> list[Timed]:
    """All the beats, from the start of the first of these chapters."""
    takes, pace = [take for each in played for take in each.takes], played[0].brief.pace
    return timeline(takes, narrate, pace, QUALITIES[options.quality].fps)


def result_of(
    played: Sequence[Played], beats: Sequence[Timed], files: list[str], folder: Path | None = None
) -> Result:
    return Result(
        beats=[each.beat for each in beats],
        files=files,
        folder=folder,
        reused=[chapter.name for chapter in played if chapter.reused],
        inputs=[Path(path) for chapter in played for path in chapter.inputs],
    )
