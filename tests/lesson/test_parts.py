"""[parts.NAME]: what a lesson with parts plays, on which numbers, and what it refuses."""

import pytest

from attnviz.lesson import InputError, Overrides, load_lesson
from attnviz.lesson.brief import briefs_for
from attnviz.lesson.load import load, named_files
from tests.lessons import code_blocks, own_scene

ONE = 'scenes = ["one"]\n[parts.one]\n'
TWICE = """scenes = ["plain", "masked"]
[parts.plain]
scenes = ["softmax.row", "mixing.pieces..word"]
[parts.masked]
title = "With a mask"
scenes = ["softmax.row"]
walkthrough.causal = true
"""


def played(lesson):
    return [(it.part, it.chapter.name, *it.beats) for it in lesson.order if not it.is_card]


def briefs(lesson, name):
    return [it for it in briefs_for(lesson) if it.chapter.name == name and not it.is_card]


def test_a_chapter_plays_in_two_parts_on_the_numbers_of_each(write):
    lesson = load_lesson(write(TWICE))
    assert played(lesson) == [
        ("plain", "softmax", "row"),
        ("plain", "mixing", "pieces", "word"),
        ("masked", "softmax", "row"),
    ]
    plain, masked = (it.sections["walkthrough"] for it in briefs(lesson, "softmax"))
    assert (plain.causal, masked.causal, lesson.walkthrough.causal) == (False, True, False)
    assert masked.embeddings == plain.embeddings  # the section is merged, and not replaced
    assert [part.title for part in lesson.parts.values()] == ["Plain", "With a mask"]
    assert lesson.scenes == ["softmax", "mixing"]


def test_beats_that_follow_on_are_one_run_and_others_start_the_chapter_again(write):
    entries = '["mask.cheat", "mask.zero..add", "mask.future", "mask.future", "qkv", "qkv"]'
    runs = played(load_lesson(write(f"scenes = {entries}")))
    assert [run[2:] for run in runs[:3]] == [("cheat", "zero", "mask", "add"), *[("future",)] * 2]
    assert [run[1] for run in runs[3:]] == ["qkv", "qkv"]


def test_a_table_that_no_longer_fits_a_part_is_drawn_afresh_with_a_notice(write):
    text = f'base = "attention"\n{ONE}scenes = ["qkv"]\nwalkthrough.d_model = 3'
    lesson, notices = load(write(text), Overrides(settings=["walkthrough.d_model=4"]))
    (brief,) = briefs(lesson, "qkv")
    assert len(brief.sections["walkthrough"].embeddings["cat"]) == 3
    assert len(lesson.walkthrough.embeddings["cat"]) == 4
    assert "parts.one: These tables are not given" in notices[-1]
    assert "seed 191332: embeddings of the, cat" in notices[-1]


def test_references_follow_the_order_in_which_beats_are_played(write):
    text = 'scenes = ["softmax.row", "mask.cheat", "softmax.matrix", "mask.future"]'
    first, second = (it.references() for it in briefs(load_lesson(write(text)), "softmax"))

    def holding(references, name):
        return [it for it in ("after", "before", "without") if references[f"{it}_{name}"]]

    assert (holding(first, "mask"), holding(second, "mask")) == (["before"], ["after", "before"])
    assert (holding(first, "softmax_matrix"), holding(second, "softmax_row")) == (
        ["before"],
        ["after"],
    )
    assert (holding(second, "mask_cheat"), holding(second, "mask_add")) == (["after"], ["without"])


@pytest.mark.parametrize(
    ("setting", "left"),
    [
        ('drop=["softmax"]', [("plain", "mixing", "pieces", "word")]),
        ('drop=["softmax.row", "mixing.word"]', [("plain", "mixing", "pieces")]),
        ('drop=["plain"]', [("masked", "softmax", "row")]),
        ('parts.plain.drop=["softmax", "mixing"]', [("masked", "softmax", "row")]),
    ],
)
def test_a_part_that_is_dropped_or_left_empty_loses_its_card_and_its_number(write, setting, left):
    lesson = load_lesson(write(TWICE), Overrides(settings=[setting]))
    assert played(lesson) == left
    (card,) = (it for it in lesson.order if it.is_card)
    assert lesson.stem_of(card.part) == f"1-{left[0][0]}"


