"""The numbers that `norm` draws beyond the block's own."""

from dataclasses import replace

import numpy as np
import pytest

from attnviz.core.layers import Norm
from attnviz.core.transformer import run_block
from attnviz.lesson import load_lesson
from attnviz.lesson.sections import sections
from attnviz.notation.rich import plain, rich
from attnviz.tables.block import BlockTables
from attnviz.tables.norm import SizeTables


@pytest.fixture(scope="module")
def block():
    return sections()["block"].trace(load_lesson("transformer").sections["block"])


def sizes_of(block):
    return SizeTables(rich, block, BlockTables(rich, block))


@pytest.mark.parametrize(("factor", "words"), [(0.4, ["mat", "the"]), (2, ["mat", "box"])])
def test_resizing_what_attention_reads_is_the_same_as_giving_its_norm_a_gain(block, factor, words):
    weights = replace(block.weights, attention_norm=Norm(gain=factor))
    steps, reading = run_block(block.model, weights, block.x), sizes_of(block).reading(factor)
    chances = dict(zip(block.vocabulary, block.guess(steps.output)[-1], strict=True))
    assert [*map(plain, reading.guess.rows.labels)] == words
    assert reading.guess.values[:, 0] == pytest.approx([chances[it] for it in words])
    first, second = (head.weights[-1] for head in steps.heads)
    assert reading.weights.values[:, 0] == pytest.approx((first + second) / 2)


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_the_usual_size_gives_the_models_own_guess(block, norm):
    block = block.but(norm=norm)
    guess = sizes_of(block).reading(1).guess
    assert guess.values[:, 0] == pytest.approx([block.probabilities[-1].max()])


@pytest.mark.parametrize("factor", [0.4, 2])
def test_the_norm_restores_the_models_own_guess(block, factor):
    guess = sizes_of(block).reading(factor, 1).guess
    assert guess.values[:, 0] == pytest.approx([block.probabilities[-1].max()], abs=1e-3)


def test_a_stream_grows_by_one_of_attentions_edits_for_each_block(block):
    sizes = sizes_of(block).growth(3).values[-1]
    streams = block.x[-1], block.middle[-1], block.middle[-1] + 2 * block.attended[-1]
    assert sizes[[0, 1, 3]] == pytest.approx([np.linalg.norm(it) / 2 for it in streams])
