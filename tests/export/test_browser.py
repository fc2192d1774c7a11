"""The deck and the lab, from file://, in headless Chromium."""

import json
import shutil

import numpy as np
import pytest

from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.trace import trace_json
from tests.lessons import MARKUP

pytestmark = pytest.mark.browser
ROUNDING = 0.0005 + 1e-12  # the lab prints three decimals


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, decks):
    trouble = []

    def visit(address, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
        page.goto(f"{(decks / 'deck').as_uri()}/{address}")
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert trouble == []


def place(page):
    return page.url.partition("#")[2]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def numbers(scope, table):
    rows = scope.locator(f"[data-table={table}]").first.evaluate(
        "t => [...(t.rows ?? [t])].map(r => [...r.querySelectorAll('td')].map(c => c.innerText))"
    )
    return np.array(
        [[float(n.replace("−", "-").replace("∞", "inf")) for n in r] for r in rows if r]
    )


def test_a_beat_animates_and_then_holds_and_going_back_is_instant(visit):
    page = visit("index.html")
    press(page, "ArrowRight")
    page.wait_for_function("clip.ended && clip.hidden && clip.played.length > 0")
    assert page.get_attribute("#still", "src").endswith("01-heads-02-weights.png")
    press(page, "ArrowLeft")
    assert page.get_attribute("#still", "src").endswith("01-heads-01-second.png")
    assert page.evaluate("clip.paused && clip.hidden")


def test_space_a_clicker_and_touch_step_through(visit):
    page = visit("index.html", has_touch=True, reduced_motion="reduce")
    press(page, "Space", "PageDown", "PageDown", "PageUp")
    assert place(page) == "heads-outputs"
    page.touchscreen.tap(900, 300)
    assert place(page) == "heads-join"
    page.touchscreen.tap(50, 300)
    assert place(page) == "heads-outputs"
    assert page.get_attribute("#clip", "src") is None  # reduced motion


def test_notes_menu_and_full_screen_keep_markup_as_text(visit):
    page = visit("index.html")
    press(page, "n", "f")
    page.wait_for_function("document.fullscreenElement")
    assert (page.title(), page.inner_text("#notes")) == (MARKUP, MARKUP)
    press(page, "m")
    assert page.locator("#menu a").all_inner_texts() == [MARKUP, "The causal mask"]
    page.click("#menu >> text=The causal mask")
    page.wait_for_function("still.src.endsWith('02-mask-01-future.png')")


@pytest.mark.parametrize(
    ("keys", "verdict"), [(["b"], "Right: the first"), (["."], "Not quite. You chose: the last")]
)
def test_a_quiz_waits_for_a_choice(visit, keys, verdict):
    page = visit("index.html#mask-quiz")
    press(page, "PageDown")
    assert place(page) == "mask-quiz"
    press(page, *keys, "PageDown")
    assert (place(page), page.inner_text("#status")) == ("mask-answer", verdict)


def test_the_labs_contexts_are_the_traces(visit, decks):
    page = visit("lab.html")
    page.uncheck("#mask")
    page.check("#second")
    page.focus("#sharpness")
    press(page, *["ArrowRight"] * 5)
    page.click("#first-1")
    settings = Overrides(settings=["contexts.causal=false", "contexts.sharpness=1.5"])
    trace = trace_json(load_lesson(decks / "lesson.toml", settings))
    shared = visit(f"lab.html#{place(page)}")
    for side, run, row in zip(("first", "second"), trace["contexts"], (1, 2), strict=True):
        summaries = shared.locator(f"[data-sentence={side}] .summary").all()
        for summary, head in zip(summaries, run["heads"], strict=True):
            for name in ("scores", "scaled", "weights"):
                assert numbers(summary, name)[0] == pytest.approx(head[name][row], abs=ROUNDING)
            output = summary.locator("[data-table=output]").inner_text().replace("−", "-")
            assert json.loads(output) == pytest.approx(head["output"][row], abs=ROUNDING)
    page.check("#tables")
    assert numbers(page, "k") == pytest.approx(np.array(trace["contexts"][0]["heads"][0]["k"]))
    page.click("#reset")
    assert (place(page), page.is_checked("#mask")) == ("", True)


def test_the_labs_walkthrough_is_the_trace(visit, decks):
    page = visit("lab.html#view=1")
    page.check("#mask")
    settings = Overrides(settings=["walkthrough.causal=true"])
    run = trace_json(load_lesson(decks / "lesson.toml", settings))["walkthrough"]
    tables = {"x": run["x"]} | run["heads"][0]
    tables["scaled"] = np.where(np.tri(3), tables["scaled"], -np.inf)
    assert page.locator(".word").all_inner_texts() == run["tokens"]
    for step in (["x"], ["q", "k", "v"], ["scores"], ["scaled"], ["weights"], ["output"]):
        for name in step:
            assert numbers(page, name) == pytest.approx(np.array(tables[name]), abs=ROUNDING)
        press(page, "ArrowRight")


def test_challenges_tick_themselves_off_and_the_lab_fits_a_phone(visit):
    page = visit("lab.html", viewport={"width": 360, "height": 740})

    def done():
        return page.locator("#challenges .done").count()

    assert done() == 0
    page.check("#second")
    assert done() == 1
    page.focus("#first-0")
    press(page, "Enter")
    assert done() == 2
    page.check("#tables")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
