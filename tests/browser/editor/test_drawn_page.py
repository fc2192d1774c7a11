"""The page on the real command, with its workers: pictures, clips, exports and a real model."""

import pytest
from PIL import Image

from tests.browser.editor.tab import PICTURE, field
from tools.editing import editing, has_still, visible
from tools.runs import Desk

pytestmark = pytest.mark.browser
LESSON = """\
# Week 6
base = "attention"
scenes = ["mask.cheat..future"] # short

[walkthrough]
sentence = "the cat sat"
"""
SLIDE = 'scenes = ["mine"]\n\n[slides.mine]\ntitle = "Mine"\nbullets = ["One point"]\n'


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return Desk.fresh(tmp_path_factory.mktemp("editor"), SLIDE)


@pytest.fixture(scope="module")
def editor(desk):
    with editing(desk) as running:
        yield running


@pytest.fixture
def draw(editor, desk, show):
    """Gives a function that opens a lesson at a beat, once that has its picture."""

    def draw(lesson, chapter="mine", beat="slide"):
        desk.lesson.write_text(lesson, encoding="utf-8")
        editor.post("edit", changes=[], epoch=0)  # which reads the file
        editor.post("settle", redo=False)
        editor.until(has_still, editor.post("look", chapter=chapter, beat=beat)["state"])
        tab = show(editor, desk.lesson)
        tab.wait(PICTURE)
        return tab

    return draw


def test_a_number_is_changed_played_and_undone_by_keyboard(draw):
    tab = draw(LESSON, "mask", "cheat")
    before = tab.js(PICTURE)
    tab.tab_to(field("walkthrough.embeddings"))
    tab.press("Down", "Right", *"2.5", "Enter")
    tab.saved("walkthrough.embeddings", {"cat": [0.29, 2.5, 0.18, 0.73]})
    assert tab.file.read_text("utf-8").startswith(LESSON)
    tab.wait(f"![undefined, arguments[0]].includes({PICTURE})", before)
    tab.chord("Ctrl", "z")
    tab.wait(f"{PICTURE} === arguments[0]", before)
    assert tab.file.read_text("utf-8") == LESSON
    tab.tab_to("#play", backwards=True)
    tab.press("Enter")
    tab.wait("document.querySelector('video')?.currentTime > 0.3")
    tab.lacks("video")
    tab.press("Right")
    tab.shows("#where", "mask.future")


def test_a_quiz_is_dropped_with_its_answer_while_it_is_still_being_drawn(draw, editor):
    tab = draw(SLIDE.replace('"mine"]', '"mine", "mask"]\ndrop = ["mask"]', 1))
    editor.post("drop", chapter="mask", dropped=False)
    assert visible(editor.post("look", chapter="mask", beat="quiz")["state"])["picture"] is None
    tab.shows("#where", "mask.quiz")
    tab.click("#drop-beat")
    tab.saved("drop", ["mask.quiz", "mask.answer"])
    tab.wait("/^\\d+:\\d\\d$/.test(document.getElementById('time').textContent)")
    shorter = tab.text("#time")
    tab.click("#beats [value=answer]")
    tab.shows("#where", "mask.answer")
    tab.press("Delete")
    tab.saved("drop", None)
    tab.wait("![arguments[0], '…'].includes(document.getElementById('time').textContent)", shorter)


def test_a_caption_takes_placeholders_and_its_faults_are_marked(draw):
    tab = draw(LESSON, "mask", "cheat")
    tab.click("#inspector [value=Words]")
    box = tab.one(".wording textarea", "it.id")
    tab.retype(box, "\U0010fffd is not ")
    tab.click(".placeholders button:last-child")
    tab.press("Enter")
    tab.saved(box, "\U0010fffd is not $word")
    tab.shows("#faults", "no installed font")
    mark, slide = (tab.one(it, "it.getBoundingClientRect().toJSON()") for it in (".mark", "#slide"))
    assert slide["top"] + 0.8 * slide["height"] < mark["top"] < mark["bottom"] < slide["bottom"]
    assert tab.one("#slide img", "it.alt").endswith("is not cat")


