"""Real models. With ALL_MODELS=1, all five that have reference weights."""

import json
import os

import numpy as np
import pytest

from attnviz.lesson.measured.capture import read_capture
from tests.lessons import ROOT, beats_in

pytestmark = pytest.mark.models
GPT, BERT = "distilbert/distilgpt2", "distilbert/distilbert-base-uncased"
CASES = [
    case
    for case in json.loads((ROOT / "tests/reference/models.json").read_bytes())["cases"]
    if case["model"] in (GPT, BERT) or os.environ.get("ALL_MODELS")
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['model']} {case['sentence'][-9:]}")
def test_the_reference_weights(capture, tmp_path, case):
    for head in case["heads"]:
        capture(case["model"], case["sentence"], 1, layer=head["layer"], head=head["head"])
        saved = read_capture(tmp_path / "mine.json")
        assert saved.causal == case["causal"]
        assert saved.attend().weights == pytest.approx(np.array(head["weights"]), abs=1e-4)


@pytest.mark.parametrize("model", [GPT, BERT])
def test_an_own_sentence_goes_through_to_slides(attnviz, capture, write, tmp_path, model):
    capture(model, "The café overcharged us, so it closed", "it", "--expect", "overcharged")
    saved = read_capture(tmp_path / "mine.json")
    assert "".join(t for i, t in enumerate(saved.tokens) if i not in saved.special) == (
        "Thecaféoverchargedus,soitclosed"
    )
    assert saved.words.spelling(saved.expect) == "overcharged"
    lesson = write('scenes = ["hook", "pronoun"]\n[pronoun]\ncaptures = ["mine.json"]')
    assert "warning" not in attnviz("slides", lesson, "-q", "low", "-o", "out").stderr
    assert "café" in beats_in(tmp_path / "out/slides.json")[0]["texts"]


@pytest.mark.parametrize("model", [GPT, BERT])
@pytest.mark.parametrize(
    ("sentence", "follow", "expect"), [("小猫追它", "它", "小猫"), ("बिल्ली वह", "वह", "बिल्ली")]
)
def test_words_in_other_scripts(capture, tmp_path, model, sentence, follow, expect):
    capture(model, sentence, follow, "--expect", expect)
    saved = read_capture(tmp_path / "mine.json")
    assert [*map(saved.words.spelling, (saved.follow, saved.expect))] == [follow, expect]


@pytest.mark.parametrize(("options", "count"), [([], 10), (["--all"], 72)])
def test_heads_ranks_them_and_gives_the_median_of_all(attnviz, options, count):
    case = next(case for case in CASES if case["model"] == GPT)
    said = attnviz("heads", GPT, case["sentence"], "--follow", "it", "--to", "animal", *options)
    _, *rows, last = said.stdout.splitlines()
    assert rows[0].split() == ["1", "2", "3", f"{case['heads'][0]['weights'][8][1]:.3f}"]
    assert len(rows) == count
    assert last.startswith("The median of all 72 heads is 0.0")


def test_versus_finds_the_head_of_bert_that_turns_and_none_in_gpt(attnviz):
    start = "The animal didn't cross the street because it was too "
    options = [start + "tired", "--follow", "it", "--to", "animal"]
    options += ["--versus", start + "wide", "--versus-to", "street"]
    _, best, *_, last = attnviz(
        "heads", "google-bert/bert-base-uncased", *options
    ).stdout.splitlines()
    assert best.split() == ["1", "6", "10", "0.190", "0.225", "0.035", "0.054", "0.270"]
    assert last.startswith("1 of the 144 heads tells")
    assert attnviz("heads", GPT, *options).stdout.startswith("No head tells")


def test_pythia_whose_scores_are_huge_is_read(attnviz):
    sentence = "The animal didn't cross the street because it was too tired"
    said = attnviz("heads", "EleutherAI/pythia-70m", sentence, "--follow", "it", "--to", "animal")
    assert "The median of all 48 heads" in said.stdout


@pytest.mark.parametrize(
    ("arguments", "place", "phrase"),
    [
        ((GPT, "a cat", "cat"), {"layer": 6}, "layers 0 to 5"),
        ((GPT, "a cat", "cat"), {"head": -1}, "heads 0 to 11"),
        ((GPT, "a cat", "dog"), {}, "“dog” is not in the sentence"),
        ((GPT, "a " * 25, "a"), {}, "25 tokens"),
        (("./no/such/folder", "a cat", "cat"), {}, "could not be loaded"),
        (("google-t5/t5-small", "a cat sat", "cat"), {}, "not plain scaled dot-product"),
    ],
)
def test_a_refusal(capture, tmp_path, arguments, place, phrase):
    assert phrase in capture(*arguments, **place, status=2).stderr
    assert not (tmp_path / "mine.json").exists()


def test_a_models_own_code_is_never_run(capture, write, tmp_path):
    kinds = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    write(json.dumps({"model_type": "authored", "auto_map": kinds}), "config.json")
    write(f"open({str(tmp_path / 'ran')!r}, 'w')", "own.py")
    capture(tmp_path, "a cat", "cat", status=2)
    assert not (tmp_path / "ran").exists()


def test_a_causal_models_next_words_are_its_own(capture, tmp_path):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    capture(GPT, "She was born in San Franc", "She")
    ids = AutoTokenizer.from_pretrained(GPT)("She was born in San Franc", return_tensors="pt")
    chances = AutoModelForCausalLM.from_pretrained(GPT)(**ids).logits[0, -1].softmax(0)
    words = read_capture(tmp_path / "mine.json").next
    assert [it.probability for it in words] == pytest.approx(chances.topk(10)[0].tolist(), abs=1e-5)
    assert words[0].token.startswith("…")  # it goes on with the last word
    capture(BERT, "a cat", "cat")
    assert read_capture(tmp_path / "mine.json").next == []


def test_init_captures_the_best_head_for_an_own_sentence(attnviz, tmp_path):
    sentence = "It fell, so the dog dropped the bone because it was heavy."
    words = ["--follow", "10", "--means", "bone", "--not", "dog"]
    attnviz("init", "bone.toml", "--sentence", sentence, *words, "--model", GPT)
    saved = read_capture(tmp_path / "bone-head.json")
    assert saved.tokens[saved.follow - 1 : saved.follow + 1] == ["because", "it"]
    assert saved.attend().weights[saved.follow].argmax() == saved.tokens.index("bone")
    assert "warning" not in attnviz("check", "bone.toml", "--scene", "evidence").stderr
