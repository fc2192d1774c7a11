"""Puts MP4 files together from cached frames, and leaves alone those that would not change."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from attnviz.export.video.mp4 import Trimmings, write_mp4
from attnviz.film.choices import Quality
from attnviz.film.timeline import FrameRun
from attnviz.render.fingerprint import drawing_key
from attnviz.render.text_layer import frames_of
from attnviz.store import cache
from attnviz.store.files import checksum, naming_failures
from attnviz.store.output import Output
from attnviz.store.run_cache import RunCache
from attnviz.workers import Workers


class VideoFile(NamedTuple):
    """All that goes into one MP4."""

    target: Path
    quality: Quality
    frame_runs: list[FrameRun]
    lines: list[FrameRun]
    trimmings: Trimmings

    def key(self) -> str:
        """The key under which the cache keeps the `Receipt` of a file with these contents."""
        sounds = [(checksum(file), *how) for file, *how in self.trimmings.timed_sounds]
        rest = repr(self.trimmings._replace(timed_sounds=()))
        contents = self.quality, self.frame_runs, self.lines, sounds, rest
        return cache.key_of(drawing_key(__name__), contents)


@contextmanager
def writing(
    videos: Sequence[VideoFile], output: Output, run_cache: RunCache, workers: Workers
) -> Iterator[None]:
    """Write each video, unless the output folder has it already. The longest should be first.

    This process writes the first new one, and meanwhile a worker writes the rest. The body of
    the `with` runs while the last of that work is being finished.
    """
    keys = [video.key() for video in videos]
    receipts = [None if run_cache.force else cache.get(key) for key in keys]
    new = [
        video
        for video, receipt in zip(videos, receipts, strict=True)
        if not (receipt and output.keep_if_unchanged(video.target, pickle.loads(receipt)))
    ]
    in_worker = workers.run({0: partial(_write, new[1:], run_cache)} if new[1:] else {})
    for video in new:
        output.start_reading(video.target)
    for video in new[:1]:
        _write([video], run_cache)
        output.finish(video.target)
    yield
    list(in_worker)
    for video, key in zip(videos, keys, strict=True):
        cache.put(key, pickle.dumps(output.receipt(video.target)))


def _write(videos: Sequence[VideoFile], run_cache: RunCache) -> None:
    for target, quality, frame_runs, lines, trimmings in videos:
        with naming_failures(target):
            write_mp4(frames_of(frame_runs, run_cache, quality, lines), quality, target, trimmings)
