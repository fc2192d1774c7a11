"""What the commands do to files: they overwrite only their own kind, and name a file that fails."""

import json
import os
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from attnviz.cli.targets import CAPTURE, CLIPS, SENSES, Target
from attnviz.errors import InputError
from tests.lessons import ROOT, contents, own_scene
from tests.render.test_recordings import record

RELEASE = ROOT / "tests/release/0eb2061"
WELCOME = [RELEASE / "welcome.toml", "-q", "low"]
LESSON = 'title = "Weeks of work"\n'
COMMANDS = {
    "capture": [
        "capture",
        "no-such-model",
        "cat",
        "--layer",
        "0",
        "--head",
        "0",
        "--follow",
        "cat",
        "-o",
    ],
    "senses": [
        "senses",
        "no-such-model",
        "a",
        "a",
        "--follow",
        "a",
        "--sense",
        "x=b,c",
        "--sense",
        "y=d,e",
        "-o",
    ],
    "inspect": ["inspect", "no-such-model", "a cat", "-o"],
    "clip": ["clip", "--scene", "order", "-o"],
    "init": ["init"],
    "render": ["render", *WELCOME, "-o"],
    "slides": ["slides", *WELCOME, "-o"],
    "worksheet": ["worksheet", "-o"],
}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_overwrites_a_lesson(attnviz, write, command):
    lesson = write(LESSON, "lesson.gif" if command == "clip" else "lesson.toml")
    assert lesson.name in attnviz(*COMMANDS[command], lesson, status=2).stderr
    assert lesson.read_text() == LESSON


@pytest.mark.parametrize("kind", [CAPTURE, SENSES, *CLIPS.values()], ids=lambda kind: kind.name)
def test_a_file_is_replaced_only_by_its_own_kind(kind, write, tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "gif", "GIF")
    Image.new("RGB", (1, 1)).save(tmp_path / "webp", "WEBP")
    examples = {
        CAPTURE: RELEASE / "capture.json",
        SENSES: RELEASE / "senses.json",
        CLIPS["gif"]: tmp_path / "gif",
        CLIPS["webp"]: tmp_path / "webp",
        CLIPS["mp4"]: RELEASE / "output/lesson.mp4",
    }
    for own in (examples.pop(kind).read_bytes(), b""):
        Target(path := write(own, "old"), kind).write(b"new")
        assert path.read_bytes() == b"new"
    for other in (*examples.values(), RELEASE / "output/video.json"):
        with pytest.raises(InputError, match=f"is not {kind.name}"):
            Target(write(other.read_bytes(), "old"), kind)


def test_a_file_that_appears_during_the_work_is_left_alone(write, tmp_path):
    target = Target(tmp_path / "lesson.toml", CAPTURE)
    lesson = write(LESSON)
    with pytest.raises(InputError, match="exists already"):
        target.write(b"{}")
    assert lesson.read_text() == LESSON


@contextmanager
def room_for(size):
    """Writing more than this to any file fails, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("command", "room", "file"),
    [
        (["init", "mine.toml"], 100, "mine.toml"),
        (["render", *WELCOME, "-o", "out"], 100_000, "out/video.json"),
        (["slides", *WELCOME, "-o", "out"], 100_000, "out/slides.json"),
        (["worksheet", "-o", "out"], 5_000, "out/worksheet.pdf"),
    ],
)
def test_a_full_disk_names_the_file_and_leaves_no_part_of_it(
    attnviz, tmp_path, command, room, file
):
    with room_for(room):
        said = attnviz(*command, status=1).stderr
    assert str(Path(file)) in said and "File too large" in said
    assert contents(tmp_path) == {}


def test_no_published_file_shows_where_it_was_made(attnviz, tmp_path):
    home = tmp_path / "my-private-name"
    (home / "fonts").mkdir(parents=True)
    Image.new("RGB", (8, 8), "red").save(home / "photo.png")
    record(home / "take.wav", 0.3)
    (home / "voice.onnx").touch()
    (home / "table.csv").write_text("1,2\n3,4\n")
    settings = "    class Settings(Section):\n        table: str\n"
    (home / "mine.py").write_text("from attnviz.lesson import Section\n" + own_scene("") + settings)
    capture = json.loads((RELEASE / "capture.json").read_bytes()) | {"model": str(home / "model")}
    (home / "capture.json").write_text(json.dumps(capture))
    (home / "lesson.toml").write_text(
        'scenes = ["photo", "mine.py:Mine"]\npace = 4\nlogo = "photo.png"\nvoice = "voice.onnx"\n'
        'theme.font_folder = "fonts"\nmine.table = "table.csv"\nscript.mine.only.caption = "Hi."\n'
        'pronoun.captures = ["capture.json"]\nwalkthrough.sentence = "cd /usr/bin"\n'
        'slides.photo = { title = "Photo", image = "photo.png", audio = "take.wav" }\n'
    )
    lesson, formats = home / "lesson.toml", ["png", "svg", "pdf", "pptx", "html", "md"]
    attnviz("render", lesson, "-q", "low", "-o", home / "out")
    attnviz("slides", lesson, "-q", "low", "-o", home / "out", *(f"--format={f}" for f in formats))
    attnviz("worksheet", lesson, "-o", home / "out", "--format=pdf", "--format=moodle")

    published = {path: path.read_bytes() for path in home.glob("out/**/*") if path.is_file()}
    with zipfile.ZipFile(home / "out/slides.pptx") as deck:
        published |= {name: deck.read(name) for name in deck.namelist()}
    for private in (home.name, os.fspath(ROOT)):
        assert [name for name, content in published.items() if private.encode() in content] == []
    described = json.loads((home / "out/video.json").read_bytes())["lesson"]
    assert described["recordings"] == {"photo": {"slide": "take.wav"}}
    assert described["walkthrough"]["tokens"] == ["cd", "/usr/bin"]
