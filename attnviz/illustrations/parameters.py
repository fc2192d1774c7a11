"""A model's parameters as areas: the matrices of one block, and then the whole of GPT-2."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.stage import (
    PX,
    Areas,
    Box,
    Drawable,
    Gap,
    InTurn,
    Rich,
    Size,
    Stroke,
    keyed,
    shapes,
    write,
)
from attnviz.stage.figures import Figure
from attnviz.stage.widgets.areas import ROOMY, rules
from attnviz.tables.stack import CountTables

ROLES = {"w_q": "query", "w_k": "key", "w_v": "value", "w_o": "attended", "w_up": "mlp"}
ROLES |= {"w_down": "mlp", "biases": "muted", "embeddings": "focus", "positions": "muted"}
GROUPS = {
    "attention": ("w_q", "w_k", "w_v", "w_o"),
    "mlp": ("w_up", "w_down"),
    "biases": ("biases",),
    "embeddings": ("embeddings",),
}
HEADINGS = {"attention": "attended", "mlp": "mlp", "biases": "ink", "embeddings": "focus"}
LINE = 62 * PX  # the height of a line of words
NARROWEST_NAMED = 110 * PX
HALO = 30 * PX  # between a speck and the ring round it

Names = Callable[..., Rich]


def _width(model: CountTables, parts: Sequence[str]) -> float:
    """How many squares wide these parts are, when each is as high as a word's vector is long."""
    return sum(float(model.parts[it].values[0, 0]) for it in parts) / model.sizes.d_model


def _side_by_side(
    box: Box, model: CountTables, parts: Sequence[str], cell: float, gap: float, key: str
) -> list[Areas]:
    areas, left = [], box.x - (_width(model, parts) * cell + gap * (len(parts) - 1)) / 2
    for part in parts:
        room = box._replace(left=left, right=left + box.width)
        areas.append(it := Areas(room, model.parts[part], [ROLES[part]], model.sizes.d_model, cell))
        keyed(it.tiles, key, part)
        left = it.box.right + gap
    return areas


def _named(names: Names, areas: Sequence[Areas], parts: Sequence[str]) -> Drawable:
    """Each matrix with its symbol over it, if it is wide enough. W_down lies on its side."""
    drawn: list[Drawable] = [*areas]
    for it, part in zip(areas, parts, strict=True):
        over = Box.at(it.box.x, it.box.top + 0.66 * LINE, it.box.width, 1.3 * LINE)
        if part.startswith("w_") and over.width > NARROWEST_NAMED:
            name = names("turned" if part == "w_down" else f"name_{part}")
            drawn.append(write(over, name, size=Size.LARGE, role=ROLES[part]))
    return drawn


def _caption(box: Box, names: Names, model: CountTables, group: str) -> Drawable:
    name = {"embeddings": "table", "biases": "gains" if model.count.norms else "biases"}
    if model.count.norms and model.biases["unbiased"]:
        name["biases"] = "gains_only"
    top, foot = box.rows(1, 1, gap=0)
    return [
        write(top, names(name.get(group, group)), size=40, role=HEADINGS[group], bold=True),
        write(foot, model.tallies[group], size=40),
    ]


@dataclass(frozen=True, eq=False)
class OurParameters(Figure[Drawable]):
    """A model of one block, with each of the `GROUPS` in a quarter of the picture.

    Those that are `counted` have their names and their sums under them.
    """

    model: CountTables
    names: Names
    counted: Collection[str] = ()

    def cell(self, box: Box) -> float:
        """The side of the square that stands for one parameter."""
        room = self._quarters(box)[0][0]
        widest = max(_width(self.model, parts) for parts in GROUPS.values())
        height = (room.height - LINE) / self.model.sizes.d_model
        return min(height, (room.width - 3 * Gap.TIGHT) / widest)

    def is_ruled(self, box: Box) -> bool:
        return self.cell(box) > ROOMY

    def _quarters(self, box: Box) -> list[list[Box]]:
        places = [it for half in box.rows(1, 1, gap=0) for it in half.columns(1, 1, gap=Gap.WIDE)]
        return [it.rows(it.height - 1.9 * LINE, 1.8 * LINE, gap=0.1 * LINE) for it in places]

    def draw(self, box: Box) -> Drawable:
        drawn = InTurn()
        for (group, parts), (room, foot) in zip(GROUPS.items(), self._quarters(box), strict=True):
            room = room._replace(top=room.top - LINE)
            areas = _side_by_side(room, self.model, parts, self.cell(box), Gap.TIGHT, "ours")
            caption = _caption(foot, self.names, self.model, group)
            drawn.append(
                [_named(self.names, areas, parts), caption if group in self.counted else None]
            )
        return drawn


