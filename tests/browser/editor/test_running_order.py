"""Adding, moving, dropping, restoring and deleting chapters and beats."""

import pytest

from tests.lessons import MARKUP

pytestmark = pytest.mark.browser
LESSON = 'scenes = ["softmax", "recap"] # short\n'
SLIDES = 'scenes = ["a", "b", "c"]\n' + "".join(f'slides.{it}.title = "{it}"\n' for it in "abc")


def test_the_running_order_by_keyboard_and_text_stays_text(edit):
    tab = edit(LESSON)
    tab.tab_to("#chapters [value=softmax]")
    tab.chord("Alt", "Down")
    tab.saved("scenes", ["recap", "softmax"])
    tab.press("Up", "Delete")
    tab.saved("drop", ["recap"])
    tab.tab_to("#add")
    tab.press("Enter", *MARKUP, "Enter")
    tab.saved("scenes", ["recap", "script_b_r", "softmax"])
    tab.shows("#chapters [aria-current=true]", MARKUP)
    tab.shows(".field.lines")
    tab.retype("slides.script_b_r.bullets", MARKUP, "Enter", *"Two", "Tab")
    tab.saved("slides.script_b_r.bullets", [MARKUP, "Two"])
    tab.click("#inspector [value=Lesson]")
    tab.retype("title", MARKUP, "Enter")
    tab.shows("h1", MARKUP)
    tab.focus("#theme")
    tab.press("Down")
    tab.wait("document.documentElement.dataset.theme === 'light'")
    assert tab.all("h1 *, .title *, body script") == []


def test_a_chapter_is_added_after_the_visible_one(edit):
    tab = edit(LESSON)
    tab.click("#add", ".spare [value=mask]")
    tab.shows("#where", "mask")
    tab.saved("scenes", ["softmax", "mask", "recap"])


def test_a_double_click_deletes_one_slide(edit):
    tab = edit(SLIDES)
    tab.click("#chapters [value=c]")
    tab.shows("#where", "c")
    tab.double_click("#delete-slide")
    tab.shows("#where", "b")
    tab.is_saved()
    tab.saved("scenes", ["a", "b"])
    assert "slides.c" not in tab.file.read_text("utf-8")


@pytest.mark.parametrize("button", ["#drop-beat", "#drop-chapter"])
def test_a_slide_whose_only_beat_was_dropped_is_restored(edit, button):
    tab = edit(SLIDES)
    tab.tab_to("#beats [value=slide]")
    tab.press("Delete")
    tab.shows(button, "Restore")
    tab.click(button)
    tab.shows("#drop-beat", "Drop beat")
    assert tab.file.read_text("utf-8") == SLIDES


def test_a_part_is_started_retitled_and_dropped(edit):
    tab = edit('base = "attention"\n')
    tab.click("#chapters [value=hook]", "#add")
    tab.press(*"Points")
    tab.click("#add-part")
    tab.saved("parts.points.scenes", ["meaning"])
    tab.shows("#chapters .card[aria-current=true]", "Points")
    tab.retype("parts.points.title", "Words as points", "Enter")
    tab.saved("parts.points.title", "Words as points")
    tab.click("#drop-chapter")
    tab.saved("drop", ["points"])
    tab.shows("#chapters [value=meaning]", "dropped")
