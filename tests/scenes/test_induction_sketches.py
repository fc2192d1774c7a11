"""The sketches of the induction chapter behave as its narration says that they do."""

import pytest

from attnviz.illustrations.arrow_sketch import ANSWER, OWN, RIVALS, VALUE, answer_share
from attnviz.illustrations.two_routes import OTHER_NAME, OWN_NAME, TwoRoutes
from tests.lessons import ROOT
from tests.playing import played


@pytest.mark.parametrize("angle", [OWN_NAME, OTHER_NAME, -85])
def test_the_routes_agree_for_any_name_once_they_are_trained(angle):
    before, after = (TwoRoutes(str, ("", ""), angle, trained=it).attention for it in (0, 1))
    assert before < 0.05
    assert after > 0.95


def test_no_token_of_the_sketch_can_win_by_its_length():
    assert [abs(it) for it in RIVALS] == pytest.approx([abs(ANSWER)] * len(RIVALS))


def test_the_value_points_along_the_answer_and_makes_it_the_guess():
    assert VALUE / abs(VALUE) == pytest.approx(ANSWER / abs(ANSWER))
    assert answer_share(OWN) < 0.1
    assert answer_share(OWN + VALUE) > 0.9


def test_the_suspects_are_said_to_begin_where_the_answer_climbs():
    assert "where “imble” began to climb" in played("induction", lesson="gpt")["search"].narration


def test_only_the_built_in_prompt_is_said_to_have_a_name():
    assert played("induction", lesson="gpt")["route"].narration.endswith("can finish any name.")
    file = (ROOT / "tests/inspections/distilgpt2-no-repeat.json").as_posix()
    assert "name" not in played("induction", f"gpt.file={file}", lesson="gpt")["note"].narration
