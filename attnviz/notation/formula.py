"""Reads a formula that is typed as plain text, so that it can be typeset.

`a / b` is a fraction of the terms on either side, `√` takes what follows, `Σ` is a sum, brackets
grow with what they hold, and `[a, b; c, d]` is a matrix. Three spaces or more part two formulas.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, TypeAlias

from attnviz.notation.maths.signs import kind_of_sign
from attnviz.notation.rich import Rich, Span

SIGNS = "+−±∓"
PRODUCTS = "×·⋅*∗⊙÷"
CLOSING = {"(": ")", "[": "]"}
DEEPEST = 12  # brackets within brackets; any deeper are left as they are
_HYPHEN_AS_MINUS = re.compile(r"(?<![^\W\d])-|-(?![^\W\d]{2})")  # but not in “self-attention”
_ATOM = re.compile(r"\d+(?:\.\d+)?|[A-Z](?=[A-Z]{0,2}\b)|[^\W\dΣ][^\W\d]*| {3,}|\S")


@dataclass(frozen=True)
class Group:
    """A piece of a formula that holds others, such as a fraction.

    `span` stands for what the group itself draws: a bar, a root sign or a pair of brackets.
    """

    kind: Literal["fraction", "root", "brackets", "matrix", "sub", "super"]
    span: Span
    parts: list["Row"]  # for a matrix, its entries, row by row
    width: int = 1  # of a matrix


Node: TypeAlias = Span | Group
Row: TypeAlias = list[Node]


def parse(line: Rich) -> Row:
    return _row(list(_atoms(line)))


def _atoms(line: Rich) -> Iterator[Span]:
    for span in line:
        if _is_whole(span):
            yield span
        else:
            texts = _ATOM.findall(_HYPHEN_AS_MINUS.sub("−", span.text))
            yield from (replace(span, text=text, key=None) for text in texts)


def _is_whole(span: Span) -> bool:
    """Whether a span is a word, a number, LaTeX or code, whose characters are no signs of ours."""
    return bool(span.token or span.latex or span.code) or span.value is not None


def _is(node: Node, texts: str) -> bool:
    """Whether a node is one of these signs."""
    return isinstance(node, Span) and not _is_whole(node) and node.text in list(texts)


def _row(atoms: list[Span]) -> Row:
    """Each bracket is read when it closes. One that never does is just a character."""
    nodes: Row = []
    opened: list[int] = []
    for level, members in groupby(atoms, lambda atom: atom.level):
        if level != "base":
            script = _row([replace(atom, level="base") for atom in members])
            nodes.append(Group(level, Span(""), [nodes[-1:], script]))
            if opened[-1:] == [len(nodes) - 2]:
                nodes[-1].parts[0].clear()  # type: ignore[union-attr]
            else:
                del nodes[-2:-1]
            continue
        for atom in members:
            start = nodes[opened[-1]] if opened else None
            if isinstance(start, Span) and _is(atom, CLOSING[start.text]):
                place = opened.pop()
                nodes[place:] = [_bracketed(start, nodes[place + 1 :])]
                continue
            if _is(atom, "([") and len(opened) < DEEPEST:
                opened.append(len(nodes))
            nodes.append(atom)
    return _terms(nodes)


def _bracketed(opening: Span, inside: Row) -> Group:
    rows = [_split(row, ",") for row in _split(inside, ";")]
    if opening.text == "[" and len(rows) > 1 and len({len(row) for row in rows}) == 1:
        return Group("matrix", opening, [_terms(it) for row in rows for it in row], len(rows[0]))
    return Group("brackets", opening, [_terms(inside)])


def _split(nodes: Row, at: str) -> list[Row]:
    parts: list[Row] = [[]]
    for node in nodes:
        if _is(node, at):
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _terms(nodes: Row) -> Row:
    def parts_terms(node: Node) -> bool:
        if not isinstance(node, Span) or _is_whole(node):
            return False
        is_relation = kind_of_sign(node.text) == "relation"
        return is_relation or node.text.isspace() or _is(node, SIGNS + ",;|")

    row: Row = []
    for between, members in groupby(nodes, parts_terms):
        stretch = list(members)
        row += stretch if between else _term(stretch)
    return row


def _term(nodes: Row) -> Row:
    for place in reversed(range(len(nodes) - 1)):
        if isinstance(sign := nodes[place], Span) and _is(sign, "√"):
            nodes[place : place + 2] = [Group("root", sign, [_bare(nodes[place + 1 : place + 2])])]
    for place in reversed(range(1, len(nodes) - 1)):
        if isinstance(bar := nodes[place], Span) and _is(bar, "/"):
            # Division runs from the left, so a / b / c is (a / b) / c and a / b × c is (a / b) × c.
            later = range(place + 2, len(nodes))
            end = next((at for at in later if _is(nodes[at], PRODUCTS)), len(nodes))
            top, bottom = _bare(_term(nodes[:place])), _bare(nodes[place + 1 : end])
            return [Group("fraction", bar, [top, bottom]), *nodes[end:]]
    return nodes


def _bare(row: Row) -> Row:
    """Remove the round brackets from a term, where a fraction's bar or a root already groups it."""
    first = row[0]
    grouped = isinstance(first, Group) and first.kind == "brackets" and first.span.text == "("
    return first.parts[0] if isinstance(first, Group) and grouped and len(row) == 1 else row
