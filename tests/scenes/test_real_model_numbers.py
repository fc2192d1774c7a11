"""The numbers of `contexts`, `senses` and `pronoun`, and the statements that rest on them."""

from dataclasses import replace

import numpy as np
import pytest

from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import plain, rich
from attnviz.tables.contexts import TwoContexts
from attnviz.tables.pronoun import CaptureTables, SwapTables
from attnviz.tables.senses import SensesTables, WordPoints

LESSON = load_lesson()
GPT, TIRED, WIDE = LESSON.pronoun.captures
SENSES = LESSON.sections["senses"]
ANIMAL, STREET, IT = 2, 8, 10


def weights_by_hand(query, keys):
    powers = np.exp(np.array(keys) @ query / np.sqrt(len(query)))
    return powers / powers.sum()


def contexts(*settings):
    passages = load_lesson("attention", Overrides(settings=settings)).contexts
    return TwoContexts(rich, [*map(trace_passage, passages)])


def test_a_captures_weights_are_the_softmax_of_what_it_can_see():
    t = CaptureTables(GPT, LESSON.pronoun)
    assert t.seen == [*range(9)]
    assert t.weights.values[:9, 0] == pytest.approx(weights_by_hand(GPT.q[8], GPT.k[:9]))
    assert plain(t.facts()["percent"]) == "85%"
    assert CaptureTables(TIRED, LESSON.pronoun).facts()["times"].text == "4"


def test_flattening_keeps_every_dot_product_of_a_query_with_a_key():
    t = SwapTables(TIRED, WIDE, [ANIMAL, STREET])
    for query, asking in zip(t.queries, (TIRED, WIDE), strict=True):
        for keys, answering in zip(t.keys, (TIRED, WIDE), strict=True):
            whole = np.array(answering.k)[[ANIMAL, STREET]] @ asking.q[IT]
            assert keys.values @ query.values[0] == pytest.approx(whole)
    keys_only = weights_by_hand(TIRED.q[IT], WIDE.k)[[ANIMAL, STREET]]
    assert t.weights(0, 1).values[:, 0] == pytest.approx(keys_only)
    query_only = weights_by_hand(WIDE.q[IT], TIRED.k)[[ANIMAL, STREET]]
    assert t.weights(1, 0).values[:, 0] == pytest.approx(query_only)
    assert [t.percent_moved(i).text for i in (ANIMAL, STREET, IT)] == ["22", "34", "49"]
    assert t.query_turns
    for query, keys in ((0, 0), (0, 1), (1, 1)):
        q, feet = t.queries[query].values[0], t.feet(query, keys)
        assert (t.keys[keys].values - feet) @ q == pytest.approx([0, 0], abs=1e-9)
        assert feet @ [q[1], -q[0]] == pytest.approx([0, 0], abs=1e-9)


def test_a_query_that_only_grows_has_not_turned():
    longer = replace(WIDE, q=(2 * np.array(TIRED.q)).tolist())
    assert not SwapTables(TIRED, longer, [ANIMAL, STREET]).query_turns


def test_the_values_are_said_to_matter_most_only_if_they_do():
    assert contexts().facts()["values_matter_most"]
    assert contexts().pullers() == ["eat", "paint"]
    same_values = contexts("contexts.heads.1.w_v=[[1, 1], [1, 1]]")
    assert not same_values.facts()["values_matter_most"]


def test_an_aim_lies_between_the_word_and_the_middle_of_its_sense():
    t = WordPoints(SensesTables(SENSES), [])
    start = SENSES.points["orange"][0]
    for aim, words in zip(t.aims.values, SENSES.senses.values(), strict=True):
        middle = np.mean([SENSES.points[word][0] for word in words])
        assert aim[0] == pytest.approx(start + t.OF_THE_WAY * (middle - start))


@pytest.mark.parametrize(
    ("fact", "change"),
    [
        ("bert", {"model": "authored/bert-base-uncased"}),
        ("gathered", {"points": SENSES.points | {"apple": [-1, 0]}}),
        ("both_advance", {"positions": [[0.9, 0.5], [0.9, -0.5]]}),
        ("fruit_and_colour", {"senses": {"food": ["apple"], "colour": ["red"]}}),
    ],
)
def test_what_is_said_of_the_built_in_senses_is_not_said_of_others(fact, change):
    assert SensesTables(SENSES).facts()[fact]
    assert not SensesTables(replace(SENSES, **change)).facts()[fact]


def test_a_repeated_word_keeps_its_colour():
    sentences = '["a a orange orange the", "the b orange orange"]'
    t = contexts(f'contexts={{sentences={sentences}, follow=3, causal=false, positions="none"}}')
    roles = {side.run.tokens[i]: role for side, i, role in t.in_sight(("one", "other"))}
    assert roles == {"a": "one", "orange": "focus", "the": "ink", "b": "other"}
