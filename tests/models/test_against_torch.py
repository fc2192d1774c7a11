"""The core against the layers of PyTorch and of transformers, in double precision."""

from itertools import product

import numpy as np
import pytest

from attnviz import core
from attnviz.core.layers import Norm
from attnviz.core.transformer import inputs, logits, run
from attnviz.lesson import Overrides
from attnviz.lesson.computed.block import trace_block
from attnviz.lesson.load import load
from tests.lessons import code_blocks
from tests.random_models import D_FF, D_K, D_MODEL, HEADS, random_model

pytestmark = pytest.mark.models
WORDS = [3, 1, 4, 1, 5, 8]


@pytest.fixture
def torch():
    import torch

    with torch.no_grad():
        yield torch


def assert_close(ours, theirs):
    assert ours == pytest.approx(theirs.numpy(), rel=0, abs=1e-9)


def load_attention(torch, attention, model):
    (block,) = model.blocks
    stacked = np.hstack([matrix for kind in zip(*block.heads, strict=True) for matrix in kind])
    attention.in_proj_weight.copy_(torch.tensor(stacked.T))
    attention.out_proj.weight.copy_(torch.tensor(block.w_o.T))
    attention.in_proj_bias.zero_()
    attention.out_proj.bias.zero_()


@pytest.mark.parametrize(
    ("norm", "activation", "causal"),
    list(product(["pre", "post"], ["gelu", "relu"], [True, False])),
)
def test_the_block_and_its_logits(torch, norm, activation, causal):
    model = random_model(activation, norm=norm, causal=causal)
    layer = torch.nn.TransformerEncoderLayer(
        D_MODEL, HEADS, D_FF, 0, activation, norm_first=norm == "pre", dtype=torch.float64
    )
    load_attention(torch, layer.self_attn, model)
    mlp = model.blocks[0].mlp
    for linear, (weight, bias) in ((layer.linear1, mlp[:2]), (layer.linear2, mlp[2:4])):
        linear.weight.copy_(torch.tensor(weight.T))
        linear.bias.copy_(torch.tensor(bias))
    mask = torch.nn.Transformer.generate_square_subsequent_mask(len(WORDS), dtype=torch.float64)
    (steps,) = run(model, inputs(model, WORDS))
    output = layer(torch.tensor(steps.x), mask if causal else None)
    assert_close(steps.output, output)
    final = torch.nn.functional.layer_norm(output, [D_MODEL]) if norm == "pre" else output
    theirs = torch.nn.functional.linear(final, torch.tensor(model.embeddings))
    assert_close(logits(model, steps.output), theirs)
    assert_close(core.tempered(theirs.numpy(), 2.5), (theirs / 2.5).softmax(-1))


def test_the_manuals_recipe_brings_a_block_whole(torch, write, tmp_path, monkeypatch):
    code, lesson = (
        next(it for it in code_blocks("docs/recipes.md", kind) if "block.npz" in it)
        for kind in ("python", "toml")
    )
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    exec(code, theirs := {})
    lesson, notices = load(write(lesson), Overrides())
    block = trace_block(lesson.sections["block"])
    assert (block.vocabulary, notices) == (theirs["words"], [])
    assert block.logits == pytest.approx(theirs["logits"].numpy(), abs=1e-5)  # single precision


def test_norms_with_gains_and_the_tanh_form_of_gelu(torch):
    x, gain, bias = np.random.RandomState(0).standard_normal((3, D_MODEL)) * 3
    functions, tensors = torch.nn.functional, [torch.tensor(it) for it in (x, gain, bias)]
    layer_norm = functions.layer_norm(tensors[0], [D_MODEL], *tensors[1:], eps=0.1)
    assert_close(Norm(gain, bias, epsilon=0.1)(x), layer_norm)
    rms_norm = functions.rms_norm(tensors[0], [D_MODEL], tensors[1], eps=0.1)
    assert_close(Norm(gain, centre=False, epsilon=0.1)(x), rms_norm)
    assert_close(core.ACTIVATIONS["gelu_tanh"](x), functions.gelu(tensors[0], approximate="tanh"))


def test_cross_attention(torch):
    model = random_model()
    x, source = inputs(model, WORDS[:2]), inputs(model, WORDS[2:])
    attention = torch.nn.MultiheadAttention(D_MODEL, HEADS, dtype=torch.float64)
    load_attention(torch, attention, model)
    output, weights = attention(*map(torch.tensor, (x, source, source)), average_attn_weights=False)
    heads = [core.cross_attention(x, source, each) for each in model.blocks[0].heads]
    assert_close(np.array([head.weights for head in heads]), weights)
    assert_close(core.concatenate(heads) @ model.blocks[0].w_o, output)


def test_rotary_positions_are_those_of_gpt_j(torch):
    """Its own table of angles is in single precision, so it holds ours only loosely."""
    from transformers.models.gptj import modeling_gptj as gptj

    rows = np.random.RandomState(0).standard_normal((len(WORDS), 2 * D_K))
    angles = torch.tensor(core.rotary_angles(range(len(rows)), 2 * D_K))
    table = torch.cat([angles.sin(), angles.cos()], dim=1)
    assert table == pytest.approx(gptj.create_sinusoidal_positions(*rows.shape), abs=1e-6)
    turned = gptj.apply_rotary_pos_emb(torch.tensor(rows)[None, :, None], *table[None].chunk(2, 2))
    assert_close(core.rotate(rows, range(len(rows))), turned[0, :, 0])


def test_the_counts_are_those_of_gpt2s_own_code(torch):
    from transformers import GPT2Config, GPT2LMHeadModel

    with torch.device("meta"):
        assert GPT2LMHeadModel(GPT2Config()).num_parameters() == core.GPT2.parameters.total
    small = GPT2LMHeadModel(
        GPT2Config(vocab_size=9, n_positions=11, n_embd=12, n_layer=5, n_head=3)
    )
    sizes = core.ModelSizes(9, 12, 3, 4, 4, 48, blocks=5, places=11, biased=True)
    assert small.num_parameters() == sizes.parameters.total
    layers = small(torch.tensor([WORDS]), use_cache=True).past_key_values.layers
    assert sum(it.keys.numel() + it.values.numel() for it in layers) == sizes.cached(len(WORDS))
