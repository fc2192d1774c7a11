import pypdfium2 as pdfium
import pytest

from attnviz.export.exercise import exercises
from attnviz.lesson import load_lesson


def pages(path):
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(path)]


def test_each_variant_is_a_page_with_its_own_answers(attnviz, tmp_path, monkeypatch):
    monkeypatch.setattr("attnviz.export.worksheet.SHEETS_AT_ONCE", 2)
    attnviz("worksheet", "--variants", 3, "-o", "out")
    lesson = load_lesson()
    sheets, answers = (pages(tmp_path / "out" / name) for name in ("worksheet.pdf", "answers.pdf"))
    runs = exercises(lesson.walkthrough, lesson.seed, 3)
    for number, (sheet, answer, run) in enumerate(zip(sheets, answers, runs, strict=True), 1):
        assert f"Sheet {number}" in sheet
        assert f"Sheet {number}" in answer
        for weight in run.head.weights[run.follow]:
            assert f"{weight:.3f}" in answer
            assert f"{weight:.3f}" not in sheet


def test_variants_differ_and_use_small_whole_numbers():
    lesson = load_lesson()
    runs = exercises(lesson.walkthrough, 1, 40)
    given = {(*run.x.flat, *(n for w in run.projections[0] for n in w.flat)) for run in runs}
    assert len(given) == 40
    assert {number for sheet in given for number in sheet} == {-1, 0, 1, 2}
    assert runs[0].passage == exercises(lesson.walkthrough, 1, 1)[0].passage
    assert runs[0].passage != exercises(lesson.walkthrough, 2, 1)[0].passage


@pytest.mark.parametrize("sentence", ["#901 $x$ <pad>", "alone", "a " + "W" * 200])
def test_any_sentence_fits_the_page_as_typed(attnviz, tmp_path, sentence):
    attnviz("worksheet", "--sentence", sentence, "-o", "out")
    (answers,) = pages(tmp_path / "out/answers.pdf")
    assert all(word[:12] in answers for word in sentence.split())
