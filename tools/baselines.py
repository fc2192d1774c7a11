"""What a chapter's video is measured against: x264 alone, and a lossless redraw of whole frames."""

import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from manim import Camera, Scene

from attnviz.builtin import chapters
from attnviz.film.choices import QUALITIES
from attnviz.render.encoder import X264
from attnviz.render.engine.camera import Tiles
from attnviz.render.engine.renderer import FastRenderer, Pixels, manim_settings
from attnviz.stage.palette import THEME

HIGH = QUALITIES["high"]
EVERY = 7  # frames
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) * 219 / 255  # BT.709, from 16 to 235


class Comparison:
    """A film that gives every frame to x264, and holds a decoded video against whole redraws."""

    scene: Scene

    def __init__(self, decoded: Iterator[av.VideoFrame]) -> None:
        self.decoded = enumerate(decoded)
        self.x264_seconds = 0.0
        self.ratios: list[float] = []
        self.codec = codec = av.CodecContext.create("libx264", "w")
        assert isinstance(codec, av.VideoCodecContext)
        codec.width, codec.height, codec.pix_fmt = HIGH.width, HIGH.height, "yuv420p"
        codec.time_base, codec.options = Fraction(1, HIGH.fps), dict(X264)

    def write(self, pixels: Pixels, changed: Tiles, frames: int) -> None:
        frame = av.VideoFrame.from_numpy_buffer(pixels, "rgba").reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        truth = None
        for _ in range(frames):
            frame.pts, decoded = next(self.decoded)
            started = time.thread_time()
            self.codec.encode(frame)
            self.x264_seconds += time.thread_time() - started
            if frame.pts % EVERY == 0:
                truth = self._redrawn_luma() if truth is None else truth
                error = np.mean((decoded.to_ndarray()[: HIGH.height] - truth) ** 2)
                self.ratios.append(float(10 * np.log10(255**2 / error)))

    def _redrawn_luma(self) -> np.ndarray:
        camera = Camera(background_color=THEME.get().colours["background"])
        camera.capture_mobjects(self.scene.mobjects)
        return np.asarray(16 + camera.pixel_array[..., :3] @ LUMA)


def compare_with_baselines(video: Path) -> tuple[float, list[float]]:
    """x264's CPU seconds for a built-in chapter's frames, and the video's luma PSNR on some."""
    scene_class = resolve_name(chapters()[video.stem.partition("-")[2]].scene)
    with av.open(video) as file, TemporaryDirectory() as media, manim_settings(HIGH, Path(media)):
        film = Comparison(file.decode(video=0))
        film.scene = scene_class(renderer=FastRenderer(film))
        film.scene.setup()
        film.scene.construct()
        film.scene.tear_down()
    return film.x264_seconds, film.ratios