def test_the_lessons_wording_holds_wherever_a_chapter_plays_unless_a_part_has_its_own(write):
    text = TWICE + 'script.softmax.row.caption = "Masked."\n[script.softmax.row]\n'
    text += 'caption = "Plain."\nnarration = "Said."'
    rows = [it.wording["row"] for it in briefs(load_lesson(write(text)), "softmax")]
    assert [(it["caption"], it["narration"]) for it in rows] == [
        ("Plain.", "Said."),
        ("Masked.", "Said."),
    ]


def test_a_part_may_be_another_lesson_with_its_own_files(write, tmp_path):
    (tmp_path / "old").mkdir()
    scene = write(own_scene(""), "old/mine.py")
    week = 'title = "Week 5"\nauthor = "A"\ntheme = "light"\nwalkthrough.sentence = "a dog"\n'
    week += 'scenes = ["hello", "qkv", "mine.py:Mine"]\nslides.hello.title = "Old"\n'
    write(week + 'script.mine.only.caption = "Mine."', "old/week5.toml")
    text = 'scenes = ["hello", "then"]\nslides.hello.title = "New"\ndrop = ["qkv.separate"]\n'
    text += 'script.qkv.title = "Ours"\nscript.mine.only.caption = "Changed."\n'
    path = write(text + '[parts.then]\nbase = "old/week5.toml"\nwalkthrough.causal = true')
    lesson = load_lesson(path)
    new, card, old, qkv, mine = briefs_for(lesson)
    assert [it.title for it in (new, card, old, qkv)] == ["New", "Week 5", "Old", "Ours"]
    assert (qkv.sections["walkthrough"].tokens, qkv.sections["walkthrough"].causal) == (
        ["a", "dog"],
        True,
    )
    assert (qkv.theme.is_dark, qkv.dropped) == (True, ("separate",))
    assert (mine.chapter.file, mine.wording["only"]["caption"]) == (str(scene), "Changed.")
    assert {"week5.toml", "mine.py"} <= {file.name for file in named_files(path, Overrides())}


def test_a_base_that_has_parts_plays_as_one_part_and_keeps_their_numbers(write):
    lesson = load_lesson(write(ONE + 'base = "attention"'))
    assert [run[1:] for run in played(lesson)] == [run[1:] for run in played(load_lesson())]
    assert list(lesson.parts) == ["one"]
    assert [it.sections["example"].scale for it in briefs(lesson, "scores")] == [False, True]


def test_an_own_scene_in_a_part_has_its_table_and_can_be_played_in_runs(write):
    write(own_scene('self.beat("more")'), "mine.py")
    text = '[script.mine]\nonly.caption = "One."\nmore.caption = "Two."\n[mine]\nsize = 1\n'
    text += '[parts.one]\nscenes = ["mine.py:Mine.more"]\nmine.size = 2'
    (brief,) = briefs(load_lesson(write(f'scenes = ["one"]\n{text}')), "mine")
    assert (brief.running.beats, brief.settings) == (("more",), {"size": 2})
    _, notices = load(write(f'scenes = ["qkv"]\n{text}'), Overrides())
    assert 'parts.one is not played. Put "one" in `scenes`' in "".join(notices)


def test_the_names_that_a_released_file_chose_win_over_parts(write):
    def lesson(text):
        return load_lesson(write(f'base = "attention"\n{text}'))

    assert played(lesson('scenes = ["model"]\nslides.model.title = "M"')) == [
        ("", "model", "slide")
    ]
    runs = played(lesson('slides.softmax.title = "Mine"'))
    assert [run for run in runs if run[1] == "softmax"] == [("one_word", "softmax", "slide")]
    write(own_scene("").replace("Mine", "Parts"), "mine.py")
    text = 'scenes = ["mine.py:Parts"]\nscript.parts.only.caption = "Mine."\nparts.count = 3'
    assert lesson(text).settings == {"parts": {"count": 3}}


