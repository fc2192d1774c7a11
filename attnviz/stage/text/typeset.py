"""Styled text to outlines, through Typst. Lengths are in ems, from the start of the baseline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import svgelements
import typst

from attnviz.core import Array
from attnviz.lesson.look.fonts import fonts
from attnviz.lesson.look.theme import DEFAULT_FONT
from attnviz.notation.conventions import conventions
from attnviz.notation.direction import isolated, runs_right_to_left
from attnviz.notation.latex import read_latex
from attnviz.notation.rich import Rich, Span
from attnviz.stage.palette import THEME

EM = 14  # points; at larger sizes Typst picks Inter's tighter cut, which is meant for posters
CAP_HEIGHT = 0.727
LINE_PITCH = 1.3
MATHEMATICS_FONT = "New Computer Modern Math"  # comes with Typst
BOLD_DIGITS_FONT, CODE_FONT = "New Computer Modern", "DejaVu Sans Mono"  # and so do these
SYMBOL_SIZE = 1.22  # ems; the letters of that font are small for their size
DIGIT_SIZE = 1.14  # ems, which makes its digits as high as the text's capitals
LONGEST_NAME = 3  # words. A number with more than these round it is part of a sentence
LEANING = "FKMNPTUVXY"  # italic capitals that lean into whatever follows them
_LONE_LETTER = re.compile(r"(?<![^\W\d])[A-Za-z](?![^\W\d])")
# An apostrophe is drawn curled inside a word, and in an "'s" that follows a name or a number.
_APOSTROPHE = re.compile(r"(?<=[^\W\d])'(?=[^\W\d])|^'(?=s )")
_WORD, _EQUALS = re.compile(r"[^\W\d]+|%"), re.compile(r"[=≈]")
_ROOT = re.compile(r"√[^\W_]+(?:[.,]\d+)?")
_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
_UNASSIGNED = "\u0378"
_PREAMBLE = f"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: {EM}pt, weight: 400, overhang: false, ligatures: false,
  features: (calt: 0), top-edge: {CAP_HEIGHT}em, bottom-edge: "baseline")
#set par(leading: {LINE_PITCH - CAP_HEIGHT}em, linebreaks: "simple")
#set sub(typographic: false, size: 0.72em, baseline: 0.2em)
#set super(typographic: false, size: 0.72em, baseline: -0.4em)
// With this much leading to spare, a tall formula moves no baseline.
#let inline(formula) = box({{
  set par(leading: 9em)
  show math.equation: set text(size: 1.1em, weight: 450, top-edge: {CAP_HEIGHT / 1.1}em)
  formula
}})
// The letters of a symbol are those of a formula, made large enough to stand beside the text's.
#let symbolic(body) = {{
  show regex("[A-Za-z\\p{{Greek}}𝐴-𝑧ℎ]+"): set text(font: "{MATHEMATICS_FONT}", weight: 450,
    size: {SYMBOL_SIZE}em, top-edge: {CAP_HEIGHT / SYMBOL_SIZE}em)
  body
}}
// The digits and signs of arithmetic are those of a formula too. Bold ones come from its text font.
#let arithmetic(body) = {{
  let serif(it) = context text(it, ..if text.weight == "regular" {{
    (font: "{MATHEMATICS_FONT}", weight: 450)
  }} else {{
    (font: ("{BOLD_DIGITS_FONT}", "{MATHEMATICS_FONT}"))
  }})
  show regex("[()\\[\\]]"): it => text(baseline: -0.07em, serif(it)) // level with the digits
  show regex("[0-9.,+−×÷=≈∞]+"): it => text(size: {DIGIT_SIZE}em,
    top-edge: {CAP_HEIGHT / DIGIT_SIZE}em, serif(it))
  body
}}
// Only the sign and its bar come from the font for mathematics.
#let rooted(colour, body) = context {{
  let under = box(text(font: text.font, size: text.size, weight: text.weight, body))
  text(fill: colour, inline($sqrt(#under)$))
}}
// Inter has neither of these, and which font stood in for it would depend on the machine.
#show "⋯": "···"
#show "⋮": box(rotate(90deg, "···"))
"""


