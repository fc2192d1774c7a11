"""A whole translator: the encoder's stack of blocks, and the decoder's, which reads its output."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Rich,
    Stroke,
    keyed,
    shapes,
    write,
)
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.stage.widgets import wires

PLUS = 22 * PX  # the radius of a plus sign on a stream
RISE, TILE = 104 * PX, 88 * PX  # how far a branch runs above its stream, and its tile's height
# Each part's name and role, and where it starts and ends, as shares of the width.
ENCODER = (("own", "attended", 0.2, 0.41), ("map_mlp", "mlp", 0.43, 0.555))
DECODER = (
    ("own", "attended", 0.2, 0.41),
    ("crossing", "query", 0.45, 0.735),
    ("map_mlp", "mlp", 0.755, 0.875),
)


@dataclass(frozen=True, eq=False)
class Translator(Figure[Drawable]):
    """A diagram of the encoder's stack of blocks over the decoder's.

    `shown` lists what to light: "encoder", "decoder", and "bridge" for the arrows between them.
    Until the decoder is lit, it is dimmed.
    """

    names: Callable[..., Rich]
    sentences: tuple[Content, Content]
    shown: Collection[str]

    def draw(self, box: Box) -> Drawable:
        upper, lower = box.inset(0, 0.2).rows(1, 1, gap=0.75)
        high, low = (it.bottom + 2 * PLUS for it in (upper, lower))
        end = Box.at(_x(box, 0.955), low, 0.085 * box.width, 1.0)
        decoder = [
            self._stack(lower, "decoder", self.sentences[1], DECODER, end.left - Gap.TIGHT),
            write(end, self.names("map_next"), size=48, role="weight", lines=2),
        ]
        drawn = [shapes.dim(keyed(decoder, "decoder"), dimmed="decoder" not in self.shown)]
        exit_ = _x(box, 0.6)
        if "encoder" in self.shown:
            drawn += [
                keyed(self._stack(upper, "encoder", self.sentences[0], ENCODER, exit_), "encoder")
            ]
        if "bridge" in self.shown:
            xs, top = (_x(box, 0.635), _x(box, 0.665)), low + RISE + TILE / 2
            arrows = [
                shapes.curved_arrow(_down((exit_, high), (x, top)), role, Stroke.BOLD)
                for x, role in zip(xs, ("key", "value"), strict=True)
            ]
            beside = Box(xs[1] + Gap.NORMAL, lower.top - 0.2, box.right, upper.bottom)
            handed = write(beside, self.names("handed"), size=52, align="left")
            drawn += [InTurn([arrows, handed]), shapes.disc(np.array([exit_, high, 0]), "ink", 12)]
        return drawn

    def _stack(
        self,
        box: Box,
        name: str,
        sentence: Content,
        parts: tuple[tuple[str, str, float, float], ...],
        end: float,
    ) -> Drawable:
        """Draw a sentence's stream past a stack of blocks, as far as `end`."""
        y = box.bottom + 2 * PLUS
        frame = Box(_x(box, parts[0][2]) - 0.2, box.bottom, _x(box, parts[-1][3]), y + RISE + TILE)
        heading = frame._replace(bottom=frame.top, top=frame.top + 0.6, right=_x(box, 0.55))
        start = Box(box.left, y + 0.15, frame.left - Gap.NORMAL, frame.top)
        return [
            write(heading, self.names(name), size=48, bold=True, align="left"),
            write(start, sentence, size=48, lines=3),
            [_block_outline(frame, depth) for depth in (2, 1, 0)],
            wires.stream((box.left, y), (end, y), followed=name == "decoder"),
            [
                _branch(_x(box, left), _x(box, right), y, self.names(part), role)
                for part, role, left, right in parts
            ],
        ]


def _x(box: Box, share: float) -> float:
    return box.left + share * box.width


def _down(start: tuple[float, float], end: tuple[float, float]) -> np.ndarray:
    """The points of a wire that runs level, and then straight down."""
    corner = wires.bend(start, (end[0], start[1]), end)
    return np.vstack([corner[:-2], np.linspace(corner[-2], corner[-1], 60)])


def _branch(left: float, right: float, y: float, name: Content, role: str) -> Drawable:
    """A part that reads the stream at the left, and adds its edit to it at the right."""
    high, x = y + RISE, right - 1.6 * PLUS
    tile = Box(left + 22 * PX, high - TILE / 2, x - 22 * PX, high + TILE / 2)
    return [
        shapes.disc(np.array([left, y, 0]), role, 8),
        shapes.curve(wires.bend((left, y), (left, high), (tile.left, high)), role, 4),
        wires.framed(tile, tint(role, 0.12), role, width=3),
        write(tile.inset(14 * PX, 2 * PX), name, size=40, role=role),
        wires.into_plus(wires.bend((tile.right, high), (x, high), (x, y)), role, PLUS, 4),
    ]


def _block_outline(box: Box, depth: int) -> Drawable:
    """One block of a stack. Those that lie deeper show only at the edge."""
    points = shapes.rounded_points(box, 16 * PX) + np.array([1, -1, 0]) * depth * 11 * PX
    edge = tint("muted", 0.7 - 0.2 * depth)
    return shapes.Shape(points, fill="background", stroke=edge, layer=shapes.Layer.PANEL)
