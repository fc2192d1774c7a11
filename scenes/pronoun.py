"""The opening question, answered by heads of trained models."""

import numpy as np

from attnviz.lesson import Capture
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    Box,
    Content,
    Drawable,
    LessonScene,
    Notation,
    Share,
    Step,
    Text,
    TokenRow,
    dim,
    facts,
    palette,
    rich,
    shapes,
    token,
    verdicts,
    write,
)

WEIGHT = Notation(3)
FAINTEST_ARC = 0.002


class Reading:
    """One capture on the stage: its tokens, arcs above them, and scores and weights below."""

    def __init__(self, scene: LessonScene, capture: Capture) -> None:
        self.capture, self.head = capture, capture.attend()
        self.verdict = verdicts.verdict(capture)
        follow = capture.follow
        self.weights = self.head.weights[follow]
        top, sky, line, scores, weights, self.foot = STAGE.rows(
            0.9, 3.6, 1, 0.8, 0.95, 1.25, gap=0.1
        )
        model = token(capture.model.split("/")[-1])
        self.source = write(
            top,
            scene.label(
                "source", model=model, layer=capture.layer, head=capture.head, causal=capture.causal
            ),
            size=32,
        )
        keep = [self.verdict.best, *([] if capture.expect is None else [capture.expect])]
        axis = Axis.of_words(capture.tokens, follow, keep, numbered=False)
        margin, line = line.columns(1, 14, gap=0.15)
        self.row = row = TokenRow(line, axis, special=capture.special, narrowest=84)
        self.names = [
            write(
                box._replace(right=margin.right),
                scene.label(name),
                size=26,
                role="muted",
                lines=2,
                align="left",
            )
            for box, name in ((scores, "scaled_row"), (weights, "weight_row"))
        ]
        notation = Notation.of(self.head.scaled[follow])
        self.scores: dict[int, Text] = {}
        self.cells: dict[int, Drawable] = {}
        self.numbers: dict[int, Text] = {}
        for i, box in row.boxes.items():
            score, blocked = self.head.masked[follow, i], np.isinf(self.head.masked[follow, i])
            self.scores[i] = write(
                scores._replace(left=box.left, right=box.right),
                notation(score),
                size=27,
                role="muted" if blocked else "ink",
            )
            cell = weights._replace(left=box.left, right=box.right)
            fill = palette.heat(self.weights[i])
            self.cells[i] = shapes.tile(cell, fill)
            figure = Notation(short=True)(0) if blocked else WEIGHT(self.weights[i])
            self.numbers[i] = write(
                cell.inset(4 * PX),
                figure,
                size=27,
                role="muted" if blocked else palette.ink_on(fill),
            )
        self.arcs = {
            i: row.arc(
                follow,
                i,
                sky.top,
                palette.tint("weight", 0.35 + 0.65 * min(1, 2 * self.weights[i])),
                1.5 + 26 * self.weights[i],
            )
            for i in sorted(row.shown, key=lambda i: self.weights[i])
            if self.weights[i] > FAINTEST_ARC
        }

    def name(self, index: int | None) -> Content:
        return "" if index is None else token(self.capture.words.spelling(index), bold=True)

    @property
    def wording(self) -> dict[str, Content]:
        verdict, expect = self.verdict, self.capture.expect
        return {
            "followed": token(self.capture.words.spelling(self.capture.follow), "focus"),
            "found": verdict.found,
            "missed": expect is not None and not verdict.found and not verdict.tie,
            "tie": verdict.tie,
            "best": self.name(verdict.best),
            "top": WEIGHT(verdict.weights[verdict.best]),
            "expected": self.name(expect),
            "weight": WEIGHT(verdict.weights[verdict.target]),
            "special": verdict.marker is not None,
            "marker": self.name(verdict.marker),
            "marker_weight": ""
            if verdict.marker is None
            else WEIGHT(verdict.weights[verdict.marker]),
        }

    def score(self, step: Step) -> None:
        step.show(self.names[0])
        for i, score in self.scores.items():
            step.fly(self.row.words[i], score)
            step.then()

    def weigh(self, step: Step) -> None:
        step.show(self.names[1], self.cells.values())
        for i, number in self.numbers.items():
            step.fly(self.scores[i], number)
        step.then()
        step.draw(self.arcs.values())


