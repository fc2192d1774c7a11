"""The fast path against Manim's own camera, frame by frame."""

import manim as m
import numpy as np
import pytest
from attnviz.scenes.heads import Heads

from attnviz.film.choices import QUALITIES
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.render.engine.camera import TILE
from attnviz.render.engine.renderer import FastRenderer, manim_settings


class Reel(list):
    """Keeps only the rows that it is told have changed, as the encoder does."""

    def write(self, pixels, changed, frames):
        rows = np.repeat(changed, TILE)[:, None, None]
        self.extend([np.where(rows, pixels, self[-1] if self else 0)] * frames)


class WholeRedraw(m.CairoRenderer):
    """Manim's renderer, less the static backdrop that breaks its own stacking order."""

    def __init__(self, camera_class):
        super().__init__(camera_class=camera_class)
        self.frames = []

    def render(self, scene, time, moving_mobjects=None):
        self.static_image = None
        super().render(scene, time, None)

    def add_frame(self, frame, num_frames=1):
        self.frames += [frame] * num_frames


def square(colour, x=0):
    return m.Square(2, color=colour, fill_opacity=0.7, stroke_width=12).shift(x * m.RIGHT)


class Fades(m.Scene):
    def construct(self):
        self.add(square(m.BLUE))
        self.play(m.FadeIn(red := square(m.RED, 1), shift=m.UP))
        self.play(m.FadeOut(red), m.Create(m.Star(outer_radius=3)))


class Overlaps(m.Scene):
    def construct(self):
        self.add(under := square(m.RED, -4), square(m.GREEN), over := square(m.BLUE, 4))
        self.play(under.animate.shift(12 * m.RIGHT), m.Rotate(over, about_point=m.ORIGIN))


class Updaters(m.Scene):
    def construct(self):
        x, dot = m.ValueTracker(-3), m.Dot()
        self.add(dot.add_updater(lambda dot, dt: dot.shift(2 * dt * m.UP)))
        self.add(m.always_redraw(lambda: square(m.RED, x.get_value())))
        self.play(x.animate.set_value(3))
        self.wait(1)


class Restacking(m.Scene):
    def construct(self):
        self.add(red := square(m.RED), blue := square(m.BLUE, 1), far := square(m.GREEN, 5))
        for change in (lambda: None, lambda: self.bring_to_front(red), lambda: blue.set_z_index(2)):
            change()
            self.play(far.animate.shift(m.UP / 2), run_time=0.2)


class Pictures(m.Scene):
    def construct(self):
        image = m.ImageMobject(np.uint8([[0, 90], [180, 255]])).set(height=3)
        self.add(red := square(m.RED))
        self.play(m.FadeIn(image), red.animate.shift(m.LEFT), run_time=0.4)
        self.remove(image)
        self.play(red.animate.shift(m.LEFT), run_time=0.4)


class Zooming(m.MovingCameraScene):
    def construct(self):
        self.add(square(m.RED))
        self.play(self.camera.frame.animate.scale(0.5).shift(m.RIGHT), run_time=0.4)


def assert_same_frames(make_scene, tmp_path):
    with manim_settings(QUALITIES["low"], tmp_path), m.tempconfig({"dry_run": True}):
        m.config.disable_caching = True
        fast = make_scene(renderer=FastRenderer(reel := Reel()))
        plain = make_scene(renderer=WholeRedraw(fast.camera_class))
        for scene in (fast, plain):
            scene.setup()
            scene.construct()
    assert len(reel) == len(plain.renderer.frames)
    assert not np.array_equal(reel[0], reel[-1])
    for number, (ours, theirs) in enumerate(zip(reel, plain.renderer.frames, strict=True)):
        # Under a clip, Cairo may smooth a pixel on an edge differently, by one of its 15 steps.
        difference = np.abs(ours.astype(np.int16) - theirs)
        assert difference.max() <= 255 / 15, number
        assert np.count_nonzero(difference) < difference.size / 2000, number


@pytest.mark.parametrize("scene", [Fades, Overlaps, Updaters, Restacking, Pictures, Zooming])
def test_manims_own_animations(scene, tmp_path):
    assert_same_frames(scene, tmp_path)


def test_a_chapter(tmp_path):
    class InWholeFrames(Heads):  # Manim rounds a part of a frame up, and the fast path to nearest
        def _paced(self, seconds):
            return 0.2

        def _hold(self, played, words):
            return 0.2

    brief = brief_for(load_lesson("attention", Overrides(theme="light")), "heads")
    assert_same_frames(lambda renderer: InWholeFrames(renderer=renderer, brief=brief), tmp_path)
