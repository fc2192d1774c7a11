"""A lesson's own symbols, put in place of the built-in ones throughout the wording."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from attnviz.builtin import Chapter
from attnviz.notation.latex import LATEX
from attnviz.script import entries
from attnviz.script.entries import COMMON, CUES, SECTIONS, Script

SYMBOLS = {
    **{"x": "X", "q": "Q", "k": "K", "v": "V", "w_q": "W_Q", "w_k": "W_K", "w_v": "W_V"},
    **{"scores": "S", "mask": "M", "weights": "A", "output": "output"},
    **{"d_k": "d_k", "d_model": "d_model", "embeddings": "E", "w_o": "W_O"},
    **{"w_up": "W_(up)", "b_up": "b_(up)", "w_down": "W_(down)", "b_down": "b_(down)"},
}
_LEFT_ALONE = rf"{LATEX.pattern}|\$\{{?\w+\}}?|KV cache"
_MARK = r"(\{\w+:(?:\$\{\w+\}|\\\(.+?\\\)|[^{}])*+\})"
_SYMBOL = re.compile(
    rf"{_LEFT_ALONE}|(?:^|(?<=[.:?!“])|(?<=[.:?!] ))A(?= [a-z{{$“])|_\([^()]*\)"  # “A word…”
    r"|(?<![\w^'’-])"
    r"(?P<symbol>W_[QKVO]|[Wb]_\((?:up|down)\)|d_k|d_model|[QKV]{1,3}|[XSMAEqkv]|d(?!_)"
    r"|output(?= +=))(?![^\W_])"
)


def renamed_script(changes: Script, route: Sequence[Chapter], given: Mapping[str, str]) -> Script:
    """The changes to the script, with those that it takes to give the symbols their new names.

    In a lecturer's wording only marked symbols are renamed, and none that is itself a new name.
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
    script: Script = _renamed(changes, theirs, bare=False)
    slides = [chapter.name for chapter in route if chapter.is_own and not chapter.file]
    for chapter in route:
        defaults[chapter.name] = entries.default_script(chapter)
    for name, default in defaults.items():
        new = _renamed(default, theirs if name in slides else ours, bare=name not in slides)
        if new != default:
            own = script.get(name, {})
            whole = entries.overlay(name, new, own)
            script[name] = {
                key: it for key, it in whole.items() if key in own or it != default[key]
            }
    return script


def _renamed(entry: Any, names: Mapping[str, str], *, bare: bool) -> Any:
    if isinstance(entry, dict):
        renamed = {key: _renamed(each, names, bare=bare) for key, each in entry.items()}
        return renamed | {CUES: entry[CUES]} if CUES in entry else renamed
    if not isinstance(entry, str):
        return entry

    if "output" in names:  # as the subject of a formula, in a colour
        entry = re.sub(r"(?<=:)output(?=\} +=)", lambda _: names["output"], entry)

    def replaced(is_marked: bool, match: re.Match[str]) -> str:
        old = match["symbol"]
        if not old or not (is_marked or (bare and old not in "qkvd")):
            return match[0]
        new = "".join(names.get(it, it) for it in (old if old.strip("QKV") == "" else [old]))
        return new if is_marked or new == old or len(new) == 1 else f"{{math:{new}}}"

    return "".join(
        _SYMBOL.sub(partial(replaced, place % 2 == 1), part)
        for place, part in enumerate(re.split(_MARK, entry))
    )
