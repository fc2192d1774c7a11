"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from attnviz.stage import (
    Box,
    Content,
    Drawable,
    Gap,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    facts,
    keyed,
    rich,
    sentence_of,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Shown
from attnviz.stage.palette import tint
from attnviz.tables.contexts import ContextTables, TwoContexts
from attnviz.tables.senses import ROLES

SHORT = 3  # words. Sentences no longer than this have room beside the plane for whole tables.
STEPS = {"q": "query", "k": "key", "v": "value"}


class Contexts(LessonScene):
    """One plane stands between the two sentences throughout, and each has its numbers under it."""

    def construct(self) -> None:
        self.t = TwoContexts(self.label, self.contexts)
        self.sides, self.values = self.t.sides, self.t.facts()
        self.headings = [Heading(sentence_of(it.run), n, 60) for n, it in enumerate(self.sides)]
        self.is_short = all(side.words.length <= SHORT for side in self.sides)
        self.is_wide = any(getattr(self.sides[0], it).columns.length > 2 for it in "xkv")
        # A word that starts alike in both sentences is drawn once.
        self.distinct = self.sides[:1] if self.values["same_start"] else self.sides
        self.two_meanings()
        self.compare_the_starts()
        self.will_they_differ()
        self.look_at_the_neighbours()
        self.score_and_weigh()
        self.pull_apart()

    def two_meanings(self) -> None:
        senses = self.section("senses")
        named = senses.is_about([run.tokens for run in self.contexts], self.word.text)
        one, other = map(token, senses.senses if named else "??", ROLES)
        first, second = (sentence_of(side.run, whole=True) for side in self.sides)
        self.beat(
            "meanings",
            named=named,
            one=one,
            other=other,
            first_sentence=first,
            second_sentence=second,
        )
        self.frame("x")
        meanings = [fig.Text(it, size=Size.TITLE, bold=True) for it in (one, other)]
        self.show(self.flanked([Later(it) for it in meanings]), self.words("x"))
        for cue, heading, meaning in zip(("one", "other"), self.headings, meanings, strict=True):
            self.cue(cue).also(InTurn([fig.arrow(heading, meaning), meaning]), tempo=Tempo.STEADY)

    def compare_the_starts(self) -> None:
        ids = {run.passage.ids[run.follow] for run in self.contexts}
        self.beat("token", **self.values)
        known = self.label("id", id=ids.pop() or 0) if len(ids) == 1 and None not in ids else ""
        entries = [fig.Text(known if self.values["moved"] else "", size=40) for _ in self.sides]
        starts = [self.printed(n, "starts", "x", "focus") for n in (0, 1)]
        flanks = [Column(it, Later(start)) for it, start in zip(entries, starts, strict=True)]
        self.show(self.flanked(flanks), self.words("x"), tempo=Tempo.STEADY)
        threads = [fig.Part(partial(self.thread, n), self.plane, it) for n, it in enumerate(starts)]
        self.cue("start").also(InTurn([starts, threads]))

        self.beat("tables", **self.values).frame(*STEPS, own=True)
        lines = [
            [self.printed(n, self.name_of(step), step, role) for n in (0, 1)]
            for step, role in STEPS.items()
        ]
        flanks = [Column(Later(it[n] for it in lines)) for n in (0, 1)]
        arrows = [self.own_arrow(step) for step in STEPS]
        self.show(self.flanked(flanks), Later(arrows), tempo=Tempo.QUICK)
        for cue, arrow, line in zip(("query", "key", "others"), arrows, lines, strict=True):
            self.cue(cue).also(arrow, line, tempo=Tempo.QUICK)

    def will_they_differ(self) -> None:
        values, space = self.values, fig.Space()
        self.beat("quiz", **values)
        arrows = [self.own_arrow(step) for step in STEPS]
        picture = Row(Column(self.headings, space, gap=Gap.TIGHT), self.plane, shares=(1, 2))
        self.show(picture, arrows, Later(self.message(n, 1) for n in (0, 1)), tempo=Tempo.STEADY)
        answer = "all" if values["everywhere"] else "some" if values["somewhere"] else "none"
        self.cue("asks").quiz(space, ("some" if answer == "some" else "all", "none"), answer)

        def parting(way: float) -> Shown:
            return [self.message(n, way) for n in (0, 1)]

        self.beat("answer", **values).reveal(parting(0)).vary(parting, 0, 1, Tempo.SLOW)
        names = [
            self.plane.name(
                it.pulled(1), 0, self.label("its_output", nth=self.label(nth)), role=role
            )
            for it, nth, role in zip(self.sides, ("first", "second"), ROLES, strict=True)
        ]
        self.also(names, tempo=Tempo.QUICK)

    def look_at_the_neighbours(self) -> None:
        self.beat("alone", **self.values).frame("v", title="plane_values")
        flanks = [self.projections(side) for side in self.sides]
        name = self.label("alone_output")
        alone = [self.message(n, 0) for n in (0, 1)]
        alone += [self.plane.name(it.pulled(0), 0, name) for it in self.distinct]
        self.cue("output").show(
            self.flanked([Later(it) for it in flanks]), alone, tempo=Tempo.STEADY
        )
        self.cue("neighbours").show(self.flanked(flanks), self.words("v"))

    def score_and_weigh(self) -> None:
        one, other = (side.own_weights.figure(side.follow) for side in self.sides)
        reach = [side.own_scores for side in self.sides]
        charts = [fig.Chart(side.own_scores, reach=reach) for side in self.sides]
        panels = [chart.panel(it) for chart, it in zip(charts, reach, strict=True)]
        self.beat("scores", **self.values, **facts.sharpening(self.contexts[0].passage.sharpness))
        self.frame("k", title="plane_keys")
        self.show(self.flanked(charts), self.keys(), Later(panels), tempo=Tempo.STEADY)
        for cue, panel in zip(("one", "other"), panels, strict=True):
            self.cue(cue).also(panel, tempo=Tempo.QUICK)

        keeps_all = one.printed == other.printed == 1
        self.beat("weights", one=one, other=other, keeps_all=keeps_all, **self.values)
        shares = [self.pattern(it) if self.is_short else self.dots(it) for it in self.sides]
        kept = [
            fig.Text((self.label("keeps"), "  ", rich(it, role="weight")), size=36, lines=2)
            for it in (one, other)
        ]
        flanks = [Column(share, Later(it)) for share, it in zip(shares, kept, strict=True)]
        self.show(self.flanked(flanks), self.keys(), tempo=Tempo.STEADY)
        self.cue("keeps").also(kept, tempo=Tempo.QUICK)

    def pull_apart(self) -> None:
        pullers = list(map(token, self.t.pullers(), ROLES))
        self.beat(
            "outputs",
            **self.values,
            pulled=bool(pullers),
            puller=pullers[:1],
            other_puller=pullers[1:],
        )
        self.frame("v", title="plane_values")
        outputs = [self.printed(n, "message_to", "output", ROLES[n]) for n in (0, 1)]
        flanks = [
            Column(self.dots(side), Later(it)) for side, it in zip(self.sides, outputs, strict=True)
        ]
        pulls = [partial(self.pulls, n) for n in (0, 1)]
        self.show(self.flanked(flanks), Later(pull(1) for pull in pulls), self.words("v"))
        for cue, pull, output in zip(("one", "other"), pulls, outputs, strict=True):
            self.cue(cue).also(pull(0), tempo=Tempo.QUICK).vary(pull, 0, 1, Tempo.STEADY)
            self.also(output, tempo=Tempo.QUICK)

        drawn = self.contexts[0].passage.drawn_matrices[0]
        self.beat("caution", **facts.origin(len(drawn), len(STEPS)))
        self.show(self.flanked(outputs), [pull(1) for pull in pulls], self.words("v"), line=True)
        self.cue("untrained").conclude(self.label("stamp"))

    # The pictures.

    def frame(self, *steps: str, title: str = "", own: bool = False) -> None:
        """Fit a new plane to these vectors of every word in sight, or of our word alone."""
        reach = [
            getattr(side, step).take([side.follow] if own else side.seen)
            for side in self.sides
            for step in steps
        ]
        title = "shadow" if self.is_wide else title
        self.plane = fig.Plane(title=self.label(title) if title else "", reach=reach)

    def flanked(self, flanks: Sequence[Shown]) -> Shown:
        """Each sentence over a figure of its own, on the two sides of the plane."""
        left, right = (
            Column(heading, Row(flank, fig.Space(width=0), gap=0))
            for heading, flank in zip(self.headings, flanks, strict=True)
        )
        return Row(left, self.plane, right, shares=(1, 1.8, 1), gap=Gap.NORMAL)

    def printed(self, n: int, label: str, step: str, role: str) -> Column:
        """One of the word's vectors in one sentence, in digits under its name."""
        vector = fig.Text(self.t.vector(n, step, role), size=52)
        return Column(fig.Text(self.label(label), size=40), vector, gap=0)

    def name_of(self, step: str) -> str:
        return "query" if step == "q" else f"its_{STEPS[step]}"

    def own_arrow(self, step: str) -> Shown:
        tables: list[Table] = [getattr(it, step).take(it.follow) for it in self.distinct]
        name = self.label(self.name_of(step))
        return [
            [self.plane.vector(it, 0, Stroke.HEAVY), self.plane.name(it, 0, name, size=52)]
            for it in tables
        ]

    def thread(self, n: int, plane: Plane, digits: Drawable) -> Drawable:
        """From one sentence's digits to the point that they stand for."""
        side, box = self.sides[n], Box.around(digits).inset(-Gap.TIGHT)
        x, y, _ = plane.at(side.x.flat.values[side.follow])
        return shapes.curve([(box.left if n else box.right, box.y), (x, y)], ROLES[n], Stroke.THIN)

    def words(self, step: str) -> Shown:
        """Every word in sight as a named point, at its row of this step."""
        plane, marks = self.plane, list[Shown]()
        for n, (side, i, role) in enumerate(self.t.in_sight(ROLES)):
            table, is_ours = getattr(side, step), i == side.follow
            point = plane.point(table, i, 18 if is_ours else 12, role=role, glows=is_ours)
            name = plane.name(table, i, side.words.name(i), role=role, size=48)
            marks += [fig.named(point, "point", n), fig.named(name, "name", n)]
        return marks

    def keys(self) -> Shown:
        """The word's query among the keys of both sentences."""
        plane, seen = self.plane, self.t.in_sight(ROLES)
        return [
            [plane.vector(it.k, i, Stroke.NORMAL, role=role) for it, i, role in seen],
            self.own_arrow("q"),
            [
                fig.named(plane.name(it.k, i, it.words.name(i), role=role, size=48), "name", n)
                for n, (it, i, role) in enumerate(seen)
            ],
        ]

    def projections(self, side: ContextTables) -> Shown:
        """The queries, keys and values of one sentence, or its values alone if it is long."""
        steps = STEPS if self.is_short and not self.is_wide else "v"
        tables = [getattr(side, it).named(self.label(f"all_{STEPS[it]}")) for it in steps]
        return Column(tables, gap=Gap.TIGHT)

    def pattern(self, side: ContextTables) -> Shown:
        return fig.Pattern(side.weights.ringed().lit(side.follow), digits=True)

    def dots(self, side: ContextTables) -> Shown:
        """The followed word's weights, as a list that has room for every word of the sentence."""
        chart = fig.Chart(None, rows=side.words)
        return [chart, chart.dots(0, side.own_weights)]

    def message(self, n: int, way: float) -> fig.Part:
        """One sentence's message, this share of the way from the word's own value."""
        point = self.plane.point(self.sides[n].pulled(way), 0, 18, role=ROLES[n], glows=True)
        return fig.named(point, "message", n)

    def pulls(self, n: int, way: float) -> Shown:
        """That message, with a line to each value that is as thick as its weight."""
        side = self.sides[n]

        def draw(drawn: Plane) -> Drawable:
            end, paint = drawn.at(side.pulled(way).flat.values[0]), tint(ROLES[n], 0.5)
            widths = {i: 2 + 20 * side.own_weights.values[i, 0] for i in side.seen}
            lines = [
                shapes.line(drawn.at(side.v.flat.values[i]), end, paint, widths[i]) for i in widths
            ]
            drawn.reserve(lines)
            return lines

        return [self.plane.part(draw), self.message(n, way)]


@dataclass(frozen=True, eq=False)
class Heading(fig.Figure[Drawable]):
    """One of the two sentences. It travels from picture to picture."""

    sentence: Content
    number: int
    size: float

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(
            height=fig.Text(self.sentence, size=self.size, lines=2).extent(room).height
        )

    def draw(self, box: Box) -> Drawable:
        room = box.inset(Gap.TIGHT, 0)
        text = Text(self.sentence, size=self.size, width=room.width, height=room.height, lines=2)
        return keyed(text.put(box.x, box.y), "sentence", self.number)
