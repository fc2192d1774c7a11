"""The chances of every token in a vocabulary: lined up from the likeliest, and laid end to end."""

from dataclasses import KW_ONLY, dataclass
from itertools import accumulate, pairwise

import numpy as np

from attnviz.illustrations.token_row import chip_colours
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Size,
    Stroke,
    Table,
    Text,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage.claims import Rises, Spans, Takes, claim
from attnviz.stage.figures import Extent, Figure, Part
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import ems
from attnviz.tables.sampling import Cut, percentage

TAIL = "tail"  # the colour of tokens outside the best few
NAMED = 4  # how many of the tokens in a `LineUp` are named
LINE = 64 * PX  # the height of a line of words
THIN = 6 * PX  # a narrower slice of a strip is not drawn by itself


def _chip_width(label: Content, size: float) -> float:
    return max(1.2, ems(label) + 0.5) * size * PX


def _chip(box: Box, label: Content, size: float) -> Drawable:
    """A token on a tile, so that even a lone mark of punctuation is seen to be one."""
    corners = shapes.rounded_points(box, 0.2 * size * PX)
    fill, edge = chip_colours()
    tile = shapes.Shape(corners, fill=fill, stroke=edge)
    return [tile, write(box.inset(0.2 * size * PX, 0), label, size=size)]


@dataclass(frozen=True, eq=False)
class TokenChances(Figure[Drawable]):
    """A few tokens, each with a bar for its chance, on a scale from 0 to 1."""

    chances: Table

    def draw(self, box: Box) -> Drawable:
        count, drawn = self.chances.rows.length, InTurn()
        for i, row in enumerate(box.shrunk_to(10, 0.8 * count).rows(*[1] * count, gap=Gap.TIGHT)):
            name, track, spare = row.columns(1, 2.4, 0.7, gap=Gap.NORMAL)
            scale = track.width
            bar = track._replace(right=track.left + scale * self.chances.values[i, 0])
            axis = shapes.line(track[:2], (track.left, track.top))
            tile = tag(shapes.tile(bar, "weight"), entrance=growing(axis.get_center()))
            number = percentage(self.chances, i)
            word = self.chances.rows.labels[i]
            width = min(name.width, _chip_width(word, 48))
            label = _chip(name._replace(left=name.right - width), word, 48)
            amount = write(spare, number, size=Size.LARGE, role="weight", align="left")
            whole = shapes.tile(track, tint("weight", 0.1), shapes.Layer.PANEL)
            drawn.append([label, whole, claim(tile, Spans(self.chances, i, axis, scale)), amount])
        return drawn

    @property
    def favourite(self) -> Part:
        """The name of the first token."""
        return Part(lambda drawn: drawn[0][0][1], self)


@dataclass(frozen=True, eq=False)
class LineUp(Figure[Drawable]):
    """A bar for each of the likeliest tokens. Those beyond the cut have the colour `beyond`.

    `more` is a note about the tokens that are not drawn. With `cut_name`, a named line marks the
    cut. `shared` is the same cut with all the chance shared among the kept tokens. If it is given,
    each printed chance is followed by its new value.
    """

    cut: Cut
    more: Content
    beyond: str = "weight"
    cut_name: Content = ""
    shared: Cut | None = None

    def draw(self, box: Box) -> Drawable:
        chances, kept = self.cut.chances, self.cut.kept
        count, scale = chances.rows.length, (box.height - 0.3) / chances.values.max()
        axis, pitch = shapes.line(box[:2], (box.right, box.bottom)), box.width / count
        drawn: list[Drawable] = [axis]
        for i, chance in enumerate(chances.values[:, 0]):
            left = box.left + i * pitch
            bar = Box(left, box.bottom, left + 0.8 * pitch, box.bottom + scale * chance)
            tile = shapes.tile(bar, "weight" if i < kept else self.beyond, radius=2)
            drawn.append(claim(keyed(tile, "lined up", i), Rises(chances, i, axis, scale)))
        floor = box.bottom + Gap.TIGHT
        for i in reversed(range(min(NAMED, count))):  # each name stands above the next one's
            top = box.bottom + scale * chances.values[i, 0]
            y, x = max(top, floor + 0.2), box.left + (i + 1) * pitch + 0.1
            if y + 0.2 <= box.top:
                drawn.append(self._name(i, Box(x, y - 0.2, x + 4.4, y + 0.2)))
                floor = y + 0.26
        edge, note = box.left + (kept - 0.1) * pitch, box.rows(1, 1, 1, 1)
        if self.cut_name:
            drawn += [shapes.line((edge, box.bottom), (edge, note[2].top), "ink", Stroke.THIN)]
            x = min(max(edge, box.left + 6), box.right - 2)
            drawn += [write(Box.at(x, note[1].y, 4, LINE), self.cut_name, size=Size.LARGE)]
        corner = note[3]._replace(left=box.x + 1, bottom=note[3].y, top=note[3].y + LINE)
        role = "muted" if self.cut_name else self.beyond
        return [drawn, write(corner, self.more, size=Size.LARGE, role=role, align="right")]

    def _name(self, i: int, box: Box) -> Drawable:
        label, number = self.cut.chances.rows.labels[i], [percentage(self.cut.chances, i)]
        if self.shared and i < self.shared.kept:
            number.append(rich(" → ", percentage(self.shared.chances, i), role="weight"))
        chip = box._replace(right=box.left + min(box.width / 2, _chip_width(label, 36)))
        rest = box._replace(left=chip.right + Gap.TIGHT)
        return [_chip(chip, label, 36), write(rest, *number, size=36, align="left")]


