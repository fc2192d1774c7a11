"""Turns a sentence of the narration into the words that the voice is to say."""

import re
import unicodedata
from collections.abc import Mapping

import regex

from attnviz.notation.latex import read_latex
from attnviz.notation.rich import Rich, Span, plain
from attnviz.voice.formulas import formula_words
from attnviz.voice.signs import SIGN_NAMES, Say, sign_words

_NAMES = r"\b(?:ReLU|RoPE|[Nn]um[Pp]y)\b"  # said as words, which their spelling hides
# An A that opens a sentence is the article, unless a verb or no plain word follows it.
_LETTER_A = r"(?<=[\w,] )A\b(?!['’-])|\bA\b(?= (?:is|has|holds|times|and)\b|(?! [\w“]|['’-]))"
_ABBREVIATIONS = {
    r"\b[eE]\.g\.": "for_example",
    r"\b[iI]\.e\.": "that_is",
    r"\bet al\.(?!$)|\bet al(?=\.$)": "and_others",
    r"\bvs\.": "versus",
    r"\b[fF]ig\.(?= \d)": "figure",
    r"\b[eE]qn?\.(?= \(?\d)": "equation",
}
_INVISIBLE_TOKENS = {"“␣”": "space", r"“\\n”|\\n(?=[^“]*”)": "new_line"}
# A letter by itself, a number or a bracket: what a hyphen must stand between to be a minus.
_TERM_BEFORE = r"(?<=(?:\b\p{L}|\d|[)\]]|_\w+) )"
_TERM_AFTER = r"(?= (?:\d|\(|√|(?![aAI] \p{L}{2})\p{L}(?![\p{L}'’])))"
_TYPED_SIGNS = {
    rf"{_TERM_BEFORE}[-–]{_TERM_AFTER}|(?<=(?<![\w-])\p{{Ll}})-(?=\d|\p{{Ll}}\b)": "−",
    r"(?<![\w-])-(?=[\d∞])|(?<=[(=^] ?)-(?=\w)": "−",
    r"(?<=\b\d*\p{L}|\d|[)ᵀ]|_\w+)/(?=\p{L}\b|\p{L}_|[\d(√])| / ": "÷",
    r"(?<=[\w)])\*(?=[\w(])|(?<=\S )\*(?= )": "×",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "->": "→",
    r"<(?=/?\p{L}{2,}>|/?[sb]>|\|)\|?|(?<=</?\w+|\|)>|\|(?=>)": " ",  # tokens such as <eos>
}
_RAISED, _LOWERED = "[⁰¹²³⁴-⁹⁺⁻ⁿⁱ]+", "[₀-₉₊₋ᵢⱼₖₙₜ]+"
_SIGN = regex.compile(
    rf"[{regex.escape(''.join(set(SIGN_NAMES) - {*'/*Σ'}))}]|Σ(?!\p{{Greek}})|(?!~)\p{{Sm}}"
)
_STYLED_LETTER = regex.compile(
    r"[\p{Letterlike_Symbols}\p{Mathematical_Alphanumeric_Symbols}ϵϕϑϱϖµ]"
)


def spoken(
    sentence: Rich, say: Say, mark: str = ".", respelt: Mapping[str, str] | None = None
) -> str:
    """`say` gives the words for each name in the script's `speech` section.

    `mark` is the lesson's decimal mark, and `respelt` is its table `pronunciation`.
    """
    text = plain(
        tuple(
            Span(f" {formula_words(read_latex(it.latex).tree, say)} ") if it.latex else it
            for it in sentence
        )
    )
    text = re.sub(r"(?<=\d)[\u00a0\u202f](?=\d{3}\b)", "", text)  # 524 800 is one number
    text = " ".join(text.split())
    if respelt:
        text = regex.sub(
            r"(?<!\w)\L<words>(?!\w)", lambda it: respelt[it[0]], text, words=[*respelt]
        )
    text = re.sub(r"(?<=[A-Z])-(?=\d+['’]s)", " ", text)  # or the s of GPT-2's goes unsaid
    text = re.sub(r"…([”’]?) (?=[A-Z])", r".\1 ", text)  # or the next sentence is run into this one
    for pattern, name in (_ABBREVIATIONS | _INVISIBLE_TOKENS).items():
        text = _replaced(pattern, say(name), text)
    text = text.replace("␣", " ")  # in front of a word, it goes unsaid
    text = _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    text = _replaced(_LETTER_A, say("letter_a"), text)
    text = re.sub(_NAMES, lambda name: say(name[0].lower()), text)
    text = _replaced(r"(?<=\d)e(?=[−-]?\d)", say("power_of_ten"), text)
    for pattern, sign in _TYPED_SIGNS.items():
        text = regex.sub(pattern, sign, text)
    text = _replaced(r"#(?=\d)", say("number"), text)
    text = _with_scripts_said(text, say)
    text = re.sub(rf"(?<=\d)[.{mark}](\d+)", lambda m: f" {say('point')} {' '.join(m[1])}", text)
    text = _SIGN.sub(lambda sign: f" {sign_words(sign[0], say)} ", text)
    # Piper takes what is in double square brackets for phonemes, so none may be left.
    text = " ".join(re.sub(r"[\[\]{}_]", " ", text).split())
    text = re.sub(r" (?=[,.:;?!)])", "", text)
    return re.sub(r"[,;]+(?=[,.:;?!]|$)", "", text)  # a pause at the end of a formula's part


def _with_scripts_said(text: str, say: Say) -> str:
    """Says the powers and subscripts that are typed without LaTeX, such as 10⁻⁴, n^2 and W^Q."""
    text = re.sub(_RAISED, lambda it: "^" + unicodedata.normalize("NFKC", it[0]), text)
    text = re.sub(_LOWERED, lambda it: f" {unicodedata.normalize('NFKC', it[0])} ", text)
    text = re.sub(r"\b[QKVW]{2,3}(?=ᵀ|\b)", lambda letters: " ".join(letters[0]), text)
    text = re.sub(r"\^(?=[QKVO]\b)|(?<=\bW)\^(?!T\b)", " ", text)  # W^Q is a name, and no power
    for power, name in {"T": "transposed", "2": "squared", "3": "cubed"}.items():
        text = _replaced(rf"\^{power}(?![.,]?\d)(?:\b|(?<=\d))", say(name), text)
    return regex.sub(
        r"(?<=[√^÷] ?)\(([^()]{2,})\)", lambda it: f" {say('quantity')} {it[1]},", text
    )


def _replaced(pattern: str, words: str, text: str) -> str:
    return regex.sub(pattern, lambda _: f" {words} ", text)
