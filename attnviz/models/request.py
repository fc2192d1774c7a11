"""The senses as they are typed. Checked before any model is loaded."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import regex

from attnviz.errors import InputError
from attnviz.lesson.file.fields import check_text
from attnviz.lesson.measured.senses import MAX_WORDS

EXAMPLE = "--sense fruit=apple,pear,lemon --sense colour=red,blue,green"


def parse_senses(typed: Sequence[str], follow: str) -> dict[str, list[str]]:
    """Each sense's reference words, from NAME=WORD,WORD,…"""
    senses = dict(map(_sense, typed))
    if len(typed) != 2 or len(senses) != 2:
        raise InputError(f"--sense: give two senses with different names, as in {EXAMPLE}.")
    counts = Counter(word for words in senses.values() for word in words)
    if follow in counts:
        raise InputError(f"--sense: “{follow}” is what is measured, so it cannot mark a sense.")
    if shared := [word for word, count in counts.items() if count > 1]:
        raise InputError(
            f"--sense: “{shared[0]}” is in both senses, so it cannot tell them apart. "
            "Give each sense words of its own."
        )
    return senses


def _sense(typed: str) -> tuple[str, list[str]]:
    check_text("--sense", typed)
    name, _, listed = unicodedata.normalize("NFC", typed).partition("=")
    parts = [" ".join(part.split()) for part in (name, *regex.split("[,，、،]", listed))]
    name, *words = (part if regex.search(r"[^\p{Cf}\s]", part) else "" for part in parts)
    words = list(dict.fromkeys(filter(None, words)))
    if not name or not 1 <= len(words) <= MAX_WORDS:
        raise InputError(
            f"--sense: “{typed}” needs a name and 1 to {MAX_WORDS} words, as in {EXAMPLE}."
        )
    return name, words
