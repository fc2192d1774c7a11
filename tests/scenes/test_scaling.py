import numpy as np
import pytest

from attnviz.core import sample_head
from attnviz.notation.rich import rich
from attnviz.tables.scaling import TYPICAL, WALKS, WIDEST, RandomScores
from tests.playing import played

BEFORE_SOFTMAX, AFTER_SOFTMAX = 'scenes=["scaling", "softmax"]', 'scenes=["softmax", "scaling"]'


def test_the_harm_comes_before_the_cure():
    beats = played("scaling", BEFORE_SOFTMAX)
    assert "takes nearly all the attention" in beats["harm"].caption
    assert "k_4  1.00" in beats["harm"].texts
    assert "falls from 1.00 to 0.40" in beats["cure"].caption
    assert "k_4  0.40" in beats["cure"].texts


def test_softmax_is_used_only_once_it_has_been_explained():
    early, late = played("scaling", BEFORE_SOFTMAX), played("scaling", AFTER_SOFTMAX)
    assert not [name for name, beat in early.items() if "softmax" in beat.narration]
    assert "0.7071" in early["example"].texts
    assert "0.6698" not in early["example"].texts
    whole_line = {"0.7071", "2.0281", "3.0281", "0.6698", "0.3302", "[6.698, 1.981]"}
    assert whole_line <= set(late["example"].texts)
    assert "“animal” eases from 73 per cent to 67" in late["example"].narration


def test_a_walk_goes_from_zero_to_its_dot_product():
    random, head = RandomScores(rich, 7), sample_head(7, WIDEST, WALKS)
    walks, (query, key, products) = random.walks(), random.typical_terms
    assert not walks[:, 0].any()
    assert sorted(walks[:, -1]) == pytest.approx(sorted(np.diag(head.k @ head.v.T)))
    assert products.values == pytest.approx(query.values * key.values)
    assert np.diff(random.walks(TYPICAL)[0]) == pytest.approx(products.values[0])
    assert random.walks(divided=True)[:, TYPICAL] == pytest.approx(walks[:, TYPICAL] / 8)
    assert random.race[:, -1] == pytest.approx(random.scores.values[:, 0])
    assert random.calm_race[:, -1] == pytest.approx(random.scaled.values[:, 0])


def test_the_sampled_keys_are_words_of_the_story_once_it_has_been_told():
    told, alone = played("scaling"), played("scaling", BEFORE_SOFTMAX)
    assert "“tired” takes practically everything" in told["harm"].narration
    assert "“animal” is shut out" in told["harm"].narration
    assert "animal  0.21" in told["cure"].texts
    assert "animal" not in alone["harm"].narration + alone["cure"].narration


def test_the_sampled_row_is_shared_out_by_softmax_before_and_after_dividing():
    random = RandomScores(rich, 7)
    for weights, divisor in ((random.weights, 1), (random.calm_weights, WIDEST**0.5)):
        raised = np.exp(random.scores.values / divisor)
        assert weights.values == pytest.approx(raised / raised.sum())


def test_the_grid_gets_the_same_treatment_only_if_it_has_the_same_root():
    assert "the same treatment" in played("scaling")["matrix"].narration
    wider = played("scaling", 'walkthrough={sentence="a b c", d_k=3}')
    assert "we divide every score by √3" in wider["matrix"].narration


def test_the_spread_says_what_is_multiplied_if_the_question_was_dropped():
    beat = played("scaling", 'drop=["scaling.question"]')["spread"]
    assert "the entries of one query and one key" in beat.narration


def test_without_projections_the_asker_and_the_winner_are_told_apart():
    beat = played("scaling", "walkthrough.projections=false")["harm"]
    assert "one other word takes practically everything" in beat.narration
