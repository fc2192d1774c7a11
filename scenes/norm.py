"""Layer norm: why a stream is brought to one size before it is read, and how."""

from dataclasses import replace

from attnviz.illustrations.sizes import Growth, Weighing
from attnviz.illustrations.vectors import largest
from attnviz.stage import (
    BlockScene,
    Box,
    Columns,
    Drawable,
    Size,
    Table,
    Tempo,
    arithmetic,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.block import LONG
from attnviz.tables.norm import SizeTables

ADDITIONS = 6  # that are supposed
LEAST, MOST = 0.25, 2.0  # by which the streams are multiplied
CLEAR_CHANGE = 0.1  # in the largest weight
MARGIN = fig.Space(share=0.26)  # beside the bars, for what is measured of them


class Norm(BlockScene):
    def construct(self) -> None:
        self.sizes = SizeTables(self.label, self.block, self.tables)
        self.is_rms = not self.block.weights.attention_norm.centre
        self.let_the_stream_grow()
        self.read_it_at_any_size()
        self.centre()
        self.measure_the_spread()
        self.rescale()
        self.read_it_at_one_size()
        self.find_it_on_the_map()

    def let_the_stream_grow(self) -> None:
        self.beat("grow", grows=self.sizes.grows(ADDITIONS), count=ADDITIONS)
        names = self.label("stream"), self.label("additions"), self.label("grown")
        vectors = self.sizes.growing(ADDITIONS)
        self.show(self.block_map("block", without=("rest", "norm", "projection")))
        self.cue("stack").show(Growth(vectors, 1, names))
        self.cue("again").show(Growth(vectors, len(vectors), names), tempo=1.5 * Tempo.LONG)

    def read_it_at_any_size(self) -> None:
        small, large = (self.sizes.reading(factor).top for factor in (LEAST, MOST))
        least, most = ((arithmetic.per_cent(it), "%") for it in (small, large))
        moves = large.value - small.value > CLEAR_CHANGE
        self.beat("harm", moves=moves, small=least, large=most).show(self.weighing(1))
        self.cue("smaller").vary(self.weighing, 1, LEAST)
        self.cue("larger").vary(self.weighing, LEAST, MOST)

    def weighing(self, factor: float, normed: float = 0) -> Weighing:
        reading, widest = self.sizes.reading(factor, normed), self.sizes.reading(MOST, 1)
        scaled = self.label("scaled", factor=reading.factor, normed=normed > 0)
        return Weighing(reading, largest(widest.raw, widest.given), (self.label("weights"), scaled))

    def centre(self) -> None:
        mean, stream, centred = self.sizes.mean, self.sizes.stream, self.sizes.centred
        self.beat(
            "centre", mean=mean.figure(0), centred=not mean.figure(0).printed, rms=self.is_rms
        )

        def lowered(share: float) -> list[fig.Shown]:
            name = self.label("less" if share else "stream")
            bars = every_bar(stream.towards(centred, share).named(name), [stream, centred])
            level = bars.level(left := mean * (1 - share))
            reading = self.label("name_mean"), " ", left.figure(0)
            note = fig.level_with(level, MARGIN, fig.Text(reading, align="left"))
            return [bars, MARGIN, [level, note]]

        first = lowered(0)
        self.show(first, Later(first[-1]), line=True)
        self.cue("mean").work(self.label("mean_is"), mean.worked(0))
        self.also(first[-1], tempo=Tempo.STEADY)
        self.cue("subtract").show(first, line=True, tempo=Tempo.QUICK).vary(lowered, 0, 1)
        self.work(centred.worked(centred.longest_rows[0]), tempo=Tempo.STEADY)

    def measure_the_spread(self) -> None:
        spread = self.sizes.spread
        self.beat("spread", flat=self.sizes.is_flat, spread=spread.figure(0))
        centred = self.sizes.centred.named(self.label("name_centred"))
        squares = fig.UprightBars(centred, reach=[spread, spread * -1], squares=True)

        def place(bars: Columns, room: fig.Room) -> Box:
            side = bars.y(spread.values[0, 0]) - bars.y(0)
            return Box.at(room.box.x, bars.y(0) + side / 2, side, side)

        def name(label: str, way: int) -> fig.Part:
            def draw(bars: Columns, room: fig.Room) -> Drawable:
                square = place(bars, room)
                y = square.y + way * (square.height / 2 + 0.35)
                box = Box.at(square.x, y, room.box.width, 0.6)
                return write(box, self.label(label), size=Size.LARGE)

            return fig.Part(draw, squares, MARGIN)

        average = fig.Part(lambda *it: shapes.tile(place(*it), "ink", radius=5), squares, MARGIN)
        self.show(fig.UprightBars(centred), MARGIN, line=True, tempo=Tempo.STEADY)
        self.cue("square").show(squares, MARGIN, line=True)
        every = squares.part(lambda bars: bars.bars.values())
        self.cue("average").also(average, copied_from=every)
        self.also(name("average", 1), tempo=Tempo.QUICK)
        self.cue("side").work(self.label("spread_is"), spread.worked(0))
        self.also(name("side", -1), tempo=Tempo.QUICK)

    def rescale(self) -> None:
        sizes, old, new = self.sizes, self.sizes.spread, self.sizes.new_spread
        self.beat(
            "rescale", flat=sizes.is_flat, faint=new.figure(0).printed != 1, shifts=sizes.has_bias
        )
        reach = [sizes.centred, sizes.normed, old, old * -1, new, new * -1]
        ours, theirs = (fig.Formula(self.label(it), size=56) for it in ("formula", "learnt"))

        def divided(share: float, formula: fig.Shown = None) -> fig.Shown:
            spread = old.towards(new, share)
            name = self.label("after" if share else "before", spread=spread.figure(0))
            table = sizes.centred.towards(sizes.normed, share).named(name)
            bars = every_bar(table, reach)
            return Column(Row(bars, bars.band(spread)), formula or Later(ours))

        self.show(divided(0), tempo=Tempo.STEADY).cue("divide").vary(divided, 0, 1)
        self.cue("name").also(ours)
        self.cue("gain").also(without=ours, tempo=Tempo.QUICK).show(divided(1, theirs))

    def read_it_at_one_size(self) -> None:
        self.beat("cure", faint=self.sizes.differ_once_normed(LEAST, MOST))
        self.show(self.weighing(MOST))
        self.cue("norm").vary(lambda normed: self.weighing(MOST, normed), 0, 1, Tempo.SLOW)
        self.vary(lambda factor: self.weighing(factor, 1), MOST, LEAST)
        self.cue("grown").vary(lambda factor: self.weighing(factor, 1), LEAST, MOST, Tempo.SLOW)

    def find_it_on_the_map(self) -> None:
        ours = self.block.model.norm
        self.beat("where", post=ours == "post")

        def way(norm: str) -> list[fig.Shown]:
            facts = {"post": norm == "post", "ours": norm == ours}
            chart = replace(self.block_map("norm", without=("rest", "projection")), norm=norm)
            name = fig.Text(self.label("way", **facts), size=52, bold=True)
            return [name, chart, fig.Formula(self.label("update", **facts))]

        *picture, update = way(ours)
        self.show(Column(picture, Later(update))).cue("copy").also(update)
        other = way("pre" if ours == "post" else "post")
        self.cue("other").also(without=update, tempo=Tempo.QUICK).show(Column(other))
        self.cue("ours").also(without=other[-1], tempo=Tempo.QUICK).show(Column(picture, update))


def every_bar(vector: Table, reach: list[Table]) -> fig.UprightBars:
    """A long vector gives up its digits, so that all of its numbers can be seen."""
    return fig.UprightBars(vector.shaded if vector.rows.length > LONG else vector, reach=reach)
