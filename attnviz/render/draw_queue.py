"""Collects the drawings that the cache lacks while a chapter is planned, and then draws them."""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from PIL.Image import Image

from attnviz.export.decks.poster import poster
from attnviz.film.beat import FRAME, Area
from attnviz.film.canvas import image_of
from attnviz.film.choices import Medium, Quality
from attnviz.film.drawings import Drawing
from attnviz.film.extent import pixels_of
from attnviz.film.pixel_marks import Colour
from attnviz.film.timeline import FrameRun
from attnviz.render.encoder import encode
from attnviz.render.fingerprint import drawing_key
from attnviz.store.cache import key_of
from attnviz.store.run_cache import RunCache

BATCH = 48  # frames: few enough to share one beat among workers, and enough to share their marks
STILL = 12  # a PNG takes as long as this many frames


class DrawTask(NamedTuple):
    """One thing to draw: a stretch of motion or a still."""

    drawing: Drawing
    background: Colour
    medium: Medium = "video"
    area: Area = FRAME  # of a still


class Batch(NamedTuple):
    """A file of tasks, which any worker can draw."""

    file: Path
    frames: int


class DrawQueue:
    """Gives each task its cache key, and puts those that the cache lacks into batches."""

    def __init__(self, run_cache: RunCache, quality: Quality) -> None:
        self._run_cache, self._quality = run_cache, quality
        self._waiting: dict[str, DrawTask] = {}
        self._batches: list[Batch] = []
        self.missed: set[str] = set()  # the keys of all that the cache lacked

    def add(self, task: DrawTask) -> str:
        """Have the task drawn later, unless it is cached, and return its key."""
        if task.medium == "shapes":
            task = task._replace(drawing=task.drawing._replace(before=None))
            return self.add_now(task, lambda: zlib.compress(pickle.dumps(task), 1))
        key = self._key(task)
        if self._lacks(key):
            self._waiting[key] = task
            if self._load() >= BATCH:
                self._set_aside()
        return key

    def add_now(self, task: DrawTask, make: Callable[[], bytes], maker: str = __name__) -> str:
        """Make the task's data at once, unless it is cached.

        `maker` is the module that makes it.
        """
        key = key_of(self._key(task), drawing_key(maker))
        if self._lacks(key):
            self._run_cache.keep(key, make())
        return key

    def add_finished(self, data: bytes) -> str:
        """Keep what had to be drawn before it could have a key, such as a camera's frames."""
        key = hashlib.sha256(data).hexdigest()
        if self._lacks(key):
            self._run_cache.keep(key, data)
        return key

    def remember(self, key: str, frame_runs: list[FrameRun], notes: Any) -> None:
        """Cache which segments some motion came to, with whatever else its caller will need."""
        self._run_cache.keep(key, pickle.dumps((frame_runs, notes)))

    def recall(self, key: str) -> tuple[list[FrameRun], Any] | None:
        """What was remembered under the key, if all of its segments are still cached."""
        if not self._run_cache.has(key):
            return None
        frame_runs, notes = pickle.loads(self._run_cache.read(key))
        is_whole = all(self._run_cache.has(it.segment) for it in frame_runs)
        return (frame_runs, notes) if is_whole else None

    def batches(self) -> list[Batch]:
        """Close the last batch, and return them all."""
        self._set_aside()
        return self._batches

    def _key(self, task: DrawTask) -> str:
        drawing, *manner = task
        whole = drawing.before is None
        return key_of(drawing_key(__name__), self._quality, manner, whole, drawing.digest())

    def _lacks(self, key: str) -> bool:
        lacking = key not in self.missed and not self._run_cache.has(key)
        if lacking:
            self.missed.add(key)
        return lacking

    def _load(self) -> int:
        queue = self._waiting.values()
        return sum(it.drawing.frames if it.medium == "video" else STILL for it in queue)

    def _set_aside(self) -> None:
        if self._waiting:
            self._batches.append(
                Batch(self._run_cache.folder / f"{uuid4().hex}.batch", self._load())
            )
            with self._batches[-1].file.open("wb") as file:
                pickle.dump(self._waiting, file, pickle.HIGHEST_PROTOCOL)
            self._waiting = {}


def draw(batch: Batch, run_cache: RunCache, quality: Quality) -> None:
    """Draw a batch and keep the results under their keys. This runs in a worker."""
    queue: dict[str, DrawTask] = pickle.loads(batch.file.read_bytes())
    batch.file.unlink()
    for key, (drawing, background, medium, area) in queue.items():
        if medium == "video":
            run_cache.keep(key, pickle.dumps(encode(drawing, quality, background)))
        else:
            image = image_of(next(drawing.pictures()), quality, background)
            run_cache.keep(key, SAVED_AS[medium](image.crop(pixels_of(area, quality))))


def load_shapes(key: str, run_cache: RunCache) -> DrawTask:
    """The task that was kept unpainted under this key."""
    task: DrawTask = pickle.loads(zlib.decompress(run_cache.read(key)))
    return task


def png(image: Image) -> bytes:
    image.save(file := BytesIO(), "png", compress_level=3)
    return file.getvalue()


SAVED_AS: dict[Medium, Callable[[Image], bytes]] = {"png": png, "poster": poster}
