import av
from pptx import Presentation
from pypdf import PdfReader

from tests.lessons import OWN, own_scene

SCENE = own_scene("self.show(Table.of(self.matrix('w', (1, 2)) + self.matrix('given', (1, 2))))")
SCENE = f"from attnviz.lesson import Matrix, Section\n{SCENE}"
SCENE += "    class Settings(Section):\n        given: Matrix\n"


def test_every_output_is_tagged_with_the_language(attnviz, write, tmp_path):
    write(SCENE, "mine.py")
    write("0,5;1", "given.csv")
    lesson = write(f'language = "he-IL"\nmine.given = "given.csv"\n{OWN}')
    common = [lesson, "-q", "low", "-j", "1", "-o", "out"]
    assert "W in mine." in attnviz("render", *common).stderr  # drawn from the seed
    attnviz("slides", *common, "--still", "--format", "pdf", "--format", "pptx", "--format", "html")
    attnviz("worksheet", lesson, "--variants", "6", "-o", "out")  # which are joined from two parts
    out = tmp_path / "out"
    with av.open(out / "lesson.mp4") as video:
        assert {video.streams.video[0].language, video.streams.subtitles[0].language} == {"heb"}
    for name in ("slides.pdf", "worksheet.pdf"):
        assert PdfReader(out / name).root_object["/Lang"] == "he-IL"
    notes = Presentation(out / "slides.pptx").slides[0].notes_slide.element
    assert notes.xpath(".//a:rPr/@lang") == ["he-IL"]
    for page in ("index", "lab"):
        assert 'lang="he-IL" dir="rtl"' in (out / f"deck/{page}.html").read_text("utf-8")
    assert "[script.deck] for the HTML deck" in attnviz("check", lesson, "-j", "1").stderr
