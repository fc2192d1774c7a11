from pathlib import Path
from xml.etree import ElementTree

import pypdfium2 as pdfium
import typst
from PIL import Image, ImageFilter

from tests.lessons import MARKUP, OWN, beats_in, own_scene, psnr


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
    assert marks == [(MARKUP, 0), ("The causal mask", 2)]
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
