"""The file that `attnviz inspect` writes, and the section that reads it. No model is needed."""

import json
import random

import numpy as np
import pytest

from attnviz.builtin import CONFIG
from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.lesson.measured.inspection import Continuation
from attnviz.lesson.measured.inspection_file import read_inspection
from attnviz.lesson.measured.token_text import is_partial, readable, spelt_out, text_of_bytes
from attnviz.models.analogies import measure_analogy
from attnviz.models.suspects import find_copy
from tests.lessons import ROOT
from tests.random_inspections import random_inspection

FILE = CONFIG / "captures/gpt2-quimble.json"
QUIMBLE = read_inspection(FILE)
REFERENCE = json.loads((ROOT / "tests/reference/gpt.json").read_bytes())


def hold_to_the_reference(it):
    assert (it.prompt, it.tokens) == (REFERENCE["prompt"], REFERENCE["tokens"])
    assert [vars(guess) for guess in it.next[:3]] == [
        pytest.approx(guess, abs=0.002) for guess in REFERENCE["next"]
    ]
    for ours, key in ((it.lens, "lens"), (it.losses, "losses"), (vars(it.head), "head")):
        assert ours == pytest.approx(REFERENCE[key], abs=0.002)


def test_the_built_in_file_is_the_reference_and_tells_the_lectures_story():
    hold_to_the_reference(it := QUIMBLE)
    assert FILE.stat().st_size < 1_000_000
    assert (it.repeats, it.has_copying_head, it.follows_the_change) == (True, True, True)
    assert (it.shortened.prompt, it.other.next[0].token) == ("Everyone liked Qu", "and")
    assert it.pattern(7, 10)[-1, 5] == it.head.weight
    assert it.all_patterns().sum(axis=-1) == pytest.approx(1, abs=1e-3)
    assert [each.nearest[0].token for each in it.analogies[:2]] == [" Tokyo", " Sydney"]
    assert it.ablations[-1].answer_probability < 0.02 < 0.8 < it.control_ablation.answer_probability
    assert [name for name, each in it.sampling.continuations.items() if each.loop] == ["greedy"]


@pytest.mark.parametrize(
    ("name", "copied", "has_head"),
    [("distilgpt2-single", None, False), ("distilgpt2-no-repeat", None, True)],
)
def test_a_prompt_with_nothing_to_copy(name, copied, has_head):
    it = read_inspection(ROOT / f"tests/inspections/{name}.json")
    assert (it.copied, it.other, bool(it.head)) == (copied, None, has_head)
    assert not (it.repeats or it.has_copying_head or it.follows_the_change)


@pytest.mark.parametrize("seed", range(12))
def test_an_authored_inspection_is_read_back_as_it_was_written(seed, write):
    authored = random_inspection(random.Random(seed))
    assert read_inspection(write(authored.to_json(), "mine.json")) == authored


@pytest.mark.parametrize(
    ("damage", "phrase"),
    [
        ({"lens": [0.5]}, "lens needs 13 entries"),
        ({"copied": 9}, "copied needs a position"),
        ({"tokens": [""] * 10}, "tokens.1"),
        ({"patterns": [["AAAA"] * 12] * 12}, "damaged"),
        ({"patterns": [["AAA="] * 12] * 12}, "not the weights of 10 tokens"),
        ({"previous_head": {"layer": 12, "head": 0, "to": 0, "weight": 1}}, "the model lacks"),
        ({"head": None}, "begin with its head"),
        ({"format": 2}, "Upgrade attnviz"),
    ],
)
def test_a_damaged_file_is_refused(damage, phrase, write):
    write(json.dumps(json.loads(FILE.read_bytes()) | damage), "mine.json")
    with pytest.raises(InputError, match=rf"gpt\.file: .*{phrase}"):
        load_lesson(write('gpt.file = "mine.json"'))


def test_the_section_fills_in_what_is_left_out(write):
    built_in = load_lesson("gpt").sections["gpt"]
    write(FILE.read_text("utf-8"), "mine.json")
    assert load_lesson(write('gpt.file = "mine.json"')).sections["gpt"] == built_in
    assert load_lesson(write('gpt.text = "ha ha"')).sections["gpt"].inspection == QUIMBLE
    for text, phrase in (("one cat", "nothing to merge"), ("ha" * 41, "The limit is 80")):
        with pytest.raises(InputError, match=phrase):
            load_lesson(write(f'gpt.text = "{text}"'))


@pytest.mark.parametrize(
    ("data", "whole", "quoted"),
    [
        (b" Qu", "␣Qu", "Qu"),
        (b" ", "␣", "␣"),
        (b"\n\n", r"\n\n", r"\n\n"),
        (" 猫".encode()[:3], "␣<E7><8C>", "<E7><8C>"),
        ("\u200d".encode(), "<U+200D>", "<U+200D>"),
        (b"\x00", "<00>", "<00>"),
    ],
)
def test_every_token_can_be_seen(data, whole, quoted):
    token = text_of_bytes(data)
    assert (spelt_out(token), readable(token), is_partial(token)) == (whole, quoted, "E7" in whole)


@pytest.mark.parametrize(
    ("text", "loop"),
    [
        ("xy" + "abc" * 5, (2, 5, 3)),
        ("abcdefgh-abcdefgh", (0, 9, 8)),
        ("abcdefg-abcdefg", None),
        ("a", None),
    ],
)
def test_a_loop_is_eight_repeated_tokens_in_a_row(text, loop):
    ones = [1] * len(text)
    written = Continuation(text=text, tokens=[*text], probabilities=ones, ranks=ones, ended=False)
    assert written.loop == loop


@pytest.mark.parametrize(
    ("tokens", "place"), [("xbyqbzq", 4), ("xqbybq", 2), ("bqq", None), ("xqb", None)]
)
def test_the_copy_is_the_one_that_follows_the_same_token(tokens, place):
    assert find_copy(tokens, "b") == place


def test_an_analogys_plane_keeps_true_distances():
    table = np.random.RandomState(0).normal(size=(9, 20))
    table[3] = table[2] + table[1] - table[0]
    it = measure_analogy(table, [0, 1, 2, 3], str)
    assert it.works
    assert (it.expected.x, it.expected.y, it.expected.off) == pytest.approx(
        (*it.landing, 0), abs=1e-3
    )
    for point in (it.end, it.other, *it.nearest):
        distance = np.linalg.norm(table[int(point.token)] - table[0])
        assert np.linalg.norm([point.x, point.y, point.off]) == pytest.approx(distance, abs=1e-3)
    assert {point.token for point in it.nearest}.isdisjoint("012")


def test_the_expected_word_has_no_say_in_an_analogys_plane():
    table = np.random.RandomState(0).normal(size=(9, 20))
    moved = table + np.eye(9)[:, 3:4]
    one, other = (measure_analogy(it, range(4), str, [(4, 5), (6, 7)]) for it in (table, moved))
    assert (one.end, one.other, one.similar) == (other.end, other.other, other.similar)
    assert one.expected != other.expected
    steps = [
        (end.x - start.x, end.y - start.y) for start, end in [(one.start, one.end), *one.similar]
    ]
    mean_step = (table[[1, 5, 7]] - table[[0, 4, 6]]).mean(axis=0)
    assert np.mean(steps, axis=0) == pytest.approx([np.linalg.norm(mean_step), 0], abs=1e-3)