@dataclass(frozen=True)
class Setting:
    outlines: tuple[Array, ...]  # for each span, its Bézier points: [4 × curves, 3]
    width: float
    lines: int
    lacks_glyph: bool


class _Font(NamedTuple):
    family: str
    folder: str | None
    language: str
    right_to_left: bool  # part of the caches' keys, as it decides which way a line runs


class _Glyph(NamedTuple):
    name: str
    span: int
    path: str
    matrix: Array


def _font() -> _Font:
    theme, language = THEME.get(), conventions().language.partition("-")[0]
    return _Font(theme.font, theme.font_folder, language, conventions().right_to_left)


@cache
def _compiler(font: _Font) -> typst.Compiler:
    return typst.Compiler(font_paths=fonts(font.folder))


def typeset(spans: Rich, wrap: float | None = None, align: str = "left") -> Setting:
    """Set spans on one line or, with `wrap`, on as many lines of that width as they need."""
    if len(spans) == 1 and spans[0].value is not None and spans[0].level == "base":
        return _assemble_number(_font(), spans[0].text, spans[0].bold)
    # Colours and values do not change the outlines, so they stay out of the cache's key.
    shapes = (replace(s, role=None, value=None if s.value is None else 0.0) for s in spans)
    return _compile(_font(), tuple(shapes), wrap, align)


def width_of(spans: Rich) -> float:
    return _width(_font(), spans)


@lru_cache(maxsize=8192)
def _width(font: _Font, spans: Rich) -> float:
    """The width of some spans in ems. Widths are cached apart, since few of them are drawn."""
    return typeset(spans).width


def undrawable(text: str) -> list[str]:
    """The characters that no installed font has an outline for."""
    return [char for char in dict.fromkeys(text) if typeset((Span(char),)).lacks_glyph]


@lru_cache(maxsize=4096)
def _assemble_number(font: _Font, text: str, bold: bool) -> Setting:
    outlines, width = [], 0.0
    for character in text:
        glyph = _compile(font, (Span(character, bold=bold, value=0.0),), None, "left")
        outlines.append(glyph.outlines[0] + (width, 0, 0))
        width += glyph.width
    return Setting((np.vstack(outlines),), width, 1, lacks_glyph=False)


@lru_cache(maxsize=256)
def _compile(font: _Font, spans: Rich, wrap: float | None, align: str) -> Setting:
    body = "".join(_pieces_of_markup(isolated(spans)))
    if _is_arithmetic(spans):
        body = f"#arithmetic[{body}]"
    if wrap is not None:
        body = f"#block(width: {wrap}em, align({align})[{body}])"
    body = f"#set text(dir: {'rtl' if runs_right_to_left(spans) else 'ltr'});{body}"
    page = _page(font, body)
    if _has_pictures(page):
        characters = dict.fromkeys("".join(span.text for span in spans))
        page = _page(font, "".join(_in_outline(font, char) for char in characters) + body)
    return _setting(font, page, len(spans))


def _is_arithmetic(spans: Rich) -> bool:
    """Whether a text is an equation, or a number with a short name, or has no words at all.

    Percentages are read as words, and so keep to the theme's font.
    """
    prose = [it for it in spans if not (it.math or it.latex or it.level != "base")]
    words = _WORD.findall("".join(it.text for it in prose))
    if any(_EQUALS.search(it.text) for it in prose if not (it.token or it.code)):
        return True
    if any(it.value is not None for it in prose):
        return len(words) <= LONGEST_NAME and "%" not in words
    return not (words or any(it.token or it.code for it in prose))


def typeset_mathematics(source: str, pieces: int) -> Setting:
    """Typeset a formula from Typst source, in which each piece has its index as its colour."""
    return _compile_mathematics(_font(), source, pieces)


