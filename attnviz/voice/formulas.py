"""Puts a formula into words, from its tree, as a lecturer would read it from the board.

A listener cannot see where a root or a fraction ends. So a part with several terms is announced
as “the quantity”, and a comma makes the voice pause after it.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import assert_never

from attnviz.notation.maths import tree
from attnviz.notation.maths.line import in_turn
from attnviz.notation.maths.signs import kind_of
from attnviz.notation.maths.tree import Node, Row, is_primes, is_transpose, nucleus, sign_of
from attnviz.voice.signs import Say, sign_words

_FUNCTION_LETTERS = "fgpPOLJσϕφ"  # a bracket after one of these holds its argument
_LARGE = {"∑": "the_sum", "∏": "the_product", "∫": "the_integral"}
_BRACKETS = {"|": "size", "‖": "norm", "⌊": "floor", "⌈": "ceiling", "⟨": "inner_product"}
_POWERS = {"2": "squared", "3": "cubed", "∗": "star", "⋆": "star"}
_ACCENTS = {"hat": "hat", "tilde": "tilde", "bar": "bar", "overline": "bar", "dot": "dot"}
_ACCENTS |= {"vec": "vector"}
_RUNS = {":=": "≔", "...": "…", "<=": "≤", ">=": "≥", "||": "‖"}
# Letters that spell a word although LaTeX sets them as a product, as in d_{model}.
_WORD = re.compile(r"(?=.*[a-z]{2})(?=.*[aeiou])(?!ijk|abc|[a-z]{2}$|[A-Z]ax$)[A-Za-z]{3,}")


def formula_words(row: Row, say: Say) -> str:
    return _Reader(say).row(row)


class _Reader:
    def __init__(self, say: Say) -> None:
        self.say = say

    def row(self, row: Row) -> str:
        nodes = list(_as_they_are_said(row))
        words = []
        for before, node in zip([None, *nodes], nodes, strict=False):
            if before and _is_argument(before, node):
                words += [self.say("of"), self.node(node, is_argument=True)]
            else:
                words += [self.between(before, node) if before else "", self.node(node)]
        return " ".join(filter(None, words))

    def between(self, before: Node, node: Node) -> str:
        if _needs_times(before, node):
            return self.say("times")
        is_power = (
            isinstance(before, tree.Scripts) and before.above and not is_transpose(before.above)
        )
        return "," if is_power and sign_of((node,)) in ("/", "⋅", "×") else ""

    def term(self, row: Row) -> str:
        """A row that must be heard as one thing."""
        if len(row) == 1 and isinstance(row[0], tree.Brackets) and row[0].opening in ("(", "["):
            return self.term(row[0].inside)
        return self.row(row) if _is_short(row) else f"{self.say('quantity')} {self.row(row)},"

    def node(self, node: Node, *, is_argument: bool = False) -> str:
        say = self.say
        match node:
            case tree.Symbol("a" | "A"):
                return say("letter_a")
            case tree.Symbol("…"):
                return say("more")
            case tree.Symbol("!"):
                return say("factorial")
            case tree.Symbol(text):
                return sign_words(text, say)
            case tree.Words(text) | tree.Operator(text):
                return text
            case tree.Space():
                return ","
            case tree.Fraction(top, bottom):
                return f"{self.term(top)} {say('divided')} {self.term(bottom)}"
            case tree.Binomial(top, bottom):
                return f"{self.term(top)} {say('choose')} {self.term(bottom)}"
            case tree.Root(inside, ()):
                return f"{say('root')} {self.term(inside)}"
            case tree.Root(inside, index):
                power = f"{say('power')} 1 {say('divided')} {self.term(index)},"
                return f"{self.term(inside)} {power}"
            case tree.Scripts():
                return (
                    self.limits(node)
                    if kind_of(node) == "large"
                    else self.scripts(node, is_argument)
                )
            case tree.Accent(name, base):
                return f"{self.term(base)} {say(_ACCENTS[name]) if name in _ACCENTS else name}"
            case tree.Brace(_, base, label):
                return self.row(base) + f", {say('that_is')} {self.row(label)}," * bool(label)
            case tree.Brackets(opening, inside) if opening in _BRACKETS:
                return f"{say(_BRACKETS[opening])} {self.row(inside)}{',' * (len(inside) > 1)}"
            case tree.Brackets(_, inside):
                is_list = any(
                    isinstance(it, tree.Grid) or kind_of(it) == "punctuation" for it in inside
                )
                if is_argument or is_list:
                    return self.row(inside) + "," * (not _is_short(inside))
                return self.term(inside)
            case tree.Grid("lines"):
                return self.row(in_turn(node))
            case tree.Grid(kind, rows):
                cells = "; ".join(", ".join(map(self.row, filter(None, row))) for row in rows)
                return f"{say('matrix') if kind == 'matrix' else ''} {cells};"
        assert_never(node)

    def limits(self, node: tree.Scripts) -> str:
        """A sum, a product or a maximum, with what it runs over."""
        name = _LARGE.get(sign_of(node.base))
        words = [self.say(name) if name else self.row(node.base)]
        words += [self.say("over"), self.row(node.below)] if node.below else []
        words += [self.say("up_to"), self.row(node.above)] if node.above else []
        return f"{' '.join(words)}, {self.say('of')}"

    def scripts(self, node: tree.Scripts, is_argument: bool) -> str:
        say, base, below, above = self.say, node.base, node.below, node.above
        is_one = len(base) == 1 and not isinstance(base[0], tree.Fraction | tree.Root)
        words = [self.node(base[0], is_argument=is_argument) if is_one else self.row(base)]
        if below:
            is_plain = all(kind_of(it) == "ordinary" for it in below)
            words.append(self.row(below) if is_plain else f"{say('sub')} {self.row(below)},")
        if is_transpose(above):
            words.append(say("transposed"))
        elif is_primes(above) or _is_label(node):
            words.append(self.row(above))
        elif sign_of(above) in _POWERS:
            words.append(say(_POWERS[sign_of(above)]))
        elif _is_index(above):
            words += [say("superscript"), self.term(above)]
        elif above:
            words += [say("power"), self.term(above)]
        return " ".join(words)


def _as_they_are_said(row: Row) -> Iterator[Node]:
    """Without thin spaces, and with runs such as := or s o f t m a x made into one node."""
    heard = [node for node in row if not isinstance(node, tree.Space) or node.ems >= 1]
    for kind, group in groupby(heard, _joins_as):
        run = list(group)
        *start, last = run
        text = "".join(sign_of((nucleus(node),)) for node in run)
        if kind == "letter" and _WORD.fullmatch(text) and all(sign_of((it,)) for it in start):
            word = tree.Words(text)
            yield (
                tree.Scripts((word,), last.below, last.above)
                if isinstance(last, tree.Scripts)
                else word
            )
        elif kind == "sign" and text in _RUNS:
            yield tree.Symbol(_RUNS[text])
        else:
            yield from run


def _joins_as(node: Node) -> str:
    core = node.base[0] if isinstance(node, tree.Scripts) and len(node.base) == 1 else node
    if not isinstance(core, tree.Symbol) or core.style != tree.Style():
        return ""
    if core.text.isascii() and core.text.isalpha():
        return "letter"
    return "sign" if core is node and core.text in ":=.<>|" else ""


def _is_short(row: Row) -> bool:
    """Whether a row is one thing, or its negative, or a function of something."""
    nodes = list(_as_they_are_said(row[1:] if sign_of(row[:1]) == "−" else row))
    if len(nodes) == 2:
        return _is_argument(*nodes)
    return len(nodes) < 2 and not any(isinstance(it, tree.Fraction) for it in nodes)


def _is_argument(before: Node, node: Node) -> bool:
    """Whether a bracket holds an argument, as in f(x), and not a factor, as in n(n − 1)."""
    name, brackets = nucleus(before), nucleus(node)
    if not (isinstance(brackets, tree.Brackets) and brackets.opening in ("(", "[")):
        return False
    if kind_of(before) == "large":
        return not isinstance(before, tree.Scripts) and isinstance(name, tree.Operator)
    if isinstance(name, tree.Operator | tree.Words):
        return name.text[-1:].isalnum()
    if not (isinstance(name, tree.Symbol) and name.text.isalpha()):
        return False
    is_sum = any(sign_of((it,)) in ("+", "−") for it in brackets.inside)
    return name.text in _FUNCTION_LETTERS or name.style.font in ("cal", "bb") or not is_sum


def _needs_times(before: Node, node: Node) -> bool:
    """Whether two factors would run together without a word between them, as n² d would."""

    def is_factor(each: Node) -> bool:
        core = nucleus(each)
        if isinstance(core, tree.Symbol):
            return core.text[0].isalnum()
        if isinstance(core, tree.Words):
            return core.text.isalnum()
        return not isinstance(core, tree.Space | tree.Operator)

    def is_compound(each: Node) -> bool:
        return isinstance(nucleus(each), tree.Brackets | tree.Fraction | tree.Root | tree.Binomial)

    starts_factor = (
        is_factor(node) or kind_of(node) == "large" or isinstance(nucleus(node), tree.Operator)
    )
    is_power = isinstance(before, tree.Scripts) and bool(before.above)
    return (
        is_factor(before)
        and starts_factor
        and (is_power or is_compound(before) or is_compound(node))
    )


def _is_label(node: tree.Scripts) -> bool:
    """Whether a superscript names its base, as that of W^Q does, and so is no power."""
    is_name = sign_of(node.base) == "W" and sign_of(node.above) not in ("", "2", "3")
    return is_name or sign_of(node.above) in ("Q", "K", "O") or node.stacked


def _is_index(above: Row) -> bool:
    """Whether a superscript is in brackets, as the number of a layer is."""
    return len(above) == 1 and isinstance(above[0], tree.Brackets) and above[0].opening == "("