class Pronoun(LessonScene):
    def construct(self) -> None:
        self.captures = self.pronoun.captures
        self.reading = Reading(self, self.captures[0])
        self.score_the_keys()
        self.draw_the_weights()
        self.share_of_the_output()
        self.has_not_read_the_ending()
        for name, capture in zip(("second", "third"), self.captures[1:], strict=False):
            self.another_capture(name, capture)
        self.heads_are_picked()

    def score_the_keys(self) -> None:
        reading = self.reading
        self.open_on(reading.row, reading.source)
        self.beat("scores", d_k=reading.head.d_k)
        self.linger(1.5)
        with self.step(3.5) as step:
            reading.score(step)

    def draw_the_weights(self) -> None:
        self.beat("weights", **self.reading.wording)
        with self.step(2.8) as step:
            self.reading.weigh(step)

    def share_of_the_output(self) -> None:
        reading, verdict = self.reading, self.reading.verdict
        weight = verdict.weights[verdict.target]
        self.beat(
            "share",
            target=reading.name(verdict.target),
            weight=WEIGHT(weight),
            mostly=facts.mostly(weight),
        )
        names = [rich(token(word)) for word in reading.capture.tokens]
        self.share = Share(reading.foot.inset(0, 0.1), reading.weights, names, WEIGHT)
        with self.step(1.8) as step:
            for i, piece in self.share.pieces.items():
                step.fly(reading.cells.get(i), piece)
        with self.step(0.4) as step:
            step.show(self.share)

    def has_not_read_the_ending(self) -> None:
        reading, capture = self.reading, self.reading.capture
        ending = verdicts.unread_ending(capture)
        if ending is None:
            return
        alternative = verdicts.misleading_ending(capture, self.captures[1:])
        self.beat(
            "blind",
            ending=reading.name(ending),
            misled=bool(alternative),
            alternative=token(alternative, bold=True),
        )
        unread = [box for i, box in reading.row.boxes.items() if i > capture.follow]
        with self.step(1.2) as step:
            step.hide(self.share)
            dim([word for i, word in reading.row.words.items() if i > capture.follow])
            if unread:
                span = unread[0]._replace(right=unread[-1].right)
                step.show(shapes.outline(span.inset(-3 * PX), "muted", 2))
                note = Box(span.left, span.top + 0.1, span.right, span.top + 0.6)
                step.show(
                    Text(self.label("unread"), size=30, role="muted").put(
                        note.right, note.y, "right"
                    )
                )

    def another_capture(self, name: str, capture: Capture) -> None:
        old, new = self.reading, Reading(self, capture)
        same_head = all(
            getattr(capture, key) == getattr(old.capture, key) for key in ("model", "layer", "head")
        )
        reworded = same_head and capture.sentence != old.capture.sentence
        self.beat(
            name, ahead=old.capture.causal and not capture.causal, reworded=reworded, **new.wording
        )
        with self.step(1.2) as step:
            step.clear()
            step.show(new.source, new.row)
        self.linger()
        with self.step(1.6) as step:
            new.score(step)
        with self.step(2.2) as step:
            new.weigh(step)
        self.reading = new

    def heads_are_picked(self) -> None:
        self.beat("caution")
        heads = list({(c.model, c.layer, c.head): c for c in self.captures}.values())
        with self.step(0.6) as step:
            step.clear()
        for capture, box in zip(heads, STAGE.columns(*[1] * len(heads), gap=0.6), strict=True):
            name, note, field = box.rows(1, 0.8, 8, gap=0.08)
            pitch = min(field.width / capture.heads, field.height / capture.layers)
            field = field.shrunk_to(pitch * capture.heads, pitch * capture.layers)
            rows = [
                row.columns(*[1] * capture.heads, gap=pitch / 7)
                for row in field.rows(*[1] * capture.layers, gap=pitch / 7)
            ]
            picked = self.label(
                "picked",
                layer=capture.layer,
                head=capture.head,
                count=capture.layers * capture.heads,
            )
            with self.step(1.2) as step:
                step.show(write(name, token(capture.model.split("/")[-1]), size=40, bold=True))
                for row in rows:
                    step.show([shapes.tile(cell, "rule", radius=5) for cell in row])
                    step.then()
            with self.step() as step:
                step.show(shapes.tile(rows[capture.layer][capture.head], "ink", radius=5))
                step.show(write(note, picked, size=30, role="muted"))
