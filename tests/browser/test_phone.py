"""The deck under a finger, and both pages on small screens."""

import pytest

from tests.lessons import MARKUP

pytestmark = pytest.mark.browser
UPRIGHT, SIDEWAYS = (390, 760), (760, 360)


@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS])
def test_a_second_tap_hurries_a_question_and_does_not_answer_it(emulator, screen):
    emulator.phone(*screen)
    emulator.visit("index.html#ask-quiz")
    emulator.wait("choices.children.length")
    place = emulator.centre("#choices button:last-child")
    emulator.visit("index.html#ask-before")
    emulator.js("void (clip.defaultPlaybackRate = 0.1)")
    emulator.touch(place)
    emulator.wait("!clip.hidden")
    emulator.touch(place)
    emulator.wait("choices.children.length")
    assert (emulator.fragment, emulator.text("#status")) == ("ask-quiz", "Tap your answer.")
    emulator.touch(place)
    emulator.wait("byId('status').textContent.startsWith('Your answer: blue')")


def test_only_a_sideways_swipe_on_an_unzoomed_slide_turns_it(emulator):
    emulator.phone(*SIDEWAYS)
    emulator.visit("index.html#start-two")
    emulator.touch((400, 300), (400, 200), (410, 100))
    emulator.touch((400, 100), (400, 200), (390, 300))
    assert emulator.fragment == "start-two"
    emulator.touch((400, 200), (300, 200), (200, 210))
    assert emulator.fragment == "start-three"
    emulator.touch((200, 200), (300, 200), (400, 210))
    assert emulator.fragment == "start-two"
    emulator.devtools("Emulation.setPageScaleFactor", pageScaleFactor=2)
    emulator.wait("room.matches('.zoomed')")
    emulator.touch((300, 100), (200, 100), (100, 100))
    assert emulator.fragment == "start-two"
    assert emulator.js("visualViewport.offsetLeft") > 0


def test_in_full_screen_hidden_buttons_take_no_taps_until_a_swipe_brings_them(emulator):
    emulator.phone(*SIDEWAYS)
    emulator.visit("index.html#start-two")
    emulator.touch(emulator.centre("#full-screen"))
    emulator.wait("document.fullscreenElement && getComputedStyle(bar).opacity === '0'")
    emulator.touch(emulator.centre("#lab"))
    emulator.wait("location.hash === '#start-three'")
    emulator.touch((400, 250), (400, 150), (400, 50))
    emulator.wait("getComputedStyle(bar).opacity === '1'")
    emulator.js("document.exitFullscreen()")


def test_upright_the_caption_and_the_question_are_readable_text(page):
    page.visit("index.html#ask-quiz")
    page.wait("choices.children.length")
    [shown] = page.js("""atSizes([[320, 568]], (d) =>
        [...d.querySelectorAll("#caption, #question, #choices span")].filter((it) => {
            const {x, y, height} = it.getBoundingClientRect();
            const size = parseFloat(d.defaultView.getComputedStyle(it).fontSize);
            return size >= 16 && height >= size && it.contains(d.elementFromPoint(x + 5, y + 5));
        }).map((it) => it.textContent))""")
    assert shown == ["Think.", "Which is grass?", "red", "green", "blue"]


def test_upright_an_own_slides_bullets_are_readable_text(emulator, attnviz, write, tmp_path):
    slide = f"slides.aims = {{ title = 'Aims', bullets = ['{MARKUP}', 'A {{query:query}}'] }}"
    lesson = write(f"scenes = ['aims']\n{slide}")
    attnviz("slides", lesson, "--format", "html", "--still", "-q", "low", "-o", "out")
    emulator.phone(*UPRIGHT)
    emulator.go((tmp_path / "out/deck/index.html").as_uri())
    readable = "it.offsetHeight >= 16 && parseFloat(getComputedStyle(it).fontSize) >= 16"
    assert emulator.all("#page li", f"{readable} && it.textContent") == [MARKUP, "A query"]
    emulator.phone(*SIDEWAYS)
    assert emulator.all("#page li", "it.checkVisibility()") == [False, False]
    emulator.visit("index.html")


@pytest.mark.parametrize("address", ["index.html#start-two", "lab.html", "lab.html#view=1"])
def test_every_control_is_on_the_screen_and_fits_a_finger(page, address):
    page.visit(address)
    unfit = page.js("""atSizes([[320, 568], [568, 320], [768, 1024], [1280, 720]], (d) =>
        [...d.querySelectorAll("button, a, label")].filter((it) => {
            const {width, height, right} = it.getBoundingClientRect();
            return width && (Math.min(width, height) < 43.9 || right > d.body.clientWidth);
        }).map((it) => it.outerHTML))""")
    assert unfit == [[]] * 4
