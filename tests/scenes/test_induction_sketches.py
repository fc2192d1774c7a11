"""The pictures of the induction chapter behave as its narration says that they do."""

import numpy as np
import pytest

from attnviz.illustrations.arrow_notes import ASKED, OTHER_NAME, ArrowNotes
from attnviz.illustrations.copy_route import CopyRoute
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_row import LEFT_OUT, TokenChips
from attnviz.lesson import load_lesson
from attnviz.stage.box import MAIN, leaves
from attnviz.stage.palette import THEME
from attnviz.tables.induction import InductionTables
from tests.lessons import ROOT
from tests.playing import played

INSPECTION = load_lesson("gpt").sections["gpt"].inspection


@pytest.fixture(autouse=True)
def theme():
    THEME.set(load_lesson().theme)


@pytest.mark.parametrize("angle", np.linspace(ASKED, OTHER_NAME, 5))
@pytest.mark.parametrize("turned", [0, 75])
def test_the_sketch_attends_to_what_followed_the_name_at_any_angle(angle, turned):
    text = Excerpt.close_up([*INSPECTION.tokens, "imble"], 5, "close")
    sketch = ArrowNotes(text, 9, str, angle=angle, turned=turned)
    assert sketch.attention()[sketch.noted.index(5)] > 0.95


def test_the_sketch_attends_to_both_tokens_that_follow_a_repeated_name():
    text = Excerpt([" Z", "ork", " Z", "ib", " Z", "ork"], {})
    sketch = ArrowNotes(text, 4, str)
    weights = dict(zip(sketch.noted, sketch.attention(), strict=True))
    assert (weights[1], weights[3]) == pytest.approx((0.5, 0.5), abs=0.01)


def test_the_wall_shows_the_weights_of_the_last_token():
    weights = InductionTables(INSPECTION).from_the_last
    assert weights[7, 10, 5] == pytest.approx(0.98, abs=0.005)
    assert weights.sum(axis=-1) == pytest.approx(np.ones((12, 12)), abs=1e-3)


def test_the_route_goes_through_the_blocks_of_the_heads_that_were_found():
    route = CopyRoute.of(INSPECTION, str)
    assert (route.writer, [*route.readers]) == (4, [5, 6, 7, 8, 9, 10, 11])
    assert route.readers[7] == pytest.approx(INSPECTION.head.weight)


def test_the_suspects_are_said_to_begin_where_the_answer_climbs():
    assert "where “imble” began to climb" in played("induction", lesson="gpt")["search"].narration


def test_only_the_built_in_prompt_is_said_to_have_a_name():
    assert "a name that it has never met" in played("induction", lesson="gpt")["note"].narration
    file = (ROOT / "tests/inspections/distilgpt2-no-repeat.json").as_posix()
    assert "name" not in played("induction", f"gpt.file={file}", lesson="gpt")["note"].narration


def test_both_tokens_of_another_name_get_other_arrows():
    text = Excerpt([" Z", "ork", " said", " Z", "ork"], {})
    old, new = (ArrowNotes(text, 3, str, angle=it) for it in (ASKED, OTHER_NAME))
    assert [old.direction(i) == new.direction(i) for i in range(3)] == [False, False, True]


def test_a_token_that_is_an_ellipsis_gets_a_chip_and_a_gap_does_not():
    real, gap = (list(leaves(it)) for it in TokenChips(["…", LEFT_OUT]).draw(MAIN))
    assert (len(real), len(gap)) == (2, 1)
