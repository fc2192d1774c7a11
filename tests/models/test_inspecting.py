"""`attnviz inspect` on real and untrained models, and the core against the usual libraries."""

import json
import random

import numpy as np
import pytest

from attnviz.core import softmax
from attnviz.core.byte_pairs import apply_merges, learn_merges
from attnviz.core.next_token import cross_entropy, top_k, top_p
from attnviz.lesson.measured.inspection_file import read_inspection
from tests.models.test_inspection import QUIMBLE, hold_to_the_reference

pytestmark = pytest.mark.models
LETTERS = ["[UNK]", *"abcdefghijklmnopqrstuvwxyz "]
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
SIZES |= {"vocab_size": len(LETTERS), "initializer_range": 0.5}
SIZES |= {"bos_token_id": None, "eos_token_id": None, "pad_token_id": None}
KINDS = {
    "gpt2": {"n_positions": 20},
    "llama": {"intermediate_size": 24, "num_key_value_heads": 1},
    "gpt_neox": {"intermediate_size": 24},
    "opt": {"ffn_dim": 24, "word_embed_proj_dim": 16, "init_std": 0.5},
    "bloom": {},
    "gemma2": {"intermediate_size": 24, "head_dim": 4, "num_key_value_heads": 1},
}
REFUSED = {"bert": {"intermediate_size": 8}, "mamba": {}}


@pytest.fixture
def saved(tmp_path):
    """Save an untrained model whose tokens are single letters."""
    import tokenizers
    import transformers

    def save(kind):
        transformers.set_seed(0)
        config = transformers.AutoConfig.for_model(kind, **SIZES, **(KINDS | REFUSED)[kind])
        model = transformers.AutoModelForCausalLM.from_config(config, attn_implementation="eager")
        model.save_pretrained(folder := tmp_path / kind)
        ids = {letter: index for index, letter in enumerate(LETTERS)}
        letters = tokenizers.Tokenizer(tokenizers.models.BPE(ids, [], unk_token="[UNK]"))
        letters.decoder = tokenizers.decoders.Fuse()
        transformers.PreTrainedTokenizerFast(tokenizer_object=letters).save_pretrained(folder)
        return folder, model.eval()

    return save


@pytest.fixture
def inspect(attnviz, tmp_path):
    def inspect(*arguments, status=0):
        said = attnviz("inspect", *arguments, "-o", "mine.json", status=status).stderr
        return said if status else read_inspection(tmp_path / "mine.json")

    return inspect


def test_gpt2_gives_the_reference_and_the_built_in_file(inspect):
    hold_to_the_reference(it := inspect(QUIMBLE.model, QUIMBLE.prompt))
    assert it.sampling.continuations["greedy"].text == QUIMBLE.sampling.continuations["greedy"].text
    changed = [place for place, token in enumerate(it.other.tokens) if token != it.tokens[place]]
    assert changed == [it.copied]


