"""A list of points, all in the largest size at which they fit."""

from collections.abc import Sequence

import numpy as np

from attnviz.notation.direction import runs_right_to_left
from attnviz.notation.rich import Rich
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.shapes import disc
from attnviz.stage.text.text import SMALLEST, Align, Text
from attnviz.stage.text.typeset import CAP_HEIGHT

SIZES = (60, 54, 48, 42, 36, 30, 26, SMALLEST)
INDENT, LEAST_GAP, WIDEST_GAP = 1.0, 0.95, 1.5  # ems
MOST_LINES = 12


def bullets(box: Box, points: Sequence[Rich]) -> list[tuple[Drawable, Text]]:
    """Draw a list as one block in the middle of the box, with a dot before each point."""
    if not points:
        return []
    align: Align = "right" if runs_right_to_left(points[0]) else "left"
    for size in SIZES:
        em = size * PX
        width = box.width - INDENT * em
        texts = [Text(it, size=size, width=width, lines=MOST_LINES, align=align) for it in points]
        heights = [max(text.line_height, _ink(text) - CAP_HEIGHT * em / 2) for text in texts]
        gap = (box.height - sum(heights)) / (len(texts) + 0.5)
        is_airy = size <= 48 or all(text.line_height < em for text in texts)
        if gap >= LEAST_GAP * em and is_airy and all(text.size == size for text in texts):
            break
    gap = float(np.clip(gap, LEAST_GAP * em, WIDEST_GAP * em))
    wide = min(box.width, INDENT * em + max(text.advance for text in texts))
    block = Box.at(box.x, box.y, wide, sum(heights) + gap * (len(texts) - 1))
    edge, inwards = (block.left, em) if align == "left" else (block.right, -em)
    placed: list[tuple[Drawable, Text]] = []
    top = block.top
    for text, height in zip(texts, heights, strict=True):
        y = top - height / 2
        first_line = y + (text.line_height - CAP_HEIGHT * em) / 2
        dot = disc(np.array([edge + 0.2 * inwards, first_line, 0]), "muted", 0.15 * size)
        placed.append((dot, text.put_in(box).put(edge + INDENT * inwards, y)))
        top -= height + gap
    return placed


def _ink(text: Text) -> float:
    """The height of a text as it is drawn, which for a fraction is more than a line."""
    return Box.around(text).height if text.pieces else 0.0
