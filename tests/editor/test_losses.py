"""What an old buffer takes back is named until it is dealt with, and can be made again."""

import tomllib

import pytest

from attnviz.editor.merging import merged
from tests.editor.servers import change, save_elsewhere

LESSON = """\
scenes = ["vectors", "qkv", "mask", "order"]
seed = 1

[walkthrough]
sentence = "a cat sat on a mat"

[[walkthrough.heads]]
w_q = [[1, 2], [3, 4], [5, 6], [7, 8]]
w_k = '''
0 0
0 0
0 0
0 0
'''
"""
W_Q, W_K = "walkthrough.heads.1.w_q", "walkthrough.heads.1.w_k"


@pytest.fixture
def file(write):
    return write(LESSON)


@pytest.fixture
def editor(start, file):
    return start(file)


def test_a_loss_outlasts_further_saves_and_changes_until_it_is_redone(editor, file):
    for seed in (2, 3):
        editor.set("seed", seed)
    for buffer in (LESSON, f"pace = 2\n{LESSON}", f"pace = 3\n{LESSON}"):
        assert save_elsewhere(editor, file, buffer)["lost"] == ["seed"]
    assert editor.set("title", "Mine")["state"]["lost"] == ["seed"]
    assert editor.post("step", direction="redo")["state"]["lost"] == []
    assert tomllib.loads(file.read_text()) == tomllib.loads(buffer) | {"seed": 3, "title": "Mine"}
    assert save_elsewhere(editor, file, buffer)["lost"] == ["seed", "title"]


def test_a_file_that_is_seen_empty_while_it_is_saved_loses_no_loss(editor, file):
    editor.set("seed", 2)
    save_elsewhere(editor, file, "")
    assert save_elsewhere(editor, file, LESSON)["lost"] == ["seed"]
    editor.post("step", direction="redo")
    assert tomllib.loads(file.read_text())["seed"] == 2


@pytest.mark.parametrize(
    ("key", "meaning", "ours", "theirs"),
    [
        (W_Q, {"cell": [0, 0], "typed": "9"}, ("[1, 2]", "[9, 2]"), ("[7, 8]", "[0, 0]")),
        (W_K, {"cell": [0, 1], "typed": "9"}, ("'\n0 0", "'\n0 9"), ("0 0\n'", "5 5\n'")),
        (
            "walkthrough.sentence",
            {"value": "a dog sat on a mat"},
            ("cat", "dog"),
            ("mat", "big rug"),
        ),
        (
            "scenes",
            {"value": ["qkv", "vectors", "mask", "order"]},
            ('"vectors", "qkv"', '"qkv", "vectors"'),
            ('"order"', '"order", "recap"'),
        ),
    ],
)
def test_changes_to_two_parts_of_one_value_are_both_kept(editor, file, key, meaning, ours, theirs):
    change(editor, key, **meaning)
    assert save_elsewhere(editor, file, LESSON.replace(*theirs))["lost"] == [key]
    assert editor.post("settle", redo=True)["state"]["lost"] == []
    assert file.read_text() == LESSON.replace(*ours).replace(*theirs)


def test_a_text_editor_that_has_reloaded_the_file_is_no_loss(editor, file):
    editor.set("seed", 2)
    change(editor, W_Q, cell=[0, 0], typed="9")
    for sentence in ("a dog sat on a mat", "a dog sat on a mat today"):
        editor.set("walkthrough.sentence", sentence)
    for edit in [("[7, 8]", "[0, 0]"), ("seed = 2", "seed = 7"), ("dog", "bird"), ("[9,", "[8,")]:
        assert save_elsewhere(editor, file, file.read_text().replace(*edit))["lost"] == []


def test_a_loss_ends_when_it_is_given_up_or_its_value_is_set_anew(editor, file):
    editor.set("seed", 2)
    change(editor, W_Q, cell=[0, 0], typed="9")
    save_elsewhere(editor, file, LESSON)
    assert editor.set("seed", 5)["state"]["lost"] == [W_Q]
    assert change(editor, W_Q, cell=[1, 1], typed="0")["state"]["lost"] == [W_Q]
    text = file.read_text()
    assert editor.post("settle", redo=False)["state"]["lost"] == []
    assert save_elsewhere(editor, file, text.replace("[7, 8]", "[7, 7]"))["lost"] == []


def test_undo_takes_back_one_cell_and_leaves_the_text_editors(editor, file):
    change(editor, W_Q, cell=[0, 0], typed="9")
    save_elsewhere(editor, file, file.read_text().replace("[7, 8]", "[0, 0]"))
    editor.post("step", direction="undo")
    assert file.read_text() == LESSON.replace("[7, 8]", "[0, 0]")


@pytest.mark.parametrize(
    ("base", "change", "winner", "expected"),
    [
        (None, ["a"], ["b"], ["a", "b"]),
        ([*"abcd"], [*"bcad"], [*"bcda"], [*"bcda"]),  # never "a" twice
        ([[1, 2]], [[5, 6]], [[7, 2]], [[7, 6]]),
        ([[1, 2]], [[5, 2]], [[1, 2], [3, 4]], [[1, 2], [3, 4]]),
        ("red", "green", "blue", "blue"),
    ],
)
def test_merging(base, change, winner, expected):
    assert merged(base, change, winner) == expected
