"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

from collections.abc import Callable, Sequence
from functools import partial

from attnviz.illustrations.phrase import MOST_LINES, Line, Phrase
from attnviz.stage import (
    Content,
    Drawable,
    Gap,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Tempo,
    facts,
    sentence_of,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row, Shown
from attnviz.stage.palette import tint
from attnviz.tables.contexts import ContextTables, TwoContexts
from attnviz.tables.senses import ROLES

STEPS = {"q": "query", "k": "key", "v": "value"}
BOTH = (0, 1)


class Contexts(LessonScene):
    """The two phrases stay on the left throughout, and the plane of values joins them."""

    def construct(self) -> None:
        self.t = TwoContexts(self.label, self.contexts)
        self.sides, self.values = self.t.sides, self.t.facts()
        senses = self.section("senses")
        self.named = senses.is_about([run.tokens for run in self.contexts], self.word.text)
        self.senses = list(map(token, senses.senses if self.named else "??", ROLES))
        self.pullers = list(map(token, self.t.pullers(), ROLES))
        self.values |= {
            "pulled": bool(self.pullers),
            "puller": self.pullers[:1],
            "other_puller": self.pullers[1:],
        }
        # A word that starts alike in both sentences is drawn once.
        self.distinct = BOTH[:1] if self.values["same_start"] else BOTH
        self.plane = fig.Plane(reach=[it.v.take(it.seen) * 1.1 for it in self.sides], flattest=0.4)
        self.two_meanings()
        self.compare_the_starts()
        self.will_they_differ()
        self.look_at_the_neighbours()
        self.score_and_weigh()
        self.pull_apart()

    def two_meanings(self) -> None:
        first, second = (sentence_of(side.run, whole=True) for side in self.sides)
        one, other = self.senses
        self.beat(
            "meanings",
            named=self.named,
            one=one,
            other=other,
            first_sentence=first,
            second_sentence=second,
        )
        phrases = self.phrases(lambda side: [])
        meanings = [fig.Text(it, size=Size.TITLE, bold=True) for it in self.senses]
        level = Later(meanings[0]), fig.Space(height=2), Later(meanings[1]), fig.Space(height=1.6)
        self.show(self.beside(phrases, Column(level, gap=0)))
        for cue, phrase, meaning in zip(("one", "other"), phrases, meanings, strict=True):
            self.cue(cue).also(InTurn([phrase.arrow_to(meaning), meaning]), tempo=Tempo.STEADY)

    def compare_the_starts(self) -> None:
        ids = {run.passage.ids[run.follow] for run in self.contexts}
        self.beat("token", **self.values)
        known = self.label("id", id=ids.pop() or 0) if len(ids) == 1 and None not in ids else ""
        entry = fig.Text(known if self.values["moved"] else "")
        starts = [
            Column(
                fig.Text(self.label("starts")),
                fig.Text(self.t.vector(n, "x", "focus"), size=Size.HUGE),
                gap=0,
            )
            for n in self.distinct
        ]

        right = Row(fig.Space(width=0.8), Column(entry, starts, fig.Space(height=1.9)), gap=0)

        def arrows(phrases: Sequence[Phrase]) -> Shown:
            return [it.arrow_to(starts[n % len(starts)]) for n, it in enumerate(phrases)]

        phrases = self.phrases(lambda side: [])
        self.show(self.beside(phrases, right), Later(starts), tempo=Tempo.STEADY)
        self.cue("start").also(InTurn([arrows(phrases), starts]))

        self.beat("tables", **self.values)
        phrases = self.phrases(partial(self.projections, only=True))
        lines = [[it.line(n) for it in phrases] for n in range(len(STEPS))]
        self.show(self.beside(phrases, right), arrows(phrases), Later(lines), tempo=Tempo.QUICK)
        for cue, line in zip(("query", "key", "others"), lines, strict=True):
            self.cue(cue).also(line, tempo=Tempo.QUICK)

    def will_they_differ(self) -> None:
        values, space = self.values, fig.Space()
        phrases = self.phrases(partial(self.projections, only=True))
        beside = Row(fig.Space(width=0.7), space, gap=0)
        self.beat("quiz", **values).show(self.beside(phrases, beside), tempo=Tempo.STEADY)
        answer = "all" if values["everywhere"] else "some" if values["somewhere"] else "none"
        self.cue("asks").quiz(space, ("some" if answer == "some" else "all", "none"), answer)

        self.beat("answer", **values).reveal()
        names = [
            self.plane.name(
                it.pulled(1), 0, self.label("its_output", nth=self.label(nth)), role=role
            )
            for it, nth, role in zip(self.sides, ("first", "second"), ROLES, strict=True)
        ]
        picture = self.with_plane(phrases), self.messages(0), Later(self.messages(1), names)
        self.cue("plane").show(picture, tempo=Tempo.STEADY)
        self.cue("split").vary(self.messages, 0, 1, Tempo.SLOW).also(names, tempo=Tempo.QUICK)

    def look_at_the_neighbours(self) -> None:
        hinted = self.named and bool(self.pullers)
        one, other = self.senses
        self.beat("alone", **self.values, hinted=hinted, one=one, other=other)
        phrases = self.phrases(self.projections)
        queries, keys, values = ([it.neighbours(n) for it in phrases] for n in range(len(STEPS)))
        alone = [
            self.plane.name(self.sides[n].pulled(0), 0, self.label("alone_output"))
            for n in self.distinct
        ]
        picture = self.with_plane(phrases), self.messages(0)
        self.cue("output").show(picture, alone, Later(queries, keys, values), tempo=Tempo.STEADY)
        self.cue("neighbours").also(queries, tempo=Tempo.STEADY)
        self.cue("keys").show(picture, alone, Dimmed(queries), Later(values), tempo=Tempo.STEADY)
        self.cue("values").show(picture, Dimmed(queries), self.words(hints=False))
        if hinted:
            self.cue("hints").show(picture, Dimmed(queries), self.words(), tempo=Tempo.STEADY)

    def score_and_weigh(self) -> None:
        def scoring(side: ContextTables) -> list[Line]:
            query, key = self.projections(side, only=True)[0], self.projections(side)[1]
            return [query, key, Line(side.own_scores.name, side.own_scores)]

        self.beat("scores", **self.values, **facts.sharpening(self.contexts[0].passage.sharpness))
        phrases, plane = self.phrases(scoring), [self.messages(0), self.words()]
        scores = [it.line(2) for it in phrases]
        self.show(self.with_plane(phrases), plane, Later(scores), tempo=Tempo.STEADY)
        for cue, line in zip(("one", "other"), scores, strict=True):
            self.cue(cue).also(line, tempo=Tempo.QUICK)

        def pattern(side: ContextTables) -> list[Line]:
            rows = range(max(0, side.follow + 1 - MOST_LINES), side.follow + 1)
            return [Line(side.words.name(i), side.weights.across(i)) for i in rows]

        one, other = (side.own_weights.figure(side.follow) for side in self.sides)
        keeps_all = one.printed == other.printed == 1
        self.beat("weights", one=one, other=other, keeps_all=keeps_all, **self.values)
        phrases = self.phrases(pattern)
        others = [it.line(n) for it in phrases for n in range(len(it.lines) - 1)]
        self.show(self.with_plane(phrases), plane, tempo=Tempo.STEADY)
        self.cue("keeps").show(self.with_plane(phrases), plane, Dimmed(others), tempo=Tempo.STEADY)

    def pull_apart(self) -> None:
        self.beat("outputs", **self.values)
        ways, pulls = [self.ways(n) for n in BOTH], [partial(self.pull, n) for n in BOTH]
        ends = [pull(1) for pull in pulls]
        names = [
            self.plane.name(it.pulled(1), 0, self.t.vector(n, "output", ROLES[n]), size=48)
            for n, it in enumerate(self.sides)
        ]
        picture = self.titled(), ways, self.words()
        self.show(picture, self.messages(0), Later(ways, ends, names))
        self.cue("pulls").also(ways, tempo=Tempo.STEADY)
        for cue, pull, name in zip(("one", "other"), pulls, names, strict=True):
            self.cue(cue).also(pull(0), tempo=Tempo.QUICK).vary(pull, 0, 1, Tempo.SLOW)
            self.also(name, tempo=Tempo.QUICK)

        drawn = self.contexts[0].passage.drawn_matrices[0]
        self.beat("caution", **facts.origin(len(drawn), len(STEPS)))
        picture = self.titled("stamp"), ways, self.words()
        self.cue("untrained").show(picture, ends, names, tempo=Tempo.STEADY)

    # The pictures.

    def phrases(self, lines: Callable[[ContextTables], list[Line]]) -> list[Phrase]:
        return [Phrase(it.words, ROLES[n], lines(it)) for n, it in enumerate(self.sides)]

    def projections(self, side: ContextTables, only: bool = False) -> list[Line]:
        names = (self.label(it) for it in ("query", "its_key", "its_value"))
        return [Line(name, getattr(side, it), only) for name, it in zip(names, STEPS, strict=True)]

    def beside(self, phrases: Sequence[Phrase], right: Shown) -> Shown:
        """The phrases keep one place, however little the figure on their right needs."""
        filled = Column(fig.Space(height=0), right, gap=0)
        return Row(Column(phrases, gap=Gap.WIDE), filled, shares=(1.15, 1), gap=Gap.NORMAL)

    def with_plane(self, phrases: Sequence[Phrase]) -> Shown:
        return self.beside(phrases, self.titled())

    def titled(self, title: str = "") -> Column:
        title = title or ("shadow" if self.sides[0].v.columns.length > 2 else "space")
        return Column(fig.Text(self.label(title)), self.plane, gap=Gap.TIGHT)

    def words(self, hints: bool = True) -> Shown:
        """The value of every word in sight. With `hints`, the two that pull hardest say why."""
        plane, marks = self.plane, list[Shown]()
        for n, (side, i, role) in enumerate(self.t.in_sight(ROLES)):
            says = hints and self.named and bool(self.pullers) and i == side.strongest_pull
            name: Content = side.words.name(i)
            if says:
                name = self.label("hint", speaker=name, sense=self.senses[self.sides.index(side)])
            point = plane.point(side.v, i, 18 if says else 12, role=role, glows=says)
            marks.append(fig.named(point, "point", n, says))
            marks.append(
                fig.named(plane.name(side.v, i, name, role=role, size=48), "name", n, says)
            )
        return marks

    def message(self, n: int, way: float) -> fig.Part:
        """One sentence's message, this share of the way from the word's own value."""
        role = ROLES[n] if way else "focus"
        point = self.plane.point(self.sides[n].pulled(way), 0, 16, role=role, glows=True)
        return fig.named(point, "message", n)

    def messages(self, way: float) -> Shown:
        return [self.message(n, way) for n in BOTH]

    def pull(self, n: int, way: float) -> Shown:
        """That message, at the tip of an arrow from the word's own value."""
        side = self.sides[n]
        own = side.pulled(0)
        arrow = self.plane.vector(
            side.pulled(way) - own, 0, Stroke.BOLD, tail=own, role=ROLES[n], to_a_word=True
        )
        return [arrow, self.message(n, way)]

    def ways(self, n: int) -> fig.Part:
        """A dashed line from the word's own value to that of each neighbour."""
        side = self.sides[n]

        def draw(drawn: Plane) -> Drawable:
            spots = [drawn.at(it) for it in side.v.flat.values]
            ends = [(spots[side.follow], spots[i]) for i in side.neighbours]
            lines = [shapes.dashed(it, tint(ROLES[n], 0.7)) for it in ends]
            drawn.reserve(lines)
            return lines

        return self.plane.part(draw)
