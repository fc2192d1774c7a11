"""The editor's page in Chromium at 1280 px, on the real command. Each test leaves a screenshot."""

import time
import tomllib

import pytest

from tests.browser.browsers import chromium
from tests.lessons import MARKUP
from tools.editing import editing, has_still
from tools.runs import Desk

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("editor")]
LESSON = """\
# Week 6
base = "attention"
scenes = ["softmax", "mixing"] # short

[walkthrough]
sentence = "the cat sat"
"""
PICTURE = "document.querySelector('#slide[aria-busy=false] img')?.src"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return Desk.fresh(tmp_path_factory.mktemp("editor"), None, LESSON)


@pytest.fixture(scope="module")
def editor(desk):
    with editing(desk) as running:
        yield running


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as page:
        page.resize(1280, 680)
        yield page


@pytest.fixture
def tab(window, editor, desk, tmp_path, monkeypatch):
    """It starts on softmax.row, and must end with no error thrown and nothing else fetched."""
    monkeypatch.setattr("tests.browser.browsers.PATIENCE", 120)  # slides are drawn meanwhile
    desk.lesson.write_text(LESSON, encoding="utf-8")
    editor.post("edit", changes=[], epoch=0)  # which takes the file in
    editor.until(has_still, editor.post("look", chapter="softmax", beat="row")["state"])
    window.go(editor.address)
    window.wait(PICTURE)
    yield window
    window.driver.save_screenshot(tmp_path / "screenshot.png")
    log = window.driver.get_log("browser")
    assert [it["message"] for it in log if it["source"] != "network"] == []
    fetched = window.js("performance.getEntriesByType('resource').map((it) => it.name)")
    assert [name for name in fetched if not name.startswith(editor.address)] == []
    page = window.one("html", "[it.scrollWidth, it.scrollHeight]")
    assert page == [1280, 680]
    assert window.all(".groups, .below, #bar", "it.scrollWidth > it.clientWidth") == [False] * 3


@pytest.fixture
def saved(desk):
    """Wait until the file has this value at this dotted key."""

    def until(key, expected):
        deadline = time.monotonic() + 60
        while True:
            found = tomllib.loads(desk.lesson.read_text("utf-8"))
            for part in key.split("."):
                found = found[0] if isinstance(found, list) else found
                found = (found or {}).get(part)
            if found == expected or time.monotonic() > deadline:
                break
            time.sleep(0.05)
        assert found == expected

    return until


def field(name):
    return f'[id="{name}"]'


def shows(tab, selector, text=""):
    found = "[...document.querySelectorAll(arguments[0])]"
    tab.wait(f"{found}.some((it) => it.textContent.includes(arguments[1]))", selector, text)


def tab_to(tab, selector):
    for _ in range(80):
        if tab.js("document.activeElement.matches(arguments[0])", selector):
            return
        tab.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def retype(tab, name, text, *keys):
    tab.focus(field(name))
    tab.chord("Ctrl", "a")
    tab.press(*text, *keys)


def paste(tab, text):
    tab.devtools(
        "Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"]
    )
    tab.js("navigator.clipboard.writeText(arguments[0])", text)
    tab.chord("Ctrl", "v")


def test_a_number_is_changed_played_and_undone_by_keyboard(tab, desk, saved):
    before = tab.js(PICTURE)
    tab_to(tab, field("walkthrough.embeddings"))
    tab.press("Down", "Right", *"2.5", "Enter")
    saved("walkthrough.embeddings", {"cat": [0.29, 2.5, 0.18, 0.73]})
    assert desk.lesson.read_text("utf-8").startswith(LESSON)
    tab.wait(f"![undefined, arguments[0]].includes({PICTURE})", before)
    tab.chord("Ctrl", "z")
    tab.wait(f"{PICTURE} === arguments[0]", before)
    assert desk.lesson.read_text("utf-8") == LESSON
    tab_to(tab, "#play")
    tab.press("Enter")
    tab.wait("document.querySelector('video')?.currentTime > 0.3")
    tab.wait("!document.querySelector('video')")
    tab.press("Right")
    shows(tab, "#where", "softmax.matrix")


