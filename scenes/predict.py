"""From the last vector to the next word: logits, probabilities, and the temperature of the draw."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import Array, tempered
from attnviz.lesson import Block
from attnviz.stage import (
    ABOVE,
    BELOW,
    STAGE,
    Axis,
    Bars,
    BlockScene,
    BlockTables,
    Box,
    Chart,
    Content,
    Dots,
    Drawable,
    Formula,
    Gap,
    InTurn,
    Plane,
    Size,
    Slider,
    Stroke,
    Swatch,
    Table,
    Tempo,
    TokenRow,
    facts,
    rich,
    sentence_of,
    shapes,
    token,
    write,
)

SHOWN = 6  # of the likeliest words, in a chart
PLOTTED = 14  # and on the plane
SHADOWS = 3
COLD, PLAIN, HOT = 0.5, 1.0, 4.0
DRAWS = (5, 4)  # rows and columns
TOP, REST = BlockScene.STAGE.rows(1, 5.4)


class Predict(BlockScene):
    part = "next"

    def construct(self) -> None:
        self.take_the_last_vector()
        self.match_every_word()
        self.share_out()
        self.sweep_the_temperature()
        self.tell_it_from_sharpness()
        self.ask_a_real_model()

    # The numbers.

    @cached_property
    def block(self) -> Block:
        """Whichever word the lesson follows, it is the last that predicts."""
        block: Block = self.section("block")
        return block.but(follow=len(block.tokens) - 1)

    @cached_property
    def ranking(self) -> list[int]:
        return [*map(int, np.argsort(-self.block.logits[-1], kind="stable"))]

    @cached_property
    def logits(self) -> Table:
        logits = self.tables.logits.across(self.block.follow).take(self.ranking)
        return logits.named(self.label("logit"))

    def chances(self, temperature: float = PLAIN, block: Block | None = None) -> Table:
        values = tempered((block or self.block).logits[-1, self.ranking], temperature)
        return Table.of(values, self.logits.rows, self.label("probability"), role="weight")

    def best(self, table: Table) -> Table:
        return table.take(range(min(SHOWN, table.rows.length)))

    def rest(self, box: Box, chances: Table) -> Drawable:
        """What the words that a chart leaves out have between them."""
        count, share = len(self.ranking) - SHOWN, Table.of([chances.values[SHOWN:].sum()])
        words = self.label(
            "rest", one=count == 1, count=count, share=chances.notation(share.values[0, 0])
        )
        return write(box, words, size=Size.BODY, role="muted") if count > 0 else None

    # The beats.

    def sentence(self, ending: Content) -> TokenRow:
        words = self.tables.words
        longer = replace(words, length=words.length + 1, labels=[*words.labels, rich(ending)])
        return TokenRow(TOP, replace(longer, keep=[*words.keep, words.length]), largest=Size.HUGE)

    def take_the_last_vector(self) -> None:
        t, last, is_pre = self.tables, self.block.follow, self.block.model.norm == "pre"
        row = self.sentence(self.label("blank"))
        vectors = {
            i: Swatch(
                REST._replace(left=chip.left, right=chip.right),
                t.output.across(i).named("").but(role="focus" if i == last else "ink"),
            )
            for i, chip in row.boxes.items()
            if i <= last
        }
        self.beat("last", single=last == 0, pre=is_pre).show(row)
        self.also(InTurn(vectors.values()), tempo=Tempo.SLOW)
        columns = [t.output.across(last).named(self.label("output"))] * is_pre
        columns += [t.final.across(last).named(self.label("normed" if is_pre else "final"))]
        columns = [column.but(role="focus") for column in columns]
        chart = Chart.of(REST, *columns, reach=np.ravel([it.values for it in columns]))
        self.cue("last").show(row, chart.parts.values(), chart.bars[0], tempo=Tempo.SLOW)
        self.cue("norm").also(chart, tempo=Tempo.SLOW)

    def match_every_word(self) -> None:
        t, last = self.tables, self.block.follow
        final = t.final.take(last).named(self.label("final")).but(role="focus")
        seen = side_view(final.values[0], t.embeddings.values[self.ranking[:PLOTTED]])
        words = Table.of(seen[1:], self.logits.rows.take(range(len(seen) - 1)))
        title = self.label("plane", wide=t.d_model.length > 2, width=t.d_model.length)
        plane = Plane(self.STAGE, seen, title)
        arrow = plane.vector(Table.of(seen[:1], role="focus"), 0, Stroke.HEAVY)
        rows = range(words.rows.length)
        dots = [plane.point(words, i, role="ink" if i < SHADOWS else "muted") for i in rows]
        shadows = [
            [
                shapes.dashed([plane.at(spot), plane.at((spot[0], 0))]),
                plane.dot((spot[0], 0), "focus"),
            ]
            for spot in words.values[:SHADOWS]
        ]
        plane.reserve([line for line, _ in shadows])
        name = plane.label(seen[0], self.label("final"), size=Size.LARGE, bold=True)
        styles = [{"role": "ink", "size": Size.LARGE}] * SHADOWS + [
            {"role": "muted", "size": Size.BODY}
        ] * PLOTTED
        points = [[dots[i], plane.name(words, i, **styles[i])] for i in rows]
        self.beat("match").show(plane, tempo=Tempo.STEADY)
        self.also(InTurn(points[::-1]), tempo=Tempo.SLOW)
        self.cue("arrow").also(arrow, name).also(InTurn(shadows[::-1]), tempo=Tempo.SLOW)

        logits, known = self.best(self.logits), len(self.ranking)
        embeddings = self.best(t.embeddings.take(self.ranking)).but(
            rows=logits.rows, show_shape=False
        )
        self.beat("logits", all=known <= SHOWN, known=known, count=SHOWN)
        self.show(embeddings, "·", final.transposed.bare, "=", logits.bare.empty, tempo=Tempo.SLOW)
        self.derive(logits, 0).cue("rest").fill(logits, tempo=Tempo.SLOW)

    def share_out(self) -> None:
        chances = self.chances()
        leaders = facts.leaders(chances.values[:, 0], chances.notation)
        figure, foot = REST.rows(8, 1, gap=0)
        chart = Chart.of(figure, self.best(self.logits), self.best(chances))
        best = rich(chances.rows.name(0), bold=True)
        outcome = {"only": len(self.ranking) == 1, "tie": len(leaders) > 1, **self.block.origin}
        row, filled = self.sentence(self.label("blank")), self.sentence(rich(best, key="guess"))
        self.beat("softmax", best=best, top=chances.figure(0), **outcome)
        self.show(row, chart.parts.values(), chart.bars[0])
        with self.step(Tempo.SLOW) as step:
            chart.bars[1].come_from(step, chart.bars[0])
            step.show(self.rest(foot, chances))
        with self.cue("best").step(Tempo.SLOW) as step:
            step.hide(row)
            step.show(filled)
            step.fly(chart.labels[0], filled.words[self.block.follow + 1])

    def sweep_the_temperature(self) -> None:
        main, side = ABOVE.columns(7.6, 5, gap=Gap.WIDE)
        top, figure = main.rows(1.3, 4.6)
        foot = BELOW._replace(right=main.right)
        slider = Slider(top, self.label("temperature"), (0, HOT))
        logits = self.best(self.logits)
        chart, heading = Chart(figure, logits.rows, panels=2), self.label("divided")
        over, urn = side.rows(1, 6)
        places = [
            box
            for row in urn.rows(*[1] * DRAWS[0], gap=Gap.TIGHT)
            for box in row.columns(*[1] * DRAWS[1], gap=Gap.TIGHT)
        ]
        name = write(over, self.label("draws", count=len(places)), size=Size.LARGE, bold=True)

        def bars(temperature: float) -> Drawable:
            chances = self.chances(temperature)
            return [Bars.of(chart, 1, self.best(chances)), self.rest(foot, chances)]

        def draws(temperature: float) -> InTurn:
            """Evenly spread over the probabilities, so each word comes as often as it should."""
            edges = np.cumsum(self.chances(temperature).values)
            drawn = np.searchsorted(edges, (np.arange(len(places)) + 0.5) / len(places))
            return InTurn(map(self.ticket, places, drawn.tolist()))

        def at(temperature: float) -> Drawable:
            divided = logits.but(values=logits.values / temperature).named(heading)
            gaps = Bars.of(chart, 0, divided, logits.values[:, 0] / COLD)
            return [slider.knob(temperature), gaps, bars(temperature), draws(temperature)]

        undivided = Bars.of(chart, 0, logits, logits.values[:, 0] / COLD)
        self.beat("draw").show(chart, undivided, bars(PLAIN), rail=False, tempo=Tempo.SLOW)
        self.cue("draws").also(name, draws(PLAIN), tempo=Tempo.LONG)

        level = facts.is_level(self.logits.values[:, 0])
        rule = Formula(BELOW._replace(left=side.left), self.label("formula"))
        self.beat("cold", level=level)
        self.show(chart, name, InTurn([[slider, at(PLAIN)], rule]), rail=False, tempo=Tempo.SLOW)
        self.cue("down").vary(at, PLAIN, COLD)
        self.beat("hot", level=level).vary(at, COLD, HOT, 1.5 * Tempo.LONG)

    def ticket(self, box: Box, rank: int) -> Drawable:
        name = [replace(span, key=None) for span in self.logits.rows.name(rank)]
        word = write(
            box.inset(Gap.TIGHT / 2),
            name,
            size=Size.LARGE,
            role="ink" if rank else "weight",
            bold=not rank,
        )
        return [shapes.tile(box, "rule" if rank else "panel"), word]

    def tell_it_from_sharpness(self) -> None:
        own = self.block.passage.sharpness
        (left_top, left), (right_top, right) = (
            half.rows(1.3, 5.4) for half in STAGE.columns(1, 1, gap=Gap.WIDE)
        )
        sharpness = Slider(left_top, self.label("sharpness"), (0, max(2, own)))
        temperature = Slider(right_top, self.label("temperature"), (0, HOT))
        read = Chart(left, replace(self.tables.words, numbered=False))
        written = Chart(right, self.best(self.logits).rows)

        def at(heat: float, dial: float) -> Drawable:
            block = self.block.but(sharpness=dial)
            weights = BlockTables(self.label, block).heads[0].weights.across(block.follow)
            return [
                [sharpness.knob(dial), Dots(read, 0, weights.named(self.label("read")))],
                temperature.knob(heat),
                Bars.of(
                    written, 0, self.best(self.chances(heat, block)).named(self.label("written"))
                ),
            ]

        self.beat("apart").show(sharpness, temperature, read, written, at(HOT, own), rail=False)
        self.vary(lambda heat: at(heat, own), HOT, PLAIN)
        self.cue("sharpness").vary(lambda dial: at(PLAIN, dial), own, 0 if own else 1)

    def ask_a_real_model(self) -> None:
        capture, chances = self.block.passage.capture, self.chances()
        left, right = STAGE.columns(1, 1.25, gap=Gap.WIDE) if capture else (STAGE, STAGE)
        ours = self.forecast(
            left, sentence_of(self.block), self.best(chances).named(self.label("ours"))
        )
        if not capture:
            self.beat("real", unrecorded=True).show(
                ours, self.rest(left.rows(9, 1)[1], chances), rail=False, tempo=Tempo.SLOW
            )
            return
        words = Axis.of_words([it.token for it in capture.next], None, numbered=False)
        shares = [it.probability for it in capture.next]
        real = Table.of(shares, words, token(capture.model), role="weight", decimals=3)
        top = real.figure(0)
        self.beat(
            "real",
            unrecorded=False,
            tie=len(facts.leaders(real.values[:, 0], real.notation)) > 1,
            mostly=facts.mostly(top.value, real.notation),
            model=token(capture.model),
            best=rich(words.name(0), bold=True),
            top=top,
        )
        theirs = self.forecast(right, token(capture.sentence), real)
        others = self.label("others", share=real.notation(max(0, 1 - sum(shares))))
        self.show(
            ours, self.rest(left.rows(9, 1)[1], chances), theirs[0], rail=False, tempo=Tempo.SLOW
        )
        self.cue("real").also(InTurn(theirs[1:]), tempo=Tempo.LONG)
        self.also(write(right.rows(9, 1)[1], others, size=Size.BODY, role="muted"))

    def forecast(self, box: Box, sentence: Content, chances: Table) -> list[Drawable]:
        """A sentence, and then each word that may follow it."""
        top, figure, _ = box.rows(1.5, 7.7, 0.8, gap=0)
        chart = Chart(figure, chances.rows, size=Size.LARGE)
        bars = Bars.of(chart, 0, chances)
        opening = write(top, sentence, " …", size=Size.LARGE, lines=2)
        rows = [[chart.labels[i], bars.bars[i], bars.numbers[i]] for i in chart.rows]
        return [[opening, bars.heading, bars.axis], *rows]


def side_view(vector: Array, others: Array) -> Array:
    """The vector, then the others: across, their reach along it; up, where they differ most."""
    rows = np.vstack([vector, others])
    along = vector / (np.linalg.norm(vector) or 1)
    aside = rows - np.outer(rows @ along, along)
    up = np.linalg.svd(aside - aside.mean(axis=0), full_matrices=False).Vh[0]
    heights = aside @ up
    return np.column_stack([rows @ along, heights * np.sign(heights[np.abs(heights).argmax()])])
