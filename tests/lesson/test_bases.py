"""`base`: starting from another lesson."""

import shutil
import tomllib

import pytest

from attnviz.builtin import CONFIG
from attnviz.lesson import InputError, Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.lesson.load import load, named_files
from tests.lessons import ROOT, own_scene

BASE = 'base = "attention"\n'
W = BASE + "[walkthrough]\n"
BUILTIN = load_lesson()


def test_a_base_alone_is_that_lesson(write):
    assert load_lesson(write(BASE)) == BUILTIN
    assert load_lesson(write('base = "seeded"')) == load_lesson("seeded")
    assert load_lesson(write("[walkthrough]"), Overrides(settings=["base=attention"])) == BUILTIN


def test_without_scenes_or_a_base_the_chapters_are_the_released_ones(write):
    released = tomllib.loads((ROOT / "tests/formats/1/script.toml").read_text("utf-8"))["script"]
    assert load_lesson(write("seed = 2")).scenes == load_lesson("seeded").scenes == [*released][:14]
    write('scenes = ["mask"]', "short.toml")
    assert load_lesson(write('base = "short.toml"')).scenes == ["mask"]


def test_tables_merge_by_key_and_heads_by_position(write):
    text = "[contexts]\nembeddings.eat = [3, 4]\nheads = [{}, { w_k = [[9, 8], [7, 6]] }]"
    new, old = load_lesson(write(BASE + text)).contexts[0], BUILTIN.contexts[0]
    assert new.embeddings == old.embeddings | {"eat": [3, 4]}
    assert new.heads == [old.heads[0], old.heads[1] | {"w_k": [[9, 8], [7, 6]]}]


def test_a_word_replaces_the_bases_whatever_its_spelling(write):
    passage = load_lesson(write(W + "embeddings.Cat = [1, 2, 3, 4]")).walkthrough
    assert passage.embeddings[passage.entries[1]] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "follow"),
    [
        ('sentence = "my old cat naps"', 2),
        ('sentence = "my old dog naps"', 3),
        ('sentence = "my old cat naps"\nfollow = "old"', 1),
    ],
)
def test_a_new_sentence_keeps_the_followed_word_if_it_can(write, text, follow):
    lesson, notices = load(write(W + text), Overrides())
    assert lesson.walkthrough.follow == follow
    assert not [notice for notice in notices if "warning" in notice]


def test_new_contexts_and_captures_do_not_inherit_the_words_of_the_old(write, tmp_path):
    shutil.copy(ROOT / "tests/formats/1/capture.json", tmp_path)
    text = 'contexts.sentences = ["river bank", "a bank"]\npronoun.captures = ["capture.json"]'
    lesson = load_lesson(write(BASE + text))
    assert lesson.contexts[0].follow == 1
    assert lesson.pronoun.captures[0].model == "authored"


@pytest.mark.parametrize(
    ("text", "words", "matrices"),
    [
        ("d_model = 3", ["the", "cat", "sat", "on", "mat"], "W_Q, W_K, W_V"),
        ("embeddings.cat = [1, 2]", ["the", "sat", "on", "mat"], "W_Q, W_K, W_V"),
        ("heads = [{ w_k = [[1], [2], [3], [4]] }]", [], "W_Q, W_V"),
        ('axes = ["a", "b", "c"]', [], "W_Q, W_K, W_V"),
        ("d_v = 3", [], "W_K, W_V"),
    ],
)
def test_a_table_that_no_longer_fits_is_drawn_afresh(write, text, words, matrices):
    lesson, notices = load(write(W + text), Overrides())
    assert lesson.walkthrough.drawn_words == words
    assert f"{matrices} in [" in notices[0]


def test_the_nearest_base_wins_and_a_file_must_agree_with_itself(write):
    write(W + 'features = ["a", "b"]', "middle.toml")
    passage = load_lesson(write('base = "middle.toml"')).walkthrough
    assert (passage.features, len(passage.embeddings["cat"])) == (["a", "b"], 2)
    assert (
        load_lesson(write('base = "middle.toml"\nwalkthrough.d_model = 3')).walkthrough.features
        == []
    )
    with pytest.raises(InputError, match="has 2 numbers, and needs 3"):
        load_lesson(write(W + "d_model = 3\nembeddings.cat = [1, 2]"))


def test_a_path_starts_at_the_file_that_names_it(write, tmp_path):
    (tmp_path / "course/fonts").mkdir(parents=True)
    shutil.copy(CONFIG / "captures/bert-wide.json", tmp_path / "course/mine.json")
    scene = write(own_scene(""), "course/mine.py")
    write('voice = "my.onnx"\ntheme.font_folder = "fonts"', "course/root.toml")
    text = 'base = "root.toml"\nscenes = ["mine.py:Mine"]\npronoun.captures = ["mine.json"]'
    write(text, "course/base.toml")
    path = write('base = "course/base.toml"')
    lesson = load_lesson(path)
    assert lesson.chapters[0].file == str(scene)
    assert lesson.voice == str(tmp_path / "course/my.onnx")
    assert lesson.theme.font_folder == str(tmp_path / "course/fonts")
    watched = {file.name for file in named_files(path, Overrides())}
    assert {"lesson.toml", "base.toml", "root.toml", "mine.json", "mine.script.toml"} <= watched


def test_a_theme_and_wording_are_laid_over_the_bases(write):
    write('theme = "light"\nscript.scores.row.caption = "Eins."', "german.toml")
    text = 'base = "german.toml"\ntheme.ink = "#111"\nscript.scores.row.caption.tie = "Zwei."'
    brief = brief_for(load_lesson(write(text)), "scores")
    assert (brief.theme.is_dark, brief.theme.colours["ink"]) == (False, "#111111")
    caption = brief.wording["row"]["caption"]
    assert (caption.pop("tie"), set(caption.values())) == ("Zwei.", {"Eins."})


@pytest.mark.parametrize(
    ("other", "phrase"),
    [
        ('base = "lesson.toml"', "cannot start from itself"),
        ('base = "atention"', "base: atention: there is no such file.*attention, gpt, seeded"),
        ("base = 3", "base: needs text"),
        ("format = 2", "base: other.toml: format.*Upgrade"),
        ("title = Mine", "base: other.toml: line 1"),
    ],
)
def test_a_bad_base(write, other, phrase):
    write(other, "other.toml")
    with pytest.raises(InputError, match=phrase):
        load_lesson(write('format = 1\nbase = "other.toml"'))


def test_names_of_dimensions_do_not_outlive_the_embeddings_that_they_describe(write):
    def names(more):
        lesson = load_lesson(write(f'base = "attention"\n[purpose]\nsentence = "a dog"\n{more}'))
        return list(lesson.sections["purpose"].axes)

    assert names("") == []
    assert names("embeddings.dog = [2, 0, 1, 0]") == ["alive", "a place"]
