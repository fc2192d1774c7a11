import pytest

from tests.playing import played

TOLD, UNTOLD = 'scenes=["purpose", "update", "recap"]', 'scenes=["recap"]'


@pytest.mark.parametrize(
    ("settings", "moves"),
    [((TOLD,), True), ((UNTOLD,), False), ((TOLD, "purpose.follow=tired"), False)],
)
def test_it_ends_on_the_moving_point_only_if_that_answers_the_opening(settings, moves):
    opening = played("recap", *settings)["opening"]
    assert ("the point moves" in opening.narration) == moves
    assert ({"alive", "a place"} <= set(opening.texts)) == moves


def test_the_quiz_names_its_words_only_if_the_student_has_met_them():
    assert "“it” looks at “animal”" in played("recap", TOLD)["looked_quiz"].narration
    assert "one word looks at another" in played("recap", UNTOLD)["looked_quiz"].narration


def test_the_formula_has_a_note_for_each_step_that_it_takes():
    assert "calm the scores" in played("recap", UNTOLD)["fold"].texts
    unscaled = played("recap", UNTOLD, "walkthrough.scale=false")["fold"]
    assert "calm" not in " ".join([unscaled.narration, *unscaled.texts])
    assert "blend the values" in unscaled.texts


def test_the_ending_changes_the_last_word_and_the_point_follows():
    opening = played("recap", TOLD)["opening"]
    assert "heads for “street”" in opening.narration
    assert "wide" in opening.texts


def test_the_ending_speaks_of_both_kinds_of_model_only_once_both_have_been_shown():
    both = 'scenes=["purpose", "update", "pronoun", "recap"]'
    assert "later words look back" in played("recap", both)["opening"].narration
    assert "look back" not in played("recap", TOLD)["opening"].narration


def test_each_question_has_three_choices_of_which_one_is_right():
    beats = played("recap", TOLD)
    for name, answer in (("built_quiz", "values"), ("looked_quiz", "its query")):
        assert len(beats[name].choices) == 3
        assert [it.text for it in beats[name].choices if it.right] == [answer]
