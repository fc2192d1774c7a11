"""The first part of a run: learning what each chapter does, and what must be drawn for it."""

import gc
import pickle
import traceback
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
from attnviz.film.timeline import JOIN, Shot, Take, frames_in
from attnviz.render.job import Job, Record, View
from attnviz.render.orders import Batch, Order, Orders
from attnviz.script.entries import is_beat
from attnviz.store import cache
from attnviz.store.shelf import Shelf
from attnviz.store.stamps import stamps
from attnviz.workers import Workers


@dataclass
class Plan:
    job: Job
    record: Record
    batches: list[Batch] = field(default_factory=list)  # still to be drawn
    reused: bool = True  # the cache had every drawing

    @property
    def name(self) -> str:
        return self.job.brief.chapter.name


def plans(jobs: Sequence[Job], installation: str, shelf: Shelf, workers: Workers) -> list[Plan]:
    """A chapter is played only if the cache lacks its record, or anything that its record names."""

    def start(numbers: list[int]) -> Iterator[tuple[int, Plan]]:
        numbers = sorted(numbers, key=lambda n: -sum(map(is_beat, jobs[n].brief.wording.values())))
        return workers.run({n: partial(_played, jobs[n], installation, shelf) for n in numbers})

    saved = [None if shelf.force else cache.get(_key(job, installation)) for job in jobs]
    new = start([n for n, data in enumerate(saved) if not data])  # while the rest are fetched
    records = {n: pickle.loads(data) for n, data in enumerate(saved) if data}
    found = {n: Plan(jobs[n], it) for n, it in records.items() if _holds(it, jobs[n], shelf)}
    played = chain(new, start([n for n in records if n not in found]))
    if len(found) < len(jobs):
        bar = {"desc": "Planning", "unit": "chapter", "leave": False, "disable": None}
        found.update(tqdm(played, total=len(jobs) - len(found), **bar))
    return [found[n] for n in range(len(jobs))]


def joined(record: Record, last: Record | None, job: Job, orders: Orders) -> list[Take]:
    """The chapter's takes, the first of which starts with the way from the `last` chapter's end."""
    if not record.takes:
        return []
    first, *later = record.takes
    beat = first.beat
    frames = frames_in(JOIN / job.brief.pace, job.quality.fps)
    shots = [Shot(1, record.opening_segment), Shot(frames - 1)]
    if (view := record.opening) and (job.is_filmed or "audit" in job.media):
        start = last.closing if last else View([], view.background)
        if not start or start.background != view.background:
            start = view  # a cut
        changes = between(start.picture, view.picture)
        if "audit" in job.media:
            beat = replace(beat, faults=[*crossings(tracks(changes)), *beat.faults])
        if job.is_filmed:
            order = Order(Move(None, changes, frames), view.background, job.stock)
            shots = [Shot(frames, orders.place(order))]
            if "poster" in job.media:
                area = around([first.area, figure_extent(order.drawing.marks())])
                first = first._replace(area=area, moves=first.moves or order.drawing.moves)
    *takes, final = [first._replace(beat=beat, events=[*shots, *first.events]), *later]
    is_slide = job.brief.chapter.is_own and not job.brief.chapter.file
    return [*takes, final._replace(beat=replace(final.beat, ends_chapter=not is_slide))]


def _key(job: Job, installation: str) -> str:
    return cache.key_of(installation, job)


def _holds(record: Record, job: Job, shelf: Shelf) -> bool:
    fresh = stamps(record.inputs) == record.inputs
    return fresh and (not job.media or all(map(shelf.has, record.keys)))


def _played(job: Job, installation: str, shelf: Shelf) -> Plan:
    from attnviz.render.engine.play import play  # Manim takes over a second to import
    from attnviz.render.engine.recorder import Recorder

    gc.freeze()  # so that collections do not go through all of Manim
    orders = Orders(shelf, job.quality)
    try:
        record = play(Recorder(job, orders), shelf.folder)
        plan = Plan(job, record, orders.batches(), reused=not orders.missed)
        data = pickle.dumps(record)
        for media in {job.media, ()}:  # any record tells a chapter's times and its last picture
            cache.put(_key(replace(job, media=media), installation), data)
    except (Exception, SystemExit) as error:
        failure = failure_of(job.brief.chapter.name, error)
        failure.inputs = getattr(error, "inputs", ())
        raise failure from None
    gc.collect()  # a scene is full of cycles, and would weigh on the next one
    return plan


def failure_of(chapter: str, error: BaseException) -> Failure:
    if isinstance(error, InputError):
        return InputError(f"{chapter}: {error}")
    if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
        return RenderError(f"{chapter} could not be written: {error}")
    return RenderError(f"{chapter} failed:\n{traceback.format_exc()}")
