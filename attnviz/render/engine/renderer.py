"""Manim's renderer, made to tell a recorder what a scene does. Time is in whole frames."""

from collections.abc import Iterator
from configparser import ConfigParser
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from manim import Camera, Scene, config, tempconfig
from manim._config.utils import ManimConfig, config_file_paths
from manim.renderer.cairo_renderer import CairoRenderer
from manim.utils.sounds import get_full_sound_file_path

from attnviz.film.beat import Line
from attnviz.film.choices import Quality
from attnviz.film.timeline import TimedSound, frames_in
from attnviz.render.engine.camera import view_of
from attnviz.render.engine.recorder import Recorder
from attnviz.stage.animations import Morph


@contextmanager
def manim_settings(quality: Quality, scratch: Path) -> Iterator[None]:
    """Put Manim's own defaults in force, at this quality.

    On import, Manim reads any manim.cfg in the current folder or the user's settings. Nothing of
    those may count, since they are in no cache key, and a portrait size would ruin every slide.
    """
    settings = {
        "pixel_width": quality.width,
        "pixel_height": quality.height,
        "frame_rate": quality.fps,
        "media_dir": str(scratch),  # Manim's SVG loader races when processes share a folder
        "verbosity": "ERROR",
        "progress_bar": "none",
    }
    with tempconfig({}):
        config.update(_manim_defaults())
        config.update(settings)
        yield


@cache
def _manim_defaults() -> ManimConfig:
    """Read once, because reading them makes Manim rebuild all of its classes."""
    defaults = ConfigParser()
    defaults.read(config_file_paths()[0], "utf-8")
    return ManimConfig().digest_parser(defaults)


class Renderer(CairoRenderer):
    """Hands animations to the recorder, and plays only those that cannot be recorded as data."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder
        self._frames = 0

    def init_scene(self, scene: Scene, *_: Any, **__: Any) -> None:
        if scene.camera_class is not Camera:  # a moving camera, say
            self.camera = scene.camera_class()
        self.file_writer = _FileWriter(self, self._recorder)

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        morph = next((each for each in args if isinstance(each, Morph)), None)
        frames = frames_in(morph.run_time, self._fps) if morph else 0
        self._recorder.open_before(scene, morph)
        if not (morph and args == (morph,) and not kwargs and self._move(scene, morph, frames)):
            frames = self._animate(scene, *args, **kwargs)
        self._frames += frames
        self.time = self._frames / self._fps
        self.num_plays += 1

    @property
    def _fps(self) -> int:
        return round(self.camera.frame_rate)

    def _move(self, scene: Scene, morph: Morph, frames: int) -> bool:
        live = scene.updaters or any(each.get_family_updaters() for each in scene.mobjects)
        return not live and self._recorder.move(scene, morph.changes, frames)

    def _animate(self, scene: Scene, *args: Any, **kwargs: Any) -> int:
        scene.compile_animation_data(*args, **kwargs)
        # As Scene.begin_animations does, but for its sorting of the moving from the still.
        for animation in scene.animations or ():
            animation._setup_scene(scene)
            animation.begin()
        if self._recorder.is_opening:
            scene.update_to_time(0)
            self._recorder.open(scene, view_of(scene))
        frames = frames_in(scene.duration, self._fps)
        if scene.is_current_animation_frozen_frame():
            self._recorder.hold(scene, frames)
        else:
            frames = self._recorder.watch(scene, self._moments(scene, frames))
        for animation in scene.animations or ():
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
        return frames

    def _moments(self, scene: Scene, frames: int) -> Iterator[int]:
        """Bring the scene to each frame in turn, and say how many frames that stands for."""
        start = self.time
        if not (self._recorder.is_keeping_motion or scene.stop_condition or _runs_on_time(scene)):
            scene.update_to_time(scene.duration)
            yield frames
            return
        for frame in range(1, frames + 1):  # as in a move, the last one shows where it ends
            self.time = start + frame / self._fps
            scene.update_to_time(scene.duration * frame / frames)
            yield 1
            if scene.stop_condition and scene.stop_condition():
                return


def _runs_on_time(scene: Scene) -> bool:
    """Whether an updater depends on time, so that every frame has to be played even for a slide."""
    members = scene.get_mobject_family_members()
    return bool(scene.updaters) or any(each.has_time_based_updater() for each in members)


class _FileWriter:
    """Stands in for Manim's file writer, and passes sounds and subcaptions to the recorder."""

    def __init__(self, renderer: Renderer, recorder: Recorder) -> None:
        self._renderer, self._recorder = renderer, recorder
        self.subcaptions = self

    def __len__(self) -> int:
        return 0

    def append(self, subtitle: Any) -> None:
        now = self._renderer.time
        start, end = (moment.total_seconds() - now for moment in (subtitle.start, subtitle.end))
        self._recorder.note(Line(subtitle.content, start, end))

    def add_sound(self, name: str, time: float, gain: float | None, **_: Any) -> None:
        file = get_full_sound_file_path(name, Path.cwd()).absolute()
        file.open("rb").close()  # so that it counts among what the scene reads
        self._recorder.note(TimedSound(file, time - self._renderer.time, gain or 0.0))

    def next_section(self, *_: Any) -> None:
        """Do nothing, since the beats already divide the video."""
