import pytest

from attnviz.errors import InputError
from attnviz.lesson.measured.vocabulary import Vocabulary, read_vocabulary
from attnviz.script.units import script_in_units


@pytest.mark.parametrize("text", ["\\n\n \na\n", "\\n\r\n␣\r\na", "\n\n \na", "\n \na\n"])
def test_the_ways_to_write_a_new_line_and_a_space(write, text):
    assert read_vocabulary(write(text), 3).tokens == ["\n", " ", "a"]


def test_a_token_that_is_listed_twice_is_refused(write):
    with pytest.raises(InputError, match="“a” 2 times"):
        read_vocabulary(write("a\nb\na\n"), 3)


@pytest.mark.parametrize(
    ("tokens", "unit", "text", "ids"),
    [
        (["<eos>", "a", "A", " "], "character", "a A", [1, 3, 2]),
        (["can't", "the", ".", "Dr."], "word", "Dr.  the can't.", [3, 1, 0, 2]),
        (["a", " ", " a", "t", " at"], "token", "a at a", [0, 4, 2]),
    ],
)
def test_cutting_a_text(tokens, unit, text, ids):
    assert (Vocabulary(tokens).unit, Vocabulary(tokens).cut(text)) == (unit, ids)


def test_only_built_in_wording_calls_a_word_a_character():
    script = script_in_units({"block": {"mlp": {"caption": "My word."}}}, ["block"], "character")
    assert script["block"]["mlp"]["caption"] == "My word."
    assert "the last character is just “$word”" in script["block"]["alone"]["narration"]["swapped"]
