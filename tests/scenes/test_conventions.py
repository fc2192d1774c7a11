"""Both built-in lectures, played once with every convention changed."""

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
    r"(?<![\w'’.-])(?:W_[QKVO]|[Wb][_ ](?:up|down)|d_k|d_model|[QKV]+(?! cache)|[XSMEqkv]"
    r"|output(?= +=)|A(?! [a-z“]| Mathematical))(?![^\W_ᵀ])"
)
SCALING = r"(?i)\b(?:un)?scal(?:ed|ing)\b|^scale|[,.] scale\b|√|\broot\b"
DECIMAL_POINT = r"\d\.\d"


@pytest.mark.parametrize(
    ("lesson", "scene"),
    [
        pytest.param(lesson, scene, marks=marks)
        for lesson, marks in (("attention", ()), ("transformer", pytest.mark.slow))
        for scene in load_lesson(lesson).scenes
    ],
)
def test_a_chapter_keeps_to_the_lessons_conventions(lesson, scene):
    beats = played(scene, *SETTINGS, lesson=lesson).values()
    texts = {text for beat in beats for text in (beat.caption, beat.narration, *beat.texts)}
    strays = [OLD_SYMBOL, DECIMAL_POINT] + [SCALING] * (scene not in ("scaling", "norm"))
    assert [text for text in texts - {"scale"} if any(re.search(it, text) for it in strays)] == []
    assert [f"{beat.name}: {fault}" for beat in beats for fault in beat.faults] == []


def test_an_unscaled_path_still_shows_its_mask():
    path = played("recap", "walkthrough.scale=false", "walkthrough.causal=true")["path"]
    assert "mask" in path.texts
    assert not any("scale" in text for text in path.texts)
    assert not path.faults
