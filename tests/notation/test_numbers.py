from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis, shown
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import plain


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.68, "−0.68"),
        (-0.001, "0.00"),
        (0.125, "0.13"),
        (123.456, "123.5"),
        (12345.6, "12346"),
        (1e6, "1.0e6"),
        (float("-inf"), "−∞"),
    ],
)
def test_how_a_number_is_printed(value, text):
    assert Notation()(value).text == text


def test_a_table_of_tiny_numbers_uses_powers_of_ten():
    assert Notation.of([1e-6, -3.4e-6])(-3.4e-6).text == "−3.4e−6"


def test_short_drops_only_zeros_that_are_exact():
    assert [Notation(short=True)(value).text for value in (1, 0.5, 0.999)] == ["1", "0.5", "1.00"]


@given(st.floats(-1e30, 1e30), st.integers(0, 4), st.booleans(), st.booleans())
def test_what_is_printed_is_the_value_rounded(value, decimals, short, tiny):
    figure = Notation(decimals, short, tiny)(value)
    half_unit = Decimal(5).scaleb(figure.printed.as_tuple().exponent - 1)
    assert abs(figure.printed - Decimal(repr(value))) <= half_unit
    assert figure.printed or not figure.text.startswith("−")


@pytest.mark.parametrize(("result", "ending"), [(1.41, "=  1.41"), (1.42, "≈  1.42")])
def test_a_line_says_about_exactly_when_it_would_not_check(result, ending):
    n = Notation()
    line = arithmetic.dot_product([n(0.93), n(0.66)], [n(0.16), n(1.91)], ("ink",) * 2, n(result))
    assert plain(line) == f"0.93 × 0.16  +  0.66 × 1.91  {ending}"


@pytest.mark.parametrize(("weights", "sign"), [([0.25, 0.75], "="), ([1 / 3] * 3, "≈")])
def test_weights_that_do_not_add_up_as_printed(weights, sign):
    assert plain(arithmetic.row_sum([*map(Notation(), weights)])).endswith(f"{sign}  1")


@given(st.integers(1, 64), st.integers(5, 20), st.data())
def test_eliding_keeps_the_followed_row_and_marks_each_gap(length, room, data):
    kept = data.draw(st.integers(0, length - 1))
    slots = Axis(length, keep=[kept]).slots(room)
    assert kept in slots
    assert len(slots) <= room
    assert (None in slots) == (len(shown(slots)) < length)
