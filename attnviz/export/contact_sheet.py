"""Every slide at a glance."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from attnviz.lesson.fonts import font_file

COLUMNS = 6
WIDTH, HEIGHT = 480, 270
GAP, LABEL = 16, 30


def contact_sheet(slides: Sequence[Path], colours: Mapping[str, str]) -> Image.Image:
    rows = math.ceil(len(slides) / COLUMNS)
    size = (min(COLUMNS, len(slides)) * (WIDTH + GAP) + GAP, rows * (HEIGHT + LABEL + GAP) + GAP)
    sheet = Image.new("RGB", size, colours["rule"])
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(font_file(), 18)
    for index, path in enumerate(slides):
        row, column = divmod(index, COLUMNS)
        left, top = GAP + column * (WIDTH + GAP), GAP + row * (HEIGHT + LABEL + GAP)
        with Image.open(path) as slide:
            sheet.paste(
                slide.resize((WIDTH, HEIGHT), Image.Resampling.BOX, reducing_gap=1), (left, top)
            )
        pen.text((left, top + HEIGHT + 6), path.stem, fill=colours["ink"], font=font)
    return sheet
