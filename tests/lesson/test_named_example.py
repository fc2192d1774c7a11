"""The example's names belong to its numbers."""

import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson

BUILT_IN = ("it", ["animal", "street"], ["alive", "a place"])
UNNAMED = ("", [], [])
NUMBERS = "query = [2, 1]\nkeys = [[1, 0], [0, 1]]\nvalues = [[1], [2]]\n"


def names(lesson):
    return lesson.example.asker, lesson.example.words, lesson.example.axes


@pytest.mark.parametrize("base", ["", 'base = "attention"\n'])
@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("scale = false", BUILT_IN),
        (NUMBERS, UNNAMED),
        (NUMBERS + 'asker = "he"\nwords = ["Al", "Bo"]', ("he", ["Al", "Bo"], [])),
        ('words = ["trophy", "case"]', ("it", ["trophy", "case"], [])),
    ],
)
def test_names_are_inherited_only_with_their_numbers(write, base, table, expected):
    assert names(load_lesson(write(f"{base}[example]\n{table}"))) == expected


@pytest.mark.parametrize(
    ("setting", "expected"), [("example.query=[0, 1]", UNNAMED), ("example.scale=false", BUILT_IN)]
)
def test_a_setting_sheds_the_built_in_names_likewise(setting, expected):
    assert names(load_lesson("attention", Overrides(settings=[setting]))) == expected


@pytest.mark.parametrize(
    ("sentence", "table", "expected"),
    [
        ("the trophy broke as it fell", "", UNNAMED),
        ("the trophy broke as it fell", 'example.words = ["a", "b"]', ("it", ["a", "b"], [])),
        ("the animal left the street as it rained", "", BUILT_IN),
    ],
)
def test_a_lecture_on_another_sentence_does_not_speak_of_the_built_in_words(
    write, sentence, table, expected
):
    text = f'base = "attention"\n{table}\npurpose.sentence = "{sentence}"'
    assert names(load_lesson(write(text))) == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('asker = "he"', "lacks words"),
        ('asker = "he"\nwords = ["Al"]', "a name for each key, which makes 2, and has 1"),
        ('asker = "he"\nwords = ["Al", "Al"]', "the same name twice"),
        ('axes = ["x", "y", "z"]', "example.axes: needs a name for each number"),
        ('asker = " "', "invisible"),
    ],
)
def test_names_that_do_not_fit_are_refused(write, table, message):
    with pytest.raises(InputError, match=message):
        load_lesson(write(f"[example]\n{NUMBERS}{table}"))
