"""Writes a formula's tree as Typst's source.

Every character is written as its code, so nothing that a lecturer types is run as Typst's code.
"""

from typing import assert_never

from attnviz.notation.maths import tree
from attnviz.notation.maths.line import in_turn
from attnviz.notation.maths.signs import ACCENTS, kind_of
from attnviz.notation.maths.tree import Node, Row, Style


def typst_source(row: Row, *, inline: bool = False) -> str:
    """If `inline`, the lines of the formula follow one another, as they must in running text."""
    return "/**/".join(_node(node, inline) for node in row) or '""'  # a space would be drawn


def _node(node: Node, inline: bool) -> str:
    source = typst_source
    match node:
        case tree.Symbol(text, style):
            is_relation = kind_of(node) == "relation"
            return _styled(_escaped(text) if len(text) == 1 else _string(text, is_relation), style)
        case tree.Words(text, style):
            return _styled(_string(text), style)
        case tree.Operator(text, limits):
            return f'op("{_escaped(text)}", limits: #{str(limits).lower()})'
        case tree.Space(ems):
            return f"std.h(#{ems}em)"
        case tree.Fraction(top, bottom):
            return f"frac({source(top)}, {source(bottom)})"
        case tree.Binomial(top, bottom):
            return f"binom({source(top)}, {source(bottom)})"
        case tree.Root(inside, index):
            return (
                f"root({source(index)}, {source(inside)})" if index else f"sqrt({source(inside)})"
            )
        case tree.Scripts(base, below, above, stacked):
            parts = [f"limits({source(base)})" if stacked else source(base)]
            scripts = {"b": below, "t": above}
            parts += [f"{at}: {source(it, inline=True)}" for at, it in scripts.items() if it]
            return f"attach({', '.join(parts)})"
        case tree.Accent("overline" | "underline" as name, base):
            return f"{name}({source(base)})"
        case tree.Accent(name, base):
            return f"accent({source(base)}, {_escaped(ACCENTS[name])})"
        case tree.Brace(side, base, label):
            return f"{side}brace({source(base)}, {source(label)})"
        case tree.Brackets(opening, inside, closing, grow):
            ends = zip(("opening", "closing"), (opening, closing), strict=True)
            left, right = (f'class("{end}", {_escaped(it)})' if it else '""' for end, it in ends)
            whole = f"{left}/**/{source(inside)}/**/{right}"
            return f"lr({whole})" if grow else whole
        case tree.Grid():
            return _grid(node, inline)
    assert_never(node)


def _grid(grid: tree.Grid, inline: bool) -> str:
    if grid.kind == "lines" and inline:
        return typst_source(in_turn(grid))
    rows = [[typst_source(cell) for cell in row] for row in grid.rows]
    if grid.kind == "lines":
        lines = "; ".join(_aligned(row) for row in rows)
        return f"mat(delim: #none, row-gap: #0.6em, {lines})"
    cells = "; ".join(", ".join(row) for row in rows)
    align = "left" if grid.kind == "cases" else "center"
    return f"mat(delim: #none, align: #{align}, column-gap: #1em, row-gap: #0.35em, {cells})"


def _aligned(cells: list[str]) -> str:
    """Each pair of cells is one equation, and a gap parts it from the next pair."""
    gaps = ("wide " * (place > 0 and place % 2 == 0) for place in range(len(cells)))
    return " & ".join(f"{gap}display({cell})" for gap, cell in zip(gaps, cells, strict=True))


def _escaped(text: str) -> str:
    return "".join(rf"\u{{{ord(character):x}}}" for character in text)


def _string(text: str, is_relation: bool = False) -> str:
    return f'class("{"relation" if is_relation else "normal"}", "{_escaped(text)}")'


def _styled(source: str, style: Style) -> str:
    source = f"{style.font}({source})" if style.font else source
    source = f"upright({source})" if style.font == "sans" else source
    return f"bold({source})" if style.bold else source
