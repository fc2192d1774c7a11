"""Text in any script is drawn, and in the order in which it is read."""

from types import SimpleNamespace

import numpy as np
import pytest

from attnviz.notation.axes import Axis
from attnviz.notation.direction import is_right_to_left
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import token
from attnviz.stage import Box, Text, TokenRow, Words
from attnviz.stage.audit import audit
from attnviz.tables.head import sentence_of

ARABIC = ["القطة", "تنام", "على", "السجادة"]
ENGLISH = ["the", "cat", "sat", "down"]


def from_the_left(*content):
    pieces = sorted(Text(*content).pieces, key=lambda piece: piece.get_center()[0])
    return [piece.span.text.strip() for piece in pieces]


def quote(words):
    return sentence_of(SimpleNamespace(tokens=words, follow=0, passage=SimpleNamespace(notable=())))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("القطة cat", True), ("1. «שלום»", True), ("cat القطة", False), ("猫", False), ("", False)],
)
def test_the_first_letter_decides(text, expected):
    assert is_right_to_left(text) is expected


def test_a_right_to_left_caption_keeps_its_mathematics_in_order():
    one, two = Notation()(-0.5), Notation()(2)
    drawn = from_the_left(token("cat"), " הוא ", one, ", ", two, ".")
    assert drawn == [".", "−0.50", ",", "2.00", "הוא", "cat"]


def test_right_to_left_tokens_do_not_reorder_an_english_caption():
    drawn = from_the_left(token(ARABIC[0]), " ", token(ARABIC[1]), " ", 3, " times")
    assert drawn == [*ARABIC[:2], "3", "times"]


def test_a_quoted_sentence_reads_its_own_way():
    assert from_the_left("In ", quote(ARABIC), " now") == ["In", *ARABIC[::-1], "now"]
    assert from_the_left("في ", quote(ENGLISH), " الآن") == ["الآن", *ENGLISH, "في"]


@pytest.mark.parametrize(("words", "way"), [(ARABIC, -1), (ENGLISH, 1)])
def test_a_sentence_is_laid_out_its_own_way(words, way):
    box = Box.at(0, 0, 12, 2)
    row = TokenRow(box, Axis.of_words(["[CLS]", *words], 1, []), special=[0])
    for texts in (Words(box, words, chips=True).words, row.words.values()):
        assert set(np.sign(np.diff([text.get_center()[0] for text in texts]))) == {way}


def test_an_emoji_comes_from_an_outline_font():
    cat = Text("🐱")  # DejaVu Sans has it, and Typst prefers Noto Color Emoji
    assert len(cat.pieces) == 1
    assert audit([cat]) == []


@pytest.mark.parametrize("emoji", ["🦒", "🧑‍🚀", "🇩🇪", "👍🏽"])
def test_an_emoji_is_drawn_or_reported_but_never_blank(emoji):
    text = Text(emoji)
    assert text.pieces
    assert bool(audit([text])) == text.source.lacks_glyph


@pytest.mark.parametrize(
    ("before", "after", "is_arithmetic"),
    [
        ("[", "]", True),
        ("total = ", "", True),
        ("bias ", "", True),
        ("so it takes ", " more steps", False),
        ("", "%", False),
    ],
)
def test_a_number_keeps_the_font_of_formulas_unless_it_stands_in_prose(
    before, after, is_arithmetic
):
    seven = Notation(0)(7)
    alone, among = (Text(*it).numbers[0].outline for it in ([seven], [before, seven, after]))
    assert (len(among) == len(alone)) == is_arithmetic


def test_a_bold_number_is_a_bolder_one_of_the_same_font():
    """Inter's 1 has no foot, and so it is much narrower at the bottom than the formulas' is."""

    def foot(text):
        points = text.numbers[0].outline
        return np.ptp(points[points[:, 1] < 0.01, 0])

    one = Notation(0)(1)
    assert foot(Text(one, bold=True)) > foot(Text(one)) > 0.3
