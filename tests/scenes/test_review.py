"""The code on the slide is run, and the quizzes' answers are tried on the model."""

import numpy as np
import pytest

from attnviz import core
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.computed.block import trace_block
from attnviz.render.run import faults_of
from tests.playing import played

OTHERWISE = (
    *("block.norm=post", "block.activation=relu", "block.positions=rope", "block.causal=false"),
    *("block.scale=false", "block.sharpness=0.5", "block.follow=2", "block.b_down=[1, 0, 2, -1]"),
)


def block_of(*settings):
    return trace_block(load_lesson("transformer", Overrides(settings=settings)).sections["block"])


def names_in_the_code(block):
    model, count = block.weights, len(block.tokens)
    w_q, w_k, w_v = map(np.hstack, zip(*model.heads, strict=True))  # as they are drawn
    return {
        "words": [block.vocabulary.index(entry) for entry in block.passage.entries],
        "E": block.model.embeddings,
        "positions": core.sinusoidal_positions(count, block.x.shape[1]),
        "M": core.causal_mask(count, count),
        "d_k": block.head.d_k,
        **{"W_Q": w_q, "W_K": w_k, "W_V": w_v, "W_O": model.w_o},
        **{"W_up": model.mlp.w_up, "b_up": model.mlp.b_up},
        **{"W_down": model.mlp.w_down, "b_down": model.mlp.b_down},
        **{"np": np, "norm": core.layer_norm, "softmax": core.softmax, **core.ACTIVATIONS},
        "split": lambda *joined: [np.stack(np.hsplit(it, len(model.heads))) for it in joined],
        "rotate": lambda heads: np.stack([core.rotate(it, range(count)) for it in heads]),
    }


@pytest.mark.parametrize(
    ("settings", "row"),
    [(("block.follow=2",), 1), (OTHERWISE, -1)],  # without the mask, only the last word predicts
    ids=["masked", "otherwise"],
)
def test_the_ten_lines_on_the_slide_give_the_cores_numbers(settings, row):
    beats, block = played("review", *settings, lesson="transformer"), block_of(*settings)
    written = sorted(beats["code"].writing, key=lambda it: it.area.top)
    lines = [it.text for it in written if " = " in it.text]
    names = names_in_the_code(block)
    exec("\n".join(lines), names)
    assert len(lines) == 10
    np.testing.assert_allclose(names["X"], block.output, atol=1e-12)
    np.testing.assert_allclose(names["chances"], block.probabilities[row], atol=1e-12)
    assert faults_of(beats.values()) == []


@pytest.mark.parametrize(
    ("symbol", "line"),
    [("α", "X = X + np.hstack(α @ V) @ W_O"), ("H", "x = x + np.hstack(weights @ v) @ w_o")],
)
@pytest.mark.slow
def test_the_code_uses_the_lessons_symbols_unless_one_is_taken(symbol, line):
    assert (
        line in played("review", f"notation.weights={symbol}", lesson="transformer")["code"].texts
    )


def right_answer(quiz):
    (choice,) = (it for it in played("review", lesson="transformer")[quiz].choices if it.right)
    return choice.text


def test_without_attention_only_the_last_word_changes_the_guess():
    def guess(sentence):
        deaf = block_of().but(w_o=np.zeros((4, 4)).tolist())
        return deaf.but(tokens=sentence.split(), entries=sentence.split()).probabilities[-1]

    assert np.allclose(guess("the cat sat on the"), guess("and dog slept in the"))
    assert not np.allclose(guess("the cat sat on the"), guess("the cat sat on cat"))
    assert right_answer("alone_quiz") == "only the last word"


def test_an_mlp_of_zeros_lets_the_word_and_attentions_result_through():
    block = block_of().but(w_down=np.zeros((8, 4)).tolist())
    np.testing.assert_allclose(block.output, block.x + block.attended)
    assert right_answer("zero_quiz") == f"{block.probabilities[-1].max():.0%}"


def test_the_opening_question_gets_its_answer():
    opening = played("review", lesson="transformer")["opening"]
    assert "“mat”, with 93%" in opening.caption
    assert "?" not in opening.texts
    assert {"at first", "+ attention", "+ MLP", "mat", "93%"} <= set(opening.texts)


@pytest.mark.parametrize(("scenes", "promises"), [("review", False), ("review rope", True)])
def test_more_is_promised_only_if_more_follows(scenes, promises):
    beats = played("review", f"scenes={scenes.split()}", lesson="transformer")
    assert ("stay with me" in beats["sources"].narration) == promises
