"""`decimals`, `language`, [notation] and LaTeX, as far as they can be seen without playing."""

import re

import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.advice.proofreading import texts_in
from attnviz.lesson.brief import brief_for
from attnviz.lesson.load import load
from attnviz.notation import arithmetic
from attnviz.notation.direction import runs_right_to_left
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import plain, rich
from attnviz.script.symbols import renamed_script
from attnviz.voice.spoken import spoken


def lesson_with(*settings):
    return load_lesson("attention", Overrides(settings=settings))


def test_numbers_follow_the_lessons_decimals_and_decimal_mark():
    with lesson_with("language=de_AT", "decimals=3").conventions.in_force():
        third, half = Notation()(1 / 3), Notation(4, short=True)(0.5)
        assert plain(arithmetic.sum_of([third, half])) == "0,333 + 0,5  =  0,833"
        assert plain(arithmetic.vector([third, half])) == "[0,333; 0,5]"
        assert Notation(0)(2.6).text == "3"
    assert Notation()(1 / 3).text == "0.33"
    assert spoken(rich("0,25 by W^Q"), str, ",") == "0 point 2 5 by W Q"


def test_a_line_of_a_right_to_left_language_may_start_with_a_symbol():
    with lesson_with("language=he").conventions.in_force():
        assert runs_right_to_left(rich("Q היא מטריצה"))
        assert not runs_right_to_left(rich("Q = X W"))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("language=German", "language: needs a language's tag"),
        ("decimals=9", "decimals: needs a whole number from 1 to 6"),
        ("notation.weight=B", "Did you mean “weights”"),
        (r"notation.q='\qq'", r"notation.q: .*\\qq is not known"),
    ],
)
def test_refusals(setting, cause):
    with pytest.raises(InputError, match=cause):
        lesson_with(setting)


def test_a_lecturers_wording_is_renamed_in_marks_only_and_keeps_the_new_names():
    lesson = lesson_with(
        'notation={scores="A", weights="α", x="H", w_q="W^Q"}',
        'script.qkv.title="A plan X: {math:X W_Q}, {math:A}"',
    )
    wording = brief_for(lesson, "qkv").wording
    assert wording["title"] == "A plan X: {math:H W^Q}, {math:A}"
    assert (wording["name_scores"], wording["name_weights"]) == (
        "scores {math:A}",
        "weights {math:α}",
    )


def test_the_blocks_symbols_are_renamed_and_the_kv_cache_is_not():
    lesson = lesson_with(
        'notation={w_up="W_1", b_down="c", w_o="W^O", embeddings="U", k="Λ"}',
        'script.qkv.title="{mlp:W_(up) W_(down) b_(down)}, {math:W_O E^T K}, {bold:KV cache}"',
    )
    wording = brief_for(lesson, "qkv").wording
    assert wording["title"] == "{mlp:W_1 W_(down) c}, {math:W^O U^T Λ}, {bold:KV cache}"
    assert (wording["name_w_up"], wording["name_embeddings"]) == (
        "{math:W_1}",
        "embeddings {math:U}",
    )


def test_in_built_in_wording_only_symbols_are_renamed():
    lesson = lesson_with('notation={weights="α", scores="ω", x="H"}')
    script = dict(texts_in(lesson.script, "script"))
    assert [text for text in script.values() if re.search(r"α (model|\$|Math)|\.ω\.", text)] == []
    assert script["script.common.name_weights"] == "weights {math:α}"
    assert "{math:H}" in script["script.worksheet.task"]


@pytest.mark.parametrize(
    ("written", "renamed"),
    [
        ("{bold:A model learns}, see {bold:Appendix A}", None),
        ("{muted:NORM.S.DIST}, {bold:Q&A}, {key:top-k}, {value:V-shaped}", None),
        (r"\(\text{note: A}\) and {weight:$S A$}", None),
        ("{math:A v} and {weight:the weights A}", "{math:α u} and {weight:the weights α}"),
        ("{bold:A is square}, {muted:where S = 0}", "{bold:α is square}, {muted:where ω = 0}"),
    ],
)
def test_a_marked_letter_that_is_no_symbol_is_not_renamed(written, renamed):
    names = {"weights": "α", "scores": "ω", "q": "R", "k": "L", "v": "U"}
    script = renamed_script({"qkv": {"title": written}}, [], names)
    assert script["qkv"]["title"] == (renamed or written)


def test_a_notice_points_at_latex_that_cannot_be_read():
    settings = [r"script.qkv.title='\(\text{see: x}\), \(\sqr{2}\)'"]
    (notice,) = (it for it in load("attention", Overrides(settings=settings))[1] if "warn" in it)
    assert r"script.qkv.title: \(\sqr{2}\) is printed as it is typed" in notice


def test_wording_is_shared_through_a_base_and_what_is_left_in_english_is_listed(tmp_path):
    (tmp_path / "de.toml").write_text(
        'base = "attention"\nlanguage = "de"\nscript.mask.title = "Die Maske"'
    )
    (tmp_path / "week.toml").write_text('base = "de.toml"\nscenes = ["mask"]\nnotation.x = "H"')
    lesson = load_lesson(tmp_path / "week.toml")
    assert brief_for(lesson, "mask").title == "Die Maske"
    assert {"title", "script.mask.short", "script.deck.next"} <= {*lesson.in_english}
    assert not {"script.mask.title", "script.common.name_w_q"} & {*lesson.in_english}
    assert not lesson_with("language=en-GB").in_english
