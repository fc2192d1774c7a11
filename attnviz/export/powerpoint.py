"""The slides as a PowerPoint file, in which each plays its animation and then stays."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu

from attnviz.export.slide import Slide
from attnviz.lesson.model import Lesson
from attnviz.notation.conventions import Conventions

WIDTH, HEIGHT = Emu(12_192_000), Emu(6_858_000)
TITLE_ONLY = 5  # the layout's place in python-pptx's template
LONGEST_PROPERTY = 255


def write_powerpoint(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    deck = _widescreen()
    properties = deck.core_properties
    properties.title = lesson.title[:LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = lesson.author[:LONGEST_PROPERTY]
    properties.subject, properties.comments = lesson.course[:LONGEST_PROPERTY], ""
    properties.language = lesson.conventions.language
    background = deck.slide_master.background.fill
    background.solid()
    background.fore_color.rgb = RGBColor.from_string(lesson.theme.colours["background"][1:])
    for _, chapter in groupby(slides, key=lambda slide: slide.beat.scene):
        for number, slide in enumerate(chapter, 1):
            page = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
            # The picture covers it, but outlines, navigation and screen readers use it.
            page.shapes.title.text = f"{slide.chapter} ({number})"
            page.notes_slide.notes_text_frame.text = slide.beat.narration
            shape = _add_figure(page, slide)
            shape.element.xpath(".//p:cNvPr")[0].set("descr", slide.description)
            for frame in (page.shapes.title.text_frame, page.notes_slide.notes_text_frame):
                _tag_language(frame, lesson.conventions)
    _list_notes_master(deck)
    deck.save(str(target))


def _tag_language(frame: Any, conventions: Conventions) -> None:
    """For the spelling checker and for screen readers."""
    for paragraph in frame.paragraphs:
        if conventions.right_to_left:
            paragraph._p.get_or_add_pPr().set("rtl", "1")
        for run in paragraph.runs:
            run._r.get_or_add_rPr().set("lang", conventions.language)


def _widescreen() -> Any:
    """The template is 4:3, so its placeholders are widened with it."""
    deck: Any = Presentation()
    placed = [
        (shape, shape.left, shape.top, shape.width, shape.height)
        for layout in (deck.slide_master, *deck.slide_layouts)
        for shape in layout.placeholders
    ]
    wider = WIDTH / deck.slide_width
    for shape, left, top, width, height in placed:
        shape.left, shape.width = round(left * wider), round(width * wider)
        shape.top, shape.height = top, height
    deck.slide_width, deck.slide_height = WIDTH, HEIGHT
    del deck.element.sldSz.attrib["type"]
    return deck


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves this list out, and without it Keynote will not open a deck with notes."""
    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    master = f'<p:notesMasterId r:id="{link}"/>'
    masters = f"<p:notesMasterIdLst {nsdecls('p', 'r')}>{master}</p:notesMasterIdLst>"
    deck.element.sldMasterIdLst.addnext(parse_xml(masters))


def _add_figure(page: Any, slide: Slide) -> Any:
    picture, whole = str(slide.picture()), (0, 0, WIDTH, HEIGHT)
    if not slide.clip:
        return page.shapes.add_picture(picture, *whole)
    movie = page.shapes.add_movie(str(slide.clip), *whole, picture, "video/mp4")
    (start,) = page.element.xpath(".//p:video//p:stCondLst/p:cond")
    start.set("delay", "0")  # as written, it waits for a click
    return movie