@lru_cache(maxsize=64)
def _compile_mathematics(font: _Font, source: str, pieces: int) -> Setting:
    families = ", ".join(map(quoted, (MATHEMATICS_FONT, font.family, DEFAULT_FONT)))
    rule = f"#show math.equation: set text(font: ({families}), weight: 450);"
    return _setting(font, _page(font, f"{rule}$ {source} $"), pieces)


def _setting(font: _Font, page: ElementTree.Element, count: int) -> Setting:
    pieces: list[list[Array]] = [[np.zeros((0, 3))] for _ in range(count)]
    lacks_glyph = _has_pictures(page)
    for glyph in _glyphs(page):
        lacks_glyph |= glyph.name in _missing_glyph_marks(font)
        points = _outline(glyph.path) @ glyph.matrix.T
        pieces[glyph.span].append(points * (1 / EM, -1 / EM, 0) + (0, CAP_HEIGHT, 0))
    _, _, width, height = (float(length) / EM for length in page.attrib["viewBox"].split())
    lines = 1 + max(0, round((height - CAP_HEIGHT) / LINE_PITCH))
    return Setting(tuple(map(np.vstack, pieces)), width if count else 0.0, lines, lacks_glyph)


def _page(font: _Font, body: str) -> ElementTree.Element:
    families = f"#set text(font: ({quoted(font.family)}, {quoted(DEFAULT_FONT)}))"
    families += f"\n#set text(lang: {quoted(font.language)}, dir: ltr)"
    svg = _compiler(font).compile(input=(families + _PREAMBLE + body).encode(), format="svg")
    assert isinstance(svg, bytes)
    return ElementTree.fromstring(svg)


def _pieces_of_markup(spans: Rich) -> Iterator[str]:
    """Each span as Typst source. A root sign gets a bar over the number or symbol that follows."""
    text = "".join(
        " " * len(it.text) if it.latex or it.token or it.code else it.text for it in spans
    )
    roots = {found.start(): found.end() for found in _ROOT.finditer(text)}
    cuts, first = {*roots, *(sign + 1 for sign in roots), *roots.values()}, 0
    for index, span in enumerate(spans):
        last = first + len(span.text)
        for start, stop in pairwise(
            sorted({first, last, *(it for it in cuts if first < it < last)})
        ):
            if start in roots:
                yield f'#rooted(rgb("#{index:06x}"))['
            else:
                yield _markup(index, replace(span, text=span.text[start - first : stop - first]))
            yield "];" * (stop in roots.values())
        first = last


def _markup(index: int, span: Span) -> str:
    """Write a span as a Typst string, so that it is never read as markup.

    Its colour is its index, by which its outlines are found in Typst's output.
    """
    text = re.sub(r"\s", " ", span.text)
    text = text if span.code else _APOSTROPHE.sub("’", text)
    options = ", weight: 600" * span.bold + ', number-width: "tabular"' * (span.value is not None)
    options += f", font: {quoted(CODE_FONT)}" * span.code
    body = f"inline(${read_latex(span.latex).typst}$)" if span.latex else quoted(text)
    if span.math and not span.latex:
        body = f"symbolic({quoted(text if span.token else _LONE_LETTER.sub(_italic, text))})"
        body += " + h(0.13em)" * (text[-1] in LEANING)
    content = f'text(fill: rgb("#{index:06x}"){options}, {body})'
    return f"#{content}" if span.level == "base" else f"#{span.level}({content})"


