"""Writes frames as a small file that plays anywhere: MP4, GIF or WebP."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import Literal, NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from av.filter.context import FilterContext

from attnviz.export.palette import choose_palette
from attnviz.export.video.h264 import tag_colours
from attnviz.export.video.mp4 import FAST_START

SHARP_FRAMES = 3  # of the settled picture at the end of a deck's clip, in case a player drops one
FASTEST_GIF = 50  # frames a second; browsers slow down any that is faster
PixelFormat = Literal["nv12", "bgra"]


class Frames(NamedTuple):
    play: Callable[[PixelFormat], Iterable[av.VideoFrame]]  # from the start, each time
    length: int
    fps: int


def write_deck_clip(frames: Frames, target: Path) -> None:
    """Write a clip that is small and quick to make, since a deck has over a hundred.

    Keyframes are much sharper than the motion between them, because PowerPoint stays on the last.
    """
    tuning = "psy=0:bframes=5:b-adapt=0:scenecut=0:weightp=0:keyint=infinite:ipratio=4"
    tuning += ":chroma-qp-offset=-4"  # so that the clip's ground has the colour of the slide's
    tuning += ":me=umh:merange=32:trellis=1"  # figures travel far, and following them saves space
    _write_h264(frames, target, {"preset": "veryfast", "qp": "35", "x264-params": tuning})


def write_h264(frames: Frames, target: Path) -> None:
    options = {"preset": "veryfast", "tune": "animation", "crf": "20", "x264-params": "psy=0:ref=2"}
    _write_h264(frames, target, options)


def _write_h264(frames: Frames, target: Path, options: dict[str, str]) -> None:
    """Write H.264 as PowerPoint and Keynote ask for it: High profile, 4:2:0, a steady rate."""
    with av.open(target, "w", "mp4", FAST_START) as file:
        stream = file.add_stream("libx264", frames.fps, options | {"threads": "1"})
        tag_colours(stream.codec_context)
        _encode(_pictures(frames, "nv12"), stream, file)


def write_webp(frames: Frames, target: Path) -> None:
    with av.open(target, "w", "webp", {"loop": "0"}) as file:
        stream = file.add_stream("libwebp_anim", frames.fps, {"lossless": "1", "quality": "25"})
        assert isinstance(stream, av.VideoStream)
        _encode(_pictures(frames), stream, file)


def write_gif(frames: Frames, target: Path) -> None:
    with av.open(target, "w", "gif", {"loop": "0"}) as file:
        stream = file.add_stream("gif", frames.fps)
        assert isinstance(stream, av.VideoStream)
        _encode(_indexed(frames), stream, file)


def _indexed(frames: Frames) -> Iterator[av.VideoFrame]:
    """Reduce a frame to a palette. It is not dithered, since on flat fills that is only noise."""
    graph, palette = Graph(), _palette(frames)
    mapper = graph.add("paletteuse", "dither=none:diff_mode=rectangle")
    pictures, colours = _source(graph, next(_pictures(frames))), _source(graph, palette)
    pictures.link_to(mapper, 0, 0)
    colours.link_to(mapper, 0, 1)
    mapper.link_to(graph.add("buffersink"))
    graph.configure()
    colours.push(palette)
    colours.push(None)
    for picture in islice(_pictures(frames), 0, None, ceil(frames.fps / FASTEST_GIF)):
        pictures.push(picture)
        yield graph.vpull()


def _palette(frames: Frames) -> av.VideoFrame:
    """Make one palette for all frames, so that each need hold only the pixels that change."""
    counts = np.zeros(1 << 24, int)
    for picture in _pictures(frames):
        pixels = np.ascontiguousarray(picture.to_ndarray()).view("<u4") & 0xFFFFFF
        found, times = np.unique(pixels, return_counts=True)
        counts[found] += times
    found = np.flatnonzero(counts)
    colours = found[:, None] >> np.array([0, 8, 16]) & 0xFF
    chosen, _, _ = choose_palette(colours, counts[found], most=255)
    entries = np.zeros((256, 4), np.uint8)  # the last stays transparent, for unchanged pixels
    entries[:255, :3], entries[:255, 3] = np.resize(chosen, (255, 3)), 255
    palette = av.VideoFrame.from_ndarray(entries.reshape(16, 16, 4), format="bgra")
    palette.pts, palette.time_base = 0, Fraction(1, frames.fps)
    return palette


def _source(graph: Graph, like: av.VideoFrame) -> FilterContext:
    return graph.add_buffer(
        width=like.width, height=like.height, format=like.format, time_base=like.time_base
    )


WRITERS: dict[str, Callable[[Frames, Path], None]] = {
    "mp4": write_h264,
    "gif": write_gif,
    "webp": write_webp,
}


def _pictures(frames: Frames, pixels: PixelFormat = "bgra") -> Iterator[av.VideoFrame]:
    for number, picture in enumerate(frames.play(pixels)):
        picture.pts, picture.time_base = number, Fraction(1, frames.fps)
        yield picture


def _encode(
    pictures: Iterator[av.VideoFrame], stream: av.VideoStream, file: OutputContainer
) -> None:
    first = next(pictures)
    stream.width, stream.height, stream.pix_fmt = first.width, first.height, first.format.name
    for picture in chain([first], pictures, [None]):
        file.mux(stream.encode(picture))
