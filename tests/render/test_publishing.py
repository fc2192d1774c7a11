"""A publish happens wholly or not at all, wherever it is stopped."""

import itertools
import json
import os
from pathlib import Path

import pytest

from attnviz.errors import InputError, RenderError
from attnviz.store.output import LEDGER, open_output
from tests.lessons import contents

FIRST = {"lesson.mp4": b"old", "gone.srt": b"old"}
SECOND = {"lesson.mp4": b"new", "transcript.md": b"new", "chapters/01-a.mp4": b"new"}


def publish(folder, files):
    with open_output(folder, print) as output:
        for name, content in files.items():
            output.stage(name, "video").write_bytes(content)
        output.publish(["video"])


def reopen(folder):
    with open_output(folder, print):
        return contents(folder)


def before_each_move(monkeypatch, act):
    replace, moves = Path.replace, itertools.count()
    monkeypatch.setattr(Path, "replace", lambda *paths: (act(next(moves)), replace(*paths))[1])


@pytest.mark.parametrize("failing", range(10))
@pytest.mark.parametrize(
    ("fault", "raised"), [(PermissionError, RenderError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_a_move_that_fails_leaves_the_folder_as_it_was(
    tmp_path, monkeypatch, failing, fault, raised
):
    def fail(move):
        if move == failing:
            raise fault

    publish(tmp_path, FIRST)
    before_each_move(monkeypatch, fail)
    with pytest.raises(raised):
        publish(tmp_path, SECOND)
    assert contents(tmp_path) == FIRST
    assert not (tmp_path / "chapters").exists()
    (tmp_path / "transcript.md").write_text("mine")
    with pytest.raises(InputError, match=r"transcript\.md is in the way"):
        publish(tmp_path, SECOND)


def killed_before(move, folder, monkeypatch):
    publish(folder, FIRST)
    if (child := os.fork()) == 0:
        try:
            before_each_move(monkeypatch, lambda number: number == move and os._exit(9))
            publish(folder, SECOND)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.mark.skipif(os.name != "posix", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
class TestAfterAKill:
    @pytest.mark.parametrize("move", range(10))
    def test_the_next_run_puts_everything_back(self, tmp_path, monkeypatch, move):
        killed_before(move, tmp_path, monkeypatch)
        assert reopen(tmp_path) == FIRST
        publish(tmp_path, SECOND)
        assert contents(tmp_path) == SECOND

    @pytest.mark.parametrize("name", ["lesson.mp4", "transcript.md"])
    def test_a_file_saved_since_is_kept(self, tmp_path, monkeypatch, name):
        killed_before(7, tmp_path, monkeypatch)
        (tmp_path / name).write_text("mine")
        with pytest.raises(InputError, match="is in the way"):
            publish(tmp_path, SECOND)
        assert contents(tmp_path) == FIRST | {name: b"mine"}


def test_a_file_where_a_folder_must_go(tmp_path):
    publish(tmp_path, FIRST)
    (tmp_path / "chapters").write_text("mine")
    with pytest.raises(InputError, match="chapters is in the way"):
        publish(tmp_path, SECOND)
    assert contents(tmp_path) == FIRST | {"chapters": b"mine"}


def test_a_folder_where_one_of_our_files_was(tmp_path):
    publish(tmp_path, FIRST)
    (tmp_path / "gone.srt").unlink()
    (tmp_path / "gone.srt").mkdir()
    (tmp_path / "gone.srt/notes").write_text("mine")
    publish(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | {"gone.srt/notes": b"mine"}


@pytest.mark.parametrize(
    "damage",
    ["", '{"a": ["vid', "[1]", '{"a": 5}', "[" * 10**5, json.dumps({"../mine": ["video", None]})],
    ids=lambda damage: damage[:12],
)
def test_a_damaged_ledger_is_named(tmp_path, damage):
    publish(tmp_path, FIRST)
    (tmp_path / LEDGER).write_text(damage)
    with pytest.raises(InputError, match=r"written\.json is damaged"):
        reopen(tmp_path)
    assert contents(tmp_path) == FIRST


def test_a_loop_of_links_is_no_output_folder(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match=r"cannot be the output folder: .*symbolic links"):
        reopen(tmp_path / "loop")
