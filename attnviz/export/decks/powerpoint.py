"""Writes the slides as a PowerPoint file: words as text, around a figure that plays once."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from lxml import etree
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from attnviz.export.decks.powerpoint_master import LAYOUTS, NUMBER, emu, hundredths, themed_deck
from attnviz.export.decks.slide import Slide
from attnviz.film.beat import Paragraphs
from attnviz.lesson.model import Lesson
from attnviz.notation.conventions import conventions
from attnviz.notation.direction import runs_right_to_left
from attnviz.notation.latex import on_one_line
from attnviz.notation.rich import Rich, rich

LONGEST_PROPERTY = 255
BASELINES = {"sub": "-25000", "super": "30000"}
SECTIONS = "{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"  # PowerPoint 2010's extension
P14 = "http://schemas.microsoft.com/office/powerpoint/2010/main"


def write_powerpoint(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    deck, layouts = themed_deck(lesson.theme, (slide.beat.prose for slide in slides))
    properties = deck.core_properties
    properties.title = lesson.title[:LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = lesson.author[:LONGEST_PROPERTY]
    properties.subject, properties.comments = lesson.course[:LONGEST_PROPERTY], ""
    properties.language = lesson.conventions.language
    with lesson.conventions.in_force():
        for slide in slides:
            page = deck.slides.add_slide(layouts[slide.beat.prose.kind])
            _add_prose(page, slide)
            _add_number(page)
            if slide.files:
                _add_figure(page, slide)
            notes = [rich(line) for line in slide.beat.narration.split("\n")]
            _write(page.notes_slide.notes_text_frame, notes, {})
    _list_notes_master(deck)
    _add_sections(deck, slides)
    deck.save(str(target))


def _add_prose(page: Any, slide: Slide) -> None:
    """Fill in a slide's title, bullets and caption.

    A place or size is given only where it is not the layout's, so the master still rules.
    """
    prose = slide.beat.prose
    for part, slot in LAYOUTS[prose.kind].slots.items():
        block: Paragraphs = getattr(prose, part)
        shape = page.placeholders[slot.idx]
        if not any(block.paragraphs):
            shape.element.getparent().remove(shape.element)
            continue
        shape.name = slot.name
        if part == "body" and block.room != slot.room:
            shape.left, shape.top, shape.width, shape.height = emu(block.room)
        _write(shape.text_frame, block.paragraphs, slide.colours, is_list=slot.is_list)
        if block.size < slot.size:
            for style in shape.element.xpath(".//a:rPr"):
                style.set("sz", hundredths(block.size))


def _write(
    frame: Any, lines: Sequence[Rich], colours: Mapping[str, str], *, is_list: bool = False
) -> None:
    for number, line in enumerate(lines):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        if runs_right_to_left(line):
            paragraph._p.get_or_add_pPr().attrib.update(
                {"rtl": "1", "algn": "r"} if is_list else {"rtl": "1"}
            )
        for (role, bold, level), spans in groupby(
            on_one_line(line), lambda span: (span.role, span.bold, span.level)
        ):
            run = paragraph.add_run()
            run.text = "".join(span.text for span in spans).replace("\n", " ")
            run.font.bold = bold or None
            run.font._rPr.set("lang", conventions().language)  # for spelling and screen readers
            if level in BASELINES:
                run.font._rPr.set("baseline", BASELINES[level])
            if role == "muted":
                run.font.color.theme_color = MSO_THEME_COLOR.TEXT_2
            elif role and role != "ink":  # it must match the figure's, under any theme
                run.font.color.rgb = RGBColor.from_string(colours[role][1:])


def _add_number(page: Any) -> None:
    """Put the slide's number on it.

    A layout's number shows only on the slides that have a copy of it.
    """
    if number := page.slide_layout.placeholders.get(idx=NUMBER.idx):
        copy = deepcopy(number.element)
        copy.xpath(".//p:cNvPr")[0].set("id", str(page.shapes._next_shape_id))
        for inherited in copy.xpath("p:spPr/* | .//a:lstStyle/*"):
            inherited.getparent().remove(inherited)
        page.shapes._spTree.append(copy)


def _add_figure(page: Any, slide: Slide) -> None:
    assert slide.beat.area
    picture, place = str(slide.picture()), emu(slide.beat.area)
    if slide.clip:
        figure = page.shapes.add_movie(str(slide.clip), *place, picture, "video/mp4")
        (start,) = page.element.xpath(".//p:video//p:stCondLst/p:cond")
        start.set("delay", "0")  # as written, it waits for a click
    else:
        figure = page.shapes.add_picture(picture, *place)
    figure.name = "Figure"
    figure.element.xpath(".//p:cNvPr")[0].set("descr", slide.description)
    page.shapes[0].element.addprevious(figure.element)  # behind the words, which it may reach


def _list_notes_master(deck: Any) -> None:
    """List the notes master in the presentation.

    python-pptx leaves this list out, and without it Keynote will not open a deck with notes.
    """
    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    master = f'<p:notesMasterId r:id="{link}"/>'
    masters = f"<p:notesMasterIdLst {nsdecls('p', 'r')}>{master}</p:notesMasterIdLst>"
    deck.element.sldMasterIdLst.addnext(parse_xml(masters))


def _add_sections(deck: Any, slides: Sequence[Slide]) -> None:
    """Make a section for each chapter.

    Sections cannot nest, so a part's card has one of its own, ahead of its chapters'.
    """
    extensions = parse_xml(f'<p:extLst {nsdecls("p")}><p:ext uri="{SECTIONS}"/></p:extLst>')
    sections = etree.SubElement(extensions[0], f"{{{P14}}}sectionLst", nsmap={"p14": P14})
    pages = zip(slides, deck.element.sldIdLst, strict=True)
    for (place, title), own in groupby(pages, lambda it: (it[0].beat.place, it[0].chapter)):
        guid = f"{{{uuid5(NAMESPACE_URL, str(place))}}}".upper()
        section = etree.SubElement(sections, f"{{{P14}}}section", name=title, id=guid)
        members = etree.SubElement(section, f"{{{P14}}}sldIdLst")
        for _, page in own:
            etree.SubElement(members, f"{{{P14}}}sldId", id=page.get("id"))
    deck.element.append(extensions)
