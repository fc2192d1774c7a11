"""Makes an empty PowerPoint deck, whose master and layouts follow a lesson's theme."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lxml import etree
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Emu

from attnviz.film.beat import FRAME, RULE_COLOURS, Area, Prose
from attnviz.lesson.look.theme import Theme

PIXEL = 6350  # EMU, which makes a slide 13⅓ inches wide and a point two pixels
ACCENTS = ("query", "key", "value", "weight", "focus", "attended")
SANS_SERIF = {"panose": "020B0604020202020204", "pitchFamily": "34"}  # if the font is not there


class Slot(NamedTuple):
    """A placeholder, and how its text is set."""

    name: str
    type: str
    idx: int
    room: Area
    size: float
    align: str = "ctr"
    is_list: bool = False


class SlideLayout(NamedTuple):
    name: str
    type: str
    slots: Mapping[str, Slot]  # by the part of the prose that each holds


TITLE = Slot("Title", "title", 0, Area(80, 40, 1640, 84), 50, "l")
QUIET_TITLE = Slot("Title", "title", 0, Area(60, 30, 1660, 54), 28, "l")  # over a figure
BODY = Slot("Bullets", "body", 1, Area(80, 156, 1760, 760), 48, "l", is_list=True)
CAPTION = Slot("Caption", "body", 13, Area(80, 936, 1760, 112), 37)
NUMBER = Slot("Slide number", "sldNum", 12, Area(1740, 40, 100, 84), 24, "r")
HEADING = Slot("Title", "title", 0, Area(80, 300, 1760, 300), 104)
CREDITS = Slot("Credits", "subTitle", 1, Area(80, 690, 1760, 200), 40)
LAYOUTS = {
    "cover": SlideLayout(
        "Title Slide",
        "title",
        {"title": HEADING._replace(type="ctrTitle"), "body": CREDITS, "caption": CAPTION},
    ),
    "bullets": SlideLayout(
        "Title and Content", "obj", {"title": TITLE, "body": BODY, "caption": CAPTION}
    ),
    "divider": SlideLayout("Section Header", "secHead", {"title": HEADING, "caption": CAPTION}),
    "figure": SlideLayout(
        "Figure and Caption", "titleOnly", {"title": QUIET_TITLE, "caption": CAPTION}
    ),
}


def emu(area: Area) -> list[Emu]:
    return [Emu(round(length * PIXEL)) for length in area]


def themed_deck(theme: Theme, proses: Iterable[Prose]) -> tuple[Any, dict[str, Any]]:
    """Make an empty deck in the theme, and give it with a layout for each kind of slide.

    With its layouts, by the kind of prose. It starts from python-pptx's plain 4:3 template.
    """
    deck: Any = Presentation()
    _, _, deck.slide_width, deck.slide_height = emu(FRAME)
    del deck.element.sldSz.attrib["type"]
    _drop(deck.part.package, RELATIONSHIP_TYPE.THUMBNAIL)
    _drop(deck.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS)
    _apply(theme, deck.slide_master)
    _furnish(deck.slide_master, [TITLE, BODY, NUMBER._replace(idx=4)])
    for spare in list(deck.slide_layouts)[len(LAYOUTS) :]:
        deck.slide_layouts.remove(spare)
    pages = dict(zip(LAYOUTS, deck.slide_layouts, strict=True))
    rooms: dict[str, Area] = {prose.kind: prose.title.room for prose in proses}
    for kind, (name, usual, slots) in LAYOUTS.items():
        page, has_header = pages[kind], slots["title"] in (TITLE, QUIET_TITLE)
        page.name = name
        page.element.set("type", usual)
        if has_header:
            _furnish(page, [*slots.values(), NUMBER])
        else:  # a logo pushes the heading down, and the rule with it
            heading = slots["title"]._replace(room=rooms.get(kind, HEADING.room))
            _furnish(page, {**slots, "title": heading}.values())
            _rule_under(heading.room, page)
    return deck, pages


def _drop(part: Any, relation: str) -> None:
    part._rels.pop(part.relate_to(part.part_related_by(relation), relation))


def _apply(theme: Theme, master: Any) -> None:
    """Put the lesson's colours and font in the deck's theme, for what a lecturer adds."""
    front, back = ("lt", "dk") if theme.is_dark else ("dk", "lt")
    scheme = {f"{back}1": "background", f"{front}1": "ink", f"{back}2": "panel"}
    scheme |= {f"{front}2": "muted", "hlink": "weight", "folHlink": "query"}
    scheme |= {f"accent{number}": role for number, role in enumerate(ACCENTS, 1)}
    (mapping,) = master.element.xpath("p:clrMap")
    mapping.attrib.update(
        {"bg1": f"{back}1", "tx1": f"{front}1", "bg2": f"{back}2", "tx2": f"{front}2"}
    )
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    root = parse_xml(part.blob)
    for named in (root, root.find(".//{*}clrScheme"), root.find(".//{*}fontScheme")):
        named.set("name", "attnviz")
    for name, role in scheme.items():
        colour = etree.Element(qn("a:srgbClr"), val=theme.colours[role][1:].upper())
        root.find(f".//{{*}}clrScheme/{{*}}{name}")[:] = [colour]
    for font in root.iterfind(".//{*}fontScheme/*/{*}latin"):
        font.attrib.update({"typeface": theme.font, **SANS_SERIF})
    part._blob = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
    title, *levels = master.element.xpath("(.//p:titleStyle | .//p:bodyStyle)//a:defRPr")
    title.attrib.update({"sz": hundredths(TITLE.size), "b": "1"})
    for depth, level in enumerate(levels):
        level.set("sz", hundredths(BODY.size - 6 * min(depth, 3)))


def hundredths(pixels: float) -> str:
    """A size in pixels, as the hundredths of a point that PowerPoint counts in."""
    return str(round(pixels * 50))


def _furnish(page: Any, slots: Iterable[Slot]) -> None:
    tree = page.shapes._spTree
    for shape in list(page.shapes):
        tree.remove(shape.element)
    for number, slot in enumerate(slots, 2):
        tree.insert_element_before(_placeholder(number, slot), "p:extLst")


def _placeholder(number: int, slot: Slot) -> Any:
    spacing, bullet, indent = "0", "<a:buNone/>", 0
    if slot.is_list:
        spacing, bullet, indent = "45000", "", round(slot.size * PIXEL)
    words, colour = f"<a:r><a:t>{slot.name}</a:t></a:r>", "tx1"
    if slot.type == "sldNum":
        field = 'id="{C1FF6DA9-008F-8B48-92A6-B652298478BF}" type="slidenum"'
        words, colour = f"<a:fld {field}><a:t>‹#›</a:t></a:fld>", "tx2"
    return parse_xml(f"""
        <p:sp {nsdecls("p", "a")}>
          <p:nvSpPr>
            <p:cNvPr id="{number}" name="{slot.name}"/>
            <p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
            <p:nvPr><p:ph type="{slot.type}" idx="{slot.idx}"/></p:nvPr>
          </p:nvSpPr>
          <p:spPr>{_rectangle(slot.room)}</p:spPr>
          <p:txBody>
            <a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"><a:normAutofit/></a:bodyPr>
            <a:lstStyle>
              <a:lvl1pPr marL="{indent}" indent="{-indent}" algn="{slot.align}">
                <a:spcBef><a:spcPct val="{spacing}"/></a:spcBef>{bullet}
                <a:defRPr sz="{hundredths(slot.size)}">{_fill(colour)}</a:defRPr>
              </a:lvl1pPr>
            </a:lstStyle>
            <a:p>{words}</a:p>
          </p:txBody>
        </p:sp>""")


def _rule_under(room: Area, page: Any) -> None:
    pitch, top = 92, room.top + room.height + 30
    for place, role in enumerate(RULE_COLOURS):
        left = room.left + room.width / 2 + (place - len(RULE_COLOURS) / 2) * pitch + 8
        bar = _rectangle(Area(left, top, pitch - 16, 9)) + _fill(f"accent{ACCENTS.index(role) + 1}")
        shape = f"""
            <p:sp {nsdecls("p", "a")}>
              <p:nvSpPr>
                <p:cNvPr id="{20 + place}" name="Rule"/><p:cNvSpPr/><p:nvPr userDrawn="1"/>
              </p:nvSpPr>
              <p:spPr>{bar}</p:spPr>
            </p:sp>"""
        page.shapes._spTree.insert_element_before(parse_xml(shape), "p:extLst")


def _rectangle(area: Area) -> str:
    left, top, width, height = emu(area)
    place = f'<a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/>'
    return f'<a:xfrm>{place}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'
