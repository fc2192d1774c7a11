"""One chapter's H.264 clip: constant frame rate, BT.709, and next to no work for a held frame."""

from collections import deque
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import (
    ColorPrimaries,
    ColorRange,
    Colorspace,
    ColorTrc,
    Interpolation,
    VideoReformatter,
)
from numpy.typing import NDArray

from attnviz.film.choices import Quality
from attnviz.render.engine.camera import TILE, Tiles

X264 = {
    "preset": "veryfast",
    "tune": "zerolatency",  # no B-frames or look-ahead: each frame's packet comes straight back
    "qp": "18",  # a fixed quantiser needs no rate analysis, which is half of x264's work here
    "threads": "1",
    "forced-idr": "1",
    "x264-params": "keyint=infinite:scenecut=0:ref=1:weightp=0",
}
CYCLE = 16  # x264 numbers its frames modulo this
LONG_HOLD = 1.0  # seconds


class Clip:
    """A film that encodes as it goes. Use it as a context manager."""

    def __init__(self, path: Path, quality: Quality) -> None:
        self._container = av.open(path, "w", options={"movflags": "+faststart"})
        self._stream = self._container.add_stream("libx264", rate=quality.fps, options=X264)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = quality.width, quality.height, "yuv420p"
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self._fps = quality.fps
        self._frame = av.VideoFrame(quality.width, quality.height, "yuv420p")
        self._planes = _planes(self._frame)
        self._converter = VideoReformatter()
        self._encoded = self._written = 0
        self._cut = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def cut(self) -> None:
        """Make the next frame a keyframe, so that the clip can be cut there."""
        self._cut = True

    def write(self, pixels: NDArray[np.uint8], changed: Tiles, frames: int) -> None:
        self._convert(pixels, changed)
        # A long hold starts on a keyframe too, which wipes any trace of the fades before it.
        self._cut |= frames >= LONG_HOLD * self._fps
        recent: deque[bytes] = deque(maxlen=CYCLE)
        while frames:
            packet = self._encode()
            settled = len(recent) == CYCLE and packet == recent[0]
            recent.append(packet)
            frames -= 1
            if settled:
                # The encoder now says only "no change", and its packets repeat. Whole cycles of
                # them can be written again without its knowing.
                cycles, frames = divmod(frames, CYCLE)
                for repeat in list(recent) * cycles:
                    self._mux(repeat, keyframe=False)

    def _convert(self, pixels: NDArray[np.uint8], changed: Tiles) -> None:
        for row in np.flatnonzero(changed).tolist():
            band = self._converter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels[row * TILE : (row + 1) * TILE], "rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,  # reads nothing beyond the band
                threads=1,
            )
            for plane, part in zip(self._planes, _planes(band), strict=True):
                plane[row * len(part) : (row + 1) * len(part)] = part

    def _encode(self) -> bytes:
        self._frame.pts = self._encoded
        self._frame.pict_type = PictureType.I if self._cut else PictureType.NONE
        (packet,) = self._stream.encode(self._frame)
        self._encoded += 1
        self._cut = False
        self._mux(data := bytes(packet), keyframe=packet.is_keyframe)
        return data

    def _mux(self, data: bytes, *, keyframe: bool) -> None:
        packet = av.Packet(data)
        packet.stream, packet.time_base = self._stream, Fraction(1, self._fps)
        packet.pts = packet.dts = self._written
        packet.duration, packet.is_keyframe = 1, keyframe
        self._container.mux(packet)
        self._written += 1


def _planes(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    return [
        np.asarray(plane, np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]
        for plane in frame.planes
    ]
