"""The steps that all commands share: choose the chapters, plan them and draw what is missing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from attnviz.builtin import chapters
from attnviz.errors import InputError, RenderError, unknown
from attnviz.film.beat import Beat
from attnviz.film.choices import QUALITIES, Medium, Quality
from attnviz.film.timeline import Narrator, RecordedBeat, TimedBeat, silent_narration, timeline
from attnviz.lesson.advice.notices import random_tables
from attnviz.lesson.brief import Brief, briefs_for
from attnviz.lesson.model import Lesson
from attnviz.notation.rich import Rich
from attnviz.render.draw_queue import Batch, DrawQueue, draw
from attnviz.render.fingerprint import planning_key
from attnviz.render.job import Job
from attnviz.render.options import Options, Result
from attnviz.render.plan import Plan, joined, plans
from attnviz.render.recordings import narrator, read_recordings
from attnviz.render.text_layer import draw_lines, line_keys
from attnviz.store import cache
from attnviz.store.run_cache import RunCache
from attnviz.workers import Workers, hired

_BAR = "{desc}: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s of video, {remaining} left"


@dataclass(frozen=True)
class PlayedChapter:
    """A chapter that is planned, and all of whose drawings are in the run's cache."""

    brief: Brief
    recorded_beats: list[RecordedBeat]
    stills: list[dict[Medium, str]]
    reused: bool
    inputs: list[str]
    # Only for a part's card: its beats as they open that part's own video, on an empty stage.
    from_blank: list[RecordedBeat]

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
    places = chosen(lesson, options)
    narrate = narrator(read_recordings(lesson, places))
    with TemporaryDirectory() as scratch:
        played, _ = produce(lesson, places, media, Path(scratch), options)
    return result_of(played, timed(played, options, narrate), [])


def chosen(lesson: Lesson, options: Options) -> list[int]:
    """The places in the running order, from 1, of the chapters and parts that --scene names."""
    known = [*lesson.scenes, *lesson.parts]
    for name in options.scenes:
        if name not in known and any(name in (it.chapter.name, it.part) for it in lesson.listed):
            raise InputError(
                f"--scene: this lesson's `drop` leaves out “{name}”. It has: {', '.join(known)}."
            )
        if name in chapters() and name not in known:
            raise InputError(
                f"--scene: this lesson's `scenes` leaves out “{name}”. It has: {', '.join(known)}."
            )
        if name not in known:
            raise InputError(f"--scene: {unknown('scene', name, known)}")
    return [
        place
        for place, it in enumerate(lesson.order, 1)
        if not options.scenes or it.chapter.name in options.scenes or it.part in options.scenes
    ]


def produce(
    lesson: Lesson,
    places: Sequence[int],
    media: tuple[Medium, ...],
    scratch: Path,
    options: Options,
    **how: bool,
) -> tuple[list[PlayedChapter], RunCache]:
    """The same as `producing`, for a caller that has nothing more for the workers to do."""
    with producing(lesson, places, media, scratch, options, **how) as (played, run_cache, _):
        return played, run_cache


@contextmanager
def producing(
    lesson: Lesson,
    places: Sequence[int],
    media: tuple[Medium, ...],
    scratch: Path,
    options: Options,
    *,
    bare: bool = False,
    alone: bool = False,
    with_text: bool = False,
) -> Iterator[tuple[list[PlayedChapter], RunCache, Workers]]:
    """Plan the chapters at these places, and draw whatever the cache lacks.

    With `alone`, they follow one another as if the lesson had no others. `with_text`, the video's
    lines of text are drawn too. A run of beats that the lesson's numbers do not call for is left
    out of the result. The workers stay until the `with` ends, so that they can be given more to do.
    """
    quality, installation = QUALITIES[options.quality], planning_key(lesson.theme)
    run_cache = RunCache(scratch / "drawings", options.force)
    run_cache.folder.mkdir(exist_ok=True)
    briefs = {brief.place: brief for brief in briefs_for(lesson, bare=bare)}
    planned: dict[int, Plan] = {}
    ready: dict[int, PlayedChapter] = {}
    undrawn = defaultdict[str, list[tuple[Brief, dict[str, Rich]]]](list)  # lines, by chapter

    def before(place: int) -> int | None:
        """The chapter from whose last picture this one moves. The run may not include it."""
        moves = {"video", "shapes", "audit"} & {*media}
        earlier = [it for it in (places if alone or not moves else briefs) if it < place]
        shown = (
            it for it in earlier[::-1] if it not in planned or planned[it].record.recorded_beats
        )
        return next(shown, None)

    def prepare(place: int) -> None:
        """Join the chapter to the one before it, and find which of its lines must be drawn."""
        chapter = _join(planned[place], planned.get(before(place) or 0), run_cache)
        if with_text:
            chapter, lines = _with_line_keys(chapter, installation, quality)
            if missing := {key: line for key, line in lines.items() if not run_cache.has(key)}:
                undrawn[chapter.name].append((chapter.brief, missing))
        ready[place] = chapter

    with hired(options.workers, installation) as workers:
        while needed := sorted({*places, *filter(None, map(before, places))} - planned.keys()):
            jobs = [Job(briefs[it], media if it in places else (), quality) for it in needed]
            for plan in plans(jobs, installation, run_cache, workers):
                planned[plan.job.brief.place] = plan
                for place in planned.keys() & {*places} - ready.keys():  # while the rest are played
                    if before(place) in (None, *planned):
                        prepare(place)
        played = [ready[place] for place in places]
        if not (played := [chapter for chapter in played if chapter.recorded_beats]):
            raise InputError("scenes: this lesson's numbers call for none of the beats it names.")
        random = (
            (planned[it].name, ", ".join(planned[it].record.random_matrices)) for it in places
        )
        for name, matrices in dict.fromkeys(random):
            if matrices:
                options.notify(random_tables([f"{matrices} in {name}"], lesson.seed))
        if {*media} - {"audit"}:
            for fault in faults_of(
                recorded.beat for chapter in played for recorded in chapter.recorded_beats
            ):
                options.notify(f"warning: {fault}")
        _draw([it for plan in planned.values() for it in plan.batches], run_cache, quality, workers)
        tasks = {name: partial(draw_lines, it, run_cache, quality) for name, it in undrawn.items()}
        try:
            list(workers.run(tasks))
        except OSError as error:
            raise RenderError(f"a line of text could not be written: {error}") from error
        yield played, run_cache, workers
    cache.trim()


