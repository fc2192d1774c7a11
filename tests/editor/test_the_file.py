"""The lesson file is the only state, and the page and a text editor share it."""

import os
import socket
import stat
from pathlib import Path

import pytest

from attnviz.builtin import CONFIG
from attnviz.editor.changes import FieldChange, draft_of
from attnviz.editor.document import Conflict, Document
from attnviz.lesson import load_lesson
from tests.editor.servers import field_of, save_elsewhere, value_of

LESSON = """\
# Mine.
scenes = ["vectors"]
seed = 1 # lucky
pace = 1

[walkthrough]
sentence = "a cat sat"
follow = "cat"
"""


@pytest.fixture
def file(write):
    return write(LESSON)


@pytest.fixture
def editor(start, file):
    return start(file)


def test_a_change_is_saved_undone_and_redone(editor, file):
    assert "error" not in editor.set("seed", 2)
    assert file.read_text() == (new := LESSON.replace("seed = 1", "seed = 2"))
    assert editor.post("step", direction="undo")["state"]["undo"] is False
    assert file.read_text() == LESSON
    editor.post("step", direction="redo")
    assert file.read_text() == new


def test_bad_input_gets_the_command_lines_message_and_changes_nothing(editor, file, attnviz):
    answer = editor.set("pace", 9)
    assert (file.read_text(), answer["state"]["undo"]) == (LESSON, False)
    file.write_text(LESSON.replace("pace = 1", "pace = 9"))
    assert attnviz("trace", file, status=2).stderr == f"Error: {answer['error']}\n"


def test_a_save_from_elsewhere_appears_and_outlasts_a_change_and_its_undo(editor, file):
    epoch = editor.set("seed", 2)["state"]["epoch"]
    theirs = file.read_text().replace("pace = 1", "pace = 2 # theirs")
    assert value_of(save_elsewhere(editor, file, theirs), "pace") == "2"
    editor.post("edit", changes=[{"key": ["seed"], "value": 3}], epoch=epoch)
    assert file.read_text() == theirs.replace("seed = 2", "seed = 3")
    for _ in range(2):
        editor.post("step", direction="undo")
    assert file.read_text() == theirs.replace("seed = 2", "seed = 1")


def test_the_page_does_not_overwrite_a_value_that_it_has_not_seen(editor, file):
    epoch = editor.get()["epoch"]
    file.write_text(theirs := LESSON.replace("seed = 1", "seed = 50"))
    answer = editor.post("edit", changes=[{"key": ["seed"], "value": 2}], epoch=epoch)
    assert "seed was changed in the file meanwhile" in answer["error"]
    assert (file.read_text(), value_of(answer["state"], "seed")) == (theirs, "50")


def test_undo_does_not_overwrite_it_either(editor, file):
    editor.set("seed", 2)
    file.write_text(theirs := LESSON.replace("seed = 1", "seed = 50"))
    assert "seed was changed in the file since" in editor.post("step", direction="undo")["error"]
    assert file.read_text() == theirs


def test_a_save_while_a_change_is_checked_wins(file):
    document = Document(file)
    draft = draft_of(document, [FieldChange(key=("seed",), value=2)])
    file.write_text(theirs := LESSON + "causal = true\n")
    with pytest.raises(Conflict):
        document.save(draft)
    assert file.read_text() == theirs


def test_a_list_that_another_tab_has_changed_is_not_written_over_unseen(editor, file):
    def send(tab, names):
        changes = [{"key": ["walkthrough", "axes"], "value": names}]
        return editor.post("edit", changes=changes, epoch=epoch, tab=tab).get("error", "")

    epoch = editor.get()["epoch"]
    assert send("B", ["one", "two"]) == send("B", ["one", "three"]) == ""
    assert "changed in the file meanwhile" in send("A", ["up", "down"])
    assert '["one", "three"]' in file.read_text()


@pytest.mark.parametrize("broken", [LESSON + "causal = ", LESSON + "casual = true"])
def test_a_broken_file_is_reported_and_left_alone(editor, file, broken):
    state = save_elsewhere(editor, file, broken)
    assert (str(file) in state["problem"], value_of(state, "seed")) == (True, "1")
    assert "Mend the file" in editor.set("seed", 2)["error"]
    assert file.read_text() == broken
    assert save_elsewhere(editor, file, LESSON)["problem"] == ""


def test_a_save_that_fails_leaves_the_file_whole(editor, file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "could not be saved: No space left" in editor.set("seed", 2)["error"]
    assert ([*file.parent.iterdir()], file.read_text()) == ([file], LESSON)


def test_a_link_a_mode_and_notepads_habits_are_kept(start, write, tmp_path):
    content = ("\ufeff" + LESSON.replace("\n", "\r\n")).encode()
    (real := write(content, "real.toml")).chmod(0o640)
    (link := tmp_path / "link.toml").symlink_to(real)
    start(link).set("seed", 2)
    assert real.read_bytes() == content.replace(b"seed = 1", b"seed = 2")
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (True, 0o640)


def test_when_the_visible_chapter_goes_the_one_before_is_shown(editor):
    editor.set("scenes", ["vectors", "qkv", "mask", "order"])
    editor.post("look", chapter="mask", beat="")
    assert editor.set("drop", ["mask"])["state"]["focus"]["chapter"] == "mask"
    editor.set("drop", None)
    assert editor.set("scenes", ["vectors", "qkv", "order"])["state"]["focus"]["chapter"] == "qkv"


def test_only_what_the_seed_draws_is_said_to_be_drawn(start):
    editor = start('base = "transformer"\nscenes = ["mlp"]')
    assert field_of(editor.until(lambda it: it["groups"]["numbers"]), "seed")["idle"]
    state = editor.set("block.d_ff", 3)["state"]
    drawn = {name: {*field_of(state, f"block.{name}")["drawn"]} for name in ("w_o", "w_up", "b_up")}
    assert drawn == {"w_o": {False}, "w_up": {True}, "b_up": {False}}
    assert not field_of(state, "seed")["idle"]


def test_a_grid_shows_every_digit(editor):
    editor.set("walkthrough.heads", [{"w_q": [[0.1 + 0.2, 1], [1e-9, 2], [0, 3], [0, 4]]}])
    shown = value_of(editor.get(), "walkthrough.heads.1.w_q")
    assert shown[:2] == [["0.30000000000000004", "1"], ["1e-09", "2"]]


@pytest.mark.parametrize(
    ("given", "made", "base"),
    [
        ("short", "my-short.toml", "short"),
        (CONFIG / "lessons/seeded.toml", "my-seeded.toml", "seeded"),
        ("new/week6.toml", "new/week6.toml", "attention"),
    ],
)
def test_a_built_in_lesson_or_a_new_name_starts_a_file(attnviz, monkeypatch, given, made, base):
    opened = []
    monkeypatch.setattr("attnviz.editor.server.serve", lambda lesson, *_: opened.append(lesson))
    attnviz("edit", given)
    assert load_lesson(made).scenes == load_lesson(base).scenes
    Path(made).write_text("seed = 5")
    attnviz("edit", given)
    assert (opened, Path(made).read_text()) == ([Path(made)] * 2, "seed = 5")


def test_a_mistyped_name_or_a_taken_port_starts_none(attnviz, tmp_path):
    assert "ends in .toml" in attnviz("edit", "shrot", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in attnviz("edit", "--port", taken.getsockname()[1], status=2).stderr
    assert [*tmp_path.iterdir()] == []
