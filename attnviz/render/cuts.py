"""Clips and posters, cut from what was kept as marks, and cached by what they show."""

import pickle
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from attnviz.errors import RenderError
from attnviz.export.animation import SHARP_FRAMES, WRITERS, Frames
from attnviz.film.beat import FRAME, Area
from attnviz.film.choices import QUALITIES, Quality
from attnviz.film.extent import area_of, at_least, pixels_of
from attnviz.film.timeline import Shot, Take
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import drawing_key, planner
from attnviz.render.options import Options
from attnviz.render.projector import Projector
from attnviz.store import cache
from attnviz.store.shelf import Shelf
from attnviz.workers import hired

SMALLEST_CLIP = 64  # pixels each way, since some decoders refuse a tiny video


class Cut(NamedTuple):
    shots: list[Shot]
    cropped: bool  # to all that is ever seen
    form: str  # one of WRITERS


class Print(NamedTuple):
    area: Area | None = None  # of the frame. None if it was cropped to nothing
    clip: bytes = b""  # a deck has none where nothing moves


def shots_of(take: Take, hold: int = SHARP_FRAMES) -> list[Shot]:
    """With no waits for cues, since the presenter does the talking."""
    return [*take.shots, Shot(1, take.rest), Shot(hold - 1)]


def prints(lesson: Lesson, cuts: Sequence[Cut], shelf: Shelf, options: Options) -> list[Print]:
    quality = QUALITIES[options.quality]
    keys = [cache.key_of(drawing_key(__name__), quality, cut) for cut in cuts]
    missing = {key: cut for key, cut in zip(keys, cuts, strict=True) if not shelf.has(key)}
    if missing:
        tasks = {key: partial(_keep, key, cut, shelf, quality) for key, cut in missing.items()}
        bar = {"desc": "Cutting", "unit": "figure", "leave": False, "disable": None}
        with hired(options.workers, planner(lesson.theme)) as workers:
            try:
                list(tqdm(workers.run(tasks), total=len(tasks), **bar))
            except OSError as error:
                raise RenderError(f"a clip could not be written: {error}") from error
        cache.trim()
    return [pickle.loads(shelf.path(key).read_bytes()) for key in keys]


def _keep(key: str, cut: Cut, shelf: Shelf, quality: Quality) -> None:
    projector, made = Projector(cut.shots, shelf, quality), Print()
    if area := projector.extent if cut.cropped else FRAME:
        area = at_least(area, SMALLEST_CLIP * FRAME.width / quality.width)
        made = Print(area_of(pixels_of(area, quality), quality))
        play, length = partial(projector.frames, area), sum(shot.frames for shot in cut.shots)
        WRITERS[cut.form](Frames(play, length, quality.fps), file := shelf.path(f"{key}.clip"))
        made = made._replace(clip=file.read_bytes())
    shelf.keep(key, pickle.dumps(made))
