"""The deck on a web server that is slow, or that never sends some of its files."""

import base64
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pypdfium2 as pdfium
import pytest

from attnviz.lesson import load_lesson
from tests.browser.authored_deck import write_authored_deck

pytestmark = pytest.mark.browser
WHOLE_LECTURE = 141  # slides
ON_TOP = "document.elementFromPoint(innerWidth / 2, innerHeight / 2)"
LOADED = "[...document.querySelectorAll('#handout img')].filter((it) => it.naturalWidth).length"


@pytest.fixture
def serve(page):
    """Serve a folder, with a delay before each picture, and hold back files with these endings."""
    servers, released = [], threading.Event()

    def start(folder, delay=0, withheld=()):
        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                if self.path.endswith(withheld):
                    released.wait()
                time.sleep(delay * self.path.endswith(".png"))
                super().do_GET()

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        server.handle_error = lambda *arguments: None  # the browser may have hung up
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}/index.html"

    start.release = released.set
    yield start
    trouble = page.js("window.trouble ?? []")
    released.set()
    page.visit("index.html")
    for server in servers:
        server.shutdown()
        server.server_close()
    assert trouble == []


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return write_authored_deck(load_lesson(), tmp_path_factory.mktemp("lecture"), WHOLE_LECTURE)


def test_printing_at_once_gives_every_picture_and_its_number(emulator, serve, lecture):
    emulator.go(serve(lecture, delay=0.2))
    assert emulator.js(LOADED) < WHOLE_LECTURE / 2
    pdf = pdfium.PdfDocument(base64.b64decode(emulator.devtools("Page.printToPDF")["data"]))
    objects = (thing for sheet in pdf for thing in sheet.get_objects())
    sizes = [it.get_px_size() for it in objects if it.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE]
    assert sizes == [(320, 180)] * WHOLE_LECTURE
    words = " ".join(sheet.get_textpage().get_text_range() for sheet in pdf).split()
    assert [word for word in words if word.isdigit()] == [*map(str, range(1, WHOLE_LECTURE + 1))]


def test_every_picture_is_in_hand_when_the_browser_starts_to_print(page, serve, lecture):
    """No driver can print from WebKit, so this sends the event that printing starts with."""
    page.go(serve(lecture, delay=0.03))
    ready = page.js("""(dispatchEvent(new Event("beforeprint")),
        [...document.querySelectorAll("#handout img")]
            .filter((it) => it.naturalWidth || it.src.startsWith("data:")).length)""")
    assert ready == WHOLE_LECTURE
    page.wait(f"{LOADED} === arguments[0]", WHOLE_LECTURE)


def test_the_pictures_arrive_in_the_background_so_printing_need_not_wait(page, serve, lecture):
    page.go(serve(lecture))
    page.wait(f"{LOADED} === arguments[0]", WHOLE_LECTURE)


def test_a_clip_that_never_arrives_gives_way_to_its_slide(page, serve, deck):
    page.go(serve(deck, withheld=("three.mp4",)) + "#start-two")
    page.press("Right")
    page.wait(f"{ON_TOP} === still && still.currentSrc.endsWith('three.png')")
    assert page.text("#place") == "3 / 6"


def test_a_late_picture_is_described_until_it_comes_and_its_quiz_works(page, serve, deck, request):
    if request.node.callspec.params["browser"] == "webkit":
        pytest.skip("WebKit's driver stops answering while a picture is held back.")
    page.go(serve(deck, withheld=("quiz.mp4", "quiz.png")) + "#start-one")
    page.press("End", "Left")
    page.wait("byId('stand-in').checkVisibility() && choices.children.length")
    assert "Which is grass?" in page.text("#stand-in")
    assert page.js(f"{ON_TOP} !== still")
    page.press("a")
    assert page.text("#status").startswith("Your answer: red")
    serve.release()
    page.wait("byId('stand-in').hidden && still.currentSrc.endsWith('quiz.png')")
