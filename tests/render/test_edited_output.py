"""A file that was changed after attnviz wrote it is kept under another name, with a notice."""

import os
import shutil

import pytest
from pptx import Presentation

from attnviz.store.ledger import CHECKSUMS, LEDGER
from tests.lessons import ROOT, contents
from tests.render.test_publishing import publish

RELEASE = ROOT / "tests/release/0eb2061"
WELCOME = [RELEASE / "welcome.toml", "-q", "low", "-o", "out"]


def test_a_slide_added_in_powerpoint_survives(attnviz, tmp_path):
    command = ["slides", *WELCOME, "--still", "--format", "pptx"]
    attnviz(*command)
    deck = Presentation(tmp_path / "out/slides.pptx")
    deck.slides.add_slide(deck.slide_layouts[0])
    deck.save(tmp_path / "out/slides.pptx")

    said = attnviz(*command).stderr

    assert "slides.pptx was changed" in said and "slides.edited.pptx" in said
    assert len(Presentation(tmp_path / "out/slides.edited.pptx").slides) == 3
    assert len(Presentation(tmp_path / "out/slides.pptx").slides) == 2
    assert "was changed" not in attnviz(*command).stderr
    assert {*contents(tmp_path / "out")} == {"slides.pptx", "slides.edited.pptx"}


def test_an_edit_is_seen_whatever_its_size_and_time(tmp_path):
    publish(tmp_path, {"a.md": b"old"})
    before = (tmp_path / "a.md").stat()
    (tmp_path / "a.md").write_bytes(b"own")
    os.utime(tmp_path / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    publish(tmp_path, {"a.md": b"new"})
    assert contents(tmp_path) == {"a.md": b"new", "a.edited.md": b"own"}


def test_a_later_edit_does_not_replace_an_earlier_one(tmp_path):
    for edit in (b"first", b"second"):
        publish(tmp_path, {"a.md": b"ours"})
        (tmp_path / "a.md").write_bytes(edit)
    publish(tmp_path, {"b.md": b"ours"})  # a.md would now be removed, and not replaced
    assert contents(tmp_path) == {
        "b.md": b"ours",
        "a.edited.md": b"first",
        "a.edited-2.md": b"second",
    }


def test_a_folder_that_was_only_copied_has_no_edits(tmp_path):
    publish(tmp_path / "one", {"a.md": b"old", "b.md": b"old"})
    shutil.copytree(tmp_path / "one", tmp_path / "two", copy_function=shutil.copyfile)
    publish(tmp_path / "two", {"a.md": b"new"})
    assert contents(tmp_path / "two") == {"a.md": b"new"}


def test_with_damaged_checksums_the_old_files_are_kept(tmp_path):
    publish(tmp_path, {"a.md": b"old"})
    (tmp_path / CHECKSUMS).write_text("{")
    publish(tmp_path, {"a.md": b"new"})
    assert contents(tmp_path) == {"a.md": b"new", "earlier-output/a.md": b"old"}


class TestInAFolderOfRelease0eb2061:
    """It recorded no checksums."""

    @pytest.fixture
    def folder(self, tmp_path):
        folder = shutil.copytree(RELEASE / "output", tmp_path / "out")
        for path in folder.rglob("*"):
            os.utime(path, (1000, 1000))
        (folder / "transcript.md").write_text("mine")
        return folder

    def test_a_file_saved_after_the_last_run_is_named(self, attnviz, folder):
        assert "transcript.md was changed" in attnviz("render", *WELCOME).stderr
        assert (folder / "transcript.edited.md").read_text() == "mine"

    def test_an_edit_that_a_later_run_has_hidden_is_kept_too(self, attnviz, folder):
        os.utime(folder / LEDGER)  # as when that release went on to make slides
        before = contents(folder)
        assert "earlier-output" in attnviz("render", *WELCOME).stderr
        after = contents(folder)
        assert after["earlier-output/transcript.md"] == b"mine"
        assert {*before.values()} <= {*after.values()}

        assert "earlier" not in attnviz("render", *WELCOME, "--set", "title=New").stderr
        assert {*contents(folder)} == {*after}

    def test_a_copy_of_it_is_not_called_edited(self, attnviz, folder):
        for name in contents(folder):
            os.utime(folder / name)
        assert "was changed" not in attnviz("render", *WELCOME).stderr
        assert (folder / "earlier-output/transcript.md").read_text() == "mine"


def test_an_unchanged_video_stays_in_place_and_an_edited_one_is_made_again(attnviz, tmp_path):
    video = tmp_path / "out/lesson.mp4"
    attnviz("render", *WELCOME)
    ours, number_on_disk = video.read_bytes(), video.stat().st_ino
    attnviz("render", *WELCOME)
    assert video.stat().st_ino == number_on_disk

    video.write_bytes(b"trimmed by hand")
    assert "lesson.mp4 was changed" in attnviz("render", *WELCOME).stderr
    assert video.with_stem("lesson.edited").read_bytes() == b"trimmed by hand"
    assert video.read_bytes() == ours

    video.unlink()
    attnviz("render", *WELCOME)
    assert video.read_bytes() == ours
