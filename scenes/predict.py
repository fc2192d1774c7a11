"""From the last vector to the next word: logits, probabilities, and the temperature of the draw."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import Array, tempered
from attnviz.lesson import Block
from attnviz.stage import (
    STAGE,
    Axis,
    Bars,
    BlockScene,
    BlockTables,
    Box,
    Chart,
    Columns,
    Content,
    Dots,
    Drawable,
    Formula,
    Gap,
    InTurn,
    Notation,
    Plane,
    Size,
    Slider,
    Stroke,
    Table,
    Tempo,
    TokenRow,
    VectorCard,
    dim,
    facts,
    rich,
    sentence_of,
    shapes,
    token,
    write,
)

SHOWN = 5  # of the likeliest words, in a chart
PLOTTED, SHADOWS = 14, 3  # on the plane, and with a line to the arrow
REAL = 6  # of a real model's words
COLD, PLAIN, HOT = 0.5, 1.0, 4.0
PICKS = (5, 4)  # rows and columns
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
        return list(self.tables.vocabulary.prefer)

    @cached_property
    def logits(self) -> Table:
        logits = self.tables.logits.across(self.block.follow).take(self.ranking)
        # Keys of their own, so that they do not travel to the same words in the sentence.
        labels = [rich(it, key=("known", i)) for i, it in enumerate(logits.rows.labels)]
        return logits.but(rows=replace(logits.rows, labels=labels)).named(self.label("logit"))

    def chances(self, temperature: float = PLAIN, block: Block | None = None) -> Table:
        values = tempered((block or self.block).logits[-1, self.ranking], temperature)
        return Table.of(values, self.logits.rows, self.label("probability"), role="weight")

    def rest(self, box: Box, chances: Table, *also: int) -> Drawable:
        """What the words that a chart leaves out have between them."""
        others = np.delete(chances.values[:, 0], best(chances, *also))
        share = chances.notation(others.sum())
        outcome = {"one": len(others) == 1, "slight": not share.printed}
        words = self.label("rest", count=len(others), share=share, **outcome)
        return write(box, words, size=Size.BODY, role="muted") if len(others) else None

    # The beats.

    def sentence(self, box: Box, ending: Content = "") -> TokenRow:
        words = self.tables.words
        labels = [*words.labels, *([rich(ending)] if ending else [])]
        longer = replace(words, length=len(labels), labels=labels)
        return TokenRow(box, longer, narrowest=130, largest=Size.HUGE)

    def take_the_last_vector(self) -> None:
        t, last, is_pre = self.tables, self.block.follow, self.block.model.norm == "pre"
        left, way, right = self.STAGE.columns(6.2, 1.1, 3.6, gap=Gap.TIGHT)
        line, shelf = left.shrunk_to(height=4).rows(1, 3)
        row, cards = self.sentence(line), {}
        for i, chip in row.boxes.items():
            column = t.output.across(i).but(role="focus" if i == last else "ink")
            place = shelf._replace(left=chip.left, right=chip.right)
            cards[i] = VectorCard(place, column, np.abs(t.output.values).max())
        self.beat("last", single=last == 0, pre=is_pre).show(row)
        self.also(InTurn(cards.values()), tempo=Tempo.SLOW)
        with self.cue("last").step(Tempo.STEADY):
            dim([[cards[i], row.words[i]] for i in row.shown if i != last])
        final = t.final.across(last).named(self.label("final")).but(role="focus")
        ends = (np.array([x, shelf.y, 0]) for x in (way.left, way.right))
        name = write(way._replace(bottom=shelf.y, top=shelf.y + 1), self.label("through"), size=34)
        self.cue("norm").also(shapes.arrow(next(ends), next(ends), "focus", Stroke.BOLD), name)
        self.also(Columns(right.shrunk_to(height=4.6), final), tempo=Tempo.SLOW)

    def match_every_word(self) -> None:
        t, last = self.tables, self.block.follow
        final = t.final.take(last).named(self.label("final")).but(role="focus")
        seen = side_view(final.values[0], t.embeddings.values[self.ranking[:PLOTTED]])
        words = Table.of(seen[1:], self.logits.rows.take(range(len(seen) - 1)))
        plane = Plane(self.STAGE, seen, self.label("plane"))
        arrow = plane.vector(Table.of(seen[:1], role="focus"), 0, Stroke.HEAVY)
        roles = ["ink" if i < SHADOWS else "muted" for i in range(words.rows.length)]
        dots = [plane.point(words, i, 12, role=role) for i, role in enumerate(roles)]
        drops = [shapes.dashed([plane.at(it), plane.at((it[0], 0))]) for it in seen[1:][:SHADOWS]]
        feet = [plane.dot((across, 0), "focus") for across in words.values[:SHADOWS, 0]]
        plane.reserve(drops)
        name = plane.label(seen[0], self.label("final"), size=Size.HUGE, bold=True)
        names = [plane.name(words, i, role=it, size=Size.LARGE) for i, it in enumerate(roles)]
        self.beat("match").show(plane, arrow, name)
        self.also(InTurn([*zip(dots, names, strict=True)][::-1]), tempo=Tempo.LONG)
        self.cue("along").also(InTurn([*zip(drops, feet, strict=True)][::-1]), tempo=Tempo.SLOW)

        logits, known = shortlist(self.logits).bare, len(self.ranking)
        embeddings = shortlist(t.embeddings.take(self.ranking)).but(
            rows=logits.rows, show_shape=False
        )
        h = final.transposed.bare.but(column_labels=False)
        self.beat("logits", all=known <= SHOWN, known=known, count=SHOWN)
        self.show(embeddings.ringed(0), "·", h, "=", logits.empty, tempo=Tempo.SLOW)
        self.derive(logits, 0).cue("rest").also(logits)

    def share_out(self) -> None:
        chances = self.chances()
        leaders = facts.leaders(chances.values[:, 0], chances.notation)
        figure, foot = REST.rows(8, 1, gap=0)
        chart = Chart.of(figure, shortlist(self.logits), shortlist(chances))
        word = rich(chances.rows.name(0), bold=True)
        outcome = {"only": len(self.ranking) == 1, "tie": len(leaders) > 1, **self.block.origin}
        row = self.sentence(TOP, self.label("blank"))
        filled = self.sentence(TOP, rich(word, key="guess", role="weight"))
        self.beat("softmax", best=word, top=chances.figure(0), **outcome)
        self.show(row, chart.parts.values(), chart.bars[0])
        with self.step(Tempo.SLOW) as step:
            chart.bars[1].come_from(step, chart.bars[0])
            step.show(self.rest(foot, chances))
        with self.cue("best").step(Tempo.STEADY) as step:
            step.hide(row)
            step.show(filled)
            step.fly(chart.labels[0], filled.words[self.block.follow + 1])

    def sweep_the_temperature(self) -> None:
        main, side = STAGE.columns(7.6, 5, gap=Gap.WIDE)
        top, figure, foot = main.rows(1, 4.3, 0.5, gap=Gap.TIGHT)
        over, urn, under = side.rows(0.7, 3.9, 1.2, gap=Gap.TIGHT)
        slider, logits = Slider(top, self.label("temperature_t"), (0, HOT)), shortlist(self.logits)
        chart = Chart(figure, logits.rows, panels=2)
        rows = urn.rows(*[1] * PICKS[0], gap=Gap.TIGHT)
        places = [box for row in rows for box in row.columns(*[1] * PICKS[1], gap=Gap.TIGHT)]
        name = write(over, self.label("picks", count=len(places)), size=Size.LARGE, bold=True)

        def bars(temperature: float, heading: str = "divided") -> Drawable:
            divided = logits.but(values=logits.values / temperature).named(self.label(heading))
            chances = self.chances(temperature)
            gaps = Bars.of(chart, 0, divided, logits.values[:, 0] / COLD)
            return [gaps, Bars.of(chart, 1, shortlist(chances)), self.rest(foot, chances)]

        def picks(temperature: float) -> InTurn:
            """Shared out by largest remainders, so a likelier word never comes less often."""
            due = len(places) * self.chances(temperature).values - np.arange(len(places))
            ranks = np.sort(
                np.argsort(-due, axis=None, kind="stable")[: len(places)] // len(places)
            )
            return InTurn(map(self.ticket, places, ranks.tolist()))

        def at(temperature: float) -> Drawable:
            return [slider.knob(temperature), bars(temperature), picks(temperature)]

        row = self.sentence(top, self.label("blank"))
        self.beat("pick").show(row, chart, bars(PLAIN, "logit"), rail=False, tempo=Tempo.SLOW)
        self.cue("picks").also(name, picks(PLAIN), tempo=Tempo.LONG)
        level = facts.is_level(self.logits.values[:, 0])
        self.beat("cold", level=level).show(chart, name, slider, at(PLAIN), rail=False)
        self.also(Formula(under, self.label("formula")), tempo=Tempo.SLOW)
        self.cue("down").vary(at, PLAIN, COLD)
        self.beat("hot", level=level).vary(at, COLD, HOT, 1.25 * Tempo.LONG)

    def ticket(self, box: Box, rank: int) -> Drawable:
        name = [replace(span, key=None) for span in self.logits.rows.name(rank)]
        role, back = ("ink", "rule") if rank else ("weight", "panel")
        word = write(box.inset(Gap.TIGHT / 2), name, size=Size.LARGE, role=role, bold=not rank)
        return [shapes.tile(box, back), word]

    def tell_it_from_sharpness(self) -> None:
        own = self.block.passage.sharpness
        other = 0 if own else 1
        before, after = self.chances(), self.chances(PLAIN, self.block.but(sharpness=other))
        old, new = (facts.leaders(it.values[:, 0], it.notation) for it in (before, after))
        halves = (it.rows(1, 4.3, 0.5, gap=Gap.TIGHT) for it in STAGE.columns(1, 1, gap=Gap.WIDE))
        (left_top, left, _), (right_top, right, foot) = halves
        sharpness = Slider(left_top, self.label("sharpness"), (0, max(2, own)))
        temperature = Slider(right_top, self.label("temperature"), (0, HOT))
        read = Chart(left, replace(self.tables.words, numbered=False))
        risers = np.argsort(-after.values[:, 0], kind="stable")[:2].tolist()
        written = Chart(right, shortlist(before, *risers).rows)

        def at(heat: float, dial: float) -> Drawable:
            block = self.block.but(sharpness=dial)
            weights = BlockTables(self.label, block).heads[0].weights.across(block.follow)
            chances = self.chances(heat, block).named(self.label("written"))
            return [
                [sharpness.knob(dial), Dots(read, 0, weights.named(self.label("read")))],
                [temperature.knob(heat), Bars.of(written, 0, shortlist(chances, *risers))],
                self.rest(foot, chances, *risers),
            ]

        word = rich(after.rows.name(new[0]), bold=True)
        flips = len(new) == 1 and new[0] not in old
        so_far = Notation(short=True)(own)
        self.beat("apart", flips=flips, even=not other, own=so_far, other=other, best=word)
        self.show(sharpness, temperature, read, written, at(HOT, own), rail=False)
        self.vary(lambda heat: at(heat, own), HOT, PLAIN, Tempo.SLOW)
        self.cue("sharpness").vary(lambda dial: at(PLAIN, dial), own, other)

    def ask_a_real_model(self) -> None:
        capture, chances = self.block.passage.capture, self.chances().named(self.label("ours"))
        left, right = STAGE.columns(1, 1, gap=Gap.WIDE) if capture else (STAGE, STAGE)
        ours = self.forecast(left, sentence_of(self.block), shortlist(chances))
        if not capture:
            self.beat("real", unrecorded=True).show(InTurn(ours), rail=False, tempo=Tempo.LONG)
            return
        words = Axis.of_words([it.token for it in capture.next[:REAL]], None, numbered=False)
        shares, model = (
            [it.probability for it in capture.next[:REAL]],
            token(capture.model.split("/")[-1]),
        )
        real = Table.of(shares, words, model, role="weight")
        theirs, top = self.forecast(right, token(capture.sentence), real), real.figure(0)
        outcome = {"tie": len(facts.leaders(real.values[:, 0], real.notation)) > 1}
        outcome |= {"unrecorded": False, "mostly": facts.mostly(top.value, real.notation)}
        self.beat("real", model=model, best=rich(words.name(0), bold=True), top=top, **outcome)
        self.show(ours, theirs[0], rail=False, tempo=Tempo.SLOW)
        self.cue("real").also(InTurn(theirs[1:]), tempo=Tempo.LONG)

    def forecast(self, box: Box, sentence: Content, chances: Table) -> list[Drawable]:
        """A sentence, each word that may follow it, and what is left for all other words."""
        top, figure = box.rows(1, 4.6, gap=Gap.TIGHT)
        labels = [*chances.rows.labels, self.label("others")]
        shares = [*chances.values[:, 0], max(0, 1 - chances.values.sum())]
        whole = Table.of(shares, Axis(len(labels), labels), chances.name, role="weight")
        chart = Chart(figure, whole.rows, size=Size.LARGE)
        panel = chart.panels[0]  # one width, and so one scale, whatever the labels
        chart.panels[0] = panel._replace(right=panel.left + 0.6 * box.width - Gap.NORMAL)
        bars = Bars.of(chart, 0, whole)
        bars.bars[len(labels) - 1].paint("faint")
        opening = write(top, sentence, " …", size=Size.LARGE, lines=2)
        rows = [[chart.labels[i], bars.bars[i], bars.numbers[i]] for i in chart.rows]
        return [[opening, bars.heading, bars.axis], *rows]


def best(ranked: Table, *also: int) -> list[int]:
    return sorted({*range(min(SHOWN, ranked.rows.length)), *also})


def shortlist(ranked: Table, *also: int) -> Table:
    return ranked.take(best(ranked, *also))


def side_view(vector: Array, others: Array) -> Array:
    """The vector, then the others: across, their reach along it; up, where they differ most."""
    rows = np.vstack([vector, others])
    along = vector / (np.linalg.norm(vector) or 1)
    reach = rows @ along
    aside = rows - np.outer(reach, along)
    heights = aside @ np.linalg.svd(aside - aside.mean(axis=0), full_matrices=False).Vh[0]
    farthest = heights[np.abs(heights).argmax()]
    flattening = min(1, np.ptp([0, *reach]) / 4.2 / (abs(farthest) or 1))  # to fill a wide box
    return np.column_stack([reach, heights * np.sign(farthest) * flattening])
