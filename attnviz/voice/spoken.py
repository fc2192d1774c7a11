"""Narration as it is to be said: signs, decimals, vectors and symbols become words."""

import re
from collections.abc import Callable

_SYMBOLS = {
    "−": "minus",
    "+": "plus",
    "×": "times",
    "÷": "divided",
    " / ": "divided",
    "·": "dot",
    "=": "equals",
    "≈": "about",
    "≠": "differs",
    "∞": "infinity",
    "√": "root",
    "ᵀ": "transposed",
    "^": "power",
    "Σ": "sum",
    "⋯": "more",
}
_NAMES = r"\b(?:ReLU|RoPE|[Nn]um[Pp]y)\b"  # said as words, which their spelling hides
# An A that opens a sentence is the article, unless a verb or no plain word follows it.
_LETTER_A = r"(?<=[\w,] )A\b(?!['’-])|\bA\b(?= (?:is|has|holds|times|and)\b|(?! [\w“]|['’-]))"


def spoken(text: str, say: Callable[[str], str], mark: str = ".") -> str:
    """`say` gives the word for each name in the script's `speech` section.

    `mark` is the decimal mark.
    """

    def words(*names: str) -> Callable[[re.Match[str]], str]:
        return lambda _: f" {' '.join(map(say, names))} "

    text = re.sub(_LETTER_A, words("letter_a"), text)
    text = re.sub(_NAMES, lambda name: say(name[0].lower()), text)
    text = re.sub(r"(?<=\d)\N{NO-BREAK SPACE}(?=\d{3}\b)", "", text)  # 524 800 is one number
    text = re.sub(r"(?<=\d)e(?=[−-]?\d)", words("power_of_ten"), text)
    text = re.sub(r"(?<![\w-])-(?=[\d∞])", "−", text)
    text = re.sub(r"#(?=\d)", words("number"), text)
    text = re.sub(rf"(?<=\d)[.{mark}](\d+)", lambda m: f" {say('point')} {' '.join(m[1])}", text)
    text = re.sub(r"\b[QKVW]{2,3}(?=ᵀ|\b)", lambda letters: " ".join(letters[0]), text)
    text = re.sub(r"\^(?=[QKVO]\b)|(?<=\bW)\^", " ", text)  # W^Q is a name, and no power
    for symbol, name in _SYMBOLS.items():
        text = text.replace(symbol, f" {say(name)} ")
    # Piper takes what is in double square brackets for phonemes, so none may be left.
    text = re.sub(r"[\[\]{}<>_]", " ", text)
    return re.sub(r" (?=[,.:;?!])", "", " ".join(text.split()))
