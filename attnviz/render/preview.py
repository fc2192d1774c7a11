"""A quick look at one chapter or one beat, made wholly in one worker, and given up on request."""

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attnviz.export.mp4 import write_mp4
from attnviz.film.choices import QUALITIES, Medium, Quality
from attnviz.film.timeline import Shot, Take
from attnviz.lesson.brief import Brief
from attnviz.render.job import Job, Said
from attnviz.render.orders import Orders, draw
from attnviz.render.plan import failure_of, joined
from attnviz.render.text_layer import frames_of
from attnviz.store import cache
from attnviz.store.shelf import Shelf
from attnviz.store.stamps import Stamps, stamps

if TYPE_CHECKING:
    from attnviz.render.engine.spotlight import Spotlight

STILL = QUALITIES["medium"]  # so that `slides -q medium` draws nothing again
CLIP = Quality(854, 480, 30)
TICKET = "wanted"  # a file in the folder that is given to work in. Once it is gone, work stops


class Outdated(BaseException):
    """No scene's `except Exception` should catch it."""


class Still(NamedTuple):
    take: Take
    said: Said
    key: str
    png: bytes


class Stills(NamedTuple):
    beats: dict[str, Still]
    inputs: Stamps  # the files that a lecturer's own scene read


def stills(brief: Brief, beat: str, installation: str, folder: Path) -> Stills:
    """Of one beat, or with no name, of all."""
    key = cache.key_of("stills", installation, STILL, beat, brief)
    if not beat and (found := _recalled(key)):
        return found
    with _played(brief, beat, "png", STILL, folder) as (recorder, bench):
        record = recorder.record
        takes = record.takes if beat else joined(record, None, recorder.job, bench.orders)
        beats = {
            take.beat.name: Still(take, said, it["png"], bench.shelf.path(it["png"]).read_bytes())
            for take, said, it in zip(takes, recorder.said, record.stills, strict=True)
        }
    if not beat:  # the pictures are in the cache already, under their own keys
        bare = {name: still._replace(png=b"") for name, still in beats.items()}
        cache.put(key, pickle.dumps(Stills(bare, record.inputs)))
    return Stills(beats, record.inputs)


def clip(brief: Brief, beat: str, folder: Path) -> bytes:
    """An MP4 of the beat's motion, with no waits for cues. It is empty if there is no such beat."""
    with _played(brief, beat, "video", CLIP, folder) as (recorder, bench):
        if not (takes := recorder.record.takes):
            return b""
        if recorder.opens_chapter:
            takes = joined(recorder.record, None, recorder.job, bench.orders)
        bench.catch_up()
        shots, file = [*takes[0].shots, Shot(1, takes[0].rest)], bench.shelf.path("clip.mp4")
        write_mp4(frames_of(shots, bench.shelf, CLIP), CLIP, file)
        return file.read_bytes()


def _recalled(key: str) -> Stills | None:
    if not (data := cache.get(key)):
        return None
    bare, inputs = pickle.loads(data)
    beats = {name: it._replace(png=cache.get(it.key)) for name, it in bare.items()}
    is_whole = all(still.png for still in beats.values())
    return Stills(beats, inputs) if is_whole and stamps(inputs) == inputs else None


@dataclass
class _Bench:
    """Draws each order soon after it is placed, so that no stretch of work is long."""

    shelf: Shelf
    orders: Orders
    quality: Quality
    drawn: int = 0  # batches

    def catch_up(self) -> None:
        self._check()
        for batch in self.orders.batches()[self.drawn :]:
            draw(batch, self.shelf, self.quality)
            self.drawn += 1
            self._check()

    def _check(self) -> None:
        if not self.shelf.path(TICKET).exists():
            raise Outdated


@contextmanager
def _played(
    brief: Brief, beat: str, medium: Medium, quality: Quality, folder: Path
) -> Iterator[tuple["Spotlight", _Bench]]:
    from attnviz.render.engine.play import play  # only a worker imports Manim
    from attnviz.render.engine.spotlight import Enough, Spotlight

    if not gc.get_freeze_count():
        gc.freeze()  # so that collections do not go through all of Manim
    shelf = Shelf(folder)
    bench = _Bench(shelf, Orders(shelf, quality), quality)
    recorder = Spotlight(Job(brief, (medium,), quality), bench.orders, beat, bench.catch_up)
    try:
        with suppress(Enough):
            play(recorder, folder)
        yield recorder, bench
    except (Exception, SystemExit) as error:
        failure = failure_of(brief.chapter.name, error)
        failure.inputs = getattr(error, "inputs", ())
        raise failure from None
