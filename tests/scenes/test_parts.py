"""What `norm`, `mlp` and `stack` say, for each way that a block can come out."""

from functools import cache
from statistics import pstdev

import numpy as np
import pytest

from attnviz.builtin import read_config
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.measured.model_file import NORMS, ModelFile, Settings
from attnviz.lesson.sections import sections
from attnviz.notation.rich import rich
from attnviz.render.run import faults_of
from attnviz.tables.block import BlockTables
from attnviz.tables.clues import rival_of
from attnviz.tables.norm import SizeTables
from attnviz.tables.residual import EditedWord
from tests.playing import beats_of

# Attention adds nothing, so the MLP reads each word's own vector: for "b", normed, [−1, 1].
SMALL = {
    "sentence": '"a b"',
    "positions": '"none"',
    "activation": '"relu"',
    "embeddings": "{ a = [1, 0], b = [0, 1] }",
    "heads": "[{ w_q = [[0], [0]], w_k = [[0], [0]], w_v = [[0], [0]] }]",
    "w_o": "[[0, 0]]",
    "w_up": "[[1, 0], [0, 1]]",
    "w_down": "[[0, 0], [3, 0]]",
}


@cache
def trained(scene, *settings):
    lesson = load_lesson("transformer", Overrides(settings=settings))
    beats = beats_of(lesson, scene, motion=False)
    assert faults_of(beats.values()) == []
    return beats


@pytest.fixture
def small(write):
    def play(scene, **changes):
        keys = "".join(f"{key} = {value}\n" for key, value in (SMALL | changes).items())
        lesson = load_lesson(write(f'scenes = ["{scene}"]\n[block]\n{keys}'))
        beats = beats_of(lesson, scene, motion=False)
        assert faults_of(beats.values()) == []
        return beats

    return play


def test_size_changes_the_guess_until_the_streams_are_normed():
    beats = trained("norm")
    assert "“mat” gives way to “box”, and if they shrink, to “the”." in beats["harm"].caption
    assert {"what attention reads: size × 0.40", "the", "78%", "mat 11%"} <= {*beats["harm"].texts}
    assert "spread = 1.98" in beats["spread"].texts
    assert "makes its spread 1" in beats["rescale"].caption
    assert "mean = 0.00" in beats["centre"].texts
    assert "edit no longer depend on its size" in beats["cure"].caption
    assert {"size × 2.00, and then normalised", "mat", "93%"} <= set(beats["cure"].texts)
    assert "Our model and GPT-2 read a normalised copy" in beats["where"].texts


def test_the_spread_is_the_standard_deviation_and_becomes_one():
    block = sections()["block"].trace(load_lesson("transformer").sections["block"])
    tables = BlockTables(rich, block)
    sizes = SizeTables(rich, block, tables)
    deviation = 2 * pstdev(block.x[block.follow].tolist())
    assert sizes.spread.values[0, 0] == pytest.approx(deviation, abs=1e-4)
    assert sizes.new_spread.values[0, 0] == pytest.approx(1, abs=1e-4)


def test_an_arrow_is_as_long_as_its_spread_and_keeps_its_direction():
    block = sections()["block"].trace(load_lesson("transformer").sections["block"])
    tables = BlockTables(rich, block)
    sizes = SizeTables(rich, block, tables)
    before, after = (sizes.arrows(sizes.partway(way)).values @ [1, 1j] for way in (1, 2))
    spreads = [2 * pstdev(row) for row in block.x.tolist()]
    assert abs(before) == pytest.approx(spreads)
    assert after == pytest.approx(before / spreads, abs=1e-4)


def test_a_drift_moves_the_mean_but_not_the_spread():
    block = sections()["block"].trace(load_lesson("transformer").sections["block"])
    sizes = SizeTables(rich, block, BlockTables(rich, block))
    given, drifted, centred = (sizes.numbers(way) for way in (-1, 0, 1))
    assert drifted.mean.values > given.mean.values
    assert centred.column.values.mean() == pytest.approx(0)
    assert drifted.spread.values == pytest.approx(centred.spread.values)


