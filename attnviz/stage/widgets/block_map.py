"""The map of a block: a stream for each word, which attention and the MLP read and add to."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Paint, Shape, arrow, curve, dim, disc, outline, tile
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.block_stops import kind_of, stops_in
from attnviz.stage.widgets.grid import ellipsis
from attnviz.stage.widgets.vector_card import VectorCard
from attnviz.stage.widgets.wires import (
    BOLD_WIRES,
    TILE_CORNER,
    bend,
    bundle,
    framed,
    into_plus,
    stream,
    sweep,
)

BRANCHES = {"attention": ("fork 1", "add 1"), "mlp": ("fork 2", "add 2")}
ROLES = {"attention": "attended", "projection": "attended", "mlp": "mlp"}
PITCHES = (104 * PX, 190 * PX)  # from one word's stream to the next: the least and the most
LONE_PITCH = 380 * PX  # the height of a map that has just one stream
HEADING = 60 * PX
LARGEST_NAME = 56  # pixels, so that a long name and a short one are written alike
THINNEST = 1.5  # pixels, for a way with no weight


class Lane(NamedTuple):
    """Where a word's stream and its branches are, across the map, and how thick a part is."""

    stream: float
    branch: float
    thickness: float


class BlockMap:
    """The map of a block, with every word's stream, or in a tall box only the followed word's.

    `names` is `self.label`. `norm` is "pre", "post", or "none" for a sketch with no fittings and no
    room for vectors. `lit` is one of `PARTS`, to be ringed. The kinds of stop in `without`, such as
    "rest" or "norm", are left out. In a wide map the parts and plus signs stay where they are, so
    that it looks the same in every chapter. Its layers are `words`, `streams`,
    `parts["attention"]`, `parts["mlp"]`, `fittings`, `ending`. Unless it is `causal`, attention's
    wires also lead from later words to earlier ones.
    """

    PARTS = ("attention", "projection", "add", "norm", "mlp", "block", "next")

    def __init__(
        self,
        box: Box,
        names: Callable[[str], Rich],
        words: Axis,
        norm: str,
        lit: str = "",
        *,
        without: Collection[str] = (),
        causal: bool = True,
    ) -> None:
        if lit and lit not in self.PARTS:
            raise ValueError(f"The map has no part “{lit}”. It has {', '.join(self.PARTS)}.")
        self.box, self._names, self._lit, self._causal = box, names, lit, causal
        self._wide = box.width > box.height
        self._follow = words.length - 1 if words.followed is None else words.followed
        self._zoom = 1.6 if self._wide and words.length == 1 else 1.0  # of lines, signs and names
        self._sign = (20 if self._zoom > 1 else 17) * self._zoom * PX
        self._stops = stops_in(box, norm, without)
        self._lanes, gaps = self._laned(words)
        self.shown = list(self._lanes)
        self.words = [[self._word(words, i) for i in self.shown], gaps]
        self.streams = [self._stream(i) for i in self.shown]
        self.parts = {part: self._part(part) for part in BRANCHES}
        self.fittings = {
            stop: [self._tile(stop, i) for i in self._passing(stop)]
            for stop in self._stops
            if kind_of(stop) in ("norm", "projection")
        }
        self.ending = [self._tip(), self._tile("next", self._follow)]
        self.rings = [keyed(ring, "map ring", n) for n, ring in enumerate(self.rings_round(lit))]

    def __iter__(self) -> Iterator[Drawable]:
        parts, fittings = list(self.parts.values()), list(self.fittings.values())
        return iter([self.words, self.streams, parts, fittings, self.ending, self.rings])

    def place(self, stop: str, i: int | None = None) -> Box:
        """Where a stop, such as "mlp" or "rest 1", is for a word: by default the followed one."""
        lane, span = self._lanes[self._follow if i is None else i], self._stops[stop]
        if kind_of(stop) in ("add", "fork"):
            x, y, _ = self._spot(span, lane.stream)
            return Box.at(x, y, 2 * self._sign, 2 * self._sign)
        if self._wide:
            tall = {"rest": 1.75, "word": 1.25, "next": 2 / self._zoom}.get(kind_of(stop), 1)
            y = lane.branch if self._is_on_branch(stop) else lane.stream
            return Box.at(span.x, y, span.width, tall * lane.thickness)
        if self._is_on_branch(stop):
            return Box.at(
                lane.branch, span.y, lane.thickness * (1 if stop in BRANCHES else 0.6), span.height
            )
        return (
            span if stop in ("word", "next") else Box.at(lane.stream, span.y, 84 * PX, span.height)
        )

    def way(self, part: str, start: int, end: int) -> Array:
        """The points from one stream into a part, through it, and on to a stream's plus sign."""
        inward = self._inward(part, start, end)
        lane, add = self._lanes[end], self._stops[BRANCHES[part][1]]
        back = bend(inward[-1], self._spot(add, lane.branch), self._spot(add, lane.stream))
        return np.vstack([inward[:-1], back])

    def reading(self, weights: Table) -> dict[int, Shape]:
        """The way from each word that the followed one reads, as thick as a column's weight."""
        ways = {}
        for i in self.shown:
            if weight := weights.values[i, 0]:
                way = self._inward("attention", i, self._follow)
                line = curve(way, "attended", THINNEST + Stroke.HEAVY * weight)
                ways[i] = claim(
                    line.set_z_index(BOLD_WIRES), Weighs(weights, i, THINNEST, Stroke.HEAVY)
                )
        return ways

    def vector(self, table: Table, i: int, rest: int, reach: float) -> VectorCard:
        """A word's row, on its stream: at rest 0 before both parts, 1 between them or 2 after."""
        column = table.across(i).but(role="focus" if i == self._follow else "ink")
        return VectorCard(self.place(f"rest {rest}", i), column, reach)

    def rings_round(self, part: str) -> list[Shape]:
        """A bright edge round each place where one of `PARTS` is."""
        if part == "block":
            return [outline(self.whole, "ink", Stroke.THIN)]
        stops = [stop for stop in self._stops if kind_of(stop) == part]
        if not self._wide:
            return [outline(self.place(it).inset(-5 * PX), "ink", Stroke.THIN) for it in stops]
        if self._is_open(part):
            boxes = [Box.around(self.parts[part][0][0]).inset(-22 * PX, -12 * PX)]
        else:
            boxes = [self.place(stop, i) for stop in stops for i in self._passing(stop)]
        radius = self._sign if part == "add" else TILE_CORNER
        edge, width = ROLES.get(part, "ink"), Stroke.NORMAL * self._zoom
        return [framed(it, None, edge, Layer.TEXT, radius=radius, width=width) for it in boxes]

    @property
    def whole(self) -> Box:
        """The box round the block itself, which leaves out the words and the guess."""
        inside = [it for stop, it in self.fittings.items() if stop != "norm 3"]
        whole = Box.around(self.parts.values(), inside).inset(-(14 if self._wide else 5) * PX)
        is_low = self._wide and len(self.shown) == 1  # then a name needs room over the branches
        return whole._replace(top=whole.top + is_low * HEADING)

    def _is_open(self, part: str) -> bool:
        """Whether a part is drawn as wires between the streams, and not as a tile beside each."""
        return part == "attention" and len(self.shown) > 1

    def _inward(self, part: str, start: int, end: int) -> Array:
        """The points from one stream to where a part has its edit ready for another."""
        one, other, span = self._lanes[start], self._lanes[end], self._stops[part]
        fork, add = (self._stops[stop] for stop in BRANCHES[part])
        tap, corner = self._spot(fork, one.stream), self._spot(fork, one.branch)
        if not self._wide:
            return np.vstack(
                [bend(tap, corner, (one.branch, span.top)), (one.branch, span.bottom, 0)]
            )
        is_direct = self._is_open(part) and "projection" not in self._stops
        outlet = (max(span.right, add.x - 56 * PX) if is_direct else span.right), other.branch
        if self._is_open(part) and not ("norm 1" in self._stops and self._is_on_branch("norm 1")):
            return sweep(tap, outlet)
        inlet = span.left, one.branch
        return np.vstack([bend(tap, corner, inlet)[:-1], sweep(inlet, outlet)])

    def _laned(self, words: Axis) -> tuple[dict[int, Lane], Drawable]:
        box = self.box
        if not self._wide:
            thickness = box.width - 72 * PX
            return {
                self._follow: Lane(box.left + 42 * PX, box.right - thickness / 2, thickness)
            }, []
        room = box._replace(top=box.top - HEADING * (words.length > 1))
        slots = words.slots(int(room.height / PITCHES[0]))
        shares = [0.3 if i is None else 1 for i in slots]
        tallest = PITCHES[1] * sum(shares) if words.length > 1 else LONE_PITCH
        rows = room.shrunk_to(height=tallest).rows(*shares, gap=0)
        lanes, gaps = {}, []
        for i, row in zip(slots, rows, strict=True):
            if i is None:
                spot = Box.at(self._stops["word"].x, row.bottom, 0, 0)
                gaps.append(ellipsis(spot, Size.LARGE, down=True))
            else:
                level, branch = (row.bottom + share * row.height for share in (0.28, 0.78))
                lanes[i] = Lane(level, branch, min(0.38 * row.height, 120 * PX))
        return lanes, gaps

    def _spot(self, span: Box, across: float) -> Array:
        return np.array([span.x, across, 0] if self._wide else [across, span.y, 0])

    def _passing(self, stop: str) -> list[int]:
        """The words whose streams reach a stop. Only the followed one goes on to the guess."""
        return [self._follow] if stop in ("norm 3", "next") else self.shown

    def _is_on_branch(self, stop: str) -> bool:
        at = list(self._stops).index
        return any(at(fork) < at(stop) < at(add) for fork, add in BRANCHES.values())

    def _word(self, words: Axis, i: int) -> Drawable:
        """Draw a stream's word. On the large map it can travel to and from a sentence."""
        chip, name = self.place("word", i), words.name(i)
        role = "focus" if i == self._follow else "ink"
        if self._wide:
            word = Text(name, size=min(Size.HUGE, 52 * self._zoom), role=role, width=chip.width)
            return word.put(chip.right, chip.y, "right")
        word = Text(name, size=Size.BODY, role=role, width=chip.width - 12 * PX)
        return keyed([tile(chip, "panel", Layer.MARK), word.put(chip.x, chip.y)], "map word")

    def _stream(self, i: int) -> Drawable:
        followed = i == self._follow
        last = "rest 2" if "rest 2" in self._stops and not followed else "tip"
        ends = [self._spot(self._stops[stop], self._lanes[i].stream) for stop in ("word", last)]
        if self._wide:
            ends[0][0] = self._stops["word"].right + 26 * PX
        return keyed(stream(ends[0], ends[1], followed=followed, zoom=self._zoom), "map stream", i)

    def _tip(self) -> Drawable:
        end, across = self.place("next"), self._lanes[self._follow].stream
        tip = np.array([end.left, across, 0] if self._wide else [across, end.top, 0])
        back = np.array([-1, 0, 0] if self._wide else [0, 1, 0]) * 60 * PX
        return keyed(arrow(tip + back, tip, "focus", Stroke.NORMAL * self._zoom), "map tip")

    def _part(self, part: str) -> list[list[Drawable]]:
        """Draw attention as wires between all the streams, or the MLP as a tile beside each."""
        wires = [self._wires(part, i) for i in self.shown]
        if not self._is_open(part):
            return [[self._tile(part, i) for i in self.shown], wires]
        ways = [self._inward(part, i, i) for i in self.shown]
        left, right = ways[0][0, 0], ways[0][-1, 0]
        name = Text(self._names("map_attention"), size=46, bold=True, width=right - left)
        name.put((left + right) / 2, self.place(part, self.shown[0]).top + 0.45 * HEADING)
        name.paint("attended")
        meetings = [disc(way[-1], "attended", 9) for way in ways]
        return [[keyed(name, "map name", part, 0), keyed(meetings, "map meetings")], wires]

    def _tile(self, stop: str, i: int) -> Drawable:
        box, kind = self.place(stop, i), kind_of(stop)
        large, role = kind in (*BRANCHES, "next"), ROLES.get(kind, "ink")
        fill = tint(role, 0.12) if kind in BRANCHES else "background"
        back = framed(box, fill, ROLES.get(kind, "muted"), width=2 * self._zoom)
        wide_size = min((Size.BODY + 6 * large) * self._zoom, LARGEST_NAME)
        size = wide_size if self._wide else Size.NOTE - 5 * (not large)
        words = self._names(f"map_{kind}")
        margin = {"attention": 10 * self._zoom**2, "next": 10}.get(kind, 10 * self._zoom)
        room = box.inset((margin if self._wide else 5) * PX, 0)
        lines = 2 if self._wide and kind == "next" else 1
        name = write(room, words, size=size, role=role, bold=large, lines=lines)
        if self._is_quiet(kind):
            dim(back)
            name.paint("muted")  # the map must still be read
        if self._wide and kind == "next":  # the guess is no part of the block, so it has no frame
            return keyed(name, "map name", stop, i)
        return [keyed(back, "map", stop, i), keyed(name, "map name", stop, i)]

    def _wires(self, part: str, i: int) -> Drawable:
        """Draw the wires that lead out of the stream, through a part, and back to the plus sign."""
        role: Paint = ROLES[part] if i == self._follow else tint(ROLES[part], 0.75)
        inward, width = self._inward(part, i, i), Stroke.THIN * self._zoom
        wire = curve(inward, role, width)
        if self._is_open(part):
            read = (j for j in self.shown if j <= i or not self._causal)
            wire = bundle([self._inward(part, j, i) for j in read], tint(ROLES[part], 0.6), 2.5)
        back = into_plus(self.way(part, i, i)[len(inward) - 1 :], role, self._sign, width)
        tap = disc(inward[0], ROLES[part], 7 * self._zoom)
        return keyed([wire, back, tap], "map wires", part, i)

    def _is_quiet(self, kind: str) -> bool:
        return kind == "next" if self._lit == "block" else self._lit not in ("", kind)
