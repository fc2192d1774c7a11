"""The opening question, answered by heads of trained models."""

from dataclasses import replace

from attnviz.core import attention
from attnviz.lesson import Capture
from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Chart,
    Content,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Reading,
    Size,
    Stroke,
    Table,
    Tempo,
    keyed,
    shapes,
    token,
    verdicts,
    write,
)

TOP, BODY = STAGE.rows(1, 10, gap=Gap.TIGHT)
ROW = 0.95  # about the height of a row of numbers


def name(capture: Capture, index: int | None) -> Content:
    return "" if index is None else token(capture.words.spelling(index), bold=True)


def model_name(capture: Capture) -> Content:
    return token(capture.model.split("/")[-1])


def identity(capture: Capture) -> tuple[str, int, int]:
    return capture.model, capture.layer, capture.head


def findings(capture: Capture) -> dict[str, Content]:
    verdict = verdicts.verdict(capture)
    weight = {word: verdicts.WEIGHT(each) for word, each in verdict.weights.items()}
    return {
        "followed": token(capture.words.spelling(capture.follow), "focus"),
        "found": verdict.found,
        "missed": capture.expect is not None and not verdict.found and not verdict.tie,
        "tie": verdict.tie,
        "best": name(capture, verdict.best),
        "top": weight[verdict.best],
        "expected": name(capture, capture.expect),
        "target": name(capture, verdict.target),
        "weight": weight[verdict.target],
        "mostly": verdict.mostly,
        "parked": verdict.parked,
        "special": verdict.marker is not None,
        "marker": name(capture, verdict.marker),
        "marker_weight": "" if verdict.marker is None else weight[verdict.marker],
    }


