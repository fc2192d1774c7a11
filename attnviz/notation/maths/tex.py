"""Writes a formula's tree back as LaTeX that both pandoc and a plain Beamer document understand.

A lecturer's own source may use commands from packages that pandoc does not load, and could run
any command at all. What is written here uses only the AMS packages, and only mathematics.
"""

import re
import unicodedata
from typing import assert_never

from attnviz.notation.maths import tree
from attnviz.notation.maths.signs import command_for
from attnviz.notation.maths.tree import Node, Row, Style

_FONTS = {"upright": "mathrm", "italic": "mathit", "cal": "mathcal", "bb": "mathbb"}
_FONTS |= {"frak": "mathfrak", "sans": "mathsf", "mono": "mathtt"}
_TEXT_FONTS = {"italic": "textit", "sans": "textsf", "mono": "texttt"}
_WIDE_ACCENTS = {"hat": "widehat", "tilde": "widetilde", "vec": "overrightarrow", "bar": "overline"}
_SPACES = {2: r"\qquad", 1: r"\quad", 0.28: r"\;", 0: r"\,"}
# Inside \text, these are commands to LaTeX or to pandoc, so each is written as a sign instead.
_SPECIAL = re.compile(r"([\\{}$%#&_^~`])")
_SPECIAL_SIGNS = {"^": r"\hat{\;}", "~": r"\sim", "`": r"\grave{\;}"}


def tex_source(row: Row) -> str:
    return " ".join(map(_node, row))


def _node(node: Node) -> str:
    match node:
        case tree.Symbol(text, style):
            return _symbol(text, style)
        case tree.Words(text, style):
            command = "textbf" if style.bold else _TEXT_FONTS.get(style.font, "text")
            parts = filter(None, _SPECIAL.split(text))
            return "".join(
                _sign(it) if _SPECIAL.match(it) else f"\\{command}{{{it}}}" for it in parts
            )
        case tree.Operator(text) if re.fullmatch(r"[A-Za-z\d ]+", text):
            return "".join(rf"\operatorname{{{word}}}" for word in text.split())
        case tree.Operator(text):
            return _node(tree.Words(text))
        case tree.Space(ems):
            return next(command for least, command in _SPACES.items() if ems >= least)
        case tree.Fraction(top, bottom):
            return rf"\frac{_group(top)}{_group(bottom)}"
        case tree.Binomial(top, bottom):
            return rf"\binom{_group(top)}{_group(bottom)}"
        case tree.Root(inside, index):
            return r"\sqrt" + f"[{_group(index)}]" * bool(index) + _group(inside)
        case tree.Scripts(base, below, above, stacked=True):
            source = rf"\underset{_group(below)}{_group(base)}" if below else tex_source(base)
            return rf"\overset{_group(above)}{{{source}}}" if above else source
        case tree.Scripts(base, below, above):
            is_bare = len(base) == 1 and isinstance(base[0], tree.Symbol | tree.Operator)
            source = tex_source(base) if is_bare and "^" not in tex_source(base) else _group(base)
            return source + f"_{_group(below)}" * bool(below) + f"^{_group(above)}" * bool(above)
        case tree.Accent(name, base):
            return f"\\{name if len(base) == 1 else _WIDE_ACCENTS.get(name, name)}{_group(base)}"
        case tree.Brace(side, base, label):
            return f"\\{side}brace{_group(base)}{'_' if side == 'under' else '^'}{_group(label)}"
        case tree.Brackets(opening, inside, closing, grow):
            left, right = (_sign(it) if it else "." for it in (opening, closing))
            if grow:
                return rf"\left{left} {tex_source(inside)} \right{right}"
            return f"{left} {tex_source(inside)} {right}"
        case tree.Grid(kind, rows):
            # A row is put in braces if it opens with [, which \\ would take for its option.
            cells = (" & ".join(map(tex_source, row)) for row in rows)
            body = r" \\ ".join("{}" * row.startswith("[") + row for row in cells)
            if kind == "lines":
                name = "aligned" if any(len(row) > 1 for row in rows) else "gathered"
                return rf"\begin{{{name}}} {body} \end{{{name}}}"
            columns = ("l" if kind == "cases" else "c") * max(map(len, rows))
            return rf"\begin{{array}}{{{columns}}} {body} \end{{array}}"
    assert_never(node)


def _group(row: Row) -> str:
    return f"{{{tex_source(row)}}}"


def _symbol(text: str, style: Style) -> str:
    is_latin = text.isascii() and text[0].isalnum()
    source = text.replace(",", "{,}") if is_latin else _sign(text)
    if is_latin and style == Style("upright", bold=True):
        return rf"\mathbf{{{source}}}"
    if is_latin and style.font in ("bb", "cal") and not text.isupper():
        return rf"\mathbf{{{source}}}"  # LaTeX has only capitals in these, and draws others as junk
    source = f"\\{_FONTS[style.font]}{{{source}}}" if is_latin and style.font else source
    return rf"\boldsymbol{{{source}}}" if style.bold else source


def _sign(sign: str) -> str:
    if command := _SPECIAL_SIGNS.get(sign) or command_for(sign):
        return command
    relation, *stroke = list(unicodedata.normalize("NFD", sign))
    if stroke == ["\u0338"] and command_for(relation):
        return rf"\not{command_for(relation)}"
    return rf"\text{{{sign}}}"  # the preamble teaches LaTeX this one
