"""The whole path on one frame, the formula, two questions, the opening one, and the sources."""

from functools import cached_property
from itertools import product

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    ABOVE,
    BELOW,
    LINE,
    MAIN,
    STAGE,
    Box,
    Card,
    Content,
    Drawable,
    Formula,
    Gap,
    Gaze,
    InTurn,
    LessonScene,
    Opening,
    Route,
    RunTables,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    Text,
    dim,
    facts,
    shapes,
    token,
    verdicts,
    write,
)

# From which matrices to which, the label that says how, and its stop on the route.
STAGES = (
    (["x"], ["q", "k", "v"], "project", "qkv"),
    (["q", "k"], ["scores"], "score", "scores"),
    (["scores"], ["masked"], "scale", "scores"),
    (["masked"], ["weights"], "softmax", "softmax"),
    (["weights", "v"], ["output"], "mix", "mixing"),
)
ROLES = ("query", "key", "value")
FIGURE, SIDE = ABOVE.columns(1.15, 1, gap=Gap.WIDE)


class Recap(LessonScene):
    def construct(self) -> None:
        self.walk_the_path()
        self.beat("fold", **self.values)
        self.show(self.path(ABOVE)[:-1]).also(self.formula(BELOW), tempo=Tempo.LONG)
        self.ask_what_is_built()
        self.ask_who_looks()
        self.answer_the_opening()
        self.cite_the_sources()

    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough)

    @cached_property
    def values(self) -> dict[str, Content]:
        passage = self.walkthrough.passage
        return {"masked": passage.causal, **facts.sharpening(passage.sharpness)}

    @cached_property
    def stages(self) -> list[tuple[list[str], list[str], str, str]]:
        """With no scaling, mask or sharpness, the scores go straight to the softmax."""
        if self.tables.masked is not self.tables.scores:
            return list(STAGES)
        project, score, _, softmax, mix = STAGES
        return [project, score, (["scores"], *softmax[1:]), mix]

    def walk_the_path(self) -> None:
        self.beat("path", fits=self.tables.head.d_v == self.tables.d_model.length, **self.values)
        start, *stages, added = self.path(MAIN._replace(bottom=MAIN.bottom + Gap.TIGHT))
        self.show(start, Route(LINE, self.label, "vectors"))
        for done, (*_, how, stop) in enumerate(self.stages, 1):
            route = Route(LINE, self.label, stop)
            self.cue(how).show(start, stages[:done], route)
        self.cue("add").show(start, stages, added, Route(LINE, self.label, "update"))
        self.show(start, stages, added, Route(LINE, self.label))

    def ask_what_is_built(self) -> None:
        self.beat("built_quiz", **self.values)
        *boxes, end = FIGURE.columns(1, 1, 1, 1, gap=Gap.NORMAL)
        q, k, v = (self.swatch(name, box) for name, box in zip("qkv", boxes, strict=True))
        self.show(q, k, v, self.formula(BELOW))
        self.quiz(SIDE, ("ids", "queries", "values"), "values")

        self.beat("built_answer", **self.values)
        output = self.swatch("output", end)
        self.reveal().also(InTurn([link(v.port(1), output.port(-1), "value"), output]))
        self.cue("only").also(dim(q, k))

    def ask_who_looks(self) -> None:
        self.beat("looked_quiz", **self.values)
        (looker, mine), (other, theirs) = (
            self.word_card(box, self.label(name))
            for name, box in zip(("looker", "other"), FIGURE.columns(1, 1, gap=1.3), strict=True)
        )
        self.show(looker.values(), other.values(), self.formula(BELOW), tempo=Tempo.SLOW)
        self.quiz(SIDE, ROLES, "query")

        self.beat("looked_answer", **self.values)
        dim(other["query"], looker["key"], looker["value"])
        self.reveal()
        match = link(edge(mine["query"], 1), edge(theirs["key"], -1), "query")
        parcel = link(edge(theirs["value"], -1), edge(mine["word"], 1), "value")
        self.cue("key").also(match, tempo=Tempo.SLOW).cue("value").also(parcel, tempo=Tempo.SLOW)

    def answer_the_opening(self) -> None:
        opening = Opening.answered(self.pronoun)
        top, middle, foot = STAGE.rows(0.56, 4.3, 0.5, gap=Gap.TIGHT)
        weights = Table.of(opening.weights, opening.axis(), role="weight", decimals=3)
        gaze, rest = (
            Gaze(middle, opening.follow, weights),
            verdicts.WEIGHT(1 - weights.values.sum()),
        )
        answer = [] if opening.answer is None else [opening.answer]
        self.beat(
            "opening",
            asked=token(opening.words[opening.follow], "focus"),
            found=bool(answer),
            **Opening.doubts(self.pronoun),
            parked=rest.printed > 0,
            rest=rest,
            top=[verdicts.WEIGHT(opening.weights[i]) for i in answer],
            answer=[token(opening.words[i], bold=True) for i in answer],
            model=token(opening.model.rpartition("/")[2]),
        )
        source = write(foot, self.label("source"), size=Size.NOTE, role="muted")
        rings = gaze.rings(answer)
        self.show(gaze.sentence, Route(top, self.label, "qkv")).cue("asks")
        self.show(gaze, source, Route(top, self.label, "softmax"), tempo=Tempo.SLOW)
        self.also(rings, gaze.parcels(0)).vary(gaze.parcels, 0, 1)
        self.show(gaze, gaze.parcels(1), source, rings, Route(top, self.label, "update"))

    def cite_the_sources(self) -> None:
        self.beat("sources", **self.values)
        above, middle, below = STAGE.rows(2, 1.2, 1.7, gap=Gap.NORMAL)
        self.show(Route(above, self.label), self.formula(middle), tempo=Tempo.SLOW)
        for name, box in zip(("mechanism", "caution"), below.columns(1, 1), strict=True):
            texts = (self.label(name + part) for part in ("_title", "_authors", ""))
            self.cue(name).also(Card(box, *texts, size=Size.BODY))

    def formula(self, box: Box) -> Formula:
        return Formula(box, self.label("formula"))

    def swatch(self, name: str, box: Box) -> Swatch:
        return Swatch(box, getattr(self.tables, name))

    def path(self, box: Box) -> list[Drawable]:
        """The input, and then what each stage adds to the picture."""
        names = ["x", *(name for _, targets, *_ in self.stages for name in targets)]
        shares = [1, 0.8, *[1.2] * (len(self.stages) - 2), 1.25]
        x, projected, *middle, output = box.columns(*shares, gap=Gap.WIDE)
        q, k, v = projected.rows(1, 1, 1, gap=Gap.TIGHT)
        upper = [each._replace(bottom=k.bottom + Gap.NORMAL) for each in middle]
        new, _, last = output.rows(4, 2, 4, gap=0)
        boxes = [x.shrunk_to(height=box.height * 0.7), q, k, v, *upper, last]
        swatches = dict(zip(names, map(self.swatch, names, boxes), strict=True))
        parts: list[Drawable] = [swatches["x"]]
        for sources, targets, how, _ in self.stages:
            arrows = []
            for source, target in product(sources, targets):
                start, end = swatches[source].port(1), swatches[target].port(-1)
                if source == "v":  # level, under all the rest
                    end = np.array([end[0], start[1], 0])
                arrows.append(link(start, end, "faint"))
            under = swatches["x" if how == "project" else targets[0]].box
            note = Text(
                self.wording_of_path[how], size=Size.BODY, width=upper[0].width + Gap.NORMAL
            )
            if how == "mix":
                note.put(middle[-1].x, swatches["v"].box.y + Gap.NORMAL)
            else:
                note.put(under.x, under.bottom - Gap.NORMAL)
            parts.append([arrows, [swatches[target] for target in targets], note])
        return [*parts, self.added(swatches["output"], new)]

    def added(self, output: Swatch, box: Box) -> Drawable:
        """The next X is only a shape, since the walkthrough has no W_O."""
        x = self.tables.x
        new = Swatch(box, x.but(values=0 * x.values, name=self.wording_of_path["new"]))
        low, high = Box.around(output).top + Gap.TIGHT, new.box.bottom - Gap.TIGHT
        start, end = (np.array([box.x, y, 0]) for y in (low, high))
        beside = Box(start[0] + Gap.TIGHT, low, box.right + Gap.TIGHT, high)
        return [link(start, end, "faint"), write(beside, self.wording_of_path["add"], lines=2), new]

    @cached_property
    def wording_of_path(self) -> dict[str, Content]:
        """These labels belong to the beat `path`, and stay on the picture after it."""
        return {name: self.label(name) for name in (*(it[2] for it in STAGES), "add", "new")}

    def word_card(self, box: Box, name: Content) -> tuple[dict[str, Drawable], dict[str, Box]]:
        """A word under its three vectors, and where each of the four is."""
        rows = box.inset(0, Gap.NORMAL).rows(1, 1, 1, 1)
        boxes = dict(zip((*ROLES, "word"), rows, strict=True))
        parts: dict[str, Drawable] = {"word": write(rows[-1], name, size=Size.LARGE, bold=True)}
        for role in ROLES:
            text = write(boxes[role], self.label(f"name_{role}"), size=Size.LARGE, role=role)
            parts[role] = [shapes.panel(boxes[role]), text]
        return parts, boxes


def link(start: Array, end: Array, role: str) -> Drawable:
    return shapes.arrow(start, end, role, Stroke.THIN if role == "faint" else Stroke.NORMAL)


def edge(box: Box, side: int) -> Array:
    return box.centre + (side * (box.width / 2 + Gap.TIGHT), 0, 0)
