"""W_O: from the heads' messages, side by side, to one change of the stream."""

from dataclasses import replace
from functools import cached_property, reduce
from itertools import groupby, pairwise
from operator import add

import numpy as np

from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.guessing import Onward, at_a_glance, bracketed
from attnviz.illustrations.matrix_product import DotMatrix, VectorTimesMatrix
from attnviz.illustrations.wired_layers import DrawnLayers, WiredLayers
from attnviz.notation.rich import plain, rich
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
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Dimmed, InTurn, Later, Rows
from attnviz.tables.block import BlockTables
from attnviz.tables.clues import clues_of, with_other_clue

MOST_HEADS = 2  # whose weights are drawn
READ = ("one", "other", "instead")  # what the two heads read, and what the second might have
HEAD_NAME = 230 * PX  # the room for one, beside a network


class Projection(BlockScene):
    predicts = True

    def construct(self) -> None:
        t, follow = self.tables, self.block.follow
        self.messages = t.joined.across(follow).but(role="value").named(self.label_of("outputs"))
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
        return self.label("head", number=number + 1)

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
        gazes = [
            fig.Gaze(follow, head.weights.across(follow).but(rows=words), digits=False)
            for head in heads
        ]
        outputs = [bracketed(head.output.across(follow).but(role="value")) for head in heads]
        messages = [(Onward(role="value"), at_a_glance(it, 52)) for it in outputs]
        rows = (
            (fig.Text(self.head_name(n), size=Size.HUGE, bold=True), gaze, *messages[n])
            for n, gaze in enumerate(gazes)
        )
        chart = self.block_map("attention", every_word=True, without=("rest", "norm", "projection"))
        reading = chart.reading(self.tables.mean_weights.across(follow))
        self.clear_stage().show(chart, reading, tempo=Tempo.QUICK)
        self.cue("count").clear_stage()
        self.show(Rows(*rows), Later(messages), tempo=Tempo.QUICK)
        for gaze, top, cue in zip(gazes, tops, ("first", "second"), strict=False):
            if differ:
                self.cue(cue).also(gaze.rings(top), tempo=Tempo.QUICK)

        def parcels(way: float) -> fig.Shown:
            return [gaze.parcels(way) for gaze in gazes]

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
            marks.append([name, shapes.curve([(x, band.top, 0), (x, band.bottom, 0)], "value")])
        return marks

    def walls(self, net: DrawnLayers) -> Drawable:
        """A dashed line under each head's rows but the last, which its numbers cannot cross."""
        bands = list(self.bands(net).values())
        heights = [(one.bottom + other.top) / 2 for one, other in pairwise(bands)]
        left, right = bands[0].left, bands[0].right
        return [shapes.dashed([*np.array([[left, y, 0], [right, y, 0]])], "ink") for y in heights]

    def try_them_as_they_are(self) -> None:
        places, fits = self.label("places"), not self.values["misfit"]
        net, picture = self.network(self.change.empty.named(places), None)
        self.beat("pasted", **self.values).show(picture)
        if fits:
            ways = [net.part(lambda drawn: InTurn(straight_across(drawn)))]
            copy = self.messages.named(places) * 1
            self.cue("pasted").also(ways, tempo=Tempo.STEADY)
            net, picture = self.network(copy, None)
            self.show(picture, net.part(straight_across), tempo=Tempo.STEADY)
            self.cue("only").also(net.part(self.walls))

    def wire_them_to_the_stream(self) -> None:
        w_o, first = self.tables.w_o, range(self.block.head.d_v)
        net, picture = self.network(self.change.empty, w_o)
        spread, wires = net.wires(0, "value", starts=first), net.part(lambda drawn: drawn.links)
        self.beat("wired", **self.values).show(picture, Later(wires), tempo=Tempo.QUICK)
        self.also(spread, tempo=Tempo.STEADY).cue("every").also(wires, tempo=Tempo.STEADY)
        self.cue("each").also(net.wires(0, "attended"), without=spread, tempo=Tempo.STEADY)

    def multiply(self) -> None:
        self.beat("product", **self.values)
        first_head = () if self.values["one_head"] else range(self.block.head.d_v)
        w_o = DotMatrix(self.tables.w_o, rows=first_head)
        bias = self.tables.b_o.named(self.label("bias"))
        before, after = (
            VectorTimesMatrix(self.messages, w_o, it, bias=bias, key=self.label("key"))
            for it in (self.change.empty, self.change)
        )
        self.show(before)
        self.cue("rest").show(after, tempo=Tempo.STEADY)

    def other_reading(self) -> tuple[dict[str, Content], Table] | None:
        """If two heads read a clue each: those words, another that the second head might have
        read, and the push that it would then have given.
        """
        block, clues = self.block, clues_of(self.block)
        tops = [int(head.weights[block.follow].argmax()) for head in block.heads]
        if not clues or tops != clues.places or not (run := with_other_clue(block, clues, 1)):
            return None
        read = (token(it, "attended", bold=True) for it in (*clues.words, run.tokens[tops[1]]))
        words: dict[str, Content] = dict(zip(READ, read, strict=True))
        return words, BlockTables(self.label, run).piece(1).across(block.follow)

    def cut_into_pieces(self) -> None:
        t, follow, chart = self.tables, self.block.follow, GuessPlane(self, with_mlp=False)
        start, bias, view = t.x.across(follow), t.b_o.across(0), chart.view
        first, *others = (t.piece(n).across(follow) for n in range(len(self.block.heads)))
        rest = reduce(add, others).but(role="attended")
        words, other = self.other_reading() or (dict.fromkeys(READ, ""), rest)
        astray = view.stops_short(start + first, rest, other)
        best, rival = (self.block.vocabulary[view.places[:2][n]] for n in (0, -1))
        words |= {"best": token(best, bold=True), "rival": token(rival, bold=True)}
        self.beat("pieces", **self.values, **words, astray=astray)
        second = self.label("with_ours", **words) if astray else self.label_of("rest")
        edits = [
            chart.edit(start, first, self.label_of("first")),
            chart.edit(start + first, rest, second),
        ]
        biased = chart.edit(start + first + rest, bias, self.label("bias"))
        last = biased if self.values["biased"] else None
        picture = chart.beside(start, self.guesses[0], *self.rivals)
        total = chart.edit(start, self.change, self.label("whole"), along=1)
        if astray:
            might = self.label("with_theirs", instead=token(plain(rich(words["instead"]))))
            edits.append(chart.edit(start + first, other.but(role="negative"), might, along=0.85))
            self.compare_two_readings(chart, picture, edits, start + first, (other, rest))
        else:
            self.show(picture, Later(edits, last, total)).cue("each").also(InTurn(edits))
        arrows = [edit[0] for edit in (*edits[:2], last) if edit]
        self.beat("sum", **self.values).show(picture, Dimmed(arrows), total, tempo=Tempo.STEADY)

    def compare_two_readings(
        self,
        chart: GuessPlane,
        picture: fig.Shown,
        edits: list[list[fig.Part]],
        start: Table,
        pushes: tuple[Table, Table],
    ) -> None:
        """The second head's push swings from where another word would send it to where ours does.

        The `edits` are the arrows of the two heads, and then that for the other word.
        """
        theirs, ours = pushes
        landings = [chart.landing(start + it) for it in pushes]

        def swung(share: float) -> fig.Part:
            return chart.edit(start, theirs.towards(ours, share))[0]

        way = chart.kept_clear(start + theirs, start + ours)
        self.show(picture, way, Later(edits, landings), tempo=Tempo.STEADY)
        self.cue("one").also(edits[0], tempo=Tempo.STEADY)
        self.cue("leans").also(swung(0), tempo=Tempo.STEADY)
        self.cue("instead").also(edits[2], landings[0], without=swung(0), tempo=Tempo.STEADY)
        self.cue("ours").also(swung(0), tempo=Tempo.QUICK / 2).vary(swung, 0, 1, Tempo.STEADY)
        self.also(edits[1][1], landings[1], tempo=Tempo.QUICK)


def straight_across(net: DrawnLayers) -> list[Drawable]:
    """An arrow from each number on the left to the one that is level with it on the right."""
    sources, targets = net.boxes
    ends = (
        np.array(
            [[unit.right + Gap.NORMAL, unit.y, 0], [targets[i].left - Gap.NORMAL, targets[i].y, 0]]
        )
        for i, unit in sources.items()
        if i in targets
    )
    return [shapes.arrow(tail, tip, "value", Stroke.HEAVY) for tail, tip in ends]