def test_the_sentence_its_word_and_another_seed(tab, desk, saved):
    retype(tab, "walkthrough.sentence", "time flies like time", "Enter")
    shows(tab, ".word button", "flies")
    tab.press("Tab")
    tab.click(".word [value=flies]")
    saved("walkthrough.follow", "flies")
    tab.press("Right", "Right", "Enter")
    saved("walkthrough.follow", 4)
    tab.click("#another")
    saved("seed", int(tab.one("#seed", "it.value")))
    tab.wait("document.querySelector('#slide[aria-busy=false] img')?.alt.includes('time')")


def test_a_setting_is_reached_by_keyboard_and_its_notice_appears(tab, saved):
    assert tab.text("#news") == ""
    tab_to(tab, ".fold summary")
    tab.press("Enter")
    tab_to(tab, field("walkthrough.d_k"))
    tab.press("3", "Enter")
    saved("walkthrough.d_k", 3)
    shows(tab, "#news", "W_Q")  # which no longer fits, and is drawn afresh
    tab.click("#news button")
    assert tab.text("#news") == ""


def test_a_paste_is_a_whole_table_or_goes_in_at_the_cursor(tab, saved):
    tab.focus(field("walkthrough.heads.1.w_k"))
    paste(tab, "1\t2\r\n3\t4\r\n5\t6\r\n7\t-0,5\r\n")
    saved("walkthrough.heads.w_k", [[1, 2], [3, 4], [5, 6], [7, -0.5]])
    tab.press("Down", "Right")
    paste(tab, "8\n9\n")
    saved("walkthrough.heads.w_k", [[1, 2], [3, 8], [5, 9], [7, -0.5]])
    paste(tab, "8\t9")
    shows(tab, ".field.grid .problem", "walkthrough.heads.1.w_k")


def test_bad_input_stays_at_its_field_and_the_file_and_picture_stay_too(tab, desk):
    before = tab.js(PICTURE)
    retype(tab, "seed", "-1", "Enter")
    shows(tab, ".field.seed .problem", "lesson.toml: seed:")
    tab.press("Escape")
    tab.wait("!document.querySelector('.problem')")
    assert tab.one("#seed", "it.value") != "-1"
    retype(tab, "walkthrough.embeddings", "one", "Down")
    shows(tab, ".field.grid .problem", "walkthrough.embeddings.the")
    assert (desk.lesson.read_text("utf-8"), tab.js(PICTURE)) == (LESSON, before)


def test_a_text_editors_save_appears_and_is_not_typed_over(tab, desk, saved):
    retype(tab, "walkthrough.sentence", "my cat")
    theirs = "seed = 12\n" + LESSON.replace("the cat sat", "their cat")
    desk.lesson.write_text(theirs, encoding="utf-8")
    tab.wait("document.getElementById('seed').value === '12'")
    assert tab.js("document.activeElement.value") == "my cat"
    tab.press("Enter")
    shows(tab, ".field .problem", "changed in the file meanwhile")
    assert desk.lesson.read_text("utf-8") == theirs
    tab.press("Enter")
    saved("walkthrough.sentence", "my cat")
    desk.lesson.write_text("seed = ", encoding="utf-8")
    shows(tab, "#alerts", "lesson.toml")


def test_a_caption_takes_placeholders_and_its_faults_are_marked(tab, saved):
    tab.click("#inspector [value=Words]")
    box = tab.one(".wording textarea", "it.id")
    retype(tab, box, "\U0010fffd is not ")
    tab.click(".placeholders button:last-child")
    tab.press("Enter")
    saved(box, "\U0010fffd is not $word")
    shows(tab, "#faults", "no installed font")
    mark, slide = (tab.one(it, "it.getBoundingClientRect().toJSON()") for it in (".mark", "#slide"))
    assert slide["top"] + 0.8 * slide["height"] < mark["top"] < mark["bottom"] < slide["bottom"]
    assert tab.one("#slide img", "it.alt").endswith("is not cat")


