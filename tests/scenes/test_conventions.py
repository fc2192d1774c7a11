"""The whole built-in lesson, played once with every convention changed."""

import re

import pytest

from attnviz.lesson import load_lesson
from attnviz.script.symbols import SYMBOLS
from tests.playing import played

NEW = dict(zip(SYMBOLS, "ΞΦΨΩΓΔΘΛΠαζκδЖЦЩбЮд", strict=True))
SETTINGS = (
    *("walkthrough.scale=false", "decimals=4", "language=de", "theme=light"),
    *(f"notation.{name}={symbol}" for name, symbol in NEW.items()),
)
OLD_SYMBOL = (
    r"(?<![\w'’.-])(?:W_[QKV]|d_k|d_model|[QKV]+|[XSMqkv]|output(?= +=)|A(?! [a-z“]))(?![^\W_ᵀ])"
)
SCALING = r"(?i)\b(?:un)?scal(?:ed|ing)\b|^scale|[,.] scale\b|√|\broot\b"
DECIMAL_POINT = r"\d\.\d"


@pytest.mark.parametrize("scene", load_lesson().scenes)
def test_a_chapter_keeps_to_the_lessons_conventions(scene):
    beats = played(scene, *SETTINGS).values()
    texts = {text for beat in beats for text in (beat.caption, beat.narration, *beat.texts)}
    strays = [OLD_SYMBOL, DECIMAL_POINT] + [SCALING] * (scene != "scaling")
    assert [text for text in texts - {"scale"} if any(re.search(it, text) for it in strays)] == []
    assert [f"{beat.name}: {fault}" for beat in beats for fault in beat.faults] == []


def test_an_unscaled_path_still_shows_its_mask():
    path = played("recap", "walkthrough.scale=false", "walkthrough.causal=true")["path"]
    assert "mask" in path.texts
    assert any(text.startswith("masked scores") for text in path.texts)
    assert not path.faults
