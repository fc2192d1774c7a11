"""The block repeated, and its parameters counted: ours, then GPT-2's. Every area is a count."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from attnviz.core import GPT2, ModelSizes
from attnviz.stage import (
    LINE,
    MAIN,
    STAGE,
    Areas,
    Axis,
    BlockScene,
    Box,
    Drawable,
    Gap,
    InTurn,
    Rich,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    Text,
    TokenRow,
    arithmetic,
    keyed,
    shapes,
    write,
)

SKETCHED = 3  # blocks
HOPS = (1, 2, 3)  # the words of the sketch by which a fact travels
MATRICES = {"w_q": "query", "w_k": "key", "w_v": "value", "w_o": "attended"}
MATRICES |= {"w_up": "mlp", "w_down": "mlp"}
PARTS = {"map_attention": "attended", "map_mlp": "mlp"}
WHOLE = {"blocks": "ink", "tokens_table": "focus", "positions": "ink", "last_norm": "muted"}
REAL = GPT2.parameters
TOTALS = [GPT2.blocks * REAL.block, REAL.embeddings, REAL.positions, REAL.last_norm]
_, BAND, SUMS, FOOT = MAIN.rows(0.45, 1.5, 1.3, 1.5, gap=Gap.TIGHT)
PICTURE, LEDGER = MAIN.columns(5.9, 6.4, gap=Gap.WIDE)
HEADINGS, PICTURE = PICTURE.rows(1, 4.4, gap=Gap.TIGHT)
NARROWEST_NAMED = 0.9


@dataclass
class Sum:
    count: int
    texts: list[Text]  # its name, and the line that ends in it

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.texts)


class Stack(BlockScene):
    part = "block"

    def construct(self) -> None:
        self.repeat_the_block()
        self.ask_follow_up_questions()
        self.count_a_real_block(self.count_ours())
        self.count_a_real_model()
        self.say_what_ours_lacks()

    def repeat_the_block(self) -> None:
        t = self.tables
        taken, first, given, *later = self.STAGE.columns(2.4, 1.7, 2.4, 1.7, 1.7, gap=Gap.WIDE)
        x = Swatch(taken, t.x.named(self.label("taken"), shape=True), Size.LARGE)
        output = Swatch(given, t.output.named(self.label("given"), shape=True), Size.LARGE)

        def arrow(to: Box) -> Drawable:
            tip = np.array([to.left - Gap.TIGHT / 2, x.box.y, 0])
            return shapes.arrow(tip - (Gap.WIDE - Gap.TIGHT, 0, 0), tip, "muted")

        def block(number: int, place: Box) -> Drawable:
            box = Box.at(place.x, x.box.y, place.width, 4.4)
            name, *floors = box.inset(Gap.TIGHT).rows(1, 2, 2)
            parts = [
                [shapes.outline(floor, role), write(floor, self.label(part), size=Size.NOTE)]
                for floor, (part, role) in zip(floors, PARTS.items(), strict=True)
            ]
            return InTurn([arrow(place), self.floor(number, box, name), *parts])

        self.beat("again", width=t.d_model.length).show(x, block(1, first))
        self.also(InTurn([arrow(given), output]), tempo=Tempo.SLOW).cue("another")
        for number, place in enumerate(later, 2):
            self.also(block(number, place), tempo=Tempo.SLOW)

    def ask_follow_up_questions(self) -> None:
        """A sketch, on a sentence of its own: our model's sentences need no second step."""
        self.beat("why")
        follow = HOPS[-1]
        words = [self.label(f"word_{i + 1}") for i in range(follow + 1)]
        top, *floors = self.STAGE.rows(0.42, *[1] * SKETCHED)
        _, lanes, _ = top.columns(1.5, 6, 3.6, gap=Gap.TIGHT)
        row = TokenRow(lanes, Axis(len(words), words, HOPS, follow))
        streams = [
            shapes.curve([(box.x, box.bottom), (box.x, floors[-1].bottom)], "faint", Stroke.THIN)
            for box in row.boxes.values()
        ]
        panels = [
            self.floor(number, floor, floor._replace(right=lanes.left).inset(Gap.TIGHT))
            for number, floor in enumerate(floors, 1)
        ]
        self.show(row, streams, panels)
        x, above = row.boxes[follow].x, row.boxes[follow].bottom
        for number, floor in enumerate(floors, 1):
            spot = np.array([x, floor.bottom + 2 * Gap.TIGHT, 0])
            stream = shapes.curve([(x, above), spot[:2].tolist()], "focus", number * Stroke.NORMAL)
            reads: list[Drawable] = [
                shapes.curve([(box.x, floor.top - Gap.TIGHT), (x, spot[1])], "faint", Stroke.THIN)
                for i, box in row.boxes.items()
                if i != follow
            ]
            if number < SKETCHED:
                start, end = (row.boxes[i].x for i in HOPS[number - 1 : number + 1])
                way = [(start, floors[0].top - Gap.TIGHT if number == 1 else above)]
                way += [(start, floor.top - Gap.TIGHT)] * (number > 1) + [(end, spot[1])]
                reads.append(shapes.curve(way, "attended", Stroke.HEAVY))
                reads.append(shapes.disc(np.array([end, spot[1], 0]), "attended", 12))
            side = floor._replace(left=lanes.right).inset(Gap.TIGHT)
            asks = write(side, self.label(f"asks_{number}"), size=Size.LARGE, lines=2)
            if number == 2:
                self.cue("next")
            arrival = shapes.disc(spot, "focus", 9 + 5 * number)
            self.also(InTurn([stream, asks, reads, arrival]), tempo=Tempo.SLOW)
            above = spot[1]

    def count_ours(self) -> Areas:
        sizes = self.block.sizes
        count, (room, side) = sizes.parameters, FOOT.columns(1, 1)
        largest = strip(BAND, sizes).cell
        words = Areas(room, Table.of([count.embeddings]), ["focus"], sizes.d_model, largest)
        block = strip(BAND, sizes, words.cell)
        self.beat("ours", ruled=bool(block.rules), total=arithmetic.count(count.total))
        self.show(InTurn(block.tiles), self.names(block), rail=False, tempo=Tempo.SLOW)
        self.also(block.rules).cue("count")
        sums = self.sums(sizes)
        self.also(InTurn(sums), tempo=Tempo.SLOW)
        side = side._replace(left=words.box.right + Gap.NORMAL)
        sums.append(self.sum(side, "table", "focus", (sizes.vocabulary, sizes.d_model)))
        self.also(InTurn([words, sums[-1]])).add_up(sums, count.total)
        return block

    def count_a_real_block(self, ours: Areas) -> None:
        block, (room, side) = strip(BAND, GPT2), FOOT.inset(Gap.NORMAL, 0).columns(1, 1)
        speck = strip(room, self.block.sizes, block.cell, key="speck")
        widths = {"width": GPT2.d_model, "ours": self.block.sizes.d_model}
        self.beat("wider", **widths, about=round(REAL.block / 1e6))
        ring = shapes.outline(speck.box.inset(-Gap.NORMAL), "ink", Stroke.THIN)
        side = side._replace(left=speck.box.right + Gap.WIDE)
        self.show(ours.tiles, self.names(ours), rail=False, tempo=Tempo.QUICK)
        with self.step(Tempo.SLOW) as step:
            step.clear()
            step.move(ours.tiles, speck.tiles)
            step.show(block.tiles, self.names(block))
        self.also(ring, write(side, self.label("speck"), size=Size.LARGE, align="left"))
        sums = self.sums(GPT2)
        self.cue("count").also(InTurn(sums), tempo=Tempo.SLOW).add_up(sums, REAL.block)

    def count_a_real_model(self) -> None:
        d, boxes = GPT2.d_model, LEDGER.rows(*[1] * len(WHOLE))
        factors = [(GPT2.blocks, REAL.block), (GPT2.vocabulary, d), (GPT2.places, d), (2, d)]
        total = arithmetic.count(REAL.total)
        self.beat("whole", layers=GPT2.blocks, total=total, about=round(REAL.total / 1e6))
        sums = list(map(self.sum, boxes, WHOLE, WHOLE.values(), factors))
        first, *others = self.tower
        self.show(first, rail=False).also(InTurn(others), sums[0], tempo=Tempo.SLOW)
        self.cue("embeddings").also(self.model.tiles[1], sums[1])
        self.also(self.model.tiles[2:], InTurn(sums[2:]))
        self.cue("total").add_up(sums, REAL.total)
        self.also(InTurn(self.shares))

    def say_what_ours_lacks(self) -> None:
        it, (tower, embeddings, positions, _) = self.block.passage, self.model.boxes
        unlike = {"post": it.norm == "post", "relu": it.activation == "relu", "free": not it.causal}
        self.beat(
            "lacks",
            waves=it.positions == "sinusoidal",
            turns=it.positions == "rope",
            words=len(self.block.vocabulary),
            tokens=arithmetic.count(GPT2.vocabulary),
            unlike=any(unlike.values()),
            **self.block.origin,
        )
        names = [self.label(name) for name in unlike if unlike[name]]
        listed = [(", " * bool(n), name) for n, name in enumerate(names)]
        places = {
            "positions": positions,
            "gains": tower._replace(left=self.tower[0].boxes[-1].left),
            "pieces": embeddings,
            "text": self.model.box,
        } | ({"settings": tower} if listed else {})
        lines: list[Drawable] = []
        foot = LINE._replace(right=PICTURE.right)
        title = write(foot, self.label("real", total=arithmetic.count(REAL.total)), size=Size.LARGE)
        picture: Drawable = [self.tower, self.model.tiles[1:], self.shares, title]
        column = LEDGER._replace(bottom=STAGE.bottom).rows(*[1] * len(places), gap=0)
        for box, (name, place) in zip(column, places.items(), strict=True):
            lines.append(
                entry(box, self.label(f"its_{name}"), self.label(f"our_{name}", listed=listed))
            )
            ring = keyed(shapes.outline(place.inset(-Gap.TIGHT / 2), "ink", Stroke.NORMAL), "lack")
            if name != "settings":
                self.cue(name)
            self.show(picture, lines, ring, rail=False, tempo=Tempo.SLOW)

    # The figures.

    @cached_property
    def model(self) -> Areas:
        return Areas(PICTURE, Table.of(TOTALS), [*WHOLE.values()], GPT2.blocks * GPT2.d_model)

    @cached_property
    def tower(self) -> list[Areas]:
        floors = self.model.boxes[0].rows(*[1] * GPT2.blocks, gap=0)
        return [strip(floor, GPT2, key=number) for number, floor in enumerate(floors)]

    @cached_property
    def shares(self) -> list[Drawable]:
        """Over the model, how much of it each of its three large parts is."""
        first = self.tower[0].boxes
        parts = {
            ("map_attention", "attended"): (first[0], first[3], GPT2.blocks * REAL.attention),
            ("map_mlp", "mlp"): (first[4], first[5], GPT2.blocks * REAL.mlp),
            ("embeddings", "focus"): (self.model.boxes[1], self.model.boxes[1], REAL.embeddings),
        }
        shares: list[Drawable] = []
        for (name, role), (start, end, count) in parts.items():
            top, foot = HEADINGS._replace(left=start.left, right=end.right).rows(1, 1, gap=0)
            share = self.label("share", share=round(100 * count / REAL.total))
            shares += [
                write(top, self.label(name), size=Size.BODY, role=role, bold=True),
                write(foot, share, size=Size.LARGE, bold=True),
            ]
        return shares

    def floor(self, number: int, box: Box, name: Box) -> Drawable:
        title = write(name, self.label("block", number=number), size=Size.LARGE, bold=True)
        return keyed([shapes.panel(box), title], "block", number)

    def names(self, block: Areas) -> Drawable:
        places = (box._replace(bottom=box.top, top=box.top + Gap.WIDE) for box in block.boxes)
        return [
            write(place, self.label(f"name_{name}"), size=Size.LARGE, role=role, bold=True)
            for (name, role), place in zip(MATRICES.items(), places, strict=False)
            if place.width > NARROWEST_NAMED
        ]

    def sums(self, sizes: ModelSizes) -> list[Sum]:
        d, keys, values = sizes.d_model, sizes.heads * sizes.d_k, sizes.heads * sizes.d_v
        attention = [(4, d, keys)] if keys == values else [(2, d, keys), (2, d, values)]
        rows = (sizes.block_parts[-1] - sizes.d_ff) // d  # of biases and gains, each d_model wide
        rest = (sizes.d_ff,), (rows, d) if rows > 1 else (d,)
        left, middle, right = SUMS.columns(1, 1.05, 1)
        return [
            self.sum(left, "attention", "attended", *attention),
            self.sum(middle, "mlp", "mlp", (2, d, sizes.d_ff)),
            self.sum(right, "gains" if sizes.biased else "biases", "muted", *rest),
        ]

    def sum(self, box: Box, name: str, role: str, *factors: tuple[int, ...]) -> Sum:
        count = sum(map(math.prod, factors))
        return Sum(count, entry(box, self.label(name), arithmetic.tally(factors, count), role))

    def add_up(self, sums: list[Sum], total: int) -> None:
        """The last number of each sum travels to the line, which must come to the core's total."""
        line = arithmetic.tally([[each.count] for each in sums], total)
        with self.step(Tempo.SLOW) as step:
            *pieces, equals, result = self.new_line(step, line, size=Size.LARGE + 4).pieces
            step.show(pieces[1::2])
            for each, piece in zip(sums, pieces[::2], strict=True):
                step.fly(each.texts[-1].pieces[-1], piece)
                step.then()
        ring = shapes.outline(Box.around(result).inset(-0.08, -Gap.TIGHT), "ink", Stroke.THIN)
        self.also(equals, result, ring, tempo=Tempo.QUICK)


def strip(box: Box, sizes: ModelSizes, largest: float = np.inf, key: object = 0) -> Areas:
    """Every matrix of a block has d_model for one side, so they line up."""
    roles = [*MATRICES.values(), "muted"]
    areas = Areas(box, Table.of(sizes.block_parts), roles, sizes.d_model, largest)
    keyed(areas.tiles, "strip", key, made_from=("strip", 0))
    return areas


def entry(box: Box, heading: Rich, line: Rich, role: str = "ink") -> list[Text]:
    top, foot = box.shrunk_to(height=0.95).rows(1, 1, gap=0)
    return [
        write(top, heading, size=Size.LARGE, role=role, bold=True, align="left"),
        write(foot, line, size=Size.LARGE - 4, align="left"),
    ]
