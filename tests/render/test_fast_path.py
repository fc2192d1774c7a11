"""The video against Manim's own camera, frame by frame."""

import pickle

import av
import numpy as np
import pytest

from attnviz.export.video.mp4 import write_mp4
from attnviz.film.canvas import image_of
from attnviz.film.choices import QUALITIES
from attnviz.film.drawings import Flipbook
from attnviz.film.marks import Mark
from attnviz.film.timeline import FrameRun
from attnviz.lesson import load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.render import Options, render_video
from attnviz.render.encoder import encode
from attnviz.render.text_layer import frames_of
from attnviz.stage import Box
from attnviz.stage.shapes import rounded_points
from attnviz.store.run_cache import RunCache
from tests.lessons import OWN, own_scene
from tools.baselines import likenesses

pytestmark = pytest.mark.usefixtures("no_workers")
LOW = QUALITIES["low"]
NO_TEXT = 'captions = "none"\n'
TOOLS = """import manim as m, numpy as np
def square(colour, x=0):
    return m.Square(2, color=colour, fill_opacity=0.7, stroke_width=12).shift(x * m.RIGHT)
"""
BODIES = {
    "fades": """self.add(square(m.BLUE))
self.play(m.FadeIn(red := square(m.RED, 1), shift=m.UP))
self.play(m.FadeOut(red), m.Create(m.Star(outer_radius=3, stroke_width=20)), run_time=0.6)""",
    "overlaps": """self.add(under := square(m.RED, -4), square(m.GREEN), over := square(m.BLUE, 4))
self.play(under.animate.shift(14 * m.RIGHT), m.Rotate(over, about_point=m.ORIGIN))""",
    "updaters": """x, dot = m.ValueTracker(-3), m.Dot(radius=0.3)
self.add(dot.add_updater(lambda dot, dt: dot.shift(dt * m.UP)))
self.add(m.always_redraw(lambda: square(m.RED, x.get_value())))
self.play(x.animate.set_value(3), run_time=0.5)
with self.step(2) as step: step.show(square(m.BLUE))
self.wait(0.5)""",
    "changes between plays": """self.add(red := square(m.RED), blue := square(m.BLUE, 1))
for change in (lambda: None, lambda: self.bring_to_front(red), lambda: blue.set_z_index(2)):
    change()
    self.wait(0.2)
self.remove(blue)
with self.step(2) as step: step.show(square(m.GREEN, 4))
self.camera.background_color = m.WHITE
with self.step(2) as step: step.hide(red)""",
    "pictures and gradients": """self.add(red := square(m.RED))
self.wait(0.1)
image = m.ImageMobject(np.uint8([[0, 90], [180, 255]])).set(height=3)
with self.step(1) as step: step.show(image)
self.wait(0.1)
self.remove(image)
self.play(m.Succession(red.animate.shift(m.LEFT), m.FadeIn(square([m.RED, m.BLUE], 3))))""",
    "zooming": """self.add(square(m.RED))
self.play(self.camera.frame.animate.scale(0.5).shift(m.RIGHT), run_time=0.4)""",
}


def assert_as_manim_draws_it(lesson, scene, folder, every=1):
    (file,) = render_video(lesson, folder, Options(scenes=[scene], quality="low")).files
    found = likenesses(brief_for(lesson, scene), folder / file, LOW, every)
    assert len(found) > 5
    assert min(each.psnr for each in found) > 42
    assert max(each.worst_patch for each in found) < 12


@pytest.mark.parametrize("name", BODIES)
def test_manims_own_animations(name, write, tmp_path):
    source = own_scene(BODIES[name])
    if name == "zooming":
        source = source.replace("(LessonScene)", "(LessonScene, m.MovingCameraScene)")
    write(TOOLS + source, "mine.py")
    assert_as_manim_draws_it(load_lesson(write(NO_TEXT + OWN)), "mine", tmp_path / "out")


def test_a_chapter(write, tmp_path):
    lesson = load_lesson(write(NO_TEXT + 'scenes = ["heads"]\npace = 4\n[theme]\nbase = "light"'))
    assert_as_manim_draws_it(lesson, "heads", tmp_path / "out", every=3)


def tile(x, y, grey):
    points = rounded_points(Box.at(x, y, 0.8, 0.4), 0.1)
    return Mark(points, np.array([[grey, grey, grey, 1.0]]), np.zeros((1, 4)), 0)


@pytest.mark.parametrize("quality", [LOW, QUALITIES["high"]], ids=["low", "high"])
def test_bands_holds_and_keyframes_follow_on_in_any_order(quality, tmp_path):
    """The decoder refuses any flaw, and each frame is the picture that it should be."""
    still = [tile(x, y, 0.6) for x in (-6, 0) for y in np.linspace(-3.9, 3.9, 11)]
    pages = [[*still, tile(n / 3, 3.9, 1), tile(-n / 2, n / 9 - 1, 0.9)] for n in range(4)]
    run_cache = RunCache(tmp_path)
    for key, drawing in {
        "a": Flipbook(None, pages[:1]),
        "b": Flipbook(pages[0], pages[1:]),
    }.items():
        run_cache.keep(key, pickle.dumps(segment := encode(drawing, quality, (0, 0, 0))))
    assert max(map(len, segment.frames)) >= 3
    frame_runs = [FrameRun(1, "a"), FrameRun(1, "a"), FrameRun(14), FrameRun(3, "b"), FrameRun(1)]
    write_mp4(frames_of(frame_runs, run_cache, quality), quality, tmp_path / "clip.mp4")
    with av.open(tmp_path / "clip.mp4") as video:
        video.streams.video[0].codec_context.options = {"err_detect": "explode+bitstream"}
        frames = list(video.decode(video=0))
    assert [frame.key_frame for frame in frames] == [True] * 2 + [False] * 18
    for frame, page in zip(frames[15:], [*pages, pages[-1]], strict=True):
        truth = 16 + np.asarray(image_of(page, quality, (0, 0, 0)), np.float32)[..., 0] * 219 / 255
        assert np.abs(frame.to_ndarray()[: quality.height] - truth).max() < 30
