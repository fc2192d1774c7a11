"""Why size matters: streams that swell through many blocks, and attention reading any size."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.illustrations.blocks import READ, Blocks
from attnviz.stage import PX, Box, Content, Drawable, Table, Text, arithmetic, keyed, shapes, write
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.norm import MOST_WORDS, SizedReading

LINE = 76 * PX  # the height of a line of words
GUESS = 360 * PX  # the room for the guess
WIDEST = 90 * PX  # half the thickness of the thickest stream, before perspective
THINNEST, FULL = 1.0, 44.0  # of an arc, for a weight of 0, and what a weight of 1 adds, in pixels


@dataclass(frozen=True, eq=False)
class SwellingStreams(Figure["DrawnStack"]):
    """Streams that run through some `blocks`.

    `sizes` has a row for each word, and a column for the start and for after each block.
    """

    blocks: Blocks
    sizes: Table

    def draw(self, box: Box) -> "DrawnStack":
        return DrawnStack(self.blocks, box)

    def swollen(self, passed: float) -> Part:
        """Each stream as thick as its vector is large, through so many blocks."""
        sizes, steps = self.sizes.values, np.linspace(0, passed, 40)

        def ribbon(stack: DrawnStack, row: int) -> Drawable:
            layout, y = stack.layout, stack.layout.lanes[row]
            scale = min(0.47 * stack.lane_height, WIDEST) / (sizes.max() or 1)
            halves = scale * np.interp(steps, range(sizes.shape[1]), sizes[row])
            xs = [layout.x(it + READ) for it in steps]
            upper, lower = (layout.seen(np.column_stack([xs, y + it])) for it in (halves, -halves))
            role = "focus" if row == self.sizes.rows.followed else "ink"
            outline = shapes.polygon_points([*upper, *lower[::-1]])
            shape = shapes.Shape(outline, fill=role, opacity=0.85, layer=shapes.Layer.LINE)
            return keyed(shape, "swelling stream", row)

        return self.part(lambda stack: [ribbon(stack, row) for row in stack.layout.lanes])


class DrawnStack:
    """The drawing of a `SwellingStreams`."""

    def __init__(self, blocks: Blocks, box: Box) -> None:
        self.layout, rows = blocks.laid_out(box)
        self.lane_height, self._drawn = rows[0].height, blocks.draw(box)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._drawn])


@dataclass(frozen=True, eq=False)
class ReadSentence(Figure[Drawable]):
    """A sentence with attention's arcs over it, an arrow under each word, and the guess beside it.

    `arrows` makes flat arrows of vectors. Each word's circle has the standard size, on a scale that
    holds arrows as long as `reach`. If the reading `is_normed`, the raw arrows are drawn faintly.
    """

    reading: SizedReading
    arrows: Callable[[Table], Table]
    reach: float
    _: KW_ONLY
    arcs_name: Content
    guess_name: Content
    note: Content
    is_normed: bool = False

    def draw(self, box: Box) -> Drawable:
        weights, sentence = self.reading.weights, box._replace(right=box.right - GUESS)
        top, arcs, words, below, foot = sentence.rows(0.8, 2.3, 1, 3.1, 0.9, gap=0)
        slots = weights.rows.slots(MOST_WORDS)
        places = words.shrunk_to(width=320 * PX * len(slots)).columns(*[1] * len(slots), gap=0)
        unit = 0.49 * min(places[0].width, below.height) / self.reach
        given, raw = self.arrows(self.reading.given).values, self.arrows(self.reading.raw).values
        reader = places[slots.index(weights.rows.followed)]
        farthest = max(abs(it.x - reader.x) for it in places) or 1
        drawn: list[Drawable] = []
        for i, place in zip(slots, places, strict=True):
            if i is None:
                drawn.append(ellipsis(place, 40))
                continue
            role, tail = "focus" if place is reader else "ink", np.array([place.x, below.y, 0])
            word = write(place.inset(8 * PX, 0), weights.rows.name(i), size=80, role=role)
            height = arcs.height * (0.25 + 0.58 * abs(place.x - reader.x) / farthest)
            drawn += [
                keyed(word, "read word", i),
                keyed(self._arc(i, reader, place, height), "read arc", i),
                keyed(shapes.disc(tail, tint("weight", 0.2), unit / PX).set_z_index(1), "unit", i),
                keyed(
                    shapes.arrow(tail, tail + unit * np.append(given[i], 0), role, 9), "spoke", i
                ),
            ]
            if self.is_normed:
                faint = shapes.arrow(tail, tail + unit * np.append(raw[i], 0), tint(role, 0.4), 7)
                drawn.append(keyed(faint.set_z_index(1.5), "raw spoke", i))
        return [
            drawn,
            keyed(write(top, self.arcs_name, size=52), "arcs' name"),
            keyed(write(foot, self.note, size=56), "reading's note"),
            self._guess(Box.at(box.right - GUESS / 2, words.y, GUESS - 24 * PX, 2 * LINE)),
        ]

    def _arc(self, row: int, reader: Box, place: Box, height: float) -> Drawable:
        weights = self.reading.weights
        weight = float(weights.values[row, 0])
        paint, width = tint("weight", min(1, 0.25 + 4 * weight)), THINNEST + FULL * weight
        start, end = (np.array([it.x, it.top + 16 * PX, 0]) for it in (reader, place))
        if place is reader:
            arc = shapes.loop(start, height, paint, width)
        else:
            arc = shapes.arc(start, end, height, paint, width)
        return claim(
            tag(arc, z_index=shapes.Layer.LINE + weight), Weighs(weights, row, THINNEST, FULL)
        )

    def _guess(self, place: Box) -> Drawable:
        """The likeliest word with its chance, and the usual guess too if that has lost the lead."""
        guess = self.reading.guess
        leader, drawn = self.reading.leader, list[Drawable]()
        role = "negative" if leader else "weight"
        word = write(place, guess.rows.name(leader), size=120, role=role, bold=True)
        share = Text(arithmetic.per_cent(guess.figure(leader)), "%", size=80, role=role)
        over = Box.at(place.x, place.top + LINE / 2, place.width, LINE)
        drawn += [
            keyed(word, "guessed", leader),
            keyed(share.put(place.x, place.bottom - LINE / 2), "guess's share"),
        ]
        if leader:
            under = Box.at(place.x, place.bottom - 2.2 * LINE, place.width, LINE)
            ours = guess.rows.name(0), " ", arithmetic.per_cent(guess.figure(0)), "%"
            drawn.append(keyed(write(under, *ours, size=56, role="weight"), "our share"))
        return [keyed(write(over, self.guess_name, size=52), "guess's name"), drawn]
