"""The line of text under the stage, which is drawn and cached apart from the figures.

Each line is encoded once, as slices that cover the strip at the foot of the frame. When a video is
written, they are put under the figure's slices. So a change of words redraws no figure.
"""

import hashlib
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from attnviz.export.video import h264
from attnviz.export.video.h264 import BLOCK, Frame, blocks
from attnviz.film.canvas import Canvas
from attnviz.film.choices import Quality
from attnviz.film.pixel_marks import Colour, PixelMark, in_pixels
from attnviz.film.timeline import FrameRun
from attnviz.lesson.brief import Brief
from attnviz.notation.rich import Rich
from attnviz.render.encoder import Band, Ground, Segment, chroma_and_luma, strip_of
from attnviz.render.fingerprint import drawing_key
from attnviz.store.cache import key_of
from attnviz.store.run_cache import RunCache

FADE_IN = (0.35, 0.7, 1.0)  # a line's opacity in its first frames
Slices = tuple[bytes, bytes]  # the same picture for an ordinary frame, and for a keyframe


class EncodedLine(NamedTuple):
    background: Colour
    slices: dict[float, Slices]  # on that background, for each opacity
    outlines: bytes  # compressed, to paint it again over a figure that reaches into the strip


def line_keys(
    lines: Iterable[Rich], brief: Brief, installation: str, quality: Quality
) -> dict[str, Rich]:
    """The key under which each line is cached, in this chapter's colours and language."""
    look = key_of(installation, quality, brief.theme, brief.conventions)
    # A line that comes twice gets two keys, so that there is a key for each.
    return {
        key_of(look, number, repr([replace(span, key=None) for span in line])): line
        for number, line in enumerate(lines)
    }


def draw_lines(
    wanted: Sequence[tuple[Brief, dict[str, Rich]]], run_cache: RunCache, quality: Quality
) -> None:
    """Typeset and encode each brief's lines, and keep them under their keys. A worker runs this."""
    from attnviz.stage.caption import caption_marks  # which imports Manim

    strip = _StripEncoder(quality)
    for brief, lines in wanted:
        background = tuple(brief.theme.colour("background").tolist())
        for key, line in lines.items():
            (marks,) = in_pixels([caption_marks(line, brief.theme, brief.conventions)], quality)
            slices = {opacity: strip.encode(background, marks, opacity) for opacity in FADE_IN}
            outlines = zlib.compress(pickle.dumps(marks), 1)
            run_cache.keep(key, pickle.dumps(EncodedLine(background, slices, outlines)))


def frames_of(
    frame_runs: Sequence[FrameRun],
    run_cache: RunCache,
    quality: Quality,
    lines: Sequence[FrameRun] = (),
) -> Iterator[Frame]:
    """Whole frames of video: the figures of `frame_runs`, with the text of `lines` under them."""
    strip, held = _StripEncoder(quality), h264.unchanged_frame(quality.width, quality.height)
    texts = _texts(lines, run_cache)
    ground: Ground = ()
    shown, slices = None, (b"", b"")
    for (figure, new_ground), (key, line, opacity) in zip(_figures(frame_runs, run_cache), texts):  # noqa: B905
        ground = new_ground or ground
        if is_new := (ground, key, opacity) != shown:
            shown = (ground, key, opacity)
            if line and line.background == ground:
                slices = line.slices[opacity]
            else:
                slices = strip.cached(ground, line, opacity, run_cache)
        if figure is None:
            yield [strip.nothing_above, slices[0]] if is_new else held
        elif h264.is_keyframe(figure):
            yield [*figure, slices[1]]
        else:
            yield [*figure, slices[0] if is_new else strip.band.unchanged]


def _figures(
    frame_runs: Sequence[FrameRun], run_cache: RunCache
) -> Iterator[tuple[Frame | None, Ground | None]]:
    """For each frame, the figure's slices and the strip's ground. None means no change."""
    for count, key in frame_runs:
        if key:
            segment: Segment = pickle.loads(run_cache.read(key))
            yield from ((it, segment.grounds.get(n)) for n, it in enumerate(segment.frames))
        else:
            yield from repeat((None, None), count)


def _texts(
    lines: Sequence[FrameRun], run_cache: RunCache
) -> Iterator[tuple[str | None, EncodedLine | None, float]]:
    """For each frame, without end: the key of its line, the line and its opacity."""
    last = None
    for count, key in lines:
        line = pickle.loads(run_cache.read(key)) if key else None
        fading = FADE_IN[:-1][:count] if key and key != last else ()
        for opacity in chain(fading, repeat(1.0, count - len(fading))):
            yield key, line, opacity
        last = key
    yield from repeat((None, None, 1.0))


class _StripEncoder:
    """Encodes the strip without reference to earlier frames, so any line can follow any other."""

    def __init__(self, quality: Quality) -> None:
        self._quality, self._area = quality, strip_of(quality)
        self._first = self._area.top // BLOCK * blocks(quality.width)
        self._canvas = Canvas(quality, (0.0, 0.0, 0.0), chroma_and_luma)
        self.band = Band(slice(self._area.top // BLOCK, blocks(quality.height)), quality)
        self.nothing_above = h264.unchanged(0, self._first)

    def cached(
        self, ground: Ground, line: EncodedLine | None, opacity: float, run_cache: RunCache
    ) -> Slices:
        """The strip for a figure that reaches into it, or for a frame that has no text."""
        contents = pickle.dumps((self._quality, ground, line and line.outlines, opacity))
        key = key_of(drawing_key(__name__), hashlib.sha256(contents).hexdigest())
        if not run_cache.has(key):
            pixel_marks = pickle.loads(zlib.decompress(line.outlines)) if line else []
            run_cache.keep(key, pickle.dumps(self.encode(ground, pixel_marks, opacity)))
        slices: Slices = pickle.loads(run_cache.read(key))
        return slices

    def encode(self, ground: Ground, pixel_marks: Sequence[PixelMark], opacity: float) -> Slices:
        if isinstance(ground, bytes):
            pixels = np.frombuffer(zlib.decompress(ground), np.uint32)
            self._canvas.pixels[self._area.top :] = pixels.reshape(-1, self._quality.width)
        else:
            self._canvas.fill(self._area, ground)
        faded = [it._replace(fill=(*it.fill[:3], it.fill[3] * opacity)) for it in pixel_marks]
        self._canvas.paint_over(faded, self._area)
        self.band.copy_from(self._canvas, [self._area])
        packet = self.band.packet(afresh=True)
        ordinary, key = (h264.placed(packet, self._first, keyframe=it) for it in (False, True))
        return ordinary, key
