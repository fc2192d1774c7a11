import pytest
import tomli_w

from attnviz.lesson import load_lesson
from attnviz.render import Options, render_slides
from tests.lessons import MARKUP


@pytest.fixture(scope="session")
def decks(tmp_path_factory):
    """Every format of a lesson with a quiz in it, and markup wherever it can have words."""
    folder = tmp_path_factory.mktemp("decks")
    lesson = {
        "title": MARKUP,
        "pace": 4,
        "scenes": ["heads", "mask"],
        "walkthrough": {"sentence": "<b> #x </script>", "follow": 2},
        "script": {"heads": {"title": MARKUP, "second": {"caption": MARKUP, "narration": MARKUP}}},
    }
    (folder / "lesson.toml").write_text(tomli_w.dumps(lesson), encoding="utf-8")
    formats = ["png", "svg", "pdf", "pptx", "html"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        options = Options(quality="low")
        render_slides(load_lesson(folder / "lesson.toml"), folder, options, formats=formats)
    return folder
