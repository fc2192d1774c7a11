"""Writes a formula's tree on one line, for subtitles, PowerPoint and web pages.

A fraction's bar and a root's sign hold their terms together on a slide. On one line, brackets
must do that instead, so they are put in wherever the line could be read in a second way.
"""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from attnviz.notation.maths import tree
from attnviz.notation.maths.signs import ACCENTS, kind_of
from attnviz.notation.maths.tree import Node, Row, is_primes, is_transpose, nucleus, sign_of
from attnviz.notation.rich import Content, Level, Rich, joined, plain, rich

_AS_WE_WRITE = str.maketrans("∑⋅∣", "Σ·|")  # as the built-in wording has them
_LOOSE = tree.Fraction | tree.Brace | tree.Operator  # nothing shows where these end
_ALPHABETS = {"bb": "DOUBLE-STRUCK", "cal": "SCRIPT", "frak": "FRAKTUR"}


def one_line(row: Row) -> Rich:
    """The formula as spans, with single spaces and none at either end."""
    parts: list[Content] = []
    for before, node, after in zip((None, *row), row, (*row[1:], None), strict=False):
        line = _node(node)
        if _runs_into(before, node, after):
            line = rich("(", line, ")")
        parts += [" " * _is_spaced(before, node, row), line]
    return _tidied(rich(parts))


def in_turn(lines: tree.Grid) -> Row:
    """Lines of equations as one row. A semicolon parts them, unless one continues the last."""
    row: list[Node] = []
    for cells in lines.rows:
        for place in range(0, len(cells), 2):  # each pair of cells is one equation
            equation = [node for cell in cells[place : place + 2] for node in cell]
            first = next((it for it in equation if not isinstance(it, tree.Space)), None)
            if row and first and not _continues(row[-1], first, is_aligned=not cells[0]):
                is_punctuated = sign_of((row[-1],)) in (",", ";", ".")
                row += [tree.Symbol(";")] * (not is_punctuated) + [tree.Space(0.5)]
            row += equation
    return tuple(row)


def _continues(last: Node, first: Node, *, is_aligned: bool) -> bool:
    """A line that starts with a minus may be a new equation, unless it has no left side."""
    if kind_of(last) in ("relation", "binary") or kind_of(first) == "relation":
        return True
    return kind_of(first) == "binary" and (is_aligned or sign_of((first,)) != "−")


def _node(node: Node) -> Rich:
    match node:
        case tree.Symbol(text, style):
            return rich(_in_alphabet(text, style.font).translate(_AS_WE_WRITE), bold=style.bold)
        case tree.Words(text, style):
            return rich(text, bold=style.bold)
        case tree.Operator(text):
            return rich(text)
        case tree.Space():
            return rich(" ")
        case tree.Fraction(top, bottom):
            return rich(_held(top, _is_product(top)), " / ", _held(bottom, _is_one_factor(bottom)))
        case tree.Binomial(top, bottom):
            return rich("C(", one_line(top), ", ", one_line(bottom), ")")
        case tree.Root(inside, ()):
            is_short = _is_one_factor(inside) and not re.search(r"[\^ᵀ√]", plain(one_line(inside)))
            return rich("√", _held(inside, is_short))
        case tree.Root(inside, index):
            power = tree.Fraction((tree.Symbol("1"),), index)
            return _scripted(tree.Scripts((tree.Brackets("(", inside, ")"),), above=(power,)))
        case tree.Scripts():
            return _scripted(node)
        case tree.Accent(name, base):
            if len(sign_of(base)) == 1:
                return rich(one_line(base), ACCENTS[name])
            return rich(name, "(", one_line(base), ")")
        case tree.Brace(_, base, label):
            return rich(one_line(base), (" [", one_line(label), "] ") if label else "")
        case tree.Brackets(opening, inside, closing):
            is_cases = any(isinstance(it, tree.Grid) and it.kind == "cases" for it in inside)
            return rich(opening, one_line(inside), "}" if is_cases else closing)
        case tree.Grid("lines"):
            return one_line(in_turn(node))
        case tree.Grid(_, rows):
            return joined("; ", (joined(", ", map(_cell, filter(None, row))) for row in rows))
    assert_never(node)


def _cell(cell: Row) -> Rich:
    """A cell without the comma or full stop that papers put at the end of a case."""
    line = one_line(cell)
    return _tidied(
        rich(
            line[:-1], [replace(it, text=re.sub(r"(?<!\.)[,.;]$", "", it.text)) for it in line[-1:]]
        )
    )


