"""The question that `hook` asks and `recap` answers, in lessons that play other things."""

import json

from attnviz.builtin import CONFIG
from attnviz.lesson import load_lesson
from tests.playing import beats_of, played

TIRED = json.loads((CONFIG / "captures/gpt2-tired.json").read_bytes())


def test_the_built_in_question_has_two_endings_and_an_answer():
    assert "“tired” fits “animal”, and “wide” fits “street”" in played("hook")["predict"].caption
    assert "We will build it" in played("hook")["route"].caption
    assert "the point moves" in played("recap")["opening"].narration
    assert "“animal” wins" in played("recap", 'scenes=["hook", "recap"]')["opening"].caption
    assert "What was too tired? The animal, of course." in played("hook")["sentence"].narration
    assert "suddenly “it” is the street" in played("hook")["question"].narration


def test_nothing_is_promised_or_recalled_that_the_lesson_does_not_have(write):
    write(json.dumps(TIRED | {"expect": 6}), "mine.json")
    text = 'scenes = ["hook", "heads", "recap"]\npronoun.captures = ["mine.json"]'
    lesson = load_lesson(write(text))
    hook, recap = beats_of(lesson, "hook"), beats_of(lesson, "recap")
    assert "fits" not in hook["predict"].caption
    assert "We will build it" not in hook["route"].caption
    assert "real model" not in hook["route"].narration + " ".join(hook["route"].texts)
    assert "Change the last word" not in hook["question"].narration
    assert "The street, of course." in hook["sentence"].narration
    assert "wins" not in recap["opening"].caption
    assert not any("M" in text for text in recap["fold"].texts)
