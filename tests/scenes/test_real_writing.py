"""The chapters on induction heads, the loss and sampling: their numbers, and what they claim."""

import math
from dataclasses import replace

import pytest

from attnviz.core.next_token import pick_token, top_k
from attnviz.lesson import load_lesson
from attnviz.lesson.measured.inspection import Continuation
from attnviz.lesson.measured.small_model import read_small_model
from attnviz.notation.rich import plain
from attnviz.tables.induction import InductionTables, is_in_doubt
from attnviz.tables.loss import LossTables, SnapshotTables
from attnviz.tables.sampling import (
    Cut,
    as_prose,
    first_line,
    mean_chances,
    middle_of,
    percentage,
    repeated_phrase,
    share_of,
    spoken_phrase,
    unlikely_word,
    words_of,
)
from tests.playing import played
from tests.small_model_story import check_the_story_of

INSPECTION = load_lesson("gpt").sections["gpt"].inspection


def test_a_character_belongs_to_the_token_that_completes_it():
    assert as_prose([" <D0>", "<9A>", "ot", "\n\n"]) == [" ", "\u041a", "ot", "↵↵"]


@pytest.mark.parametrize(
    ("chance", "text"), [(0.939, "94%"), (0.000041, "< 0.1%"), (0.99999, "> 99.9%"), (0, "0%")]
)
def test_a_small_chance_is_not_printed_as_none(chance, text):
    assert plain(percentage(share_of(chance))) == text


def test_a_loop_is_marked_from_its_first_word_to_its_full_stop():
    tokens = ["So", *[".", " a", " b", " c"] * 3]
    chances = [1, 1, 0.1, 0.2, 0.3, 1, 0.5, 0.6, 0.7, 1, 1, 1, 1]
    written = Continuation(
        text="".join(tokens), tokens=tokens, probabilities=chances, ranks=[1] * 13, ended=False
    )
    phrases = repeated_phrase(written)
    assert phrases == [range(2, 6), range(6, 10)]
    assert mean_chances(written, phrases).values[:, 0] == pytest.approx([0.4, 0.7])


def test_a_loop_is_drawn_as_whole_words_or_else_as_its_blank_space():
    assert words_of([" The", " Qu", "imble", ".", "↵"]) == ["The", "Quimble."]
    assert words_of(["↵", " "]) == ["↵", "␣"]


def test_a_sample_ends_at_its_first_new_line_unless_that_comes_at_once():
    assert first_line([*"abcdef", "↵", "g"]) == [*"abcdef"]
    assert first_line(["a", "↵", "b"]) == ["a", "↵", "b"]


def test_a_cut_divides_the_chance_between_the_best_tokens_and_the_tail():
    place = INSPECTION.sampling.open_place
    best = sum(it.probability for it in place.top[:40])
    assert Cut(place, 40).shares.values[:, 0] == pytest.approx([best, 1 - best], abs=1e-4)
    assert Cut(place, 40).dropped == 50257 - 40


@pytest.mark.parametrize("k", [1, 5, 40, 100])
def test_the_dart_hits_what_top_k_sampling_picks_with_that_roll(k):
    place = INSPECTION.sampling.open_place
    chances = top_k([it.probability for it in place.top], k)
    for roll in (0.01, 0.3, 0.77, middle_of(unlikely_word(place)), 1):
        assert Cut(place, k).token_at(roll) == place.top[pick_token(chances, roll)]


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        ([" We", " saw", ' "', "Up", '."', "↵"], "We saw \u2018Up.\u2019"),
        ([' me."', " I", " said", ' "', "Go"], "me.\u2019 I said \u2018Go"),
        ([" word"] * 30, ""),
        ([" a", " b", " {c}"], ""),
    ],
)
def test_only_a_short_plain_phrase_is_read_aloud(texts, said):
    assert spoken_phrase(texts) == said


def test_the_small_model_does_what_is_said_of_it():
    check_the_story_of(read_small_model())


def test_the_small_models_tables_follow_its_record():
    model = read_small_model()
    snapshot, later = model.snapshots[30:32]
    tables = SnapshotTables.at(model, snapshot.step)
    assert [*tables.second] == [12]
    assert tables.guess == snapshot.guesses[12]
    assert tables.first[5].values[:, 0] == pytest.approx(snapshot.pattern(0)[5])
    assert tables.second[12].values[:, 0] == pytest.approx(snapshot.pattern(1)[12])
    assert tables.cost.value == snapshot.surprise
    between = SnapshotTables.at(model, snapshot.step + 1)
    assert between.cost.value == pytest.approx(0.8 * snapshot.surprise + 0.2 * later.surprise)


