"""The whole path on one frame, the formula, two questions, and the sources."""

from attnviz.stage import (
    MAIN,
    Card,
    LessonScene,
    Quiz,
    RunTables,
    Swatch,
    dim,
    facts,
    shapes,
    write,
)


class Recap(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.sharpening = facts.sharpening(self.run.passage.sharpness)
        self.tables = RunTables(self.label, self.run)
        self.walk_the_path()
        self.fold_into_the_formula()
        self.quiz("built", ("ids", "queries", "values"), answer="values", matter="v")
        self.quiz("looked", ("query", "key", "value"), answer="query", matter="kv")
        self.cite_the_sources()

    def walk_the_path(self) -> None:
        t = self.tables
        x, projected, scores, scaled, weights, output = MAIN.columns(
            1, 0.8, 1.15, 1.15, 1.15, 0.9, gap=0.85
        )
        q, k, v = projected.rows(1, 1, 1, gap=0.15)
        upper = {"top": q.top, "bottom": k.bottom}
        boxes = {
            "x": x,
            "q": q,
            "k": k,
            "v": v,
            "scores": scores._replace(**upper),
            "masked": scaled._replace(**upper),
            "weights": weights._replace(**upper),
            "output": output._replace(bottom=v.bottom, top=k.top),
        }
        self.swatches = s = {name: Swatch(box, getattr(t, name)) for name, box in boxes.items()}
        self.open_on(s["x"])
        self.beat("path")
        for sources, targets in (
            (["x"], ["q", "k", "v"]),
            (["q", "k"], ["scores"]),
            (["scores"], ["masked"]),
            (["masked"], ["weights"]),
            (["weights", "v"], ["output"]),
        ):
            with self.step(1.4) as step:
                for source in sources:
                    for target in targets:
                        start, end = s[source].port(1), s[target].port(-1)
                        step.grow(shapes.arrow(start, end, "faint", 3), start)
                step.then()
                step.show([s[target] for target in targets])

    def fold_into_the_formula(self) -> None:
        self.beat("fold", masked=self.run.passage.causal, **self.sharpening)
        with self.step(2.4) as step:
            line = self.new_line(step, self.label("formula"))
            for piece in line.pieces:
                source = {"query": "q", "key": "k", "value": "v"}.get(piece.span.role or "")
                step.fly(self.swatches[source].name if source else None, piece)
                step.then()

    def quiz(self, name: str, choices: tuple[str, ...], answer: str, matter: str) -> None:
        """`matter` names the matrices that the answer leaves lit."""
        self.beat(f"{name}_quiz", **self.sharpening)
        figure, side = MAIN.columns(1.15, 1, gap=0.7)
        boxes = figure.shrunk_to(height=4.2).columns(1, 1, 1, gap=0.5)
        trio = {
            key: Swatch(box, getattr(self.tables, key))
            for key, box in zip("qkv", boxes, strict=True)
        }
        quiz = Quiz(
            side, self.label("question"), [*map(self.label, choices)], choices.index(answer)
        )
        with self.step(1.2) as step:
            step.clear()
            step.show(self.line)
            for key, swatch in trio.items():
                step.move(self.swatches[key], swatch)
        self.swatches = trio
        with self.step(1.4) as step:
            quiz.ask(step)
        self.time_to_think(Quiz.SECONDS_TO_THINK)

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
