"""Outcomes that are added later, references to other chapters, and cues."""

import tomllib

import pytest

from attnviz.builtin import CONFIG, chapters, read_config
from attnviz.lesson import InputError, Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.lesson.file.script import check_cues
from attnviz.lesson.load import load
from attnviz.script.entries import SECTIONS, builtin_roles, builtin_script, cues_of, narrated
from attnviz.script.outcomes import chosen, reworded
from attnviz.script.wording import stray_mark
from tests.lessons import ROOT, own_scene
from tests.playing import beats_of

RELEASED = ["single", "tie", "itself"]
TODAY = {name: name for name in ["later", *RELEASED, "otherwise"]}


@pytest.mark.parametrize(
    ("given", "true", "said"),
    [
        (["tie"], ["later", "tie"], "mine"),
        (["tie"], ["later"], "later"),
        (["tie"], ["later", "itself"], "later"),
        (["tie"], ["single", "tie"], "single"),
        (["otherwise"], ["later"], "mine"),
        (["otherwise"], ["tie"], "tie"),
        ([*RELEASED, "otherwise"], ["later"], "mine"),
        (["later"], ["later", "tie"], "mine"),
    ],
)
def test_a_lecturers_outcome_beats_one_added_later(monkeypatch, given, true, said):
    monkeypatch.setattr("attnviz.script.outcomes._released", lambda: {"key": RELEASED})
    entry = reworded("key", TODAY, dict.fromkeys(given, "mine"))
    assert chosen(entry, {name: name in true for name in TODAY}) == said


def test_the_released_outcomes_are_on_record():
    def outcomes(key, table):
        for name, entry in table.items():
            if isinstance(entry, dict) and "otherwise" in entry:
                yield f"{key}{name}", [each for each in entry if each != "otherwise"]
            elif isinstance(entry, dict):
                yield from outcomes(f"{key}{name}.", entry)

    script = tomllib.loads((ROOT / "tests/formats/1/script.toml").read_text("utf-8"))["script"]
    assert dict(outcomes("", script)).items() <= read_config("outcomes").items()


def test_a_released_script_leaves_no_outcome_of_its_entries_built_in(monkeypatch):
    today = builtin_script("scores")
    monkeypatch.setitem(today["row"], "caption", {"later": "New."} | today["row"]["caption"])
    brief = brief_for(load_lesson(ROOT / "tests/formats/1/script.toml"), "scores")
    assert "later" not in brief.wording["row"]["caption"]


@pytest.mark.parametrize(
    ("scenes", "said"),
    [
        ('"scaling", "mine.py:Mine"', "As we saw."),
        ('"mine.py:Mine", "scaling"', "We shall see."),
        ('"mine.py:Mine"', "It is so."),
    ],
)
def test_a_reference_follows_the_lesson(write, scenes, said):
    write(own_scene(""), "mine.py")
    entry = '{ after_scaling = "As we saw.", before_scaling = "We shall see.", '
    entry += 'otherwise = "It is so." }'
    text = f"scenes = [{scenes}]\n[script.mine]\ntitle = {entry}\nonly.caption = {entry}"
    lesson = load_lesson(write(text))
    assert beats_of(lesson, "mine")["only"].caption == brief_for(lesson, "mine").title == said


def test_a_scenes_own_fact_is_not_taken_for_a_reference(write):
    write(own_scene("self.beat('next', after_mask=True)"), "mine.py")
    text = 'scenes = ["mine.py:Mine"]\n[script.mine]\nonly.caption = "One."\n'
    text += 'next.caption = { after_mask = "Yes.", otherwise = "No." }'
    assert beats_of(load_lesson(write(text)), "mine")["next"].caption == "Yes."


def test_a_lecturer_can_add_a_reference_to_a_built_in_entry(write):
    text = 'script.mask.title.after_softmax = "Again"'
    assert brief_for(load_lesson(write(text)), "mask").title == "Again"
    alone = load_lesson(write(text), Overrides(settings=['scenes=["mask"]']))
    assert brief_for(alone, "mask").title == brief_for(load_lesson(), "mask").title
    with pytest.raises(InputError, match="Did you mean “after_softmax”"):
        load_lesson(write(text.replace("softmax", "sofmax")))


