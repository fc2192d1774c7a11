"""Turning a small GPT-2 into tables for the core, and checking that the two agree."""

import re
from typing import Any

import numpy as np

from attnviz.core import softmax
from attnviz.core.transformer import inputs, logits, run
from attnviz.errors import InputError
from attnviz.lesson.computed.block import WRITTEN
from attnviz.lesson.file.fields import MAX_TOKENS
from attnviz.lesson.measured.model_file import ModelFile, Settings
from attnviz.models.causal import CausalModel
from attnviz.models.own_model import ListedModel

# isort: split
import torch

TOLERANCE = 1e-6  # of the largest logit. Both sides work in double precision.
ACTIVATIONS = {"gelu": "gelu", "gelu_python": "gelu", "relu": "relu"}
ACTIVATIONS |= dict.fromkeys(("gelu_new", "gelu_fast", "gelu_pytorch_tanh"), "gelu_tanh")
_TABLES = {"wte": "embeddings", "wpe": "positions", "lm_head": "unembeddings"}
_NORMS = {"ln_1": "attention_norm", "ln_2": "mlp_norm", "ln_f": "last_norm"}
_LAYERS = {"attn.c_attn": "qkv", "attn.c_proj": "o", "mlp.c_fc": ["up"], "mlp.c_proj": ["down"]}
_NAME = re.compile(r"(?:transformer\.)?(?:h\.(?P<block>\d+\.))?(?P<part>.+)\.(?P<kind>weight|bias)")


def converted(model: CausalModel) -> ModelFile:
    network = model.network
    config = network.config
    if config.activation_function not in ACTIVATIONS:
        raise InputError(
            f"{model.label}: its activation function is {config.activation_function}, and the "
            "lecture has only GELU and ReLU."
        )
    is_listed = isinstance(model, ListedModel)
    settings = Settings(
        name=model.label,
        vocabulary=[*model.listing.tokens] if isinstance(model, ListedModel) else model.tokens(),
        has_tokenizer=not is_listed,
        heads=config.n_head,
        activation=ACTIVATIONS[config.activation_function],
        norm="rms" if isinstance(network.transformer.ln_f, torch.nn.RMSNorm) else "layer",
        epsilon=float(config.layer_norm_epsilon),
        scale=bool(config.scale_attn_weights),
    )
    try:
        tables = {
            ours: table
            for name, weight in network.named_parameters()
            for ours, table in _renamed(name, weight.detach().numpy().copy()).items()
        }
        (file := ModelFile(settings, tables)).check()
    except InputError as error:
        raise InputError(f"{model.label}: {error}") from error
    return file


def _renamed(name: str, table: Any) -> dict[str, Any]:
    """One of GPT-2's tables under our name. That for queries, keys and values is cut in three."""
    found = _NAME.fullmatch(name)
    if not found or found["part"] not in (*_TABLES, *_NORMS, *_LAYERS):
        raise InputError(f"the lecture has no place for its table {name}.")
    block, part, is_bias = found["block"] or "", found["part"], found["kind"] == "bias"
    if part in _TABLES:
        return {_TABLES[part]: table}
    if part in _NORMS:
        return {f"{block}{_NORMS[part]}.{'bias' if is_bias else 'gain'}": table}
    pieces = zip(_LAYERS[part], np.hsplit(table, len(_LAYERS[part])), strict=True)
    return {f"{block}{'b' if is_bias else 'w'}_{ours}": piece for ours, piece in pieces}


def chances_of_answer(file: ModelFile, ids: list[int]) -> tuple[int, list[float]]:
    """The likeliest next token, and its chance before the first block and after each one."""
    model = file.transformer
    layers = run(model, inputs(model, ids))
    streams = np.array([layers[0].x[-1], *(steps.output[-1] for steps in layers)])
    chances = softmax(logits(model, streams))
    return (best := int(chances[-1].argmax())), chances[:, best].tolist()


def compare_logits(model: CausalModel, file: ModelFile, ids: list[int]) -> float:
    """The largest difference between our logits and PyTorch's. Too large a one is refused.

    The sentence is followed by other tokens, up to the longest text that a lecture can show.
    """
    sizes, ours = file.sizes, file.transformer
    more = min(MAX_TOKENS + WRITTEN, sizes.places) - len(ids)
    text = [*ids, *np.linspace(0, sizes.vocabulary - 1, more, dtype=int).tolist()]
    model.network.double()
    theirs = model.all_logits(text)
    gap = float(np.abs(logits(ours, run(ours, inputs(ours, text))[-1].output) - theirs).max())
    if not gap <= TOLERANCE * np.abs(theirs).max():
        raise InputError(
            f"{model.label}: attnviz's logits differ from the model's by up to {gap:.2g}, so it "
            "does something that the lecture would not show. It is not imported. "
            "`attnviz inspect` and the lecture “gpt” run the model itself."
        )
    return gap
