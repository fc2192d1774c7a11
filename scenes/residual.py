"""Why each part's result is added to the stream, and what the followed word gains by it."""

from functools import cached_property, partial
from itertools import combinations

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    Bars,
    BlockScene,
    Chart,
    Content,
    Drawable,
    Formula,
    Gap,
    InTurn,
    Plane,
    Size,
    Slider,
    Stroke,
    Table,
    Tempo,
    facts,
    keyed,
    shapes,
    token,
    write,
)

WORD_RADIUS = 11
MOST_WORDS = 6  # on a plane
HEADROOM = 1.1  # keeps the points clear of the plane's title


class Residual(BlockScene):
    part = "add"

    def construct(self) -> None:
        self.add_the_numbers()
        self.compare_with_replacing()
        self.lay_them_tip_to_tail()

    @cached_property
    def values(self) -> dict[str, Content]:
        width = self.tables.d_model.length
        return {"post": self.block.model.norm == "post", "wide": width > 2, "width": width}

    @cached_property
    def pair(self) -> tuple[int, ...]:
        """The two columns in which the followed word's arrows overlap least."""
        it = self.block
        arrows = np.array([it.x, it.attended, it.added])[:, it.follow]

        def openness(pair: tuple[int, ...]) -> float:
            return float(min(abs(np.linalg.det(two)) for two in combinations(arrows[:, pair], 2)))

        return max(combinations(range(it.x.shape[1]), 2), key=openness, default=(0,))

    def flat(self, table: Table) -> Table:
        return table.take(columns=self.pair).flat

    def add_the_numbers(self) -> None:
        t, follow = self.tables, self.block.follow
        named = {
            "own": t.x.but(role="focus"),
            "plus": t.attended,
            "equals": t.first_sum.but(role="focus"),
        }
        columns = [table.across(follow).named(self.label(name)) for name, table in named.items()]
        chart = Chart.of(self.MAIN, *columns, reach=np.ravel([it.values for it in columns]))
        own, change, total = chart.bars
        self.beat("add", **self.values).show(chart.parts.values(), change)
        self.cue("own").also(own, tempo=Tempo.SLOW)
        self.cue("added").work(t.first_sum.worked(follow, 0)).also(total, tempo=Tempo.SLOW)

    @cached_property
    def words(self) -> list[int]:
        return [i for i in self.tables.words.slots(MOST_WORDS) if i is not None]

    def compare_with_replacing(self) -> None:
        head, body, dial = self.STAGE.rows(0.55, 5.4, 0.9, gap=Gap.TIGHT)
        x, change = (self.flat(it).values for it in (self.tables.x, self.tables.attended))
        points = np.vstack([it[self.words] for it in (x, change, x + change)])
        # Each picture has a plane of its own, so that its names keep clear of just what is on it.
        left, right = (partial(Plane, box, points) for box in body.columns(1, 1))
        headings = [
            write(box, self.label(name, **self.values), size=Size.BODY + 4, bold=True)
            for box, name in zip(head.columns(1, 1), ("replaced", "kept"), strict=True)
        ]
        slider = Slider(dial.inset(Gap.WIDE, 0), self.label("dial"), (0, 1))

        def replaced(strength: float) -> tuple[Drawable, Drawable]:
            return self.moved(left(), 0 * x, strength * change, "replaced", named=strength == 1)

        def added(strength: float) -> tuple[Drawable, Drawable]:
            return self.moved(right(), x, strength * change, "added", named=strength in (0, 1))

        def both(strength: float) -> Drawable:
            return [replaced(strength)[0], added(strength)[0], slider.knob(strength)]

        own, other = self.moved(left(), x, 0 * x, "replaced", named=True), added(0)
        (one, one_names), (two, two_names) = replaced(1), added(1)
        self.beat("replace", **self.values)
        self.show(left(), right(), headings, own, other, tempo=Tempo.SLOW)
        legend = write(dial, self.label("legend"), role="muted")
        traces = [[plane().dot(x[i], "faint", 7) for i in self.words] for plane in (left, right)]
        self.cue("replace").also(traces[0], legend, one, one_names, without=own, tempo=Tempo.LONG)
        self.cue("add").also(traces[1], two, two_names, without=other, tempo=Tempo.SLOW)

        self.beat("silent", **self.values)
        self.also(slider, slider.knob(1), without=[one_names, two_names, legend])
        self.vary(both, 1, 0)
        plane = left()
        lost = plane.dot((0, 0), "ink", WORD_RADIUS)
        note = plane.label((0, 0), self.label("lost"), role="ink", size=Size.LARGE)
        self.cue("lost").also(lost, note)
        self.cue("kept").also(added(0)[1], tempo=Tempo.SLOW)

    def moved(
        self, plane: Plane, tails: Array, changes: Array, key: str, *, named: bool
    ) -> tuple[Drawable, Drawable]:
        """Each word as a dot at the tip of an arrow, and the dots' names."""
        tips = tails + changes
        roles = {i: "focus" if i == self.block.follow else "ink" for i in self.words}
        arrows = [
            plane.arrow(tips[i], "attended", Stroke.THIN + 1, tails[i])
            for i in self.words
            if changes[i].any()
        ]
        dots = [keyed(plane.dot(tips[i], roles[i], WORD_RADIUS), key, "dot", i) for i in self.words]
        names = InTurn(
            keyed(
                plane.label(tips[i], token(self.block.tokens[i]), role=roles[i], size=Size.BODY),
                key,
                i,
            )
            for i in self.words * named
        )
        return [arrows, dots], names

    def lay_them_tip_to_tail(self) -> None:
        t, follow = self.tables, self.block.follow
        figure, side = self.STAGE.columns(1, 1.08, gap=Gap.NORMAL)
        room, foot = side.rows(4.6, 1)
        rests = [self.flat(it) for it in (t.x, t.middle, t.output)]
        changes = [self.flat(it) for it in (t.attended, t.added)]
        spots = np.array([rest.values[follow] for rest in rests])
        tips = spots[:2] + [change.values[follow] for change in changes]
        plane = Plane(
            figure, HEADROOM * np.vstack([spots, tips]), self.label("plane", **self.values)
        )
        streams = [
            keyed(plane.vector(rest, follow, Stroke.BOLD, role="focus"), "stream") for rest in rests
        ]
        trace = plane.vector(rests[0], follow, role="muted")
        steps = [
            plane.vector(it, follow, Stroke.BOLD, tail=spots[n]) for n, it in enumerate(changes)
        ]
        name = plane.name(rests[0], follow, token(self.word.text), role="ink", size=Size.LARGE)
        notes = [
            plane.label((spots[n] + tips[n]) / 2, it.name, role=it.role, size=Size.BODY)
            for n, it in enumerate(changes)
        ]
        chart = Chart(room, self.guesses[0].rows, size=Size.LARGE)
        bars = [Bars.of(chart, 0, guess) for guess in self.guesses]

        counts = {"shown": len(chart.rows), "known": t.vocabulary.length}
        best, *ties = facts.leaders(t.guess(t.x).values[follow])
        itself = not ties and self.block.vocabulary[best] == self.block.passage.entries[follow]
        some = len(chart.rows) < t.vocabulary.length
        self.beat("guess", itself=itself, some=some, **counts, **self.values)
        self.show(plane, tempo=Tempo.SLOW).also(streams[0], name)
        self.cue("guess").also(chart, tempo=Tempo.SLOW).also(bars[0], tempo=Tempo.SLOW)
        for n, beat in enumerate(("attention", "mlp")):
            norm = shapes.dashed([plane.at(tips[n]), plane.at(spots[n + 1])])
            self.beat(beat, **self.values, **self.gain(n, n + 1))
            self.also(InTurn([steps[n], notes[n]]), tempo=Tempo.SLOW)
            moves = [trace, streams[n + 1], norm if self.values["post"] else None]
            self.also(moves, without=streams[n], tempo=Tempo.SLOW)
            self.also(bars[n + 1], without=bars[n], tempo=Tempo.SLOW)
        self.cue("sum").also(Formula(foot, self.label("formula")), tempo=Tempo.SLOW)
