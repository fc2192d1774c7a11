"""The chapters prompt, tokens, directions and depth say what their inspection holds."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from attnviz.lesson.measured.inspection_file import read_inspection
from attnviz.lesson.sections.gpt import Gpt
from attnviz.notation.rich import plain, rich
from attnviz.tables.depth import DepthTables, strongest_looks
from attnviz.tables.directions import AnalogyTables, DirectionTables
from attnviz.tables.prompt import PromptTables, in_per_cent, is_fetched, said_in_per_cent
from attnviz.tables.tokens import TokenTables
from tests.lessons import ROOT
from tests.playing import played

QUIMBLE = read_inspection(ROOT / "config/captures/gpt2-quimble.json")
CHAPTERS = ["prompt", "tokens", "directions", "depth"]


def beats(chapter, inspection=None):
    file = Path(ROOT, "tests/inspections", f"distilgpt2-{inspection}.json").as_posix()
    return played(chapter, *[f"gpt.file={file}"] * bool(inspection), lesson="gpt")


@pytest.mark.parametrize(
    ("beat", "words"),
    [
        ("prompt.answer", "It says “imble”, and it's 94 per cent sure."),
        ("prompt.answer", "the smallest GPT-2"),
        ("depth.model", "the whole model is 12 of them in a row"),
        ("prompt.puzzle", "“imble” is nowhere"),
        ("prompt.other", "the letters “and”, at 98 per cent, and that's the next piece"),
        ("tokens.letters", "45 steps"),
        ("tokens.real", "two pieces, “Qu” and “imble”"),
        ("directions.step", "is much like these other steps to a capital"),
        ("directions.analogy", "three words that we used, the nearest is “Tokyo”"),
        ("directions.failure", "we land nearer to “Sydney” than to “Canberra”."),
        ("depth.lens", "after block 8, the model would write “Quix”."),
        ("depth.climb", "Even after block 9, it's only 4 per cent."),
        ("depth.jump", "in block 10, it leaps to 95 per cent."),
    ],
)
def test_the_built_in_lecture(beat, words):
    chapter, name = beat.split(".")
    assert words in beats(chapter)[name].narration
    assert [fault for it in beats(chapter).values() for fault in it.faults] == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_prompt_of_one_token_is_told_nothing_of_the_robot(chapter):
    for beat in beats(chapter, "single").values():
        said = beat.narration + beat.caption
        assert [it for it in ("imble", "robot", "leaps", "fetched", "copy") if it in said] == []
        assert beat.faults == []


@pytest.mark.parametrize(
    ("chance", "printed", "said"),
    [(1e-5, "< 0.1", "under 0.1"), (0.0405, "4", "4"), (0.99999, "> 99.9", "over 99.9")],
)
def test_a_chance_is_never_rounded_to_none_or_all(chance, printed, said):
    assert (plain(in_per_cent(chance)), plain(said_in_per_cent(rich, chance))) == (printed, said)


def test_the_changed_name_is_marked():
    change = PromptTables(rich, QUIMBLE).change(QUIMBLE.other)
    assert QUIMBLE.other.prompt[change.start : change.stop] == "andor"


def test_a_round_marks_the_pairs_that_it_glues():
    (first,) = TokenTables(Gpt(QUIMBLE, "aaab aa", 1)).rounds
    assert first.after == ["aa", "a", "b", " ", "aa"]
    assert (first.paired, first.glued) == ([0, 1, 5, 6], [0, 4])


@pytest.mark.parametrize(
    ("lens", "jump", "leaps"),
    [
        ([0] * 10 + [0.9] * 3, 10, True),
        ([0] * 9 + [0.35] + [0.9] * 3, 10, False),
        ([0, 0.3] + [0.3] * 11, 1, False),
    ],
)
def test_only_a_rise_from_nearly_nothing_is_a_leap(lens, jump, leaps):
    numbers = DepthTables(rich, replace(QUIMBLE, lens=lens))
    assert (numbers.jump, numbers.leaps) == (jump, leaps)


def test_the_labels_of_neighbouring_ranks_keep_apart(tmp_path):
    lens = [0.0] * 8 + [0.44, 0.46, 0.64, 0.99, QUIMBLE.lens[-1]]
    ranks = [4726, 9928, 3416, 5167, 4984, 5080, 1988, 485, 1, 1, 1, 1, 1]
    path = tmp_path / "close.json"
    path.write_text(replace(QUIMBLE, lens=lens, lens_ranks=ranks).to_json(), encoding="utf-8")
    rank = played("depth", f"gpt.file='{path}'", lesson="gpt")["rank"]
    assert {"5,080", "1,988"} <= {*rank.texts}
    assert rank.faults == []


def test_heads_fetched_the_answer_only_if_it_falls_without_them():
    harmless = [replace(it, answer_probability=0.9) for it in QUIMBLE.ablations]
    assert is_fetched(QUIMBLE)
    assert not is_fetched(replace(QUIMBLE, ablations=harmless))


def test_the_embedding_is_our_suspect_only_once_it_has_been_named_so():
    assert beats("directions")["fixed"].narration.startswith("But our suspect has an alibi")
    cut = played("directions", 'drop=["directions.lookup"]', lesson="gpt")
    assert cut["fixed"].narration.startswith("Even so, embeddings can't be the whole answer.")


def test_steps_are_called_alike_only_if_they_are():
    analogy = QUIMBLE.analogies[0]
    backwards = replace(analogy, similar=[(start, start) for start, _ in analogy.similar])
    assert [AnalogyTables(it).facts()["alike"] for it in (analogy, backwards)] == [True, False]


def test_the_threads_of_the_whole_model_are_its_strongest_looks():
    looks, head = strongest_looks(QUIMBLE), QUIMBLE.head
    assert looks[head.layer, -1, head.to] == pytest.approx(head.weight)
    assert not looks[..., 0].any()


def test_a_missed_word_lies_beyond_those_that_were_nearer():
    missed = QUIMBLE.analogies[1]
    *nearer, expected = AnalogyTables(missed).neighbours()
    assert [plain(rich(it.name)) for it in nearer] == ["Sydney", "Australian", "Melbourne"]
    assert expected.distance == pytest.approx(1 - missed.expected.cosine)
    assert max(it.distance for it in nearer) < expected.distance


def test_two_texts_are_compared_only_if_they_end_alike_and_get_different_answers():
    unmoved = replace(QUIMBLE.other, next=QUIMBLE.next)
    other_ending = replace(QUIMBLE.other, tokens=[*QUIMBLE.other.tokens, " it"])
    others = QUIMBLE.other, unmoved, other_ending, None
    compared = [DirectionTables(replace(QUIMBLE, other=it)).other for it in others]
    assert compared == [QUIMBLE.other, None, None, None]


def test_another_model_is_not_called_the_smallest():
    assert "smallest" not in beats("prompt", "single")["answer"].narration


def test_a_rise_that_falls_back_is_not_called_a_leap():
    lens = [0, 0.005, 0.47, 0.18, 0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 0.9, 0.9, 0.94]
    facts = DepthTables(str, replace(QUIMBLE, lens=lens)).jump_facts()
    assert (facts["block"], facts["leaps"], facts["relapses"]) == (2, False, True)


@pytest.mark.parametrize(("prompt", "ideographs"), [("你好", True), ("мир", False)])
def test_a_chinese_character_is_not_said_to_mean_little(prompt, ideographs):
    gpt = SimpleNamespace(inspection=replace(QUIMBLE, prompt=prompt), text="the other", merges=1)
    assert TokenTables(gpt).has_ideographs == ideographs
