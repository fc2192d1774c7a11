"""Rotary positions: a place is a turn of the query and the key, so a score knows only the gap."""

from functools import cached_property

import numpy as np

from attnviz.core import GPT2, Array, attention, layer_norm, position_waves, rotary_angles, rotate
from attnviz.lesson import Block
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    Box,
    Content,
    Dial,
    Drawable,
    Formula,
    Gap,
    Graph,
    HeadTables,
    InTurn,
    LessonScene,
    Notation,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    TokenRow,
    Track,
    keyed,
    rich,
    shapes,
    token,
    write,
)

GAP, SLIDE = 3, 4  # places: between the two words if there is room, and that both are moved
WIDEN = 2  # places that the gap grows by
LAP = 6  # the places in which the quickest pair comes nearly full circle
PAIRS = (0, 3, 7, 11)  # of a real head's, those that get a dial
STARTS = np.linspace(0, SLIDE, 33)  # along a line of scores
PLANE, SIDE = STAGE.columns(5.3, 7.4, gap=Gap.NORMAL)
GRAPH, FOOT = SIDE.rows(3.9, 1.5)
_, EARLIER, LATEST = GRAPH.rows(1, 6.5)[0].inset(Gap.TIGHT, 0).columns(0.75, 2.2, 2, gap=Gap.TIGHT)
ROLES = ("query", "key")