def test_each_cost_stands_at_the_token_that_was_guessed():
    tables = LossTables(INSPECTION)
    assert INSPECTION.tokens[2] == INSPECTION.favourites[1].token
    chance = INSPECTION.favourites[1].probability
    assert tables.chances.values[2, 0] == pytest.approx(chance, abs=1e-3)
    assert tables.cost(10).value == pytest.approx(-math.log(INSPECTION.answer.probability))
    assert tables.loss.value == pytest.approx(sum(INSPECTION.losses) / 9)


@pytest.mark.parametrize(
    ("one", "every", "others", "verdict"),
    [
        (0.93, 0.01, 0.84, "shared"),
        (0.40, 0.01, 0.84, "matters"),
        (0.93, 0.01, 0.005, "no_worse"),
        (0.99, 0.97, 0.84, "unharmed"),
        (0.93, 0.80, 0.90, None),
    ],
)
def test_the_verdict_follows_the_trials(one, every, others, verdict):
    first, *middle, last = INSPECTION.ablations
    ends = replace(first, answer_probability=one), replace(last, answer_probability=every)
    control = replace(INSPECTION.control_ablation, answer_probability=others)
    changed = replace(INSPECTION, ablations=[ends[0], *middle, ends[1]], control_ablation=control)
    facts = InductionTables(changed).verdict
    assert next((name for name, holds in facts.items() if holds), None) == verdict


@pytest.mark.parametrize(
    ("beat", "words"),
    [
        ("induction.search", "17 stand out"),
        ("induction.found", "98% of its attention to “imble”"),
        ("induction.several", "without all 17, it collapses to 1%"),
        ("induction.swap", "And it does, because its attention falls from 98% to 1%"),
        ("induction.previous", "every token uses its position to look at the one just before"),
        ("induction.several", "17 others instead, it's still 84%"),
        ("loss.proof", "the notes vanish"),
        ("loss.surprise", "a chance of 10% costs 2.3"),
        ("sampling.echo", "makes the phrase likelier than before"),
        ("induction.suspects", "Most just reach back to the first token"),
        ("depth.rank", "“imble” stays far from the top"),
        ("loss.second", "costs only 0.06"),
        ("sampling.greedy", "it soon writes, “The robot was named after the Quimble"),
        ("sampling.pure", "it hits “agricultural”"),
        ("sampling.by_top_p", "suddenly there's a Tiger"),
        ("sampling.by_top_k", "now it hits “Ages”"),
        ("sampling.top_p", "just one, but where many words would do, it takes thousands"),
        ("beyond.solved", "a note on “imble”, to say that it came after “Qu”"),
    ],
)
def test_what_is_said_of_the_built_in_prompt(beat, words):
    chapter, name = beat.split(".")
    beats = played(chapter, f'scenes=["{chapter}"]', lesson="gpt")
    assert words in beats[name].narration
    assert beats[name].faults == []


def test_another_prompt_is_not_said_to_have_an_induction_head(tmp_path):
    other = replace(INSPECTION, tokens=[*INSPECTION.tokens[:-1], " it"])
    (path := tmp_path / "other.json").write_text(other.to_json(), encoding="utf-8")
    beats = played("induction", 'scenes=["induction"]', f"gpt.file='{path}'", lesson="gpt")
    assert "let's make up an example" in beats["rule"].narration
    assert "sketch" in beats["previous"].narration
    assert "measured" not in beats["match"].narration
    assert "Notice" not in beats["found"].narration


def test_the_scale_is_stretched_from_even_chances_to_even_tenfolds():
    tables = LossTables(INSPECTION)
    assert tables.depth(-math.log(0.25), 0) == pytest.approx(0.75, abs=1e-4)
    assert tables.depth(-math.log(0.01), 1) == pytest.approx(2 / 5)
    assert tables.depth(3, 0.999) == pytest.approx(tables.depth(3, 1), abs=1e-4)
    for cost, name in [*tables.rungs(0), *tables.rungs(1)]:
        assert float(plain(name)[:-1]) == pytest.approx(100 * math.exp(-cost), abs=2e-3)


