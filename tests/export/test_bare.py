"""--bare: each figure alone, cropped, on a clear ground."""

from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageFilter

from tests.lessons import OWN, WEIGHTS, beats_in, contents, own_scene, psnr

FIGURES = {
    "marks": WEIGHTS,
    "photograph": "import manim, numpy\n"
    "self.add(manim.ImageMobject(numpy.full((4, 4, 3), 200, 'u1')).set(height=2).shift((3, 1, 0)))",
}
FORMATS = ["--format=png", "--format=svg", "--format=pdf"]


def on(ground, figure):
    flat = Image.alpha_composite(Image.new("RGBA", figure.size, ground), figure)
    return flat.convert("RGB").filter(ImageFilter.GaussianBlur(1.5))


@pytest.mark.parametrize("kind", FIGURES)
def test_it_is_the_slides_figure_and_nothing_else(attnviz, write, tmp_path, kind):
    write(own_scene(FIGURES[kind]), "mine.py")
    attnviz("slides", write(OWN), "-q", "low", "-o", "whole")
    said = attnviz("slides", write(OWN), "-q", "low", "-o", "bare", "--bare", *FORMATS).stderr
    assert "--theme light" in said
    (beat,) = beats_in(tmp_path / "bare/slides.json")
    whole, figure = (Image.open(tmp_path / it / beat["file"]) for it in ("whole", "bare"))
    assert "Mine." not in beat["texts"]

    left, top, right, bottom = figure.getchannel("A").getbbox()
    assert all(3 <= gap <= 9 for gap in (left, top, figure.width - right, figure.height - bottom))
    ground = whole.getpixel((0, 0))
    stage = whole.crop((0, 40, whole.width, 412))  # between the title and the caption
    rows, columns = np.nonzero((np.asarray(stage) != ground).any(axis=2))
    x, y = columns.min() - left, rows.min() - top
    there = stage.crop((x, y, x + figure.width, y + figure.height)).convert("RGBA")
    assert psnr(on(ground, figure), on(ground, there)) > 45

    (page,) = pdfium.PdfDocument(tmp_path / "bare/slides.pdf")
    svg = ElementTree.parse((tmp_path / "bare" / beat["file"]).with_suffix(".svg")).getroot()
    size = [float(it) for it in svg.get("viewBox").split()[2:]]
    assert [it * whole.width / 1920 for it in size] == pytest.approx(figure.size, abs=4)
    assert [2 * it for it in page.get_size()] == pytest.approx(size)
    printed = page.render(scale=2, fill_color=(0, 0, 0, 0)).to_pil()  # it is made of the SVG
    assert printed.getpixel((0, 0))[3] == 0
    cut = [it.crop(it.getchannel("A").getbbox()) for it in (printed, figure)]
    assert psnr(on("blue", cut[0].resize(cut[1].size)), on("blue", cut[1])) > 25
    assert "Mine." not in page.get_textpage().get_text_range()


def test_slides_of_nothing_but_words_are_left_out(attnviz, write, tmp_path):
    lesson = write('scenes = ["a", "b"]\nslides.a.title = "A"\nslides.b = {title="B", formula="x"}')
    common = [lesson, "--bare", "--theme=light", "-q", "low", "-o", "out"]
    said = attnviz("slides", *common).stderr
    assert "leaves nothing of them: a.slide." in said and "--theme" not in said
    before = contents(tmp_path / "out")
    assert [name for name in before if name.startswith("slides/")] == ["slides/02-b-01-slide.png"]
    assert "only words" in attnviz("slides", *common, "--scene=a", status=2).stderr
    assert contents(tmp_path / "out") == before
