"""The opening question, answered by heads of trained models."""

from dataclasses import replace

import numpy as np

from attnviz.core import attention
from attnviz.lesson import Capture
from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Card,
    Chart,
    Content,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Notation,
    Reading,
    Size,
    Stroke,
    Table,
    Tempo,
    facts,
    keyed,
    shapes,
    token,
    verdicts,
    write,
)

TOP, BODY = STAGE.rows(1, 10, gap=Gap.TIGHT)
BAR, ROW = 0.74, 0.5  # about the heights of the bar and of a row of numbers
name, findings, identity = verdicts.spelt, verdicts.findings, verdicts.identity


def model_name(capture: Capture) -> Content:
    return token(capture.model.split("/")[-1])


def point_out(reading: Reading, capture: Capture, word: int) -> Drawable:
    """A frame that slides from a word down to its piece of the bar."""
    piece = Box.around([reading.share.pieces[i] for i in capture.words.pieces(word)])
    frame = shapes.outline(piece.inset(-Gap.TIGHT / 3), "ink")
    return keyed(frame, "piece", word, made_from=("token", word))


class Pronoun(LessonScene):
    def construct(self) -> None:
        first, *others = self.pronoun.captures
        self.score_the_keys(first)
        self.weigh(first)
        self.markers(first)
        self.has_not_read_the_ending(first, others)
        for beat, old, new in zip(("second", "third"), [first, *others], others, strict=False):
            self.another_capture(beat, old, new)
            self.markers(new)
        if others:
            self.what_changed(*self.pronoun.captures[-2:])
        self.heads_are_picked()

    def reading(self, capture: Capture, lower: float = 0) -> Reading:
        """`lower` gives the picture the room of rows that are not there yet."""
        verdict = verdicts.verdict(capture)
        names = [self.label("scaled_row"), self.label("weight_row")]
        keep = [verdict.best, verdict.target, *self.pronoun.candidates_in(capture)]
        return Reading(BODY._replace(bottom=BODY.bottom - lower), capture, keep, names)

    def source(self, capture: Capture) -> Drawable:
        about = {"layer": capture.layer, "head": capture.head, "causal": capture.causal}
        return write(TOP, self.label("source", model=model_name(capture), **about), size=Size.BODY)

    def whole(self, capture: Capture) -> Drawable:
        it = self.reading(capture)
        return [self.source(capture), it, it.share]

    def score_the_keys(self, capture: Capture) -> None:
        reading = self.reading(capture, lower=BAR + 2 * ROW)
        self.beat("scores", d_k=len(capture.k[0]), shown=reading.entries)
        heading, band = reading.sky.rows(1, 6, gap=Gap.TIGHT)
        right = heading._replace(left=reading.margin.right + Gap.NORMAL)
        query, keys = reading.vectors(band)
        names = [
            write(reading.beside(heading), self.label("query"), bold=True),
            write(right, self.label("keys")),
        ]
        fixed, best = [self.source(capture), reading.sentence], verdicts.verdict(capture).best
        self.show(fixed, names, query, keys.values()).also(reading.rings(self.pronoun.candidates))
        heights = reading.heights(band._replace(bottom=band.bottom + Gap.NORMAL), best)
        low, high = (np.array([reading.margin.x, y, 0]) for y in (band.bottom, band.top))
        title = write(heading, self.label("heights"), size=Size.BODY, align="left")
        hidden = self.curtain(capture, reading, band.top)
        self.cue("score").show(fixed, title, shapes.arrow(low, high, "faint", Stroke.THIN), hidden)
        self.also(heights, tempo=Tempo.LONG)
        self.cue("best").also(reading.rings([best]))

    def weigh(self, capture: Capture) -> None:
        reading, source = self.reading(capture, lower=BAR), self.source(capture)
        scores, weights = reading.numbers
        self.beat("weights", **findings(capture)).show(source, reading.sentence, [*scores])
        self.also(weights, InTurn(reading.arcs.values()), tempo=Tempo.LONG)
        target = verdicts.verdict(capture).target
        self.cue("best").also(reading.rings([target]))

        reading = self.reading(capture)
        self.beat("share", **findings(capture)).show(source, reading, reading.rings([target]))
        self.also(InTurn(reading.share.pieces.values()), tempo=Tempo.SLOW)
        self.cue("target").also(reading.share, point_out(reading, capture, target))

    def markers(self, capture: Capture) -> None:
        """Said once, of the first capture that gives a marker notable weight."""
        marked = (it for it in self.pronoun.captures if verdicts.verdict(it).marker is not None)
        if capture is next(marked, None):
            reading, verdict = self.reading(capture), verdicts.verdict(capture)
            self.beat("markers", **findings(capture))
            self.show(self.whole(capture), reading.rings([*capture.special, verdict.best]))
            for cue, word in (("parks", verdict.marker or 0), ("share", verdict.best)):
                self.cue(cue).also(point_out(reading, capture, word), tempo=Tempo.SLOW)

    def has_not_read_the_ending(self, capture: Capture, others: list[Capture]) -> None:
        if (ending := verdicts.unread_ending(capture)) is None:
            return
        alternative = verdicts.misleading_ending(capture, others)
        self.beat(
            "blind",
            ending=name(capture, ending),
            misled=bool(alternative),
            already_wrong=bool(alternative and findings(capture)["missed"]),
            alternative=token(alternative, bold=True),
        )
        reading = self.reading(capture)
        self.show(self.whole(capture), self.curtain(capture, reading), tempo=Tempo.SLOW)
        if alternative and len(capture.words.pieces(ending)) == 1:
            # Under the mask, nothing that is drawn depends on a later token.
            tokens = [alternative if i == ending else word for i, word in enumerate(capture.tokens)]
            self.cue("ending").also(reading.rings([ending]))
            reading = self.reading(other := replace(capture, tokens=tokens))
            hidden = self.curtain(other, reading), reading.rings([ending])
            self.show(self.whole(other), hidden, tempo=Tempo.SLOW)

    def curtain(self, capture: Capture, reading: Reading, top: float | None = None) -> Drawable:
        """Over the tokens that the mask hides."""
        unread = [chip for i, chip in reading.row.chips.items() if i > capture.follow]
        if not (unread and capture.causal):
            return None
        span = Box.around(unread).inset(-Gap.TIGHT / 3)._replace(top=top or reading.sky.top)
        note = span._replace(bottom=reading.sky.bottom).inset(Gap.TIGHT / 2)
        words = write(note, self.label("unread"), size=Size.LARGE, role="muted", lines=3)
        fits = note.holds(Box.around(words))
        return keyed(
            [shapes.tile(span, "rule", shapes.Layer.PANEL), words if fits else None], "curtain"
        )

    def another_capture(self, beat: str, old: Capture, capture: Capture) -> None:
        same_head = identity(capture) == identity(old)
        swapped = verdicts.swapped_token(old, capture)
        self.beat(
            beat,
            ahead=old.causal and not capture.causal,
            reworded=same_head and capture.sentence != old.sentence,
            other_word=same_head and capture.follow != old.follow,
            again=same_head,
            earlier_head=identity(capture) == identity(self.pronoun.captures[0]),
            swapped=swapped is not None,
            was=name(old, swapped),
            now=name(capture, swapped),
            **findings(capture, old),
        )
        reading = self.reading(capture)
        if swapped is None:
            self.show(self.source(capture), reading.sentence, reading.numbers, tempo=Tempo.SLOW)
            self.also(InTurn(reading.arcs.values()), tempo=Tempo.SLOW).also(reading.share)
        else:
            self.show(self.whole(old), self.reading(old).rings([swapped]))
            self.cue("swap").show(self.whole(capture), reading.rings([swapped]), tempo=Tempo.LONG)
        self.cue("best").also(reading.rings([verdicts.verdict(capture).best]))

    def what_changed(self, old: Capture, new: Capture) -> None:
        """Why one word at the end moves the weights of the others."""
        swapped = verdicts.swapped_token(old, new)
        rivals = [verdicts.verdict(capture).best for capture in (old, new)]
        if swapped is None or not verdicts.was_carried(old, new, swapped, rivals):
            return
        words = Axis.of_words(new.tokens, None, numbered=False)
        swap = {"was": name(old, swapped), "now": name(new, swapped)}
        self.beat("carried", layers=new.layer, one_layer=new.layer == 1, **swap)
        self.carry(old, new, swapped, sorted([*rivals, new.follow]))

        heads = {"before": (old, old), "keys_only": (old, new), "after": (new, new)}
        rows = [attention(q.q, k.k, k.v, causal=new.causal).weights for q, k in heads.values()]
        one, other = (verdicts.WEIGHT(rows[1][new.follow, i]).printed for i in rivals)
        self.beat("causes", enough=other > one, **swap, **findings(new))
        shares = [Table.of(it[new.follow], words, role="weight", decimals=3) for it in rows]
        shares = [it.named(self.label(head)) for it, head in zip(shares, heads, strict=True)]
        pairs = (it.take(rivals) for it in shares)
        chart = Chart.of(
            BODY, *(it.lit(facts.leaders(it.values[:, 0], it.notation)) for it in pairs)
        )
        self.show(self.source(new), chart.labels.values(), chart.bars[0])
        for cue, bars in zip(("keys", "both"), chart.bars[1:], strict=True):
            self.cue(cue).also(bars, tempo=Tempo.SLOW)

    def carry(self, old: Capture, new: Capture, swapped: int, receivers: list[int]) -> None:
        """From the swapped token, up through the earlier layers, to the vectors that it changed."""
        reading = self.reading(new, lower=BAR + 2 * ROW)
        cards, _, layers, _ = reading.sky.rows(1.7, 0.8, 1.1, 0.5, gap=0)
        x = reading.row.boxes[swapped].x if swapped in reading.row.boxes else layers.x
        start, hub = (np.array([x, y, 0]) for y in (reading.sky.bottom, layers.top))
        side = layers._replace(right=x) if x > layers.x else layers._replace(left=x)
        note = write(side.inset(Gap.NORMAL, 0), self.label("earlier"), size=Size.LARGE)
        self.show(self.source(new), reading.sentence, shapes.panel(layers), note)
        self.also(reading.rings([swapped]), shapes.curve([start, hub], "ink", Stroke.NORMAL))
        self.cue("carried")
        for i, box in zip(receivers, cards.columns(1, 1, 1), strict=True):
            role = "query" if i == new.follow else "key"
            was, now = (np.array((it.q if role == "query" else it.k)[i]) for it in (old, new))
            part = np.linalg.norm(now - was) / (np.linalg.norm(was) or np.linalg.norm(now))
            moved = self.label("moved", percent=Notation(0)(100 * part))
            card = Card(box, self.label(role, of=name(new, i)), moved, role=role, size=Size.BODY)
            arrow = shapes.arrow(hub, np.array([box.x, box.bottom, 0]), role, Stroke.NORMAL)
            self.also(InTurn([arrow, card]))

    def heads_are_picked(self) -> None:
        self.beat("caution")
        heads = {identity(capture): capture for capture in self.pronoun.captures}.values()
        boxes = STAGE.columns(*[1] * len(heads), gap=Gap.WIDE)
        names, picked, others = zip(*map(self.one_of_many, heads, boxes), strict=True)
        self.show(names, picked).cue("many").also(others, tempo=Tempo.LONG)

    def one_of_many(self, capture: Capture, box: Box) -> tuple[Drawable, Drawable, Drawable]:
        """The model's name, the head that was shown, and all its other heads."""
        title, note, field, key = box.rows(1, 1, 8, 1, gap=0)
        layers, heads = capture.layers, capture.heads
        pitch = min(field.width / heads, field.height / layers)
        rows = field.shrunk_to(pitch * heads, pitch * layers).rows(*[1] * layers, gap=pitch / 7)
        cells = [row.columns(*[1] * heads, gap=pitch / 7) for row in rows]
        picked = self.label("picked", layer=capture.layer, head=capture.head, count=layers * heads)
        names = [
            write(title, model_name(capture), size=Size.LARGE, bold=True),
            write(note, picked, size=Size.BODY),
            write(key, self.label("shape", layers=layers, heads=heads), role="muted"),
        ]
        own = cells[capture.layer][capture.head]
        others = InTurn([shapes.tile(cell, "rule") for cell in row if cell != own] for row in cells)
        return names, shapes.tile(own, "weight"), others
