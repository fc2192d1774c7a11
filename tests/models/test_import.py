"""`attnviz import` on authored checkpoints, held to their own forward pass in PyTorch."""

import json
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from attnviz.lesson import InputError, Overrides, load_lesson
from attnviz.render.run import faults_of
from tests.lessons import code_blocks
from tests.playing import beats_of

pytestmark = pytest.mark.models
TEXT = "To be,\nor no"


@pytest.fixture(autouse=True)
def import_pytorch():
    """Not at the top, where it would cost seconds even when these tests are left out."""
    global torch, gpt
    import torch

    from tests.models import checkpoints as gpt


@pytest.fixture
def run_import(attnviz, tmp_path):
    gpt.save_characters(tmp_path / "characters.txt")

    def run(model, *more, sentence=TEXT, listed=True, **expect):
        more += ("--vocabulary", "characters.txt") * listed
        return attnviz("import", model, "--sentence", sentence, *more, "-o", "mine.toml", **expect)

    return run


@pytest.fixture
def traced(attnviz):
    return lambda *more: json.loads(attnviz("trace", "mine.toml", "--json", *more).stdout)["block"]


def nanogpt(*sizes, **kind):
    model = gpt.scrambled(gpt.AuthoredGpt(*sizes, **kind))
    gpt.save_as_nanogpt(model, Path("ckpt.pt"))
    return model.double()


def hugging_face(**settings):
    from transformers import GPT2Config, GPT2LMHeadModel

    sizes = {"vocab_size": 65, "n_positions": 32, "n_embd": 12, "n_layer": 2, "n_head": 3}
    model = gpt.scrambled(GPT2LMHeadModel(GPT2Config(**sizes | settings))).eval()
    model.save_pretrained("folder")
    return model.double()


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs.numpy(), rtol=0, atol=1e-9)


def test_the_manuals_recipe_at_the_size_of_nanogpts_cpu_recipe(attnviz, traced, write, tmp_path):
    code, commands = (
        next(it for it in code_blocks("docs/recipes.md", kind) if "characters.txt" in it)
        for kind in ("python", "sh")
    )
    model = gpt.scrambled(gpt.AuthoredGpt(4, 4, 128, places=64))
    gpt.save_as_nanogpt(model, tmp_path / "out-shakespeare-char/ckpt.pt")
    write(gpt.CHARACTERS[::-1], "input.txt")
    exec(code, {})
    said, _ = (attnviz(*shlex.split(line)[1:]).stdout for line in commands.splitlines())
    assert f"parameters {sum(it.numel() for it in model.parameters()):,}." in said
    assert_close(traced()["logits"], model.double()(gpt.ids_of("To be or not to b")))
    assert traced()["vocabulary"] == [r"\n", "␣", *gpt.CHARACTERS[2:]]


@pytest.mark.parametrize("kind", [{}, {"bias": True, "tied": False}, {"rms": True}], ids=str)
def test_every_layer_has_the_true_stream_and_the_whole_models_logits(run_import, traced, kind):
    model = nanogpt(3, **kind)
    said = run_import("ckpt.pt", *["--norm", "rms"] * ("rms" in kind)).stdout
    assert f"parameters {sum(it.numel() for it in model.parameters()):,}." in said
    streams = list(model.streams(gpt.ids_of(TEXT)))
    for layer in range(3):
        block = traced("--set", f"block.layer={layer}")
        assert_close(block["x"], streams[layer])
        assert_close(block["output"], streams[layer + 1])
        assert_close(block["logits"], model(gpt.ids_of(TEXT)))
    assert_close(traced("--sentence", " a  B")["logits"], model(gpt.ids_of(" a  B")))
    chances = model.lm_head(model.transformer.ln_f(torch.stack(streams)[:, -1])).softmax(-1)
    assert traced()["layer"] == chances[:, chances[-1].argmax()].diff().argmax()


def test_a_bare_safetensors_file_needs_its_heads(run_import, traced):
    from safetensors.torch import save_model

    model = gpt.scrambled(gpt.AuthoredGpt())
    model.bend = torch.relu
    save_model(model, "bare.safetensors")
    assert "Give --heads" in run_import("bare.safetensors", status=2).stderr
    run_import("bare.safetensors", "--heads", 3, "--activation", "relu")
    assert_close(traced()["logits"], model.double()(gpt.ids_of(TEXT)))


@pytest.mark.parametrize("name", ["folder", "folder/model.safetensors"])
def test_a_hugging_face_model_with_no_tokenizer(run_import, traced, name):
    model = hugging_face(layer_norm_epsilon=0.01, n_inner=20)
    assert "--vocabulary" in run_import(name, listed=False, status=2).stderr
    run_import(name)
    assert_close(traced()["logits"], model(gpt.ids_of(TEXT)[None]).logits[0])


def test_a_hugging_face_models_own_tokenizer_cuts_the_sentence(run_import, traced, attnviz):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import PreTrainedTokenizerFast

    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(["the cat sat on the mat"] * 3, vocab_size=266, show_progress=False)
    model = hugging_face(vocab_size=pieces.get_vocab_size())
    PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer).save_pretrained("folder")
    run_import("folder", sentence="the cat é on the", listed=False)
    ids = torch.tensor([pieces.encode("the cat é on the").ids])
    assert_close(traced()["logits"], model(ids).logits[0])
    assert "warning" not in attnviz("trace", "mine.toml").stderr
    assert "may cut it otherwise" in attnviz("trace", "mine.toml", "--sentence", "the cat").stderr


