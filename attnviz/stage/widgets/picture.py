"""A PNG, JPEG or SVG file on the stage, as a rectangle that is painted with it."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import typst
from PIL import Image
from scipy.ndimage import binary_dilation

from attnviz.errors import InputError
from attnviz.lesson.look.fonts import fonts
from attnviz.lesson.look.theme import BLACK, WHITE, contrast
from attnviz.lesson.model import Picture
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.marks import tag
from attnviz.stage.palette import THEME, colour
from attnviz.stage.shapes import Layer, Shape, polygon_points, tile
from attnviz.stage.widgets.svg_labels import with_plain_labels

DETAIL = 2  # its pixels to each of the frame's at 1080p, so that 4K and print are sharp
MARGIN = 22 * PX  # of the card behind it
LEAST_CONTRAST = 2.0
# Typst reads all three formats, turns a photograph as its camera says, and sets an SVG's text.
_PAGE = b"""
#let (width, height) = json(bytes(sys.inputs.room)).map(length => length * 1pt)
#let (svg, path) = (sys.inputs.svg, sys.inputs.file)
#let file = if svg == "" { read(path, encoding: none) } else { bytes(svg) }
// Typst remembers an SVG by its bytes, so these must change when a picture that it links to does.
#let file = file + bytes("<!--" + sys.inputs.digest + "-->")
#set text(font: sys.inputs.font)
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#context {
  let size = measure(image(file))
  let scale = calc.min(width / size.width, height / size.height)
  image(file, width: size.width * scale, height: size.height * scale, fit: "stretch")
}
"""


def picture(box: Box, file: Picture) -> Drawable:
    """Draw a picture as large as fits, on a card if it would be lost against the background."""
    png = _as_png(file, box)
    image = Image.open(BytesIO(png)).convert("RGBA")
    needs_card = _is_lost(image)
    room = box.inset(MARGIN) if needs_card else box
    scale = min(room.width / image.width, room.height / image.height)
    left, bottom, right, top = place = room.shrunk_to(image.width * scale, image.height * scale)
    corners = polygon_points([(left, top), (right, top), (right, bottom), (left, bottom)])
    painted = tag(Shape(corners, fill="rule", layer=Layer.CELL), image=png, key=file.digest)
    paper = WHITE if THEME.get().is_dark else BLACK
    return [tile(place.inset(-MARGIN), paper, Layer.PANEL, 14) if needs_card else None, painted]


def _as_png(file: Picture, box: Box) -> bytes:
    path = Path(file.path)
    theme, room = THEME.get(), [box.width / PX, box.height / PX]
    compiler = typst.Compiler(root=path.parent, font_paths=fonts(theme.font_folder))
    inputs = {"file": f"/{path.name}", "room": json.dumps(room), "font": theme.font}
    inputs |= {"svg": with_plain_labels(path), "digest": file.digest}
    try:
        png = compiler.compile(input=_PAGE, format="png", ppi=72.0 * DETAIL, sys_inputs=inputs)
    except typst.TypstError as error:
        raise InputError(
            f"{path} is not a PNG, JPEG or SVG picture that can be read: {error.message}."
        ) from error
    assert isinstance(png, bytes)
    return png


def _is_lost(image: Image.Image) -> bool:
    """Whether much of what borders on its transparent parts is too like the background."""
    pixels = np.asarray(image)[1:-1, 1:-1] / 255
    solid = pixels[..., 3] > 0.5
    edge = pixels[solid & binary_dilation(~solid), :3]
    sample = edge[:: 1 + len(edge) // 500]
    lost = sum(contrast(rgb, colour("background")) < LEAST_CONTRAST for rgb in sample)
    return lost > len(sample) / 4
