"""Manim's renderer without its hashing and its file for each play. Time is in whole frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from manim import Camera, Scene, tempconfig
from manim.renderer.cairo_renderer import CairoRenderer
from numpy.typing import NDArray
from PIL.Image import Image

from attnviz.film.choices import Quality
from attnviz.render.engine.camera import TILE, TileCamera, Tiles

Pixels = NDArray[np.uint8]  # [height, width, RGBA]


class Film(Protocol):
    def write(self, pixels: Pixels, changed: Tiles, frames: int) -> None:
        """Take a picture that lasts `frames` frames, and which rows of tiles are new in it."""


@contextmanager
def manim_settings(quality: Quality, scratch: Path) -> Iterator[None]:
    settings = {
        "pixel_width": quality.width,
        "pixel_height": quality.height,
        "frame_rate": quality.fps,
        "media_dir": str(scratch),  # Manim's SVG loader races when processes share a folder
        "verbosity": "ERROR",
        "progress_bar": "none",
    }
    with tempconfig(settings):
        yield


class FastRenderer(CairoRenderer):
    """Hands each frame to a film. With no film, animations are skipped and nothing is drawn."""

    def __init__(self, film: Film | None = None) -> None:
        super().__init__(camera_class=TileCamera, skip_animations=film is None)
        self.film = film
        self._frames = 0

    def init_scene(self, scene: Scene, *_: Any, **__: Any) -> None:
        if scene.camera_class is not Camera:  # a moving camera, say
            self.camera = scene.camera_class()

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        scene.compile_animation_data(*args, **kwargs)
        # As Scene.begin_animations does, but for its sorting of the moving from the still.
        for animation in scene.animations or ():
            animation._setup_scene(scene)
            animation.begin()
        frames = max(1, round(scene.duration * self.camera.frame_rate))
        if scene.is_current_animation_frozen_frame():
            self._shoot(scene, frames)
        elif self.film is not None or scene.stop_condition:
            for frame in range(frames):
                scene.update_to_time(frame / self.camera.frame_rate)
                self._shoot(scene, 1)
                if scene.stop_condition and scene.stop_condition():
                    break
        else:
            scene.update_to_time(scene.duration)
            self._shoot(scene, frames)
        for animation in scene.animations or ():
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
        self.num_plays += 1

    def draw(self, scene: Scene) -> Tiles:
        """Bring the camera's pixels up to date, and say which rows of tiles changed."""
        if isinstance(self.camera, TileCamera):
            return self.camera.refresh([*scene.mobjects, *scene.foreground_mobjects])
        self.update_frame(scene)
        return np.ones(self.camera.pixel_height // TILE, dtype=bool)

    def picture(self, scene: Scene) -> Image:
        self.draw(scene)
        return self.camera.get_image().convert("RGB")

    def _shoot(self, scene: Scene, frames: int) -> None:
        if self.film is not None:
            changed = self.draw(scene)
            self.film.write(np.asarray(self.camera.pixel_array, np.uint8), changed, frames)
        self._frames += frames
        self.time = self._frames / self.camera.frame_rate
