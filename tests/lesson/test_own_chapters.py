"""A chapter brings what it needs: settings, colour roles and wording."""

import json
import sys
from textwrap import dedent

import pytest

from attnviz.core import draw_matrix
from attnviz.lesson import InputError, Overrides, load_lesson, sections
from attnviz.lesson.brief import brief_for
from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.load import load
from attnviz.lesson.resolve.bases import _defaults
from attnviz.script.entries import builtin_script
from tests.lessons import OWN, code_blocks, own_scene
from tests.playing import beats_of

GUIDE = "docs/writing-a-scene.md"
GATE = 'scenes = ["gate.py:Gate"]\n'


def from_guide(language, phrase):
    return next(block for block in code_blocks(GUIDE, language) if phrase in block)


@pytest.fixture
def gate(write):
    """The guide's chapter, in a lesson with the text given."""
    write(from_guide("python", "class Gate"), "gate.py")
    write(from_guide("toml", "[colours]"), "gate.script.toml")
    return lambda text, *settings: load_lesson(write(text), Overrides(settings=settings))


def numbers(beat):
    texts = (text.replace("−", "-") for text in beat.texts)
    return sorted(float(text) for text in texts if text.strip("-").replace(".", "").isdigit())


def test_the_guides_chapter_draws_its_matrix_from_the_seed(gate):
    lesson = gate(from_guide("toml", "gate.gain"))
    beat = beats_of(lesson, "gate")["matrix"]
    drawn = 2 * draw_matrix(lesson.seed, "gate", "w_g", (4, 3))
    assert set(drawn.round(2).flat) <= set(numbers(beat))
    assert beat.caption == beat.narration == "W_G decides how much gets through."
    assert (brief_for(lesson, "gate").title, beat.faults) == ("Our gate", [])


def test_a_matrix_that_is_given_is_used(gate):
    lesson = gate(GATE, "gate.w_g=[[11, 12, 13], [14, 15, 16], [0, 0, 0], [0, 0, 0]]")
    assert {11, 12, 13, 14, 15, 16} <= set(numbers(beats_of(lesson, "gate")["matrix"]))


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "#ffd75e"), ('theme = "light"', "#7a5c00"), ('theme.gate = "#0Af"', "#00aaff")],
)
def test_its_role_follows_the_theme_and_is_its_alone(gate, text, code):
    lesson = gate(f'scenes = ["gate.py:Gate", "mask"]\n{text}')
    assert brief_for(lesson, "gate").theme.colours["gate"] == code
    assert "gate" not in brief_for(lesson, "mask").theme.colours


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("gate.gian = 2", "gate: unknown key “gian”. Did you mean “gain”"),
        ('gate.gain = "2"', 'gate.gain: needs a number, not "2"'),
        ("gate.gain = nan", "gate.gain: needs a finite number"),
        ("gate.gain = 2026-01-01", "gate.gain: needs text, a number"),
        ("gate.seed = 2", "“seed” belongs at the top"),
        ("gate = 2", "gate: needs a table"),
        (
            "gate.w_g = [[1.0, 2, 3, 4], [3, 4, 5, 6], [5, 6, 7, 8]]",
            "gate.w_g: is 3 × 4, and needs 4 × 3.*transposed",
        ),
        ("gaet.gain = 2", "unknown key “gaet”. Did you mean “gate”"),
        ('theme.gaet = "#fff"', "theme: unknown key “gaet”. Did you mean “gate”"),
        ('script.gate.matirx.caption = ""', "Did you mean “matrix”"),
        ('script.gate.matrix.caption = "{gaet:x}"', "Did you mean “gate”"),
        ('script.mask.add.caption = "{gate:x}"', "unknown style “gate”"),
    ],
)
def test_a_mistake_in_the_lesson_is_named(gate, text, phrase):
    with pytest.raises(InputError, match=phrase):
        beats_of(gate(GATE + text), "gate")


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ('colours.gate.dark = "#fff"', "colours.gate.light: this is missing"),
        ('colours.font = { dark = "#fff", light = "#000" }', "colours.font: “font” is taken"),
        ('matrix.caption = "{gate:x}"', "matrix.caption: unknown style “gate”"),
    ],
)
def test_a_mistake_in_its_own_wording_is_named(gate, write, text, phrase):
    write(text, "gate.script.toml")
    with pytest.raises(InputError, match=f"gate.script.toml: {phrase}"):
        gate(GATE)


