"""W_O: from the heads' outputs, side by side, to one change of the stream."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from attnviz.stage import (
    PX,
    BlockScene,
    Box,
    Chart,
    Content,
    Drawable,
    Gap,
    Gaze,
    HeadTables,
    InTurn,
    Network,
    Size,
    Table,
    Tempo,
    Text,
    VectorCard,
    facts,
    lay_out,
    shapes,
    token,
    write,
)

MOST_HEADS = 2  # whose weights are drawn
HEAD_NAME = 170 * PX


class Projection(BlockScene):
    part = "attention"

    def construct(self) -> None:
        self.recall_the_heads()
        self.part = "projection"
        self.try_them_as_they_are()
        self.wire_them_to_the_stream()
        self.multiply()
        if len(self.block.heads) > 1:
            self.cut_into_pieces()

    @cached_property
    def values(self) -> dict[str, Content]:
        count, (joined, width) = len(self.block.heads), self.block.model.w_o.shape
        sizes = {"heads": count, "joined": joined, "width": width}
        return {"one_head": count == 1, "many": count > 2, "misfit": joined != width, **sizes}

    def head_name(self, number: int) -> Content:
        return self.label("head", number=number + 1)

    def recall_the_heads(self) -> None:
        follow, heads = self.block.follow, self.tables.heads[:MOST_HEADS]
        words = replace(self.tables.words, numbered=False)
        reach = float(np.abs(self.block.joined[follow]).max())
        room = self.STAGE.shrunk_to(height=4 * len(heads))
        gazes: list[Gaze] = []
        names: list[Drawable] = []
        cards: list[Drawable] = []
        for number, band in enumerate(room.rows(*[1] * len(heads), gap=Gap.TIGHT)):
            figure, side = band.columns(3.4, 1, gap=Gap.WIDE)
            name, card = side.rows(1, 3.4, gap=0)
            weights = heads[number].weights.across(follow).but(rows=words).named("")
            output = heads[number].output.across(follow).but(role="value")
            gazes.append(gaze := Gaze(figure, follow, weights))
            names.append(write(name, self.head_name(number), size=Size.LARGE, bold=True))
            y = gaze.row.boxes[follow].y
            arrow = level_arrow(figure.right, card.left - Gap.TIGHT, y, "value")
            cards.append([arrow, VectorCard(card, output, reach)])

        def parcels(way: float) -> Drawable:
            return [gaze.parcels(way) for gaze in gazes]

        self.beat("heads", **self.values, **self.favourites(heads))
        self.show(names, [gaze.sentence for gaze in gazes])
        for gaze in gazes:
            self.also(gaze.arcs.values(), gaze.numbers[0], tempo=Tempo.SLOW)
        self.cue("brings").also(start := parcels(0), tempo=Tempo.QUICK)
        arrived = self.sweep(start, parcels, (0, 1), Tempo.SLOW)
        self.also(cards, without=arrived)

    def favourites(self, heads: Sequence[HeadTables]) -> dict[str, Content]:
        """Whether each of two heads gives its largest weight to a different word."""
        tops = [facts.leaders(head.weights.values[self.block.follow]) for head in heads]
        words = [self.block.tokens[top[0]] for top in tops if len(top) == 1]
        names = [token(word, bold=True) for word in words]
        return {"differ": len(set(words)) == 2, "one": names[:1], "other": names[1:]}

    @cached_property
    def change(self) -> Table:
        return self.tables.attended.across(self.block.follow).named(self.label("change"))

    def network(self, target: Table, link: Table | None) -> Network:
        joined = self.tables.joined.across(self.block.follow).but(role="value")
        room = self.MAIN._replace(left=self.MAIN.left + HEAD_NAME)
        return Network(room, [joined.named(self.label("outputs")), target], [link])

    def bands(self, net: Network) -> dict[int, Box]:
        """Across the network, the rows that each head's numbers stand in."""
        d_v, bands = self.block.head.d_v, {}
        for number, rows in groupby(net.boxes[0], lambda i: i // d_v):
            units = [net.boxes[0][i] for i in rows]
            top, bottom = units[0].top + 5 * PX, units[-1].bottom - 5 * PX
            bands[number] = self.MAIN._replace(top=top, bottom=bottom)
        return bands

    def owners(self, net: Network) -> Drawable:
        """Each head's name, and a bracket round its numbers."""
        x = min(unit.left for unit in net.boxes[0].values()) - Gap.TIGHT
        marks: list[Drawable] = []
        for number, band in self.bands(net).items():
            place = Box.at((band.left + x) / 2, band.y, x - band.left - Gap.NORMAL, 0.45)
            name = write(place, self.head_name(number), size=Size.LARGE, bold=True)
            marks.append([name, shapes.curve([(x, band.top, 0), (x, band.bottom, 0)], "value")])
        return marks

    def try_them_as_they_are(self) -> None:
        net = self.network(self.change.empty, None)
        self.beat("pasted", **self.values).show(net, self.owners(net), tempo=Tempo.SLOW)
        gap, (sources, targets) = net.gaps[0], net.boxes
        ways = [
            level_arrow(gap.left, gap.right, unit.y, "muted")
            for i, unit in sources.items()
            if i in targets and targets[i].y == unit.y and not self.values["misfit"]
        ]
        doubt = Text("?", size=Size.HUGE, bold=True).put(gap.x, gap.top + Gap.NORMAL)
        self.cue("pasted").also(InTurn([doubt, *ways]), tempo=Tempo.SLOW)
        if not self.values["misfit"]:
            joined = self.tables.joined.across(self.block.follow)
            copy = self.change.but(values=joined.values, role="value").made_from(joined)
            lanes = InTurn(shapes.panel(it.inset(0, -2 * PX)) for it in self.bands(net).values())
            pasted = self.network(copy.named(self.label("places")), None).layers[1]
            self.cue("only").also(pasted, lanes, without=net.layers[1], tempo=Tempo.SLOW)

    def wire_them_to_the_stream(self) -> None:
        t = self.tables
        net = self.network(self.change.empty, t.w_o)
        self.beat("wired", **self.values).show(net, self.owners(net), tempo=Tempo.SLOW)
        spread = InTurn(net.wires(0, "value", start=min(net.boxes[0])))
        self.cue("every").also(spread, tempo=Tempo.SLOW)
        first = min(net.boxes[1])
        gathered = [net.wires(0, "attended", end=first), net.weights(0, end=first)]
        self.cue("each").also(gathered, without=spread)
        self.work(t.attended.worked(self.block.follow, first))
        self.also(self.network(self.change.filled(first), None).layers[1], without=net.layers[1])

    def row(self, table: Table) -> Table:
        return table.take(self.block.follow).bare.but(show_shape=False)

    def multiply(self) -> None:
        t = self.tables
        joined, attended = self.row(t.joined).but(role="value"), self.row(t.attended)
        attended = attended.named(self.label("change"))
        self.beat("product", **self.values).also(without=self.line, tempo=Tempo.QUICK)
        joined = joined.named(self.label("outputs"))
        sheet = lay_out(
            self.STAGE,
            [joined, "×", t.w_o.bare.lit(columns=0)],
            [None, "=", attended.filled(0, 0).but(title_below=True)],
        )
        self.show(sheet, tempo=Tempo.SLOW).cue("rest").fill(attended, row=0)

    def cut_into_pieces(self) -> None:
        t, d_v = self.tables, self.block.head.d_v
        self.beat("pieces", **self.values)
        lines: list[list[Table | str]] = []
        pieces = []
        for name, span in (("first", range(d_v)), ("rest", range(d_v, t.w_o.rows.length))):
            output = self.row(t.joined).take(columns=span).but(role="value").named(self.label(name))
            rows = t.w_o.take(span).bare.named(self.label(f"{name}_rows"))
            piece = (output @ rows).but(role="attended").bare.named(self.label(f"{name}_piece"))
            lines.append([output, "×", rows, "=", piece.empty])
            pieces.append(piece)
        self.show(lay_out(self.STAGE, *lines), tempo=Tempo.SLOW)
        self.cue("each").fill(pieces[0], row=0).fill(pieces[1], row=0, tempo=Tempo.SLOW)

        self.beat("sum", **self.values)
        total = self.row(t.attended).sum_of(*pieces)
        names = [pieces[0].name, ("+  ", pieces[1].name), ("=  ", self.label("change"))]
        columns = [
            it.across(0).named(name) for it, name in zip([*pieces, total], names, strict=True)
        ]
        largest = int(np.abs(total.values).argmax())
        chart = Chart.of(self.MAIN, *columns, reach=np.ravel([it.values for it in columns]))
        self.show(chart.parts.values(), chart.bars[:2], tempo=Tempo.SLOW)
        self.work(total.worked(0, largest)).also(chart.bars[2], tempo=Tempo.SLOW)


def level_arrow(left: float, right: float, y: float, role: str) -> Drawable:
    return shapes.arrow(np.array([left, y, 0]), np.array([right, y, 0]), role)
