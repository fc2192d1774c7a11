"""The dot product measures agreement, and every query meets every key: S = QKᵀ."""

from itertools import pairwise
from math import atan2, degrees
from typing import Any

from attnviz.illustrations.dot_products import (
    Cells,
    dotted,
    in_corner,
    links,
    named_key,
    query_and_keys,
    ruler,
    shadow,
)
from attnviz.illustrations.in_place import afresh, uncopied
from attnviz.illustrations.story_scene import StoryScene
from attnviz.illustrations.word_grid import WordGrid
from attnviz.stage import (
    Content,
    Gap,
    Rich,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    arithmetic,
    facts,
    name_of,
    rich,
    shapes,
    subscripted,
)
from attnviz.stage import figures as fig
from attnviz.stage.example_scene import operands_and_result, steady
from attnviz.stage.figures import Column, Later, Rows
from attnviz.stage.palette import tint
from attnviz.tables.head import sketched
from attnviz.tables.scores import (
    aside,
    best_keys,
    cost_of,
    example_outcome,
    same_vectors,
    swung,
    text_length,
    vectors_in,
)

SLANT = degrees(atan2(3, 4))  # at which both lengths of key cast a shadow of whole units
STOPS = {"along": SLANT, "across": 90, "against": 180 - SLANT}  # degrees from the query
SHORT_KEY, LONG_KEY = 2.5, 3.75
MOST_KEYS_DRAWN = 8
WORKED = 2  # how many of the example's scores are worked out in full


