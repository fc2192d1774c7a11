"""Painted frames as a small file that plays anywhere: MP4, GIF or WebP."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

import av
from av.filter import Graph
from av.filter.context import FilterContext
from av.video.reformatter import ColorRange, Colorspace, Interpolation

from attnviz.export.h264 import tag_colours
from attnviz.export.mp4 import FAST_START
from attnviz.film.canvas import Pixels

SHARP_FRAMES = 3  # a player stays on the last frame, so these get far more bits than the motion
FASTEST_GIF = 50  # frames a second; browsers slow down any that is faster


class Frames(NamedTuple):
    play: Callable[[], Iterable[Pixels]]  # from the start, each time
    length: int
    fps: int


def write_deck_clip(frames: Frames, target: Path) -> None:
    """A hundred of these must go in one e-mail."""
    ending = f"{max(0, frames.length - SHARP_FRAMES)},{frames.length}"
    _write_h264(frames, target, 30, f"psy=0:me=umh:merange=32:ref=3:zones={ending},b=5")


def write_lone_mp4(frames: Frames, target: Path) -> None:
    _write_h264(frames, target, 20, "psy=0:ref=3")


def _write_h264(frames: Frames, target: Path, crf: int, tuning: str) -> None:
    """High profile in 4:2:0 at a steady rate, which is what PowerPoint and Keynote ask for."""

    def converted(frame: av.VideoFrame) -> av.VideoFrame:
        return frame.reformat(
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.AREA | Interpolation.ACCURATE_RND,
            threads=1,
        )

    options = {"preset": "medium", "tune": "animation", "crf": str(crf), "x264-params": tuning}
    with av.open(target, "w", "mp4", FAST_START) as file:
        stream = file.add_stream("libx264", frames.fps, options | {"threads": "1"})
        tag_colours(stream.codec_context)
        _encode(_pictures(frames, converted), stream)


def write_webp(frames: Frames, target: Path) -> None:
    with av.open(target, "w", "webp", {"loop": "0"}) as file:
        stream = file.add_stream("libwebp_anim", frames.fps, {"lossless": "1", "quality": "25"})
        assert isinstance(stream, av.VideoStream)
        _encode(_pictures(frames), stream)


def write_gif(frames: Frames, target: Path) -> None:
    with av.open(target, "w", "gif", {"loop": "0"}) as file:
        stream = file.add_stream("gif", frames.fps)
        assert isinstance(stream, av.VideoStream)
        _encode(_indexed(frames), stream)


def _indexed(frames: Frames) -> Iterator[av.VideoFrame]:
    """Fills are flat, so they cannot band, and dithering would only be noise."""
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
    """One for all frames, so that each need hold only the pixels that change."""
    graph = Graph()
    source = _source(graph, next(_pictures(frames)))
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for picture in chain(_pictures(frames), [None]):
        source.push(picture)
    palette = graph.vpull()
    palette.pts = 0
    return palette


def _source(graph: Graph, like: av.VideoFrame) -> FilterContext:
    size = {"width": like.width, "height": like.height}
    return graph.add_buffer(**size, format=like.format, time_base=like.time_base)


WRITERS = {"deck": write_deck_clip, "mp4": write_lone_mp4, "gif": write_gif, "webp": write_webp}


def _pictures(
    frames: Frames, convert: Callable[[av.VideoFrame], av.VideoFrame] = lambda frame: frame
) -> Iterator[av.VideoFrame]:
    last = None
    for number, pixels in enumerate(frames.play()):
        if pixels is not last:
            channels = (last := pixels).view("u1").reshape(*pixels.shape, 4)
            picture = convert(av.VideoFrame.from_ndarray(channels, "bgra"))
        picture.pts, picture.time_base = number, Fraction(1, frames.fps)
        yield picture


def _encode(pictures: Iterator[av.VideoFrame], stream: av.VideoStream) -> None:
    first = next(pictures)
    stream.width, stream.height, stream.pix_fmt = first.width, first.height, first.format.name
    for picture in chain([first], pictures, [None]):
        stream.container.mux(stream.encode(picture))
