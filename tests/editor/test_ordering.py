"""The page names one chapter or beat, and the running order changes by just that."""

import tomllib

import pytest

LESSON = 'scenes = ["vectors", "mine", "recap"]\n\n[slides.mine]\ntitle = "Mine"\n'


@pytest.fixture
def file(write):
    return write(LESSON)


@pytest.fixture
def editor(start, file):
    return start(file)


def saved(file):
    return tomllib.loads(file.read_text("utf-8"))


def test_a_move_keeps_a_chapter_that_was_added_elsewhere(editor, file):
    file.write_text(LESSON.replace('"recap"', '"recap", "mask"'))
    editor.post("move", chapter="vectors", onto="recap")
    assert saved(file)["scenes"] == ["mine", "recap", "vectors", "mask"]


def test_a_chapter_whose_last_beat_was_dropped_is_restored(editor, file):
    state = editor.post("drop", chapter="mine", beat="slide", dropped=True)["state"]
    assert [it["dropped"] for it in state["chapters"]] == [False, True, False]
    editor.post("drop", chapter="mine", dropped=False)
    assert file.read_text() == LESSON


def test_restoring_brings_back_only_what_is_named(editor, file):
    for beat in ("opening", "sources", ""):
        editor.post("drop", chapter="recap", beat=beat, dropped=True)
    editor.post("drop", chapter="recap", dropped=False)
    assert saved(file)["drop"] == ["recap.opening", "recap.sources"]
    editor.post("drop", chapter="recap", beat="sources", dropped=False)
    assert saved(file)["drop"] == ["recap.opening"]


def test_restoring_the_last_beat_that_a_base_drops_overrules_the_base(start, write):
    write('scenes = ["recap"]\ndrop = ["recap.sources"]', "base.toml")
    editor = start(file := write('base = "base.toml"\n'))
    editor.post("drop", chapter="recap", beat="sources", dropped=False)
    assert saved(file)["drop"] == []


def test_a_slide_is_deleted_once_with_all_that_names_it(editor, file):
    editor.set("script.mine.slide.skip", True)
    editor.post("drop", chapter="mine", dropped=True)
    editor.post("delete-slide", chapter="mine")
    assert "no slide" in editor.post("delete-slide", chapter="mine")["error"]
    assert saved(file) == {"scenes": ["vectors", "recap"]}


@pytest.mark.parametrize(
    ("title", "name", "short"),
    [
        ("Über Aufmerksamkeit", "über_aufmerksamkeit", "Über Aufmerksamkeit"),
        ("注意力机制", "注意力机制", None),
        ("Mask", "mask_2", "Mask"),
        ("Why isn't it enough?", "why_isnt_it", "Why isn't it"),
        ("?", "slide", None),
    ],
)
def test_a_new_slide_is_named_after_its_title(editor, file, title, name, short):
    state = editor.post("add-slide", title=title, after="vectors")["state"]
    assert state["focus"]["chapter"] == saved(file)["scenes"][1] == name
    assert saved(file)["slides"][name].get("short") == short


PARTS = """scenes = ["one", "two"]
[parts.one]
scenes = ["mask.cheat..zero", "order"]
[parts.two]
scenes = ["qkv", "mask.add", "mask.row"]
walkthrough.causal = true
"""


@pytest.fixture
def parted(start, write):
    return start(file := write(PARTS)), file


def scenes_of_parts(file):
    return {name: part["scenes"] for name, part in saved(file)["parts"].items()}


def test_a_run_moves_from_part_to_part_and_a_card_takes_its_part_along(parted):
    editor, file = parted
    editor.post("move", chapter="qkv", onto="parts.two")
    editor.post("move", chapter="mask", onto="mask#2")
    assert scenes_of_parts(file) == {
        "one": ["order", "qkv"],
        "two": ["mask.add", "mask.row", "mask.cheat..zero"],
    }
    editor.post("move", chapter="parts.one", onto="order")
    assert saved(file)["scenes"] == ["two", "one"]


def test_dropping_one_run_keeps_the_chapters_others(parted):
    editor, file = parted
    state = editor.post("drop", chapter="mask#2", dropped=True)["state"]
    assert saved(file)["drop"] == ["mask.add", "mask.row"]
    assert [it["name"] for it in state["chapters"] if it["dropped"]] == ["mask#2"]
    editor.post("drop", chapter="mask#2", dropped=False)
    editor.post("drop", chapter="parts.one", dropped=True)
    assert saved(file)["drop"] == ["one"]


def test_a_part_is_started_after_a_row_and_keeps_the_numbers_there(parted):
    editor, file = parted
    editor.post("add", chapter="heads", after="order")
    state = editor.post("add-part", title="The mask", after="qkv")["state"]
    assert saved(file)["scenes"] == ["one", "two", "the_mask"]
    assert scenes_of_parts(file)["one"][-1] == "heads"
    assert saved(file)["parts"]["the_mask"] == {
        "title": "The mask",
        "scenes": ["mask.add", "mask.row"],
        "walkthrough": {"causal": True},
    }
    fields = [it for tab in ("numbers", "words") for it in state["groups"][tab][0]["fields"]]
    assert [it["id"] for it in fields] == [
        "parts.the_mask.walkthrough.causal",
        "parts.the_mask.title",
    ]
