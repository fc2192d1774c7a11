"""Every slide at a glance."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from attnviz.export.slide import Slide
from attnviz.lesson.fonts import default_font_file
from attnviz.lesson.model import Lesson

COLUMNS = 6
WIDTH, HEIGHT = 480, 270
GAP, LABEL = 16, 30


def write_contact_sheet(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    colours = lesson.theme.colours
    rows = math.ceil(len(slides) / COLUMNS)
    size = (min(COLUMNS, len(slides)) * (WIDTH + GAP) + GAP, rows * (HEIGHT + LABEL + GAP) + GAP)
    sheet = Image.new("RGB", size, colours["rule"])
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(default_font_file(), 18)
    for index, path in enumerate(slide.picture() for slide in slides):
        row, column = divmod(index, COLUMNS)
        left, top = GAP + column * (WIDTH + GAP), GAP + row * (HEIGHT + LABEL + GAP)
        with Image.open(path) as slide:
            sheet.paste(
                slide.resize((WIDTH, HEIGHT), Image.Resampling.BOX, reducing_gap=1), (left, top)
            )
        pen.text((left, top + HEIGHT + 6), path.stem, fill=colours["ink"], font=font)
    sheet.save(target, compress_level=3)