def test_a_failed_test_of_the_rule_is_reported(tmp_path):
    unmoved = replace(INSPECTION.swap, weight=0.9)
    needed = replace(INSPECTION.previous_ablation, answer_probability=0.1)
    other = replace(INSPECTION, swap=unmoved, previous_ablation=needed)
    (path := tmp_path / "other.json").write_text(other.to_json(), encoding="utf-8")
    beats = played("induction", 'scenes=["induction"]', f"gpt.file='{path}'", lesson="gpt")
    assert "only goes from 98% to 90%, so the rule can't be all" in beats["swap"].narration
    assert "copes without" in played("induction", lesson="gpt")["previous"].caption
    assert "copes without" not in beats["previous"].caption
    assert "may be done" in beats["route"].narration


def test_the_induction_chapter_does_not_lean_on_dropped_beats():
    beats = played("induction", 'drop=["induction.search", "induction.problem"]', lesson="gpt")
    assert beats["several"].narration.startswith("Our suspects are the heads that look hardest")
    assert beats["previous"].narration.startswith("To be found like that, a token has to know")


@pytest.mark.parametrize(("scenes", "is_named"), [("induction loss", True), ("loss", False)])
def test_the_small_model_has_an_induction_head_only_if_those_were_explained(scenes, is_named):
    training = played("loss", f"scenes={scenes.split()}", lesson="gpt")["training"]
    assert ("induction" in training.narration) == is_named
    assert training.faults == []


def beats_with(tmp_path, chapter, **changes):
    """A chapter's beats, for the built-in inspection with some changes."""
    (path := tmp_path / "other.json").write_text(
        replace(INSPECTION, **changes).to_json(), encoding="utf-8"
    )
    return played(chapter, f'scenes=["{chapter}"]', f"gpt.file='{path}'", lesson="gpt")


def test_the_case_stays_open_if_the_heads_fail_a_test(tmp_path):
    assert not is_in_doubt(INSPECTION)
    assert is_in_doubt(replace(INSPECTION, swap=replace(INSPECTION.swap, weight=0.9)))
    assert is_in_doubt(replace(INSPECTION, previous_head=None))
    needless = [replace(it, answer_probability=0.9) for it in INSPECTION.ablations]
    solved = beats_with(tmp_path, "beyond", ablations=needless)["solved"]
    assert solved.narration.endswith("so this case stays open.")
    assert "did not show" in solved.caption
    route = beats_with(tmp_path, "induction", ablations=needless)["route"]
    assert route.narration.startswith("So here's one way that the trick may be done")


@pytest.mark.parametrize(
    ("phrase", "greedy", "echo"),
    [
        (["\n"], "gets stuck on blank space", "The same token stays the favourite"),
        ([" no"], "gets stuck on the token “no”", "The same token stays the favourite"),
        ([" for", " his", " time", " and"], "the words “for his time and”. And", "The favourite"),
    ],
)
def test_a_loop_is_called_what_it_is(tmp_path, phrase, greedy, echo):
    tokens = (phrase * 24)[:24]
    written = Continuation(
        text="".join(tokens), tokens=tokens, probabilities=[0.5] * 24, ranks=[1] * 24, ended=False
    )
    continuations = INSPECTION.sampling.continuations | {"greedy": written}
    sampling = replace(INSPECTION.sampling, continuations=continuations)
    beats = beats_with(tmp_path, "sampling", sampling=sampling)
    assert greedy in beats["greedy"].narration
    assert beats["echo"].narration.startswith(echo)
    assert beats["greedy"].faults == beats["echo"].faults == []


@pytest.mark.parametrize(
    ("kept", "words"), [(6, "is surer, that takes 6, but"), (None, "needs fewer.")]
)
def test_only_a_single_token_is_called_the_surest_place(tmp_path, kept, words):
    sampling = INSPECTION.sampling
    sure = replace(sampling.sure_place, kept_by_p=kept) if kept else sampling.open_place
    beats = beats_with(tmp_path, "sampling", sampling=replace(sampling, sure_place=sure))
    assert beats["top_p"].narration.count(words) == 1


def test_a_token_is_not_compared_with_its_own_copy(tmp_path):
    tokens = [*INSPECTION.tokens[:2], "imble", *INSPECTION.tokens[3:]]
    losses = [1, 0.01, 20, *INSPECTION.losses[3:]]
    said = beats_with(tmp_path, "loss", tokens=tokens, losses=losses)["tokens"].narration
    assert "“imble” is the cheapest" in said
    assert "For comparison, “robot”" in said


def test_only_gpt_2_is_said_to_have_read_less_than_gpt_3(tmp_path):
    """Some small models of today have read more."""
    assert "far more text" in played("beyond", lesson="gpt")["size"].narration
    other = beats_with(tmp_path, "beyond", model="HuggingFaceTB/SmolLM2-135M")
    assert "more text" not in other["size"].narration
