"""What a lesson file comes to: defaults, draws from the seed, and overrides."""

import unicodedata

import pytest

from attnviz.export.reports.trace_json import trace_json
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.load import load
from tests.lessons import ROOT

CLEAN = """\
[walkthrough]
sentence = "le café est bon"
follow = "café"
embeddings = { le = [1.0, 0.0], "café" = [0.5, 2.0], bon = [0.0, 1.0] }
"""


def changed(source="attention", *settings, **flags):
    return load_lesson(source, Overrides(settings=settings, **flags))


def test_an_empty_file_has_the_built_in_numbers_and_says_so(write):
    lesson, notices = load(write("# to do\n"), Overrides())
    assert lesson.sections == load_lesson().sections
    assert "has no keys" in notices[-1]


def test_a_section_that_is_given_takes_no_table_from_the_built_in_one(write):
    lesson = load_lesson(write("[walkthrough]\n[contexts]\n"))
    walkthrough, context = lesson.walkthrough, lesson.contexts[0]
    assert walkthrough.drawn_words == ["the", "cat", "sat", "on", "mat"]
    assert (walkthrough.follow, walkthrough.positions, walkthrough.causal) == (
        5,
        "sinusoidal",
        False,
    )
    assert [len(walkthrough.embeddings["cat"]), len(walkthrough.heads)] == [4, 1]
    assert (context.follow, context.positions, context.causal) == (2, "none", True)
    assert [len(context.embeddings["eat"]), len(context.heads), context.ids] == [2, 2, [None] * 3]


def test_sizes_come_from_the_tables_and_d_v_from_d_k(write):
    text = "[[walkthrough.heads]]\nw_k = [[1, 2, 3], [4, 5, 6]]"
    passage = load_lesson(write(text)).walkthrough
    assert len(passage.embeddings["cat"]) == 2
    assert {(len(rows), len(rows[0])) for rows in passage.heads[0].values()} == {(2, 3)}


def test_on_attention_the_seed_changes_only_w_k_and_w_v():
    one, (other, notices) = load_lesson(), load("attention", Overrides(seed=5))
    assert (one.contexts, one.walkthrough.embeddings) == (
        other.contexts,
        other.walkthrough.embeddings,
    )
    first, second = one.walkthrough.heads[0], other.walkthrough.heads[0]
    assert [name for name in first if first[name] != second[name]] == ["w_k", "w_v"]
    assert "W_K, W_V in [walkthrough]" in notices[0]
    assert "“seeded”" in notices[0]


def test_on_seeded_the_seed_changes_every_table():
    one, other = (changed("seeded", seed=seed) for seed in (1, 2))
    for a, b in zip(
        [one.walkthrough, *one.contexts], [other.walkthrough, *other.contexts], strict=True
    ):
        assert all(a.embeddings[word] != b.embeddings[word] for word in a.embeddings)
        assert all(x[name] != y[name] for x, y in zip(a.heads, b.heads, strict=True) for name in x)


def test_adding_a_word_changes_no_other_number():
    short, long = (changed("seeded", sentence=text).walkthrough for text in ("a cat", "a big cat"))
    assert short.embeddings.items() <= long.embeddings.items()
    assert short.heads == long.heads


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("le café", "Le Café"),
        CLEAN.replace("le café", unicodedata.normalize("NFD", "le café")),
        CLEAN.replace("le café", " le  café"),
        CLEAN.replace("est bon", "est bon."),
        CLEAN.replace(".0", ""),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_numbers(write, saved):
    clean, messy = (trace_json(load_lesson(write(text)))["walkthrough"] for text in (CLEAN, saved))
    assert clean | {"tokens": []} == messy | {"tokens": []}


def test_an_exact_spelling_wins_and_tokens_stay_as_typed(write):
    text = '[walkthrough]\nsentence = "Cat cat."\nembeddings = { Cat = [1], "cat." = [2] }'
    passage = load_lesson(write(text)).walkthrough
    assert passage.tokens == ["Cat", "cat."]
    assert [passage.embeddings[entry] for entry in passage.entries] == [[1], [2]]


def test_an_unused_embedding_draws_a_warning_only_in_the_lecturers_own_file(write):
    _, notices = load(write(CLEAN.replace("bon =", "bonn =")), Overrides())
    assert "no word of the lesson uses “bonn”" in notices[-1]
    _, notices = load("attention", Overrides(sentence="a dog"))
    assert not [notice for notice in notices if "warning" in notice]


@pytest.mark.parametrize(
    ("flags", "index"),
    [
        ({"sentence": "my old cat naps"}, 2),
        ({"sentence": "my old dog naps"}, 3),
        ({"sentence": "my old cat naps", "follow": "old"}, 1),
        ({"follow": "5"}, 4),
        ({"follow": "THE"}, 0),
    ],
)
def test_which_word_is_followed(flags, index):
    assert changed(**flags).walkthrough.follow == index


def test_set_takes_toml_or_plain_text_and_counts_lists_from_one():
    lesson = changed("attention", "contexts.heads.2.w_q=[[9, 8], [7, 6]]", "title=My: title")
    assert lesson.contexts[0].heads[1]["w_q"] == [[9, 8], [7, 6]]
    assert lesson.contexts[0].heads[0] == load_lesson().contexts[0].heads[0]
    assert lesson.title == "My: title"


def test_named_flags_come_after_set():
    assert changed("attention", "seed=1", seed=2).seed == 2


def test_a_theme_table_is_laid_over_its_base(write):
    theme = load_lesson(write('[theme]\nbase = "light"\nfocus = "#A0F"')).theme
    assert theme.colours == changed(theme="light").theme.colours | {"focus": "#aa00ff"}


def test_an_embedding_that_is_set_and_not_used_draws_a_warning():
    _, notices = load("attention", Overrides(settings=["walkthrough.embeddings.dgo=[1, 0, 0, 0]"]))
    assert notices[-1].endswith("no word of the lesson uses “dgo”.")


def test_a_sign_is_part_of_its_word():
    assert list(changed(sentence="C# C 5% 5, 5").walkthrough.embeddings) == ["C#", "C", "5%", "5,"]


def test_paths_that_are_set_on_a_built_in_lesson_start_in_the_current_folder(monkeypatch):
    monkeypatch.chdir(ROOT / "tests/formats/1")
    lesson = changed("attention", 'pronoun={captures=["capture.json"]}')
    assert lesson.pronoun.captures[0].model == "authored"


@pytest.mark.parametrize(
    ("sentence", "is_told"),
    [
        ("小猫追着球跑", True),
        ("猫が好きです", True),
        ("แมวนอนบนพรม", True),
        ("小猫 追着 球 跑", False),
        ("コンピューター が 好き", False),
        ("小猫", False),
        ("antidisestablishmentarianism", False),
    ],
)
def test_a_sentence_with_no_spaces_draws_a_notice(sentence, is_told):
    _, notices = load("attention", Overrides(sentence=sentence))
    assert any("Put a space between its words" in notice for notice in notices) == is_told


@pytest.mark.parametrize(
    ("top", "is_unread"),
    [("", True), ('base = "attention"', False), ('scenes = ["mine.py:A"]', False)],
)
def test_a_section_that_no_chapter_reads_draws_a_warning(write, top, is_unread):
    write("", "mine.py")
    notices = "".join(load(write(f"{top}\n[training]\nsteps = 20"), Overrides())[1])
    assert ("reads [training]" in notices) == ("does: training" in notices) == is_unread
