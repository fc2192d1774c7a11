r"""Finds the LaTeX in a text, and reads it into the forms that slides and exports need."""

import re
from functools import lru_cache
from typing import NamedTuple

from attnviz.notation.maths.line import one_line
from attnviz.notation.maths.parser import UnknownCommand, Unreadable, parse_latex
from attnviz.notation.maths.tree import Row
from attnviz.notation.maths.typst import typst_source
from attnviz.notation.rich import Rich, Span, plain, rich

__all__ = [
    "LATEX",
    "Unreadable",
    "is_command",
    "latex_span",
    "on_one_line",
    "read_latex",
    "standardised",
    "with_backslashes",
]

LATEX = re.compile(r"\\\((.+?)\\\)", re.DOTALL)  # in a text that has been `standardised`
# `$total$` and `${n}` start placeholders.
_INLINE = r"(?<!\$)\$(?![a-z]{3,}\$|\{\w+\})(?P<single>[^\ $](?:[^$]*[^\s$])?)\$(?![\w{$])"
_DOLLARS = re.compile(_INLINE)
_DELIMITED = re.compile(
    r"""\\\( (?P<round>.+?) \\\)
      | \\\[ (?P<square>.+?) \\\]
      | \$\$ (?=[^$]*[\\^_=]) (?![\d.,]+\b\ ) (?P<double>(?:[^$]|\$(?!\$))+?) \$\$ (?![\w{$])
      | \$\$ | \\\\                          # a dollar sign, or a line break
      | """
    + _INLINE,
    re.DOTALL | re.VERBOSE,
)
# Between double quotes, TOML turns the \t of \top into a tab, and likewise \r and \n. A tab that
# indents a line is meant, and so is a new line after \\ or before the e of e^x.
_ESCAPED = re.compile(r"(?<![\n\t])(\t|\r|(?<!\\\\)(?<!\\\\ )\n(?![ei](?:[_^]| *=)))([a-zA-Z]+)")


class Mathematics(NamedTuple):
    tree: Row
    typst: str  # for running text
    line: Rich  # on one line, for subtitles, PowerPoint and web pages


@lru_cache(maxsize=256)
def read_latex(source: str) -> Mathematics:
    """Raises `Unreadable` if the formula could not be shown as LaTeX would show it."""
    tree = parse_latex(source)
    return Mathematics(tree, typst_source(tree, inline=True), one_line(tree))


def latex_span(source: str) -> Span:
    """A formula as one span. One that cannot be read is printed as it was typed."""
    try:
        return Span(plain(read_latex(source).line) or " ", latex=source)
    except Unreadable:
        return Span(rf"\({source}\)", code=True)


def on_one_line(spans: Rich) -> Rich:
    """The same text, with plain spans in place of each formula."""
    return rich(rich(read_latex(it.latex).line, role=it.role) if it.latex else it for it in spans)


def standardised(text: str) -> str:
    r"""The text with each formula between \( and \), however it was delimited.

    Dollars delimit a formula by pandoc's rule: no space is just inside them, and no letter or digit
    follows the second. That leaves `$$5` a price, and `$rows × $columns` two placeholders.
    """

    def between_brackets(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        source = with_backslashes(found[found.lastgroup])
        # LaTeX writes a dollar as \$, and puts mathematics in a \text between a pair of them.
        source = _DOLLARS.sub(r"\\ensuremath{\1}", source.replace(r"\$", r"\mathdollar "))
        return rf"\({source}\)"

    return _DELIMITED.sub(between_brackets, text)


def with_backslashes(source: str) -> str:
    """Gives a command back the backslash that double quotes took from it."""

    def restored(found: re.Match[str]) -> str:
        command = "\\" + {"\t": "t", "\r": "r", "\n": "n"}[found[1]] + found[2]
        return command if is_command(command) else found[0]

    return _ESCAPED.sub(restored, source)


def is_command(name: str) -> bool:
    r"""Whether a formula may use this command, such as \alpha or \frac."""
    try:
        parse_latex(name)
    except Unreadable as error:  # it may only lack its arguments
        return not isinstance(error, UnknownCommand)
    return True
