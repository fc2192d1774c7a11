"""Writing word after word, and the keys and values that are kept to make that cheap."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from attnviz.core import GPT2, Array
from attnviz.lesson import Block
from attnviz.stage import (
    PX,
    Axis,
    BlockScene,
    BlockTables,
    Box,
    Chart,
    Drawable,
    Gap,
    HeadTables,
    InTurn,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    TokenRow,
    arithmetic,
    facts,
    keyed,
    lay_out,
    rich,
    shapes,
    write,
)

ROUNDS = 3  # words that are written
GUESSES = 3  # that are shown in each round
BYTES = 2  # for a number, at half precision
FINEST = 40  # a staircase of more steps is drawn without its cells


class Generate(BlockScene):
    part = "next"

    def construct(self) -> None:
        self.write_words()
        self.compare_the_squares()
        self.keep_keys_and_values()
        self.count_the_scores()
        self.weigh_the_cache()

    # The numbers.

    @cached_property
    def block(self) -> Block:
        """Whichever word the lesson follows, it is the last that predicts."""
        block: Block = self.section("block")
        return block.but(follow=len(block.tokens) - 1)

    @cached_property
    def rounds(self) -> list[Block]:
        """The sentence as it grows. In one block, the mask does not change which words come."""
        first = self.block.but(causal=True)
        return list(accumulate(range(ROUNDS), lambda block, _: block.extended(), initial=first))

    def words(self, written: int) -> Axis:
        """Those of a round. The words that were written are never elided."""
        tokens = self.rounds[written].tokens
        return Axis.of_words(tokens, None, range(self.block.follow, len(tokens)), numbered=False)

    # The beats.

    def write_words(self) -> None:
        top, below = self.STAGE.rows(1, 4.2, gap=1.5 * Gap.WIDE)
        left, right = below.columns(1, 2, gap=1.5 * Gap.WIDE)
        row, last = TokenRow(top, self.words(ROUNDS), largest=Size.HUGE), self.block.follow
        model = left.shrunk_to(height=left.height / 2.5)
        outlet = (
            np.array([x, model.y, 0]) for x in (model.right + Gap.TIGHT, right.left - Gap.TIGHT)
        )
        machine = [
            shapes.tile(model, "rule"),
            write(model, self.label("model"), size=Size.LARGE, bold=True),
            shapes.arrow(next(outlet), next(outlet), "muted"),
        ]

        def said(written: int) -> Drawable:
            return [
                row.marks,
                [[row.chips[i], row.words[i]] for i in row.shown if i <= last + written],
            ]

        def fed(written: int) -> Drawable:
            """A line from every word so far into the model."""
            inlet = (model.x, model.top)
            ends = [(row.boxes[i].x, row.boxes[i].bottom) for i in row.shown if i <= last + written]
            return [shapes.curve([end, inlet], "faint", Stroke.THIN) for end in ends]

        self.beat("again", **self.block.origin).show(said(0), machine)
        for written, block in enumerate(self.rounds[:-1]):
            t = BlockTables(self.label, block)
            chances = t.probabilities.across(block.follow).take(t.vocabulary.prefer[:GUESSES])
            rows = Axis(
                chances.rows.length,
                [rich(it, key=("guess", written, i)) for i, it in enumerate(chances.rows.labels)],
            )
            chart = Chart.of(right, chances.but(rows=rows).named(self.label("probability")))
            self.show(said(written), machine, InTurn([fed(written), chart]), tempo=Tempo.SLOW)
            with self.step(Tempo.STEADY) as step:
                step.fly(chart.labels[0], row.words[last + written + 1])
                step.show(said(written + 1))

    def squares(self, *, causal: bool) -> tuple[Table, Table]:
        """The first head's weights before a word is added, with room for it, and after."""
        words = self.words(1)
        words = replace(words, followed=words.length - 1)
        old, new = (
            BlockTables(self.label, it.but(causal=causal)).heads[0].weights
            for it in self.rounds[:2]
        )
        grown = {
            "values": np.pad(old.values, (0, 1)),
            "blocked": np.pad(np.asarray(old.blocked), (0, 1)),
        }
        earlier = range(words.length - 1)
        before = old.but(rows=words, columns=words, **grown).filled(earlier, earlier)
        return before.named(self.label("before")), new.but(
            rows=words, columns=words, recipe=None
        ).bare.named(self.label("after"))

    def compare_the_squares(self) -> None:
        causal, newest = self.block.passage.causal, self.block.follow + 1
        name = rich(self.words(1).name(newest), role="focus")
        self.beat("square", newest=name)
        before, after = self.squares(causal=causal)
        self.show(self.pair(before, after.empty), tempo=Tempo.SLOW).cue("fill").fill(after)
        if not causal:
            pairs = ((before.row(i)[:newest], after.row(i)[:newest]) for i in range(newest))
            self.beat(
                "unmasked",
                newest=name,
                changed=not all(facts.agreement(*it)["agree"] for it in pairs),
            )
            self.also(after.lit(range(newest), newest), tempo=Tempo.SLOW)
            before, after = self.squares(causal=True)
            self.cue("mask").show(self.pair(before, after), tempo=Tempo.SLOW)

        self.beat("same", newest=name)
        before, after = self.squares(causal=True)
        sheet = lay_out(self.STAGE, [before, " ", after.lit(range(newest), newest)])
        _, new = sheet.grids
        self.show(sheet, new.staircase(), tempo=Tempo.SLOW).cue("rows")
        for i in new.rows[:-1]:
            self.also(before.lit(i), after.lit(i), tempo=3 * Tempo.STEADY / len(new.rows))
        self.cue("last").also(before.quiet, after.lit(newest).ringed())

    def pair(self, before: Table, after: Table) -> Drawable:
        return lay_out(self.STAGE, [before, " ", after])

    def keep_keys_and_values(self) -> None:
        sky, shelf, foot = self.STAGE.rows(1.9, 4.2, 0.5, gap=Gap.TIGHT)
        words, last = self.words(ROUNDS), self.block.follow
        steps = [it.steps.heads[0] for it in self.rounds[0].generated(ROUNDS + 1, cache=True)]
        t = HeadTables(self.label, steps[-1], Axis(1), words)
        k, v = (it.transposed.bare.named("") for it in (t.k, t.v))
        sheet = lay_out(
            shelf, [self.label("keys"), k], [self.label("values"), v.but(column_labels=False)]
        )
        keys, values = sheet.grids

        def stored(j: int) -> Drawable:
            return [[it.cells[i, j], it.numbers[i, j]] for it in sheet.grids for i in it.rows]

        def cache(through: int) -> Drawable:
            edge = keys.cell_box(keys.rows[0], through).right
            box = Box(keys.box.left, values.box.bottom, edge, keys.box.top).inset(-5 * PX)
            name = Text(self.label("kept"), size=Size.LARGE, bold=True).put(
                box.left, foot.y, "left"
            )
            return [keyed(shapes.outline(box, "ink"), "cache"), name]

        def head(j: int) -> Array:
            return np.array(
                [
                    keys.cell_box(keys.rows[0], j).x,
                    Box.around(keys.column_labels.values()).top + Gap.TIGHT,
                    0,
                ]
            )

        def reading(written: int) -> Drawable:
            """From the newest word to each word, as thick as the weight that it gives."""
            new, weights = last + written, steps[written].weights[0]
            arcs = []
            for j in reversed([j for j in keys.columns if j <= new]):
                loop = np.array([Gap.TIGHT, 0, 0]) * (j == new)
                rise = np.interp(head(j)[0], [head(0)[0], head(new)[0]], [1, 0.25]) * (
                    sky.top - head(j)[1]
                )
                arcs.append(
                    shapes.arc(
                        head(new) + loop,
                        head(j) - loop,
                        rise,
                        "weight",
                        2 + Stroke.HEAVY * weights[j],
                    )
                )
            name = Text(self.label("query"), size=Size.BODY, bold=True).put(
                head(new)[0], sky.top - sky.height / 3
            )
            return InTurn([name, *arcs])

        def old(written: int) -> Drawable:
            columns = [j for j in keys.columns if j <= last + written]
            return [
                sheet.signs,
                keys.ellipses,
                values.ellipses,
                InTurn([keys.column_labels[j], stored(j)] for j in columns),
            ]

        self.beat("cache").show(old(0), tempo=Tempo.SLOW)
        self.cue("keep").also(cache(last), tempo=Tempo.SLOW)
        self.beat("row")
        for written in range(1, ROUNDS):
            tempo = Tempo.STEADY
            self.show(old(written), cache(last + written - 1), tempo=tempo)
            self.show(old(written), cache(last + written), tempo=tempo)
            self.also(reading(written), tempo=Tempo.SLOW)

    def count_the_scores(self) -> None:
        lengths = [len(block.tokens) for block in self.rounds[1:]]
        self.beat("cost")
        shown: list[Drawable] = []
        for cached, band in enumerate(self.STAGE.rows(1, 1, gap=Gap.NORMAL)):
            *places, side = band.columns(*[1] * ROUNDS, 1.3)
            counts = [n if cached else n * (n + 1) // 2 for n in lengths]
            figures: list[Drawable] = []
            for n, count, place in zip(lengths, counts, places, strict=True):
                square, foot = place.rows(5, 1, gap=0)
                size = min(square.width, square.height) * n / lengths[-1]
                box = Box(square.left, square.bottom, square.left + size, square.bottom + size)
                figures.append(
                    [
                        staircase(box, n, cached=bool(cached)),
                        write(foot._replace(right=box.right), count, size=Size.BODY),
                    ]
                )
            shown += [InTurn([*figures, self.bill(side, sum(counts), cached=bool(cached))])]
            if cached:
                self.cue("cache")
            self.show(shown, tempo=Tempo.LONG)

        figure, side = self.STAGE.columns(self.STAGE.height, 4.6, gap=Gap.WIDE)
        square = figure.shrunk_to(width=figure.height, height=figure.width)
        heading, dear, cheap = side.rows(1, 1.3, 1.3)

        def at(log: float) -> Drawable:
            n = round(np.exp(log))
            return [
                staircase(square, n, cached=True, wasted=True),
                write(
                    heading,
                    self.label("length", count=arithmetic.count(n)),
                    size=Size.HUGE,
                    bold=True,
                    align="left",
                ),
                self.bill(dear, n * (n + 1) // 2, cached=False),
                self.bill(cheap, n, cached=True),
            ]

        most = GPT2.places
        self.beat(
            "long",
            length=arithmetic.count(most),
            fewer=arithmetic.count(most),
            more=arithmetic.count(most * (most + 1) // 2),
        )
        self.show(at(np.log(lengths[-1]))).vary(at, np.log(lengths[-1]), np.log(most))

    def bill(self, box: Box, count: int, *, cached: bool) -> Drawable:
        name, total = box.shrunk_to(height=1.3).rows(1, 1.4, gap=0)
        role = "focus" if cached else "weight"
        return [
            write(
                name,
                self.label("with" if cached else "without"),
                size=Size.LARGE,
                role="muted",
                align="left",
            ),
            write(
                total,
                self.label("scores", count=arithmetic.count(count)),
                size=Size.HUGE,
                role=role,
                bold=True,
                align="left",
            ),
        ]

    def weigh_the_cache(self) -> None:
        figure, side = self.STAGE.columns(5.4, 5.4, gap=Gap.NORMAL)
        ours, each, total, weight = side.rows(1, 1.6, 1.3, 1.3)
        top, body = figure.rows(1, 9, gap=0)
        bands = body.rows(*[1] * GPT2.blocks, gap=5 * PX)
        heads = [box for band in bands for box in band.columns(*[1] * GPT2.heads, gap=5 * PX)]
        count, sizes = arithmetic.count, {"blocks": GPT2.blocks, "heads": GPT2.heads}

        def at(tokens: float) -> Drawable:
            numbers, part = GPT2.cached(round(tokens)), tokens / GPT2.places
            kept = [
                shapes.tile(half._replace(right=half.left + part * half.width), role, radius=2)
                for box in heads
                for half, role in zip(
                    box.inset(3 * PX).rows(1, 1, gap=2 * PX), ("key", "value"), strict=True
                )
            ]
            size = self.label("bytes", size=round(numbers * BYTES / 1e6), each=BYTES)
            line = self.label("all", tokens=count(round(tokens)), count=count(numbers))
            return [
                kept,
                write(total, line, size=Size.LARGE, lines=2),
                write(weight, size, size=Size.LARGE),
            ]

        self.beat("size")
        name = write(top, self.label("real", **sizes), size=Size.BODY, bold=True)
        own = write(
            ours, self.label("ours", count=count(self.block.sizes.cached(1))), size=Size.BODY
        )
        self.show(
            name,
            own,
            InTurn(shapes.tile(box, "rule", shapes.Layer.PANEL) for box in heads),
            tempo=Tempo.SLOW,
        )
        line = self.label("each", d_k=GPT2.d_k, d_v=GPT2.d_v, count=count(GPT2.cached(1)), **sizes)
        self.cue("real").also(
            InTurn([write(each, line, size=Size.LARGE, lines=2), at(1)]), tempo=Tempo.SLOW
        )
        self.cue("fill").vary(at, 1, GPT2.places)


def staircase(box: Box, n: int, *, cached: bool, wasted: bool = False) -> Drawable:
    """The scores that the mask leaves for n words. The last row is always worked out."""
    steps = min(n, FINEST)
    xs, ys = (
        np.linspace(box.left, box.right, steps + 1),
        np.linspace(box.top, box.bottom, steps + 1),
    )
    floor = box.bottom + max(box.height / n, 3 * PX)
    old = "weight" if wasted or not cached else "rule"
    return [
        shapes.Shape(
            shapes.polygon_points(
                [
                    *np.column_stack([np.repeat(xs, 2)[1:], np.repeat(ys, 2)[:-1]]),
                    (box.left, box.bottom),
                ]
            ),
            fill=old,
            layer=shapes.Layer.PANEL,
        ),
        shapes.tile(box._replace(top=floor), "focus", radius=0),
        shapes.segments(
            [(x, y) for x, y in zip(xs, ys, strict=True)] + [(box.left, y) for y in ys],
            [(x, box.bottom) for x in xs] + [(x, y) for x, y in zip(xs, ys, strict=True)],
            "background",
            24 / steps,
        ),
    ]