def test_a_part_may_have_the_name_of_a_chapter(write):
    lesson = load_lesson(write('scenes = ["mask"]\nparts.mask.scenes = ["mask.add"]'))
    assert played(lesson) == [("mask", "mask", "add")]


def test_the_sentence_flag_reaches_the_section_that_the_parts_read():
    lesson = load_lesson("transformer", Overrides(sentence="the dog sat"))
    assert lesson.walkthrough == load_lesson().walkthrough
    assert lesson.sections["block"] != load_lesson("transformer").sections["block"]


def test_a_file_with_neither_scenes_nor_base_is_told_how_to_get_the_whole_lecture(write):
    def notices(source):
        return "".join(load(source, Overrides())[1])

    assert "plays 14 chapters" in notices(write("seed = 2"))
    for source in ("seeded", write('base = "seeded"', "a.toml"), write('scenes = ["qkv"]')):
        assert 'add base = "attention"' not in notices(source)


def test_a_translation_is_told_of_the_built_in_titles_of_parts(write):
    lesson = load_lesson(write('base = "attention"\nlanguage = "de"\nparts.puzzle.title = "Es"'))
    assert {"parts.puzzle.title", "parts.model.title"} & {*lesson.in_english} == {
        "parts.model.title"
    }


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("parts = 3", "parts: needs a table for each part"),
        ("parts.one = 3", r"parts.one: needs to be a table"),
        ('parts."a/b".scenes = ["qkv"]', "needs a name of up to 40"),
        (ONE + 'title = "One"', "parts.one: plays nothing"),
        (ONE + 'scenes = "qkv"', "parts.one.scenes"),
        (ONE + 'scenes = ["qvk"]', "parts.one.scenes: unknown scene “qvk”. Did you mean “qkv”"),
        (ONE + 'scenes = ["qkv.rose"]', "parts.one.scenes: qkv: unknown beat “rose”"),
        (ONE + 'scenes = ["mask.add..cheat"]', "runs backwards. The beats of mask are, in order"),
        (ONE + 'scenes = ["mask.add.."]', "needs a beat after the dot"),
        (ONE + 'scenes = ["one"]', "a part cannot hold another"),
        (ONE + 'scenes = ["qkv"]\nparts.two.scenes = ["qkv"]', "cannot have parts of its own"),
        (ONE + 'scenes = ["qkv"]\ntheme = "light"', "“theme” holds for the whole lesson"),
        (ONE + 'scenes = ["qkv"]\nwalkthru.causal = true', "parts.one: unknown key “walkthru”"),
        (ONE + 'scenes = ["qkv"]\nwalkthrough.causal = 3', "parts.one: walkthrough.causal"),
        (ONE + 'scenes = ["qkv"]\ndrop = ["qkv.x"]', "parts.one.drop: qkv: unknown beat"),
        (ONE + 'scenes = ["qkv"]\ntitle = "$word"', "parts.one.title: a title has no placeholders"),
        (ONE + 'scenes = ["qkv"]\n[slides.one]\ntitle = "A"', "the name of a slide too"),
        (ONE + 'base = "gone.toml"', "parts.one: base: gone.toml: there is no such file"),
        (ONE + 'base = "lesson.toml"', "cannot start from itself"),
        (ONE + 'base = "other.toml"', "a part cannot hold another"),
        ('scenes = ["one", "one"]\nparts.one.scenes = ["qkv"]', "names the part “one” twice"),
        ('scenes = ["one.qkv"]\nparts.one.scenes = ["qkv"]', "is a part, which is played whole"),
        ('scenes = ["onee"]\nparts.one.scenes = ["qkv"]', "Did you mean “one”"),
    ],
)
def test_a_bad_part(write, text, phrase):
    write(ONE + 'base = "seeded"', "other.toml")
    with pytest.raises(InputError, match=phrase):
        load_lesson(write(text))


def test_the_manuals_examples_of_parts_load(write):
    write('scenes = ["mask"]', "week5.toml")
    own, cut = (load_lesson(write(block)) for block in code_blocks("docs/parts.md", "toml"))
    assert list(own.parts) == ["plain", "masked", "revision"]
    assert list(cut.parts) == ["puzzle", "one_word", "every_word", "model"]