def test_the_other_sentence_starts_from_the_same_vector_and_ends_at_its_own_answer():
    block = sections()["block"].trace(load_lesson("transformer").sections["block"])
    _, rival = rival_of(block)
    word = EditedWord(rival, BlockTables(rich, rival))
    rug = block.vocabulary.index("rug")
    assert rival.tokens[1] == "dog"
    assert word.chance(0).values[0, 0] == pytest.approx(block.guess(block.x)[-1, rug])
    assert word.chance(2).values[0, 0] == pytest.approx(rival.probabilities[-1, rug])


@pytest.mark.slow
def test_equal_numbers_are_not_said_to_get_a_spread_of_one(small):
    beats = small("norm", embeddings="{ a = [1, 0], b = [0, 0] }", norm='"post"')
    assert "would not make it much larger" in beats["grow"].caption
    assert "changes little: 50% at 0.40 times the size, and 50% at 2.00" in beats["harm"].caption
    assert "0.00 already" in beats["centre"].caption
    assert "zeros stay zeros" in beats["rescale"].caption
    assert "Our model and the first transformer normalise the stream itself" in beats["where"].texts


@pytest.mark.slow
def test_close_numbers_show_the_safety_margin(small):
    beats = small("norm", embeddings="{ a = [1, 0], b = [0, 0.01] }")
    assert "safety margin" in beats["rescale"].caption
    assert "safety margin" in beats["cure"].caption


def test_the_trained_mlp_settles_on_mat():
    beats = trained("mlp")
    assert "if “cat” and “on”, then “mat”, not “box”" in beats["why"].texts
    assert "“dog sat in” gets pushed towards “box”" in beats["straight"].narration
    assert "so one neuron fires" in beats["up"].narration
    assert "only after “cat” and “on” together" in beats["question"].caption
    assert {"dog sat on", "cat sat on", "GELU", "a small leak"} <= {*beats["question"].texts}
    assert "passes on 0.66" in beats["down"].texts
    assert "“mat”, which goes from 56 per cent to 89." in beats["answer"].caption
    assert "take “mat” from 56 per cent to 93." in beats["gain"].caption
    assert "The trouble is “box”, with 41 per cent" in beats["why"].narration
    assert "only our corner lies beyond zero" in beats["question"].narration
    assert "from many tries" in beats["caution"].narration


@pytest.mark.slow
def test_a_unit_that_fires_for_several_sentences_is_not_called_a_rule():
    question = trained("mlp", "block.follow=4")["question"]
    assert sorted(it for it in question.texts if it.startswith("0.")) == ["0.44"] * 2 + ["0.48"] * 2
    assert question.caption.endswith("fires harder if the stream has taken in “on”.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        (
            {},
            {
                "up": "just one answer is yes, so one neuron fires",
                "bend": "Below zero the neuron is silent, and above zero it fires.",
                "alone": "Neuron 2 fires hardest for “b”",
                "answer": "“a”, which goes from 12 per cent to 88.",
            },
        ),
        (
            {"b_up": "[-5, -5]"},
            {
                "up": "and adds its bias. Think of those strengths as a question. Every neuron "
                "asks its own. This time, no answer is yes, so nothing fires",
                "alone": "fires for no word",
                "answer": "No neuron fires for “b”",
                "gain": "“b” stays at 88 per cent",
            },
        ),
        (
            {"sentence": '"b b"', "w_down": "[[0, 0], [0, 0]]"},
            {"alone": "as hard for one word as for another", "answer": "raises none"},
        ),
        ({"sentence": '"c"'}, {"gain": "that means nothing"}),
    ],
)
def test_the_mlps_outcomes(small, changes, phrases):
    beats = small("mlp", **changes)
    assert "if this and that, then something new" in beats["why"].texts
    assert "question" not in beats
    assert "many tries" not in beats["caution"].narration
    for beat, phrase in phrases.items():
        assert phrase in (beats[beat].narration if beat == "up" else beats[beat].caption)


def test_a_bias_is_mentioned_only_if_there_is_one(small):
    assert "plus a bias" in small("mlp", b_up="[-5, -5]")["up"].caption
    assert "bias" not in small("mlp")["up"].caption


