"""Puts a lesson's own symbols in place of the built-in ones throughout the wording.

In running text, only what stands inside a mark can be a symbol: the A of `{weight:A}` is one, and
that of “A model learns” is not. So built-in wording must put each of its symbols in a mark.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from attnviz.builtin import Chapter
from attnviz.notation.latex import LATEX, standardised
from attnviz.script import entries
from attnviz.script.entries import COMMON, CUES, SECTIONS, Script

SYMBOLS = {
    **{"x": "X", "q": "Q", "k": "K", "v": "V", "w_q": "W_Q", "w_k": "W_K", "w_v": "W_V"},
    **{"scores": "S", "mask": "M", "weights": "A", "output": "output"},
    **{"d_k": "d_k", "d_model": "d_model", "embeddings": "E", "w_o": "W_O"},
    **{"w_up": "W_(up)", "b_up": "b_(up)", "w_down": "W_(down)", "b_down": "b_(down)"},
}
_MARK = re.compile(
    rf"{LATEX.pattern}|\{{(?P<style>\w+):(?P<inside>(?:\$\{{\w+\}}|\\\(.+?\\\)|[^{{}}])*+)\}}",
    re.DOTALL,
)
_OUTPUT = "(?:output|messages?)"  # what built-in formulas call a head's output
_COMPOUND = r"W_[QKVO]|[Wb]_\((?:up|down)\)|d_k|d_model|output(?= +=)"
_NO_SYMBOL = rf"{LATEX.pattern}|\$\{{?\w+\}}?|KV cache|_\([^()]*\)"
# The letters of “NORM.S.DIST”, “Q&A”, “top-k” and “V-shaped” are parts of longer names.
_SYMBOL = re.compile(
    rf"{_NO_SYMBOL}|(?<![\w^'’&])(?<!\w\.)(?<![^\W\d]{{2}}-)"
    rf"(?P<symbol>{_COMPOUND}|[QKV]{{1,3}}|[XSMAEqkv]|d(?!_))(?![^\W_]|&|\.\w|-[^\W\d]{{2}})"
)
_EMPHASIS = ("bold", "muted", "focus")  # the marks that say nothing of what they hold


def renamed_script(changes: Script, route: Sequence[Chapter], given: Mapping[str, str]) -> Script:
    """The changes to the script, with those that it takes to give the symbols their new names.

    In a lecturer's wording, a symbol that is itself one of the new names is left as it is.
    """
    if not given:
        return changes
    ours = {SYMBOLS[name]: symbol for name, symbol in given.items()}
    # One row of Q is q.
    ours |= {old.lower(): it.lower() for old, it in ours.items() if old in "QKV" and len(it) == 1}
    theirs = {old: new for old, new in ours.items() if old not in ours.values()}
    if "d_model" in ours or "d" in ours.values():  # the formula of the positions calls it d
        ours["d"] = ours.get("d_model", "d_model")
    defaults = {name: entries.builtin_script(name) for name in SECTIONS if name != "speech"}
    if "output" in given:
        named = {"name_output": f"{defaults[COMMON]['name_output']} {{math:{given['output']}}}"}
        changes = changes | {COMMON: named | changes.get(COMMON, {})}
    script: Script = _renamed(changes, theirs)
    slides = [chapter.name for chapter in route if chapter.is_own and not chapter.file]
    for chapter in route:
        defaults[chapter.name] = entries.default_script(chapter)
    for name, default in defaults.items():
        new = _renamed(default, theirs) if name in slides else _renamed(default, ours, builtin=True)
        if new != default:
            own = script.get(name, {})
            whole = entries.overlay(name, new, own)
            script[name] = {
                key: it for key, it in whole.items() if key in own or it != default[key]
            }
    return script


def _renamed(entry: Any, names: Mapping[str, str], key: str = "", *, builtin: bool = False) -> Any:
    if isinstance(entry, dict):
        return {
            name: each if name == CUES else _renamed(each, names, name, builtin=builtin)
            for name, each in entry.items()
        }
    if not isinstance(entry, str):
        return entry
    text = standardised(entry)
    new = _MARK.sub(lambda mark: _renamed_mark(mark, names), text)
    if "output" in names:  # as the subject of a formula, in a colour
        subject = _OUTPUT if builtin else "output"
        new = re.sub(rf"(?<=:){subject}(?=\}} +=)", lambda _: names["output"], new)
    if builtin:
        new = _renamed_unmarked(new, names, key)
    return entry if new == text else new


def _renamed_mark(mark: re.Match[str], names: Mapping[str, str]) -> str:
    def replaced(found: re.Match[str]) -> str:
        is_symbol = found["symbol"] and not _is_prose(found, mark["style"])
        return _new_name(found["symbol"], names) if is_symbol else found[0]

    return (
        f"{{{mark['style']}:{_SYMBOL.sub(replaced, mark['inside'])}}}" if mark["style"] else mark[0]
    )


def _is_prose(letter: re.Match[str], style: str) -> bool:
    """Whether a marked letter is a word of its own, as in “A model learns” and “Appendix A”."""
    before, after = letter.string[: letter.start()], letter.string[letter.end() :]
    if style == "math" or len(letter[0]) > 1:
        return False
    opens_sentence = re.search(r"(^|[.:?!] |“)$", before) and letter[0] in "AE"
    if opens_sentence and re.match(r" (?!(is|has|holds|times|and)\b)([^\W\d_]{2}|[“$])", after):
        return True
    return style in _EMPHASIS and bool(re.search(r"\b(?!Matri)[A-Z][a-z]+ $", before))


def _renamed_unmarked(text: str, names: Mapping[str, str], key: str) -> str:
    """Renames the symbols that built-in wording has outside marks.

    Those are the name of a table, such as “weights A”, a text that is nothing but symbols, and the
    “output” that a formula defines.
    """

    def replaced(found: re.Match[str]) -> str:
        old = "output" if re.fullmatch(_OUTPUT, found[0]) else found[0]
        new = _new_name(old, names)
        return found[0] if new == old else new if len(new) == 1 else f"{{math:{new}}}"

    is_name = key.startswith("name_") or re.fullmatch("[QKV ]+", text)
    return re.sub(r"(?<!\S)[QKVXSMAE](?!\S)" if is_name else rf"^{_OUTPUT}(?= +=)", replaced, text)


def _new_name(symbol: str, names: Mapping[str, str]) -> str:
    """The lesson's name for a symbol. A product such as QK is renamed letter by letter."""
    return "".join(names.get(it, it) for it in (symbol if not symbol.strip("QKV") else [symbol]))
