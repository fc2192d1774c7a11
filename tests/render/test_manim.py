"""How attnviz gets along with Manim: its command, its settings and its private names."""

import ast
import subprocess
import sys
from io import BytesIO

import manim
import numpy as np
import pytest
from PIL import Image

from attnviz.lesson import load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.render import Options, preview, render_slides
from attnviz.render.engine.renderer import Renderer
from tests.lessons import OWN, ROOT, beats_in, contents, own_scene, psnr

pytestmark = pytest.mark.usefixtures("no_workers")
PORTRAIT = """[CLI]
pixel_width = 1080
pixel_height = 1920
frame_width = 4.5
frame_height = 12
background_opacity = 0.5
"""
# It saves the frame on which each beat ends.
SAVING = """from attnviz.scenes import update

class Update(update.Update):
    def wait(self, *args, **kwargs):
        super().wait(*args, **kwargs)
        self.renderer.update_frame(self)
        self.camera.get_image().save(f"{self._beat}.png")
"""


def test_under_the_manim_command_each_beat_ends_on_our_slide(write, tmp_path):
    command = [sys.executable, "-m", "manim", "-s", "-qm", write(SAVING, "saving.py"), "Update"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    write("", preview.TICKET)
    slides = preview.stills(brief_for(load_lesson("attention"), "update"), "", "", tmp_path).beats
    assert len(slides) > 3
    for name, slide in slides.items():
        theirs = Image.open(tmp_path / f"{name}.png").convert("RGB")
        ours = Image.open(BytesIO(slide.png))
        assert psnr(theirs, ours) > 45, name
        assert np.abs(np.subtract(theirs, ours, dtype=int)).max() < 64, name


def test_a_portrait_manim_cfg_changes_nothing(write, tmp_path):
    body = (
        "import manim\nself.add(manim.Square().to_corner(), manim.FullScreenRectangle().scale(0.5))"
    )
    write(own_scene(body), "mine.py")
    lesson, options = load_lesson(write(OWN)), Options(quality="low", force=True)
    render_slides(lesson, tmp_path / "usual", options, formats=["png", "svg"])
    with manim.tempconfig({}):
        manim.config.digest_file(write(PORTRAIT, "manim.cfg"))  # as it does on being imported
        render_slides(lesson, tmp_path / "portrait", options, formats=["png", "svg"])
        assert manim.config.pixel_height == 1920  # a notebook's own scenes keep their settings
    assert contents(tmp_path / "portrait") == contents(tmp_path / "usual")
    assert beats_in(tmp_path / "portrait/slides.json")[0]["texts"]


def test_only_the_engine_uses_manims_private_names():
    kinds = (manim.Scene, manim.Animation, manim.VMobject, manim.Camera, Renderer.__base__)
    private = {name for kind in kinds for name in dir(kind) if name[0] == "_" != name[1]}
    assert "_setup_scene" in private
    found = [
        f"{path.name}: {name}"
        for path in [*ROOT.glob("attnviz/stage/**/*.py"), *ROOT.glob("scenes/**/*.py")]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if (name := getattr(node, "attr", None) or getattr(node, "name", None)) in private
        or (name := getattr(node, "module", None) or "").startswith("manim.")
    ]
    assert found == []