def test_both_models_are_counted():
    beats, model = trained("stack"), load_lesson("transformer").sections["block"]
    tables = [model.w_o, model.w_up, model.w_down, [model.b_up, model.b_down]]
    tables += [model.embeddings.values(), *(it for head in model.heads for it in head.values())]
    assert f"Ours has {sum(len(row) for it in tables for row in it)}." in beats["ours"].caption
    assert "124,439,808 parameters" in beats["whole"].caption
    assert {"attention 23%", "MLP 46%", "embeddings 31%"} <= set(beats["whole"].texts)
    assert "holds 7 million parameters" in beats["wider"].narration
    assert "other settings" not in beats["lacks"].texts


@pytest.mark.slow
def test_a_block_that_is_unlike_gpt_2s_says_how(small):
    beats = small("stack", norm='"post"', causal="false")
    assert "Ours has 24." in beats["ours"].caption
    assert "where ours has 2." in beats["wider"].caption
    assert "norms before each part, GELU, a mask" in beats["lacks"].texts
    assert "Ours has no positions." in beats["lacks"].texts
    assert "the one that you have just seen" not in beats["lacks"].caption


def test_the_last_cue_of_the_plain_sum_is_in_its_narration():
    cues = read_config("script/mlp")["evidence"]["cues"]
    assert all(it in trained("mlp")["evidence"].narration for it in cues.values())


def test_silent_neurons_get_no_credit_for_the_bias(small):
    gain = small("mlp", b_up="[-5, -5]", b_down="[3, 0]")["gain"]
    assert "The MLP takes “a” from 12 per cent to 88. No neuron fires" in gain.narration


def test_another_word_of_equal_numbers_is_not_said_to_reach_the_circle(small):
    rescale = small("norm", embeddings="{ a = [0, 0], b = [0, 1] }")["rescale"]
    assert "the same circle, unless its numbers are almost equal." in rescale.narration
    assert "circle, and only its direction is left." in trained("norm")["rescale"].narration


def test_each_sentence_ends_at_its_own_answer_though_the_mlp_adds_nothing(small):
    swap = small(
        "residual",
        sentence='"a b a"',
        embeddings="{ a = [3, 0, 0], b = [0, 3, 0] }",
        heads="[{ w_q = [[0], [0], [0]], w_k = [[0], [0], [0]], w_v = [[0], [1], [-1]] }]",
        w_o="[[-9, 9, 0]]",
        w_up="[[0], [0], [0]]",
        w_down="[[0, 0, 0]]",
    )["swap"]
    assert "at “a”" in swap.narration


def test_the_way_to_the_final_guess_is_promised_only_if_it_is_shown():
    assert "Let's see how" in trained("residual")["guess"].narration
    assert "Let's see how" not in trained("residual", 'drop=["residual.mlp"]')["guess"].narration


def test_our_parameters_are_named_if_they_were_not_counted():
    assert trained("stack")["wider"].narration.startswith("Beside it, on the same scale")
    wider = trained("stack", 'drop=["stack.ours"]')["wider"]
    assert wider.narration.startswith("Here are our model's parameters")


def test_an_imported_models_edit_includes_its_bias(write, tmp_path):
    shapes = {"embeddings": (3, 4), "positions": (8, 4), "0.b_o": (4,), "last_norm.gain": (4,)}
    shapes |= {f"0.w_{name}": (4, 4) for name in ("q", "k", "v", "o", "up", "down")}
    shapes |= {f"0.{name}.gain": (4,) for name in NORMS}
    settings = Settings(
        name="tiny",
        vocabulary=["a", "b", "c"],
        has_tokenizer=False,
        heads=1,
        activation="relu",
        norm="layer",
        epsilon=1e-5,
        scale=True,
    )
    draw = np.random.RandomState(0).standard_normal
    model = ModelFile(settings, {name: draw(shape) for name, shape in shapes.items()})
    (tmp_path / "tiny.npz").write_bytes(model.to_npz())
    lesson = write('scenes = ["projection"]\n[block]\nmodel = "tiny.npz"\nsentence = "abc"')
    product = beats_of(load_lesson(lesson), "projection", motion=False)["product"]
    assert "by it, add the bias, and out comes the edit" in product.narration
    assert "by it, and out comes the edit" in trained("projection")["product"].narration