@dataclass(frozen=True, eq=False)
class RealBlock(Figure[Drawable]):
    """All of our model, beside a block of a real one on the same scale.

    At a `zoom` of 0 ours fills its side of the picture, and at 1 the whole real block is in view.
    Once that is `counted`, it has its sums beside it.
    """

    real: CountTables
    ours: CountTables
    names: Names
    zoom: float
    counted: bool = False
    pointed: bool = False

    def draw(self, box: Box) -> Drawable:
        left, window, right = box.columns(1, 1.7, 1.1, gap=Gap.TIGHT)
        margin = HALO * self.zoom  # room for the ring
        left = left._replace(left=left.left + margin, right=left.right - 2 * margin)
        d, side = self.ours.sizes.d_model, self.real.sizes.d_model
        widest = max(_width(self.ours, parts) for parts in GROUPS.values())
        near = min(left.width / widest, (left.height - 4 * LINE) / len(GROUPS) / d)
        far = min(near, window.height / 3.1 / side, window.width / 4.1 / side)
        cell = near * (far / near) ** self.zoom

        ours = []
        floors = left.shrunk_to(height=len(GROUPS) * d * cell).rows(*[1] * len(GROUPS), gap=0)
        for floor, parts in zip(floors, GROUPS.values(), strict=True):
            floor = floor._replace(left=floor.right - _width(self.ours, parts) * cell)
            ours.append(_side_by_side(floor.inset(-PX), self.ours, parts, cell, 0, "ours"))
        speck = Box.around(ours)
        ring = speck.inset(-HALO * self.zoom)
        over = left._replace(bottom=ring.top, top=ring.top + 2 * LINE - Gap.TIGHT)
        name = write(
            over.inset(Gap.NORMAL, 0), self.names("speck"), size=Size.LARGE, lines=2, align="right"
        )
        tip = np.array([ring.left - Gap.TIGHT / 2, left.y, 0])
        has_arrow = self.pointed and tip[0] > left.x + Gap.NORMAL
        arrow: Drawable = (
            shapes.arrow(left.centre, tip, "ink", Stroke.NORMAL) if has_arrow else None
        )

        heading, _, rest = right.inset(Gap.TIGHT, 0).rows(1, 0.5, 1.5, gap=0)
        notes = [
            _caption(place.shrunk_to(height=2 * LINE), self.names, self.real, group)
            for place, group in ((heading, "attention"), (rest.rows(2, 1, gap=0)[0], "mlp"))
        ]
        title = write(right, self.names("real_block"), size=Size.LARGE, bold=True, lines=2)
        if speck.height < LINE / 2:
            arrow = [arrow, shapes.Shape(shapes.rounded_points(ring, HALO), stroke="faint")]
        return [ours, name, arrow, self._matrices(window, cell), notes if self.counted else title]

    def _matrices(self, window: Box, cell: float) -> Drawable:
        """The real block in three rows, as much of it as can be seen through the window."""
        side, drawn = self.real.sizes.d_model * cell, list[Drawable]()
        for row, parts in enumerate((GROUPS["attention"], ["w_up"], ["w_down"])):
            left, y = window.left, window.y + (1 - row) * 1.03 * side
            for part in parts:
                width = _width(self.real, [part]) * cell
                whole = Box.at(left + width / 2, y, width, side)
                left = whole.right + 0.01 * side
                seen = whole._replace(
                    right=min(whole.right, window.right),
                    bottom=max(whole.bottom, window.bottom),
                    top=min(whole.top, window.top),
                )
                if seen == whole:
                    drawn += _side_by_side(whole.inset(-PX), self.real, [part], cell, 0, "real")
                elif seen.width > 0 and seen.height > 0:
                    drawn += [shapes.tile(seen, ROLES[part], radius=0), rules(seen, cell)]
        return drawn


