"""Choosing a slide's picture, and carrying on when a file that the lesson names has gone."""

import json
import shutil
from urllib.parse import urlencode

import pytest

from attnviz.builtin import CONFIG
from tests.editor.servers import change

LESSON = """\
scenes = ["one", "two"]
slides.one = { title = "One", image = "pictures/a.png" }
slides.two = { title = "Two", image = "pictures/b.png" }
"""


@pytest.fixture
def file(write, tmp_path):
    (tmp_path / "pictures").mkdir()
    write("a", "pictures/a.png")
    write("b", "pictures/b.png")
    return write(LESSON)


def choose(editor, name, content, slide="one"):
    about = json.dumps({"key": ["slides", slide, "image"], "name": name})
    return json.loads(editor.request(f"picture?{urlencode({'about': about})}", content)[1])


@pytest.mark.parametrize("is_running", [True, False])
def test_pictures_that_were_renamed_are_named_and_mended_one_by_one(start, file, is_running):
    editor = start(file) if is_running else None
    (file.parent / "pictures").rename(file.parent / "figures")
    editor = editor or start(file)
    answer = editor.set("title", "Still editable")
    assert ("error" in answer, answer["state"]["problem"]) == (False, "")
    assert [*answer["state"]["missing"].values()] == ["pictures/a.png", "pictures/b.png"]
    assert "there is no file" in editor.set("slides.one.image", "figures/typo.png")["error"]
    assert [*choose(editor, "a.png", b"a")["state"]["missing"]] == ["slides.two.image"]
    assert '"figures/a.png"' in file.read_text()
    assert '"pictures/b.png"' in file.read_text()
    (file.parent / "figures").rename(file.parent / "pictures")
    editor.until(lambda state: [*state["missing"]] == ["slides.one.image"])


def test_another_file_that_was_renamed_can_be_named_again(start, write, tmp_path):
    capture = shutil.copy(CONFIG / "captures/gpt2-tired.json", tmp_path / "old.json")
    editor = start('scenes = ["pronoun"]\npronoun.captures = ["old.json"]\n')
    capture.rename(tmp_path / "new.json")
    assert "old.json" in editor.set("seed", 2)["error"]
    assert change(editor, "pronoun.captures", value=["new.json"])["state"]["problem"] == ""


def test_a_picture_from_elsewhere_is_copied_and_replaces_no_file(start, file, write):
    write("mine", "photo.png")
    editor, large = start(file), bytes(2_000_000)
    assert "error" not in choose(editor, "photo.png", large)
    assert '"photo-2.png"' in file.read_text()
    copies = [(file.parent / name).read_bytes() for name in ("photo.png", "photo-2.png")]
    assert copies == [b"mine", large]


def test_a_picture_that_is_refused_leaves_nothing_behind(start, file):
    editor, before = start(file), sorted(file.parent.rglob("*"))
    for name in ("notes.txt", "scene.py", ".hidden.png", "pictures/c.png"):
        assert "not the name of a PNG" in choose(editor, name, b"x")["error"]
    assert "title" in choose(editor, "c.png", b"x", slide="three")["error"]
    assert (sorted(file.parent.rglob("*")), file.read_text()) == (before, LESSON)
