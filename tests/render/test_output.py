"""Nothing is lost, and nothing old is passed off as new."""

import pytest

from tests.lessons import OWN, SHORT, beats_in, contents, own_scene


@pytest.fixture
def slides(attnviz, write):
    lesson = write(SHORT)
    return lambda *more, **expect: attnviz(
        "slides", lesson, "-q", "low", "-o", "out", *more, **expect
    )


def test_old_slides_go_and_the_lecturers_files_stay(slides, tmp_path):
    slides()
    (tmp_path / "out/slides/01-order-99-mine.png").write_text("mine")
    slides("--set", 'scenes=["heads"]', "--set", "script.heads.outputs.skip=true")
    listed = [beat["file"] for beat in beats_in(tmp_path / "out/slides.json")]
    assert listed == [f"slides/01-heads-{n}.png" for n in ("01-second", "02-weights", "04-join")]
    others = {"slides.json", "contact-sheet.png", "slides/01-order-99-mine.png"}
    assert set(contents(tmp_path / "out")) == {*listed, *others}


def test_a_file_in_the_way_is_never_replaced(slides, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/slides.json").write_text("mine")
    assert "slides.json is in the way" in slides(status=2).stderr
    assert contents(tmp_path / "out") == {"slides.json": b"mine"}


def test_with_scene_only_that_chapter_is_replaced(slides, tmp_path):
    slides()
    before = contents(tmp_path / "out")
    assert "left as they were" in slides("--scene", "heads", "--theme", "light").stderr
    after = contents(tmp_path / "out")
    assert {name for name in before if after[name] != before[name]} == {
        name for name in before if "02-heads" in name
    }


def test_with_scene_a_whole_deck_is_not_made_and_it_says_so(slides, tmp_path):
    assert "No pdf is made with --scene" in slides("--scene", "heads", "--format", "pdf").stderr
    assert contents(tmp_path / "out") == {}


@pytest.mark.parametrize(
    ("body", "status", "phrase"),
    [
        ("1 / 0", 1, "ZeroDivisionError"),
        ("raise OSError(28, 'No space left on device')", 1, "No space left"),
        ("self.beat('second')", 2, "[script.mine.second]"),
    ],
)
def test_a_failing_scene_leaves_earlier_output(attnviz, write, tmp_path, body, status, phrase):
    write(own_scene(""), "mine.py")
    attnviz("slides", write(OWN), "-q", "low")
    before = contents(tmp_path / "renders/lesson")
    write(own_scene(body), "mine.py")
    assert phrase in attnviz("slides", write(OWN), "-q", "low", status=status).stderr
    assert contents(tmp_path / "renders/lesson") == before
