"""The causal mask: no word may read a later one."""

from collections.abc import Iterable, Sequence

import numpy as np

from attnviz.illustrations.word_grid import WordGrid
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    Gaze,
    Graph,
    LessonScene,
    Size,
    Stroke,
    Tempo,
    Text,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later
from attnviz.tables.head import sketched
from attnviz.tables.mask import MaskTables, exponential_at, exponential_curve, zero_scorer

NARROWEST_NOTE, NARROWEST_GUESS = 120 * PX, 64 * PX
FAR_DOWN = -3.0  # a score whose exponential is nearly nothing


def later(i: int, j: int) -> bool:
    return j > i


def earlier(i: int, j: int) -> bool:
    return j <= i


class Mask(LessonScene):
    def construct(self) -> None:
        self.t = MaskTables(self.label, self.walkthrough)
        self.facts = self.t.facts()
        self.grid = WordGrid(
            self.t.free, (self.label("heading_queries"), self.label("heading_keys"))
        )
        self.find_the_loophole()
        self.try_a_score_of_zero()
        self.add_the_mask()
        self.work_one_row()
        self.ask_about_the_first_row()
        self.compare_with_and_without()

    def find_the_loophole(self) -> None:
        t, row, grid = self.t, self.t.row, self.grid
        gaze = fig.Gaze(row, t.free.weights.across(row), digits=False)
        below = fig.Space(height=240 * PX)
        guesses = [self.next_word(i, gaze, below) for i in range(t.last)]
        arcs, weights = _arcs(gaze, range(t.last + 1)), grid.cells(t.free.weights)
        self.beat("cheat", **self.facts)
        fits = grid.leaves_room_for_sentence
        picture: fig.Shown = [grid.beside(gaze, below), weights] if fits else Column(gaze, below)
        self.show(picture, Later(arcs), tempo=Tempo.STEADY)
        self.cue("guess").also(InTurn(guesses), tempo=Tempo.STEADY)
        others = [guess for i, guess in enumerate(guesses) if i != row]
        ahead = fig.Part(self.words_ahead, gaze, below)
        self.cue("loophole").also(ahead, Dimmed(arcs), without=others, tempo=Tempo.STEADY)
        cheats = [grid.ring(row, j) for j in t.ahead[:1] if fits]
        self.cue("reads").also(_lit_arcs(gaze, t.ahead[:1]), gaze.rings(t.ahead[:1]), cheats)

        self.beat("future", **self.facts)
        if not fits:
            self.clear_stage().show(grid.beside(), weights, tempo=Tempo.STEADY)
        self.cue("later").also(grid.staircase, without=cheats, tempo=Tempo.STEADY)
        forbidden = grid.cells(t.free.weights.lit(later))
        self.cue("go").also(forbidden, without=weights, tempo=Tempo.STEADY)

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
        right = max(span.right, min(span.left + 2 * NARROWEST_NOTE, room.box.right + 20 * PX))
        note = Box(span.left, top - 130 * PX, right, top)
        if note.width < NARROWEST_NOTE:
            return rule
        return [rule, write(note, self.label("ahead"), size=Size.LARGE, lines=3)]

    def try_a_score_of_zero(self) -> None:
        """The later words' score slides down the exponential, and their dots never quite go."""
        t, grid = self.t, self.grid
        example = zero_scorer(self.example_as_given, self.example, self.walkthrough.tokens)
        self.beat("zero", **t.facts(zeroed=True), **example)
        graph = fig.Graph(self.label("heading_scaled"), self.label("curve"))

        def scoring(score: float) -> fig.Shown:
            point = graph.part(lambda drawn: _point_with_its_line(drawn, score))
            return [grid.cells(t.with_later(score).lit(later)), point]

        curve = graph.curve(*exponential_curve(), "weight")
        picture: fig.Shown = [grid.beside(graph), grid.staircase, curve]
        allowed = grid.cells(t.free.weights.filled(earlier).quiet)
        self.show(picture, allowed, grid.cells(t.zeros), tempo=Tempo.STEADY)
        self.cue("one").show(picture, scoring(0.0), tempo=Tempo.STEADY)
        self.cue("down").vary(scoring, 0.0, FAR_DOWN, Tempo.SLOW)

    def add_the_mask(self) -> None:
        grid, mask = self.grid, self.t.free.mask.lit(later)
        self.beat("mask")
        name = fig.Text(self.label("name"), size=Size.HUGE, lines=2)
        limit = fig.Formula(self.label("limit"), size=Size.TITLE)
        picture: fig.Shown = [grid.beside(limit, name), grid.staircase]
        self.show(picture, grid.cells(mask.filled(later)), Later(name), tempo=Tempo.STEADY)
        self.cue("zero").also(grid.cells(mask.filled(earlier)), tempo=Tempo.STEADY)
        self.cue("name").also(name, tempo=Tempo.QUICK)

        self.beat("add", **self.facts)
        picture = [grid.beside(fig.Formula(self.label("softmax"), size=76)), grid.staircase]
        self.show(picture, grid.cells(mask), tempo=Tempo.QUICK)
        self.cue("sum").show(picture, self.weighed([]), tempo=Tempo.STEADY)

    def weighed(self, rows: Sequence[int]) -> fig.Shown:
        """The masked grid, with weights in these rows and scores in the others."""
        causal, grid = self.t.causal, self.grid
        scores = sketched(self.walkthrough, causal.masked).filled(lambda i, _: i not in rows)
        return [
            grid.cells(scores.quiet if rows else scores),
            grid.cells(causal.weights.filled(rows)),
        ]

    def bars(self, row: int) -> list[Column]:
        """One word's attention without the mask, and then with it."""
        return [
            Column(fig.Text(self.label(name), size=52), fig.Share(t.weights.across(row)), gap=0.1)
            for name, t in (("without", self.t.free), ("with", self.t.causal))
        ]

    def work_one_row(self) -> None:
        grid, row = self.grid, self.t.row
        before, after = self.bars(row)
        picture: fig.Shown = [
            grid.beside(Column(before, after, gap=1)),
            grid.staircase,
            grid.ring(row),
        ]
        self.beat("row", **self.facts)
        self.show(picture, self.weighed([]), Later(after), tempo=Tempo.QUICK)
        self.cue("none").show(picture, self.weighed([row]), Later(after), tempo=Tempo.STEADY)
        self.cue("rest").also(after, tempo=Tempo.STEADY)

    def ask_about_the_first_row(self) -> None:
        t, grid, side = self.t, self.grid, fig.Space()
        scores = self.weighed([t.row] if t.last else [])
        self.beat("quiz", **self.facts)
        self.show(grid.beside(side), grid.staircase, scores, tempo=Tempo.QUICK)
        self.quiz(side, ("first", "last") if t.last else ("first", "none"), "first")
        self.beat("answer").reveal()
        self.also(grid.cells(t.causal.weights), without=scores, tempo=Tempo.STEADY)
        self.cue("itself")
        self.also(grid.ring(0, role="ink"), grid.number(t.causal.weights, 0, 0), tempo=Tempo.QUICK)

    def compare_with_and_without(self) -> None:
        t, grid = self.t, self.grid
        self.beat("last", **self.facts)
        picture: fig.Shown = [grid.beside(Column(self.bars(t.last), gap=1)), grid.staircase]
        self.show(
            picture, grid.cells(t.causal.weights), grid.ring(t.last, role="ink"), tempo=Tempo.STEADY
        )

        self.beat("lift", **self.facts)
        masked = WordGrid(t.free)
        writer = [
            masked.heading(self.label("writer")),
            masked.staircase,
            masked.cells(t.causal.weights),
        ]
        formula = fig.Formula(self.label("formula"))
        self.show(masked.beside(formula), writer, tempo=Tempo.STEADY)
        title = fig.Text(self.label("reader"), size=52, bold=True)
        reader = Column(title, fig.Pattern(t.free.weights, reach=[t.causal.weights]), gap=0.1)
        self.cue("lift").show(masked.beside(reader), writer, tempo=Tempo.STEADY)


