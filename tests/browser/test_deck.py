"""Presenting: keys, clips, notes, the menu and full screen."""

import base64

import pypdfium2 as pdfium
import pytest

from tests.lessons import MARKUP

pytestmark = pytest.mark.browser
HIT = "document.elementFromPoint(...arguments).closest('#bar')"


def wait_for_picture(page, name):
    page.wait("clip.hidden && !still.hidden && still.src.endsWith(`-${arguments[0]}.png`)", name)


def test_the_first_slide_plays_as_it_opens(page):
    page.visit("index.html")
    wait_for_picture(page, "one")
    assert page.js("[clip.ended, clip.played.length > 0]") == [True, True]


def test_a_beat_plays_and_only_then_shows_its_last_frame_and_going_back_is_instant(page):
    page.visit("index.html#start-two")
    wait_for_picture(page, "two")
    # A video is transparent until it has painted, so a last frame beneath it would flash.
    page.js("""new MutationObserver(() => {
        if (still.src.endsWith("three.png")) window.endedFirst ??= clip.ended;
    }).observe(still, {attributeFilter: ["src"]})""")
    page.press("Right")
    wait_for_picture(page, "three")
    assert page.js("[endedFirst, clip.played.length > 0]") == [True, True]
    page.press("Left")
    wait_for_picture(page, "two")
    assert page.js("clip.paused && clip.src.endsWith('three.mp4')")


def test_a_clip_plays_in_its_place_among_its_own_slides_words(page):
    page.visit("index.html#start-two")
    wait_for_picture(page, "two")
    page.js("""new MutationObserver(() => {
        if (clip.hidden) return;
        const [inner, outer] = [clip, still].map((it) => it.getBoundingClientRect());
        const place = [inner.x - outer.x, inner.y - outer.y, inner.width, inner.height];
        window.seen = [place.map((it) => (it * 1920) / outer.width), surround.hidden, surround.src];
    }).observe(clip, {attributeFilter: ["hidden"]})""")
    page.press("Right")
    wait_for_picture(page, "three")
    place, is_hidden, picture = page.js("seen")
    assert place == pytest.approx(page.js("DECK.slides[2].clipArea"), abs=2)
    assert not is_hidden and picture.endswith("three.png")
    assert page.js("surround.hidden")


def test_keys_and_clicks_step_through_however_fast(page):
    page.visit("index.html")
    page.press("Space", "PageDown", "Down", "PageUp")
    assert page.fragment == "start-three"
    wait_for_picture(page, "three")
    page.point("mouse", (700, 300), "Down", "Up")
    assert page.fragment == "ask-before"
    page.point("mouse", (50, 300), "Down", "Up")
    assert page.fragment == "start-three"


def test_reduced_motion_plays_nothing(emulator):
    emulator.prefer("prefers-reduced-motion", "reduce")
    emulator.visit("index.html")
    emulator.press("Right")
    wait_for_picture(emulator, "two")
    assert emulator.js("clip.src") == ""


def test_space_presses_a_button_reached_by_tab_but_not_one_that_was_clicked(page):
    page.visit("index.html#start-two")
    page.focus("#toggle-notes")
    page.press("Space")
    assert (page.fragment, page.one("#notes", "it.offsetHeight > 0")) == ("start-two", True)
    page.click("#toggle-notes")
    page.press("Space")
    assert (page.fragment, page.one("#notes", "it.offsetHeight > 0")) == ("start-three", False)


def test_markup_stays_text_and_the_slide_keeps_its_size_whatever_is_said(page):
    page.visit("index.html")
    page.press("n")
    assert [page.js("document.title"), page.text("#notes"), page.text("#caption")] == [MARKUP] * 3
    sizes = "atSizes([[1280, 720], [800, 500], [740, 360]], (d) => d.all.stage.offsetWidth)"
    first = page.js(sizes)
    page.press("Right")
    assert page.js(sizes) == first
    page.press("End", "Left")
    page.wait("choices.children.length")
    page.press("PageDown")
    assert page.js(sizes) == first


def test_the_menu_takes_the_keys_of_the_slides(page):
    page.visit("index.html#start-two")
    page.press("m")
    assert page.all("#menu a", "it.textContent") == [MARKUP, "Ask"]
    page.press("m")
    assert not page.js("byId('menu').open")
    page.press("m", "Down", "Enter")
    assert page.fragment == "ask-before"
    page.press("m", "PageUp", ".")
    assert (page.fragment, page.js("byId('menu').open")) == ("start-one", False)
    page.click("#open-menu", "#menu li:last-child a")
    page.press("Space")
    assert page.fragment == "ask-quiz"


@pytest.mark.parametrize("key", ["Enter", "Space"])
def test_after_a_chapter_is_chosen_by_keyboard_space_goes_on(page, key):
    page.visit("index.html#start-two")
    page.focus("#open-menu")
    page.press(key, "Down", key, "Space")
    assert (page.fragment, page.js("byId('menu').open")) == ("ask-quiz", False)


def test_in_full_screen_the_bar_goes_though_the_mouse_rests_on_it(emulator):
    page = emulator
    page.visit("index.html#start-two")
    page.click("#full-screen")
    page.wait("document.fullscreenElement")
    x, y = page.centre("#lab")
    page.point("mouse", (x - 9, y), (x, y))
    assert page.js(f"Boolean({HIT})", x, y)
    page.wait(f"!{HIT}", x, y)
    assert page.one("#bar", "getComputedStyle(it).opacity") == "0"
    page.press("f")
    page.wait("!document.fullscreenElement")


def test_holding_a_key_down_stays_within_safaris_limit(page):
    page.visit("index.html")
    page.js("""[...Array(55).fill(["End", "Home"]).flat(), "End"]
        .forEach((key) => dispatchEvent(new KeyboardEvent("keydown", {key})))""")
    page.wait("location.hash === '#ask-answer'")


def test_printing_gives_every_slide_with_its_narration(emulator):
    emulator.visit("index.html#start-two")
    pdf = pdfium.PdfDocument(base64.b64decode(emulator.devtools("Page.printToPDF")["data"]))
    kinds = [thing.type for sheet in pdf for thing in sheet.get_objects()]
    assert kinds.count(pdfium.raw.FPDF_PAGEOBJ_IMAGE) == emulator.js("DECK.slides.length")
    text = "".join(sheet.get_textpage().get_text_range() for sheet in pdf)
    assert "A question comes next." in text
    assert "Full screen" not in text


@pytest.mark.parametrize("address", ["index.html", "lab.html"])
def test_a_page_has_a_language_and_shows_what_is_pressed_in_forced_colours(emulator, address):
    emulator.prefer("forced-colors", "active")
    emulator.visit(address)
    emulator.press("n")
    assert emulator.js("document.documentElement.lang") == "en"
    on, off = (
        set(emulator.all(f"[aria-pressed={state}]", "getComputedStyle(it).borderTopWidth"))
        for state in ("true", "false")
    )
    assert on and off and on.isdisjoint(off)
