"""The words for single signs and letters."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeAlias

from attnviz.lesson.model import Lesson
from attnviz.script.entries import section_script
from attnviz.script.wording import Wording

# Gives the words for a name in the script's `speech` section.
Say: TypeAlias = Callable[[str], str]

_SIGNS_BY_NAME = {
    "minus": "−",
    "plus": "+",
    "plus_or_minus": "±",
    "times": "×∗*⊗",
    "times_entrywise": "⊙",
    "divided": "÷/",
    "dot": "·⋅∙",
    "composed": "∘",
    "equals": "=",
    "defined": "≔≜≡",
    "about": "≈≃≅",
    "differs": "≠",
    "less": "<",
    "greater": ">",
    "at_most": "≤⩽",
    "at_least": "≥⩾",
    "much_less": "≪",
    "much_greater": "≫",
    "proportional": "∝",
    "drawn_from": "∼",
    "member": "∈",
    "no_member": "∉",
    "subset": "⊂⊆",
    "to": "→⟶↦⟼",
    "becomes": "←⟵",
    "implies": "⇒⟹",
    "equivalent": "⇔⟺",
    "given": "|∣",
    "against": "‖∥",
    "for_all": "∀",
    "infinity": "∞",
    "root": "√",
    "transposed": "ᵀ⊤",
    "power": "^",
    "prime": "′",
    "sum": "Σ∑",
    "product": "∏",
    "partial": "∂",
    "gradient": "∇",
    "more": "⋯⋮⋱",
}
SIGN_NAMES = {sign: name for name, signs in _SIGNS_BY_NAME.items() for sign in signs}


# A translation that leaves these out is better off without their English words.
_UNLESS_TRANSLATED = {
    "squared": "$power 2",
    "cubed": "$power 3",
    "quantity": "",
    "of": "",
    "sub": "",
}


def sign_wording(lesson: Lesson) -> Say:
    """The lesson's words for the signs."""
    script = section_script("speech", lesson.script)
    if lesson.conventions.language.partition("-")[0] != "en":
        script |= _UNLESS_TRANSLATED | lesson.script.get("speech", {})
    return Wording(script, {}).text


def sign_words(sign: str, say: Say) -> str:
    """What to say for one character. A voice would skip a rare sign, or spell out its code."""
    if sign in SIGN_NAMES:
        return say(SIGN_NAMES[sign])
    if sign[1:] == "\u0338":  # a relation that is struck out
        return f"{say('negated')} {sign_words(sign[0], say)}"
    if len(sign) == 1 and unicodedata.category(sign) == "Sm":
        return re.sub(r"^n-ary | (operator|sign)$", "", unicodedata.name(sign).lower())
    return unicodedata.normalize("NFKC", sign)  # ℝ is said as R, and ϵ as ε
