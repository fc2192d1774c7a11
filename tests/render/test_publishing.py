"""A publish happens wholly or not at all, wherever it is stopped."""

import itertools
import json
import os
from pathlib import Path

import pytest

from attnviz.errors import InputError, RenderError
from attnviz.store.files import checksum
from attnviz.store.ledger import LEDGER
from attnviz.store.output import Receipt, open_output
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


@pytest.mark.parametrize("failing", range(12))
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


def killed_before(move, folder, monkeypatch, edits=None):
    publish(folder, FIRST)
    for name, content in (edits or {}).items():
        (folder / name).write_bytes(content)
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
    @pytest.mark.parametrize("move", range(12))
    def test_the_next_run_puts_everything_back(self, tmp_path, monkeypatch, move):
        killed_before(move, tmp_path, monkeypatch)
        assert reopen(tmp_path) == FIRST
        publish(tmp_path, SECOND)
        assert contents(tmp_path) == SECOND

    def test_a_new_file_that_was_saved_since_is_kept(self, tmp_path, monkeypatch):
        killed_before(7, tmp_path, monkeypatch)
        (tmp_path / "transcript.md").write_text("mine")
        with pytest.raises(InputError, match="is in the way"):
            publish(tmp_path, SECOND)
        assert contents(tmp_path) == FIRST | {"transcript.md": b"mine"}

    def test_a_file_saved_where_an_old_one_belongs_is_set_aside(self, tmp_path, monkeypatch):
        killed_before(7, tmp_path, monkeypatch)
        (tmp_path / "lesson.mp4").write_text("mine")
        assert reopen(tmp_path) == FIRST | {"lesson.edited.mp4": b"mine"}

    @pytest.mark.parametrize("move", range(14))
    def test_an_edit_from_before_is_never_lost(self, tmp_path, monkeypatch, move):
        killed_before(move, tmp_path, monkeypatch, edits={"lesson.mp4": b"mine"})
        publish(tmp_path, SECOND)
        assert contents(tmp_path) == SECOND | {"lesson.edited.mp4": b"mine"}


def test_a_file_that_is_edited_after_a_run_has_read_it_is_still_kept(tmp_path):
    publish(tmp_path, FIRST)
    with open_output(tmp_path, print) as output:
        output.start_reading(output.stage("lesson.mp4", "video"))
        copied = Receipt(checksum(tmp_path / "gone.srt"), identity="another")
        assert output.keep_if_unchanged(output.stage("gone.srt", "video"), copied)  # both are read
        (tmp_path / "lesson.mp4").write_bytes(b"my own cut")
        output.stage("lesson.mp4", "video").write_bytes(b"new")
        output.publish(["video"])
    assert (tmp_path / "lesson.edited.mp4").read_bytes() == b"my own cut"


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


@pytest.fixture
def disk_that_ignores_case(tmp_path, monkeypatch):
    """As on Windows and macOS, a name leads to a file whatever its case."""

    def spelt_as_on_disk(path):
        if not isinstance(path, str | Path) or not Path(path).is_relative_to(tmp_path):
            return path
        found = tmp_path
        for part in Path(path).relative_to(tmp_path).parts:
            names = next(os.walk(found), (None, [], []))
            found /= {name.lower(): name for name in names[1] + names[2]}.get(part.lower(), part)
        return found

    def ignoring_case(call):
        return lambda *arguments, **options: call(*map(spelt_as_on_disk, arguments), **options)

    for name in ("stat", "lstat", "replace", "unlink"):
        monkeypatch.setattr(os, name, ignoring_case(getattr(os, name)))


@pytest.mark.parametrize("only", [(), ["intro"]])
def test_a_name_whose_case_has_changed(tmp_path, disk_that_ignores_case, only):
    publish(tmp_path, {"01-Intro.png": b"old"})
    assert (tmp_path / "01-intro.png").exists()
    with open_output(tmp_path, print) as output:
        output.stage("01-intro.png", "video", "intro").write_bytes(b"new")
        output.publish(["video"], only)
    assert contents(tmp_path) == {"01-intro.png": b"new"}
    assert list(json.loads((tmp_path / LEDGER).read_bytes())) == ["01-intro.png"]


def test_a_failure_takes_back_a_change_of_case(tmp_path, disk_that_ignores_case, monkeypatch):
    def fail(move):
        if move == 5:  # once the new file is in place
            raise PermissionError

    publish(tmp_path, {"01-Intro.png": b"old"})
    before_each_move(monkeypatch, fail)
    with pytest.raises(RenderError):
        publish(tmp_path, {"01-intro.png": b"new"})
    assert contents(tmp_path) == {"01-Intro.png": b"old"}


def test_where_case_matters_a_users_file_of_like_name_is_not_taken_for_ours(tmp_path):
    publish(tmp_path, {"01-Intro.png": b"old"})
    if (tmp_path / "01-intro.png").exists():
        pytest.skip("this disk ignores case")
    (tmp_path / "01-intro.png").write_text("mine")
    with pytest.raises(InputError, match="is in the way"):
        publish(tmp_path, {"01-intro.png": b"new"})
