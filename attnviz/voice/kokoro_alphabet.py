"""Rewrites eSpeak's phonetic letters as the ones that Kokoro was trained on.

Both use the International Phonetic Alphabet, but Kokoro has one letter for a sound such as the
vowel of “price”, where eSpeak writes two.
"""

import re

_IN_EVERY_LANGUAGE = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "ɔɪ": "Y", "oʊ": "O", "dʒ": "ʤ", "tʃ": "ʧ"}
_IN_ENGLISH = _IN_EVERY_LANGUAGE | {
    "ɚ": "əɹ",
    "ɚɹ": "əɹ",
    "ɹɹ": "ɹ",
    "ʲ": "",
    "r": "ɹ",
    "x": "k",
    "ɬ": "l",
    "n̩": "ᵊn",
    "ʔ": "t",
}
_BY_LANGUAGE = {
    "en-us": _IN_ENGLISH | {"ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ː": "", "ɾ": "T", "oː": "ɔ"},
    "en-gb-x-rp": _IN_ENGLISH | {"əʊ": "Q", "eə": "ɛː", "iə": "ɪə", "æ": "a"},
}
_IN_OTHER_LANGUAGES = _IN_EVERY_LANGUAGE | {"dz": "ʣ", "ts": "ʦ"}


def kokoro_letters(phonemes: str, language: str) -> str:
    """`language` is eSpeak's name for it, such as en-us."""
    changes = _BY_LANGUAGE.get(language, _IN_OTHER_LANGUAGES)
    longest_first = sorted(changes, key=len, reverse=True)
    return re.sub("|".join(longest_first), lambda found: changes[found[0]], phonemes)