def test_a_table_needs_a_scene_that_declares_its_keys(write):
    write(own_scene(""), "mine.py")
    with pytest.raises(InputError, match="Mine declares no keys"):
        beats_of(load_lesson(write(OWN + "[mine]\ngain = 2")), "mine")


def test_what_a_file_says_of_a_scene_that_is_left_out_is_ignored(gate, write):
    text = from_guide("toml", "gate.gain") + 'script.mask.title.after_gate = "Next"'
    assert gate(text, 'scenes=["mask"]').scenes == ["mask"]
    write(text, "base.toml")
    assert brief_for(gate('base = "base.toml"\nscenes = ["mask"]'), "mask").title != "Next"


@pytest.mark.parametrize("name", ["Mask", "Purpose"])
def test_an_own_scene_wins_the_name_of_a_chapter_or_a_later_section(write, name):
    write(own_scene("").replace("Mine", name), "mine.py")
    write('base = "attention"\nscript.mask.title = "Theirs"', "base.toml")
    own = OWN.replace("Mine", name).replace("script.mine", f"script.{name.lower()}")
    text = f'base = "base.toml"\n{own}[{name.lower()}]\ngain = 2'
    lesson = load_lesson(write(text))
    brief = brief_for(lesson, name.lower())
    assert brief.wording.keys() - builtin_script("common").keys() == {"title", "short", "only"}
    assert brief.title == name
    assert brief.settings == {"gain": 2}
    assert lesson.sections == load_lesson().sections


def test_a_built_in_section_is_one_module(write, tmp_path, monkeypatch, request):
    module = """
        from attnviz.lesson.file.fields import Matrix
        from attnviz.lesson.resolve.section import LessonSection

        class SECTION(LessonSection):
            w_o: Matrix | None = None

            def resolve(self, lesson):
                return lesson.matrix("w_o", self.w_o, (1, 2))
    """
    write(dedent(module), "joining.py")
    monkeypatch.setattr(sections, "__path__", [*sections.__path__, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop(f"{sections.__name__}.joining"))
    for cached in (sections.sections, _defaults):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)

    lesson = load_lesson(write("joining.w_o = [[1, 2]]"))
    assert json.loads(json.dumps(lesson.as_table()))["joining"] == [[1, 2]]
    write("joining.w_o = [[1, 2, 3]]", "base.toml")
    _, notices = load(write('base = "base.toml"\n[joining]'), Overrides())
    assert "W_O in [joining]" in notices[0]


def test_in_purpose_an_output_can_be_added_to_its_word(write):
    text = '[purpose]\nsentence = "a cat"\nfeatures = ["alive", "place", "size"]\naxes = ["who"]'
    lesson, notices = load(write(text), Overrides())
    run = trace_passage(lesson.sections["purpose"])
    assert run.x.shape == run.head.output.shape == (2, 3)
    assert (run.head.q.shape, run.passage.axes) == ((2, 1), ["who"])
    assert "embeddings of a, cat and W_Q, W_K, W_V in [purpose]" in notices[0]
    assert "purpose" not in load("seeded", Overrides())[1][0]


def test_a_scene_gets_a_section_as_it_is_traced(write):
    write(own_scene("self.open_on(Text(self.section('purpose').tokens[1]))"), "mine.py")
    lesson = load_lesson(write(OWN + '[purpose]\nsentence = "a zebra"'))
    assert "zebra" in beats_of(lesson, "mine")["only"].texts
