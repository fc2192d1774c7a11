"""Matching words whatever their case, Unicode form or trailing punctuation."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from attnviz.errors import InputError

PRONOUNS = ("it", "he", "she", "they", "him", "her", "them")
_SIGNS = "#%‰&*@/\\_§"  # punctuation to Unicode, but C# is not C


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def _folded(word: str) -> str:
    return _composed(_composed(word).casefold()).replace("’", "'").strip()


def plain_form(word: str) -> str:
    """What all spellings of a word have in common. It also keys the word's seeded draw."""
    return without_punctuation(_folded(word))


def without_punctuation(word: str) -> str:
    """The word without the punctuation that follows it, unless it is nothing else."""
    stem = word
    while stem and unicodedata.category(stem[-1]).startswith("P") and stem[-1] not in _SIGNS:
        stem = stem[:-1]
    return stem or word


_CLOSEST_FIRST: tuple[Callable[[str], str], ...] = (str, _composed, _folded, plain_form)


def is_unspaced(word: str) -> bool:
    """Whether this is likely several words of a script that is written without spaces."""
    scripts = "CJK UNIFIED|HIRAGANA|KATAKANA|THAI|LAO|KHMER|MYANMAR"
    letters = (unicodedata.name(each, "") for each in word if each.isalpha())
    return sum(bool(re.match(scripts, name)) for name in letters) > 2


def matches(word: str, among: Sequence[str]) -> list[int]:
    """The indexes of the closest spellings of `word`, so that an exact match wins."""
    for form in _CLOSEST_FIRST:
        wanted = form(word)
        if found := [index for index, other in enumerate(among) if form(other) == wanted]:
            return found
    return []


def entry_for(word: str, table: Sequence[str], key: str) -> str | None:
    """The one entry of a table that a word uses, if any."""
    found = [table[index] for index in matches(word, table)]
    if len(found) > 1:
        raise InputError(
            f"{key}: “{word}” could be “{found[0]}” or “{found[1]}”. "
            "Keep one of them, or spell one exactly as the sentence does."
        )
    return found[0] if found else None


def locate(wanted: str | int, tokens: Sequence[str], key: str) -> int:
    """The index of a word's first occurrence, or of a position counted from 1."""
    if isinstance(wanted, str):
        if found := matches(wanted, tokens):
            return found[0]
        if not wanted.isdecimal():
            raise InputError(
                f"{key}: “{wanted}” is not in the sentence “{' '.join(tokens)}”. "
                f"Give one of its words, or a position from 1 to {len(tokens)}."
            )
    if not 1 <= int(wanted) <= len(tokens):
        raise InputError(f"{key}: there is no position {wanted}. Give 1 to {len(tokens)}.")
    return int(wanted) - 1
