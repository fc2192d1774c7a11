"""The handout, read back from its PDF."""

import re

import numpy as np
import pypdfium2 as pdfium
import pytest
import tomli_w
from PIL import Image

from attnviz.export.decks.handout import on_white
from attnviz.lesson import Overrides, load_lesson
from tests.lessons import MARKUP, OWN, own_scene

HANDOUT = ("--format", "handout", "-q", "low", "-o", "out")


def lesson_of(*narrations, **settings):
    slides = {
        f"s{number}": {"title": "A title", "bullets": ["A point"], "narration": narration}
        for number, narration in enumerate(narrations)
    }
    return tomli_w.dumps({"scenes": list(slides), "slides": slides, **settings})


def texts(path):
    pages = pdfium.PdfDocument(path)
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pages]


def test_slides_are_numbered_several_to_a_page_and_each_has_its_narration(attnviz, write):
    said = [MARKUP, *(f"Now {letter} is said." for letter in "bcdefgh")]
    attnviz("slides", write(lesson_of(*said, title=MARKUP)), *HANDOUT)
    pages = texts("out/handout.pdf")
    numbers = [re.findall(r"(\d+) A title", page) for page in pages]
    assert numbers == [["1", "2", "3"], ["4", "5", "6", "7"], ["8"]]
    for number, narration in enumerate(said, 1):
        assert f"{number} A title {narration}" in " ".join(pages)
    assert pages[0].startswith(MARKUP)
    marks = pdfium.PdfDocument("out/handout.pdf").get_toc()
    assert [mark.get_dest().get_index() for mark in marks] == [0, 0, 0, 1, 1, 1, 1, 2]


@pytest.mark.parametrize("theme", [{"base": "dark"}, {"base": "light", "background": "#f0e0c0"}])
def test_the_slides_are_dark_on_white_and_other_formats_keep_the_theme(attnviz, write, theme):
    attnviz("slides", write(lesson_of("Said.", theme=theme)), "--format", "png", *HANDOUT)
    page = np.array(pdfium.PdfDocument("out/handout.pdf")[0].render(scale=4).to_pil().convert("L"))
    slide = page[340:900, 160:1350]  # inside the first slide's frame
    assert (slide == 255).mean() > 0.95
    assert slide.min() < 60
    assert Image.open("out/slides/01-s0-01-slide.png").convert("L").getpixel((5, 200)) < 240


def test_a_scenes_own_colours_are_the_light_ones_too(write):
    write(own_scene(""), "mine.py")
    write('[colours]\ngate = { dark = "#ffd75e", light = "#7a5c00" }', "mine.script.toml")
    printed = on_white(load_lesson(path := write(OWN)))
    assert printed.colours == {"mine": {"gate": "#7a5c00"}}
    assert printed == load_lesson(path, Overrides(settings=["theme.base='light'"]))


def test_a_narration_longer_than_a_page_is_whole_in_a_chapters_handout(attnviz, write):
    wide = "W" * 11
    attnviz("slides", write(lesson_of("Short.", f"{wide} " * 80)), "--scene", "s1", *HANDOUT)
    pages = texts("out/chapters/02-s1-handout.pdf")
    assert len(pages) > 1
    assert " ".join(pages).count(wide) == 80