@dataclass(frozen=True, eq=False)
class ChanceBar(Figure[Drawable]):
    """The chances of all the tokens as one bar, with the likeliest on the left.

    `notes` go under its two ends. The left is for the tokens that are kept, and the right for the
    others.
    """

    cut: Cut
    name: str
    notes: tuple[Content, Content] = ("", "")
    _: KW_ONLY
    beyond: str = "rule"

    def extent(self, room: Box) -> Extent:
        return Extent(height=1.55)

    def draw(self, box: Box) -> Drawable:
        (bar, under), cut = box.rows(1.6, 1, gap=0.06), self.cut
        edge = bar.left + bar.width * cut.shares.values[0, 0]
        halves = (bar._replace(right=edge), "weight"), (bar._replace(left=edge), self.beyond)
        drawn: list[Drawable] = []
        for n, (half, role) in enumerate(halves):
            tile = claim(shapes.tile(half, role, radius=0), Takes(cut.shares, n, bar.width, 0))
            drawn.append(keyed(tile, "strip", self.name, n))
        edges = accumulate(bar.width * cut.chances.values[:, 0], initial=bar.left)
        slices = [(left, right) for left, right in pairwise(edges) if right - left > THIN]
        if len(slices) < cut.size:  # the others are too thin to tell apart, and are hatched
            start = slices[-1][1] if slices else bar.left
            hatch = np.arange(bar.right - THIN, start + PX, -THIN).tolist()
            starts, ends = ([(x, y) for x in hatch] for y in (bar.bottom, bar.top))
            drawn.append(shapes.segments(starts, ends, "background", 1.5) if hatch else None)
        for i, (left, right) in enumerate(slices):
            if right < bar.right - PX:
                gap = shapes.line((right, bar.bottom), (right, bar.top), "background", 1.5)
                drawn.append(keyed(gap, "slice", self.name, i))
            label = cut.chances.rows.labels[i]
            width = _chip_width(label, 44)
            if i < cut.kept and width + 0.1 < right - left:
                word = _chip(Box.at((left + right) / 2, bar.y, width, LINE), label, 44)
                drawn.append(keyed(word, "slice's token", self.name, i))
        left_note, right_note = under.columns(1, 1) if self.notes[1] else (under, under)
        role = "muted" if self.beyond == "rule" else self.beyond
        return [
            drawn,
            write(left_note, self.notes[0], size=Size.LARGE, role="weight", align="left"),
            write(right_note, self.notes[1], size=Size.LARGE, role=role, align="right"),
        ]

    def mark(self, share: Table, name: Content = "") -> Part:
        """A line across the bar, at a share of its length."""

        def draw(drawn: list[list[Drawable]]) -> Drawable:
            bar = Box.around(drawn[0][:2])
            x = bar.left + bar.width * share.values[0, 0]
            line = shapes.line((x, bar.bottom - 0.04), (x, bar.top + 0.12), "ink", Stroke.NORMAL)
            edging = shapes.line((x, bar.bottom), (x, bar.top), "background", 3 * Stroke.NORMAL)
            label = Text(name, size=40, bold=True, width=2.4)
            middle = np.clip(x, bar.left + label.advance / 2, bar.right - label.advance / 2)
            return [edging, line, label.put(middle, bar.top + 0.36)]

        return Part(draw, self)
