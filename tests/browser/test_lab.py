"""The lab: its numbers, its widths, its challenges and its links."""

import json
from decimal import Decimal

import numpy as np
import pytest

from attnviz.export.reports.trace_json import trace_json
from attnviz.lesson import Overrides, load_lesson
from tests.browser.authored_deck import write_authored_deck

pytestmark = pytest.mark.browser
ROUNDING = 0.0005 + 1e-12  # the lab prints three decimals
CONTROLS = "#controls input, #figure button"


def printed(page, selector):
    cells = "[...r.querySelectorAll('td')].map((c) => c.textContent)"
    rows = page.one(selector, f"[...(it.rows ?? [it])].map((r) => {cells})")
    return [[n.replace("−", "-").replace("∞", "inf") for n in row] for row in rows if row]


def numbers(page, name, within=""):
    return np.array(printed(page, f"{within} [data-table={name}]"), dtype=float)


def settings(page):
    return page.all(CONTROLS, "[it.id, it.checked, it.value, it.ariaPressed]")


def follow_link(page, selector, arrived):
    with page.loading_another_page():
        page.click(selector)
    page.wait("location.pathname.endsWith(arguments[0])", arrived)


def test_the_contexts_are_the_traces_and_a_link_shares_them(page, lesson_file):
    page.visit("lab.html")
    page.click("#mask", "#second", "#first-1", "#tables")
    page.focus("#sharpness")
    page.press(*["Right"] * 5)
    assert "sharp=1.5" in page.fragment
    page.visit(f"lab.html#{page.fragment}")
    changes = Overrides(settings=["contexts.causal=false", "contexts.sharpness=1.5"])
    runs = trace_json(load_lesson(lesson_file, changes))["contexts"]
    for side, run, row in zip(("first", "second"), runs, (1, runs[1]["follow"]), strict=True):
        for index, head in enumerate(run["heads"]):
            summary = f".summary:has(#{side}-head-{index}-summary)"
            for name in ("scores", "scaled", "weights"):
                shown = numbers(page, name, summary)[0]
                assert shown == pytest.approx(head[name][row], abs=ROUNDING)
            output = page.text(f"{summary} [data-table=output]").replace("−", "-")
            assert json.loads(output) == pytest.approx(head["output"][row], abs=ROUNDING)
    assert numbers(page, "k") == pytest.approx(np.array(runs[0]["heads"][0]["k"]), abs=ROUNDING)


def test_the_walkthrough_is_the_trace(page, lesson_file):
    page.visit("lab.html#view=1")
    page.click("#mask")
    changes = Overrides(settings=["walkthrough.causal=true"])
    run = trace_json(load_lesson(lesson_file, changes))["walkthrough"]
    tables = {"x": run["x"]} | run["heads"][0]
    tables["scaled"] = np.where(np.tri(len(run["x"])), tables["scaled"], -np.inf)
    assert page.all(".word", "it.textContent") == run["tokens"]
    for step in (["x"], ["q", "k", "v"], ["scores"], ["scaled"], ["weights"], ["output"]):
        for name in step:
            assert numbers(page, name) == pytest.approx(np.array(tables[name]), abs=ROUNDING)
        page.press("Right")


def test_a_row_is_explained_exactly_when_it_misses_1_as_printed(page):
    page.visit("lab.html")
    page.focus("#sharpness")
    page.press("Home")
    totals = set()
    for _ in range(4):
        added = sum(map(Decimal, printed(page, "[data-table=weights]")[0]))
        notes = page.all("[data-sentence=first] .aside", "it.textContent")
        assert [f"add up to {added}." in note for note in notes] == [True] * (added != 1)
        totals.add(added == 1)
        page.press("Right")
    assert totals == {True, False}


def test_a_link_of_the_first_release_opens_but_brings_no_ticks(page):
    page.visit("lab.html#first=1&mask=0&heads=1&sharpness=15&whole=1&disagree=1")
    assert page.text("#dial") == "1.5"
    assert page.fragment == "first=1&mask=0&heads=1&sharp=1.5"
    assert page.all("#challenges .done", "it.id") == []
    page.visit("lab.html#sharp=0.72&first=99&step=x")
    assert page.fragment == "sharp=0.7"


@pytest.mark.parametrize("link", ["heads=1&tables=1", "view=1&step=3"])
def test_no_column_is_cut_off_at_any_width(page, link):
    page.visit(f"lab.html#{link}")
    widths = [320, 340, 390, 481, 760, 780, 830, 890, 1280]
    clipped = page.js(
        """atSizes(arguments[0].map((width) => [width, 700]), (d) => {
            d.documentElement.style.overflow = "hidden";  // a phone's scroll bar takes no room
            return [d.documentElement, ...d.querySelectorAll(".scroll")]
                .filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.id);
        })""",
        widths,
    )
    assert {width: ids for width, ids in zip(widths, clipped, strict=True) if ids} == {}


