"""Answering a slide's question, by keyboard, clicker and mouse."""

import pytest

pytestmark = pytest.mark.browser
RIGHT = "Right: green"


@pytest.fixture
def asked(page):
    page.visit("index.html#ask-quiz")
    page.wait("choices.children.length")
    return page


def verdict(page):
    assert page.fragment == "ask-answer"
    return page.text("#status")


def test_a_quiz_says_what_to_press_and_waits(asked):
    assert "press A, B, C," in asked.text("#status")
    asked.click("#next")
    assert asked.fragment == "ask-quiz"
    assert asked.text("#status").startswith("Choose an answer first.")
    asked.press("a", "b", "Right")
    assert verdict(asked) == RIGHT


@pytest.mark.parametrize("blank", [".", "b"])
def test_a_clicker_goes_down_and_up_the_choices_and_changes_its_answer(asked, blank):
    asked.press("PageDown", "PageDown", "PageDown", "PageUp", "PageUp", blank, blank)
    assert asked.text("#status").startswith("Your answer: red")
    asked.press("PageUp", "PageDown", "PageDown", blank, "PageDown")
    assert verdict(asked) == "Not quite. You chose: blue"


def test_a_clicker_can_come_back_to_answer_again_and_can_leave_backwards(asked):
    asked.press("c", "PageDown", "PageUp")
    asked.wait("choices.children.length")
    asked.press(".", "PageUp", "PageUp", ".", "PageDown")
    assert verdict(asked) == RIGHT
    asked.press("PageUp", "PageUp")
    assert asked.fragment == "ask-before"


def test_a_clickers_b_on_a_revisited_quiz_marks_the_answer_and_keeps_it(asked):
    asked.press("c", "PageDown", "PageUp")
    asked.wait("choices.children.length")
    asked.press("b", "b")
    assert asked.js("document.activeElement.lastChild.textContent") == "blue"
    asked.press("PageDown")
    assert verdict(asked) == "Not quite. You chose: blue"


def test_answers_outlast_a_reload_unless_they_were_withdrawn(asked):
    def reload():
        with asked.loading_another_page():
            asked.js("void setTimeout(() => location.reload(), 50)")
        asked.wait("choices.children.length")

    asked.press("c")
    reload()
    assert asked.text("#status").startswith("Your answer: blue")
    asked.press(".", "PageUp")
    reload()
    assert asked.all("#choices button", "it.ariaPressed") == ["false"] * 3


def test_space_alone_gets_through(asked):
    asked.press("Space", "Space", "Space")
    assert verdict(asked) == "Not quite. You chose: red"


def test_a_click_on_the_drawn_choice_answers(asked):
    left, top, width, height = asked.js("DECK.slides[current].choices[1].area")
    slide = asked.one("#still", "it.getBoundingClientRect().toJSON()")
    scale = slide["width"] / 1920
    corner = slide["x"] + (left + width - 9) * scale, slide["y"] + (top + height - 9) * scale
    asked.point("mouse", corner, "Down", "Up")
    asked.press("Space")
    assert verdict(asked) == RIGHT


def test_no_key_answers_a_question_that_is_not_yet_drawn(page):
    page.visit("index.html#ask-before")
    page.js("void (clip.defaultPlaybackRate = 0.1)")
    page.press("Right", "a", "Right")
    page.wait("choices.children.length")
    assert page.fragment == "ask-quiz"
    assert page.all("#choices button", "it.ariaPressed") == ["false"] * 3
