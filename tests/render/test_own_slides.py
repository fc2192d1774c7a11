"""[slides.NAME] and the title slide."""

import json

import av
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from pptx import Presentation

from attnviz.lesson import load_lesson
from tests.lessons import MARKUP, beats_in, frames_of
from tests.playing import beats_of

RED, BLUE = (220, 30, 30), (30, 30, 220)
PICTURE = 'scenes = ["it"]\npace = 4\n[slides.it]\ntitle = "T"\nalt = "Flag"\nimage = "{}"\n'
LINE_ART = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3">'
    '<path d="M1 1H3" stroke="{}" stroke-width="0.1"/></svg>'
)


def flag(path, **options):
    """Red over blue."""
    image = Image.new("RGB", (90, 60), BLUE)
    image.paste(RED, (0, 0, 90, 30))
    image.save(path, **options)


def at(image, x, y):
    return image.convert("RGB").getpixel((image.width * x, image.height * y))


def test_every_output_has_the_picture_and_the_credits(attnviz, write, tmp_path):
    flag(tmp_path / "flag.png")
    credits = f'author = {json.dumps(MARKUP)}\ncourse = "Nets $5"\n'
    lesson, out = write(credits + PICTURE.format("flag.png")), tmp_path / "out"
    formats = [f"--format={name}" for name in ("png", "pdf", "pptx", "html")]
    assert "warning" not in attnviz("slides", lesson, "-q", "low", "-o", out, *formats).stderr
    attnviz("render", lesson, "-q", "low", "-o", out, "--set", "pace=1.5")
    title, slide = beats_in(out / "slides.json")
    assert {MARKUP, "Nets $5"} <= set(title["texts"])

    pdf, frames = pypdfium2.PdfDocument(out / "slides.pdf"), list(frames_of(out / "lesson.mp4"))
    for image in (Image.open(out / slide["file"]), pdf[1].render().to_pil(), frames[-1].to_image()):
        assert [*at(image, 0.5, 0.3), *at(image, 0.5, 0.8)] == pytest.approx(RED + BLUE, abs=6)
    reds = {at(frame.to_image(), 0.75, 0.2)[0] for frame in frames[-60:]}
    assert any(50 < red < 190 for red in reds)  # it fades in

    deck = Presentation(out / "slides.pptx")
    with av.open(out / "lesson.mp4") as video:
        assert (video.metadata["artist"], video.metadata["album"]) == (MARKUP, "Nets $5")
    assert (pdf.get_metadata_value("Author"), deck.core_properties.author) == (MARKUP, MARKUP)
    assert pdf.get_metadata_value("Subject") == deck.core_properties.subject == "Nets $5"
    assert deck.slides[1].element.xpath(".//p:cNvPr/@descr") == ["T. Flag"]
    assert 'name="author" content="&lt;/script&gt;' in (out / "deck/index.html").read_text("utf-8")


def test_a_photograph_is_turned_as_its_camera_says_and_follows_its_file(attnviz, write, tmp_path):
    def top():
        attnviz("slides", write(PICTURE.format("a.JPG")), "-q", "low", "-o", "out")
        return at(Image.open(tmp_path / "out/slides/01-it-01-slide.png"), 0.5, 0.3)

    flag(tmp_path / "a.JPG")
    assert top() == pytest.approx(RED, abs=9)
    (upside_down := Image.Exif())[274] = 3
    flag(tmp_path / "a.JPG", exif=upside_down)
    assert top() == pytest.approx(BLUE, abs=9)


@pytest.mark.parametrize(("ink", "on_a_card"), [("black", True), ("white", False)])
def test_line_art_is_never_lost_on_the_background(attnviz, write, tmp_path, ink, on_a_card):
    write(LINE_ART.format(ink), "art.svg")
    attnviz("slides", write(PICTURE.format("art.svg")), "-q", "low", "-o", "out")
    paper = at(Image.open(tmp_path / "out/slides/01-it-01-slide.png"), 0.5, 0.7)
    assert (paper == (255, 255, 255)) == on_a_card


def test_bullets_arrive_as_they_are_said(attnviz, write, tmp_path):
    bullets = ["First comes a point that takes quite a long while to say.", "(Second)", "Third?"]
    lesson = write(f'scenes = ["it"]\n[slides.it]\ntitle = "T"\nbullets = {json.dumps(bullets)}')
    attnviz("render", lesson, "-q", "low", "-o", "out")
    frames = [it.to_ndarray(format="gray")[70:] for it in frames_of(tmp_path / "out/lesson.mp4")]
    rows = [np.count_nonzero(frame.max(axis=1) > 200) for frame in frames]
    second = round(len(bullets[0]) / 15 * 15)  # letters a second, and frames a second
    assert 0 < rows[25] == pytest.approx(rows[second], abs=1)
    assert rows[second] + 8 < rows[second + 20] < rows[-1] - 8


def test_a_slide_is_audited_and_may_take_a_chapters_name(write):
    def slide(count):
        bullets = json.dumps(["A point that goes on and on. " * count] * 10)
        text = f'scenes = ["mask"]\n[slides.mask]\ntitle = "T"\nbullets = {bullets}'
        return beats_of(load_lesson(write(text)), "mask")["slide"]

    assert slide(2).faults == []
    assert any("outside the safe area" in fault for fault in slide(30).faults)


def test_the_title_slide_can_be_moved_or_dropped(write):
    def scenes(text):
        return load_lesson(write(f'course = "Nets"\n{text}')).scenes

    assert scenes('scenes = ["mask"]') == ["title", "mask"]
    assert scenes('scenes = ["mask", "title"]') == ["mask", "title"]
    assert scenes('scenes = ["mask"]\ndrop = ["title"]') == ["mask"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PICTURE.format("none.png"), "slides.it.image: there is no file"),
        (PICTURE.format("lesson.toml"), "is not a PNG, JPEG or SVG picture"),
        ('logo = "none.svg"', "logo: there is no file"),
        ('[slides.it]\nbullets = ["a"]', "slides.it.title: this is missing"),
        ('[slides.it]\ntitle = "T"\nbullet = ["a"]', "Did you mean “bullets”"),
        ('[slides.it]\ntitle = "T"\nbullets = ["$x"]', "slides.it.bullets.1: unknown placeholder"),
        ('[slides."a/b"]\ntitle = "T"', "needs a name"),
    ],
)
def test_mistakes(attnviz, write, text, message):
    assert message in attnviz("check", write(text), status=2).stderr


def test_a_slide_that_is_not_placed_gets_a_notice(attnviz, write):
    assert 'Put "it" in `scenes`' in attnviz("trace", write('slides.it.title = "T"')).stderr


def test_only_marked_symbols_are_renamed_and_a_formula_needs_no_marks(write):
    slide = '[slides.it]\ntitle = "T"\nbullets = ["Plan A", "{weight:A}"]\nformula = "A = d_k"'
    lesson = load_lesson(write(f'scenes = ["it"]\nnotation.weights = "α"\n{slide}'))
    assert {"Plan A", "α", "α = d_k"} <= set(beats_of(lesson, "it")["slide"].texts)


def test_latex_that_cannot_be_read_is_pointed_at_once(attnviz, write):
    lesson = write("scenes = ['it']\n[slides.it]\ntitle = 'T'\nformula = '\\foo{x}'")
    assert attnviz("trace", lesson).stderr.count("slides.it.formula") == 1
