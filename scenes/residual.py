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
        follow = self.block.follow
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

        def alone(plane: Plane, tails: Array, key: str, note: str) -> Drawable:
            start = plane.dot(x[follow], "faint", WORD_RADIUS)
            moved = self.moved(plane, [follow], tails, change, key)
            remark = plane.label(x[follow], self.label(note), size=Size.BODY)
            return [start, moved, self.names(plane, [follow], tails + change, key), remark]

        def both(strength: float) -> Drawable:
            return [
                self.moved(left(), self.words, 0 * x, strength * change, "replaced"),
                self.moved(right(), self.words, x, strength * change, "added"),
                slider.knob(strength),
            ]

        def at_rest(plane: Plane, words: list[int], key: str) -> tuple[Drawable, Drawable]:
            return self.moved(plane, words, x, 0 * x, key), self.names(plane, words, x, key)

        own, other = at_rest(left(), [follow], "replaced"), at_rest(right(), [follow], "added")
        self.beat("replace", **self.values)
        self.show(left(), right(), headings, own, other, tempo=Tempo.SLOW)
        legend = write(dial, self.label("legend"), size=Size.LARGE)
        replaced = alone(left(), 0 * x, "replaced", "forgotten")
        self.cue("replace").also(legend, replaced, without=own, tempo=Tempo.LONG)
        self.cue("add").also(
            alone(right(), x, "added", "built_on"), without=other, tempo=Tempo.SLOW
        )

        self.beat("silent", **self.values)
        self.show(left(), right(), headings, slider, both(1), tempo=Tempo.SLOW).vary(both, 1, 0)
        plane = left()
        lost = plane.dot((0, 0), "ink", WORD_RADIUS)
        note = plane.label((0, 0), self.label("lost"), role="ink", size=Size.LARGE)
        self.cue("lost").also(lost, note)
        _, names = at_rest(right(), self.words, "added")
        self.cue("kept").also(names, tempo=Tempo.SLOW)

    def role(self, word: int) -> str:
        return "focus" if word == self.block.follow else "ink"

    def moved(
        self, plane: Plane, words: list[int], tails: Array, changes: Array, key: str
    ) -> Drawable:
        """Each word as a dot at the tip of an arrow."""
        tips, width = tails + changes, Stroke.BOLD if len(words) == 1 else Stroke.THIN + 1
        arrows = [
            keyed(plane.arrow(tips[i], "attended", width, tails[i]), key, "arrow", i)
            for i in words
            if changes[i].any()
        ]
        dots = [keyed(plane.dot(tips[i], self.role(i), WORD_RADIUS), key, "dot", i) for i in words]
        return [arrows, dots]

    def names(self, plane: Plane, words: list[int], tips: Array, key: str) -> InTurn:
        labels = (
            plane.label(tips[i], token(self.block.tokens[i]), role=self.role(i), size=Size.LARGE)
            for i in words
        )
        return InTurn(keyed(label, key, i) for i, label in zip(words, labels, strict=True))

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

        best, *ties = facts.leaders(t.guess(t.x).values[follow])
        itself = not ties and self.block.vocabulary[best] == self.block.passage.entries[follow]
        some = len(chart.rows) < t.vocabulary.length
        self.beat("guess", itself=itself, some=some, shown=len(chart.rows), **self.values)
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