def ring(reading: Reading, tokens: list[int]) -> Drawable:
    boxes = reading.row.boxes
    return InTurn(
        keyed(shapes.outline(boxes[i], "ink", Stroke.THIN), "token", i)
        for i in tokens
        if i in boxes
    )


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
        return Reading(
            BODY._replace(bottom=BODY.bottom - lower),
            capture,
            [verdict.best, verdict.target],
            names,
        )

    def source(self, capture: Capture) -> Drawable:
        about = {"layer": capture.layer, "head": capture.head, "causal": capture.causal}
        return write(TOP, self.label("source", model=model_name(capture), **about), size=Size.BODY)

    def whole(self, capture: Capture) -> Drawable:
        it = self.reading(capture)
        return [self.source(capture), it.row, [*it.scores], [*it.weights], it.arcs, it.share]

    def score_the_keys(self, capture: Capture) -> None:
        reading = self.reading(capture, lower=2 * ROW)
        self.beat("scores", d_k=len(capture.k[0]), shown=reading.entries)
        self.show(self.source(capture), reading.row).also(ring(reading, self.pronoun.candidates))
        heading, band = reading.sky.rows(1, 6, gap=Gap.TIGHT)
        query, keys = reading.vectors(band)
        names = [
            write(reading.beside(heading), self.label("query"), bold=True),
            write(heading._replace(left=reading.margin.right + Gap.NORMAL), self.label("keys")),
        ]
        self.cue("vectors").also(names, InTurn([query, *keys.values()]), tempo=Tempo.SLOW)
        self.cue("score").also(without=[names, query, keys.values()], tempo=Tempo.QUICK)
        heights = reading.heights(reading.sky.inset(0, Gap.NORMAL), verdicts.verdict(capture).best)
        self.also(InTurn(zip(heights, reading.scores, strict=True)), tempo=Tempo.LONG)

    def weigh(self, capture: Capture) -> None:
        reading = self.reading(capture, lower=ROW)
        self.beat("weights", **findings(capture))
        self.show(
            self.source(capture), reading.row, reading.scores, reading.weights, tempo=Tempo.SLOW
        )
        self.cue("best").also(InTurn(reading.arcs), tempo=Tempo.LONG)

        reading = self.reading(capture)
        self.beat("share", **findings(capture))
        self.show(
            self.source(capture),
            reading.row,
            [*reading.scores],
            [*reading.weights],
            reading.arcs,
            ring(reading, [verdicts.verdict(capture).target]),
        )
        self.also(InTurn(reading.share.pieces.values()), tempo=Tempo.SLOW)
        self.cue("target").also(
            reading.share, point_out(reading, capture, verdicts.verdict(capture).target)
        )

    def markers(self, capture: Capture) -> None:
        """Said once, of the first capture that gives a marker notable weight."""
        marked = (it for it in self.pronoun.captures if verdicts.verdict(it).marker is not None)
        if capture is next(marked, None):
            reading, verdict = self.reading(capture), verdicts.verdict(capture)
            self.beat("markers", **findings(capture))
            self.show(
                self.whole(capture),
                ring(reading, [*capture.special, verdict.best]),
                tempo=Tempo.SLOW,
            )
            self.cue("parks").also(
                point_out(reading, capture, verdict.marker or 0), tempo=Tempo.SLOW
            )
            self.cue("share").also(point_out(reading, capture, verdict.best), tempo=Tempo.SLOW)

    def has_not_read_the_ending(self, capture: Capture, others: list[Capture]) -> None:
        if (ending := verdicts.unread_ending(capture)) is None:
            return
        alternative = verdicts.misleading_ending(capture, others)
        self.beat(
            "blind",
            ending=name(capture, ending),
            misled=bool(alternative),
            alternative=token(alternative, bold=True),
        )
        self.show(self.whole(capture), self.curtain(capture), tempo=Tempo.SLOW)
        if alternative and len(capture.words.pieces(ending)) == 1:
            # Under the mask, nothing that is drawn depends on a later token.
            tokens = [alternative if i == ending else word for i, word in enumerate(capture.tokens)]
            other = replace(capture, tokens=tokens)
            self.cue("ending").also(ring(self.reading(capture), [ending]))
            self.show(
                self.whole(other),
                self.curtain(other),
                ring(self.reading(other), [ending]),
                tempo=Tempo.SLOW,
            )

    def curtain(self, capture: Capture) -> Drawable:
        reading = self.reading(capture)
        unread = [chip for i, chip in reading.row.chips.items() if i > capture.follow]
        if not unread:
            return None
        span = Box.around(unread).inset(-Gap.TIGHT / 3)._replace(top=reading.sky.top)
        note = span._replace(bottom=reading.sky.bottom).inset(Gap.TIGHT / 2)
        words = write(note, self.label("unread"), size=Size.LARGE, role="muted", lines=3)
        fits = note.holds(Box.around(words))
        return keyed(
            [shapes.tile(span, "rule", shapes.Layer.PANEL), words if fits else None], "curtain"
        )

    def another_capture(self, beat: str, old: Capture, capture: Capture) -> None:
        reworded = identity(capture) == identity(old) and capture.sentence != old.sentence
        swapped = verdicts.swapped_token(old, capture)
        self.beat(
            beat,
            ahead=old.causal and not capture.causal,
            reworded=reworded,
            swapped=swapped is not None,
            was=name(old, swapped),
            now=name(capture, swapped),
            **findings(capture),
        )
        reading = self.reading(capture)
        if swapped is None:
            self.show(self.source(capture), reading.row).also(reading.scores, tempo=Tempo.SLOW)
            self.also(reading.weights, reading.arcs, tempo=Tempo.SLOW).also(reading.share)
        else:
            self.show(self.whole(old), ring(self.reading(old), [swapped]))
            self.cue("swap").show(self.whole(capture), ring(reading, [swapped]), tempo=Tempo.LONG)
        self.cue("best").also(ring(reading, [verdicts.verdict(capture).best]))

    def what_changed(self, old: Capture, new: Capture) -> None:
        """Why one word at the end moves the weights of the others."""
        swapped = verdicts.swapped_token(old, new)
        rivals = [verdicts.verdict(capture).best for capture in (old, new)]
        if swapped is None or not verdicts.was_carried(old, new, swapped, rivals):
            return
        words = Axis.of_words(new.tokens, None, numbered=False)
        was, now = name(old, swapped), name(new, swapped)
        heads = {"before": (old, old), "keys_only": (old, new), "after": (new, new)}
        rows = {
            it: attention(q.q, k.k, k.v, causal=new.causal).weights[new.follow]
            for it, (q, k) in heads.items()
        }
        one, other = (verdicts.WEIGHT(rows["keys_only"][i]).printed for i in rivals)
        self.beat("carried", was=was, now=now, enough=other > one, **findings(new))
        reading = self.reading(new)
        receivers = [i for i in dict.fromkeys([*rivals, new.follow]) if i in reading.row.boxes]
        shown = swapped in reading.row.boxes
        arcs = [
            reading.row.arc(swapped, i, reading.sky.top, "muted", Stroke.NORMAL)
            for i in receivers
            if shown
        ]
        self.show(self.source(new), reading.row, ring(reading, [swapped]))
        note = write(reading.sky.rows(1, 4)[0], self.label("earlier"), role="muted", align="left")
        self.cue("carried").also(note, InTurn(arcs), tempo=Tempo.SLOW)
        below = BODY._replace(top=Box.around(reading.row).bottom - Gap.TIGHT)
        tables = [
            Table.of(row, words, self.label(it), role="weight", decimals=3).take(rivals)
            for it, row in rows.items()
        ]
        chart = Chart.of(below, *tables)
        self.cue("both").also(chart.labels.values(), InTurn(chart.bars[::2]), tempo=Tempo.SLOW)
        self.cue("keys").also(chart, tempo=Tempo.SLOW)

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
