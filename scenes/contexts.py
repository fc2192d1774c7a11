"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Tempo,
    Text,
    facts,
    keyed,
    rich,
    sentence_of,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows, Shown
from attnviz.stage.palette import tint
from attnviz.tables.contexts import ContextTables, TwoContexts
from attnviz.tables.senses import ROLES

SHORT = 4  # words. Sentences no longer than this have room for all of their weights.
BEYOND = 1.9  # times the way from a value to its message, which leaves room for the name
STEPS = {"q": "query", "k": "key", "v": "value"}


class Contexts(LessonScene):
    def construct(self) -> None:
        self.t = TwoContexts(self.label, self.contexts)
        self.sides, self.values = self.t.sides, self.t.facts()
        self.sentences = [sentence_of(side.run) for side in self.sides]
        self.is_short = all(side.words.length <= SHORT for side in self.sides)
        self.is_flat = self.sides[0].head.d_k == self.sides[0].head.d_v == 2
        self.two_meanings()
        self.compare_the_starts()
        self.will_they_differ()
        self.look_at_the_neighbours()
        self.score_and_weigh()
        self.pull_apart()
        self.admit_the_numbers()

    def two_meanings(self) -> None:
        senses = self.section("senses")
        named = senses.is_about([run.tokens for run in self.contexts], self.word.text)
        one, other = map(token, senses.senses if named else "??", ROLES)
        first, second = (sentence_of(side.run, whole=True) for side in self.sides)
        headings = [self.heading(n, size=96) for n in (0, 1)]
        meanings = [fig.Text(it, size=120, bold=True) for it in (one, other)]
        self.beat(
            "meanings",
            named=named,
            one=one,
            other=other,
            first_sentence=first,
            second_sentence=second,
        )
        self.show(
            Row(
                Column(*it, gap=2.5 * Gap.WIDE)
                for it in zip(headings, map(Later, meanings), strict=True)
            )
        )
        for cue, heading, meaning in zip(("one", "other"), headings, meanings, strict=True):
            self.cue(cue).also(InTurn([fig.arrow(heading, meaning), meaning]), tempo=Tempo.STEADY)

    def compare_the_starts(self) -> None:
        ids = {run.passage.ids[run.follow] for run in self.contexts}
        self.beat("token", **self.values)
        known = self.label("id", id=ids.pop() or 0) if len(ids) == 1 and None not in ids else ""
        self.lines = [Line("", [known, known], "=")] if known and self.values["moved"] else []
        self.show(self.comparison(), tempo=Tempo.STEADY)
        self.lines.append(self.compared("starts", "x", "ink"))
        self.cue("start").show(self.comparison(), tempo=Tempo.QUICK)

        self.beat("tables", **self.values)
        self.lines = self.lines[-1:]
        for cue, (step, role) in zip(("query", "key", "others"), STEPS.items(), strict=True):
            self.lines.append(self.compared("query" if step == "q" else f"its_{role}", step, role))
            picture = self.arrows(len(self.lines) - 1) if self.is_flat else self.comparison()
            self.cue(cue).show(picture, tempo=Tempo.QUICK)

    def will_they_differ(self) -> None:
        values, space = self.values, fig.Space(share=0.5)
        unknown = Line(self.label("its_output"), [rich("?", role="value")] * 2, "")
        self.lines = self.lines[1:]
        asked = self.arrows() if self.is_flat else self.comparison(unknown)
        self.beat("quiz", **values).show(Row(asked, space, shares=(2.4, 1)), tempo=Tempo.STEADY)
        answer = "all" if values["everywhere"] else "some" if values["somewhere"] else "none"
        self.cue("asks").quiz(space, ("some" if answer == "some" else "all", "none"), answer)

        known = self.comparison(self.compared("its_output", "output", "value"))
        self.beat("answer", **values)
        if self.is_flat:
            self.also(self.messages(1), tempo=Tempo.STEADY).reveal()
        else:
            self.also(known, without=asked, tempo=Tempo.STEADY).reveal()

    def look_at_the_neighbours(self) -> None:
        self.beat("alone", **self.values).cue("output")
        if self.is_flat:
            self.show(self.arrows(), self.messages(0, "alone_output"), tempo=Tempo.STEADY)
        else:
            self.show(self.comparison(self.compared("alone_output", "v", "value")))
        tables = [
            [
                it.named(self.label(f"all_{role}"))
                for it, role in zip((side.q, side.k.bare, side.v.bare), STEPS.values(), strict=True)
            ]
            for side in self.sides
        ]
        lit = [
            [it.lit(side.neighbours) for it in row]
            for row, side in zip(tables, self.sides, strict=True)
        ]
        if self.is_short:
            picture: Shown = Rows(lit[0], [it.named() for it in lit[1]])
        else:
            picture = Row(Column(self.heading(n), Row(lit[n])) for n in (0, 1))
        self.cue("neighbours").show(picture, tempo=Tempo.STEADY)

    def score_and_weigh(self) -> None:
        one, other = (side.own_weights.figure(side.follow) for side in self.sides)
        reach = [side.own_scores for side in self.sides]
        charts = [fig.Chart(side.own_scores, reach=reach) for side in self.sides]
        panels = [chart.panel(it) for chart, it in zip(charts, reach, strict=True)]
        self.beat("scores", **self.values, **facts.sharpening(self.contexts[0].passage.sharpness))
        self.show(self.flanked(charts, self.keys()), Later(panels), tempo=Tempo.STEADY)
        for cue, panel in zip(("one", "other"), panels, strict=True):
            self.cue(cue).also(panel, tempo=Tempo.QUICK)

        keeps_all = one.printed == other.printed == 1
        self.beat("weights", one=one, other=other, keeps_all=keeps_all, **self.values)
        shares = [self.pattern(it) if self.is_short else self.dots(it) for it in self.sides]
        kept = [
            fig.Text((self.label("keeps"), "  ", rich(it, role="weight"))) for it in (one, other)
        ]
        picture = Row(Column(self.heading(n), shares[n], Later(kept[n])) for n in (0, 1))
        self.show(picture, tempo=Tempo.STEADY)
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
        outputs = [
            Column(fig.Text(self.label("message_to")), fig.Text(it, size=60, bold=True), gap=0)
            for it in map(self.t.vector, (0, 1), ["output"] * 2, ROLES)
        ]
        flanks = [
            Column(self.dots(side), Later(it)) for side, it in zip(self.sides, outputs, strict=True)
        ]
        if self.sides[0].head.d_v != 2:
            self.show(self.flanked(flanks, None)).cue("one").also(InTurn(outputs))
            return
        plane = fig.Plane(title=self.label("plane_values"))
        pulls = [partial(self.pulls, plane, n) for n in (0, 1)]
        points = [plane.point(it.v, i, 11, role=role) for it, i, role in self.seen()]
        names = [plane.name(it.v, i, it.words.name(i), role=role) for it, i, role in self.seen()]
        self.show(self.flanked(flanks, plane), points, Later(pull(1) for pull in pulls), names)
        for cue, pull, output in zip(("one", "other"), pulls, outputs, strict=True):
            self.cue(cue).also(pull(0), tempo=Tempo.QUICK).vary(pull, 0, 1, Tempo.STEADY)
            self.also(output, tempo=Tempo.QUICK)

    def admit_the_numbers(self) -> None:
        t, drawn = self.sides[0], self.contexts[0].passage.drawn_matrices[0]
        self.beat("caution", **facts.origin(len(drawn), len(STEPS)))
        stamp = fig.Text(self.label("stamp"), size=Size.HUGE)
        w_q, w_k, w_v = (it.but(show_shape=False) for it in (t.w_q, t.w_k, t.w_v))
        self.show(
            Column(fig.Tables([w_q, " ", w_k, " ", w_v], largest=72), Later(stamp), gap=Gap.WIDE)
        )
        self.cue("untrained").also(stamp, tempo=Tempo.STEADY)

    # The pictures.

    def heading(self, n: int, size: float = 56) -> fig.Figure[Drawable]:
        return Heading(self.sentences[n], n, size)

    def arrows(self, count: int = len(STEPS)) -> Shown:
        """Under each sentence, the first few of the word's query, key and value, as arrows."""
        names = [self.label(it) for it in ("query", "its_key", "its_value")]
        vectors = [[getattr(side, step).take(side.follow) for step in STEPS] for side in self.sides]
        reach = [*vectors[0], *vectors[1], *(side.pulled(BEYOND) for side in self.sides)]
        self.planes = [fig.Plane(reach=reach) for _ in self.sides]
        return Row(
            [
                Column(self.heading(n), plane),
                [fig.named(plane.vector(it, 0), "arrow", n, it.role) for it in own[:count]],
                [
                    fig.named(plane.name(it, 0, name), "name", n, it.role)
                    for it, name in zip(own[:count], names, strict=False)
                ],
            ]
            for n, (plane, own) in enumerate(zip(self.planes, vectors, strict=True))
        )

    def messages(self, way: float, label: str = "its_output") -> Shown:
        """On the planes of `arrows`, each message, this share of the way from the word's value."""
        places = [side.pulled(way) for side in self.sides]
        return [
            [
                fig.named(plane.point(it, 0, 16, role=ROLES[n]), "message", n),
                plane.name(it, 0, self.label(label), size=Size.BODY, bold=True),
            ]
            for n, (plane, it) in enumerate(zip(self.planes, places, strict=True))
        ]

    def compared(self, label: str, step: str, role: str) -> "Line":
        sign = "=" if self.t.is_same(step) else "≠"
        return Line(self.label(label), [self.t.vector(n, step, role) for n in (0, 1)], sign)

    def comparison(self, *more: "Line") -> "Comparison":
        return Comparison(self.sentences, [*self.lines, *more])

    def flanked(self, flanks: Sequence[Shown], middle: Shown) -> Shown:
        """Each sentence over a figure of its own, on the two sides of any plane."""
        left, right = (Column(self.heading(n), flanks[n]) for n in (0, 1))
        return Row(left, middle, right, shares=(1, 1.5, 1) if middle else (1, 1), gap=Gap.NORMAL)

    def pattern(self, side: ContextTables) -> Shown:
        return fig.Pattern(side.weights.ringed().lit(side.follow), digits=True)

    def dots(self, side: ContextTables) -> Shown:
        """The followed word's weights, as a list that has room for every word of the sentence."""
        chart = fig.Chart(None, rows=side.words)
        return [chart, chart.dots(0, side.own_weights)]

    def seen(self) -> list[tuple[ContextTables, int, str]]:
        """Each word that ours can see, with its sentence's colour. One in both counts once."""
        found: dict[object, tuple[ContextTables, int, str]] = {}
        for side, role in zip(self.sides, ROLES, strict=True):
            for i in side.seen:
                word = side.run.tokens[i], side.run.x[i].tobytes()
                found[word] = (
                    side,
                    i,
                    "focus" if i == side.follow else "ink" if word in found else role,
                )
        return list(found.values())

    def keys(self) -> Shown:
        """The word's query among the keys of both sentences, if they are two wide."""
        if self.sides[0].head.d_k != 2:
            return None
        plane = fig.Plane(self.contexts[0].passage.axes, title=self.label("plane_keys"))
        asking = self.sides[:1] if self.values["same_start"] else self.sides
        return [
            plane,
            [plane.vector(it.k, i, Stroke.NORMAL) for it, i, _ in self.seen()],
            [plane.vector(it.q, it.follow) for it in asking],
            [plane.name(it.q, it.follow, self.label("query"), bold=True) for it in asking],
            [plane.name(it.k, i, it.words.name(i), role=role) for it, i, role in self.seen()],
        ]

    def pulls(self, plane: fig.Plane, n: int, way: float) -> fig.Part:
        """An output on its way from the word's own value, with a line to each value."""
        side = self.sides[n]

        def draw(drawn: Plane) -> Drawable:
            place = side.pulled(way)
            dot, end = drawn.point(place, 0, 16, role=ROLES[n]), drawn.at(place.values[0])
            widths = {i: 2 + 20 * side.own_weights.values[i, 0] for i in side.seen}
            lines = [
                shapes.line(drawn.at(side.v.values[i]), end, tint(ROLES[n], 0.5), widths[i])
                for i in widths
            ]
            drawn.reserve(lines)
            return [lines, shapes.glow(dot, ROLES[n]), dot]

        return plane.part(draw)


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


