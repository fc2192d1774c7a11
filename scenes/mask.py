"""The causal mask: no word may read a later one."""

from collections.abc import Iterable, Sequence

import numpy as np

from attnviz.illustrations.attention_bar import AttentionBar
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    Gaze,
    Graph,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later
from attnviz.stage.figures.pattern import DrawnPattern
from attnviz.tables.mask import MaskTables, exponential_at, exponential_curve, zero_scorer

NARROWEST_NOTE, NARROWEST_GUESS = 150 * PX, 64 * PX
FAR_DOWN = -3.0  # a score whose exponential is nearly nothing


def later(i: int, j: int) -> bool:
    return j > i


class Mask(LessonScene):
    def construct(self) -> None:
        self.t = MaskTables(self.label, self.walkthrough)
        self.facts = self.t.facts()
        self.find_the_loophole()
        self.mark_the_future()
        self.try_a_score_of_zero()
        self.add_the_mask()
        self.work_one_row()
        self.ask_about_the_first_row()
        self.compare_with_and_without()

    def find_the_loophole(self) -> None:
        t, row = self.t, self.t.row
        self.beat("cheat", **self.facts).show(self.pattern(t.free.weights))
        gaze = fig.Gaze(row, t.free.weights.across(row), digits=False)
        below = fig.Space(height=240 * PX)
        guesses = [self.next_word(i, gaze, below) for i in range(t.last)]
        arcs = _arcs(gaze, range(t.last + 1))
        self.cue("trained").show(Column(gaze, below), Later(arcs), tempo=Tempo.STEADY)
        self.cue("guess").also(InTurn(guesses), tempo=Tempo.STEADY)
        others = [guess for i, guess in enumerate(guesses) if i != row]
        ahead = fig.Part(self.words_ahead, gaze, below)
        self.cue("loophole").also(ahead, Dimmed(arcs), without=others, tempo=Tempo.STEADY)
        self.cue("reads").also(_lit_arcs(gaze, t.ahead[:1]), gaze.rings(t.ahead[:1]))

    def next_word(self, word: int, gaze: fig.Gaze, below: fig.Space) -> fig.Part:
        """Under a word, an arrow to the word that it has to guess."""

        def draw(drawn: Gaze, room: fig.Room) -> Drawable:
            if word not in drawn.row.boxes:
                return None
            place, (way, answer) = drawn.row.boxes[word], room.box.rows(1, 1)
            role = "focus" if word == self.t.free.words.followed else "ink"
            ends = (np.array([place.x, y, 0]) for y in (place.bottom - 12 * PX, way.bottom))
            spot = Box(place.left, answer.bottom, place.right, answer.top)
            text = token(self.walkthrough.tokens[word + 1]), "?"
            return [
                shapes.arrow(next(ends), next(ends), role),
                write(spot, text, size=52, role=role) if spot.width >= NARROWEST_GUESS else None,
            ]

        return fig.Part(draw, gaze, below)

    def words_ahead(self, gaze: Gaze, room: fig.Room) -> Drawable:
        """A line under the words that are still to be predicted."""
        chips = [chip for j, chip in gaze.row.chips.items() if j in self.t.ahead]
        if not chips:
            return None
        span, top = Box.around(chips), room.box.top + 20 * PX
        rule = shapes.curve([(span.left, top), (span.right, top)], "ink", Stroke.THIN)
        right = max(span.right, min(span.left + 2 * NARROWEST_NOTE, room.box.right))
        note = Box(span.left, top - 130 * PX, right, top)
        if note.width < NARROWEST_NOTE:
            return rule
        return [rule, write(note, self.label("ahead"), size=Size.LARGE, lines=2)]

    def mark_the_future(self) -> None:
        weights = self.t.free.weights
        self.beat("future", **self.facts).show(tempo=Tempo.QUICK)
        pattern = self.pattern(weights.lit(later))
        self.cue("later").show(pattern, pattern.staircase, tempo=Tempo.STEADY)
        self.cue("go").also(pattern.part(_crosses), tempo=Tempo.STEADY)

    def try_a_score_of_zero(self) -> None:
        example = zero_scorer(self.example_as_given, self.example, self.walkthrough.tokens)
        self.beat("zero", **self.t.facts(zeroed=1), **example)

        def zeroed(share: float) -> fig.Gaze:
            return self.gaze(*self.t.zeroed(share))

        self.show(zeroed(0), line=True, tempo=Tempo.STEADY).vary(zeroed, 0, 1, Tempo.STEADY)
        self.cue("one").work(exponential_at(0.0)[2], tempo=Tempo.STEADY)
        graph = fig.Graph(self.label("heading_scaled"), self.label("curve"))

        def marked(score: float) -> fig.Part:
            return graph.part(lambda drawn: _point_with_its_line(drawn, score))

        curve = graph.curve(*exponential_curve(), "weight")
        self.cue("ordinary").clear_stage()
        self.show(graph, curve, marked(0.0), tempo=Tempo.QUICK)
        self.cue("down").also(marked(-1.0), tempo=Tempo.QUICK)
        self.vary(marked, -1.0, FAR_DOWN, Tempo.SLOW)

    def add_the_mask(self) -> None:
        mask = self.t.free.mask
        self.beat("mask")
        name = fig.Text(self.label("name"), size=Size.HUGE)
        self.show(Column(mask.named().empty, Later(name)), tempo=Tempo.STEADY)
        self.cue("infinity").also(mask.filled(later).lit(later), tempo=Tempo.STEADY)
        self.cue("zero").also(mask.lit(later), tempo=Tempo.STEADY)
        self.cue("name").also(name, tempo=Tempo.QUICK)

        self.beat("add", **self.facts)
        self.show(self.t.free.scaled.but(show_shape=False), tempo=Tempo.STEADY)
        masked = self.t.causal.masked.named(self.label("name_masked"))
        self.cue("sum").show(masked, formula=self.label("softmax"), tempo=Tempo.STEADY)

    def work_one_row(self) -> None:
        free, causal, row = self.t.free, self.t.causal, self.t.row

        def picture(t: RunTables, name: str) -> fig.Shown:
            weights = t.weights.across(row)
            title = fig.Text(self.label(name), size=52, bold=True)
            return Column(
                title, self.gaze(t.masked.across(row), weights), AttentionBar(weights), gap=0.2
            )

        self.beat("row", **self.facts).show(picture(free, "without"), tempo=Tempo.STEADY)
        self.cue("none").show(picture(causal, "with"))

    def ask_about_the_first_row(self) -> None:
        t, side = self.t, fig.Space()
        free, causal = self.pattern(t.free.weights), self.pattern(t.causal.weights)
        self.beat("quiz", **self.facts).show(tempo=Tempo.QUICK)
        self.show(free, side, tempo=Tempo.STEADY)
        self.quiz(side, ("first", "last") if t.last else ("first", "none"), "first")
        self.beat("answer").reveal()
        self.also(causal, causal.staircase, without=free, tempo=Tempo.STEADY)
        self.cue("itself")
        self.also(causal.ring(0, role="ink"), causal.number(0, 0), tempo=Tempo.QUICK)

    def compare_with_and_without(self) -> None:
        t = self.t
        free, causal = (self.pattern(it.weights, titles=False) for it in (t.free, t.causal))

        def titled(pattern: fig.Pattern, label: str) -> Column:
            return Column(fig.Text(self.label(label), bold=True), pattern, gap=0.1)

        self.beat("last", **self.facts)
        both = titled(causal, "with"), titled(free, "without")
        self.show(both, causal.staircase, tempo=Tempo.STEADY)
        rings = [it.ring(t.last, role="ink") for it in (free, causal)]
        self.cue("last").also(rings, tempo=Tempo.QUICK)

        self.beat("lift", **self.facts)
        writer, reader = titled(causal, "writer"), titled(free, "reader")
        formula = fig.Formula(self.label("formula"))
        picture = fig.Rows([writer, reader], [formula, None], gap=0.1)
        self.show(picture, Dimmed(reader), causal.staircase)
        self.cue("lift").also(reader, tempo=Tempo.STEADY)

    def pattern(self, weights: Table, *, titles: bool = True) -> fig.Pattern:
        """All the patterns share one scale, so that their dots compare."""
        names = [self.label("heading_queries"), self.label("heading_keys")] * titles
        return fig.Pattern(weights, names, reach=[self.t.free.weights, self.t.causal.weights])

    def gaze(self, scores: Table, weights: Table) -> fig.Gaze:
        names = self.label("heading_scaled"), self.label("heading_weight")
        return fig.Gaze(self.t.row, scores.named(names[0]), weights.named(names[1]))


