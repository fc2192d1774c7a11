"""Text on the stage. Sizes are in pixels at 1080p."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Content, Rich, Span, plain, rich
from attnviz.stage.box import PX, Box
from attnviz.stage.palette import colour
from attnviz.stage.shapes import Layer, Paint, Shape, Uncoloured
from attnviz.stage.text.typeset import CAP_HEIGHT, LINE_PITCH, Setting, typeset, width_of

SMALLEST = 22  # text shrinks no further to fit; it is cut short or elided instead

LINE_INK = 1.2  # ems that one line needs, centred on its capitals, with its descenders
Align = Literal["left", "center", "right"]


@dataclass(eq=False)
class WholeText:
    """What the pieces of one Text have in common, for the audit and the list of a slide's texts."""

    string: str
    lacks_glyph: bool
    cell: Box | None = None  # the room that it was given


class Glyphs(Shape):
    """One span of a Text. A number knows the value that it shows."""

    def __init__(self, span: Span, outline: Array, source: WholeText, fill: Paint) -> None:
        super().__init__(outline, fill=span.role or fill, layer=Layer.TEXT)
        self.span, self.text, self.key = span, span.text, span.key
        if span.key and span.value is not None:  # a number comes from wherever it already is
            self.sources = ((span.key,),)
        self.outline = outline  # in ems, as it was typeset
        self.source = source

    @property
    def size(self) -> float:
        """One em as it is now drawn, whatever has scaled it since it was typeset."""
        return float(np.ptp(self.points[:, 1]) / np.ptp(self.outline[:, 1]))

    def _dimmed(self, rgb: Array) -> Array:
        return colour("faint")


class Text(Uncoloured):
    """Words, numbers or a formula, drawn exactly as given.

    With a `width` it is made to fit: by shrinking, by wrapping onto `lines` lines, and at the last
    by cutting the lecturer's longest words short.
    """

    def __init__(
        self,
        *content: Content,
        size: float = 30,
        role: Paint = "ink",
        bold: bool = False,
        width: float | None = None,
        height: float = np.inf,
        lines: int = 1,
        align: Align = "center",
    ) -> None:
        super().__init__()
        spans = _spans(content, bold)
        if width is None:
            setting = typeset(spans)
        else:
            spans, setting, size = _fit(spans, size, (width, height), lines, align)
        self.size = size
        self.alignment = align
        self.advance = setting.width * size * PX
        self.line_height = (CAP_HEIGHT + LINE_PITCH * (setting.lines - 1)) * size * PX
        self.source = WholeText(plain(spans), setting.lacks_glyph)
        self.pieces = [
            Glyphs(span, outline, self.source, role)
            for span, outline in zip(spans, setting.outlines, strict=True)
            if len(outline)
        ]
        self.submobjects = list(self.pieces)
        self.put(0, 0)

    @property
    def numbers(self) -> list[Glyphs]:
        return [piece for piece in self.pieces if piece.span.value is not None]

    def put(self, x: float, y: float, align: Align | None = None) -> Self:
        """Place the text by the middle of its capitals, so that neighbours' baselines line up."""
        left = x - self.advance * {"left": 0, "center": 0.5, "right": 1}[align or self.alignment]
        baseline = y + self.line_height / 2 - CAP_HEIGHT * self.size * PX
        for piece in self.pieces:
            piece.points = piece.outline * (self.size * PX) + (left, baseline, 0)
        return self

    def put_in(self, box: Box) -> Self:
        """Place in a box, which the audit then holds it to."""
        self.source.cell = box
        return self.put(
            {"left": box.left, "center": box.x, "right": box.right}[self.alignment], box.y
        )

    def paint(self, fill: Paint) -> None:
        for piece in self.pieces:
            piece.paint(fill)


def write(
    box: Box,
    *content: Content,
    size: float = 30,
    role: Paint = "ink",
    bold: bool = False,
    lines: int = 1,
    align: Align = "center",
) -> Text:
    """Text that is fitted to a box and placed in it."""
    text = Text(
        *content,
        size=size,
        role=role,
        bold=bold,
        width=box.width,
        height=box.height,
        lines=lines,
        align=align,
    )
    return text.put_in(box)


def ems(*content: Content, bold: bool = False) -> float:
    """How wide the content is on one line, in ems."""
    return width_of(_spans(content, bold))


def _spans(content: Content, bold: bool) -> Rich:
    return rich(content, bold=True) if bold else rich(content)


def _fit(
    spans: Rich, size: float, room: tuple[float, float], lines: int, align: Align
) -> tuple[Rich, Setting, float]:
    smallest = min(size, SMALLEST)
    while True:
        for trial in [*np.arange(size, smallest, -2).tolist(), smallest]:
            width, height = (length / (trial * PX) for length in room)
            most = int(np.clip(1 + (height - LINE_INK) / LINE_PITCH, 1, lines))
            if setting := _within(spans, width + 1e-6, most, align):
                return spans, setting, trial
        shorter = cut_longest_token(spans)
        if shorter == spans:
            return spans, typeset(spans), smallest  # the audit will report it
        spans = shorter


def _within(spans: Rich, room: float, lines: int, align: Align) -> Setting | None:
    natural = width_of(spans)
    if natural <= room:
        return typeset(spans)
    if lines == 1 or natural > room * lines:
        return None
    # Narrow measures are tried first, since they give lines of even length.
    even = natural / np.ceil(natural / room)
    for wrap in (min(room, even * 1.08), min(room, even * 1.25), room):
        setting = typeset(spans, round(wrap - 0.005, 2), align)
        ink = np.vstack(setting.outlines)[:, 0]
        most = lines if wrap == room else np.ceil(natural / room)
        is_inside = ink.min() > -0.1 and ink.max() < wrap + 0.1 and np.ptp(ink) <= room
        if setting.lines <= most and is_inside:
            return setting
    return None


def cut_longest_token(spans: Rich) -> Rich:
    longest = max((len(span.text) for span in spans if span.token), default=0)
    keep = min(longest - 2, int(longest * 0.85))
    if keep < 1:
        return spans
    return tuple(
        replace(span, text=span.text[:keep] + "…")
        if span.token and len(span.text) > keep + 1
        else span
        for span in spans
    )