def test_the_swap_is_what_gpt2_does_with_the_changed_token(inspect):
    """One id is changed, and not the text, which the tokenizer might then cut in another way."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    swap, head = inspect(QUIMBLE.model, QUIMBLE.prompt).swap, QUIMBLE.head
    ids = [*QUIMBLE.ids]
    (ids[head.to - 1],) = AutoTokenizer.from_pretrained(QUIMBLE.model).encode(swap.token)
    model = AutoModelForCausalLM.from_pretrained(QUIMBLE.model, attn_implementation="eager")
    patterns = model(torch.tensor([ids]), output_attentions=True).attentions
    weight = patterns[head.layer][0, head.head, -1, head.to].item()
    assert (swap.weight, QUIMBLE.swap.weight) == pytest.approx((weight, weight), abs=1e-3)


def test_parts_of_a_character_are_written_as_its_bytes():
    from attnviz.models.causal import CausalModel

    model = CausalModel(QUIMBLE.model)
    assert "".join(map(model.token, model.prompt("a 猫\n").ids)) == "a <E7><8C><AB>\n"


@pytest.mark.parametrize("kind", KINDS)
def test_each_family_agrees_with_the_model_run_directly(kind, saved, inspect):
    import torch

    folder, model = saved(kind)
    it = inspect(folder, "the cat the", "--top-k", 3)
    ids = torch.tensor([it.ids])
    assert np.mean(it.losses) == pytest.approx(model(ids, labels=ids).loss.item(), abs=1e-3)
    greedy = it.sampling.continuations["greedy"]
    own = model.generate(ids, max_new_tokens=len(greedy.tokens), do_sample=False)[0, len(it.ids) :]
    assert greedy.tokens == [LETTERS[index] for index in own]
    assert max(it.sampling.continuations["top_k"].ranks) <= 3
    assert it.sizes.d_ff == (64 if kind in ("gpt2", "bloom") else 24)


def test_the_lens_and_an_ablation_are_those_of_a_model_altered_by_hand(saved, inspect):
    import torch

    folder, model = saved("llama")
    it = inspect(folder, "the cat the")
    ids, answer = torch.tensor([it.ids]), LETTERS.index(it.answer.token)
    with torch.no_grad():
        early = model.model.norm(model(ids, output_hidden_states=True).hidden_states[1][0, -1])
        assert it.lens[1] == pytest.approx(model.lm_head(early).softmax(0)[answer].item(), rel=1e-3)
        first = 8 * it.head.head
        model.model.layers[it.head.layer].self_attn.o_proj.weight[:, first : first + 8] = 0
        chance = model(ids).logits[0, -1].softmax(0)[answer].item()
    assert it.ablations[0].answer_probability == pytest.approx(chance, rel=1e-3)
    assert chance != pytest.approx(it.answer.probability, rel=1e-2)


@pytest.mark.parametrize(
    ("kind", "prompt", "phrase"),
    [
        ("bert", "a", "does not write by guessing"),
        ("mamba", "a cat", "not all of its blocks have attention"),
        ("gpt2", " ", "The prompt is empty"),
        ("gpt2", "a" * 33, "The limit is 32"),
        ("gpt2", "a" * 21, "reads 20"),
    ],
)
def test_refusals(kind, prompt, phrase, saved, inspect):
    assert phrase in inspect(saved(kind)[0], prompt, status=2)


@pytest.mark.parametrize("seed", range(20))
def test_byte_pairs_are_those_of_the_tokenizers_library(seed):
    """The two break ties differently, so merges are compared up to the first tie."""
    import tokenizers

    rng = random.Random(seed)
    words = ["".join(rng.choices("abcde", k=rng.randint(1, 6))) for _ in range(12)]
    text = " ".join(rng.choices(words, k=900))
    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    library.pre_tokenizer = tokenizers.pre_tokenizers.Split(" ", "merged_with_next")
    library.train_from_iterator([text], tokenizers.trainers.BpeTrainer(show_progress=False))
    pairs = [tuple(pair) for pair in json.loads(library.to_str())["model"]["merges"]]
    for ours, theirs in zip(learn_merges(text, 99), pairs, strict=False):
        assert ours.counts[ours.pair] == ours.counts[theirs]
        if ours.pair != theirs:
            break
    unseen = "".join(rng.choices("abcde ", k=200))
    assert apply_merges(unseen, pairs) == library.encode(unseen).tokens


@pytest.mark.parametrize("seed", range(20))
def test_the_loss_and_the_samplers_are_those_of_torch_and_transformers(seed):
    import torch
    import transformers

    rng = np.random.RandomState(seed)
    logits, truths = torch.tensor(rng.normal(0, 3, (4, 50))), rng.randint(0, 50, 4)
    chances, k, p = softmax(logits.numpy()), rng.randint(1, 60), rng.uniform()
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor(truths))
    assert cross_entropy(chances, truths) == pytest.approx(loss.item())
    for ours, theirs in (
        (top_k(chances[0], k), transformers.TopKLogitsWarper(k)),
        (top_p(chances[0], p), transformers.TopPLogitsWarper(p)),
    ):
        assert ours == pytest.approx(theirs(None, logits).softmax(1)[0].numpy())
