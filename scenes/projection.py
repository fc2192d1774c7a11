"""W_O: from the heads' messages, side by side, to one change of the stream."""

from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby, pairwise

import numpy as np

from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.guessing import Onward, at_a_glance, bracketed
from attnviz.illustrations.head_arcs import HeadArcs
from attnviz.illustrations.matrix_product import DotMatrix, VectorTimesMatrix
from attnviz.illustrations.wired_layers import DrawnLayers, WiredLayers
from attnviz.stage import (
    PX,
    BlockScene,
    Box,
    Content,
    Drawable,
    Gap,
    Size,
    Stroke,
    Table,
    Tempo,
    facts,
    rich,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.tables.clues import clues_of
from attnviz.tables.projection import HEAD_ROLES, HeadPushes

MOST_HEADS = 2  # whose weights are drawn
READ = ("one", "other", "instead")  # the placeholders for `HeadPushes.read`
HEAD_NAME = 230 * PX  # the room for one, beside a network


class Projection(BlockScene):
    predicts = True

    def construct(self) -> None:
        t, follow = self.tables, self.block.follow
        self.messages = t.joined.across(follow).but(role="ink").named(self.label_of("outputs"))
        self.change = t.attended.across(follow).named(self.label("change"))
        self.recall_the_heads()
        self.try_them_as_they_are()
        self.wire_them_to_the_stream()
        self.multiply()
        if len(self.block.heads) > 1:
            self.cut_into_pieces()

    @cached_property
    def values(self) -> dict[str, Content]:
        count, (joined, width) = len(self.block.heads), self.block.weights.w_o.shape
        sizes = {"heads": count, "joined": joined, "width": width, "each": self.block.head.d_v}
        pairs = count == self.block.head.d_v == 2
        kinds = {"one_head": count == 1, "many": count > 2, "misfit": joined != width}
        kinds["biased"] = bool(self.tables.b_o.values.any())
        return {"pairs": pairs, **kinds, **sizes}

    def label_of(self, name: str) -> Content:
        return self.label(name, **self.values)

    def head_name(self, number: int) -> Content:
        return rich(self.label("head", number=number + 1), role=role_of(number))

    def recall_the_heads(self) -> None:
        follow, heads, clues = (
            self.block.follow,
            self.tables.heads[:MOST_HEADS],
            clues_of(self.block),
        )
        words = replace(self.tables.words, numbered=False)
        tops = [facts.leaders(head.weights.values[follow]) for head in heads]
        places = [top[0] for top in tops if len(top) == 1]
        names = [token(self.block.tokens[place], "attended", bold=True) for place in places]
        differ = len({*names}) == 2
        found = {"differ": differ, "clues": clues is not None and sorted(places) == clues.places}
        self.beat("heads", **self.values, **found, one=names[:1], other=names[1:])
        weights = [head.weights.across(follow).but(rows=words) for head in heads]
        sentence = HeadArcs(follow, weights, HEAD_ROLES)
        outputs = [
            bracketed(head.output.across(follow).but(role=role_of(n)))
            for n, head in enumerate(heads)
        ]
        messages = [(Onward(role=it.role), at_a_glance(it, 52)) for it in outputs]
        titles = [fig.Text(self.head_name(n), size=Size.HUGE, bold=True) for n in range(len(heads))]
        left, right = (
            Column(it[0], fig.Space(height=gap), it[1:])
            for it, gap in (
                (titles, 240 * PX),
                ([Row(it, gap=Gap.NORMAL) for it in messages], 60 * PX),
            )
        )
        picture = Row(left, sentence, right, shares=(1, 5, 2))
        chart = self.block_map("attention", every_word=True, without=("rest", "norm", "projection"))
        reading = chart.reading(self.tables.mean_weights.across(follow))
        self.clear_stage().show(chart, reading, tempo=Tempo.QUICK)
        self.cue("count").clear_stage()
        arcs = [sentence.arcs(n) for n in range(len(heads))]
        self.show(picture, Later(messages, arcs), tempo=Tempo.QUICK)
        for its_arcs, cue in zip(arcs, ("first", "second"), strict=False):
            self.cue(cue).also(its_arcs, tempo=Tempo.STEADY)

        def parcels(way: float) -> fig.Shown:
            return [sentence.parcels(n, way) for n in range(len(heads))]

        self.cue("brings").also(parcels(0), tempo=Tempo.QUICK).vary(parcels, 0, 1, Tempo.STEADY)
        self.also(messages, without=parcels(1), tempo=Tempo.STEADY)

    def network(self, target: Table, link: Table | None) -> tuple[WiredLayers, fig.Shown]:
        """The messages and the stream's numbers, alone and as a picture with the heads' names."""
        net = WiredLayers([self.messages, target], [link], zoom=1.45)
        return net, [fig.Space(width=HEAD_NAME), net, net.part(self.owners)]

    def bands(self, net: DrawnLayers) -> dict[int, Box]:
        """Across the network, the rows that each head's numbers stand in."""
        d_v, bands, whole = self.block.head.d_v, {}, Box.around(net)
        for number, rows in groupby(net.boxes[0], lambda i: i // d_v):
            units = [net.boxes[0][i] for i in rows]
            bands[number] = Box(units[0].left, units[-1].bottom, whole.right, units[0].top)
        return bands

    def owners(self, net: DrawnLayers) -> Drawable:
        """Each head's name, and a line beside its numbers."""
        marks: list[Drawable] = []
        for number, band in self.bands(net).items():
            x = band.left - Gap.TIGHT
            place = Box.at(x - Gap.NORMAL - HEAD_NAME / 2, band.y, HEAD_NAME, 80 * PX)
            name = write(place, self.head_name(number), size=Size.HUGE, bold=True, align="right")
            line = shapes.curve([(x, band.top, 0), (x, band.bottom, 0)], role_of(number))
            marks.append([name, line])
        return marks

    def walls(self, net: DrawnLayers) -> Drawable:
        """A dashed line under each head's rows but the last, which its numbers cannot cross."""
        bands = list(self.bands(net).values())
        heights = [(one.bottom + other.top) / 2 for one, other in pairwise(bands)]
        left, right = bands[0].left, bands[0].right
        return [shapes.dashed([*np.array([[left, y, 0], [right, y, 0]])], "ink") for y in heights]

    def straight_across(self, net: DrawnLayers) -> list[Drawable]:
        """An arrow from each number on the left to the one that is level with it on the right."""
        (sources, targets), arrows = net.boxes, list[Drawable]()
        for i in (it for it in sources if it in targets):
            tail = np.array([sources[i].right + Gap.NORMAL, sources[i].y, 0])
            tip = np.array([targets[i].left - Gap.NORMAL, targets[i].y, 0])
            arrows.append(shapes.arrow(tail, tip, role_of(i // self.block.head.d_v), Stroke.HEAVY))
        return arrows

    def try_them_as_they_are(self) -> None:
        places, fits = self.label("places"), not self.values["misfit"]
        net, picture = self.network(self.change.empty.named(places), None)
        self.beat("pasted", **self.values).show(picture)
        if fits:
            ways = [net.part(lambda drawn: InTurn(self.straight_across(drawn)))]
            copy = self.messages.named(places) * 1
            self.cue("pasted").also(ways, tempo=Tempo.STEADY)
            net, picture = self.network(copy, None)
            self.show(picture, net.part(self.straight_across), tempo=Tempo.STEADY)
            self.cue("only").also(net.part(self.walls))

    def wire_them_to_the_stream(self) -> None:
        w_o, first = self.tables.w_o, range(self.block.head.d_v)
        net, picture = self.network(self.change.empty, w_o)
        spread, wires = net.wires(0, role_of(0), starts=first), net.part(lambda drawn: drawn.links)
        self.beat("wired", **self.values).show(picture, Later(wires), tempo=Tempo.QUICK)
        self.also(spread, tempo=Tempo.STEADY).cue("every").also(wires, tempo=Tempo.STEADY)
        if others := range(len(first), w_o.rows.length):
            self.cue("each").also(net.wires(0, role_of(1), starts=others), tempo=Tempo.STEADY)

    def multiply(self) -> None:
        self.beat("product", **self.values)
        first_head = () if self.values["one_head"] else range(self.block.head.d_v)
        w_o = DotMatrix(self.tables.w_o, rows=first_head, role=role_of(0))
        bias = self.tables.b_o.named(self.label("bias"))
        before, after = (
            VectorTimesMatrix(self.messages, w_o, it, bias=bias, key=self.label("key"))
            for it in (self.change.empty, self.change)
        )
        self.show(before)
        self.cue("rest").show(after, tempo=Tempo.STEADY)

    def cut_into_pieces(self) -> None:
        pushes = HeadPushes(self.label, self.block, self.tables)
        start, first, rest, bias = pushes.start, pushes.first, pushes.rest, pushes.bias
        between = start + first
        self.map = chart = GuessPlane(self, with_mlp=False)
        best, rival = (self.block.vocabulary[chart.view.places[:2][n]] for n in (0, -1))
        words = dict(zip(READ, map(token, pushes.read or [""] * len(READ)), strict=True))
        words |= {"best": token(best, bold=True), "rival": token(rival, bold=True)}
        self.beat("pieces", **self.values, **words, astray=bool(pushes.read))
        names = [self.label_of("first"), self.label_of("rest")]
        if pushes.read:
            names = [self.label(it, **words) for it in ("first_read", "second_read")]
        edits = [chart.edit(start, first, names[0], along=0.6), chart.edit(between, rest, names[1])]
        other = self.other_reading(pushes, self.label("with_theirs", **words))
        picture = chart.plane, chart.earlier_stream(start)
        self.show(picture, self.map.reached(start), Later(edits, other), tempo=Tempo.STEADY)
        self.cue("each").give_a_push(start, first, edits[0])
        self.cue("second").give_a_push(between, rest, edits[1])
        if other:
            swing = partial(self.swung, pushes)
            self.cue("instead").also(
                swing(0), without=[edits[1], chart.reached(between + rest)], tempo=Tempo.QUICK / 2
            )
            self.vary(swing, 0, 1, Tempo.STEADY).also(other, tempo=Tempo.QUICK)
            self.cue("back").also(without=other[1], tempo=Tempo.QUICK / 2)
            self.vary(swing, 1, 0, Tempo.SLOW).also(edits[1][1], other[1], tempo=Tempo.QUICK)

        self.beat("sum", **self.values)
        biased = chart.edit(between + rest, bias, self.label("bias"))
        total = chart.edit(start, self.change, self.label("whole"), along=0.62)
        parts = [it[0] for it in edits], biased if self.values["biased"] else None
        end = self.map.reached(start + self.change)
        self.show(picture, end, parts, Later(total), tempo=Tempo.QUICK).also(total)

    def give_a_push(self, start: Table, push: Table, edit: list[fig.Part]) -> None:
        """A head's arrow grows, with the chances at its tip, and then gets its name."""

        def grown(share: float) -> fig.Shown:
            arrow = edit[0] if share == 1 else self.map.push(start, push * share)
            return [arrow if share else None, self.map.reached(start + push * share)]

        self.vary(grown, 0, 1, Tempo.SLOW).also(edit[1], tempo=Tempo.QUICK)

    def other_reading(self, pushes: HeadPushes, name: Content) -> list[fig.Part]:
        """The push that the second head would have given for another word, if that is told."""
        if not pushes.read:
            return []
        start, push = pushes.start + pushes.first, pushes.instead
        _, label = self.map.edit(start, push, name, along=0.75)
        return [self.map.dashed_push(start, push), label]

    def swung(self, pushes: HeadPushes, share: float) -> fig.Shown:
        """The second head's push, a share of the way to the one that another word would give."""
        start, push = pushes.start + pushes.first, pushes.rest.towards(pushes.instead, share)
        return [self.map.push(start, push), self.map.reached(start + push)]


def role_of(head: int) -> str:
    return HEAD_ROLES[min(head, 1)]
