"""Remakes the README's pictures from the built-in lessons."""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from av.video.reformatter import Colorspace
from PIL import Image
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from attnviz.lesson import Overrides, load_lesson
from attnviz.render import Options, render_slides, render_video
from tools.editing import editing, is_idle
from tools.runs import Desk

GALLERY = Path(__file__).parents[1] / "renders" / "gallery"
SLIDES = [
    ("attention", "update", "move", "dark"),
    ("attention", "softmax", "divide", "dark"),
    ("attention", "senses", "drift", "light"),
    ("attention", "training", "found", "light"),
    ("transformer", "block", "mlp", "dark"),
    ("transformer", "mlp", "question", "dark"),
    ("gpt", "beyond", "solved", "dark"),
    ("gpt", "induction", "search", "dark"),
]
PREVIEW_SCENE, PREVIEW_BEATS = "purpose", ("swing",)
SIZE = (960, 540)
FRAME_STEP = 2
IS_LOADED = """return document.images.length && document.fonts.status === "loaded"
    && [...document.images].every((it) => it.complete)"""


def write_preview(scratch: Path) -> None:
    result = render_video(load_lesson(), scratch, Options(scenes=[PREVIEW_SCENE], quality="medium"))
    beats = [beat for beat in result.beats if beat.name in PREVIEW_BEATS]
    with av.open(scratch / result.files[0]) as video:
        milliseconds = 1000 * FRAME_STEP / float(video.streams.video[0].average_rate or 1)
        first, *rest = (
            frame.to_image(src_colorspace=Colorspace.ITU709).resize(SIZE, Image.Resampling.BOX)
            for number, frame in enumerate(video.decode(video=0))
            if number % FRAME_STEP == 0 and beats[0].start + 1 <= frame.time < beats[-1].end
        )
    options = {"duration": round(milliseconds), "loop": 0, "quality": 80, "minimize_size": True}
    first.save(GALLERY / "preview.webp", save_all=True, append_images=rest, **options)


def write_slides(scratch: Path) -> None:
    for lesson, scene, beat, theme in SLIDES:
        render_slides(load_lesson(lesson, Overrides(theme=theme)), scratch, Options(scenes=[scene]))
        (slide,) = scratch.glob(f"slides/*-{scene}-*-{beat}.png")
        Image.open(slide).resize(SIZE, Image.Resampling.BOX).save(
            GALLERY / f"{scene}.png", optimize=True
        )


def write_editor(scratch: Path) -> None:
    desk, options = Desk.fresh(scratch, 'base = "attention"'), webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-gpu"):
        options.add_argument(flag)
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with editing(desk) as editor, webdriver.Chrome(options, service) as browser:
        editor.until(is_idle, editor.post("look", chapter="scores", beat="agreement")["state"])
        size = {"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get(editor.address)
        WebDriverWait(browser, 60).until(lambda it: it.execute_script(IS_LOADED))
        shot = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
    shot.save(GALLERY / "editor.png", optimize=True)


if __name__ == "__main__":
    GALLERY.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        write_preview(Path(folder))
        write_slides(Path(folder))
        write_editor(Path(folder))
