import io
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2 as pdfium
import pytest
import typst
from av.video.reformatter import Colorspace
from PIL import Image, ImageFilter
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

from tests.lessons import MARKUP, OWN, SHORT, beats_in, contents, frames_of, own_scene, psnr


def assert_looks_like(page, path):
    """Two renderers smooth edges differently, so both pictures are blurred a little."""
    still = Image.open(path)
    drawn = page.render(scale=2).to_pil().convert("RGB").resize(still.size, Image.Resampling.BOX)
    assert psnr(*(each.filter(ImageFilter.GaussianBlur(1.5)) for each in (drawn, still))) > 35


def test_the_pdf_is_vector_drawing_that_looks_like_the_pictures(decks):
    pdf = pdfium.PdfDocument(decks / "slides.pdf")
    for page, beat in zip(pdf, beats_in(decks / "slides.json"), strict=True):
        assert pdfium.raw.FPDF_PAGEOBJ_IMAGE not in {thing.type for thing in page.get_objects()}
        assert_looks_like(page, decks / beat["file"])


def test_the_pdf_has_a_title_bookmarks_and_text(decks):
    pdf = pdfium.PdfDocument(decks / "slides.pdf")
    marks = [(mark.get_title(), mark.get_dest().get_index()) for mark in pdf.get_toc()]
    assert pdf.get_metadata_value("Title") == MARKUP
    assert marks == [(MARKUP, 0), ("The causal mask", 5)]
    for page, beat in zip(pdf, beats_in(decks / "slides.json"), strict=True):
        text = "".join(page.get_textpage().get_text_range().split())
        assert [each for each in beat["texts"] if "".join(each.split()) not in text] == []


def test_each_picture_has_an_svg_of_paths_that_looks_like_it(decks):
    for beat in beats_in(decks / "slides.json"):
        svg = Path(beat["file"]).with_suffix(".svg")
        drawing = ElementTree.parse(decks / svg)
        assert drawing.find(".//{*}image") is None
        page = f'#set page(width: 960pt, height: 540pt, margin: 0pt)\n#image("{svg.as_posix()}")'
        pdf = pdfium.PdfDocument(typst.compile(page.encode(), root=decks))
        assert_looks_like(pdf[0], decks / beat["file"])


def test_an_own_scenes_image_reaches_the_pdf(attnviz, write, tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "photo.png")
    write(
        own_scene("import manim\nself.add(manim.ImageMobject('photo.png').set(height=4))"),
        "mine.py",
    )
    attnviz("slides", write(OWN), "-q", "low", "--format", "pdf", "--format", "png", "-o", "out")
    picture = tmp_path / "out/slides/01-mine-01-only.png"
    assert Image.open(picture).getpixel((427, 240)) == (255, 0, 0)
    assert_looks_like(pdfium.PdfDocument(tmp_path / "out/slides.pdf")[0], picture)


def test_powerpoint_lists_its_notes_master(decks):
    deck = Presentation(decks / "slides.pptx")
    order = [element.tag.partition("}")[2] for element in deck.element]
    assert order[:3] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst"]
    (link,) = deck.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")
    assert deck.part.related_part(link) is deck.notes_master.part


def test_powerpoint(decks):
    deck = Presentation(decks / "slides.pptx")
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert deck.slides[0].shapes.title.text == f"{MARKUP} (1)"
    for slide, beat in zip(deck.slides, beats_in(decks / "slides.json"), strict=True):
        movie, still = slide.shapes[-1], decks / beat["file"]
        assert slide.notes_slide.notes_text_frame.text == beat["narration"]
        assert beat["caption"] in movie.element.xpath(".//p:cNvPr/@descr")[0]
        assert slide.element.xpath(".//p:video//p:cond/@delay") == ["0"]
        assert movie.poster_frame.blob == still.read_bytes()
        clip = slide.part.related_part(movie.element.xpath(".//a:videoFile/@r:link")[0]).blob
        first, *_, last = frames_of(io.BytesIO(clip))
        first, last = (
            f.to_image(src_colorspace=Colorspace.ITU709).convert("L") for f in (first, last)
        )
        assert psnr(last, Image.open(still).convert("L")) > 40 > psnr(first, last)


def test_still_decks_hold_pictures_only(attnviz, write, tmp_path):
    formats = ["--format", "pptx", "--format", "html"]
    attnviz("slides", write(SHORT), "-q", "low", "--still", *formats, "-o", "out")
    slides = Presentation(tmp_path / "out/slides.pptx").slides
    assert [slide.shapes[-1].shape_type for slide in slides] == [MSO_SHAPE_TYPE.PICTURE] * 9
    assert not [name for name in contents(tmp_path / "out") if name.endswith(".mp4")]
