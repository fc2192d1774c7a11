"""A real model from end to end, and what is read from its last token's vector on the way."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.lesson.measured.inspection import Sizes
from attnviz.notation.axes import Slots
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, Table, keyed, shapes, write
from attnviz.stage.claims import Stands, claim
from attnviz.stage.figures import Chance, Figure, Part
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import Align
from attnviz.tables.prompt import in_per_cent

CHIP, CHIPS = 200 * PX, 240 * PX  # the widths of the last token, and of the column of all
EMBEDDINGS = 220 * PX  # the width of the column of embeddings
DIAL = 330  # the width of a dial that shows a chance, in pixels
STRIP, NUMBERS = 84 * PX, 56 * PX  # the heights of the row of blocks, and of their numbers
ATTENTION, MLP = "weight", "mlp"  # the colours of a block's two parts
MOST_LINES = 10
HALO = (0.15, 36), (0.35, 22)  # the strengths and widths of the lines behind a path
CHANCES = (0, "0%"), (0.5, "50%"), (1, "100%")


def _spot(x: float, y: float) -> Array:
    return np.array([x, y, 0.0])


@dataclass(frozen=True)
class DrawnModel:
    """The drawing of a `WholeModel` or a `Stream`.

    `xs` are positions along the tokens' lines, and `ys` has the height of each token's line.
    """

    things: Drawable
    xs: list[float]
    ys: dict[int, float]
    box: Box
    attention_xs: Sequence[float] = ()  # where each block's attention crosses the lines

    def __iter__(self) -> Iterator[Drawable]:
        yield self.things


def _part_tile(box: Box, role: str, *, is_lit: bool) -> shapes.Shape:
    return shapes.tile(box, tint(role, 0.8 if is_lit else 0.3), radius=4)


def _messages(box: Box, ys: list[float]) -> Drawable:
    """An arrow from each of the lines at these heights to the last of them."""
    xs = np.linspace(box.left, box.right, len(ys) + 1)[1:-1].tolist()
    return InTurn(
        [shapes.disc(_spot(x, y), "ink", 8), shapes.arrow(_spot(x, y), _spot(x, ys[-1]), "ink")]
        for x, y in zip(xs, ys[:-1], strict=True)
    )


def _embedding(lane: Box, strength: float) -> Drawable:
    """A small column of cells, which stands for one vector."""
    cells = lane.shrunk_to(30 * PX, 0.8 * lane.height).rows(1, 1, 1, 1, gap=2 * PX)
    return [shapes.tile(it, tint("ink", strength), radius=2) for it in cells]


def _numbers(edges: list[float], y: float) -> Drawable:
    """Each block's number, or every few blocks' where there are many."""
    every = int(np.ceil(56 * PX / (edges[1] - edges[0])))
    return [
        keyed(write(Box.at((edges[n - 1] + edges[n]) / 2, y, 0.5, NUMBERS), n, size=34), "block", n)
        for n in range(every, len(edges), every)
    ]


@dataclass(frozen=True, eq=False)
class WholeModel(Figure[DrawnModel]):
    """A line for each token at `places`, from its embedding through all the blocks.

    In each block, attention is one band across all the lines and the MLP is a cell on each line.
    `lit` highlights the MLPs. `table_name` is written under the embeddings.

    A `close_up` shows only the first block, with what its attention brings to the last token. A
    `dimmed` model is the backdrop for a `path`, and keeps room for an `answer`.
    """

    chips: TokenChips
    places: Slots
    sizes: Sizes
    table_name: Content
    lit: bool = False
    close_up: bool = False
    dimmed: bool = False

    def draw(self, box: Box) -> DrawnModel:
        sizes, body = self.sizes, box._replace(bottom=box.bottom + NUMBERS)
        body = body._replace(right=body.right - CHIP * self.dimmed)
        body = body.shrunk_to(height=len(self.places) * 130 * PX)
        rows = body.rows(*[1] * len(self.places), gap=8 * PX)
        lines = {i: row for i, row in zip(self.places, rows, strict=True) if i is not None}
        model = body._replace(left=body.left + CHIPS + 0.3, right=body.right - 0.4)
        table = model._replace(right=model.left + EMBEDDINGS)
        middle = model._replace(left=table.right + 0.1)
        blocks = middle.columns(*[1] * sizes.blocks, gap=0)
        things: list[Drawable] = []
        if self.close_up:
            things += [self._block(1, model.shrunk_to(width=0.85 * model.width), lines)]
        else:
            lanes = (Box.at(table.x, it.y, 1, it.height) for it in lines.values())
            things += [_embedding(it, 0.2 if self.dimmed else 0.6) for it in lanes]
            things += [InTurn(self._block(n, it, lines) for n, it in enumerate(blocks, 1))]
            edges = [middle.left, *(it.right for it in blocks)]
            under = table._replace(bottom=body.bottom - NUMBERS, top=body.bottom)
            things += [_numbers(edges, under.y), write(under, self.table_name, size=34)]
        for place, row in zip(self.places, rows, strict=True):
            chip = row._replace(right=row.left + CHIPS).shrunk_to(height=60 * PX)
            if place is None:
                things.append(write(chip, "⋮", size=34))
                continue
            role = self.chips.roles.get(place)
            is_bold = role == LAST and not self.dimmed
            role, width = (
                (LAST, Stroke.NORMAL) if is_bold else ("faint" if self.dimmed else "muted", 2)
            )
            line = shapes.line((chip.right, row.y), (body.right, row.y), role, width)
            things += [self.chips.draw_chip(place, chip, 36), keyed(line, "stream", place)]
        xs = [body.left + CHIPS + 0.15, body.right - 0.1]
        attention_xs = [self._halves(it)[0].x for it in blocks]
        return DrawnModel(things, xs, {i: row.y for i, row in lines.items()}, box, attention_xs)

    def _halves(self, block: Box) -> list[Box]:
        shares = self.sizes.attention_parameters, self.sizes.mlp_parameters
        return block.inset(0.16 * block.width, 0).columns(*shares, gap=0.06 * block.width)

    def _block(self, number: int, box: Box, lines: dict[int, Box]) -> Drawable:
        (across, each), strength = self._halves(box), 0.14 if self.dimmed else 0.4
        band = shapes.tile(across, tint(ATTENTION, strength), radius=4)
        drawn: list[Drawable] = [keyed(band, "attention", number)]
        if self.close_up:
            drawn.append(_messages(across, [row.y for row in lines.values()]))
        for place, row in lines.items():
            cell = Box.at(each.x, row.y, each.width, (0.7 if self.close_up else 0.4) * row.height)
            paint = tint(MLP, 0.8 if self.lit else 0.8 * strength)
            drawn.append(keyed(shapes.tile(cell, paint), "mlp", number, place))
        return drawn

    def vectors(self, way: float) -> Part:
        """A dot on each line, at its token when `way` is 0 and at the far end when it is 1."""

        def draw(drawn: DrawnModel) -> Drawable:
            x = float(np.interp(way, (0, 1), drawn.xs))
            return [
                shapes.disc(_spot(x, y), self.chips.roles.get(place, "ink"), 11)
                for place, y in drawn.ys.items()
            ]

        return self.part(draw)

    def path(self, stops: Sequence[tuple[int | None, int]], role: str, words: Content = "") -> Part:
        """A glowing line through some `stops`, with `words` beside its end.

        A stop is a block, counted from 0, and the place of a token. If the block is None, the stop
        is at an end of the token's line: the left end for the first stop, and the right end for any
        other.
        """

        def draw(drawn: DrawnModel) -> Drawable:
            points = [
                _spot(
                    drawn.xs[n > 0] if block is None else drawn.attention_xs[block], drawn.ys[place]
                )
                for n, (block, place) in enumerate(stops)
            ]
            halo = [shapes.curve(points, tint(role, it), width) for it, width in HALO]
            lines = [*halo, shapes.curve(points, role, 10).set_z_index(shapes.Layer.MARK)]
            if not words:
                return lines
            x, y, _ = points[-1]
            is_last = y == min(drawn.ys.values())
            x = x if is_last else np.clip(x, drawn.xs[0] + 4, drawn.xs[1] - 4)
            place = Box.at(x - 2.15, y + (0.55 if is_last else -0.55), 3.7, 0.6)
            text = write(place, words, size=48, role=role, align="right")
            backing = shapes.tile(Box.around(text).inset(-10 * PX), "background", shapes.Layer.MARK)
            return InTurn([lines, [backing, text]])

        return self.part(draw)

    def answer(self, place: int) -> Part:
        """The chip of the token at this place, at the far end of the last line."""

        def draw(drawn: DrawnModel) -> Drawable:
            spot = Box.at(drawn.box.right - CHIP / 2, min(drawn.ys.values()), CHIP, STRIP)
            return self.chips.draw_chip(place, spot, 56)

        return self.part(draw)


@dataclass(frozen=True, eq=False)
class Stream(Figure[DrawnModel]):
    """The last token's line through the blocks, with room above it for what is read from it.

    The blocks in `lit`, which count from 1, stand out.
    """

    chips: TokenChips
    sizes: Sizes
    lit: Collection[int] = ()

    def draw(self, box: Box) -> DrawnModel:
        last, y = len(self.chips.tokens) - 1, box.bottom + NUMBERS + STRIP / 2
        start, end = box.left + CHIP + 0.3, box.right - DIAL / 2 * PX
        xs = np.linspace(start, end, self.sizes.blocks + 1).tolist()
        shares = self.sizes.attention_parameters, self.sizes.mlp_parameters
        things: list[Drawable] = [
            self.chips.draw_chip(last, Box.at(box.left + CHIP / 2, y, CHIP, STRIP), 52),
            keyed(shapes.line((box.left + CHIP, y), (end, y), LAST, Stroke.NORMAL), "stream", last),
            _numbers(xs, box.bottom + NUMBERS / 2),
        ]
        for n in range(1, len(xs)):
            width, is_lit = xs[n] - xs[n - 1], n in self.lit
            block = Box.at(xs[n] - width / 2, y, 0.8 * min(width, 2), STRIP)
            across, each = block.columns(*shares, gap=0.04 * block.width)
            things += [keyed(_part_tile(across, ATTENTION, is_lit=is_lit), "attention", n)]
            things += [keyed(_part_tile(each, MLP, is_lit=is_lit), "mlp", n, last)]
        return DrawnModel(things, xs, {last: y}, box._replace(bottom=y + STRIP / 2))

    def reading(self, favourites: Table, blocks: int, role: str = "weight") -> Part:
        """A dial for the token that the vector would predict after so many blocks."""

        def draw(drawn: DrawnModel) -> Drawable:
            x, (y,) = drawn.xs[blocks], drawn.ys.values()
            dial = Box.at(x, drawn.box.y + 0.2, DIAL * PX, DIAL * PX)
            way = shapes.arrow(_spot(x, y), _spot(x, dial.bottom - 0.1), LAST, Stroke.NORMAL)
            printed: Content = [in_per_cent(float(favourites.values[blocks, 0])), "%"]
            chance = Chance(favourites, blocks, size=DIAL, role=role, copy=blocks, printed=printed)
            return InTurn([[shapes.disc(_spot(x, y), LAST, 13), way], chance.draw(dial)])

        return self.part(draw)

    def axes(self, marks: Iterable[tuple[float, Content]] = CHANCES) -> Part:
        """A labelled horizontal line at each of these heights, which run from 0 to 1."""

        def draw(drawn: DrawnModel) -> Drawable:
            rules: list[Drawable] = []
            for chance, name in marks:
                y, left = _height(drawn, chance), drawn.xs[0]
                rules.append(shapes.line((left, y), (drawn.xs[-1], y), "rule"))
                place = Box.at(left - 1.25, y, 1.1, 0.5)
                rules.append(write(place, name, size=34, role="muted", align="right"))
            return rules

        return self.part(draw)

    def climb(self, chances: Table, blocks: range, role: str) -> Part:
        """A line graph of the chance after each of these numbers of blocks, drawn dot by dot."""

        def draw(drawn: DrawnModel) -> Drawable:
            zero = _height(drawn, 0)
            axis, steps = shapes.line((0, zero), (1, zero)), InTurn()
            spots = list(map(_spot, drawn.xs, (_height(drawn, it) for it in chances.values[:, 0])))
            for n in blocks:
                dot = tag(shapes.disc(spots[n], role, 11), entrance=growing(spots[n]))
                claim(dot, Stands(chances, n, axis, _height(drawn, 1) - zero))
                steps.append([shapes.curve(spots[n - 1 : n + 1], role, 6) if n else None, dot])
            return steps

        return self.part(draw)

    def amount(self, chances: Table, blocks: int, role: str, words: Content = "") -> Part:
        """A label over the dot after so many blocks. It gives the chance, or else `words`."""

        def draw(drawn: DrawnModel) -> Drawable:
            chance = float(chances.values[blocks, 0])
            ends_here = blocks > 0
            rises_steeply = chances.values[blocks : blocks + 2].max() > chance + 0.25
            x = drawn.xs[blocks] - (0.9 if rises_steeply else 0.72) * ends_here
            place = Box.at(x, _height(drawn, chance) + 0.42, 1.6, 0.55)
            align: Align = "right" if ends_here else "center"
            number: Content = words or [in_per_cent(chance), "%"]
            text = write(place, number, size=52, role=role, bold=True, align=align)
            backing = shapes.tile(Box.around(text).inset(-6 * PX), "background", shapes.Layer.MARK)
            return [backing, text]

        return self.part(draw)


def _height(drawn: DrawnModel, chance: float) -> float:
    return float(np.interp(chance, (0, 1), (drawn.box.bottom + 0.35, drawn.box.top - 0.75)))
