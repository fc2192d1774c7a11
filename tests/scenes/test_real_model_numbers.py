"""The numbers of `norm`, `stack`, `generate` and `rope`, against calculations made here."""

import numpy as np
import pytest

from attnviz.core import GPT2
from attnviz.lesson import load_lesson
from attnviz.lesson.block import trace_block
from attnviz.notation.rich import plain, rich
from attnviz.tables.block import BlockTables
from attnviz.tables.generate import WritingTables, megabytes, scores
from attnviz.tables.norm import SizeTables
from attnviz.tables.rope import Places, RopeTables, hands
from attnviz.tables.stack import CountTables


@pytest.fixture(scope="module")
def block():
    return trace_block(load_lesson("transformer").sections["block"])


def normed(rows):
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(centred.var(axis=-1, keepdims=True) + 1e-5)


@pytest.mark.parametrize("factor", [0.25, 2])
@pytest.mark.parametrize("is_normed", [0, 1])
def test_a_head_reads_the_streams_at_any_size(block, factor, is_normed):
    sizes = SizeTables(rich, block, BlockTables(rich, block))
    rows = factor * (block.x + block.attended)
    rows = normed(rows) if is_normed else rows
    w_q, w_k, _ = block.projections[sizes.head]
    powers = np.exp(rows @ w_k @ (rows[-1] @ w_q) / np.sqrt(2))
    reading = sizes.reading(factor, is_normed)
    np.testing.assert_allclose(reading.given.values, rows)
    np.testing.assert_allclose(reading.weights.values[:, 0], powers / powers.sum())


def test_the_stream_grows_by_what_attention_adds(block):
    vectors = SizeTables(rich, block, BlockTables(rich, block)).growing(6)
    np.testing.assert_allclose(vectors[6].values[:, 0], block.x[-1] + 6 * block.attended[-1])


def test_gpt_2_is_counted_part_by_part():
    real = CountTables(GPT2)
    assert real.parts["w_up"].values == 768 * 4 * 768
    assert real.parts["positions"].values == 1024 * 768
    assert plain(real.tallies["attention"]) == "4 × 768 × 768  =  2,359,296"
    assert real.shares == {"attention": 23, "mlp": 46, "embeddings": 31}


def test_a_new_word_changes_the_old_rows_only_without_the_mask(block):
    writing = WritingTables(rich, block)
    before, after = writing.grids(causal=True)
    np.testing.assert_allclose(before.values[:5], after.values[:5], atol=1e-12)
    np.testing.assert_allclose(after.values[5], writing.head.weights.values[5, :6])
    assert writing.old_rows_change
    assert writing.choice(0).values == block.probabilities[-1].max()


def test_the_cost_of_writing():
    assert scores(6, 7, cached=False) == np.tri(6).sum() + np.tri(7).sum()
    assert scores(6, 7, cached=True) == 13
    assert megabytes(GPT2, 1024) == round(1024 * 12 * 2 * 768 * 2 / 1e6)


def test_the_score_with_waves_is_the_models_own(block):
    rope = RopeTables(block)
    assert rope.waved(rope.places).score.values == pytest.approx(
        block.heads[rope.head].scores[4, 1]
    )


def test_the_score_with_turns_is_that_of_a_rotary_model_wherever_the_words_stand(block):
    rotary = block.but(positions="rope")
    rope = RopeTables(rotary)
    for by in (0, 2.5, 100):
        score = rope.turned(rope.places.moved(by)).score.values
        assert score == pytest.approx(rotary.heads[rope.head].scores[4, 1])


def test_each_pair_turns_at_its_own_speed():
    x, y = hands(Places(6, 0), 64, 3).q.values[0]
    assert np.arctan2(y, x) == pytest.approx(6 / 10000 ** (6 / 64))
