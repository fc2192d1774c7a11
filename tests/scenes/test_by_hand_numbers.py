"""The numbers of scores, softmax and mixing, held to calculations that do not use the core."""

import math

import pytest
from pytest import approx

from attnviz.core import attention
from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import plain, rich
from attnviz.tables.head import ExampleTables
from attnviz.tables.mixing import Blend, values_in
from attnviz.tables.scores import cost_of, swung, text_length
from attnviz.tables.softmax import Division, Saturation, Steps
from tests.playing import played

VALUES = [[10, 0], [0, 6], [-2, 1]]


def example(*scores):
    return ExampleTables(rich, attention([1], [[it] for it in scores], VALUES, scale=False))


def column(table):
    return table.values[:, 0].tolist()


def shares(scores):
    return [math.exp(score) / sum(map(math.exp, scores)) for score in scores]


def test_a_swung_key_scores_its_length_times_the_cosine():
    assert swung(rich, [60, 90, 180], 1.5).scores.values[0] == approx([3, 0, -6])


def test_the_first_score_can_be_read_off_the_numbered_axis():
    texts = played("scores")["agreement"].texts
    assert {"3", "4", "along  12", "against  −12"} <= set(texts)  # a shadow of 3, and a query of 4


def test_the_text_grows_to_a_thousand_words_and_a_million_scores():
    costs = [cost_of(text_length(6, way))["scores"] for way in (0, 1)]
    assert [*map(plain, costs)] == ["36", "1,000,000"]


@pytest.mark.parametrize(("lift", "powers"), [(0, [2, 1, -1]), (500, [0, -1, -3])])
def test_the_steps_of_the_softmax(lift, powers):
    steps = Steps.of(rich, example(2 + lift, 1 + lift, lift - 1), 0, "score")
    assert column(steps.raised) == approx([*map(math.exp, powers)])
    assert column(steps.total) == approx([sum(map(math.exp, powers))])
    assert column(steps.weights) == approx(shares([2, 1, -1]))
    assert column(steps.moved(slide=0.5).scores) == [power + 0.5 for power in powers]
    assert column(steps.moved(slide=0.5).weights) == approx(shares([2, 1, -1]))
    assert column(steps.moved(widen=1).weights) == approx(shares([2, 0, -2]))


def test_a_supposed_score_gets_minus_everything_and_then_cancels_the_rest():
    division = Division(example(3, 0, 1).scores.across(0))
    assert [share.text for share in division.shares] == ["75", "0", "25"]
    assert [share.text for share in division.supposing(1).shares] == ["150", "−100", "50"]
    assert (column(division.supposing(2).total), division.supposing(2).shares) == ([0], [])


def test_a_small_lead_and_a_large_one_lie_on_the_same_curve():
    small, large = map(Saturation(rich, seed=3).at, (0, 1))
    assert column(small.curve[1]) == approx(column(large.curve[1]))


def test_the_storys_values_are_drawn_on_the_examples_axes_only_if_they_share_them():
    lesson = load_lesson("attention")
    story, given = trace_passage(lesson.sections["purpose"]), lesson.sections["example"]
    head = attention(given.query, given.keys, given.values)
    values = values_in(story, [1, 5], ExampleTables(rich, head, given))
    assert values.values.ravel() == approx([10, 0, 0, 6])
    assert values_in(story, [1, 5], ExampleTables(rich, head)) is None


def test_a_nudge_multiplies_the_odds_by_e():
    lead = Saturation(rich, seed=3).at(0, nudge=1)
    xs, (before, _, after) = map(column, lead.step)
    assert xs[2] - xs[0] == approx(1)
    assert after / (1 - after) == approx(math.e * before / (1 - before))
    assert max(column(lead.weights)) == approx(after)


@pytest.mark.parametrize("way", [0, 0.4, 1])
def test_a_blend_on_its_way_to_one_value(way):
    blend = Blend.of(rich, example(2, 1, -1), 0).towards(2, way)
    weights = [(1 - way) * share + way * (j == 2) for j, share in enumerate(shares([2, 1, -1]))]
    pieces = [[weight * x, weight * y] for weight, (x, y) in zip(weights, VALUES, strict=True)]
    assert column(blend.weights) == approx(weights)
    assert blend.pieces.values.tolist() == [*map(approx, pieces)]
    assert blend.output.values[0] == approx([sum(it) for it in zip(*pieces, strict=True)])


def test_the_pieces_are_laid_tip_to_tail():
    blend, (first, second, _) = Blend.of(rich, example(2, 1, -1), 0), shares([2, 1, -1])
    assert blend.tails.values.ravel() == approx([0, 0, 10 * first, 0, 10 * first, 6 * second])


@pytest.mark.parametrize(
    ("chapter", "name", "change", "same", "different"),
    [
        ("scores", "example", "example.query=[2, 0]", "our own arrows", "tidy them up"),
        (
            "mixing",
            "question",
            "example.values=[[9, 0], [0, 6]]",
            "just the two numbers",
            "swap in new",
        ),
    ],
)
def test_only_the_storys_own_vectors_are_called_the_same(chapter, name, change, same, different):
    story = (
        'example.asker="it"',
        'example.words=["animal", "street"]',
        'example.axes=["alive", "a place"]',
    )
    assert same in played(chapter)[name].narration
    assert different in played(chapter, change, *story)[name].narration
