"""`attnviz senses` on real models."""

import json

import numpy as np
import pytest

from attnviz.lesson.measured.senses import read_senses
from tests.lessons import ROOT

pytestmark = pytest.mark.models
GPT, BERT = "distilbert/distilgpt2", "distilbert/distilbert-base-uncased"
REFERENCE = json.loads((ROOT / "tests/reference/senses.json").read_bytes())
BANK = {
    "sentences": ["they fished from the river bank", "she paid cash into the bank"],
    "follow": "bank",
    "senses": {"land": ["shore", "coast", "beach"], "money": ["fund", "account", "treasury"]},
}


@pytest.fixture
def measure(attnviz, tmp_path):
    def measure(model, sentences, follow, senses, status=0, **_):
        options = [f"--sense={name}={','.join(words)}" for name, words in senses.items()]
        command = ["senses", model, *sentences, "--follow", follow, *options, "-o", "mine.json"]
        said = attnviz(*command, status=status).stderr
        return said if status else (read_senses(tmp_path / "mine.json"), said)

    return measure


def test_the_reference_figures(measure):
    senses, said = measure(**REFERENCE)
    assert np.array(senses.positions) == pytest.approx(np.array(REFERENCE["positions"]), abs=0.002)
    assert senses.neighbours == pytest.approx(REFERENCE["neighbours"], abs=0.002)
    assert senses.leaning("fruit") == ["citrus", "lemon"]
    assert "warning" not in said


@pytest.mark.parametrize("model", [GPT, BERT])
def test_another_word(measure, model):
    senses, _ = measure(model, **BANK)
    assert senses.facts()["in_order"]
    assert "banks" in senses.neighbours
    assert senses.places == [[27, 31], [23, 27]]


def test_a_causal_model_cannot_use_what_comes_later(measure):
    senses, said = measure(GPT, **BANK | {"sentences": ["a bank of mud", "a bank loan"]})
    assert senses.facts()["never_part"]
    assert "reads only backwards" in said


def test_muddled_senses_and_a_word_in_pieces_get_warnings(measure):
    muddled = {"one": ["red", "apple", "dog"], "other": ["blue", "pear", "cat"]}
    senses, said = measure(BERT, ["eat a tangerine", "paint it tangerine"], "tangerine", muddled)
    assert senses.facts()["indistinct"]
    assert "does not tell “one” from “other”" in said
    assert f"into {senses.pieces} pieces" in said


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"follow": "river"}, "“river” is not a word of “she paid"),
        ({"senses": {"a": ["shore"], "b": ["moneylender"]}}, "splits “moneylender” into"),
        ({"senses": {"a": ["shore"], "b": ["🙂"]}}, "does not know “🙂”"),
        ({"senses": {"a": ["shore"], "b": ["Shore"]}}, "“shore” and “Shore” as one word"),
    ],
)
def test_a_refusal(measure, tmp_path, change, phrase):
    assert phrase in measure(BERT, **BANK | change, status=2)
    assert not (tmp_path / "mine.json").exists()