@pytest.fixture
def cued(write):
    """A lesson that changes one beat, whose default wording has cues."""
    write(own_scene("self.open_on(Text(self._cue_words('add')))"), "mine.py")
    beat = '[only]\ncaption = "Sum."\nnarration = "Add $word, then divide."\n'
    write(beat + 'cues = { add = "$word", divide = "divide" }', "mine.script.toml")
    return lambda text: load_lesson(write(f'scenes = ["mine.py:Mine"]\n[script.mine.only]\n{text}'))


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ('caption = "Total."', {"add": "$word", "divide": "divide"}),
        ('narration = "Add $word, then divide."', {"add": "$word", "divide": "divide"}),
        ('cues.add = "add"', {"add": "add", "divide": "divide"}),
        ('narration = "Addieren, teilen."', {}),
        ('narration = "Addieren, teilen."\ncues.divide = "teilen"', {"divide": "teilen"}),
    ],
)
def test_cues_last_as_long_as_their_narration(cued, text, cues):
    assert cues_of(brief_for(cued(text), "mine").wording["only"]) == cues


def test_a_scene_gets_its_cues_filled(cued):
    assert "cat" in beats_of(cued(""), "mine")["only"].texts


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ('cues.ad = "add"', "unknown cue “ad”. Did you mean “add”"),
        ('cues.add = "hen"', "only.cues.add: the narration does not have “hen”"),
        ("cues.add = 3", "needs text"),
        ('cues = "add"', "cues: needs a table"),
    ],
)
def test_a_bad_cue(cued, text, phrase):
    with pytest.raises(InputError, match=phrase):
        cued(text)


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ('caption = "Sum."', True),
        ('caption = "Sum."\nnarration = "Sum."', False),
        ("skip = true", False),
    ],
)
def test_a_caption_that_leaves_its_narration_behind_draws_a_notice(write, text, is_told):
    _, notices = load(write(f"[script.softmax.add]\n{text}"), Overrides())
    assert any("narration is not, in script.softmax.add" in each for each in notices) == is_told


@pytest.mark.parametrize("chapter", chapters())
def test_every_built_in_cue_is_a_phrase_of_its_narration(chapter):
    check_cues(f"{chapter}.", narrated(builtin_script(chapter)))


def texts_in(entry):
    if isinstance(entry, dict):
        return [text for inner in entry.values() for text in texts_in(inner)]
    return [entry] if isinstance(entry, str) else []


@pytest.mark.parametrize("section", [*chapters(), *SECTIONS])
def test_no_built_in_text_shows_its_markup(section):
    retellings = [read_config(f"retellings/{path.stem}") for path in CONFIG.glob("retellings/*")]
    script = [builtin_script(section), *(it.get("script", it).get(section) for it in retellings)]
    texts = [text for each in script for text in texts_in(each)]
    assert texts
    assert [text for text in texts if stray_mark(text, builtin_roles(section))] == []


@pytest.mark.parametrize(
    ("value", "settings", "caption"),
    [
        ("0.125", "", "It is 0.13."),
        ("0.125", 'decimals = 3\nlanguage = "de"', "It is 0,125."),
        ("np.float32(-2.5)", "", "It is −2.5."),
        ("np.int64(123456)", "", "It is 123456."),
        ("3e-7", "", "It is 3.0e−7."),
        ("0.0", "", "None is left."),
    ],
)
def test_a_plain_number_fills_a_placeholder_as_the_lesson_prints_numbers(
    write, value, settings, caption
):
    write(own_scene(f"import numpy as np\nself.beat('next', loss={value})"), "mine.py")
    text = f'{settings}\nscenes = ["mine.py:Mine"]\n[script.mine]\nonly.caption = "One."\n'
    text += 'next.caption = { loss = "It is $loss.", otherwise = "None is left." }'
    assert beats_of(load_lesson(write(text)), "mine", motion=False)["next"].caption == caption