def test_a_model_whose_logits_differ_is_refused_by_name(run_import):
    hugging_face(scale_attn_by_inverse_layer_idx=True)
    assert "folder: attnviz's logits differ" in run_import("folder", status=2).stderr
    assert not [*Path().glob("mine.*")]


class LeavesATrace:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_code_in_a_checkpoint_is_never_run(run_import):
    gpt.save_as_nanogpt(gpt.AuthoredGpt(), Path("ckpt.pt"), config=LeavesATrace())
    assert "could run code" in run_import("ckpt.pt", status=2).stderr
    assert not Path("ran").exists()


def test_a_large_model_is_refused_from_its_settings_alone(run_import, write):
    from transformers import GPT2Config

    write(GPT2Config().to_json_string(), "config.json")
    message = run_import(".", status=2).stderr
    assert "124,439,808 parameters" in message
    assert "the lecture “gpt”" in message
    nanogpt(1, 2, 260)
    assert "260 numbers to a token" in run_import("ckpt.pt", status=2).stderr


def test_refusals(run_import, write):
    model, refused = nanogpt(places=16), partial(run_import, status=2)
    assert "no layer 2" in refused("ckpt.pt", "--layer", 2).stderr
    assert "no character “é”" in refused("ckpt.pt", sentence="café").stderr
    assert "The limit is 13" in refused("ckpt.pt", sentence="a" * 14).stderr
    assert "no such file" in refused("absent.pt").stderr
    assert "damaged" in refused(write("text", "text.pt")).stderr
    assert "damaged" in refused(write("text", "text.safetensors")).stderr
    model.transformer.h[0].mlp["gate"] = torch.nn.Linear(12, 48, bias=False)
    gpt.save_as_nanogpt(model, Path("gated.pt"))
    assert "no place for: h.0.mlp.gate.weight" in refused("gated.pt").stderr
    write("a\nb\n", "characters.txt")
    assert "2 lines, and the model has 65" in refused("ckpt.pt").stderr


def test_a_lesson_that_was_added_to_is_not_replaced(run_import):
    nanogpt()
    run_import("ckpt.pt")
    run_import("ckpt.pt", "--layer", 1)
    Path("mine.toml").write_text(edited := Path("mine.toml").read_text() + "follow = 2\n")
    run_import("ckpt.pt", status=2)
    assert Path("mine.toml").read_text() == edited


def test_the_lesson_takes_no_tables_beside_the_models_and_notices_a_new_one(run_import):
    nanogpt()
    run_import("ckpt.pt")
    with pytest.raises(InputError, match=r"block\.norm: this comes from the file"):
        load_lesson("mine.toml", Overrides(settings=["block.norm=post"]))
    before = load_lesson("mine.toml").sections["block"]
    nanogpt(bias=True)
    run_import("ckpt.pt", "--layer", before.layer)
    assert load_lesson("mine.toml").sections["block"] != before
    Path("mine.npz").write_bytes(Path("mine.npz").read_bytes()[:-99])
    with pytest.raises(InputError, match=r"block\.model: mine\.npz: it is damaged"):
        load_lesson("mine.toml")


def test_the_lecture_says_what_is_so_of_this_model(run_import, traced):
    model = nanogpt(3, 2, 24, bias=True, tied=False)
    run_import("ckpt.pt", "--layer", 1)
    lesson, block = load_lesson("mine.toml"), traced()
    beats = {
        f"{scene}.{name}": beat
        for scene in ("block", "residual", "stack")
        for name, beat in beats_of(lesson, scene, motion=False).items()
    }
    best = int(np.argmax(block["logits"][-1]))
    for name, phrase in {
        "block.question": "writes one character at a time",
        "block.numbers": "It has 3 blocks, and 24 numbers to a character.",
        "residual.guess": f"it will be at {100 * block['probabilities'][-1][best]:.0f}.",
        "residual.mlp": "simply the one that came in, plus these two edits",
        "stack.ours": f"That makes {sum(it.numel() for it in model.parameters()):,}.",
        "stack.lacks": "Ours has all of them too. Ours knows 65 characters, where GPT-2 works "
        "with 50,257 pieces of words.",
    }.items():
        assert phrase in beats[name].narration
    assert f"The chance of “{block['vocabulary'][best]}”" in beats["residual.mlp"].caption
    assert faults_of(beats.values()) == []


def test_inspect_reads_the_same_checkpoint(run_import, attnviz):
    model = nanogpt()
    attnviz("inspect", "ckpt.pt", TEXT, "--vocabulary", "characters.txt", "-o", "mine.json")
    found, chances = json.loads(Path("mine.json").read_bytes()), model(gpt.ids_of(TEXT))[-1]
    assert found["tokens"] == list(TEXT)
    assert found["next"][0]["token"] == gpt.CHARACTERS[chances.argmax()]
    assert found["next"][0]["probability"] == pytest.approx(
        float(chances.softmax(0).max()), abs=1e-4
    )
    assert found["sizes"]["parameters"] == sum(it.numel() for it in model.parameters())