class Scores(StoryScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.winners = best_keys(self.run)
        self.t = RunTables(self.label, self.run, keep=self.winners[:1], numbered=False)
        self.swing_a_key()
        self.work_the_example()
        self.pair_every_word()
        self.transpose_the_keys()
        self.fill_the_grid()
        self.count_the_cost()

    def swing_a_key(self) -> None:
        start, longest = (swung(self.label, [*STOPS.values()], it) for it in (SHORT_KEY, LONG_KEY))
        axes = self.small.d_k.labels if self.small.head.d_k == 2 else []
        plane = fig.Plane(axes, reach=[longest.k, longest.k * -0.1])  # with room for the ruler

        def swinging(angle: float) -> fig.Shown:
            # A second key, which is not drawn, keeps a score near 0 from being a power of ten.
            now = swung(self.label, [angle, STOPS["along"]], SHORT_KEY)
            score = rich(self.label("heading"), "  =  ", now.scores.figure(0, 0))
            return [
                plane.vector(now.k, 0, Stroke.HEAVY),
                shadow(plane, now.k),
                in_corner(plane, score),
            ]

        def stopped(length: float) -> list[fig.Shown]:
            now = swung(self.label, [*STOPS.values()], length)
            scores = zip(map(self.label, STOPS), now.scores.row(0), strict=True)
            return [
                named_key(plane, now.k, j, [name, "  ", it]) for j, (name, it) in enumerate(scores)
            ]

        self.beat("agreement")
        query = [
            ruler(plane, start.q),
            plane.vector(start.q, 0, Stroke.HEAVY),
            plane.name(start.q, 0, self.label("query"), size=52),
        ]
        first = swung(self.label, [STOPS["along"]], SHORT_KEY).k
        name, unknown = (
            plane.name(first, 0, self.label("key"), size=52),
            in_corner(plane, self.label("unknown")),
        )
        self.show(self.under_sentence(plane), query, plane.vector(first, 0, Stroke.HEAVY), name)
        self.cue("number").also(unknown, tempo=Tempo.QUICK)
        self.cue("product").also(
            swinging(STOPS["along"]), without=[name, unknown], tempo=Tempo.STEADY
        )
        turns = pairwise([STOPS["along"], *STOPS.values()])
        for stop, (since, until), key in zip(STOPS, turns, stopped(SHORT_KEY), strict=True):
            self.cue(stop)
            if since != until:
                self.vary(swinging, since, until, Tempo.STEADY)
            self.also(key, tempo=Tempo.QUICK / 2)
        heading = in_corner(plane, self.label("heading"))
        self.cue("longer").also(heading, without=swinging(until), tempo=Tempo.QUICK)
        self.vary(stopped, SHORT_KEY, LONG_KEY, Tempo.STEADY)

    def work_the_example(self) -> None:
        t, keys = self.small, range(self.small.keys.length)
        outcome, best = example_outcome(t), facts.leaders(t.head.scores[0])[0]
        recalled = self.recalls_arrows
        same = recalled and same_vectors(self.section("purpose"), self.places_in_story, t)
        said = self.example_facts | outcome
        self.beat("example", **said, snaps=recalled, same=same, best_word=self.called(best))
        scores = t.scores.across(0).named(self.label("heading_score"))
        sheet = fig.Calculation(scores)
        worked = ([dotted(t.query_symbol, t.key_symbol(j)), t.scores.worked(0, j)] for j in keys)
        lines = [fig.Text(line, size=46, lines=3, align="right") for line in worked][:WORKED]
        vectors, arrows = self.example_vectors()
        if recalled and not same:
            self.show(self.earlier_arrows(), tempo=Tempo.STEADY).cue("tidy")
        symbols, written = (self.names_on(vectors, 60, numbers=it) for it in (False, True))
        for count, cue in enumerate(("", "query", "keys", "last_key")[: len(symbols) + 1]):
            if cue:
                self.cue(cue)
            labels = [*written[:count], *symbols[count:]]
            self.show(
                self.under_sentence(vectors),
                arrows,
                labels,
                tempo=Tempo.QUICK if cue else Tempo.SLOW,
            )
        picture = self.under_sentence(vectors, Column(*lines, fig.Space(height=Gap.TIGHT), sheet))
        to_come = Later(lines, sheet.entries(scores))
        self.cue("multiply").show(
            picture, arrows, self.names_on(vectors, Size.LARGE), to_come, tempo=Tempo.STEADY
        )
        for j, (operands, result) in enumerate(map(operands_and_result, lines)):
            if j:
                self.cue("second")
            self.also(uncopied(operands), tempo=Tempo.STEADY).also(result, tempo=Tempo.QUICK)
            self.also(sheet.entries(scores, j), tempo=Tempo.QUICK)
        if keys[WORKED:]:
            self.also(sheet)

    @property
    def recalls_arrows(self) -> bool:
        """Whether `purpose` has drawn arrows for the example's words."""
        story, places = self.section("purpose"), self.places_in_story
        is_drawn = self.comes_after("purpose_match") and story.head.d_k == self.example.d_k == 2
        return is_drawn and len(places) > 2 and places[0] == story.follow

    def earlier_arrows(self) -> fig.Shown:
        """The example's words with the arrows that `purpose` gave them."""
        t = self.small
        q, k = vectors_in(self.section("purpose"), self.places_in_story, t)
        plane = fig.Plane(t.d_k.labels)
        labels = [(q, 0, t.query_symbol), *((k, j, t.key_symbol(j)) for j in range(t.keys.length))]
        names = [
            fig.named(plane.name(table, row, symbol, size=60), "example name", table.role, row)
            for table, row, symbol in labels
        ]
        return [self.under_sentence(plane), query_and_keys(plane, q, k), names]

    def example_vectors(self) -> tuple[fig.Figure[Any], fig.Shown]:
        """A plane and its arrows, or two tables if the vectors are not two wide."""
        t = self.small
        if t.head.d_k != 2:
            q, k = (it if self.run.passage.projections else it.named() for it in (t.q, t.k))
            return Rows([q], [k]), None
        plane = fig.Plane(t.d_k.labels, reach=[t.k * -0.12])  # with room for a name under an axis
        return plane, query_and_keys(plane, t.q, t.k)

    def names_on(
        self, plane: fig.Figure[Any], size: float, *, numbers: bool = True
    ) -> list[fig.Part]:
        """The names of the example's arrows, the query's first. Tables need none."""
        if not isinstance(plane, fig.Plane):
            return []
        t = self.small

        def name(table: Table, row: int, symbol: Rich, tips: Table) -> fig.Part:
            entries = rich(" = ", arithmetic.vector(table.row(row))) if numbers else ()
            label = plane.name(tips, row, symbol, entries, size=size, role=table.role)
            return fig.named(label, "example name", table.role, row)

        keys = [name(t.k, j, t.key_symbol(j), t.k) for j in range(t.keys.length)]
        return [name(t.q, 0, t.query_symbol, aside(t.q, t.k) + t.q), *keys]

    @property
    def by_hand(self) -> dict[str, Content]:
        """The words of the small example, for a beat about the sentence to recall."""
        return {name: self.example_facts[name] for name in ("named", "asker", "first")}

    def pair_every_word(self) -> None:
        follow, everyone = self.run.follow, range(self.t.words.length)
        asking, offering = (
            sketched(self.run, it).but(show_shape=False) for it in (self.t.q, self.t.k)
        )

        def meetings(queries: range | list[int], role: shapes.Paint, width: float) -> fig.Part:
            return fig.Part(lambda q, k: links(q, k, queries, role, width), asking, offering)

        self.beat("question", **self.by_hand)
        own = meetings([follow], "focus", 5)
        others = meetings([i for i in everyone if i != follow], tint("weight", 0.7), 2.5)
        self.show(asking, fig.Space(width=5), offering, own, tempo=Tempo.STEADY)
        self.cue("meet").also(others)

    def transpose_the_keys(self) -> None:
        t = self.t
        self.grid = grid = WordGrid(t, strips=(t.q, t.k_transposed))
        waiting = WordGrid(t, strips=(t.q, t.k_transposed.empty.named()))
        keys = sketched(self.run, t.k).but(show_shape=False)
        self.beat("transpose").show(waiting.beside(keys))
        self.cue("row").show(grid.beside())
        product = fig.Formula(self.label("product"), size=Size.TITLE)
        self.cue("product").show(grid.beside(product), tempo=Tempo.STEADY)

    def fill_the_grid(self) -> None:
        """Each row of the grid is one query among all the keys, which are drawn beside it."""
        run, t, grid, follow, best = self.run, self.t, self.grid, self.run.follow, self.winners[0]
        other = name_of(run, best, "key")
        query = subscripted(self.label("symbol_q"), self.word, "query")
        key = subscripted(self.label("symbol_k"), t.words.labels[best][0], "key")
        plane = fig.Plane() if t.head.d_k == 2 else None
        keys = grid.words if len(grid.words) <= MOST_KEYS_DRAWN else [best]

        def asking(row: int) -> fig.Shown:
            return plane and fig.named(plane.vector(t.q, row, Stroke.HEAVY), "asking")

        def offering(lit: list[int]) -> fig.Shown:
            if plane is None:
                return None
            arrows = {j: plane.vector(t.k, j, Stroke.NORMAL) for j in grid.words}
            names = plane.names(t.k, [j for j in keys if j in lit], role="key")
            return [[it if j in lit else fig.Dimmed(it) for j, it in arrows.items()], names]

        self.beat("cell", other=other, itself=best == follow, **self.by_hand)
        written = dotted(query, key), t.scores.worked(follow, best)
        lines = [fig.Text(it, size=44, lines=3) for it in written]
        cell = grid.cells(t.scores.filled(follow, best))
        picture = grid.beside(plane, Column(lines, gap=0))
        asker = [asking(follow), plane and plane.name(t.q, follow, query, size=52)]
        ring = grid.ring(follow, best, "ink")
        self.show(picture, asker, offering([best]), ring, Later(lines, cell), tempo=Tempo.STEADY)
        self.also((afresh(it.part(lambda drawn: drawn)) for it in lines), tempo=Tempo.STEADY)
        self.also(cell, tempo=Tempo.QUICK)

        contest = facts.contest(run.head.scores[follow], follow, t.scores.notation)
        top = t.scores.figure(follow, best)
        self.beat("row", best=other, top=top, **contest, **self.by_hand)
        found = [grid.cells(t.scores.filled(follow)), grid.ring(follow)]
        self.show(picture, asker, offering(grid.words), found, tempo=Tempo.STEADY)
        self.cue("best").also(ring, tempo=Tempo.QUICK)

        scores = sketched(run, t.scores)
        self.beat("matrix", single=contest["single"])
        legend = fig.Text(self.label("legend", digits=scores.digits), lines=2)
        rows = [follow, *(i for i in grid.words if i != follow)]
        turns = [[asking(i), grid.ring(i)] for i in rows]
        picture, found = grid.beside(plane, legend), [grid.cells(scores.filled(follow))]
        self.show(
            picture, offering(grid.words), found, Later(turns[1:]), turns[0], tempo=Tempo.QUICK
        )
        for i, (last, turn) in zip(rows[1:], pairwise(turns), strict=True):
            row = grid.cells(scores.filled(i))
            self.also(turn, row, without=last, tempo=min(Tempo.STEADY, Tempo.LONG / len(rows)))

    def count_the_cost(self) -> None:
        grid, words = self.grid, self.t.words.length
        self.beat("formula", **cost_of(words), single=words == 1)
        formula = fig.Formula(self.label("formula"), size=76)
        scores = grid.cells(sketched(self.run, self.t.scores))

        def grown(way: float) -> fig.Shown:
            length = text_length(words, way)
            cost = fig.Text(self.label("cost", **cost_of(length)), size=46)
            beside = steady(Column(formula, cost, gap=Gap.WIDE))
            return fig.Row(Cells(length, words, self.label("ringed")), beside, shares=(1, 1))

        self.show(grid.beside(formula), scores, tempo=Tempo.STEADY)
        self.cue("scores").show(grown(0), tempo=Tempo.STEADY)
        self.cue("thousand").vary(grown, 0, 1, Tempo.LONG)
