"""Remakes the README's pictures from the built-in lesson."""

from pathlib import Path
from tempfile import TemporaryDirectory

import av
from av.video.reformatter import Colorspace
from PIL import Image

from attnviz.lesson import Overrides, load_lesson
from attnviz.render import Options, render_slides, render_video

GALLERY = Path(__file__).parents[1] / "renders" / "gallery"
SLIDES = [
    ("purpose", "match", "dark"),
    ("softmax", "row", "dark"),
    ("senses", "drift", "light"),
    ("training", "descend", "light"),
    ("mixing", "between", "dark"),
    ("pronoun", "third", "dark"),
]
PREVIEW_SCENE, PREVIEW_BEATS = "purpose", ("swing",)
SIZE = (960, 540)
FRAME_STEP = 2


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
    for scene, beat, theme in SLIDES:
        render_slides(
            load_lesson("attention", Overrides(theme=theme)), scratch, Options(scenes=[scene])
        )
        (slide,) = scratch.glob(f"slides/*-{scene}-*-{beat}.png")
        Image.open(slide).resize(SIZE, Image.Resampling.BOX).save(
            GALLERY / f"{scene}.png", optimize=True
        )


if __name__ == "__main__":
    GALLERY.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        write_preview(Path(folder))
        write_slides(Path(folder))
