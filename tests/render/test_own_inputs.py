"""An own scene is played again whenever the disk would tell it something new, and only then."""

import os
import sys

import click
import pytest

from attnviz.cli import watch
from attnviz.lesson import load_lesson
from attnviz.render import check_lesson
from tests.lessons import OWN, own_scene

pytestmark = pytest.mark.usefixtures("no_workers")
IMPORTS = "import glob, importlib.util, os\nfrom pathlib import Path\n"


@pytest.fixture
def play(write):
    lesson = write(OWN)
    return lambda: check_lesson(load_lesson(lesson))


@pytest.mark.parametrize(
    ("test", "appears"),
    [
        ("glob.glob('data/*.csv')", "data/a.csv"),
        ("list(Path('data').rglob('*.csv'))", "data/deep/a.csv"),
        ("'a.csv' in os.listdir()", "a.csv"),
        ("Path('a.csv').exists()", "a.csv"),
        ("os.path.isfile('data/a.csv')", "data/a.csv"),
        ("importlib.util.find_spec('optional')", "optional.py"),
    ],
)
def test_a_file_that_appears(play, write, tmp_path, test, appears):
    (tmp_path / "data/deep").mkdir(parents=True)
    write(own_scene(f"{IMPORTS}self.open_on(Text('found' if {test} else 'none'))"), "mine.py")
    assert "none" in play().beats[0].texts
    assert play().reused == ["mine"]
    write("", appears)
    assert "found" in play().beats[0].texts


def test_files_that_it_never_asked_about_do_not_matter(play, write):
    write("", "helper.py")
    write(own_scene(f"{IMPORTS}import helper\nPath(__file__).resolve()"), "mine.py")
    play()
    write("", "notes.txt")
    assert play().reused == ["mine"]


def test_in_a_folder_that_is_the_virtual_environment(play, write, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    write(own_scene("import helper\nself.open_on(Text(helper.WORD))"), "mine.py")
    for word in ("one", "three"):
        write(f"WORD = {word!r}", "helper.py")
        assert word in play().beats[0].texts


def test_a_helper_in_a_plain_folder_is_imported_afresh(play, write, tmp_path):
    (tmp_path / "parts").mkdir()
    write(own_scene("from parts import helper\nself.open_on(Text(helper.WORD))"), "mine.py")
    for word in ("one", "three"):
        write(f"WORD = {word!r}", "parts/helper.py")
        assert word in play().beats[0].texts


def test_watching_starts_anew_when_attnviz_itself_changes(write, monkeypatch):
    names = {path.name for path in watch._program()}
    assert {"softmax.py", "softmax.toml", "worksheet.typ"} <= names
    wording = write("old", "softmax.toml")
    monkeypatch.setattr(watch, "_program", lambda: [wording])
    command, closed = click.Context(click.Command("slides")), []
    command.call_on_close(lambda: closed.append("workers"))
    monkeypatch.setattr(os, "execv", lambda program, arguments: sys.exit(f"{closed} {program}"))

    def run():
        wording.write_text("reworded")
        return []

    with command, pytest.raises(SystemExit, match=r"workers.*python"):
        watch.watch(list, run)
