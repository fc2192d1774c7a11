"""The opening question, answered by heads of trained models."""

from attnviz.lesson import Capture
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    LessonScene,
    Reading,
    Text,
    dim,
    shapes,
    token,
    verdicts,
    write,
)

WEIGHT = verdicts.WEIGHT


def name(capture: Capture, index: int | None) -> Content:
    return "" if index is None else token(capture.words.spelling(index), bold=True)


def model_name(capture: Capture) -> Content:
    return token(capture.model.split("/")[-1])


def findings(capture: Capture) -> dict[str, Content]:
    verdict = verdicts.verdict(capture)
    return {
        "followed": token(capture.words.spelling(capture.follow), "focus"),
        "found": verdict.found,
        "missed": capture.expect is not None and not verdict.found and not verdict.tie,
        "tie": verdict.tie,
        "best": name(capture, verdict.best),
        "top": WEIGHT(verdict.weights[verdict.best]),
        "expected": name(capture, capture.expect),
        "target": name(capture, verdict.target),
        "weight": WEIGHT(verdict.weights[verdict.target]),
        "mostly": verdict.mostly,
        "parked": verdict.parked,
        "special": verdict.marker is not None,
        "marker": name(capture, verdict.marker),
        "marker_weight": "" if verdict.marker is None else WEIGHT(verdict.weights[verdict.marker]),
    }


class Pronoun(LessonScene):
    def construct(self) -> None:
        self.captures = self.pronoun.captures
        self.take_up(self.captures[0])
        self.score_the_keys()
        self.draw_the_weights()
        self.share_of_the_output()
        self.has_not_read_the_ending()
        for beat, capture in zip(("second", "third"), self.captures[1:], strict=False):
            self.another_capture(beat, capture)
        self.heads_are_picked()

    def take_up(self, capture: Capture) -> None:
        top, body = STAGE.rows(0.8, 7.7, gap=0.15)
        verdict = verdicts.verdict(capture)
        names = [self.label("scaled_row"), self.label("weight_row")]
        self.capture = capture
        self.reading = Reading(body, capture, [verdict.best, verdict.target], names)
        source = self.label(
            "source",
            model=model_name(capture),
            layer=capture.layer,
            head=capture.head,
            causal=capture.causal,
        )
        self.source = write(top, source, size=32)

    def score_the_keys(self) -> None:
        reading = self.reading
        self.open_on(reading.row, self.source)
        self.beat("scores", d_k=len(self.capture.k[0]), shown=reading.entries)
        heading, band = reading.sky.rows(1, 5.5, gap=0.15)
        query, keys = reading.vectors(band)
        names = [
            write(reading.beside(heading), self.label("query"), size=30, bold=True),
            write(heading._replace(left=reading.margin.right + 0.3), self.label("keys"), size=30),
        ]
        with self.step(2.4) as step:
            step.show(names, query)
            for i, key in keys.items():
                step.then()
                step.grow(key, reading.row.top(i), axes=(0, 1))
        self.vectors = [names, query, keys.values()]
        self.linger(2.0)
        with self.step(3.0) as step:
            reading.score(step)

    def draw_the_weights(self) -> None:
        self.beat("weights", **findings(self.capture))
        with self.step(0.5) as step:
            step.hide(self.vectors)
        with self.step(2.8) as step:
            self.reading.weigh(step)

    def share_of_the_output(self) -> None:
        self.beat("share", **findings(self.capture))
        with self.step(2.2) as step:
            self.reading.join(step)

    def has_not_read_the_ending(self) -> None:
        capture, row = self.capture, self.reading.row
        ending = verdicts.unread_ending(capture)
        if ending is None:
            return
        alternative = verdicts.misleading_ending(capture, self.captures[1:])
        self.beat(
            "blind",
            ending=name(capture, ending),
            misled=bool(alternative),
            alternative=token(alternative, bold=True),
        )
        unread = [i for i in row.shown if i > capture.follow]
        with self.step(1.2) as step:
            dim([row.words[i] for i in unread])
            if unread:
                span = Box.around([row.chips[i] for i in unread]).inset(-2 * PX)
                note = Text(self.label("unread"), size=32, width=STAGE.width / 4)
                step.show(shapes.outline(span, "ink", 2.5))
                step.show(note.put(span.right, span.top + 0.3, "right"))

    def another_capture(self, beat: str, capture: Capture) -> None:
        old = self.capture
        reworded = identity(capture) == identity(old) and capture.sentence != old.sentence
        ahead = old.causal and not capture.causal
        self.beat(beat, ahead=ahead, reworded=reworded, **findings(capture))
        self.take_up(capture)
        with self.step(1.2) as step:
            step.clear()
            step.show(self.source, self.reading.row)
        for part, seconds in ((Reading.score, 1.4), (Reading.weigh, 2.2), (Reading.join, 1.2)):
            with self.step(seconds) as step:
                part(self.reading, step)

    def heads_are_picked(self) -> None:
        self.beat("caution")
        heads = {identity(capture): capture for capture in self.captures}.values()
        with self.step(0.6) as step:
            step.clear()
        for capture, box in zip(heads, STAGE.columns(*[1] * len(heads), gap=0.6), strict=True):
            self.one_of_many(capture, box)

    def one_of_many(self, capture: Capture, box: Box) -> None:
        title, note, field, key = box.rows(1, 0.8, 7.5, 0.8, gap=0.08)
        layers, heads = capture.layers, capture.heads
        pitch = min(field.width / heads, field.height / layers)
        rows = field.shrunk_to(pitch * heads, pitch * layers).rows(*[1] * layers, gap=pitch / 7)
        cells = [row.columns(*[1] * heads, gap=pitch / 7) for row in rows]
        picked = self.label("picked", layer=capture.layer, head=capture.head, count=layers * heads)
        with self.step(1.6) as step:
            step.show(write(title, model_name(capture), size=40, bold=True))
            step.show(write(key, self.label("shape", layers=layers, heads=heads), role="muted"))
            for row in cells:
                step.show([shapes.tile(cell, "rule", radius=5) for cell in row])
                step.then()
        with self.step() as step:
            step.show(shapes.tile(cells[capture.layer][capture.head], "ink", radius=5))
            step.show(write(note, picked, size=32))


def identity(capture: Capture) -> tuple[str, int, int]:
    return capture.model, capture.layer, capture.head