def _join(plan: Plan, last: Plan | None, run_cache: RunCache) -> PlayedChapter:
    job, record, queue = plan.job, plan.record, DrawQueue(run_cache, plan.job.quality)
    recorded_beats = joined(record, last.record if last else None, job, queue)
    from_blank = joined(record, None, job, queue) if job.brief.is_card else []
    plan.batches += queue.batches()
    reused = plan.reused and not queue.missed
    return PlayedChapter(
        job.brief, recorded_beats, record.stills, reused, list(record.inputs), from_blank
    )


def _draw(batches: list[Batch], run_cache: RunCache, quality: Quality, workers: Workers) -> None:
    if not batches:
        return
    tasks = {batch: partial(draw, batch, run_cache, quality) for batch in batches}
    seconds = sum(batch.frames for batch in batches) / quality.fps
    style = {"bar_format": _BAR, "smoothing": 0, "leave": False, "disable": None}
    with tqdm(desc="Drawing", total=seconds + 1e-6, **style) as bar:
        try:
            for batch, _ in workers.run(tasks):
                bar.update(batch.frames / quality.fps)
        except OSError as error:
            raise RenderError(f"a drawing could not be written: {error}") from error


def _with_line_keys(
    chapter: PlayedChapter, installation: str, quality: Quality
) -> tuple[PlayedChapter, dict[str, Rich]]:
    """Give each beat the keys of its lines of text. Also return all the lines, by their keys."""
    keys = [
        line_keys(it.beat.lines, chapter.brief, installation, quality)
        for it in chapter.recorded_beats
    ]
    recorded_beats, from_blank = (
        [it._replace(line_keys=(*own,)) for it, own in zip(each, keys, strict=False)]
        for each in (chapter.recorded_beats, chapter.from_blank)
    )
    keyed = replace(chapter, recorded_beats=recorded_beats, from_blank=from_blank)
    return keyed, {key: line for own in keys for key, line in own.items()}


def faults_of(beats: Iterable[Beat]) -> list[str]:
    """A line for each fault. A beat that is played more than once is named with its part."""
    beats = list(beats)
    times = Counter((beat.scene, beat.name) for beat in beats)

    def name(beat: Beat) -> str:
        where = f" in {beat.part}" if beat.part and times[beat.scene, beat.name] > 1 else ""
        return f"{beat.scene}.{beat.name}{where}"

    return [f"{name(beat)}: {fault}." for beat in beats for fault in beat.faults]


def timed(
    played: Sequence[PlayedChapter],
    options: Options,
    narrate: Narrator = silent_narration,
) -> list[TimedBeat]:
    """Give all the beats their times, from the start of the first of these chapters."""
    recorded_beats, pace = (
        [recorded for each in played for recorded in each.recorded_beats],
        played[0].brief.pace,
    )
    return timeline(recorded_beats, narrate, pace, QUALITIES[options.quality].fps)


def result_of(
    played: Sequence[PlayedChapter],
    beats: Sequence[TimedBeat],
    files: list[str],
    folder: Path | None = None,
) -> Result:
    chapters = [it for it in played if not it.brief.is_card]
    redrawn = {it.name for it in chapters if not it.reused}
    return Result(
        beats=[each.beat for each in beats],
        files=files,
        folder=folder,
        reused=list(dict.fromkeys(it.name for it in chapters if it.name not in redrawn)),
        inputs=[Path(path) for chapter in played for path in chapter.inputs],
    )


def owner_of(brief: Brief) -> str:
    """The name under which the output folder records the files of one appearance."""
    return f"{brief.part}/{brief.chapter.name}" if brief.part else brief.chapter.name


def owners_replaced(played: Sequence[PlayedChapter], options: Options) -> list[str]:
    """Whose earlier files a run with --scene replaces. With no --scene it replaces everyone's."""
    return [*options.scenes, *(owner_of(it.brief) for it in played if options.scenes)]
