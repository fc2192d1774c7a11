"""What the manual says of the public names is so."""

import doctest
import re
from importlib import import_module

import pytest

from attnviz import stage
from attnviz.core import heads
from attnviz.lesson import load_lesson
from tests.lessons import ROOT, beats_in, code_blocks
from tests.playing import beats_of
from tools import manual

PUBLIC = ["attnviz", "attnviz.core", "attnviz.lesson", "attnviz.stage", "attnviz.render"]
PUBLIC += ["attnviz.notebook"]


def test_the_reference_is_that_of_the_source():
    assert (ROOT / "docs/reference.md").read_text("utf-8") == manual.reference(), "Run make manual."


def test_every_figure_has_an_example_that_runs_and_its_picture(tmp_path):
    page = (ROOT / "docs/widgets.md").read_text("utf-8")
    missing = [it for it in stage.figures.__all__ if not re.search(rf"fig\.{it}\b|`{it}`", page)]
    assert missing == []
    beats = beats_of(manual.lesson_of_examples(tmp_path), "examples")
    assert {name: beat.faults for name, beat in beats.items()} == {
        picture.stem: [] for picture in manual.PICTURES.iterdir()
    }


@pytest.mark.parametrize("module", sorted({*PUBLIC} - {"attnviz.stage"}))
def test_every_public_name_is_documented(module):
    text = (ROOT / "docs/python.md").read_text("utf-8")
    names = import_module(module).__all__
    assert [name for name in names if f"`{name}`" not in text and f"`{name}(" not in text] == []


def test_the_examples_in_docstrings_and_on_the_python_page():
    page = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    for result in (doctest.testmod(heads), page):
        assert result.attempted > result.failed == 0


def test_the_guides_chapter(attnviz, write, tmp_path):
    scene, lesson = (code_blocks("docs/writing-a-scene.md", kind)[0] for kind in ("python", "toml"))
    write(scene, "residual.py")
    result = attnviz("slides", write(lesson), "-q", "low")
    assert len(scene.splitlines()) < 15
    assert "warning" not in result.stderr
    last = beats_in(tmp_path / "renders/lesson/slides.json")[-1]
    assert last["file"] == "slides/02-residual-03-onward.png"
    assert "All 6 rows go on to the next layer." in last["texts"]


def test_the_guides_chapter_with_a_plane_and_a_chart(write):
    scene, lesson = (code_blocks("docs/writing-a-scene.md", kind)[1] for kind in ("python", "toml"))
    write(scene, "looking.py")
    beats = beats_of(load_lesson(write(lesson)), "looking")
    assert {name: beat.faults for name, beat in beats.items()} == {"compare": [], "longer": []}
    assert "length of the query" in beats["longer"].texts