class Line(NamedTuple):
    name: Content
    entries: Sequence[Content]  # for each sentence
    sign: str


@dataclass(frozen=True, eq=False)
class Comparison(fig.Figure[Drawable]):
    """What the word has in each sentence, line by line, and whether the two are equal."""

    sentences: Sequence[Content]
    lines: Sequence[Line]

    def draw(self, box: Box) -> Drawable:
        size = min(Size.HUGE, 0.046 * box.width / PX)
        box = box.shrunk_to(height=(len(self.lines) + 1.3) * 150 * PX)
        rows = [
            it.columns(1.9, 4, 0.7, 4, gap=Gap.TIGHT)
            for it in box.rows(1.3, *[1] * len(self.lines), gap=0)
        ]
        drawn = [
            Heading(it, n, 0.96 * size).draw(rows[0][1 + 2 * n])
            for n, it in enumerate(self.sentences)
        ]
        for line, (name, left, sign, right) in zip(self.lines, rows[1:], strict=True):
            texts = [
                write(name, line.name, size=0.8 * size, lines=2, align="right"),
                write(left, line.entries[0], size=size),
                write(sign, line.sign, size=size, bold=line.sign == "≠"),
                write(right, line.entries[1], size=size),
            ]
            drawn += [keyed(it, "compared", rich(line.name), n) for n, it in enumerate(texts)]
        return drawn