def test_the_running_order_by_keyboard_and_text_stays_text(tab, saved):
    tab.wait("/^\\d+:\\d\\d$/.test(document.getElementById('time').textContent)")
    whole = tab.text("#time")
    tab_to(tab, "#beats [value=row]")
    tab.press("Delete")
    saved("drop", ["softmax.row"])
    tab.wait("![arguments[0], '…'].includes(document.getElementById('time').textContent)", whole)
    tab_to(tab, "#chapters [value=softmax]")
    tab.chord("Alt", "Down")
    saved("scenes", ["mixing", "softmax"])
    tab.press("Up", "Delete")
    saved("drop", ["softmax.row", "mixing"])
    tab_to(tab, "#add")
    tab.press("Enter", *MARKUP, "Enter")
    saved("scenes", ["mixing", "script_b_r", "softmax"])
    shows(tab, "#chapters [aria-current=true]", MARKUP)
    retype(tab, "slides.script_b_r.bullets", MARKUP, "Enter", *"Two", "Tab")
    saved("slides.script_b_r.bullets", [MARKUP, "Two"])
    tab.click("#inspector [value=Lesson]")
    retype(tab, "title", MARKUP, "Enter")
    shows(tab, "h1", MARKUP)
    tab.focus("#theme")
    tab.press("Down")
    tab.wait(f"document.documentElement.dataset.theme === 'light' && {PICTURE}")
    assert tab.all("h1 *, .title *, body script") == []


def test_chapters_are_added_and_slides_deleted(tab, desk, saved):
    tab.click("#add", ".spare [value=mask]")
    shows(tab, "#where", "mask")
    saved("scenes", ["softmax", "mask", "mixing"])
    tab.click("#add")
    tab.press(*"Mask", "Enter")
    shows(tab, "#where", "mask_2")
    tab.click("#delete-slide")
    saved("scenes", ["softmax", "mask", "mixing"])
    assert "mask_2" not in desk.lesson.read_text("utf-8")
    tab.wait(PICTURE)


def test_an_export_is_cancelled_and_another_is_fetched(tab, editor, desk):
    tab.click("#open-exporting", "#start")
    shows(tab, ".progress", "%")
    tab.click("#start")
    shows(tab, "#report", "Cancelled")
    assert not (desk.output / "lesson.mp4").exists()
    tab.click("#exporting [value=slides]")
    tab.click(*(f"#exporting [value={it}]" for it in ("svg", "pdf", "low", "chapter")), "#start")
    shows(tab, "#report", "Wrote")
    (link,) = tab.all("#report a", "it.getAttribute('href')")  # and none for each picture
    assert link.endswith("softmax.pdf")
    assert editor.request(link) == (200, (desk.output / link.removeprefix("output/")).read_bytes())


@pytest.mark.models
def test_heads_are_ranked_and_captured_as_by_the_commands(tab, desk, saved, attnviz, tmp_path):
    model, sentence = "distilbert/distilgpt2", "The dog didn't stop until it got tired"
    tab.click("#open-heads")
    retype(tab, "model", model)
    retype(tab, "sentence", "word " * 30, "Enter")
    shows(tab, "#heads .problem", "The limit is 24")
    retype(tab, "sentence", sentence, "Enter")
    shows(tab, "#atlas", "layer 5")
    assert len(tab.all("#atlas canvas")) == 6 * 12
    tab.click("[aria-label=Follow] [value=it]", "[aria-label=To] [value=dog]")
    ranked = tab.all("#ranking button", "[it.value, Number(it.querySelector('b').textContent)]")
    printed = attnviz("heads", model, sentence, "--follow", "it", "--to", "dog").stdout
    rows = [line.split()[1:] for line in printed.splitlines()[1:4]]
    assert ranked[:3] == [[f"{a}.{b}", pytest.approx(float(c), abs=0.006)] for a, b, c in rows]
    tab_to(tab, "#ranking button")
    tab.press("Enter")
    layer, head, _ = rows[0]
    saved("pronoun.captures", [name := f"distilgpt2-layer{layer}-head{head}.json"])
    saved("scenes", ["softmax", "mixing", "pronoun"])
    place = ["--layer", layer, "--head", head, "--follow", "it", "--expect", "dog"]
    attnviz("capture", model, sentence, *place, "-o", "theirs.json")
    assert (desk.folder / name).read_bytes() == (tmp_path / "theirs.json").read_bytes()
    shows(tab, "#where", "pronoun")
    tab.wait(PICTURE)
