"""Changing the prompt of [gpt], with a saved file standing in for the model."""

from dataclasses import replace

import pytest

from attnviz.builtin import chapters
from attnviz.errors import InputError
from tests.browser.editor.tab import field
from tests.lessons import ROOT

pytestmark = pytest.mark.browser
FILE = ROOT / "tests/inspections/distilgpt2-single.json"


def test_a_new_prompt_makes_a_file_and_a_refused_one_makes_none(edit, monkeypatch, tmp_path):
    def inspection_text(model, prompt, other, before):
        if prompt != "Hello":
            raise InputError("The prompt is too long.")
        return FILE.read_text("utf-8")

    async def run(worker, task):
        return task()

    monkeypatch.setattr("attnviz.editor.pool.Worker.run", run)
    monkeypatch.setattr("attnviz.editor.heads.obstacle", lambda: "")
    monkeypatch.setattr("attnviz.editor.inspecting.inspection_text", inspection_text)
    vectors = chapters()["vectors"]  # any chapter that reads [gpt] has its panel
    monkeypatch.setitem(chapters(), "vectors", replace(vectors, reads=[*vectors.reads, "gpt"]))
    tab = edit('scenes = ["vectors"]')
    tab.shows(".field.inspected", "Quimble")
    tab.click(field("gpt.prompt"), "#inspect")
    tab.shows("#prompting .problem", "too long")
    assert [*tmp_path.glob("*.json")] == []
    tab.retype("new-prompt", "Hello")
    tab.screenshot(tmp_path / "dialog.png")
    tab.click("#inspect")
    tab.saved("gpt.file", "gpt2-hello.json")
    tab.shows(".field.inspected", "Hello")