def test_a_table_too_wide_to_fit_scrolls_and_stays_scrolled(page):
    page.visit("lab.html#view=1&step=4")
    page.js("void (figure.style.width = '200px')")
    page.click("#word-0")
    assert page.one(".scroll", "[it.tabIndex, it.matches('.more')]") == [0, True]
    page.one(".scroll", "void (it.scrollLeft = 40)")
    page.click("#mask", "#word-1")
    assert page.one(".scroll", "it.scrollLeft") == 40


def test_a_challenge_needs_the_right_state_and_then_the_right_reason(page):
    def check(name):
        page.click(f"#challenge-{name} .check")
        return page.text(f"#challenge-{name} .verdict")

    def done():
        return page.all("#challenges .done", "it.id")

    page.visit("lab.html")
    assert check("whole").startswith("Not yet")
    assert check("disagree") == "Not yet: only one head is shown."
    page.click("#second", "#first-0")
    assert done() == []
    assert check("whole").startswith("Found.")
    assert page.one(".reasons", "it.getBoundingClientRect().bottom <= innerHeight")
    page.click(".reasons button:nth-child(1)")
    assert done() == []
    assert page.text("#challenge-whole .verdict").endswith("Why is that weight exactly 1?")
    assert page.text("#challenge-whole .reply").endswith("Choose another reason.")
    assert page.all(".reasons button", "it.disabled") == [True, False, False]
    page.click(".reasons button:nth-child(2)")
    assert done() == ["challenge-whole"]
    check("disagree")
    page.click(".reasons button:nth-child(3)")
    assert done() == ["challenge-whole", "challenge-disagree"]
    assert page.fragment == "first=0&heads=1"
    page.visit("lab.html#heads=1&sharp=0")  # every weight ties
    assert check("disagree").startswith("Not yet")
    assert len(done()) == 2


def test_each_page_is_as_it_was_left_and_reset_keeps_to_its_view(page):
    page.visit("index.html#ask-quiz")
    page.wait("choices.children.length")
    page.press("c")
    follow_link(page, "#lab", "lab.html")
    page.click("#second", "#first-1")
    left = settings(page)
    follow_link(page, "#slides", "index.html")
    page.wait("byId('status').textContent.startsWith('Your answer: blue')")
    follow_link(page, "#lab", "lab.html")
    assert settings(page) == left
    page.click("#view-walkthrough", "#step-2", "#reset")
    assert page.fragment == "view=1&first=1&heads=1"
    page.click("#step-2", "#view-contexts", "#reset")
    assert page.fragment == "step=2"


@pytest.mark.parametrize(
    ("lesson", "sentences"),
    [
        ('base = "transformer"', []),
        ('scenes = ["pronoun"]', []),
        ('scenes = ["mlp", "qkv"]', ["walkthrough"]),
        ('scenes = ["heads"]', ["first", "second"]),
    ],
)
def test_the_lab_has_only_the_numbers_that_the_lesson_shows(page, tmp_path, lesson, sentences):
    (tmp_path / "lesson.toml").write_text(lesson, encoding="utf-8")
    deck = write_authored_deck(load_lesson(tmp_path / "lesson.toml"), tmp_path)
    page.go((deck / "index.html").as_uri())
    assert page.one("#lab", "it.checkVisibility()") == bool(sentences)
    assert (deck / "lab.html").exists() == bool(sentences)
    for view in range(2 if sentences else 0):
        page.go(f"{(deck / 'lab.html').as_uri()}?{view}#view={view}&first=1")
        assert page.all("[data-sentence]", "it.dataset.sentence") == sentences
        assert page.all("[id^=view-]", "it.checkVisibility()") == [False, False]
    page.visit("index.html")


def test_both_pages_work_with_storage_blocked(page):
    page.visit("index.html?no-storage#resume")
    page.press("Right")
    assert (page.fragment, page.js("trouble")) == ("start-two", [])
    page.visit("lab.html?no-storage#resume")
    page.click("#first-0")
    assert numbers(page, "weights")[0, 0] == 1


def test_fast_dragging_keeps_the_page_live_and_a_refused_copy_shows_the_link(page):
    page.visit("lab.html")
    page.js("""[...Array(102).keys(), 7].forEach((step) => {
        byId("sharpness").value = step % 20;
        byId("sharpness").dispatchEvent(new Event("input"));
    })""")
    assert page.text("#dial") == "0.7"
    page.js("void (navigator.clipboard.writeText = () => Promise.reject(new Error('refused')))")
    page.click("#share")
    page.wait("document.activeElement.id === 'link' && link.value.endsWith('#sharp=0.7')")
    page.wait("location.hash === '#sharp=0.7'")


def test_copy_link_says_that_it_has(page):
    page.visit("lab.html")
    page.click("#share")
    page.wait("share.textContent === 'Link copied'")