def _arcs(gaze: fig.Gaze, words: Iterable[int]) -> fig.Part:
    return gaze.part(lambda drawn: InTurn(drawn.arcs.get(j) for j in words))


def _lit_arcs(gaze: fig.Gaze, words: Sequence[int]) -> fig.Part:
    """The arcs to these words, traced over in the reader's colour."""

    def draw(drawn: Gaze) -> Drawable:
        arcs = (drawn.arcs[j] for j in words if j in drawn.arcs)
        ways = ([arc.point_from_proportion(it) for it in np.linspace(0, 1, 60)] for arc in arcs)
        return [shapes.curve(way, "focus", Stroke.NORMAL) for way in ways]

    return gaze.part(draw)


def _point_with_its_line(graph: Graph, score: float) -> Drawable:
    """The exponential of a score as a dot on the curve, with the arithmetic above it."""
    power, result, line = exponential_at(score)
    dot = graph.point(power, result, 0, "focus")
    x, y, _ = Box.around(dot).centre
    text = Text(line, size=52, width=0.6 * graph.area.width)
    right = max(x - 30 * PX, graph.area.left + 20 * PX + text.advance)  # clear of the axis
    rise = 80 * PX + max(0, right - x) / 3  # further to the right, the curve is higher
    return [dot, text.put(right, y + rise, "right")]
