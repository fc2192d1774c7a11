r"""LaTeX between \( and \), read by way of MathML.

The Typst source is built here from that tree, with every character in a string, so that nothing a
lecturer types is ever run as Typst's code.
"""

import html
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from attnviz.notation.rich import Level, Rich, Span, joined, plain, rich

LATEX = re.compile(r"\\\((.+?)\\\)", re.DOTALL)
_VARIANTS = {"normal": "upright", "bold": "bold upright", "bold-italic": "bold", "script": "cal"}
_VARIANTS |= {"double-struck": "bb", "sans-serif": "sans", "monospace": "mono", "fraktur": "frak"}
_ACCENTS = {
    "^": "\u0302",
    "~": "\u0303",
    "¯": "\u0304",
    "―": "\u0305",
    "˙": "\u0307",
    "→": "\u20d7",
}
_SCRIPTS = {
    "msub": "b",
    "msup": "t",
    "msubsup": "bt",
    "munder": "b",
    "mover": "t",
    "munderover": "bt",
}
_AS_WE_WRITE = str.maketrans("⊤∑⋅\xa0", "TΣ· ")  # so that the voice knows them
_SPACED = "=≈≠<>≤≥→←∈+×·⋅"


class Unreadable(ValueError):
    """Says what in the LaTeX cannot be read."""


class Mathematics(NamedTuple):
    typst: str
    line: Rich  # the same on one line, for subtitles, speech and web pages


def latex_span(source: str) -> Span:
    """What cannot be read is printed as it is typed."""
    try:
        return Span(plain(read_latex(source).line).strip() or " ", latex=source)
    except Unreadable:
        return Span(rf"\({source}\)")


def on_one_line(spans: Rich) -> Rich:
    """With plain spans in place of any LaTeX."""
    return rich(rich(read_latex(it.latex).line, role=it.role) if it.latex else it for it in spans)


@lru_cache(maxsize=256)
def read_latex(source: str) -> Mathematics:
    from latex2mathml.converter import convert_to_element

    bare = re.sub(r"\\[^a-zA-Z]", "", source)  # the converter lets these two mistakes pass
    if bare.count("{") != bare.count("}"):
        raise Unreadable("its braces do not pair up")
    for name in re.findall(r"\\begin\{([^}]*)", bare):
        if not re.fullmatch("[pbBvV]?matrix|array|cases", name):
            raise Unreadable(f"the environment {name} is not known")
    try:
        return _read(convert_to_element(source))
    except Unreadable:
        raise
    except Exception as error:  # the converter's errors have no base class of their own
        raise Unreadable("a part of it is missing or out of place") from error


def _read(node: Element) -> Mathematics:
    if node.tag in ("mi", "mn", "mo", "mtext"):
        return _symbol(node)
    if node.tag == "mspace":
        width = node.get("width", "")
        wide = "wide" if width.startswith("2") else "quad" if width.startswith("1") else "thin"
        return Mathematics('""' if "neg" in width or "-" in width else wide, rich(" "))
    if node.tag == "mtable":
        rows = [[_read(cell) for cell in row] for row in node]
        cells = "; ".join(", ".join(cell.typst for cell in row) for row in rows)
        line = joined("; ", (joined(", ", (cell.line for cell in row)) for row in rows))
        return Mathematics(f"mat(delim: #none, {cells})", line)
    parts = [_read(child) for child in _words_joined(node)]
    if node.tag in _SCRIPTS:
        return _scripted(node, *parts)
    if node.tag == "mfrac":
        top, bottom = parts
        if node.get("linethickness") == "0":
            line = rich(top.line, "; ", bottom.line)
            return Mathematics(f"vec(delim: #none, {top.typst}, {bottom.typst})", line)
        line = rich(_term(top.line), " / ", _term(bottom.line))
        return Mathematics(f"frac({top.typst}, {bottom.typst})", line)
    if node.tag == "mroot":
        inside, index = parts
        line = rich(rich(index.line, level="super"), "√", _term(inside.line))
        return Mathematics(f"root({index.typst}, {inside.typst})", line)
    row = Mathematics(" ".join(it.typst for it in parts) or '""', rich(it.line for it in parts))
    if node.tag == "msqrt":
        return Mathematics(f"sqrt({row.typst})", rich("√", _term(row.line)))
    if node.tag not in ("math", "mrow", "mstyle", "mtd", "mpadded"):
        raise Unreadable("it has a box or a phantom, which is not drawn")
    return Mathematics(_fenced(node, parts) or row.typst, row.line)


def _fenced(node: Element, parts: list[Mathematics]) -> str:
    r"""Brackets grow with a matrix, and from \left to \right."""
    if len(parts) != len(node) or not len(node):
        return ""
    sources = [part.typst for part in parts]
    for place in reversed(range(1, len(node) - 1)):
        if node[place].tag == "mtable" and node[place - 1].tag == node[place + 1].tag == "mo":
            sources[place - 1] = f"lr({sources[place - 1]}"
            sources[place + 1] += ")"
    return f"lr({' '.join(sources)})" if node[0].get("form") == "prefix" else " ".join(sources)


def _words_joined(node: Element) -> list[Element]:
    r"""The converter spells \mathrm{softmax} out letter by letter."""
    upright = {(child.tag, child.get("mathvariant")) for child in node} == {("mi", "normal")}
    if node.tag != "mrow" or not upright:
        return list(node)
    word = Element("mi", mathvariant="normal")
    word.text = "".join(child.text or "" for child in node)
    return [word]


def _symbol(node: Element) -> Mathematics:
    text = html.unescape(node.text or "")
    if re.match(r"\\[a-zA-Z]", text):
        raise Unreadable(f"{text} is not known")
    if not text:
        return Mathematics('""', ())
    escaped = "".join(rf"\u{{{ord(character):x}}}" for character in text)
    source = escaped if len(text) == 1 and node.tag != "mtext" else f'"{escaped}"'
    if len(text) > 1 and node.tag in ("mi", "mo"):
        source = f"op({source})"
    for style in _VARIANTS.get(node.get("mathvariant", ""), "").split():
        source = f"{style}({source})"
    said = "".join(unicodedata.normalize("NFKC", it) if it > "\uffff" else it for it in text)
    said = f" {said} " if said in _SPACED else said + " " * (said == ",")
    return Mathematics(source, rich(said.translate(_AS_WE_WRITE)))


def _scripted(node: Element, base: Mathematics, *scripts: Mathematics) -> Mathematics:
    if node.tag == "mover" and (accent := _ACCENTS.get(html.unescape(node[1].text or ""))):
        return Mathematics(rf"accent({base.typst}, \u{{{ord(accent):x}}})", rich(base.line, accent))
    places = dict(zip(_SCRIPTS[node.tag], scripts, strict=True))
    stem = base.typst if node.tag.startswith("ms") else f"limits({base.typst})"
    attached = ", ".join(f"{place}: {script.typst}" for place, script in places.items())
    line = (_shifted(it.line, "sub" if place == "b" else "super") for place, it in places.items())
    return Mathematics(f"attach({stem}, {attached})", rich(base.line, line))


def _shifted(line: Rich, level: Level) -> Rich:
    text = plain(line).replace(" ", "")
    return rich(text if re.fullmatch(r"\w+|.", text) else f"({text})", level=level)


def _term(line: Rich) -> Rich:
    """In brackets, if a bar or a radical held several terms together."""
    is_sum = any(span.level == "base" and re.search("[ +−]", span.text) for span in line)
    return rich("(", line, ")") if is_sum else line
