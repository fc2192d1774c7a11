"""Small untrained models, of each kind and in each state that a folder may hold."""

import shutil

import numpy as np
import pytest

from attnviz.lesson.measured.capture import read_capture

pytestmark = pytest.mark.models
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "cat", "sat"]
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 8}
TOWER = SIZES | {"intermediate_size": 8}
SPEECH = {f"{side}coder_attention_heads": 2 for side in ("en", "de")}
KINDS = {
    "bert": TOWER,
    "opt": SIZES | {"ffn_dim": 8, "init_std": 0.3},
    "llama": TOWER | {"tie_word_embeddings": False},
    "lfm2": TOWER | {"num_hidden_layers": 4, "num_key_value_heads": 2, "full_attn_idxs": [1, 3]},
    "mamba": {"hidden_size": 16, "num_hidden_layers": 2, "vocab_size": 8},
    "clip": {"text_config": TOWER, "vision_config": TOWER},
    "whisper": SPEECH | {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1},
}


@pytest.fixture
def saved(tmp_path):
    import transformers

    def save(kind, *, tokenizer=True, without="nothing"):
        folder = tmp_path / kind
        transformers.set_seed(0)
        config = transformers.AutoConfig.for_model(kind, **KINDS[kind])
        model = transformers.AutoModel.from_config(config, attn_implementation="eager").eval()
        kept = {key: value for key, value in model.state_dict().items() if without not in key}
        model.save_pretrained(folder, state_dict=kept)
        if tokenizer:
            ids = {token: index for index, token in enumerate(VOCABULARY)}
            transformers.BertTokenizer(vocab=ids).save_pretrained(folder)
        return folder, model

    return save


def test_opt_which_scales_its_own_queries_is_read(saved, capture, tmp_path):
    import torch

    folder, model = saved("opt")
    capture(folder, "a cat sat", "sat", layer=1, head=1)
    own = model(torch.tensor([[2, 5, 6, 7, 3]]), output_attentions=True).attentions[1][0, 1]
    ours = read_capture(tmp_path / "mine.json").attend().weights
    assert ours == pytest.approx(own.detach().numpy(), abs=1e-4)
    assert np.ptp(ours[-1]) > 0.1


def test_next_words_are_never_made_up_by_a_layer_that_was_not_saved(saved, capture, tmp_path):
    for kind, count in (("opt", len(VOCABULARY)), ("llama", 0)):
        capture(saved(kind)[0], "a cat sat", "sat")
        assert len(read_capture(tmp_path / "mine.json").next) == count


@pytest.mark.parametrize(
    ("kind", "state", "phrase"),
    [
        ("bert", {"tokenizer": False}, "no tokenizer"),
        ("bert", {"without": "1.attention.self.key"}, "lack 2 of its weights"),
        ("bert", {"without": "1.output.LayerNorm.bias"}, "layer.1.output.LayerNorm.bias"),
        ("mamba", {}, "no attention heads"),
        ("clip", {}, "clip model cannot be run on a sentence alone"),
        ("whisper", {}, "whisper model cannot be run on a sentence alone"),
    ],
)
def test_a_model_that_cannot_be_read(saved, capture, tmp_path, kind, state, phrase):
    assert phrase in capture(saved(kind, **state)[0], "a cat", "cat", status=2).stderr
    assert not (tmp_path / "mine.json").exists()


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_truncated_file(saved, capture, file):
    folder, _ = saved("bert")
    (folder / file).write_bytes((folder / file).read_bytes()[:-100])
    assert "all there, and whole" in capture(folder, "a cat", "cat", status=2).stderr


def test_a_typed_marker_is_no_word_and_an_unused_weight_may_be_missing(saved, capture, tmp_path):
    said = capture(saved("bert", without="pooler")[0], "a cat[SEP]sat dog", "cat").stderr
    read = read_capture(tmp_path / "mine.json")
    assert read.tokens == ["[CLS]", "a", "cat", "[SEP]", "sat", "dog", "[SEP]"]
    assert (read.special, read.continues) == ((0, 3, 6), ())
    assert "does not know “dog”" in said


def test_a_hybrid_models_layers_are_numbered_as_it_numbers_them(saved, capture, tmp_path):
    import torch

    folder, model = saved("lfm2")
    reported = []
    model.layers[3].self_attn.register_forward_hook(lambda *call: reported.append(call[2][1]))
    model(torch.tensor([[2, 5, 6, 7, 3]]))
    capture(folder, "a cat sat", "sat", layer=3, head=1)
    read = read_capture(tmp_path / "mine.json")
    assert (read.layer, read.layers) == (3, 4)
    assert read.attend().weights == pytest.approx(reported[0][0, 1].detach().numpy(), abs=1e-4)
    assert "Choose from: 1, 3" in capture(folder, "a cat", "cat", layer=2, status=2).stderr


def test_a_model_by_name_is_read_from_one_commit_whatever_else_is_cached(
    saved, capture, tmp_path, monkeypatch
):
    import transformers
    from huggingface_hub import ResolvedRevision, constants

    whole, other = "a" * 40, "b" * 40
    cached = tmp_path / "hub/models--authored--bert"
    shutil.copytree(saved("bert")[0], cached / "snapshots" / whole)
    (cached / "snapshots" / other).mkdir()
    shutil.copy(tmp_path / "bert/config.json", cached / "snapshots" / other)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(other)  # where a second look-up would land
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    real = transformers.utils.hub.resolve_revision

    def resolve(name, *more, **options):
        """Ours is the only look-up that gives just a name. The library's own stay as they are."""
        return real(name, *more, **options) if more or options else ResolvedRevision(whole)

    monkeypatch.setattr(transformers.utils.hub, "resolve_revision", resolve)
    capture("authored/bert", "a cat", "cat")
    assert read_capture(tmp_path / "mine.json").revision == whole
