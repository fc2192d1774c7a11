r"""Reads a formula's LaTeX into a tree, and refuses whatever it does not understand.

Converters to MathML are not used for this, because they pass over what they cannot read: one
drops all that follows the % of “50%”, and ends \text{a {b} c} at the first closing brace.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from attnviz.notation.maths import commands
from attnviz.notation.maths.signs import BRACKETS, kind_of, sign_for
from attnviz.notation.maths.tree import (
    Accent,
    Binomial,
    Brace,
    Brackets,
    Fraction,
    Grid,
    Node,
    Operator,
    Root,
    Row,
    Scripts,
    Space,
    Style,
    Symbol,
    Words,
    sign_of,
)

DEEPEST = 24  # parts within parts
_TOO_DEEP = f"its parts are nested more than {DEEPEST} deep"
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\?.|", re.DOTALL)
_REST_OF_NUMBER = re.compile(r"\d*(?:(?:\.|\{,\}|,(?=000))\d+)*")
_COMMENT = re.compile(r"(?<![\\\d])%[^\n]*\n")
_BETWEEN_DISPLAYS = re.compile(
    r"\\end\{(equation|align|gather|multline|eqnarray)\*?\}(?=\s*\\begin)"
)
_ENDS_A_ROW = ("", "}", "&", "\\\\", r"\end", r"\right")
_TYPED_SIGNS = {"-": "−", "*": "∗", "’": "′"}


class Unreadable(ValueError):
    """Says what in the LaTeX cannot be read, as a clause that can follow “since”."""


class UnknownCommand(Unreadable):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not known")


def parse_latex(source: str) -> Row:
    parser = _Parser(_BETWEEN_DISPLAYS.sub(r"\g<0>\\\\", _COMMENT.sub(" ", source)))
    formula = _lines(parser.rows(Style()))
    parser.expect("")
    return formula


class _Parser:
    """Each method reads one kind of thing from the current place, and moves past it."""

    def __init__(self, source: str) -> None:
        self.source, self.place, self.depth = source, 0, 0

    # Tokens.

    def match(self, pattern: str | re.Pattern[str]) -> str:
        found = re.compile(pattern).match(self.source, self.place)
        self.place = found.end() if found else self.place
        return found[0] if found else ""

    def take(self) -> str:
        """The next command or character. It is empty at the end of the formula."""
        self.match(r"\s*")
        return re.sub(r"\s", " ", self.match(_TOKEN))

    def peek(self) -> str:
        place, token = self.place, self.take()
        self.place = place
        return token

    def expect(self, wanted: str) -> None:
        if (found := self.take()) == wanted:
            return
        if found in ("&", "\\\\"):
            raise Unreadable(f"{found} cannot stand inside braces or between \\left and \\right")
        for closing, opening in ((r"\right", r"\left"), (r"\end", r"\begin")):
            if closing in (wanted, found):
                raise Unreadable(f"its {opening} and {closing} do not pair up")
        raise Unreadable(f"its {'square brackets' if wanted == ']' else 'braces'} do not pair up")

    def verbatim(self, command: str) -> str:
        """An argument as it was typed, such as the name of an environment."""
        if not (argument := self.match(r"\s*\{[^{}]*\}")):
            raise Unreadable(f"{command} is missing its argument in braces")
        return argument.strip()[1:-1].strip()

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Unreadable(_TOO_DEEP)
        yield
        self.depth -= 1

    # Rows.

    def rows(self, style: Style) -> list[list[Row]]:
        r"""Cells that are parted by &, in rows that are parted by \\."""
        rows = [[self.row(style)]]
        while self.peek() in ("&", "\\\\"):
            if self.take() == "\\\\":
                self.match(r"\*?(\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")  # extra space between the rows
                rows.append([])
            rows[-1].append(self.row(style))
        return [row for row in rows if any(row)]

    def row(self, style: Style, until: str = "") -> Row:
        nodes: list[Node] = []
        while (token := self.peek()) not in (*_ENDS_A_ROW, until):
            if token in commands.FONT_SWITCHES:
                style = commands.FONT_SWITCHES[self.take()]
            elif token in (r"\over", r"\choose"):
                kind = Fraction if self.take() == r"\over" else Binomial
                with self.deeper():
                    return (kind(_words_joined(nodes), self.row(style, until)),)
            else:
                grow = token in commands.SIZES and bool(self.take())
                base = () if token in ("^", "_", "'") else self.atom(style, whole_number=True)
                if opened := _opened_by(sign_of(base), nodes):
                    opening, *inside = nodes[-opened:]
                    del nodes[-opened:]
                    grow |= any(isinstance(it, Fraction | Grid) for it in inside)
                    held = _words_joined(inside)
                    if _depth(held) >= DEEPEST:
                        raise Unreadable(_TOO_DEEP)
                    base = (Brackets(sign_of((opening,)), held, sign_of(base), grow),)
                elif token.isalpha() and self.peek() in ("^", "_", "'"):  # the end of a word
                    *nodes, word = _words_joined([*nodes, *base])
                    base = (word,)
                nodes += self.scripted(base, style)
        return _words_joined(nodes)

    def scripted(self, base: Row, style: Style) -> Row:
        """The base, with whatever scripts and primes follow it."""
        scripts: dict[str, Row] = {}
        primes: Row = ()
        stacked = False
        while self.peek() in ("^", "_", "'", r"\limits", r"\nolimits"):
            token = self.take()
            if token == "'":
                primes += (Symbol("′"),)
            elif token in scripts:
                raise Unreadable(f"one symbol has two {token} scripts, which need braces")
            elif token in "^_":
                if self.match(r"[-−]\d"):  # LaTeX would raise the sign alone
                    raise Unreadable("a negative script needs braces, as in 10^{-4}")
                scripts[token] = self.argument(token, style)
            else:
                stacked = token == r"\limits"
        if len(base) == 1 and isinstance(brace := base[0], Brace):
            base = (replace(brace, label=scripts.pop("_" if brace.side == "under" else "^", ())),)
        below, above = scripts.get("_", ()), primes + scripts.get("^", ())
        return (Scripts(base, below, above, stacked),) if below or above else base

    def argument(self, command: str, style: Style) -> Row:
        if self.peek() in (*_ENDS_A_ROW, "^", "_"):
            raise Unreadable(f"{command} is missing an argument")
        return self.atom(style)

    def optional_argument(self, style: Style) -> Row:
        if not self.match(r"\s*\["):
            return ()
        inside = self.row(style, until="]")
        self.expect("]")
        return inside

    # Single things.

    def atom(self, style: Style, *, whole_number: bool = False) -> Row:
        """One character, group or command. As in LaTeX, an argument is a single digit."""
        token = self.take()
        with self.deeper():
            if token == "{":
                inside = self.row(style)
                self.expect("}")
                return inside
            if token in commands.SPACES:
                return (Space(commands.SPACES[token]),)
            if token.startswith("\\"):
                return self.command(token, style)
        if token.isdecimal() and whole_number:
            token += self.match(_REST_OF_NUMBER).replace("{,}", ",")
        elif token == "%" and not self.source[: self.place - 1][-1:].isdecimal():
            raise Unreadable(r"% starts a comment in LaTeX, and a percent sign is \%")
        elif token in ("}", "&", ""):
            raise Unreadable(f"{token or 'its end'} is out of place")
        return (Symbol(_TYPED_SIGNS.get(token, token), style),)

    def command(self, name: str, style: Style) -> Row:
        def argument() -> Row:
            return self.argument(name, style)

        if font := commands.FONTS.get(name):
            is_only_bold = font.bold and not font.font
            inner = Style(style.font if is_only_bold else font.font, font.bold or style.bold)
            return self.argument(name, inner)
        if name in commands.TEXTS:
            return self.text(name, commands.TEXTS[name])
        if name in commands.FUNCTIONS or name in commands.FUNCTIONS_WITH_LIMITS:
            spelt = re.sub(r"^(arg|lim)(?=.)", r"\1 ", name[1:])
            if name == r"\arg" and self.peek() in (r"\max", r"\min"):
                return (Operator(f"arg {self.take()[1:]}", limits=True),)
            return (Operator(spelt, name in commands.FUNCTIONS_WITH_LIMITS),)
        if name in commands.FRACTIONS or name in commands.BINOMIALS:
            return ((Fraction if name in commands.FRACTIONS else Binomial)(argument(), argument()),)
        if name in commands.ACCENT_NAMES:
            return (Accent(commands.ACCENT_NAMES[name], argument()),)
        if name in commands.ARROWS:
            below = self.optional_argument(style)
            return (Scripts((Symbol(commands.ARROWS[name]),), below, argument(), stacked=True),)
        if name in (*commands.IGNORED_WITH_ARGUMENT, r"\textcolor"):
            self.match(r"\s*\[\w+\]")  # a colour's model
            self.verbatim(name)
            return argument() if name == r"\textcolor" else ()
        if name in commands.IGNORED:
            return ()
        if name in commands.KEEP_ARGUMENT:
            return argument()
        return self.construct(name, style)

    def construct(self, name: str, style: Style) -> Row:
        """The commands that each have a form of their own, and then those for single signs."""
        match name:
            case r"\sqrt":
                index = self.optional_argument(style)
                return (Root(self.argument(name, style), index),)
            case r"\left":
                opening, inside = self.delimiter(name), self.row(style)
                self.expect(r"\right")
                return (_grown(opening, inside, self.delimiter(r"\right")),)
            case r"\begin":
                return self.environment(style)
            case r"\substack":
                self.expect("{")
                lines = _lines(self.rows(style))
                self.expect("}")
                return lines
            case r"\operatorname" | r"\operatornamewithlimits" | r"\mathop":
                limits = bool(self.match(r"\s*\*")) or name != r"\operatorname"
                return _operator(self.argument(name, style), limits)
            case r"\underbrace" | r"\overbrace":
                return (Brace(name[1:].removesuffix("brace"), self.argument(name, style)),)
            case r"\overset" | r"\stackrel" | r"\underset":
                script, base = self.argument(name, style), self.argument(name, style)
                below, above = (script, ()) if name == r"\underset" else ((), script)
                return (Scripts(base, below, above, stacked=True),)
            case r"\not":
                negated = self.argument(name, style)
                if len(sign_of(negated)) != 1 or kind_of(negated[0]) != "relation":
                    raise Unreadable(r"\not needs a relation after it, such as = or \in")
                return (Symbol(unicodedata.normalize("NFC", f"{sign_of(negated)}\u0338")),)
            case r"\bmod" | r"\mod":
                return (Words(" mod "),)
            case r"\pmod":
                return Space(0.5), Brackets("(", (Words("mod "), *self.argument(name, style)), ")")
            case r"\tag":
                return Space(2), Words(f"({self.verbatim(name)})")
            case r"\hspace":
                return () if self.verbatim(name).startswith("-") else (Space(1),)
            case r"\newcommand" | r"\renewcommand" | r"\def" | r"\DeclareMathOperator":
                raise Unreadable(f"{name} cannot define a command here, so write each use out")
        return (Symbol(_sign(name), style),)

    def delimiter(self, command: str) -> str:
        token = self.take()
        sign = sign_for(token) if token.startswith("\\") else {"<": "⟨", ">": "⟩"}.get(token, token)
        if token != "." and (token in ("{", "}") or sign not in (*BRACKETS, *BRACKETS.values())):
            raise Unreadable(rf"{command} needs a bracket after it, such as (, \{{ or \|")
        return "" if token == "." else str(sign)

    def environment(self, style: Style) -> Row:
        name = self.verbatim(r"\begin")
        if name.removesuffix("*") not in commands.ENVIRONMENTS:
            raise Unreadable(f"the environment {name} is not known")
        if name.removesuffix("*") in ("array", "alignat", "alignedat"):
            self.verbatim(name)  # its columns
        kind, opening, closing = commands.ENVIRONMENTS[name.removesuffix("*")]
        rows = self.rows(style)
        self.expect(r"\end")
        if self.verbatim(r"\end") != name:
            raise Unreadable(rf"\begin{{{name}}} is ended under another name")
        if name.startswith("eqnarray"):  # its relation has a column to itself
            rows = [[row[0], tuple(node for cell in row[1:] for node in cell)] for row in rows]
        if kind == "lines":
            return _lines(rows)
        if not rows:
            raise Unreadable(f"its {name} is empty")
        grid = Grid(kind, tuple(map(tuple, rows)))
        return (Brackets(opening, (grid,), closing, grow=True) if opening else grid,)

    def text(self, command: str, style: Style) -> Row:
        """Words in braces. They may hold further text commands, and mathematics between dollars."""
        if not self.match(r"\s*\{"):
            return self.argument(command, style)
        nodes: list[Node] = []
        unclosed = 1
        while unclosed:
            if self.match(r"\\ensuremath\b"):
                nodes += self.argument(r"\ensuremath", Style())
            elif self.match(r"\$(?=[^$]+\$)"):
                nodes += self.row(Style(), until="$")
                self.expect("$")
            elif not (token := self.match(_TOKEN)):
                raise Unreadable("its braces do not pair up")
            elif token in "{}":
                unclosed += 1 if token == "{" else -1
            elif token in commands.TEXTS:
                with self.deeper():
                    nodes += self.text(token, commands.TEXTS[token])
            elif token in commands.FONT_SWITCHES:
                style = commands.FONT_SWITCHES[token]
                self.match(r"\s*")
            elif token not in commands.IGNORED:
                before = nodes[-1] if nodes else None
                continues = isinstance(before, Words) and before.style == style
                start = sign_of((nodes.pop(),)) if continues else ""
                nodes.append(Words(re.sub(r"\s+", " ", start + _in_text(token)), style))
        return tuple(nodes)


def _opened_by(closing: str, nodes: list[Node]) -> int:
    """How many nodes back the bracket is that this sign closes. It is 0 if there is none."""
    for back, node in enumerate(reversed(nodes), 1):
        sign = sign_of((node,))
        if BRACKETS.get(sign) == closing and not (sign == closing and back == 1):
            return back
        if sign in BRACKETS and sign not in "|‖":  # a bar may stand alone, as in p(a|b)
            break
    return 0


def _depth(part: object) -> int:
    """How deeply nodes are nested within a node or a row."""
    if isinstance(part, tuple):
        return max(map(_depth, part), default=0)
    return 1 + _depth(tuple(vars(part).values())) if isinstance(part, Node) else 0


def _in_text(token: str) -> str:
    if token in commands.SPACES:
        return " "
    return _sign(token) if token.startswith("\\") else token


def _sign(command: str) -> str:
    """The character of a command. Accents and level brackets are no characters by themselves."""
    sign = sign_for(command)
    if not sign or unicodedata.category(sign).startswith(("M", "C")) or sign in "⏜⏝⏞⏟⎴⎵":
        raise UnknownCommand(command)
    return sign


def _lines(rows: list[list[Row]]) -> Row:
    """Lines of equations. A single one needs no grid, and its & aligns it with nothing."""
    if len(rows) != 1:
        return (Grid("lines", tuple(map(tuple, rows))),) if rows else ()
    first, *others = rows[0]
    for cell in filter(None, others):
        aligns = kind_of(cell[0]) == "relation" or not first or kind_of(first[-1]) == "relation"
        first += cell if aligns else (Space(2), *cell)
    return first


def _grown(opening: str, inside: Row, closing: str) -> Brackets:
    """An array behind a lone brace is how older papers write cases."""
    if (opening, closing) == ("{", "") and len(inside) == 1 and isinstance(inside[0], Grid):
        inside = (replace(inside[0], kind="cases"),)
    return Brackets(opening, inside, closing, grow=True)


def _operator(name: Row, limits: bool) -> Row:
    """A function's name as one node. Anything else, such as a styled letter, is left as it is."""
    texts = [getattr(node, "text", " " if isinstance(node, Space) else None) for node in name]
    if None in texts or len(spelt := "".join(map(str, texts)).replace("−", "-")) < 2:
        return name
    return (Operator(spelt, limits),)


def _spelling_style(node: Node) -> Style | None:
    r"""The style of a letter whose font spells words, as that of \mathrm{model} does."""
    if not (isinstance(node, Symbol) and node.text.isascii() and node.text.isalpha()):
        return None
    spells = node.style.font in ("italic", "sans", "mono") or node.style == Style("upright")
    return node.style if spells else None


def _words_joined(nodes: list[Node]) -> Row:
    row: list[Node] = []
    for style, group in groupby(nodes, _spelling_style):
        members = list(group)
        spelt = "".join(sign_of((member,)) for member in members)
        row += [Words(spelt, style)] if style and len(members) > 1 else members
    return tuple(row)
