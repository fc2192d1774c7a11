"""Writing word after word, and the keys and values that are kept to make that cheap."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from attnviz.core import GPT2, ModelSizes
from attnviz.lesson import Block
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    BlockTables,
    Box,
    Chart,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Size,
    Staircase,
    Stroke,
    Table,
    Tempo,
    TokenRow,
    VectorCard,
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
LLAMA_2 = ModelSizes(32000, 4096, 32, 128, 128, 11008, blocks=32, places=4096)  # the 7B model
count = arithmetic.count


class Generate(LessonScene):
    def construct(self) -> None:
        self.write_words()
        self.compare_the_squares()
        self.keep_keys_and_values()
        self.count_the_scores()
        self.weigh_the_cache()

    @cached_property
    def rounds(self) -> list[Block]:
        """The sentence as it grows. In one block, the mask does not change which words come."""
        block: Block = self.section("block")
        first = block.but(causal=True, follow=len(block.tokens) - 1)
        return list(accumulate(range(ROUNDS), lambda last, _: last.extended(), initial=first))

    def words(self, block: Block) -> Axis:
        """The words that were written are never elided."""
        kept = range(self.rounds[0].follow, len(block.tokens))
        return Axis.of_words(block.tokens, None, kept, numbered=False)

    def write_words(self) -> None:
        top, below = STAGE.rows(1, 3.6, gap=1.6 * Gap.WIDE)
        left, right = below.columns(1, 1.6, gap=1.6 * Gap.WIDE)
        row = TokenRow(top, self.words(self.rounds[-1]), largest=Size.HUGE)
        model = left.shrunk_to(height=left.height / 2)
        machine = [shapes.panel(right), shapes.tile(model, "rule")]
        machine += [pointer(model.right, model.y, right.left, model.y, "muted")]
        name = write(model, self.label("model"), size=Size.HUGE, bold=True)

        def fed(last: int) -> Drawable:
            """All the words so far go into the model."""
            box = Box.around(row.chips[i] for i in row.shown if i <= last).inset(-8 * PX)
            x = np.clip(model.x, box.left + Gap.NORMAL, box.right - Gap.NORMAL)
            inlet = pointer(x, box.bottom, model.x, model.top, "muted")
            return [said(row, last), keyed([shapes.outline(box, "muted"), inlet], "fed")]

        self.beat("again", **self.section("block").origin)
        self.show(fed(self.rounds[0].follow), machine, name)
        for block in self.rounds[:-1]:
            t, new = BlockTables(self.label, block), block.follow + 1
            chances = t.probabilities.across(block.follow).take(t.vocabulary.prefer[:GUESSES])
            labels = [rich(it, key=("guess", new, i)) for i, it in enumerate(chances.rows.labels)]
            chances = chances.but(rows=Axis(len(labels), labels)).named(self.label("probability"))
            chart, chip = Chart.of(right.inset(Gap.NORMAL, Gap.TIGHT), chances), row.boxes[new]
            row.words[new].paint("focus")
            x = np.clip(chip.x, right.left + Gap.NORMAL, right.right - Gap.NORMAL)
            self.show(fed(block.follow), machine, name, chart, tempo=1.5 * Tempo.STEADY)
            with self.step(Tempo.STEADY) as step:
                step.fly(chart.labels[0], row.words[new])
                step.show(row.chips[new], pointer(x, right.top, chip.x, chip.bottom, "focus"))

    def squares(self, *, causal: bool) -> tuple[Table, Table]:
        """The first head's weights before a word is added, with room for it, and after."""
        newest = self.rounds[1].follow
        words = replace(self.words(self.rounds[1]), followed=newest)
        old, new = (it.but(causal=causal).head.weights for it in self.rounds[:2])
        before = Table(np.pad(old, (0, 1)), words, words, role="weight").named(self.label("before"))
        after = Table(new, words, words, role="weight").named(self.label("after")).bare
        return (
            before.filled(lambda i, j: max(i, j) < newest and (j <= i or not causal)),
            after.filled(lambda i, j: j <= i or not causal),
        )

    def compare_the_squares(self) -> None:
        causal, newest = self.section("block").passage.causal, self.rounds[1].follow
        name = rich(self.words(self.rounds[1]).name(newest), role="focus")
        self.beat("square", newest=name)
        before, after = self.squares(causal=causal)
        sheet = lay_out(STAGE, [before, " ", after.empty])
        self.show(sheet, tempo=Tempo.SLOW).cue("fill")
        for row in (rows := sheet.grids[1].rows):
            self.also(down_to(after, row), tempo=Tempo.LONG / len(rows))
        if not causal:
            pairs = ((before.row(i)[:newest], after.row(i)[:newest]) for i in range(newest))
            changed = not all(facts.agreement(*it)["agree"] for it in pairs)
            self.beat("unmasked", newest=name, changed=changed)
            self.also(after.lit(range(newest), newest), tempo=Tempo.SLOW)

        self.beat("same", newest=name, unmasked=not causal)
        before, after = self.squares(causal=True)
        sheet = lay_out(STAGE, [before, " ", after])
        grid = sheet.grids[1]
        self.show(sheet, grid.staircase(), tempo=Tempo.SLOW).cue("rows")
        for i in grid.rows[:-1]:
            self.also(before.lit(i), after.lit(i), tempo=3 * Tempo.STEADY / len(grid.rows))
        self.cue("last").also(before.quiet, after.lit(newest).ringed())

    def keep_keys_and_values(self) -> None:
        margin, figure = STAGE.columns(1.4, 11.4, gap=Gap.TIGHT)
        sky, line, *shelves, foot = figure.rows(1.5, 0.9, 1.15, 1.15, 0.55, gap=Gap.TIGHT)
        words, head = self.words(self.rounds[-1]), BlockTables(self.label, self.rounds[-1]).heads[0]
        row = TokenRow(line, words, narrowest=max(90, 0.88 * line.width / PX / words.length))
        names = [
            write(margin._replace(top=it.top, bottom=it.bottom), self.label(name), size=Size.LARGE)
            for it, name in zip([sky, *shelves], ("query", "keys", "values"), strict=True)
        ]

        def cards(table: Table, shelf: Box) -> dict[int, VectorCard]:
            reach = np.abs(table.values[row.shown]).max()
            places = {
                i: Box.at(it.x, shelf.y, it.width, shelf.height) for i, it in row.boxes.items()
            }
            return {
                i: VectorCard(it.inset(Gap.TIGHT), table.across(i), reach)
                for i, it in places.items()
            }

        keys, values = cards(head.k, shelves[0]), cards(head.v, shelves[1])

        def stored(last: int) -> Drawable:
            return [names[1:], InTurn([keys[i], values[i]] for i in row.shown if i <= last)]

        def cache(last: int) -> Drawable:
            box = Box.around(
                stored_ for i in row.shown if i <= last for stored_ in (keys[i], values[i])
            ).inset(-Gap.TIGHT)
            under = foot._replace(left=box.left, right=box.right).inset(
                min(0, box.width / 2 - 1.5), 0
            )
            name = write(under, self.label("kept"), size=Size.LARGE, bold=True)
            return [keyed(shapes.outline(box, "ink"), "cache"), name]

        def reading(new: int) -> Drawable:
            """From the newest word to each word, as thick as the weight that it gives."""
            widths = 2 + Stroke.HEAVY * head.weights.values[new]
            seen = [j for j in reversed(row.shown) if j <= new]
            arcs = InTurn(row.arc(new, j, sky.top, "query", widths[j]) for j in seen)
            return [names[0], keyed(shapes.outline(row.boxes[new]), "newest"), arcs]

        first, *later = (block.follow for block in self.rounds[1:])
        self.beat("cache").show(said(row, first), reading(first), tempo=Tempo.SLOW)
        self.cue("needs").also(stored(first), tempo=Tempo.SLOW)
        self.cue("keep").also(cache(first - 1), tempo=Tempo.SLOW)
        self.beat("row")
        for new in later:
            self.show(said(row, new), stored(new - 1), cache(new - 1), names[0])
            self.also(keys[new], values[new]).also(reading(new), tempo=Tempo.SLOW)

    def count_the_scores(self) -> None:
        lengths, shown = [len(block.tokens) for block in self.rounds[1:]], []
        self.beat("cost")
        for cached, band in zip((False, True), STAGE.rows(1, 1, gap=Gap.NORMAL), strict=True):
            *places, side = band.columns(*[1] * ROUNDS, 1.2)
            figures = InTurn()
            for n, place in zip(lengths, places, strict=True):
                square, foot = place.rows(4.5, 1, gap=0)
                size = square.height * n / lengths[-1]
                box = square._replace(right=square.left + size, top=square.bottom + size)
                tally = self.label("round", words=n, count=scores(n, cached=cached))
                stairs = keyed(Staircase(box, n, "rule" if cached else "weight"), n, cached)
                figures.append([stairs, write(foot, tally, size=Size.BODY, align="left")])
            figures.append(self.bill(side, lengths, cached=cached))
            shown.append(figures)
            self.cue("with" if cached else "without").show(shown, tempo=1.5 * Tempo.SLOW)

        square, side = STAGE.inset(Gap.WIDE, 0).columns(STAGE.height, 5.3, gap=Gap.WIDE)
        heading, dear, cheap = side.rows(1, 1.3, 1.3)

        def at(log: float) -> Drawable:
            n = round(np.exp(log))
            length = self.label("length", count=count(n))
            return [
                keyed(Staircase(square, n, "weight"), n, False),
                write(heading, length, size=Size.HUGE, bold=True, align="left"),
                [self.bill(dear, [n], cached=False), self.bill(cheap, [n], cached=True)],
            ]

        start, stop = np.log([lengths[-1], GPT2.places])
        self.beat("long").show(at(start)).vary(at, start, stop, 1.25 * Tempo.LONG)

    def bill(self, box: Box, lengths: list[int], *, cached: bool) -> Drawable:
        over, under = box.shrunk_to(height=1.3).rows(1, 1.4, gap=0)
        name, role = ("with", "focus") if cached else ("without", "weight")
        total = self.label("scores", count=count(sum(scores(n, cached=cached) for n in lengths)))
        return [
            write(over, self.label(name), size=Size.LARGE, role="muted", align="left"),
            write(under, total, size=Size.HUGE, role=role, bold=True, align="left"),
        ]

    def weigh_the_cache(self) -> None:
        figure, side = STAGE.columns(5.6, 6.8, gap=Gap.WIDE)
        each, length, total, larger = side.rows(1.7, 0.7, 1.5, 1.5)
        top, body = figure.rows(1, 9, gap=0)
        bands = body.rows(*[1] * GPT2.blocks, gap=7 * PX)
        heads = [box for band in bands for box in band.columns(*[1] * GPT2.heads, gap=7 * PX)]
        sizes = {"blocks": GPT2.blocks, "heads": GPT2.heads, "d_k": GPT2.d_k, "d_v": GPT2.d_v}

        def at(tokens: float) -> Drawable:
            filled = [it._replace(right=it.left + it.width * tokens / GPT2.places) for it in heads]
            kept = [
                shapes.tile(half, role, radius=2)
                for box in filled
                for half, role in zip(box.rows(1, 1, gap=0), ("key", "value"), strict=True)
            ]
            size = self.label("bytes", size=round(GPT2.cached(round(tokens)) * BYTES / 1e6))
            line = self.label("tokens", tokens=count(round(tokens)), each=BYTES)
            texts = write(length, line, size=Size.LARGE), write(total, size, size=Size.TITLE)
            return [kept, texts]

        self.beat("size")
        name = write(top, self.label("real", **sizes), size=Size.BODY, bold=True)
        self.show(name, [shapes.tile(it, "rule", shapes.Layer.PANEL, 2) for it in heads])
        line, few = self.label("each", count=count(GPT2.cached(1)), **sizes), GPT2.places / 32
        self.cue("real").also(InTurn([write(each, line, size=Size.LARGE, lines=2), at(few)]))
        self.cue("fill").vary(at, few, GPT2.places)
        size = Table.of([LLAMA_2.cached(LLAMA_2.places) * BYTES / 1e9], decimals=1).figure(0)
        line = self.label("larger", tokens=count(LLAMA_2.places), size=size)
        self.also(write(larger, line, size=Size.LARGE, role="muted", lines=2))


def down_to(table: Table, row: int) -> Table:
    return table.filled(lambda i, j: i <= row and not table.is_empty(i, j))


def scores(words: int, *, cached: bool) -> int:
    """Those that one head works out under the mask, to write one more word."""
    return words if cached else words * (words + 1) // 2


def said(row: TokenRow, last: int) -> Drawable:
    return [row.marks, [[row.chips[i], row.words[i]] for i in row.shown if i <= last]]


def pointer(x0: float, y0: float, x1: float, y1: float, role: str) -> shapes.Shape:
    """An arrow that stops short of both its ends."""
    start, end = np.array([x0, y0, 0]), np.array([x1, y1, 0])
    clear = Gap.TIGHT * (end - start) / np.linalg.norm(end - start)
    return shapes.arrow(start + clear, end - clear, role, Stroke.BOLD)