def _arcs(gaze: fig.Gaze, words: Iterable[int]) -> fig.Part:
    return gaze.part(lambda drawn: InTurn(drawn.arcs.get(j) for j in words))


def _lit_arcs(gaze: fig.Gaze, words: Sequence[int]) -> fig.Part:
    """The arcs to these words, traced over in the reader's colour."""

    def draw(drawn: Gaze) -> Drawable:
        arcs = (drawn.arcs[j] for j in words if j in drawn.arcs)
        ways = ([arc.point_from_proportion(it) for it in np.linspace(0, 1, 60)] for arc in arcs)
        return [shapes.curve(way, "focus", Stroke.NORMAL) for way in ways]

    return gaze.part(draw)


def _crosses(pattern: DrawnPattern) -> Drawable:
    """A cross over each cell in which a word reads a later one. They arrive row by row."""

    def cross(cell: Box) -> Drawable:
        left, bottom, right, top = cell.shrunk_to(*[0.6 * min(cell.width, cell.height)] * 2)
        starts, ends = [(left, top), (left, bottom)], [(right, bottom), (right, top)]
        return shapes.segments(starts, ends, "ink", 4, shapes.Layer.TEXT)

    return InTurn(
        [cross(pattern.grid.cell(i, j)) for j in pattern.columns if later(i, j)]
        for i in pattern.rows
    )


def _point_with_its_line(graph: Graph, score: float) -> Drawable:
    """The exponential of a score as a dot on the curve, with the arithmetic above it."""
    power, result, line = exponential_at(score)
    dot = graph.point(power, result, 0, "focus")
    x, y, _ = Box.around(dot).centre
    return [dot, Text(line, size=52).put(x - 10 * PX, y + 64 * PX, "right")]
