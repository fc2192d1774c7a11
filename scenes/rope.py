"""Rotary positions: a place is a turn of the query and the key, so a score knows only the gap."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from attnviz.core import GPT2, Array, attention, layer_norm, position_waves, rotary_angles, rotate
from attnviz.stage import (
    PX,
    Axis,
    BlockScene,
    Box,
    Content,
    Drawable,
    Formula,
    Gap,
    Graph,
    HeadTables,
    InTurn,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    TokenRow,
    keyed,
    rich,
    shapes,
    write,
)

SLIDE = 4  # places
LAP = 6  # the places in which the quickest pair comes nearly full circle
PAIRS = (0, 3, 7, 11)  # of a real head's, those that get a dial
SAMPLES = 49  # along a line of scores
FIGURES, FOOT = BlockScene.STAGE.rows(5.4, 2)
PLANE, GRAPH = FIGURES.columns(4.3, 6.4, gap=Gap.NORMAL)
CHIP = 150 * PX  # the width of a word on the ruler
ROLES = ("query", "key")


class Rope(BlockScene):
    part = "attention"

    def construct(self) -> None:
        self.slide_the_sentence()
        self.compare_waves_with_turns()
        self.turn_every_pair()

    # The numbers: the last word's query and an earlier word's key, in the first head.

    @cached_property
    def places(self) -> Array:
        """Of the word that asks, and of the earlier one that it heeds most."""
        earlier = self.block.head.weights[-1, :-1]
        return np.array([len(earlier), earlier.argmax() if len(earlier) else 0])

    def vectors(self, waves: Array | float = 0) -> Array:
        block = self.block
        x = block.embedded[self.places.tolist()] + waves
        asker, asked = layer_norm(x) if block.model.norm == "pre" else x
        both = np.array([asker @ block.projections[0].w_q, asked @ block.projections[0].w_k])
        return np.pad(both, [(0, 0), (0, int(block.head.d_k == 1))])  # it takes two numbers to turn

    def matched(self, q: Array, k: Array) -> HeadTables:
        return HeadTables(self.label, attention(q, k, [0]), Axis(1), Axis(1))

    def waved(self, start: float) -> HeadTables:
        waves = position_waves(self.places + start, self.tables.d_model.length)
        return self.matched(*self.vectors(waves))

    def turned(self, places: Array) -> HeadTables:
        return self.matched(*rotate(self.vectors(), places))

    # The beats.

    def slide_the_sentence(self) -> None:
        asker, asked = self.places.tolist()
        names = {"asker": self.named(0), "asked": self.named(1), "gap": asker - asked}
        upper, lower = self.STAGE.rows(1, 1, gap=Gap.NORMAL)
        first, gap = self.sentence(upper, 0)
        self.beat("why", single=asker == 0, **names).show(first).also(gap)
        self.cue("slide").also(self.sentence(lower, 0)[0])
        second, same_gap = self.sentence(lower, SLIDE)
        self.show(first, gap, second, tempo=Tempo.SLOW)
        self.cue("still").also(same_gap, tempo=Tempo.SLOW)

    def compare_waves_with_turns(self) -> None:
        places, wider = self.places, self.places + (1, 0)
        ruler = Ruler(self, FOOT, wider[0] + SLIDE + 1)
        starts = np.linspace(0, SLIDE, SAMPLES)
        waved = [self.waved(start) for start in starts]
        drift = np.array([t.scores.values[0, 0] for t in waved])
        widening = [self.turned(places + (more, 0)) for more in np.linspace(0, 1, 9)]
        levels = [t.scores.values[0, 0] for t in widening]
        graph = Graph(GRAPH, starts, [*drift, *levels], [self.label("moved"), self.label("score")])
        arrows = np.vstack([it.flat.values for t in (*waved, widening[0]) for it in (t.q, t.k)])
        radius, d_k = np.linalg.norm(arrows, axis=1).max(), self.block.head.d_k
        title = self.label("plane", narrow=d_k < 2, wide=d_k > 2, width=d_k)
        plane = Plane(PLANE, [(radius, radius), (-radius, -radius)], title)
        _, *readouts = GRAPH.rows(1, 6.5)[0].inset(Gap.TIGHT, 0).columns(1, 2, 2, gap=Gap.TIGHT)

        def reading(t: HeadTables, name: str, box: Box, role: str) -> Drawable:
            words = self.label(name, figure=t.scores.figure(0))
            return write(box, words, size=Size.BODY, role=role, bold=True, align="left")

        def scored(t: HeadTables, start: float, role: str) -> Drawable:
            q, k = (it.flat for it in (t.q, t.k))
            turns = np.angle([complex(*it.values[0]) for it in (k, q)])
            return [
                wedge(plane.origin, PLANE.height / 7, *np.unwrap(turns)),
                keyed([plane.vector(it, 0, Stroke.BOLD) for it in (q, k)], "arrows"),
                keyed(graph.dot(start, t.scores.values[0, 0], role), "score"),
            ]

        def by_waves(start: float) -> Drawable:
            t, so_far = self.waved(start), np.linspace(0, start, SAMPLES)
            trail = graph.curve(so_far, np.interp(so_far, starts, drift), "muted")
            record = [trail, reading(t, "by_waves", readouts[0], "muted")]
            return [record, scored(t, start, "muted"), ruler.at(places + start)]

        def by_turns(at: Array, start: float, since: float) -> Drawable:
            t = self.turned(at)
            trail = graph.curve(np.array([since, start]), np.full(2, t.scores.values[0, 0]), "ink")
            record = [trail, reading(t, "by_turns", readouts[1], "ink")]
            return [record, scored(t, start, "ink"), ruler.at(at)]

        printed = {t.scores.figure(0).printed for t in waved}
        self.beat("waves", drifts=len(printed) > 1)
        self.show(plane, graph, ruler, by_waves(0), tempo=Tempo.SLOW)
        self.cue("slide").vary(by_waves, 0, SLIDE)

        def walking(way: float) -> Drawable:
            """Both set off from the first place, and each stops at its own."""
            return by_turns(np.minimum(places, way * places[0]), 0, 0)

        past = [
            graph.curve(starts, drift, "muted"),
            reading(waved[-1], "by_waves", readouts[0], "muted"),
        ]
        self.beat("turn", degrees=self.degrees(2).figure(0))
        self.show(plane, graph, ruler, past, walking(0), tempo=Tempo.SLOW)
        self.cue("turn").vary(walking, 0, 1)

        self.beat("slide").vary(lambda by: by_turns(places + by, by, 0), 0, SLIDE, 1.5 * Tempo.LONG)

        before, after = (t.scores.figure(0).printed for t in widening[::8])
        kept = graph.curve(starts[[0, -1]], np.full(2, levels[0]), "ink")
        self.beat("widen", changes=before != after)
        self.show(plane, graph, ruler, past, kept, by_turns(places + SLIDE, SLIDE, SLIDE))
        self.vary(lambda by: by_turns(places + SLIDE + (by, 0), SLIDE, SLIDE), 0, 1, Tempo.SLOW)
        self.cue("back").vary(lambda by: by_turns(wider + by, by, SLIDE), SLIDE, 0)

    def turn_every_pair(self) -> None:
        top, middle, foot = self.STAGE.rows(4.1, 2, 1.1)
        ruler, speeds = Ruler(self, middle, LAP + SLIDE + 1), self.degrees(GPT2.d_k)
        dials = {
            pair: Dial(box, self.label("pair", number=pair + 1), self.speed(speeds, pair))
            for pair, box in zip(PAIRS, top.columns(*[1] * len(PAIRS)), strict=True)
        }

        def hands(places: Array, count: int = len(PAIRS)) -> Drawable:
            angles = rotary_angles(places, GPT2.d_k)
            return [ruler.at(places), [dials[it].at(angles[:, it]) for it in PAIRS[:count]]]

        self.beat("hands", width=GPT2.d_k).show(ruler, dials[0], hands(np.zeros(2), 1))
        self.vary(lambda gap: hands(np.array([gap, 0]), 1), 0, LAP, Tempo.SLOW)
        self.cue("slower").show(ruler, InTurn(dials.values()), hands(np.zeros(2)))
        self.vary(lambda gap: hands(np.array([gap, 0])), 0, LAP)

        rule, legend = foot.columns(2, 1)
        self.beat("rule", rotary=self.block.model.positions == "rope")
        note = write(legend, self.label("legend"), size=Size.BODY, role="muted")
        self.also(InTurn([Formula(rule, self.label("formula")), note]), tempo=Tempo.SLOW)
        self.vary(lambda by: hands(np.array([LAP, 0]) + by), 0, SLIDE)

    # The figures.

    def named(self, which: int) -> Content:
        return rich(self.tables.words.name(self.places[which]), role=ROLES[which])

    def degrees(self, width: int) -> Table:
        """How far each pair turns for one place."""
        return Table.of(np.degrees(rotary_angles(1, width)[0]), decimals=0)

    def speed(self, degrees: Table, pair: int) -> Content:
        return self.label("speed", degrees=degrees.figure(pair))

    def sentence(self, box: Box, start: int) -> tuple[Drawable, Drawable]:
        """The words with so many others in front, over their places; and the gap that matters."""
        sky, ground, under = box.rows(2, 1, 0.7, gap=0)
        labels, filler = self.tables.words.labels, self.label("filler")
        labels = [*[filler] * start, *labels, *[filler] * (SLIDE - start)]
        ends = (self.places + start).tolist()
        axis = Axis(len(labels), labels, keep=ends)
        row = TokenRow(ground, axis, narrowest=0.9 * box.width / PX / len(labels))
        for end, role in zip(ends, ROLES, strict=True):
            row.words[end].paint(role)
        used = [i for i in row.shown if i <= ends[0]]
        numbers = [
            Text(i + 1, size=Size.BODY, role="ink" if i in ends else "muted", bold=i in ends).put(
                row.boxes[i].x, under.y
            )
            for i in row.shown
        ]
        arc = keyed(row.arc(ends[0], ends[1], sky.y, "ink", Stroke.NORMAL), "gap", start)
        name = Text(self.label("apart", gap=ends[0] - ends[1]), size=Size.LARGE, bold=True)
        name.put(Box.around(arc).x, sky.y + Gap.NORMAL)
        words = [[row.chips[i], row.words[i]] for i in used]
        return [words, row.marks, numbers], InTurn([arc, name])


class Ruler:
    """Numbered places, with a lane for the word that asks and one for the word that is asked."""

    def __init__(self, scene: Rope, box: Box, places: int) -> None:
        self.scene = scene
        margin, track = box.columns(1.3, 9.5, gap=Gap.TIGHT)
        *self.lanes, foot = track.rows(1.3, 1.3, 1, gap=4 * PX)
        self.xs = np.linspace(track.left + CHIP / 2, track.right - CHIP / 2, places)
        self.margin = margin._replace(bottom=foot.top)
        self.parts: Drawable = [
            write(margin._replace(top=foot.top), scene.label("place"), role="muted", align="left"),
            [
                Text(i + 1, size=Size.NOTE, role="muted").put(x, foot.y)
                for i, x in enumerate(self.xs)
            ],
            shapes.segments(
                [(x, foot.top) for x in self.xs], [(x, box.top) for x in self.xs], "rule"
            ),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.parts])

    def at(self, places: Array) -> Drawable:
        gap = self.scene.label("apart", gap=round(places[0] - places[1]))
        parts: list[Drawable] = [write(self.margin, gap, size=38, bold=True, align="left")]
        for which, lane in enumerate(self.lanes):
            x = float(np.interp(places[which], range(len(self.xs)), self.xs))
            chip = Box.at(x, lane.y, CHIP, lane.height)
            way = shapes.line(
                (self.xs[0], lane.y),
                (max(self.xs[0], chip.left), lane.y),
                ROLES[which],
                Stroke.NORMAL,
            )
            back = [
                way,
                shapes.tile(chip, "panel", shapes.Layer.MARK),
                shapes.outline(chip, ROLES[which], Stroke.THIN),
            ]
            word = write(chip.inset(6 * PX, 0), self.scene.named(which), size=Size.BODY, bold=True)
            parts += [keyed(back, "lane", which), word]
        return parts


class Dial:
    """The turns of one pair of numbers: the query's and the key's, as the hands of a clock."""

    def __init__(self, box: Box, name: Content, speed: Content) -> None:
        top, face, foot = box.rows(1, 5.5, 1, gap=0)
        self.centre, self.radius = face.centre, 0.47 * min(face.width, face.height)
        self.parts: Drawable = [
            shapes.tile(Box.at(face.x, face.y, *[2 * self.radius] * 2), "panel", radius=np.inf),
            write(top, name, size=Size.BODY, bold=True),
            write(foot, speed, size=Size.BODY, role="muted"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.parts])

    def at(self, angles: Array) -> Drawable:
        tips = around(self.centre, self.radius * np.array([[0.95], [0.75]]), angles)
        hands = [
            shapes.arrow(self.centre, it, role, Stroke.BOLD)
            for it, role in zip(tips, ROLES, strict=True)
        ]
        return [wedge(self.centre, self.radius / 2, *angles), hands]


def around(centre: Array, radius: float | Array, angles: Array) -> Array:
    return np.array(centre + radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]))


def wedge(centre: Array, radius: float, start: float, stop: float) -> Drawable:
    """The angle between two arrows."""
    corners = shapes.polygon_points([centre, *around(centre, radius, np.linspace(start, stop, 32))])
    return shapes.Shape(
        corners, fill="faint", stroke="muted", opacity=0.35, layer=shapes.Layer.CELL
    )