@dataclass(frozen=True, eq=False)
class RealModel(Figure[Drawable]):
    """Each block as one floor of a tower, with the embeddings and positions beside the tower.

    `stage` is 0 for the first block, 1 for all, 2 with the embeddings, and 3 with the shares.
    `ringed` is "positions", "embeddings", "blocks" or "block".
    """

    real: CountTables
    names: Names
    stage: int = 3
    ringed: str = ""

    def draw(self, box: Box) -> Drawable:
        real, (top, body) = self.real, box.rows(2 * LINE, box.height - 2 * LINE, gap=Gap.TIGHT)
        block, count = [*GROUPS["attention"], *GROUPS["mlp"], "biases"], real.sizes.blocks
        across = _width(real, block) + _width(real, ["embeddings", "positions"]) / count
        height = count * real.sizes.d_model
        cell = min(body.height / height, (body.width - 2 * Gap.NORMAL) / across)
        body = body.shrunk_to(across * cell + 2 * Gap.NORMAL, height * cell)
        tower = body._replace(right=body.left + _width(real, block) * cell)
        floors = [
            _side_by_side(floor.inset(0, -PX), real, block, cell, 0, f"real{n or ''}")
            for n, floor in enumerate(tower.rows(*[1] * count, gap=0))
        ]
        for n, floor in enumerate(floors):
            for areas, part in zip(floor, block, strict=True):
                areas.tiles[0].paint("attended" if part in GROUPS["attention"] else ROLES[part])
                keyed(areas.tiles, f"real{n or ''}", part, made_from=("real", part))
        beside, tables = tower, {}
        for part in ("embeddings", "positions"):
            room = body._replace(left=beside.right + Gap.NORMAL, right=body.right + PX)
            tables[part] = Areas(room, real.parts[part], [ROLES[part]], height, cell)
            beside = tables[part].box
            keyed(tables[part].tiles, "table of", part)
        places = {part: it.box for part, it in tables.items()}
        places |= {"blocks": tower, "block": Box.around(floors[count // 2])}
        places |= {"attention": Box.around(floors[0][:4]), "mlp": Box.around(floors[0][4:6])}
        top = top._replace(bottom=body.top + Gap.TIGHT, top=body.top + Gap.TIGHT + top.height)
        stages: list[Drawable] = [
            floors[0],
            InTurn(floors[1:]) if self.stage == 1 else floors[1:],
            [*tables.values(), self._headings(top, places, 0)],
            self._headings(top, places, 1),
        ]
        ring = self.ringed and places[self.ringed].inset(-Gap.TIGHT / 2)
        marked = keyed(shapes.outline(ring, "ink", Stroke.NORMAL), "ring") if ring else None
        return [stages[: self.stage + 1], marked]

    def _headings(self, band: Box, places: dict[str, Box], line: int) -> Drawable:
        """Over each large part: its name on line 0, or its share of the whole on line 1."""
        row, texts = band.rows(1, 1, gap=0)[1 - line], InTurn()
        for part, share in self.real.shares.items():
            place = row._replace(left=places[part].left, right=places[part].right).inset(-0.15, 0)
            name = self.names(part if part == "embeddings" else f"map_{part}")
            words = self.names("share", share=share) if line else name
            text = write(place, words, size=(40, 52)[line], role=HEADINGS[part], bold=True)
            texts.append(keyed(text, "heading", part, line))
        return texts
