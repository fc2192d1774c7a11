"""Typeset mathematics: its structure as it is drawn, and text that stays text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnviz.notation.formula import parse
from attnviz.notation.rich import rich
from attnviz.script.wording import Wording
from attnviz.stage import MAIN, Box, Formula, Text, token
from attnviz.stage.audit import audit, writing_on
from attnviz.stage.palette import colour

ATTENTION = "{weight:A} = softmax({query:Q} {key:K^T} / {math:√d_k} + M)"


def formula(text):
    return Formula(MAIN, Wording({"it": text}, {})("it"))


def boxes(text):
    return {piece.text: Box.around([piece]) for piece in formula(text).pieces}


def test_a_fraction_under_a_root_inside_brackets():
    at = boxes(ATTENTION)
    assert at["Q"].bottom > at["/"].y > at["√"].top
    assert at["√"].holds(at["d"])
    assert at["/"].right < at["+"].left
    assert at["("].holds(at["/"])
    assert at["("].top > at["K"].top
    assert at["T"].bottom > at["K"].y
    assert at["k"].bottom < at["d"].bottom


def test_a_sum_has_its_index_below_and_a_matrix_its_rows():
    at = boxes("{math:Σ_j} [a, b; c, d]")
    assert at["j"].top < at["Σ"].bottom
    assert at["a"].bottom > at["c"].top
    assert at["c"].right < at["d"].left
    assert at["["].holds(at["d"])


def test_its_parts_have_their_colours_and_it_reads_as_it_was_typed():
    drawn = formula(ATTENTION)
    fills = {piece.text: piece.fill_rgbas[0, :3].tolist() for piece in drawn.pieces}
    assert [fills[it] for it in "AQK/"] == [
        colour(role).tolist() for role in ("weight", "query", "key", "ink")
    ]
    assert [it.text for it in writing_on([drawn])] == ["A = softmax(Q Kᵀ / √d_k + M)"]
    assert audit([drawn]) == []


@pytest.mark.parametrize("word", ["#(1+1)", '") $x', "\\", "a/b", "sqrt(x)"])
def test_a_word_stays_a_word(word):
    assert [piece.text for piece in Formula(MAIN, token(word)).pieces] == [word]


@given(st.lists(st.sampled_from([*'()[]/√Σ,;+=ab2#"\\&_ ', "   ", "{math:^x}", "{math:_(y/}"])))
def test_whatever_is_typed_is_set(parts):
    text = "".join(parts)
    drawn = [piece.text for piece in formula(text).pieces]
    assert all(drawn.count(it) == parts.count(it) for it in '#"\\&')


@pytest.mark.parametrize("text", ["1 - a / b", "1 ∈ a / b", "a / b × 1", "a / b; 1"])
def test_a_fraction_takes_only_its_own_terms(text):
    at = boxes(text)
    assert at["1"].right < at["/"].left or at["1"].left > at["/"].right


def test_division_runs_from_the_left():
    (outer,) = parse(rich("a / b / c"))
    assert [getattr(part[0], "kind", None) for part in outer.parts] == ["fraction", None]


@pytest.mark.parametrize(("before", "under"), [("√", "512"), ("÷ √", "2.5"), ("√", "d")])
def test_a_root_in_a_line_of_text_has_a_bar_over_what_follows(before, under):
    sign, number, rest = Text(rich(before, role="key"), rich(under, role="value"), " = x").pieces
    root, radicand = Box.around(sign), Box.around(number)
    assert root.top > radicand.top
    assert radicand.right - 0.02 < root.right < Box.around(rest).left
