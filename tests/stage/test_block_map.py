import numpy as np
import pytest

from attnviz.stage import MAIN, PX, STAGE, Axis, BlockMap, Box, Table, figures, rich
from attnviz.stage.audit import audit
from attnviz.stage.box import leaves

RAIL = MAIN._replace(right=MAIN.left + 216 * PX)


def drawn(box, norm="pre", lit="", words=("a", "cat"), follow=1):
    return BlockMap(box, lambda name: rich(name[4:7]), Axis.of_words(words, follow), norm, lit)


@pytest.mark.parametrize("box", [STAGE, RAIL])
@pytest.mark.parametrize(("norm", "on_the_stream"), [("pre", False), ("post", True)])
def test_a_norm_is_on_the_branch_before_and_on_the_stream_after(box, norm, on_the_stream):
    chart = drawn(box, norm)
    stream = Box.around(chart.streams[-1]).inset(-PX)
    assert {chart.place(it).overlaps(stream) for it in ("norm 1", "norm 2")} == {on_the_stream}
    assert not any(chart.place(part).overlaps(stream) for part in chart.parts)
    assert ("norm 3" in chart.fittings) != on_the_stream


@pytest.mark.parametrize("lit", BlockMap.PARTS)
def test_each_part_can_be_lit_and_the_rest_still_read(lit):
    rail = drawn(RAIL, lit=lit)
    assert len(rail.rings) == {"add": 2, "norm": 3}.get(lit, 1)
    assert audit(leaves(rail)) == []


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_the_parts_keep_their_places_whatever_is_left_out(norm):
    def places(*without):
        chart = BlockMap(STAGE, rich, Axis.of_words(["a"], 0), norm, without=without)
        return [chart.place(it) for it in ("attention", "add 1", "mlp", "add 2", "next")]

    assert places() == places("rest") == places("norm", "projection")


@pytest.mark.parametrize("causal", [True, False])
def test_attention_is_wired_to_later_words_only_without_a_mask(causal):
    chart = BlockMap(STAGE, rich, Axis.of_words(["a", "cat"], 1), "none", causal=causal)
    into_first = next(leaves(chart.parts["attention"][1][0]))
    assert Box.around(into_first).bottom == pytest.approx(chart.place("word", int(not causal)).y)


def test_a_part_that_it_lacks_is_refused():
    with pytest.raises(ValueError, match="no part “residual”"):
        drawn(RAIL, lit="residual")


def test_a_long_sentence_keeps_the_followed_stream_and_its_bars_are_audited():
    chart = drawn(STAGE, words=["W" * 40] * 24, follow=13)
    vector = list(leaves(chart.vector(Table.of(np.ones((24, 64))), 13, 1, reach=1)))
    assert 13 in chart.shown
    assert audit([*leaves(chart), *vector]) == []
    vector[-1].stretch(0.5, 0)
    assert audit(vector) == ["the bar of 1 has the wrong length"]


def test_a_lone_map_draws_the_followed_words_vector():
    words = Axis.of_words(["a", "cat"], 1)
    chart = figures.BlockMap(words.take([1]), lambda name: rich(name[4:7]), "pre")
    vectors = chart.vectors(Table.of([[1, 1], [2, -1]], words), 0)
    _cover, _axis, up, down = map(Box.around, leaves(vectors.draw(chart.draw(STAGE))))
    assert (up.bottom, up.height) == pytest.approx((down.top, 2 * down.height))


def test_a_dial_that_is_filled_by_the_wrong_amount_is_caught():
    def dial(chance):
        column = Table.of([chance], Axis.of_words(["mat"], None), role="weight")
        return list(leaves(figures.Chance(column).draw(STAGE)))

    right, other = dial(0.56), dial(0.93)
    assert audit(right) == []
    right[1].points = other[1].points
    assert audit(right) == ["the dial of 0.56 is filled by the wrong amount"]
