"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

from collections.abc import Callable, Sequence
from functools import partial

from attnviz.illustrations.phrase import MOST_LINES, MOST_WORDS, Line, Phrase
from attnviz.stage import (
    Content,
    Drawable,
    Gap,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Table,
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

STEPS = {"q": "query", "k": "its_key", "v": "its_value"}  # with the labels that name them
BOTH = (0, 1)
MESSAGES = ("first", "second")  # the labels that name them


class Contexts(LessonScene):
    """The two phrases are compared step by step, and then their values pull on one plane."""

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
        meanings = [fig.Text(it, size=120, bold=True) for it in self.senses]
        phrases = self.phrases()
        rows = (self.beside(*pair) for pair in zip(phrases, meanings, strict=True))
        self.show(Column(rows, gap=1.6), Later(meanings), tempo=Tempo.STEADY)
        for cue, phrase, meaning in zip(("one", "other"), phrases, meanings, strict=True):
            self.cue(cue).also(phrase.arrow_to(meaning), meaning, tempo=Tempo.QUICK)

    def compare_the_starts(self) -> None:
        ids = {run.passage.ids[run.follow] for run in self.contexts}
        self.beat("token", **self.values)
        known = self.label("id", id=ids.pop() or 0) if len(ids) == 1 and None not in ids else ""
        entry = fig.Text(known if self.values["moved"] else "")
        starts = [
            Column(
                fig.Text(self.label("starts"), size=52),
                fig.Text(self.t.vector(n, "x", "focus"), size=88),
                gap=0,
            )
            for n in self.distinct
        ]
        phrases = self.phrases()

        def leading_to(targets: Sequence[Column], *above: Shown) -> Shown:
            arrows = [it.arrow_to(targets[n % len(targets)]) for n, it in enumerate(phrases)]
            return [self.beside(Column(phrases, gap=1.6), above, targets), arrows]

        self.show(leading_to(starts, entry), Dimmed(starts), tempo=Tempo.STEADY)
        self.cue("start").show(leading_to(starts, entry), tempo=Tempo.QUICK)

        self.beat("tables", **self.values)
        vectors = self.own_vectors()
        lines = [*zip(*vectors, strict=True)]
        groups = [Column(it) for it in vectors]
        self.show(leading_to(groups), Later(lines[1:]), tempo=Tempo.STEADY)
        for cue, line in zip(("key", "others"), lines[1:], strict=True):
            self.cue(cue).also(line, tempo=Tempo.QUICK)

    def will_they_differ(self) -> None:
        values, space = self.values, fig.Space()
        self.beat("quiz", **values)
        self.show(self.beside(Column(self.phrases(), gap=1.6), space), tempo=Tempo.QUICK)
        answer = "all" if values["everywhere"] else "some" if values["somewhere"] else "none"
        self.quiz(space, ("some" if answer == "some" else "all", "none"), answer)

        self.beat("answer", **values).reveal()
        phrases = self.phrases(arcs=True)
        arcs = [it.arcs for it in phrases]
        self.cue("plane").show(self.both(phrases), Later(arcs), tempo=Tempo.STEADY).also(arcs)

    def look_at_the_neighbours(self) -> None:
        """Every word's key and value stand over it as arrows. The queries are only listed."""
        self.beat("alone", **self.values)
        phrases = [
            Phrase(
                side.words,
                role,
                [
                    self.line_of(side, self.label(it), getattr(side, step))
                    for step, it in STEPS.items()
                ],
                arrows=(side.k, side.v),
                span=self.t.span,
            )
            for side, role in zip(self.sides, ROLES, strict=True)
        ]
        queries = [it.line(0) for it in phrases]
        values = [[it.line(2), it.arrows_of(1)] for it in phrases]
        self.cue("keys").show(
            self.both(phrases), Dimmed(queries), Later(values), tempo=Tempo.STEADY
        )
        self.cue("values").also(values, tempo=Tempo.STEADY)

    def score_and_weigh(self) -> None:
        self.beat("scores", **self.values, **facts.sharpening(self.contexts[0].passage.sharpness))
        phrases = self.phrases(
            lambda it: [self.line_of(it, it.own_scores.name, it.own_scores)], arcs=True
        )
        rest = [phrases[1].line(0), *(it.arcs for it in phrases)]
        self.cue("one").show(self.both(phrases), Later(rest), tempo=Tempo.QUICK)
        self.also(rest, tempo=Tempo.STEADY)

        def pattern(side: ContextTables) -> list[Line]:
            count = MOST_LINES if self.are_short else 1
            rows = range(max(0, side.follow + 1 - count), side.follow + 1)
            return [Line(side.words.name(i), side.weights.across(i)) for i in rows]

        one, other = (side.own_weights.figure(side.follow) for side in self.sides)
        keeps_all = one.printed == other.printed == 1
        self.beat("weights", one=one, other=other, keeps_all=keeps_all, **self.values)
        phrases = self.phrases(pattern, arcs=True)
        others = [it.line(n) for it in phrases for n in range(len(it.lines) - 1)]
        self.show(self.both(phrases), Dimmed(others), tempo=Tempo.STEADY)

    def pull_apart(self) -> None:
        one, other = self.senses
        hinted = self.named and bool(self.pullers)
        self.beat("outputs", **self.values, hinted=hinted, one=one, other=other)
        pulls = [partial(self.pull, n) for n in BOTH]
        ends = [pull(1) for pull in pulls]
        names = [self.name_of_message(n) for n in BOTH]
        words, hints = self.words()
        self.show(self.titled(), words, Later(hints, ends, names), tempo=Tempo.STEADY)
        if hints:
            self.cue("pulls").also(hints, tempo=Tempo.SLOW)
        for cue, pull, name in zip(("one", "other"), pulls, names, strict=True):
            self.cue(cue).also(pull(0), tempo=0.2).vary(pull, 0, 1, Tempo.STEADY)
            self.also(name, tempo=Tempo.QUICK)

        drawn = self.contexts[0].passage.drawn_matrices[0]
        self.beat("caution", **facts.origin(len(drawn), len(STEPS)))
        picture = self.titled("stamp"), words, hints
        self.cue("untrained").show(picture, ends, names, tempo=Tempo.STEADY)

    # The pictures.

    @property
    def are_short(self) -> bool:
        return all(side.words.length <= MOST_WORDS for side in self.sides)

    def line_of(self, side: ContextTables, name: Content, table: Table) -> Line:
        """Where the phrases stand side by side, one name serves for the lines of both."""
        return Line("" if self.are_short and side is self.sides[1] else name, table)

    def both(self, phrases: list[Phrase]) -> Row | Column:
        """Short phrases stand side by side. Long ones each get the whole width."""
        return Row(phrases, gap=Gap.NORMAL) if self.are_short else Column(phrases, gap=0)

    def phrases(
        self, lines: Callable[[ContextTables], list[Line]] | None = None, *, arcs: bool = False
    ) -> list[Phrase]:
        return [
            Phrase(it.words, role, lines(it) if lines else (), it.own_weights if arcs else None)
            for it, role in zip(self.sides, ROLES, strict=True)
        ]

    def own_vectors(self) -> list[list[fig.Text]]:
        """The followed word's query, key and value, once for each start that it has."""

        def line(n: int, step: str) -> fig.Text:
            vector = self.t.vector(n, step, getattr(self.sides[n], step).role)
            return fig.Text((self.label(STEPS[step]), "  ", vector), size=Size.HUGE)

        return [[line(n, step) for step in STEPS] for n in self.distinct]

    def beside(self, left: Shown, *right: Shown) -> Row:
        """The phrases keep one place, however little the figures on their right need."""
        return Row(left, Column(fig.Space(height=0), right, gap=0.1), shares=(1.2, 1), gap=1.2)

    def titled(self, title: str = "") -> Column:
        title = title or ("shadow" if self.sides[0].v.columns.length > 2 else "space")
        return Column(fig.Text(self.label(title)), self.plane, gap=Gap.TIGHT)

    def words(self) -> tuple[Shown, InTurn]:
        """The value of every word in sight, and what the two that pull hardest say, if they can."""
        plane, marks, hints = self.plane, list[Shown](), InTurn()
        for n, (side, i, role) in enumerate(self.t.in_sight(ROLES)):
            says = self.named and bool(self.pullers) and i == side.strongest_pull
            name = side.words.name(i)
            if says:
                name = self.label("hint", speaker=name, sense=self.senses[self.sides.index(side)])
            point = plane.point(side.v, i, 18 if says else 12, role=role, glows=says)
            marks.append(fig.named(point, "point", n, says))
            label = fig.named(plane.name(side.v, i, name, role=role, size=48), "name", n, says)
            (hints if says else marks).append(label)
        return marks, hints

    def name_of_message(self, n: int) -> fig.Part:
        name, numbers = self.label(MESSAGES[n]), self.t.vector(n, "output", ROLES[n])
        message = self.sides[n].pulled(1)
        return self.plane.name(message, 0, name, note=numbers, role=ROLES[n], size=52)

    def pull(self, n: int, way: float) -> Shown:
        """One sentence's message as an arrow, with a dashed line to each value that pulls on it.

        Its tip is this share of the `way` from the word's own value to the blend.
        """
        side, message = self.sides[n], self.sides[n].pulled(way)

        def strings(drawn: Plane) -> Drawable:
            tip, values = drawn.at(message.flat.values[0]), side.v.flat.values[side.seen]
            lines = [shapes.dashed([drawn.at(it), tip], tint(ROLES[n], 0.7)) for it in values]
            drawn.reserve(lines)
            return lines

        arrow = self.plane.vector(message, 0, Stroke.HEAVY, role=ROLES[n])
        return [self.plane.part(strings), fig.named(arrow, "message", n)]
