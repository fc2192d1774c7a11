"""One word in two sentences, measured between its two meanings at each layer of a real model."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from attnviz.illustrations.layer_chart import MARGIN, DrawnChart, LayerChart
from attnviz.illustrations.word_line import side_by_side
from attnviz.notation.rich import plain
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    LessonScene,
    Stroke,
    Tempo,
    Text,
    keyed,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Shown
from attnviz.stage.palette import tint
from attnviz.tables.senses import ROLES, SensesTables

MOST_NAMED = 12  # layers
FEWEST_LINES = 6  # in the fan from a sentence to the model


class Senses(LessonScene):
    def construct(self) -> None:
        self.senses = self.section("senses")
        self.t = SensesTables(self.senses)
        self.values = self.t.facts()
        self.chart = LayerChart(self.t)
        self.meet_the_model()
        self.make_the_ruler()
        self.climb()

    def meet_the_model(self) -> None:
        name, tower = fig.Text(self.values["model"], size=120, bold=True), fig.Space()
        sentences = [fig.Sentence(self.words(n), size=64) for n in (1, 0)]
        stack = Column(tower, Row(Later(sentences)), gap=1.1)
        self.beat("model", **self.values).show(Row(name, stack, shares=(1, 3.5)))
        self.cue("stack").also(tower.part(self.tower), tempo=Tempo.LONG)
        entering = [
            fig.Part(partial(self.entering, role), tower, it)
            for role, it in zip(ROLES[::-1], sentences, strict=True)
        ]
        self.cue("given").also(InTurn([sentences, entering]))

    def make_the_ruler(self) -> None:
        first, second = (words[0] for words in self.senses.senses.values())
        self.beat("ruler", **self.values)
        one, other = {0: token(first, ROLES[0])}, {1: token(second, ROLES[1])}
        self.clear_stage().show(self.measuring(0, {}), tempo=Tempo.QUICK)
        self.cue("swap").show(self.measuring(0, {**one, **other}), tempo=Tempo.QUICK)
        self.show(self.measuring(1, other), tempo=Tempo.STEADY)
        self.cue("first").show(self.measuring(2, {}), tempo=Tempo.STEADY)

    def climb(self) -> None:
        chart, layers = self.chart, self.senses.layers
        backdrop: Shown = [chart, chart.ends(2), chart.part(self.layer_lines)]
        self.beat("start", **self.values).show(chart, chart.ends(2, piled=True), self.climbed(0))
        self.beat("drift", **self.values).show(backdrop, self.climbed(0), tempo=Tempo.STEADY)
        self.vary(self.climbed, 0, layers, 2 * Tempo.LONG)
        steps = [chart.part(partial(self.slab, below)) for below in range(layers)]
        self.beat("layers", **self.values).also(InTurn(steps))
        self.cue("head").also(chart.part(self.heads_of_a_layer))

    def words(self, sentence: int, stand_in: Content = "") -> Axis:
        """A stand-in travels on to its end of the ruler. The word keeps to its own sentence."""
        words = self.t.words(sentence)
        if words.followed is None:
            return words
        labels = list(words.labels)
        own = rich(labels[words.followed], key=("followed", sentence))
        labels[words.followed] = rich(stand_in, key=("word", plain(rich(stand_in)), 0)) or own
        return replace(words, labels=labels)

    def measuring(self, marked: int, stand_ins: Mapping[int, Content]) -> Shown:
        """The two sentences over the ruler, which has this many of its ends marked.

        `stand_ins` has the word that replaces the followed one, by the number of its sentence.
        """
        lines = (fig.Sentence(self.words(n, stand_ins.get(n, "")), size=64) for n in (0, 1))
        # The first sense is at the ruler's right end.
        sentences = Row([*lines][::-1])
        room = self.chart.part(
            lambda it: sentences.draw(Box.at(it.area.x, it.area.top + 20 * PX, it.area.width, 0.9))
        )
        return [self.chart, self.chart.ends(marked, piled=True), room]

    def entering(self, role: str, tower: fig.Room, sentence: Drawable) -> Drawable:
        """A fan of lines from a sentence to the whole width of the lowest layer."""
        box, floor = Box.around(sentence), tower.box
        xs = np.linspace(floor.left, floor.right, max(self.t.heads, FEWEST_LINES) + 2)[1:-1]
        foot = box.x, box.top + Gap.TIGHT
        return [shapes.curve([foot, (x, floor.bottom)], tint(role, 0.8), 3) for x in xs]

    def tower(self, room: fig.Room) -> Drawable:
        """A slab for each layer, with a dot for each of its heads if their number is known."""
        layers, floors = self.senses.layers, InTurn()
        box = room.box.shrunk_to(height=layers * 1.0)
        for below, place in enumerate(reversed(box.rows(*[1] * layers, gap=0))):
            slab = place.inset(0, min(5 * PX, place.height / 6))
            floors.append(
                [keyed(shapes.tile(slab, tint("weight", 0.2)), "layer", below), self.heads(slab)]
            )
        return floors

    def heads(self, slab: Box) -> list[Drawable]:
        xs = np.linspace(slab.left, slab.right, self.t.heads + 2)[1:-1]
        return [shapes.disc(np.array([x, slab.y, 0]), "weight", 11) for x in xs]

    def layer_lines(self, chart: DrawnChart) -> Drawable:
        """A level line where each layer ends, with the names of as many as there is room for."""
        layers, area, lines = self.senses.layers, chart.area, list[Drawable]()
        for layer in range(0, layers + 1, math.ceil(layers / MOST_NAMED)):
            y = chart.at(0, layer)[1]
            name = self.label("layer_name", number=layer) if layer else self.label("entering")
            text = Text(name, size=30, role="muted", width=MARGIN - Gap.TIGHT)
            rule = shapes.segments(
                [(area.left, y)], [(area.right, y)], "rule", 1.5, shapes.Layer.CELL
            )
            lines.append([text.put(area.left - Gap.TIGHT, y, "right"), rule])
        return lines

    def slab(self, below: int, chart: DrawnChart) -> shapes.Shape:
        """The band of the chart that is crossed in the layer with this many below it."""
        band = Box(
            chart.area.left, chart.at(0, below)[1], chart.area.right, chart.at(0, below + 1)[1]
        )
        inner = band.inset(0, min(4 * PX, band.height / 6))
        return shapes.tile(inner, tint("weight", 0.13), shapes.Layer.PANEL)

    def heads_of_a_layer(self, chart: DrawnChart) -> Drawable:
        band = Box.around(self.slab(self.senses.layers // 2, chart))
        return InTurn([shapes.outline(band, "weight", Stroke.THIN), *self.heads(band)])

    def climbed(self, layer: float) -> fig.Part:
        """Both words on their way up, each under its sentence."""

        def draw(chart: DrawnChart) -> Drawable:
            heights, paths, riders, xs = [*range(math.ceil(layer)), layer], [], [], []
            for n, track in enumerate(self.senses.positions):
                way = list(zip(np.interp(heights, range(len(track)), track), heights, strict=True))
                trail = shapes.curve([chart.at(*it) for it in way], ROLES[n], 6) if layer else None
                head = chart.dot(*way[-1], "focus", 16)
                paths.append([trail, [chart.dot(*it, ROLES[n], 8) for it in way[:-1]]])
                paths.append([shapes.glow(head, "focus"), head])
                position = rich("   ", self.t.position(n, round(layer)), role=ROLES[n])
                riders.append(
                    Text(self.t.quotation(n), position, size=48, width=0.45 * chart.area.width)
                )
                xs.append(Box.around(head).x - n * PX)
            y = chart.at(0, layer)[1] + 56 * PX
            places = side_by_side(riders, xs, chart.area, Gap.WIDE)
            for n, rider in enumerate(riders):  # they start one over the other, and then part
                (start,) = side_by_side([rider], [xs[n]], chart.area, 0)
                x = np.interp(layer, (0, 0.5), (start, places[n]))
                rider.put(float(x), y + float(np.interp(layer, (0.5, 1), (n * 60 * PX, 0))))
            clearings = [shapes.tile(Box.around(it).inset(-8 * PX), "background") for it in riders]
            return [clearings, paths, riders]

        return self.chart.part(draw)
