"""What is known about single signs: their LaTeX commands, and the part each plays in a formula.

Most of it is read from the table of Unicode's mathematical signs that latex2mathml ships.
"""

import re
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from attnviz.notation.maths.tree import Node, Operator, Symbol, nucleus

Kind = Literal["relation", "binary", "large", "punctuation", "opening", "closing", "ordinary"]

# For each accent, the combining character that puts it on a letter.
ACCENTS = {
    "hat": "\u0302",
    "tilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0305",
    "underline": "\u0332",
    "vec": "\u20d7",
    "overleftarrow": "\u20d6",
    "dot": "\u0307",
    "ddot": "\u0308",
    "check": "\u030c",
    "breve": "\u0306",
    "acute": "\u0301",
    "grave": "\u0300",
}
BRACKETS = dict(zip("([{⟨⌊⌈|‖", ")]}⟩⌋⌉|‖", strict=True))

_KINDS: dict[str, Kind] = {"mathrel": "relation", "mathbin": "binary", "mathop": "large"}
_KINDS |= {"mathopen": "opening", "mathclose": "closing"}
_OWN_KINDS: dict[str, Kind] = {",": "punctuation", ";": "punctuation", ":": "relation"}
_OWN_KINDS |= {"†": "ordinary", "‡": "ordinary"}
# These are not in the table, or are there with a meaning that no paper gives them.
_MORE_COMMANDS = {
    **{"implies": "⟹", "impliedby": "⟸", "iff": "⟺", "coloneqq": "≔", "eqqcolon": "≕"},
    **{"colon": ":", "backslash": "\\", "bullet": "∙", "dag": "†", "ddag": "‡", "hbar": "ℏ"},
    **{"R": "ℝ", "N": "ℕ", "Z": "ℤ", "E": "𝔼", "{": "{", "}": "}", "_": "_", "|": "‖"},
    **{"triangle": "△", "textbackslash": "\\", "cdotp": "⋅", "centerdot": "⋅"},
    **{"cdot": "⋅", "sim": "∼", "setminus": "∖", "dagger": "†"},
}
_STANDARD_PACKAGES = {"amsmath", "amssymb", "amsfonts"}
_STANDARD_COMMANDS = {"·": r"\cdot", "…": r"\ldots", "′": r"\prime", "ο": "o"}
_STANDARD_COMMANDS |= {"\\": r"\backslash", "_": r"\_", "°": r"{}^{\circ}", "≔": ":=", "≕": "=:"}
_STANDARD_COMMANDS |= {"ℏ": r"\hbar", "∅": r"\emptyset", "∖": r"\smallsetminus", "ℎ": "h"}
# pandoc cannot read the commands for the first four, and LuaLaTeX's font lacks the others.
_STANDARD_COMMANDS |= dict.fromkeys("§√⏞⏟ϝ϶Ⅎ⧵⋔★⨝⩞⪷⪸⪹⪺⫅⫆⫋⫌", "")


class _Sign(NamedTuple):
    kind: Kind
    command: str  # in LaTeX with the AMS packages. It is empty if that has none


@cache
def _table() -> dict[str, _Sign]:
    from latex2mathml.symbols_parser import SYMBOLS_FILE

    signs: dict[str, _Sign] = {}
    for line in Path(SYMBOLS_FILE).read_text("utf-8").splitlines():
        if not line.startswith("#"):
            code, _, command, _, _, category, packages, *_ = line.split("^")
            needs = {name for name in packages.split() if not name.startswith("-")}
            is_standard = not needs or bool(needs & _STANDARD_PACKAGES)
            is_plain = category != "mathaccent" and re.fullmatch(r"\\[a-zA-Z]+|\\?[!-~]", command)
            sign = _Sign(
                _KINDS.get(category, "ordinary"), command if is_standard and is_plain else ""
            )
            signs.setdefault(chr(int(code, 16)), sign)
    return signs


def sign_for(command: str) -> str | None:
    r"""The character that a command such as \alpha stands for, if it stands for one."""
    from latex2mathml.symbols_parser import convert_symbol

    if command[1:] in _MORE_COMMANDS:
        return _MORE_COMMANDS[command[1:]]
    code = convert_symbol(command)
    return chr(int(code, 16)) if code else None


def command_for(sign: str) -> str:
    """How standard LaTeX writes a character in a formula. It is empty if there is no way."""
    return _STANDARD_COMMANDS.get(sign, _table()[sign].command if sign in _table() else "")


def kind_of_sign(sign: str) -> Kind:
    if sign in _OWN_KINDS:
        return _OWN_KINDS[sign]
    return _table()[sign].kind if sign in _table() else "ordinary"


def kind_of(node: Node) -> Kind:
    """The part that a node plays among its neighbours. Its scripts do not change that."""
    core = nucleus(node)
    if isinstance(core, Operator) and core.limits:
        return "large"
    if isinstance(core, Symbol):
        return kind_of_sign(core.text.removesuffix("\u0338"))  # a struck-out relation is one too
    return "ordinary"
