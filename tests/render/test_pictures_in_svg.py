"""The pictures that an SVG links to or embeds count as part of it."""

import base64
import gzip
import struct
import zlib

import pytest
from PIL import Image

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.load import named_files
from attnviz.stage.widgets.svg_labels import with_plain_labels
from tests.render.test_own_slides import BLUE, PICTURE, RED


def svg_showing(address, element='<image width="4" height="4" xlink:href="{}"/>'):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 4 4">{element.format(address)}</svg>'
    ).encode()


def embedded(content, kind="image/png"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def png_claiming(width, height):
    """A PNG's header with no pixels after it, which is all that needs to be read."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + zlib.crc32(name + data).to_bytes(4)

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b"")


def test_a_new_linked_picture_is_drawn_and_watched(attnviz, write, tmp_path):
    write(svg_showing("photo.png"), "art.svg")
    lesson = write(PICTURE.format("art.svg"))
    for colour in (RED, BLUE):
        Image.new("RGB", (4, 4), colour).save(tmp_path / "photo.png")
        attnviz("slides", lesson, "-q", "low", "-o", "out")
        slide = Image.open(tmp_path / "out/slides/01-it-01-slide.png").convert("RGB")
        assert slide.getpixel((slide.width // 2, slide.height // 2)) == colour
    assert tmp_path / "photo.png" in named_files(lesson, Overrides())


HUGE = png_claiming(20_000, 20_000)
FILTER = '<filter id="f"><feImage href="{}"/></filter><rect width="4" height="4" filter="url(#f)"/>'
TOO_LARGE = {
    "by itself": HUGE,
    "linked": svg_showing("huge.png"),
    "embedded": svg_showing(embedded(HUGE)),
    "just over the limit": svg_showing(embedded(png_claiming(8001, 8000))),
    "loosely embedded": svg_showing(" DATA" + embedded(HUGE + b"x", "")[4:].rstrip("=")),
    "in a filter": svg_showing(embedded(HUGE), FILTER),
    "in an inner SVG": svg_showing(embedded(svg_showing(embedded(HUGE)), "image/svg+xml")),
    "compressed": gzip.compress(svg_showing(embedded(HUGE))),
}


@pytest.mark.parametrize("how", TOO_LARGE)
def test_too_many_pixels_are_refused_before_anything_is_drawn(write, how):
    write(HUGE, "huge.png")
    write(TOO_LARGE[how], "art.svg")
    with pytest.raises(InputError, match=r"slides\.it\.image: .*art\.svg.* 64 million pixels"):
        load_lesson(write(PICTURE.format("art.svg")))


def test_a_picture_at_the_limit_is_accepted(write):
    write(svg_showing(embedded(png_claiming(8000, 8000))), "art.svg")
    assert "it" in load_lesson(write(PICTURE.format("art.svg"))).pictures


HTML_LABEL = (
    '<rect width="4" height="4" fill="white"/><foreignObject width="4" height="4">'
    '<div xmlns="http://www.w3.org/1999/xhtml" style="font-size: 1px; color: rgb(220, 30, 30)">'
    "{}</div></foreignObject>"
)


def test_a_label_in_html_is_drawn(attnviz, write, tmp_path):
    write(svg_showing("Scores", HTML_LABEL), "art.svg")
    attnviz("slides", write(PICTURE.format("art.svg")), "-q", "low", "-o", "out")
    slide = Image.open(tmp_path / "out/slides/01-it-01-slide.png").convert("RGB")
    assert RED in {colour for _, colour in slide.getcolors(slide.width * slide.height)}


def test_html_that_is_more_than_a_label_is_refused(write):
    with pytest.raises(InputError, match="only a browser can draw"):
        with_plain_labels(write(svg_showing('<img src="a.png"/>', HTML_LABEL), "art.svg"))
