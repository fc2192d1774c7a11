"""Nothing is lost, and nothing old is passed off as new."""

import pytest
from pptx import Presentation
from pypdfium2 import PdfDocument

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
    assert listed == [
        f"slides/01-heads-{n}.png"
        for n in ("01-why", "02-second", "03-weights", "05-pushes", "06-join", "07-mix")
    ]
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
    assert "not made again" in slides("--scene", "heads", "--theme", "light").stderr
    after = contents(tmp_path / "out")
    assert {name for name in before if after[name] != before[name]} == {
        name for name in before if "02-heads" in name
    }


def test_with_scene_the_list_of_slides_never_names_a_file_that_is_gone(slides, tmp_path):
    slides()
    said = slides("--scene", "heads", "--set", 'scenes=["heads"]').stderr
    assert "slides.json listed files that are gone" in said
    assert "slides.json" not in contents(tmp_path / "out")


def test_with_scene_the_chapter_gets_decks_of_its_own(slides, tmp_path):
    decks = ("--still", "--format", "pdf", "--format", "pptx", "--format", "html")
    slides(*decks)
    whole = contents(tmp_path / "out")
    slides(*decks, "--scene", "heads")
    assert whole.items() < contents(tmp_path / "out").items()
    slides(*decks)
    chapters = tmp_path / "out/chapters"
    assert len(Presentation(chapters / "02-heads.pptx").slides) == 7
    assert len(PdfDocument(chapters / "02-heads.pdf")) == 7
    assert len(list(chapters.glob("02-heads/media/*"))) == 7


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
