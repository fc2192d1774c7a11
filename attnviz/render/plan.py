"""The first part of a run: learning what each chapter does, and what must be drawn for it."""

import gc
import pickle
import traceback
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from tqdm import tqdm

from attnviz.errors import Failure, InputError, RenderError
from attnviz.film.changes import between
from attnviz.film.drawings import Move
from attnviz.film.extent import around, figure_extent
from attnviz.film.motion import crossings, tracks
from attnviz.film.timeline import JOIN, FrameRun, RecordedBeat, frames_in
from attnviz.render.draw_queue import Batch, DrawQueue, DrawTask
from attnviz.render.job import ChapterRecord, Job, View
from attnviz.script.entries import CUES, is_beat
from attnviz.store import cache
from attnviz.store.file_states import file_states
from attnviz.store.run_cache import RunCache
from attnviz.workers import Workers


@dataclass
class Plan:
    """A chapter's record, with the work that is left to do for it."""

    job: Job
    record: ChapterRecord
    batches: list[Batch] = field(default_factory=list)  # still to be drawn
    reused: bool = True  # the cache had every drawing

    @property
    def name(self) -> str:
        return self.job.brief.chapter.name


def plans(
    jobs: Sequence[Job], installation: str, run_cache: RunCache, workers: Workers
) -> Iterator[Plan]:
    """Give a plan for each job, as soon as it is ready. Those that the cache has come first.

    A worker is needed only if the cache lacks a chapter's record or any of its drawings.
    """

    def start(some: list[Job]) -> Iterator[Plan]:
        """A chapter's appearances are one task, so that an edit to it needs only one worker."""
        by_chapter = defaultdict(list)
        for job in sorted(some, key=lambda job: -sum(map(is_beat, job.brief.wording.values()))):
            by_chapter[job.brief.chapter.name].append(job)
        tasks = {
            name: partial(_all_planned, own, installation, run_cache)
            for name, own in by_chapter.items()
        }
        return (plan for _, own in workers.run(tasks) for plan in own)

    saved = [(job, not run_cache.force and cache.get(_key(job, installation))) for job in jobs]
    new = start([job for job, data in saved if not data])  # while the rest are fetched
    found, outdated = [], []
    for job, data in saved:
        if data and _is_usable(record := pickle.loads(data), job, run_cache):
            found.append(Plan(job, record))
        elif data:
            outdated.append(job)
    played = chain(new, start(outdated))
    yield from found
    if len(found) < len(jobs):
        bar = {"desc": "Planning", "unit": "chapter", "leave": False, "disable": None}
        yield from tqdm(played, total=len(jobs) - len(found), **bar)


def joined(
    record: ChapterRecord, last: ChapterRecord | None, job: Job, queue: DrawQueue
) -> list[RecordedBeat]:
    """The chapter's beats, with the move from the `last` chapter's end put in front."""
    if not record.recorded_beats:
        return []
    first, *later = record.recorded_beats
    beat = first.beat
    frames = frames_in(JOIN / job.brief.pace, job.quality.fps)
    frame_runs = [FrameRun(1, record.opening_segment), FrameRun(frames - 1)]
    if (view := record.opening) and (job.keeps_motion or "audit" in job.media):
        start = last.closing if last else View([], view.background)
        if not start or start.background != view.background:
            start = view  # a cut
        changes = between(start.picture, view.picture)
        if "audit" in job.media:
            beat = replace(beat, faults=[*crossings(tracks(changes)), *beat.faults])
        if job.keeps_motion:
            task = DrawTask(Move(None, changes, frames), view.background, job.motion_format)
            frame_runs = [FrameRun(frames, queue.add(task))]
            if "poster" in job.media:
                area = around([first.area, figure_extent(task.drawing.marks())])
                first = first._replace(area=area, moves=first.moves or task.drawing.moves)
    *recorded_beats, final = [
        first._replace(beat=beat, events=[*frame_runs, *first.events]),
        *later,
    ]
    is_slide = job.brief.chapter.is_own and not job.brief.chapter.file
    return [*recorded_beats, final._replace(beat=replace(final.beat, ends_chapter=not is_slide))]


def _key(job: Job, installation: str) -> str:
    return cache.key_of(installation, job)


def _figures_key(job: Job, installation: str) -> str | None:
    """The job's key without the beats' words, on which no built-in chapter's figures depend.

    A lecturer's own chapter may draw its words, and so may a clip, so they have no such key.
    """
    if job.brief.chapter.is_own or "shapes" in job.media:
        return None
    words = ("caption", "narration", CUES)
    wording = {
        name: {key: entry[key] for key in entry if key not in words} if is_beat(entry) else entry
        for name, entry in job.brief.wording.items()
    }
    brief = replace(job.brief, wording=wording, captions="none", recaptioned=())
    return cache.key_of("figures", installation, replace(job, brief=brief))


def _is_usable(record: ChapterRecord, job: Job, run_cache: RunCache) -> bool:
    """Whether the files that the scene read are unchanged, and its drawings are still cached."""
    fresh = file_states(record.inputs) == record.inputs
    return fresh and (not job.media or all(map(run_cache.has, record.keys)))


def _all_planned(jobs: list[Job], installation: str, run_cache: RunCache) -> list[Plan]:
    return [_planned(job, installation, run_cache) for job in jobs]


def _planned(job: Job, installation: str, run_cache: RunCache) -> Plan:
    """Make the chapter's record, and cache it. This runs in a worker."""
    queue = DrawQueue(run_cache, job.quality)
    try:
        record = _record_of(job, _figures_key(job, installation), queue, run_cache)
        plan = Plan(job, record, queue.batches(), reused=not queue.missed)
        data = pickle.dumps(record)
        for media in {job.media, ()}:  # any record tells a chapter's times and its last picture
            cache.put(_key(replace(job, media=media), installation), data)
    except (Exception, SystemExit) as error:
        failure = failure_of(job.brief.chapter.name, error)
        failure.inputs = getattr(error, "inputs", ())
        raise failure from None
    gc.collect()  # a scene is full of cycles, and would weigh on the next one
    return plan


def _record_of(
    job: Job, figures_key: str | None, queue: DrawQueue, run_cache: RunCache
) -> ChapterRecord:
    """Reword an earlier record that has the same figures if there is one, or else play the chapter.

    A slide has its caption drawn on it, so a job that makes slides is always played.
    """
    from attnviz.render.engine.play import play  # Manim takes over a second to import
    from attnviz.render.engine.recorder import Recorder
    from attnviz.render.engine.reword import Rewordable, reworded

    gc.freeze()  # so that collections do not go through all of Manim
    key = figures_key if {*job.media} <= {"video", "audit"} else None
    if key and not run_cache.force and (data := cache.get(key)):
        earlier: Rewordable = pickle.loads(data)
        if _is_usable(earlier.record, job, run_cache) and (record := reworded(earlier, job)):
            return record
    recorder = Recorder(job, queue, figures_key)
    record = play(recorder, run_cache.folder)
    if key:
        cache.put(key, pickle.dumps(Rewordable(record, recorder.facts, recorder.crowded)))
    return record


def failure_of(chapter: str, error: BaseException) -> Failure:
    """The error to report to the user, when playing a chapter has raised this one."""
    if isinstance(error, InputError):
        return InputError(f"{chapter}: {error}")
    if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
        return RenderError(f"{chapter} could not be written: {error}")
    return RenderError(f"{chapter} failed:\n{traceback.format_exc()}")
