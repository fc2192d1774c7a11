"""One small deck, opened from file:// in each browser. Its scenes are its own, and so stay put."""

import itertools
from pathlib import Path

import pytest
import tomli_w
from filelock import FileLock

from attnviz.lesson import load_lesson
from attnviz.render import Options, render_slides
from tests.browser.browsers import BROWSERS, Chromium
from tests.lessons import MARKUP

SCENES = """
from attnviz.stage import MAIN, LessonScene, Text

class Start(LessonScene):
    def construct(self):
        for name in ("one", "two", "three"):
            self.beat(name).show(Text(name, size=200), tempo=0.8)

class Ask(LessonScene):
    def construct(self):
        self.beat("before")
        self.beat("quiz")
        quiz = self.quiz(MAIN, ["red", "green", "blue"], answer="green")
        self.beat("answer")
        with self.step(0.5) as step:
            quiz.reveal(step)
"""
VISITS = itertools.count()
CHOICES = {colour: colour for colour in ("red", "green", "blue")}
LESSON = {
    "title": MARKUP,
    "scenes": ["start.py:Start", "ask.py:Ask"],
    "walkthrough": {"sentence": "<b> #x sat on the mat", "follow": 2},
    "script": {
        "start": {
            "title": MARKUP,
            "one": {"caption": MARKUP},
            "two": {"caption": "Two.", "narration": "Much is said of this slide. " * 30},
            "three": {"caption": "Three."},
        },
        "ask": {
            "before": {"caption": "A question comes next."},
            "quiz": {"caption": "Think.", "question": "Which is grass?"} | CHOICES,
            "answer": {"caption": "Green."},
        },
    },
}


@pytest.fixture(scope="session")
def lesson_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    for name in ("start.py", "ask.py"):
        (folder / name).write_text(SCENES, encoding="utf-8")
    (folder / "lesson.toml").write_text(tomli_w.dumps(LESSON), encoding="utf-8")
    return folder / "lesson.toml"


@pytest.fixture(scope="session")
def deck(lesson_file, tmp_path_factory, worker_id):
    """The first worker to ask builds it for all."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "browser"
    with FileLock(f"{folder}.lock"):
        if not (folder / "deck").exists():
            build(lesson_file, folder)
    return folder / "deck"


def build(lesson_file, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(lesson_file.parent))
        render_slides(load_lesson(lesson_file), folder, Options(quality="low"), formats=["html"])
    probe = Path(__file__).with_name("probe.js").read_bytes()
    for first_script in (folder / "deck").glob("*-data.js"):
        first_script.write_bytes(probe + first_script.read_bytes())


def pytest_generate_tests(metafunc):
    """A test runs in every browser, unless it needs Chromium to pass for something else."""
    names = ["chromium"] if "emulator" in metafunc.fixturenames else list(BROWSERS)
    if "page" in metafunc.fixturenames:
        each = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]
        metafunc.parametrize("browser", each, indirect=True, scope="session")


@pytest.fixture(scope="session")
def browser(request, tmp_path_factory):
    with BROWSERS[request.param](tmp_path_factory.mktemp(request.param)) as page:
        yield page


@pytest.fixture(scope="session")
def video_decoder(browser, deck):
    """Play one clip, since a new browser may take longer over its first than the deck will wait."""
    browser.go((deck / "lab.html").as_uri())
    clip = next((deck / "media").glob("*.mp4")).as_uri()
    properties = "{src: arguments[0], muted: true, autoplay: true}"
    video = f"window.first = Object.assign(document.createElement('video'), {properties})"
    browser.js(f"document.body.prepend({video})", clip)
    browser.wait("first.ended")


@pytest.fixture
def page(browser, deck, video_decoder):
    """It has `visit(address)`, and must end with no error thrown and nothing fetched."""

    def visit(address):
        name, _, fragment = address.partition("#")
        query = "" if "?" in name else f"?{next(VISITS)}"  # a new fragment alone reloads nothing
        browser.go(f"{deck.as_uri()}/{name}{query}#{fragment}")
        browser.js("document.fonts.ready.then(() => null)")

    browser.visit = visit
    yield browser
    trouble = browser.js("trouble")
    fetched = browser.js("performance.getEntriesByType('resource').map((it) => it.name)")
    browser.js("location.search === '?no-storage' || sessionStorage.clear()")
    assert trouble == []
    assert [name for name in fetched if not name.startswith(("file:", "data:"))] == []


@pytest.fixture
def emulator(page) -> Chromium:
    yield page
    page.be_a_laptop()
