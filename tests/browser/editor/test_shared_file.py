"""The page shares its file with a text editor and with other tabs, and loses nobody's change."""

import pytest

from tests.browser.editor.tab import field

pytestmark = pytest.mark.browser
LESSON = """\
scenes = ["qkv"]

[walkthrough]
sentence = "the cat sat"

[[walkthrough.heads]]
w_q = [[1, 2], [3, 4], [5, 6], [7, 8]]
"""
W_Q = "walkthrough.heads.1.w_q"


def save(tab, text, seed):
    """Save from a text editor, with a seed by which the page is seen to have read it."""
    tab.file.write_text(text := f"seed = {seed}\n{text}", encoding="utf-8")
    tab.wait(f"document.getElementById('seed').value === '{seed}'")
    return text


def test_a_text_editors_save_appears_and_is_not_typed_over(edit):
    tab = edit(LESSON)
    tab.retype("walkthrough.sentence", "my cat")
    theirs = save(tab, LESSON.replace("the cat sat", "their cat"), seed=12)
    assert tab.js("document.activeElement.value") == "my cat"
    tab.press("Enter")
    tab.shows(".field .problem", "changed in the file meanwhile")
    assert tab.file.read_text("utf-8") == theirs
    tab.press("Enter")
    tab.saved("walkthrough.sentence", "my cat")
    tab.file.write_text("seed = ", encoding="utf-8")
    tab.shows("#alerts", "lesson.toml")


def test_what_an_old_buffer_takes_back_is_named_until_it_is_redone(edit, tmp_path):
    tab = edit(LESSON)
    tab.retype("walkthrough.sentence", "a dog ran", "Enter")
    tab.retype(W_Q, "9", "Enter")
    tab.is_saved()
    for seed in (1, 2):
        save(tab, LESSON.replace("[7, 8]", "[0, 0]"), seed)
    tab.load()
    tab.shows("#alerts", f"walkthrough.sentence, {W_Q}")
    assert tab.text("#saved") == "changes were lost"
    tab.screenshot(tmp_path / "lost.png")
    tab.click("#redo-lost")
    tab.is_saved()
    tab.saved("walkthrough.sentence", "a dog ran")
    tab.saved("walkthrough.heads.w_q", [[9, 2], [3, 4], [5, 6], [0, 0]])
    save(tab, LESSON, seed=3)
    tab.click("#give-up-lost")
    tab.is_saved()
    tab.saved("walkthrough.sentence", "the cat sat")


def test_a_corrected_cell_goes_into_the_matrix_that_another_tab_pasted(edit):
    tab = edit(LESSON)
    tab.retype(f"{W_Q}-1-1", "x", "Enter")
    tab.shows(".field.grid .problem")
    tab.in_another_tab(lambda: (tab.paste(W_Q, "0.5\t0.5\n" * 4), tab.is_saved()))
    tab.wait("document.querySelector(arguments[0]).value === '0.5'", field(W_Q))
    assert tab.one(field(f"{W_Q}-1-1"), "it.value") == "x"
    tab.retype(f"{W_Q}-1-1", "3", "Enter")
    tab.saved("walkthrough.heads.w_q", [[0.5, 0.5], [0.5, 3], [0.5, 0.5], [0.5, 0.5]])