def _scripted(node: tree.Scripts) -> Rich:
    last = node.base[-1] if node.base else None
    is_whole = not isinstance(last, tree.Fraction | tree.Root) and not getattr(last, "above", ())
    base, below = _held(node.base, is_whole), _shifted(node.below, "sub")
    if is_primes(node.above):
        return rich(base, one_line(node.above), below)
    above = rich("T", level="super") if is_transpose(node.above) else _shifted(node.above, "super")
    return rich(base, below, above)


def _shifted(script: Row, level: Level) -> Rich:
    """There is one level of scripts, so a script's own scripts are written with _ and ^."""
    return rich(re.sub(r" ?([^\w\s)ᵀ]) ?", r"\1", plain(one_line(script))), level=level)


def _held(row: Row, needs_no_brackets: bool) -> Rich:
    return one_line(row) if needs_no_brackets else rich("(", one_line(row), ")")


def _is_product(row: Row) -> bool:
    """Whether a row is only factors, so that what follows it applies to all of it."""
    return _is_call(row) or all(
        sign_of((node,)) in ("⋅", "·", "×")
        or (kind_of(node) == "ordinary" and not isinstance(nucleus(node), _LOOSE))
        for node in row
    )


def _is_call(row: Row) -> bool:
    """Whether a row is a named function with its argument in brackets, as exp(x) is."""
    is_named = len(row) == 2 and isinstance(nucleus(row[0]), tree.Operator | tree.Words)
    return is_named and isinstance(row[1], tree.Brackets) and kind_of(row[0]) != "large"


def _is_one_factor(row: Row) -> bool:
    is_single = len(row) == 1 and not isinstance(row[0], _LOOSE)
    return (is_single and " " not in sign_of(row)) or _is_call(row)


def _is_factor(node: Node | None) -> bool:
    """Whether a neighbour multiplies or divides, so that it could be taken for part of a term."""
    if node is None or sign_of((node,)) in ("+", "−", "±", "∓", "."):
        return False
    if isinstance(node, tree.Space):
        return node.ems < 1
    return kind_of(node) in ("ordinary", "large", "binary")


def _runs_into(before: Node | None, node: Node, after: Node | None) -> bool:
    """Whether a fraction or a root would seem to take in its neighbour, as 1 / n x or √2x would."""
    if isinstance(node, tree.Root) and after and _is_factor(after):
        is_closed = bool(node.index) or plain(_node(node)).endswith(")")
        return not (is_closed or kind_of(after) == "binary" or sign_of((after,)) == "/")
    return isinstance(node, tree.Fraction) and (_is_factor(before) or _is_factor(after))


def _is_spaced(before: Node | None, node: Node, row: Row) -> bool:
    if before is None:
        return False
    kinds = kind_of(before), kind_of(node)
    if kinds == ("relation", "relation") or kinds[1] == "punctuation":  # as in := and “a,”
        return False
    if kinds[0] == "binary":  # a sign with nothing on its left belongs to what follows
        place = next(place for place, each in enumerate(row) if each is before)
        return place > 0 and kind_of(row[place - 1]) in ("ordinary", "closing")
    if kinds[0] == "opening" or kinds[1] == "closing":
        return False
    if kinds[0] in ("relation", "punctuation") or kinds[1] in ("relation", "binary", "large"):
        return True
    if isinstance(nucleus(node), tree.Brackets) or sign_of((node,)) in (".", "!", "/"):
        return kinds[0] == "large" and isinstance(before, tree.Scripts)
    if sign_of((before,)) == "/":
        return False
    names = [it for it in map(nucleus, (before, node)) if _is_name(it)]
    are_numbers = sign_of((before,))[-1:].isdecimal() and sign_of((nucleus(node),))[:1].isdecimal()
    return bool(names) or are_numbers or kinds[0] == "large"


def _is_name(node: Node) -> bool:
    is_word = isinstance(node, tree.Words) and len(node.text) > 1 and node.text.isalnum()
    return is_word or isinstance(node, tree.Operator)


def _tidied(line: Rich) -> Rich:
    spans: list[Content] = []
    follows_space = True
    for span in line:
        text = span.text.lstrip(" ") if follows_space else span.text
        follows_space = text.endswith(" ") if text else follows_space
        spans.append(replace(span, text=text))
    tidy = rich(spans)
    return rich(tidy[:-1], [replace(span, text=span.text.rstrip(" ")) for span in tidy[-1:]])


def _in_alphabet(text: str, font: tree.Font) -> str:
    """ℝ and 𝓛 are not R and L, so they keep their shapes where Unicode has them."""
    if font in _ALPHABETS and len(text) == 1 and text.isascii() and text.isalnum():
        letter = unicodedata.name(text).removeprefix("LATIN ").replace("LETTER ", "")
        alphabet = _ALPHABETS[font]
        for name in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
            with suppress(KeyError):
                return unicodedata.lookup(f"{name} {letter}")
    return text
