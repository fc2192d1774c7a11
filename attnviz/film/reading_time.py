"""How long words take to read, in any script."""

from functools import lru_cache

import regex

LETTERS_PER_SECOND = 15  # an unhurried speaker, and a rate at which subtitles can be read

# How many letters' time one character takes, where it is a whole word or a whole syllable.
_DENSE = {
    regex.compile(r"\p{Han}"): 3,
    regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}\p{Yi}\p{Ethiopic}]"): 2,
}


@lru_cache(maxsize=8192)  # a beat is timed for its chapter's video, its part's and the lesson's
def reading_seconds(text: str) -> float:
    """How long the text takes to read. In English, that is about 170 words a minute."""
    extra = sum((letters - 1) * len(script.findall(text)) for script, letters in _DENSE.items())
    return (len(text) + extra) / LETTERS_PER_SECOND
