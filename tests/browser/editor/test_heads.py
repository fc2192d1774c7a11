"""The head browser, on an authored model of three heads."""

import asyncio
import shutil
import threading

import pytest

from attnviz.builtin import CONFIG
from tests.browser.editor.tab import field

pytestmark = pytest.mark.browser
CAPTURE = CONFIG / "captures/bert-wide.json"
LAST_ROWS = [[0.6, 0.39, 0.01], [0.3, 0.35, 0.35], [0.1, 0.8, 0.1]]  # the first head is at rest


@pytest.fixture
def may_answer(monkeypatch):
    """The authored model answers while this event is set."""
    (event := threading.Event()).set()

    def weights(model, sentence):
        heads = [[[1, 0, 0], [0.9, 0.1, 0], row] for row in LAST_ROWS]
        return {"words": sentence.split()[:3], "sinks": [0], "weights": [heads]}

    async def run(worker, task):
        await asyncio.to_thread(event.wait, 60)
        return task()

    monkeypatch.setattr("attnviz.editor.pool.Worker.run", run)
    monkeypatch.setattr("attnviz.editor.heads.obstacle", lambda: "")
    monkeypatch.setattr("attnviz.editor.heads.weights", weights)
    monkeypatch.setattr("attnviz.editor.heads.capture", lambda *_, **__: CAPTURE.read_text("utf-8"))
    return event


def follow(tab, word):
    tab.shows("[aria-label=Follow]", word)
    tab.click(f"[aria-label=Follow] [value={word}]")


def test_each_reading_is_shown_at_once_and_heads_at_rest_are_not_ranked(
    may_answer, edit, monkeypatch
):
    monkeypatch.setattr("attnviz.editor.routes.LONGEST_WAIT", 600)  # so no other news redraws it
    tab = edit('scenes = ["vectors"]')
    tab.click("#open-heads")
    tab.retype("sentence", "cats chase mice", "Enter")
    follow(tab, "mice")
    assert tab.all("#ranking button", "it.value") == ["0.2", "0.1"]
    follow(tab, "chase")
    tab.shows("#heads", "No head is ranked")
    may_answer.clear()
    tab.retype("sentence", "dogs like bones", "Enter")
    tab.shows("#heads", "Reading")
    assert tab.all("[aria-label=Follow]") == []
    may_answer.set()
    follow(tab, "bones")


def test_a_capture_restores_its_chapter_and_a_fourth_removes_none(may_answer, edit, tmp_path):
    names = [shutil.copy(CAPTURE, tmp_path / f"{it}.json").name for it in "abc"]
    tab = edit(f'scenes = ["vectors", "pronoun"]\ndrop = ["pronoun"]\npronoun.captures = {names}')
    tab.click("#open-heads", "#read")
    follow(tab, "animal")
    tab.click("#atlas button")
    tab.shows("#heads .problem", "already has 3 captures")
    tab.saved("pronoun.captures", names)
    assert len([*tmp_path.glob("*.json")]) == 3
    tab.click("#heads [type=checkbox]", "#atlas button")
    tab.saved("pronoun.captures", ["gpt2-layer0-head0.json"])
    tab.saved("drop", None)
    tab.shows("#where", "pronoun.")


def test_the_first_slides_sentence_is_changed_from_its_panel(may_answer, edit, tmp_path):
    tab = edit('base = "attention"\n')
    tab.shows(".field.captured", "too tired")
    tab.screenshot(tmp_path / "panel.png")
    tab.click(field("pronoun.sentence"), "#read")
    follow(tab, "animal")
    tab.click("#atlas button")
    tab.shows(".field.captured", "too wide")
    assert tab.text("#where") == "hook.sentence"
