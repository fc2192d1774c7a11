"""Typing and pasting into the page's fields."""

import pytest

from attnviz.script.entries import builtin_script
from tests.browser.editor.tab import field

pytestmark = pytest.mark.browser
LESSON = """\
base = "attention"
scenes = ["softmax", "recap"]

[walkthrough]
sentence = "the cat sat"
"""
W_Q = "walkthrough.heads.1.w_q"


def test_the_sentence_its_word_and_another_seed(edit):
    tab = edit(LESSON)
    tab.retype("walkthrough.sentence", "time flies like time", "Enter")
    tab.shows(".word button", "flies")
    tab.press("Tab")
    tab.click(".word [value=flies]")
    tab.saved("walkthrough.follow", "flies")
    tab.press("Right", "Right", "Enter")
    tab.saved("walkthrough.follow", 4)
    tab.click("#another")
    tab.saved("seed", int(tab.one("#seed", "it.value")))


def test_a_new_sentence_keeps_its_tokens_its_word_and_their_embeddings(edit):
    tab = edit(LESSON.replace('"the cat sat"', '["New York", "is", "is"]\nfollow = 3'))
    tab.paste("walkthrough.embeddings", "1\t2\t3\t4\n5\t6\t7\t8\n5\t6\t7\t8\n")
    tab.saved("walkthrough.embeddings", rows := {"New York": [1, 2, 3, 4], "is": [5, 6, 7, 8]})
    tab.retype("walkthrough.sentence", "so New York is is", "Enter")
    tab.saved("walkthrough.sentence", ["so", "New York", "is", "is"])
    tab.saved("walkthrough.follow", 4)
    tab.saved("walkthrough.embeddings", rows)


def test_a_setting_is_reached_by_keyboard_and_its_notice_appears(edit):
    tab = edit(LESSON)
    assert tab.text("#news") == ""
    tab.tab_to(".fold summary")
    tab.press("Enter")
    tab.tab_to(field("walkthrough.d_k"))
    tab.press("3", "Enter")
    tab.saved("walkthrough.d_k", 3)
    tab.shows("#news", "W_Q")  # which no longer fits, and is drawn afresh
    tab.click("#news button")
    assert tab.text("#news") == ""


def test_a_paste_is_a_whole_table_or_goes_in_at_the_cursor(edit):
    tab = edit(LESSON)
    tab.paste(W_Q, "1\t2\n3\t4\n5\t6\n7\t-0,5\n")
    tab.saved("walkthrough.heads.w_q", [[1, 2], [3, 4], [5, 6], [7, -0.5]])
    tab.paste(f"{W_Q}-1-0", "0,1\n0,2\n")
    tab.saved("walkthrough.heads.w_q", [[1, 2], [0.1, 4], [0.2, 6], [7, -0.5]])
    tab.paste(W_Q, "0,7")
    tab.saved("walkthrough.heads.w_q", rows := [[0.7, 2], [0.1, 4], [0.2, 6], [7, -0.5]])
    tab.paste(W_Q, "tensor([[.1, .2, .3, .4],\n        [.5, .6, .7, .8]])")
    tab.shows(".field.grid .problem", "It looks transposed")
    tab.saved("walkthrough.heads.w_q", rows)


def test_one_cell_of_a_table_given_as_text_is_typed_with_a_decimal_comma(edit):
    table = "embeddings = '''\n# für Woche 6\nthe 1,5 2\ncat 3 4\nHund 5 6\n'''\n"
    tab = edit(text := f'language = "de"\n{LESSON}{table}')
    tab.retype("walkthrough.embeddings-1-1", "0,7", "Enter")
    tab.is_saved()
    assert tab.file.read_text("utf-8") == text.replace("cat 3 4", "cat 3 0,7")
    assert tab.one(field("walkthrough.embeddings"), "it.value").startswith("1,5")


def test_the_example_is_given_a_third_key_and_column(edit):
    tab = edit(LESSON)
    tab.click('[aria-label="Add a key"]')
    tab.saved("example.values", [[10, 0], [0, 6], [0, 0]])
    tab.paste("example.query", "1\t0\t2")
    tab.saved("example.keys", [[1, 0, 0], [0, 1, 0], [0, 0, 0]])
    tab.shows(field("example.keys-2-2"))
    tab.retype("example.keys-2-2", "5", "Enter")
    tab.saved("example.keys", [[1, 0, 0], [0, 1, 0], [0, 0, 5]])


def test_bad_input_stays_at_its_field_and_undo_takes_back_only_that(edit):
    tab = edit(LESSON)
    tab.retype("seed", "5", "Enter")
    tab.saved("seed", 5)
    good = tab.file.read_text("utf-8")
    tab.retype("seed", "-1", "Enter")
    tab.shows(".field.seed .problem", "lesson.toml: seed:")
    tab.press("Escape")
    tab.lacks(".problem")
    tab.retype("walkthrough.embeddings", "one", "Down")
    tab.shows(".field.grid .problem", "needs a number, not “one”")
    tab.chord("Ctrl", "z")
    tab.is_saved()
    assert (tab.file.read_text("utf-8"), tab.one("#seed", "it.value")) == (good, "5")
    tab.chord("Ctrl", "z")
    tab.saved("seed", None)


def test_a_reworded_narration_keeps_the_fields_of_its_cues(edit):
    tab, beat = edit(LESSON), "script.recap.sources"
    tab.editor.post("look", chapter="recap", beat="sources")
    tab.click("#inspector [value=Words]")
    tab.shows(field(f"{beat}.narration"))
    tab.retype(f"{beat}.narration", "Read the paper.", "Enter")
    tab.is_saved()
    tab.click("#inspector summary")
    tab.retype(f"{beat}.cues.mechanism", "paper", "Enter")
    tab.saved(f"{beat}.cues", {"mechanism": "paper"})
    built_in = builtin_script("recap")["sources"]["cues"]["caution"]
    assert built_in in tab.one(field(f"{beat}.cues.caution"), "it.placeholder")
