"""W_O: from the heads' outputs, side by side, to one change of the stream."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.stage import (
    PX,
    Axis,
    BlockScene,
    Box,
    Chart,
    Content,
    Drawable,
    Flow,
    Gap,
    Grid,
    HeadTables,
    InTurn,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    TokenRow,
    VectorCard,
    dim,
    facts,
    keyed,
    lay_out,
    shapes,
    token,
    write,
)

MOST_HEADS = 2  # whose weights are drawn
SPACE = " " * 22  # for the wires
MOST_NUMBERED = 6  # wires into one number, each with its entry of W_O on it


class Projection(BlockScene):
    part = "attention"

    def construct(self) -> None:
        self.recall_the_heads()
        self.part = "projection"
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
        rows, flows, cards = [], [], []
        for number, band in enumerate(room.rows(*[1] * len(heads), gap=Gap.NORMAL)):
            figure, side = band.columns(3, 1, gap=Gap.WIDE)
            name, card = side.rows(1, 3.4, gap=Gap.TIGHT)
            row = TokenRow(figure.rows(3, 1)[1], words, narrowest=190)
            output = heads[number].output.across(follow).but(role="value")
            rows.append([row, write(name, self.head_name(number), size=Size.LARGE, bold=True)])
            flows.append(Flow(row, follow, heads[number].weights.across(follow), band.top))
            tail, tip = (np.array([x, row.boxes[follow].y, 0]) for x in (figure.right, card.left))
            arrow = shapes.arrow(tail, tip - (Gap.TIGHT, 0, 0), "value")
            cards.append([arrow, VectorCard(card, output, reach)])

        def parcels(way: float) -> Drawable:
            return [flow.parcels(way) for flow in flows]

        self.beat("heads", **self.values, **self.favourites(heads)).show(rows)
        for flow in flows:
            self.also(flow.arcs, tempo=Tempo.SLOW)
        self.cue("brings").also(parcels(0), tempo=Tempo.QUICK).vary(parcels, 0, 1, Tempo.SLOW)
        self.also(InTurn(cards))

    def favourites(self, heads: list[HeadTables]) -> dict[str, Content]:
        """Whether each of two heads gives its largest weight to a different word."""
        tops = [facts.leaders(head.weights.values[self.block.follow]) for head in heads]
        words = [self.block.tokens[top[0]] for top in tops if len(top) == 1]
        names = [token(word, bold=True) for word in words]
        return {"differ": len(set(words)) == 2, "one": names[:1], "other": names[1:]}

    def wire_them_to_the_stream(self) -> None:
        t, follow, d_v = self.tables, self.block.follow, self.block.head.d_v
        count = t.joined.columns.length
        owners = Axis(count, [self.head_name(i // d_v) for i in range(count)])
        self.beat("pasted", **self.values)
        joined = t.joined.across(follow).but(rows=owners, role="value").named(self.label("outputs"))
        change = t.attended.across(follow).named(self.label("change"))
        source, target = lay_out(self.MAIN, [joined, SPACE, change.bare.empty]).grids
        ends = [(i, j) for i in source.rows for j in target.rows]
        self.show(source, target, tempo=Tempo.SLOW)
        straight = [wire(source, target, i, j, "muted", Stroke.NORMAL) for i, j in ends if i == j]
        pasted = []
        if not self.values["misfit"]:
            copy = target.table.but(values=joined.values).made_from(joined)
            pasted = [*Grid(copy, target.box.x, target.box.y, target.metrics).numbers.values()]
        middle = (source.box.right + target.box.left) / 2, source.box.top + Gap.NORMAL
        doubt = Text("?", size=Size.HUGE, bold=True).put(*middle)
        self.cue("pasted").also(InTurn([doubt, *straight]), tempo=Tempo.SLOW)
        self.cue("only").also(InTurn(pasted), tempo=Tempo.SLOW)

        self.beat("wired", **self.values)
        strengths = np.abs(t.w_o.values) / (np.abs(t.w_o.values).max() or 1)
        wires = {
            (i, j): wire(source, target, i, j, "attended", 1.5 + Stroke.BOLD * strengths[i, j])
            for i, j in ends
        }
        fans = InTurn([wires[i, j] for j in target.rows] for i in source.rows)
        name = Text(t.w_o.name, size=Size.HUGE, role="attended", bold=True)
        name.put(*middle)
        self.also(name, fans, without=[doubt, straight, pasted], tempo=Tempo.LONG)
        first = target.rows[0]
        others = [each for (_, j), each in wires.items() if j != first]
        entries = [self.entry(source, target, i, first) for i in source.rows]
        self.cue("each").also(dim(others), entries if len(entries) <= MOST_NUMBERED else None)
        self.derive(change, first)

    def entry(self, source: Grid, target: Grid, i: int, j: int) -> Drawable:
        """A number of W_O, on its wire."""
        start, end = wire_ends(source, target, i, j)
        x, y, _ = start + 0.2 * (end - start)
        number = Text(self.tables.w_o.figure(i, j), size=Size.BODY, role="attended").put(x, y)
        back = Box.around(number).inset(-8 * PX)
        return [shapes.tile(back, "background", shapes.Layer.MARK), number]

    def row(self, table: Table) -> Table:
        return table.take(self.block.follow).bare.but(show_shape=False)

    def multiply(self) -> None:
        t = self.tables
        joined, attended = self.row(t.joined).but(role="value"), self.row(t.attended)
        attended = attended.named(self.label("change"))
        self.beat("product", **self.values)
        joined = joined.named(self.label("outputs"))
        sheet = lay_out(
            self.STAGE,
            [joined, "×", t.w_o.bare],
            [None, "=", attended.filled(0, 0).but(title_below=True)],
        )
        self.show(sheet, tempo=Tempo.SLOW).cue("rest").fill(attended, row=0)

    def cut_into_pieces(self) -> None:
        t, d_v = self.tables, self.block.head.d_v
        self.beat("pieces", **self.values)
        lines, pieces = [], []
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


def wire_ends(source: Grid, target: Grid, i: int, j: int) -> np.ndarray:
    start, end = source.box.right + Gap.TIGHT, target.box.left - Gap.TIGHT
    return np.array([(start, source.row_y(i), 0), (end, target.row_y(j), 0)])


def wire(source: Grid, target: Grid, i: int, j: int, role: str, width: float) -> Drawable:
    return keyed(shapes.curve(wire_ends(source, target, i, j), role, width), "wire", i, j)
