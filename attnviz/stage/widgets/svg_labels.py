"""Turns the labels that an SVG sets in HTML into SVG's own text.

Mermaid and draw.io put their labels in `foreignObject`, which only a browser can draw. Without
this, such a diagram would be shown with empty boxes.
"""

import re
import textwrap
from pathlib import Path
from typing import Any

from lxml import etree

from attnviz.errors import InputError
from attnviz.notation.rich import plain, rich

_SVG = "{http://www.w3.org/2000/svg}"
_STARTS_A_LINE = {"br", "div", "p", "li", "tr", "h1", "h2", "h3", "h4"}
_IS_NOT_TEXT = {"math", "img", "svg", "canvas", "video", "iframe"}
_LEVELS = {"sub": "sub", "sup": "super"}
BROWSER_SIZE = 16  # pixels, where the file names no size
LINE_PITCH, LETTER_WIDTH = 1.25, 0.55  # in ems


def with_plain_labels(path: Path) -> str:
    """The SVG with text in place of its HTML labels. It is empty if the file has no such label."""
    content = path.read_bytes()
    if b"foreignObject" not in content:
        return ""
    try:
        root = etree.fromstring(
            content, etree.XMLParser(resolve_entities="internal", huge_tree=True)
        )
    except etree.XMLSyntaxError:  # it is another kind of picture, or one for Typst to refuse
        return ""
    for label in list(root.iter(f"{_SVG}foreignObject")):
        if label.getparent().tag == f"{_SVG}switch" and label.getnext() is not None:
            _complete_fallback(label)
        else:
            label.getparent().replace(label, _as_text(label, path))
    for link in root.xpath("//*[local-name()='switch']/*[local-name()='a']"):
        if re.search("not SVG|does not support full SVG", "".join(link.itertext())):
            link.getparent().remove(link)  # draw.io's apology for the labels that are now whole
    return str(etree.tostring(root, encoding="unicode"))


def _complete_fallback(label: Any) -> None:
    """draw.io gives a plain label as well, but cuts it short with “...” if it needs two lines."""
    fallback = label.getnext()
    if fallback.tag == f"{_SVG}text" and (fallback.text or "").strip().endswith("..."):
        size = _pixels(fallback.get("font-size")) or BROWSER_SIZE
        x, y = (_pixels(fallback.get(name)) or 0 for name in "xy")
        _write(fallback, _lines(label, _pixels(_style(label, "width")), size), x, y, size)
    label.getparent().remove(label)


def _as_text(label: Any, path: Path) -> Any:
    """Text in the middle of the label's box."""
    x, y, width, height = (_pixels(label.get(it, "0")) for it in ("x", "y", "width", "height"))
    holds_more = any(_name(element) in _IS_NOT_TEXT for element in label.iter(etree.Element))
    if holds_more or x is None or y is None or width is None or height is None:
        raise InputError(
            f"{path} has a part in HTML (a foreignObject) that only a browser can draw. "
            "Export the picture as a PNG, or as an SVG with plain text labels."
        )
    size = _pixels(_style(label, "font-size")) or BROWSER_SIZE
    anchors = {"left": ("start", 0), "right": ("end", 1)}
    anchor, across = anchors.get(_style(label, "text-align") or "", ("middle", 0.5))
    style = f"font-size: {size}px; text-anchor: {anchor}; stroke: none"
    for ours, theirs in (("fill", "color"), ("font-weight", "font-weight")):
        style += f"; {ours}: {value}" if (value := _style(label, theirs)) else ""
    text = etree.Element(f"{_SVG}text", style=style, transform=label.get("transform", ""))
    lines = _lines(label, width if height >= 2 * size else None, size)
    _write(text, lines, x + width * across, y + height / 2 + 0.35 * size, size)
    return text


def _write(text: Any, lines: list[str], x: float, middle: float, size: float) -> None:
    text.text = None
    for number, line in enumerate(lines):
        y = middle + (number - (len(lines) - 1) / 2) * LINE_PITCH * size
        etree.SubElement(text, f"{_SVG}tspan", x=f"{x:g}", y=f"{y:g}").text = line


def _lines(label: Any, width: float | None, size: float) -> list[str]:
    """The label's lines, broken where the HTML breaks them and where they exceed the width."""
    lines = [" ".join(line.split()) for line in _words(label).split("\n") if line.strip()]
    if not width or "nowrap" in (_style(label, "white-space") or ""):
        return lines
    letters = max(1, round(width / (LETTER_WIDTH * size)))
    return [it for line in lines for it in textwrap.wrap(line, letters, break_long_words=False)]


def _words(element: Any) -> str:
    if not isinstance(element.tag, str) or _name(element) in ("style", "script"):
        return ""
    parts = [_in_a_row(element.text), *(_words(it) + _in_a_row(it.tail) for it in element)]
    if level := _LEVELS.get(_name(element)):
        return plain(rich("".join(parts), level=level))
    edge = "\n" * (_name(element) in _STARTS_A_LINE)
    return edge + "".join(parts) + edge


def _in_a_row(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _style(label: Any, name: str) -> str | None:
    """The innermost value of a CSS property that the label's `style` attributes give."""
    styles = ";".join(element.get("style", "") for element in label.iterdescendants(etree.Element))
    values = re.findall(rf"(?:^|;)\s*{name}\s*:\s*([^;!]+)", styles)
    return values[-1].strip() if values else None


def _pixels(length: str | None) -> float | None:
    found = re.fullmatch(r"\s*(-?\d*\.?\d+)(px|pt)?\s*", length or "")
    return float(found[1]) * (4 / 3 if found[2] == "pt" else 1) if found else None


def _name(element: Any) -> str:
    return str(etree.QName(element).localname)
