"""Parameters as areas, on one scale from a small model's dots out to the whole of GPT-2."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from attnviz.illustrations.dot_field import CLEAR, DEPTH, dot_field, parameters_across, ruling
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Drawable,
    Gap,
    Rich,
    Size,
    Stroke,
    Table,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Fills, claim
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.tables.stack import CountTables

GROUPS = {
    "attention": ("w_q", "w_k", "w_v", "w_o"),
    "mlp": ("w_up", "w_down"),
    "biases": ("biases",),
    "embeddings": ("embeddings",),
}
ROLES = {"attention": "attended", "mlp": "mlp", "embeddings": "focus"}
ROLES |= {"biases": "muted", "positions": "ink"}
OURS, BLOCK, MODEL = range(3)  # the zooms: our model, a real block, a real model
ACROSS = 4  # the columns in which the real model's blocks are laid out
LINE = 62 * PX  # the height of a line of words
MARGIN = 26 * PX  # round our model
DROP = 1 / 16  # of a real matrix lies below the origin, so that close up it fills the window
SPECK = 20 * PX  # a patch that is lower than this has no room for dots


class Patch(NamedTuple):
    """A count of parameters and its rectangle, in coordinates where one parameter has area 1."""

    group: str
    amount: Table
    place: Box


def _around(boxes: Sequence[Box]) -> Box:
    left, bottom, right, top = zip(*boxes, strict=True)
    return Box(min(left), min(bottom), max(right), max(top))


def _row(
    model: CountTables, group: str, parts: Sequence[str], corner: complex, high: float, slack: float
) -> Iterator[Patch]:
    """Lay parts side by side. They share `slack` as gaps, so equal counts make equal rows."""
    left, top, gap = corner.real, corner.imag, slack / max(1, len(parts) - 1)
    for part in parts:
        right = left + float(model.parts[part].values[0, 0]) / high
        yield Patch(group, model.parts[part], Box(left, top - high, right, top))
        left = right + gap


def _small_model(model: CountTables) -> list[Patch]:
    """Lay out our model with a row for each of the `GROUPS`, to the left of the origin."""
    d = model.sizes.d_model
    patches = [
        patch
        for n, (group, parts) in enumerate(GROUPS.items())
        for patch in _row(model, group, parts, 1j * d * (2.3 - 1.2 * n), d, d / 2)
    ]
    width = max(it.place.right for it in patches)
    return [it._replace(place=_moved(it.place, -width, 1)) for it in patches]


def _real_model(model: CountTables) -> list[list[Patch]]:
    """Lay out the real model: each block in three rows, then the embeddings and the positions.

    The first block is nearest the origin.
    """
    d = model.sizes.d_model
    gap, wide, high = d / 26, 4.4 * d, 3.33 * d
    rows = [("attention", GROUPS["attention"]), ("mlp", ["w_up"]), ("mlp", ["w_down"])]
    corners = [
        complex(x * wide, y * high + d * (1 - DROP)) for x in range(ACROSS) for y in (0, 1, -1)
    ]
    blocks = [
        [
            patch
            for n, (group, parts) in enumerate(rows)
            for patch in _row(model, group, parts, corner - 1j * n * (d + gap), d, 0)
        ]
        for corner in corners
    ]
    tables, edge = list[Patch](), _around([it.place for block in blocks for it in block])
    for part in ("embeddings", "positions"):
        tables += _row(model, part, [part], complex(edge.right + d / 3, edge.top), edge.height, 0)
        edge = tables[-1].place
    return [*blocks, tables]


def _moved(place: Box, origin: complex, cell: float) -> Box:
    left, bottom, right, top = (it * cell for it in place)
    return Box(left + origin.real, bottom + origin.imag, right + origin.real, top + origin.imag)


def _tiles(
    patches: Sequence[Patch],
    origin: complex,
    key: object,
    cell: float,
    window: Box,
    *,
    moving: bool,
) -> Drawable:
    """Draw the part of each patch that is in the window, filled with dots or else ruled."""
    tiles, dots = [], []
    for group, amount, place in patches:
        whole = _moved(place, origin, cell)
        if whole.overlaps(window):
            seen = Box(*map(max, whole[:2], window[:2]), *map(min, whole[2:], window[2:]))
            role, is_speck = ROLES[group], whole.height < SPECK
            tile = shapes.Shape(
                shapes.rounded_points(seen, 0),
                fill=role if is_speck else tint(role, DEPTH),
                stroke=None if is_speck else tint(role, 0.7),
                layer=shapes.Layer.CELL,
            )
            tiles.append(claim(tile, Fills(amount, 0, cell)) if seen == whole else tile)
            seed = round(place.left + 7 * place.top)
            if not is_speck:
                where = whole, seen, cell, role
                dots.append(ruling(*where) if moving else dot_field(*where, seed))
    return [keyed(tiles, "tiles", key), keyed(dots, "ruling" if moving else "dots", key)]


@dataclass(frozen=True, eq=False)
class Parameters(Figure[Drawable]):
    """Our model beside a real one, at a `zoom` from `OURS` through `BLOCK` to `MODEL`.

    `present` is one of the same three, and says how much is drawn: our model alone, one real block
    too, or the whole real model. The parts are named only when `zoom` equals `present`.
    """

    ours: CountTables
    real: CountTables
    names: Callable[..., Rich]
    zoom: float
    present: int
    _: KW_ONLY
    shares: bool = False  # the large parts have their shares of the whole
    counted: bool = False  # a total stands under the picture, in place of the dots' legend
    moving: bool = False  # the view is, so the matrices are ruled and have no dots
    ringed: bool = False  # the first block is
    waiting: bool = False  # our model has made room for the real one, which is still to come

    def cell(self, box: Box) -> float:
        """The side of the square that stands for one parameter."""
        return self._camera(box)[1]

    def is_ruled(self, box: Box) -> bool:
        """Whether the dots of single parameters are large enough to be seen clearly."""
        return self.cell(box) > CLEAR

    def _camera(self, box: Box) -> tuple[complex, float]:
        """Where the patches' origin is on the stage at this zoom, and the side of one parameter."""
        box, real = box.inset(0, LINE), _real_model(self.real)
        small, block, model = (
            _around([it.place for it in patches])
            for patches in (_small_model(self.ours), real[0], [it for row in real for it in row])
        )
        # For each zoom, three shares of the width: what lies left of the origin, the most that
        # our model may fill, and the most that the real one may fill.
        closest = (0.76, 0.5, 0) if self.present == OURS else (0.4, 0.33, 0)
        shares = closest, (0.19, 0.15, 0.56), (0.15, 0.02, 0.84)
        origins, cells = [], []
        for (left, own, other), seen in zip(shares, (None, block, model), strict=True):
            cell = min(own * box.width / small.width, box.height / small.height)
            if seen:
                cell = min(cell, other * box.width / seen.width, box.height / seen.height)
            middle = seen.y * cell if seen else 0
            origins.append(complex(box.left + left * box.width, box.y - middle))
            cells.append(np.log(cell))
        zooms = OURS, BLOCK, MODEL
        origin, cell = np.interp(self.zoom, zooms, origins), np.interp(self.zoom, zooms, cells)
        return complex(origin), float(np.exp(cell))

    def draw(self, box: Box) -> Drawable:
        origin, cell = self._camera(box)
        window = box.inset(0, LINE).inset(-PX)
        small, beside = _small_model(self.ours), origin - 2 * MARGIN
        real = _real_model(self.real)[: (0, 1, None)[self.present]]
        tiles = partial(_tiles, cell=cell, moving=self.moving)
        drawn = [tiles(small, beside, "ours", window=window.inset(-MARGIN, 0))]
        if self.waiting:
            return drawn
        drawn += [tiles(it, origin, n, window=window) for n, it in enumerate(real)]
        if not all(window.holds(_moved(it.place, origin, cell)) for row in real for it in row):
            frame = shapes.rounded_points(window._replace(left=origin.real), 0)
            drawn.append(keyed(shapes.Shape(frame, stroke="muted", width=3), "window"))

        def where(patches: Sequence[Patch], group: str = "", at: complex = origin) -> Box:
            return _moved(_around([it.place for it in patches if group in it.group]), at, cell)

        our_box = where(small, at=beside)
        if real and not (self.counted or self.moving) and (across := parameters_across(cell)) > 1:
            under = Box(origin.real, box.bottom, origin.real + 11 * LINE, window.bottom)
            legend = self.names("each_dot", count=arithmetic.count(across**2))
            drawn.append(keyed(write(under, legend, size=Size.BODY, align="left"), "each dot"))
        if our_box.height < SPECK:
            ring = shapes.rounded_points(Box.at(our_box.x, our_box.y, 2 * SPECK, 2 * SPECK), SPECK)
            drawn.append(keyed(shapes.Shape(ring, stroke="ink"), "our place"))
        if self.present == OURS:
            rows = {group: where(small, group, beside) for group in GROUPS}
            return [drawn, self._row_names(box._replace(right=our_box.left - Gap.NORMAL), rows)]
        if self.zoom < self.present == BLOCK:
            over = box._replace(bottom=window.top)
            halves = over._replace(right=origin.real - MARGIN), over._replace(left=origin.real)
            for half, name in zip(halves, ("speck", "glimpse"), strict=True):
                if name == "glimpse" or self.zoom < BLOCK / 2:
                    drawn.append(write(half, self.names(name), size=Size.LARGE, bold=True))
        if self.zoom == self.present == BLOCK:
            rows = {group: where(real[0], group) for group in ("attention", "mlp")}
            margin = box._replace(left=where(real[0]).right + Gap.NORMAL)
            drawn += [self._row_names(margin, rows), self._width(where(real[0][:1]))]
            drawn.append(self._our_label(box, our_box))
        if self.zoom == MODEL:
            places = {part: where(real[-1], part) for part in ("embeddings", "positions")}
            places["blocks"] = where([it for block in real[:-1] for it in block])
            headings, label = self._headings(places), self._our_label(box, our_box)
            drawn += [headings, self._stamps(places["positions"])]
            if not Box.around(label).overlaps(Box.around(headings)):
                drawn.append(label)
            if self.ringed:
                drawn.append(shapes.outline(where(real[0]).inset(-8 * PX), "ink", Stroke.BOLD))
        return drawn

    def _row_names(self, margin: Box, rows: dict[str, Box]) -> Drawable:
        """Write each row's name beside it, or space the names evenly if the rows are too thin."""
        names = {"embeddings": "table", "biases": "gains" if self.ours.count.norms else "biases"}
        if self.ours.count.norms and self.ours.biases["unbiased"]:
            names["biases"] = "gains_only"
        span = _around([*rows.values()])
        places = [margin._replace(top=it.top, bottom=it.bottom) for it in rows.values()]
        if min(it.height for it in places) < 1.7 * LINE:
            margin = Box.at(margin.x, span.y, margin.width, 1.7 * LINE * len(rows))
            places = margin.rows(*[1] * len(rows), gap=0)
        return [
            write(
                place,
                self.names(names.get(group, group)),
                size=Size.LARGE,
                role="ink" if group == "biases" else ROLES[group],
                bold=True,
                lines=2,
                align="right" if margin.x < span.x else "left",
            )
            for group, place in zip(rows, places, strict=True)
        ]

    def _our_label(self, box: Box, our_box: Box) -> Drawable:
        """The name of our model, with an arrow down to it."""
        tip = np.array([our_box.x, max(our_box.top, our_box.y + SPECK) + 10 * PX, 0])
        tail = tip + np.array([-0.5, 0.6, 0])
        over = Box(box.left, tail[1], our_box.right, tail[1] + 2 * LINE)
        name = write(over, self.names("speck"), size=Size.LARGE, lines=3)
        return keyed([name, shapes.arrow(tail, tip, "ink", 4)], "speck")

    def _stamps(self, sliver: Box) -> Drawable:
        """Name the position vectors, under their thin patch."""
        under = Box(sliver.right - 8 * LINE, sliver.bottom - LINE, sliver.right, sliver.bottom)
        name = self.names("positions"), " ↑"
        return write(under, name, size=Size.BODY, bold=True, align="right")

    def _width(self, matrix: Box) -> Drawable:
        """Write a matrix's width over it, aligned left to keep clear of our model's name."""
        over = Box(matrix.left, matrix.top, matrix.left + 10 * LINE, matrix.top + LINE)
        name = self.names("across", width=self.real.sizes.d_model)
        return write(over, name, size=40, align="left")

    def _headings(self, places: dict[str, Box]) -> Drawable:
        """Write the headings of the blocks and the embeddings, with any shares of the whole."""
        blocks, table = (
            it._replace(bottom=it.top + 8 * PX, top=it.top + LINE).shrunk_to(height=LINE)
            for it in (places["blocks"], places["embeddings"])
        )
        width = max(blocks.width, 11 * LINE)
        blocks = Box.at(max(blocks.x, STAGE.left + width / 2), blocks.y, width, blocks.height)
        table = table._replace(left=max(table.left, blocks.right))
        table = table._replace(right=max(table.right, table.left + 5 * LINE))
        rooms = {"blocks": blocks, "embeddings": table}
        if self.shares:
            middle = blocks.shrunk_to(width=11 * LINE).columns(1.3, 1, gap=0)
            rooms = dict(zip(self.real.shares, [*middle, table], strict=True))
        return [
            write(
                room,
                self.names(f"map_{part}" if part in ("attention", "mlp") else part),
                [" ", self.names("share", share=self.real.shares[part])] if self.shares else "",
                size=Size.LARGE,
                role=ROLES.get(part, "ink"),
                bold=True,
            )
            for part, room in rooms.items()
        ]