def test_a_new_slide_is_given_a_picture_and_another_when_that_is_renamed(draw, desk, tmp_path):
    tab, name = draw(SLIDE), "slides.über_aufmerksamkeit"
    tab.click("#add")
    tab.press(*"Über Aufmerksamkeit", "Enter")
    tab.saved(f"{name}.short", "Über Aufmerksamkeit")
    tab.shows(".field.picture")
    Image.effect_mandelbrot((400, 300), (-2, -1, 1, 1), 40).save(photo := tmp_path / "photo.png")
    tab.choose_file(f"{name}.image-file", photo)
    tab.saved(f"{name}.image", "photo.png")
    renamed = (desk.folder / "photo.png").replace(desk.folder / "renamed.png")
    tab.shows("#alerts", "there is no file photo.png")
    tab.retype(f"{name}.alt", "A fractal", "Enter")
    tab.saved(f"{name}.alt", "A fractal")
    tab.screenshot(tmp_path / "missing.png")
    tab.choose_file(f"{name}.image-file", renamed)
    tab.saved(f"{name}.image", "renamed.png")
    tab.lacks("#alerts p")
    tab.is_saved()
    tab.wait(PICTURE)


def test_an_export_is_cancelled_and_leaves_nothing(draw, desk):
    tab = draw(LESSON.replace(".cheat..future", ""), "mask", "cheat")  # long enough to cancel
    tab.click("#open-exporting", "#start")
    tab.shows(".progress", "%")
    tab.click("#start")
    tab.shows("#report", "Cancelled")
    assert not (desk.output / "lesson.mp4").exists()


def test_a_double_click_exports_an_svg_that_opens_in_its_colours(draw, editor, desk, tmp_path):
    tab = draw(SLIDE)
    tab.click("#open-exporting", "#exporting [value=slides]")
    tab.click(*(f"#exporting [value={it}]" for it in ("svg", "low")))
    tab.double_click("#start")
    tab.wait("/Wrote|Cancelled/.test(document.getElementById('report')?.textContent)")
    (link,) = tab.all("#report a[href$=svg]", "it.getAttribute('href')")
    assert editor.request(link) == (200, (desk.output / link.removeprefix("output/")).read_bytes())
    tab.go(editor.address + link)
    fills = tab.all("path", "getComputedStyle(it).fill")
    tab.screenshot(tmp_path / "svg.png")
    tab.load()
    assert len({*fills} - {"rgb(0, 0, 0)", "none"}) > 1


def test_an_export_that_fails_behind_its_closed_dialog_says_so(edit, write):
    write("A file is in the way of the output folder.", "renders")
    tab = edit(SLIDE)
    tab.click("#open-exporting", "#exporting [value=worksheet]", "#start")
    tab.press("Escape")
    tab.shows("#alerts", "The export failed.")
    assert "renders" in tab.text("#alerts")
    tab.click("#alerts button")
    tab.lacks("#alerts p")


@pytest.mark.models
def test_heads_are_ranked_and_captured_as_by_the_commands(draw, desk, attnviz, tmp_path):
    tab = draw(SLIDE)
    model, sentence = "distilbert/distilgpt2", "The dog didn't stop until it got tired"
    tab.click("#open-heads")
    tab.retype("model", model)
    tab.retype("sentence", "word " * 30, "Enter")
    tab.shows("#heads .problem", "The limit is 24")
    tab.retype("sentence", sentence, "Enter")
    tab.shows("#atlas", "layer 5")
    assert len(tab.all("#atlas canvas")) == 6 * 12
    tab.click("[aria-label=Follow] [value=it]", "[aria-label=To] [value=dog]")
    ranked = tab.all("#ranking button", "[it.value, Number(it.querySelector('b').textContent)]")
    tab.screenshot(tmp_path / "heads.png")
    printed = attnviz("heads", model, sentence, "--follow", "it", "--to", "dog", "--all").stdout
    rows = [line.split()[1:] for line in printed.splitlines()[1:-1]]
    weights = {f"{layer}.{head}": float(weight) for layer, head, weight in rows}
    assert ranked[0][0] == next(iter(weights))
    assert dict(ranked) == {head: pytest.approx(weights[head], abs=0.006) for head, _ in ranked}
    tab.tab_to("#ranking button")
    tab.press("Enter")
    layer, head, _ = rows[0]
    tab.saved("pronoun.captures", [name := f"distilgpt2-layer{layer}-head{head}.json"])
    tab.saved("scenes", ["mine", "pronoun"])
    place = ["--layer", layer, "--head", head, "--follow", "it", "--expect", "dog"]
    attnviz("capture", model, sentence, *place, "-o", "theirs.json")
    assert (desk.folder / name).read_bytes() == (tmp_path / "theirs.json").read_bytes()
    tab.shows("#where", "pronoun")
    tab.wait(PICTURE)
