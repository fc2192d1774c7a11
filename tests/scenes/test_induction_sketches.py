"""The sketches of the induction chapter behave as its narration says that they do."""

import pytest

from attnviz.illustrations.arrow_sketch import ANSWER, OWN, VALUE, answer_share
from attnviz.illustrations.two_routes import OTHER_NAME, OWN_NAME, STRANGER, TwoRoutes
from tests.playing import played


def attention(earlier, later, trained):
    return TwoRoutes(str, ("", ""), (earlier, later), trained=trained).attention


@pytest.mark.parametrize("name", [OWN_NAME, OTHER_NAME, STRANGER])
def test_the_routes_agree_for_any_name_once_they_are_trained(name):
    assert attention(name, name, trained=0) < 0.05
    assert attention(name, name, trained=1) > 0.95


def test_another_earlier_token_loses_the_match():
    assert attention(STRANGER, OWN_NAME, trained=1) < 0.05


def test_the_value_points_along_the_answer_and_makes_it_the_guess():
    assert VALUE / abs(VALUE) == pytest.approx(ANSWER / abs(ANSWER))
    assert answer_share(OWN) < 0.1
    assert answer_share(OWN + VALUE) > 0.9


def test_the_suspects_are_said_to_begin_where_the_answer_climbs():
    assert "They only begin in block 6" in played("induction", lesson="gpt")["search"].narration
