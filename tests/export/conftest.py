import pytest
import tomli_w
from PIL import Image

from attnviz.lesson import load_lesson
from attnviz.render import Options, render_slides
from tests.lessons import MARKUP, in_this_process


@pytest.fixture(scope="session")
def decks(tmp_path_factory):
    """Every format of a lesson with a quiz in it, and markup wherever it can have words."""
    folder = tmp_path_factory.mktemp("decks")
    lesson = {
        "title": MARKUP,
        "pace": 4,
        "scenes": ["heads.why..second", "mask.quiz..answer"],
        "walkthrough": {"sentence": "<b> #x </script>", "follow": 2},
        "script": {"heads": {"title": MARKUP, "second": {"caption": MARKUP, "narration": MARKUP}}},
    }
    (folder / "lesson.toml").write_text(tomli_w.dumps(lesson), encoding="utf-8")
    formats = ["png", "svg", "pdf", "pptx", "html"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        patch.setattr("attnviz.workers.Workers.run", in_this_process)
        options = Options(quality="low")
        render_slides(load_lesson(folder / "lesson.toml"), folder, options, formats=formats)
    return folder


FIGURES = """
from attnviz.stage import *

class Mine(LessonScene):
    def construct(self):
        t = RunTables(self.label, self.walkthrough)
        self.beat("table").show(t.weights)
        self.beat("same")
        self.beat("pair").show(t.scaled, t.weights)
"""


@pytest.fixture(scope="session")
def pieces(tmp_path_factory):
    """The editable formats of an authored lesson that has one slide of each kind."""
    folder = tmp_path_factory.mktemp("pieces")
    points = [MARKUP, "A {query:query} of {math:W_Q}", r"1. \(\sqrt{d_k}\)"]
    script = {
        "title": "Weights & 100%",
        "table": {"caption": "The {weight:weights}: α ≈ −∞", "narration": MARKUP},
        "same": {"caption": MARKUP},
        "pair": {"caption": "Two tables.", "narration": "Much is said of them. " * 30},
    }
    lesson = {
        "title": MARKUP,
        "author": "Your Name",
        "pace": 4,
        "scenes": ["points", "part", "flag", "mine.py:Mine"],
        "walkthrough": {"sentence": "a cat"},
        "slides": {
            "points": {"title": MARKUP, "bullets": points},
            "part": {"title": "Part two"},
            "flag": {"title": "Flag", "bullets": ["Red"], "image": "flag.png", "alt": MARKUP},
        },
        "script": {"mine": script},
    }
    Image.new("RGB", (30, 20), "red").save(folder / "flag.png")
    (folder / "mine.py").write_text(FIGURES, encoding="utf-8")
    (folder / "lesson.toml").write_text(tomli_w.dumps(lesson), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        patch.setattr("attnviz.workers.Workers.run", in_this_process)
        loaded, formats = load_lesson(folder / "lesson.toml"), ["png", "pptx", "md"]
        render_slides(loaded, folder, Options(quality="low"), formats=formats)
    return folder
