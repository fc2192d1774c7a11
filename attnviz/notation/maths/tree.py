"""The parts of a formula. Slides, subtitles, Markdown and speech are all written from these."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

# Each font is named as Typst names it. The empty one is that of ordinary mathematics.
Font = Literal["", "upright", "italic", "cal", "bb", "frak", "sans", "mono"]


@dataclass(frozen=True)
class Style:
    font: Font = ""
    bold: bool = False


@dataclass(frozen=True)
class Symbol:
    """One letter, one sign or one whole number."""

    text: str
    style: Style = Style()


@dataclass(frozen=True)
class Words:
    """Text that is read as words, such as “model” in a subscript or “otherwise” in a case."""

    text: str
    style: Style = Style("upright")


@dataclass(frozen=True)
class Operator:
    """The name of a function, such as “log”. With `limits`, its subscript goes under it."""

    text: str
    limits: bool = False


@dataclass(frozen=True)
class Space:
    ems: float


@dataclass(frozen=True)
class Fraction:
    top: "Row"
    bottom: "Row"


@dataclass(frozen=True)
class Binomial:
    top: "Row"
    bottom: "Row"


@dataclass(frozen=True)
class Root:
    inside: "Row"
    index: "Row" = ()


@dataclass(frozen=True)
class Scripts:
    """A base with a subscript, a superscript or both. If `stacked`, they go under and over it."""

    base: "Row"
    below: "Row" = ()
    above: "Row" = ()
    stacked: bool = False


@dataclass(frozen=True)
class Accent:
    name: str  # a key of `signs.ACCENTS`
    base: "Row"


@dataclass(frozen=True)
class Brace:
    """A level brace that labels a part of the formula."""

    side: str  # "under" or "over"
    base: "Row"
    label: "Row" = ()


@dataclass(frozen=True)
class Brackets:
    """A pair of brackets, of which either may be left out, and what they hold."""

    opening: str
    inside: "Row"
    closing: str
    grow: bool = False


@dataclass(frozen=True)
class Grid:
    """Rows of cells: a matrix, the cases of a definition, or several lines of equations."""

    kind: Literal["matrix", "cases", "lines"]
    rows: tuple[tuple["Row", ...], ...]


Node: TypeAlias = (
    Symbol | Words | Operator | Space | Fraction | Binomial | Root | Scripts | Accent | Brace
    | Brackets | Grid
)  # fmt: skip
Row: TypeAlias = tuple[Node, ...]


def nucleus(node: Node) -> Node:
    """The node without its scripts and accents: the sum sign of a sum, or the x of x²."""
    if isinstance(node, Scripts | Accent) and len(node.base) == 1:
        return nucleus(node.base[0])
    return node


def sign_of(row: Row) -> str:
    """The text of a row that is a single symbol or word, and otherwise nothing."""
    return row[0].text if len(row) == 1 and isinstance(row[0], Symbol | Words) else ""


def is_transpose(superscript: Row) -> bool:
    return sign_of(superscript) in ("T", "⊤", "⊺")


def is_primes(superscript: Row) -> bool:
    return bool(superscript) and all(sign_of((node,)) == "′" for node in superscript)