class Rope(LessonScene):
    def construct(self) -> None:
        self.slide_the_sentence()
        self.compare_waves_with_turns()
        self.turn_every_pair()

    # The numbers: the last word's query and an earlier word's key.

    @cached_property
    def block(self) -> Block:
        block: Block = self.section("block")
        return block

    @cached_property
    def places(self) -> Array:
        last = len(self.block.tokens) - 1
        return np.array([last, max(0, last - GAP)])

    @cached_property
    def names(self) -> list[Content]:
        words = [self.block.tokens[place] for place in self.places.tolist()]
        return [rich(token(word), role=role) for word, role in zip(words, ROLES, strict=True)]

    @cached_property
    def head(self) -> int:
        """The one that gives the pair the most weight."""
        return int(np.argmax([head.weights[*self.places] for head in self.block.heads]))

    def vectors(self, waves: Array | float = 0) -> Array:
        block = self.block
        x = block.embedded[self.places.tolist()] + waves
        asker, asked = layer_norm(x) if block.model.norm == "pre" else x
        w_q, w_k, _ = block.projections[self.head]
        both = np.array([asker @ w_q, asked @ w_k])
        return np.pad(both, [(0, 0), (0, int(block.head.d_k == 1))])  # it takes two numbers to turn

    def matched(self, q: Array, k: Array) -> HeadTables:
        return HeadTables(self.label, attention(q, k, [0]), Axis(1), Axis(1))

    def waves(self, start: float) -> Array:
        return position_waves(self.places + start, self.block.x.shape[1])

    def waved(self, start: float) -> HeadTables:
        return self.matched(*self.vectors(self.waves(start)))

    @cached_property
    def unturned(self) -> Array:
        """Unless our model has turns, those of one that would end at the arrows that waves gave."""
        if self.is_rotary:
            return self.vectors()
        return rotate(self.vectors(self.waves(0)), -self.places)

    @property
    def is_rotary(self) -> bool:
        return self.block.model.positions == "rope"

    def turned(self, places: Array) -> HeadTables:
        return self.matched(*rotate(self.unturned, places))

    def apart(self, places: Array) -> Content:
        return self.label("apart", gap=Notation(1, short=True)(round(places[0] - places[1], 1)))

    # The beats.

    def slide_the_sentence(self) -> None:
        asker, asked = self.places.tolist()
        upper, lower = STAGE.rows(1, 1, gap=Gap.NORMAL)
        first, gap = self.sentence(upper, 0)
        second, same_gap = self.sentence(lower, SLIDE)
        names = dict(zip(("asker", "asked"), self.names, strict=True))
        self.beat("why", single=asker == 0, gap=asker - asked, **names)
        self.show(first, gap, self.sentence(lower, 0)[0], tempo=Tempo.SLOW).cue("slide")
        self.show(first, gap, second, tempo=Tempo.SLOW)
        self.cue("still").also(same_gap, tempo=Tempo.SLOW)

    def sentence(self, box: Box, start: int) -> tuple[Drawable, Drawable]:
        """The words with so many others in front, over their places; and the gap that matters."""
        over, sky, ground, under = box.rows(0.6, 0.7, 1, 0.5, gap=0)
        words, filler = Axis.of_words(self.block.tokens, None).labels, self.label("filler")
        labels = [*[filler] * start, *words, *[filler] * (SLIDE - start)]
        asker, asked = ends = (self.places + start).tolist()
        axis, pitch = Axis(len(labels), labels, keep=ends), box.width / PX / len(labels)
        row = TokenRow(ground, axis, narrowest=0.9 * pitch, largest=Size.HUGE)
        for end, role in zip(ends, ROLES, strict=True):
            row.words[end].paint(role)
        numbers = [
            Text(i + 1, size=Size.BODY, role="ink" if i in ends else "muted").put(chip.x, under.y)
            for i, chip in row.boxes.items()
        ]
        loop = np.array([Gap.TIGHT, 0, 0]) * (asker == asked)
        arc = shapes.arc(
            row.top(asker) + loop,
            row.top(asked) - loop,
            sky.height - Gap.TIGHT,
            "ink",
            Stroke.NORMAL,
        )
        name = Text(self.apart(self.places), size=Size.LARGE, bold=True)
        x = np.clip(Box.around(arc).x, box.left + name.width / 2, box.right - name.width / 2)
        chips = [[row.chips[i], row.words[i]] for i in row.shown if i <= asker]
        return [chips, row.marks, numbers], InTurn([arc, name.put(x, over.y)])

    def compare_waves_with_turns(self) -> None:
        places, wider, d_k = self.places, self.places + (WIDEN, 0), self.block.head.d_k
        track = Track(FOOT, self.names, wider[0] + SLIDE + 1, self.label("place"))
        waved = [self.waved(start) for start in STARTS]
        widening = [self.turned(places + (more, 0)) for more in np.linspace(0, WIDEN, 9)]
        drift, levels = ([t.scores.values[0, 0] for t in each] for each in (waved, widening))
        graph = Graph(GRAPH, STARTS, [*drift, *levels], [self.label("moved"), self.label("score")])
        arrows = np.vstack([it.flat.values for t in (*waved, widening[0]) for it in (t.q, t.k)])
        radius = np.linalg.norm(arrows, axis=1).max()
        title = self.label("plane", narrow=d_k < 2, wide=d_k > 2, width=d_k, head=self.head + 1)
        plane = Plane(PLANE, [(radius, radius), (-radius, -radius)], title)
        orbits = [
            shapes.orbit(plane.origin, plane.at(it.flat.values[0]))
            for it in (widening[0].q, widening[0].k)
        ]

        waves = self.label("by_waves", first=waved[0].scores.figure(0))
        turns = self.label("by_turns", first=widening[0].scores.figure(0))

        def record(t: HeadTables, name: Content, xs: Array, ys: Array, *, old: bool) -> Drawable:
            """A line of scores on the graph, and above it the latest of them."""
            box, role = (EARLIER, "muted") if old else (LATEST, "ink")
            words = rich(name, " ", t.scores.figure(0))
            reading = write(box, words, size=Size.BODY, role=role, bold=True, align="left")
            return [graph.curve(xs, ys, role), reading]

        def scored(t: HeadTables, at: Array, start: float) -> Drawable:
            q, k = (it.flat for it in (t.q, t.k))
            angles = np.unwrap(np.angle([complex(*it.values[0]) for it in (k, q)]))
            return [
                shapes.wedge(plane.origin, PLANE.height / 9, *angles),
                keyed([plane.vector(it, 0, Stroke.BOLD) for it in (q, k)], "arrows"),
                keyed(graph.dot(start, t.scores.values[0, 0], "ink"), "score"),
                track.at(at, self.apart(at)),
            ]

        def by_waves(start: float) -> Drawable:
            t, xs = self.waved(start), STARTS * start / SLIDE
            trail = record(t, waves, xs, np.interp(xs, STARTS, drift), old=True)
            return [trail, scored(t, places + start, start)]

        def by_turns(at: Array, start: float, since: float = 0, name: Content = "") -> Drawable:
            t = self.turned(at)
            xs, ys = np.array([since, start]), np.full(2, t.scores.values[0, 0])
            return [
                record(t, name or rich(self.apart(at), ":"), xs, ys, old=False),
                scored(t, at, start),
            ]

        def walking(way: float) -> Drawable:
            """Both set off from the first place, and each stops at its own."""
            return by_turns(np.minimum(places, way * places[0]), 0, name=self.label("turns"))

        def sliding(by: float) -> Drawable:
            return by_turns(places + by, by, name=turns)

        def parting(by: float) -> Drawable:
            return by_turns(places + SLIDE + (by, 0), SLIDE, SLIDE)

        self.beat("waves", drifts=len({t.scores.figure(0).printed for t in waved}) > 1)
        self.show(plane, graph, track, by_waves(0), tempo=Tempo.SLOW)
        self.cue("slide").vary(by_waves, 0, SLIDE, 1.25 * Tempo.LONG)

        past = record(waved[-1], waves, STARTS, np.array(drift), old=True)
        self.beat("turn", degrees=degrees(2).figure(0), wide=d_k > 2, rotary=self.is_rotary)
        self.show(plane, orbits, graph, track, past, walking(0), tempo=Tempo.SLOW)
        before_turning = [plane.arrow(it[:2], "faint", Stroke.NORMAL) for it in self.unturned]
        self.also(before_turning, tempo=Tempo.QUICK).cue("turn").vary(walking, 0, 1)
        self.beat("slide").show(plane, orbits, graph, track, past, sliding(0), tempo=Tempo.QUICK)
        self.vary(sliding, 0, SLIDE, 1.25 * Tempo.LONG)

        before, after = (t.scores.figure(0).printed for t in (widening[0], widening[-1]))
        level = np.full_like(STARTS, levels[0])
        past = record(widening[0], rich(self.apart(places), ":"), STARTS, level, old=True)
        self.beat("widen", changes=before != after)
        self.show(plane, orbits, graph, track, past, parting(0)).vary(parting, 0, WIDEN, Tempo.SLOW)
        self.cue("back").vary(lambda by: by_turns(wider + by, by, SLIDE), SLIDE, 0)

    def turn_every_pair(self) -> None:
        top, middle, foot = STAGE.rows(4.2, 1.75, 1.1)
        track = Track(middle, self.names, LAP + SLIDE + 1, self.label("place"))
        speeds = degrees(GPT2.d_k)
        dials = {
            pair: Dial(
                box,
                self.label("pair", number=pair + 1),
                self.label("speed", degrees=speeds.figure(pair)),
            )
            for pair, box in zip(PAIRS, top.columns(*[1] * len(PAIRS)), strict=True)
        }

        def hands(gap: float, start: float = 0, count: int = len(PAIRS)) -> Drawable:
            places = np.array([start + gap, start])
            angles = rotary_angles(places, GPT2.d_k)
            turns = [dials[it].at(angles[:, it]) for it in PAIRS[:count]]
            return [track.at(places, self.apart(places)), turns]

        some = self.label("some", shown=len(PAIRS), pairs=GPT2.d_k // 2, width=GPT2.d_k)
        note = write(foot, some, size=Size.BODY, role="muted")
        self.beat("hands", lap=LAP).show(track, dials[0], hands(0, count=1))
        self.vary(lambda gap: hands(gap, count=1), 0, LAP, Tempo.SLOW)
        self.cue("slower").show(track, InTurn(dials.values()), hands(0), note).vary(hands, 0, LAP)

        self.beat("rule", rotary=self.is_rotary)
        rule, legend = foot.columns(1.2, 1)
        legend_text = write(legend, self.label("legend"), size=Size.BODY, role="muted", lines=2)
        formula = InTurn([Formula(rule, self.label("formula")), legend_text])
        self.also(formula, without=note, tempo=Tempo.SLOW)
        self.vary(lambda start: hands(LAP, start), 0, SLIDE)


def degrees(width: int) -> Table:
    """How far each pair turns for one place."""
    return Table.of(np.degrees(rotary_angles(1, width)[0]), decimals=0)
