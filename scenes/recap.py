"""The whole path on one frame, the formula, two questions, and the sources."""

from itertools import product

import numpy as np

from attnviz.stage import (
    MAIN,
    Card,
    LessonScene,
    RunTables,
    Swatch,
    Text,
    dim,
    facts,
    shapes,
    write,
)

PATH = ("x", "q", "k", "v", "scores", "masked", "weights", "output")
# From which matrices to which, the label that says how, and the matrix that it stands under.
STAGES = (
    (["x"], ["q", "k", "v"], "project", "x"),
    (["q", "k"], ["scores"], "score", "scores"),
    (["scores"], ["masked"], "scale", "masked"),
    (["masked"], ["weights"], "softmax", "weights"),
    (["weights", "v"], ["output"], "mix", "output"),
)


class Recap(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.sharpening = facts.sharpening(self.run.passage.sharpness)
        self.tables = RunTables(self.label, self.run)
        self.walk_the_path()
        self.fold_into_the_formula()
        self.ask("built", ("ids", "queries", "values"), answer="values", matter="v")
        self.ask("looked", ("query", "key", "value"), answer="query", matter="kv")
        self.cite_the_sources()

    def walk_the_path(self) -> None:
        x, projected, *middle, output = MAIN.columns(1, 0.8, 1.2, 1.2, 1.2, 0.9, gap=0.75)
        q, k, v = projected.rows(1, 1, 1, gap=0.15)
        upper = [box._replace(bottom=k.bottom + 0.3) for box in middle]
        boxes = [x, q, k, v, *upper, output._replace(top=k.top - 0.2)]
        self.swatches = s = {
            name: Swatch(box, getattr(self.tables, name))
            for name, box in zip(PATH, boxes, strict=True)
        }
        self.open_on(s["x"])
        self.beat("path", masked=self.run.passage.causal)
        for sources, targets, how, under in STAGES:
            box = s[under].box
            note = Text(self.label(how), size=32, width=2.3).put(box.x, box.bottom - 0.3)
            with self.step(1.5) as step:
                for source, target in product(sources, targets):
                    start, end = s[source].port(1), s[target].port(-1)
                    if source == "v":  # level, under all the rest
                        end = np.array([end[0], start[1], 0])
                    step.grow(shapes.arrow(start, end, "faint", 3), start)
                step.then()
                step.show([s[target] for target in targets], note)

    def fold_into_the_formula(self) -> None:
        self.beat("fold", masked=self.run.passage.causal, **self.sharpening)
        with self.step(2.4) as step:
            line = self.new_line(step, self.label("formula"), size=52)
            for piece in line.pieces:
                source = {"query": "q", "key": "k", "value": "v"}.get(piece.span.role or "")
                step.fly(self.swatches[source].name if source else None, piece)
                step.then()

    def ask(self, name: str, choices: tuple[str, ...], answer: str, matter: str) -> None:
        """`matter` names the matrices that the answer leaves lit."""
        self.beat(f"{name}_quiz", **self.sharpening)
        figure, side = MAIN.columns(1.15, 1, gap=0.7)
        boxes = figure.shrunk_to(height=4.4).columns(1, 1, 1, gap=0.5)
        trio = {
            key: Swatch(box, getattr(self.tables, key), size=40)
            for key, box in zip("qkv", boxes, strict=True)
        }
        with self.step(1.2) as step:
            step.clear()
            step.show(self.line)
            for key, swatch in trio.items():
                step.move(self.swatches[key], swatch)
        self.swatches = trio
        quiz = self.quiz(side, choices, answer)

        self.beat(f"{name}_answer")
        with self.step() as step:
            quiz.reveal(step)
            dim([swatch for key, swatch in trio.items() if key not in matter])

    def cite_the_sources(self) -> None:
        self.beat("sources", **self.sharpening)
        above, below = MAIN.rows(1, 1.25, gap=0.3)
        with self.step(1.4) as step:
            step.clear()
            step.move(self.line, write(above, self.label("formula"), size=76))
            for name, box in zip(("mechanism", "caution"), below.columns(1, 1), strict=True):
                step.show(
                    Card(
                        box,
                        *(self.label(name + part) for part in ("_title", "_authors", "")),
                        size=38,
                    )
                )
