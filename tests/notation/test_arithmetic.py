"""The lines of a layer norm, of a unit of the MLP, and of a count."""

import math

import pytest

from attnviz.notation import arithmetic
from attnviz.notation.arithmetic import WrongResult
from attnviz.notation.conventions import Conventions
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import plain

n = Notation(short=True)
ROW = [n(3), n(-1)]
LINES = {
    "(3 + (−1)) ÷ 2  =  1": (lambda it: arithmetic.mean_of(ROW, it), 1),
    "3 − (−1)  =  4": (lambda it: arithmetic.difference(*ROW, it), 4),
    "√((3^2 + (−1)^2) ÷ 2)  =  2.24": (
        lambda it: arithmetic.root_mean_square(ROW, it, 1e-5),
        math.sqrt(5 + 1e-5),
    ),
    "3 × 3  +  (−1) × (−1)  +  (−2)  =  8": (
        lambda it: arithmetic.dot_product(ROW, ROW, ("ink", "ink"), it, n(-2)),
        8,
    ),
}


@pytest.mark.parametrize("text", LINES)
def test_a_line_gives_its_result_and_refuses_another(text):
    line, result = LINES[text]
    assert plain(line(n(result))) == text
    with pytest.raises(WrongResult):
        line(n(result + 1))


def test_epsilon_is_written_when_the_line_would_not_check_without_it():
    root = math.sqrt(1e-5)
    line = arithmetic.root_mean_square([n(0), n(0)], Notation.of(root)(root), 1e-5)
    assert plain(line) == "√((0^2 + 0^2) ÷ 2 + 0.00001)  =  3.2e−3"


def test_a_count_is_written_in_full_and_never_with_the_decimal_mark():
    assert plain(arithmetic.tally([(50257, 768), (2,)], 38597378)) == (
        "50,257 × 768  +  2  =  38,597,378"
    )
    with Conventions(decimal_mark=",").in_force():
        assert plain(arithmetic.count(1536)).split() == ["1", "536"]
    with pytest.raises(WrongResult, match="gives 6"):
        arithmetic.tally([(2, 3)], 7)


@pytest.mark.parametrize(
    ("share", "text"), [(0.731, "73"), (1, "100"), (0, "0"), (0.003, "0.3"), (-1, "−100")]
)
def test_a_share_in_per_cent(share, text):
    assert arithmetic.per_cent(n(share)).text == text
