"""How a narration is cut into the lines that the video shows."""

from hypothesis import given
from hypothesis import strategies as st

from attnviz.film.running_text import TWO_ROWS, running_lines
from attnviz.notation.rich import Span, plain, rich

FIRST = "Even so, the fruits have gathered in one place and the colours in another,"
SECOND = "which means that this direction, from one group to the other, stands for something."


def lines(*narration):
    return [plain(line) for line in running_lines(rich(narration))]


def test_a_long_sentence_is_cut_between_its_clauses():
    assert lines(f"{FIRST} {SECOND}") == [FIRST, SECOND]


def test_a_very_short_sentence_shares_a_line_unless_it_answers_a_question():
    assert lines("That is what attention is for. It moves points.") == [
        "That is what attention is for. It moves points."
    ]
    assert lines("What was too tired? The animal.") == ["What was too tired?", "The animal."]


def test_a_very_short_sentence_is_not_tacked_onto_the_end_of_one_that_was_cut():
    assert lines(f"{FIRST} {SECOND} Watch.")[-1] == "Watch."


def test_colours_stay_on_their_words():
    _, second = running_lines(rich(f"{FIRST} which means", Span(" a key", "key"), SECOND[11:]))
    assert [span.text for span in second if span.role == "key"] == [" a key"]


def test_a_vector_stays_whole():
    vector = "[0.25, 1.50, 0.75, 2.00]"
    cut = lines(
        f"The first word of the sentence has the query {vector} for the first head of all four"
    )
    assert any(vector in line for line in cut)


def test_a_script_with_no_spaces_is_cut_at_its_commas():
    clause = "每个词都是一串数字而注意力把这些数字串按照各自的权重混合起来，"
    assert lines(clause * 3) == [clause] * 3


@given(st.lists(st.sampled_from(["a", "word,", "and", "attention", "ends.", "why?"]), max_size=200))
def test_every_word_is_shown_once_and_no_line_needs_three_rows(words):
    cut = lines(" ".join(words))
    assert " ".join(cut).split() == words
    assert all(0 < len(line) <= TWO_ROWS for line in cut)