def _italic(letter: re.Match[str]) -> str:
    """Turn a letter into Unicode's mathematical italic, where h is outside the usual range."""
    first, italic = ("A", "𝐴") if letter[0].isupper() else ("a", "𝑎")
    return "ℎ" if letter[0] == "h" else chr(ord(italic) + ord(letter[0]) - ord(first))


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _glyphs(page: ElementTree.Element) -> Iterator[_Glyph]:
    """Read the outlines of letters from Typst's SVG, along with the bars of fractions and roots."""
    symbols = {f"#{symbol.get('id')}": symbol for symbol in page.iter(f"{_SVG}symbol")}
    for use, matrix in _placed_glyphs(page, np.eye(3)):
        if use.tag == f"{_SVG}path":
            yield _Glyph("", int(use.attrib["stroke"][1:], 16), _bar(use), matrix)
            continue
        path = symbols[use.attrib[_LINK]].find(f"{_SVG}path")
        if path is not None and "fill" in use.attrib:
            yield _Glyph(
                use.attrib[_LINK], int(use.attrib["fill"][1:], 16), path.attrib["d"], matrix
            )


def _bar(line: ElementTree.Element) -> str:
    """A level line as an outline, so that it is as thick at any size."""
    left, y, right, _ = svgelements.Path(line.attrib["d"]).bbox()
    half = float(line.attrib["stroke-width"]) / 2
    return f"M {left} {y - half} V {y + half} H {right} V {y - half} Z"


def _has_pictures(page: ElementTree.Element) -> bool:
    """Whether the page has colour emoji, which have no outline that we could draw."""
    return any("fill" not in use.attrib for use in page.iter(f"{_SVG}use"))


@cache
def _in_outline(font: _Font, character: str) -> str:
    """A rule that takes a pictured character from an outline font, or else marks it as missing."""
    if not _has_pictures(_page(font, _markup(0, Span(character)))):
        return ""
    families = sorted(fonts(font.folder).families(), key=lambda name: ("Emoji" not in name, name))
    trials = (_only(name) + _markup(i, Span(character)) for i, name in enumerate(families))
    drawn = _glyphs(_page(font, "".join(trials)))
    found = (families[g.span] for g in drawn if g.name not in _missing_glyph_marks(font))
    return f"#show {quoted(character)}: it => [{_only(next(found, DEFAULT_FONT))}#it];"


def _only(family: str) -> str:
    return f"#set text(font: ({quoted(DEFAULT_FONT)}, {quoted(family)}), fallback: false);"


def _placed_glyphs(
    element: ElementTree.Element, outer: Array
) -> Iterator[tuple[ElementTree.Element, Array]]:
    for child in element:
        if child.tag in (f"{_SVG}g", f"{_SVG}path"):
            m = svgelements.Matrix(child.get("transform", ""))
            inner = outer @ [[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]]
            yield from (
                [(child, inner)] if "stroke" in child.attrib else _placed_glyphs(child, inner)
            )
        elif child.tag == f"{_SVG}use":
            x, y = (float(child.get(name, 0)) for name in "xy")
            yield child, outer @ [[1, 0, x], [0, 1, y], [0, 0, 1]]


@cache
def _missing_glyph_marks(font: _Font) -> set[str]:
    """Find the box that Typst silently draws for a missing character, so as to recognise it."""
    boxes = _markup(0, Span(_UNASSIGNED)) + _markup(1, Span(_UNASSIGNED, bold=True))
    boxes += f"$ {quoted(_UNASSIGNED)} $"
    return {glyph.name for glyph in _glyphs(_page(font, boxes + _only(DEFAULT_FONT) + boxes))}


@cache
def _outline(path: str) -> Array:
    """An SVG path as cubic Bézier points (x, y, 1)."""
    points = []
    for segment in svgelements.Path(path):
        if isinstance(segment, svgelements.Move):
            continue
        start, end = complex(*segment.start), complex(*segment.end)
        if isinstance(segment, svgelements.CubicBezier):
            handles = [complex(*segment.control1), complex(*segment.control2)]
        else:
            curved = isinstance(segment, svgelements.QuadraticBezier)
            control = complex(*segment.control) if curved else (start + end) / 2
            handles = [(start + 2 * control) / 3, (end + 2 * control) / 3]
        points += [start, *handles, end]
    return np.array([(point.real, point.imag, 1.0) for point in points]).reshape(-1, 3)
