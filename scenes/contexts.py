"""One word in two sentences: the same start, and messages that its neighbours carry apart."""

from functools import partial

from attnviz.illustrations.phrase import MOST_WORDS, PROSE, Phrase
from attnviz.stage import (
    Content,
    Drawable,
    LessonScene,
    Plane,
    Stroke,
    Table,
    Tempo,
    arithmetic,
    facts,
    rich,
    sentence_of,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.example_scene import steady
from attnviz.stage.figures import Column, Later, Row, Shown
from attnviz.tables.contexts import ContextTables, TwoContexts
from attnviz.tables.senses import ROLES

STEPS = {"q": "query", "k": "its_key", "v": "its_value"}  # with the labels that name them
MESSAGES = ("first", "second")  # the labels that name them
BOTH = (0, 1)
MOST_NUMBERED = 5  # arrows that have their digits beside them
AXES = ("eaten", "painted")  # the labels of the axes, where they have a meaning


class Contexts(LessonScene):
    """The two phrases stay beside one plane, on which every step is drawn."""

    def construct(self) -> None:
        self.t = TwoContexts(self.label, self.contexts)
        self.sides, self.values = self.t.sides, self.t.facts()
        self.phrases = [Phrase(it.words, role) for it, role in zip(self.sides, ROLES, strict=True)]
        self.arcs = [self.phrases[n].arcs(self.sides[n].own_weights) for n in BOTH]
        self.are_short = all(it.words.length <= MOST_WORDS for it in self.sides)
        self.in_sight = self.t.in_sight(ROLES)
        # A word that starts alike in both sentences is drawn once.
        self.distinct = BOTH[:1] if self.values["same_start"] else BOTH
        widths = (it.columns.length for it in (self.sides[0].x, self.sides[0].k, self.sides[0].v))
        self.title = self.label("shadow") if max(widths) > 2 else ()
        reach = [it.take(side.seen) for side in self.sides for it in (side.k, side.v)]
        reach += [it.take(side.follow) * 1.3 for side in self.sides for it in (side.x, side.q)]
        self.axes = [self.label(it) for it in AXES if self.values["has_axes"]]
        self.plane = fig.Plane(self.axes, title=self.title, reach=reach)
        self.two_meanings()
        self.start_alike()
        self.plane = fig.Plane(title=self.title, reach=reach)  # keys have no named axes
        self.meet_the_keys()
        self.plane = fig.Plane(self.axes, title=self.title, reach=reach)
        self.add_up_the_values()

    def two_meanings(self) -> None:
        senses = self.section("senses")
        named = senses.is_about([run.tokens for run in self.contexts], self.word.text)
        one, other = map(token, senses.senses if named else "??", ROLES)
        first, second = (sentence_of(side.run, whole=True) for side in self.sides)
        sentences = {"first_sentence": first, "second_sentence": second}
        self.beat("meanings", named=named, one=one, other=other, **sentences)
        meanings = [fig.Text(it, size=PROSE, bold=True, align="left") for it in (one, other)]
        phrases = self.prose()
        rows = fig.Rows(*zip(phrases, meanings, strict=True), gap=2)
        self.show(rows, Later(meanings), tempo=Tempo.STEADY)
        for cue, phrase, meaning in zip(("one", "other"), phrases, meanings, strict=True):
            self.cue(cue).also(phrase.arrow_to(meaning), meaning, tempo=Tempo.QUICK)

    def start_alike(self) -> None:
        values, plane = self.values, self.plane
        self.beat("token", **values)
        ids = [
            phrase.notes(["" if it is None else self.label("id", id=it) for it in run.passage.ids])
            for phrase, run in zip(self.phrases, self.contexts, strict=True)
        ]
        starts = [(self.sides[n].x, self.sides[n].follow, n) for n in self.distinct]
        points = [plane.point(x, i, 16, role="focus", glows=True) for x, i, _ in starts]
        name = rich(self.word, " ", self.label("starts"))
        names = [self.name(x, i, name, self.t.vector(n, "x", "focus"), "ink") for x, i, n in starts]
        self.clear_stage().show(self.stage(plane), ids, Later(points, names), tempo=Tempo.QUICK)
        self.cue("start").also(points, names, tempo=Tempo.STEADY)

        self.beat("tables", **values)
        vectors = [self.own_vector(step) for step in STEPS]
        self.show(self.stage(plane), vectors[0], Later(vectors[1:]), tempo=Tempo.QUICK)
        for side, phrase in zip(self.sides, self.phrases * self.are_short, strict=False):
            queries = fig.Tables([side.q.lit(side.follow).named(self.label("query"))], largest=44)
            self.also(queries, without=phrase, tempo=Tempo.QUICK / 2)
        for cue, vector in zip(("key", "others"), vectors[1:], strict=True):
            self.cue(cue).also(vector, tempo=Tempo.QUICK)

        self.beat("quiz", **values)
        space = fig.Space(share=3)
        if self.are_short:
            self.show(self.stage(plane, [self.prose(), space]), vectors, tempo=Tempo.QUICK)
        else:
            self.show(self.stage(space), tempo=Tempo.QUICK)
        answer = "all" if values["everywhere"] else "some" if values["somewhere"] else "none"
        self.quiz(space, ("some" if answer == "some" else "all", "none"), answer)

        self.beat("answer", **values).reveal()
        close = fig.Plane(self.axes, title=self.title)
        messages = [self.message(close, n) for n in BOTH]
        self.cue("plane").show(self.stage(close), Later(self.arcs, messages), tempo=Tempo.STEADY)
        self.also(self.arcs, fig.InTurn(messages))

    def message(self, plane: fig.Plane, n: int) -> Shown:
        """One phrase's message as an arrow, without the digits that are worked out later."""
        side, name = self.sides[n], self.label(MESSAGES[n])
        message = side.output.take(side.follow)
        arrow = plane.vector(message, 0, Stroke.HEAVY, role=ROLES[n])
        return [arrow, plane.name(message, 0, name, role=ROLES[n], size=52)]

    def meet_the_keys(self) -> None:
        plane, sides = self.plane, self.sides
        self.beat("alone", **self.values)
        picture = [self.stage(plane), self.arcs, self.own_vector("q")]
        keys = self.arrows("k", numbered=True)
        self.show(picture, Later(keys), tempo=Tempo.QUICK)
        self.cue("output").also(keys, tempo=Tempo.STEADY)

        self.beat("scores", **self.values, **facts.sharpening(self.contexts[0].passage.sharpness))
        shadows = [
            fig.Part(partial(_shadow, side, i, role), plane, reach=side.shadow(i))
            for side, i, role in self.in_sight * bool(self.values["flat_keys"])
        ]
        marks = [self.arcs, self.own_vector("q"), self.arrows("k"), shadows]
        scores = [self.phrases[n].numbers(sides[n].own_scores) for n in BOTH]
        working = self.working()
        picture = [self.stage(Column(plane, working, gap=0.1)), marks]
        self.cue("one").show(picture, Later(working), tempo=Tempo.STEADY)
        self.cue("other").also(working, scores, tempo=Tempo.STEADY)

        one, other = (side.own_weights.figure(side.follow) for side in sides)
        keeps_all = one.printed == other.printed == 1
        self.beat("weights", one=one, other=other, keeps_all=keeps_all, **self.values)
        self.weights = [self.phrases[n].numbers(sides[n].own_weights) for n in BOTH]
        if self.are_short:
            patterns = [fig.Tables([it.weights.lit(it.follow).named()], largest=44) for it in sides]
            picture = [self.stage(steady(Column(patterns))), self.arcs]
            # The plane goes first, or the names of its keys would fly to the tables in a heap.
            self.show(self.stage(fig.Space()), self.arcs, scores, tempo=Tempo.QUICK / 2)
        self.cue("keeps").show(picture, self.weights, tempo=Tempo.STEADY)

    def working(self) -> list[fig.Text]:
        """How the first score is worked out, if there is room: the product, and any scaling."""
        side = self.sides[0]
        cell = side.follow, side.seen[0]
        name = rich(side.words.name(cell[1]), ":  ", role=ROLES[0])
        lines = [rich(name, side.scores.worked(*cell))]
        if side.run.passage.scale:
            scaled = side.scaled.but(decimals=side.own_scores.decimals)
            lines.append(rich(self.label("dividing", d_k=side.head.d_k), scaled.worked(*cell)))
        return [fig.Text(it, size=40, lines=2) for it in lines if self.are_short]

    def add_up_the_values(self) -> None:
        pullers = list(map(token, self.t.pullers(), ROLES))
        named = {"puller": pullers[:1], "other_puller": pullers[1:]}
        self.beat("outputs", pulled=bool(pullers), **self.values, **named)
        phrases = [self.arcs, self.weights]
        values = self.arrows("v", numbered=True)
        self.show(self.stage(self.plane), phrases, values, tempo=Tempo.STEADY)
        shrinking = partial(self.chains, self.plane)
        self.cue("pulls").show(self.stage(self.plane), phrases, shrinking(0), tempo=Tempo.QUICK / 2)
        self.vary(shrinking, 0, 1, 0.8 * Tempo.STEADY)

        # The pieces are much shorter than the values, so the plane closes in on them.
        plane, under = fig.Plane(self.axes, title=self.title), fig.Space(height=0.4)
        walks = [partial(self.walk, plane, n) for n in BOTH]
        ends = [[walks[n](1), self.name_of_message(plane, n)] for n in BOTH]
        picture = [self.chains(plane, 1), phrases, self.names_of_pieces(plane)]
        self.show(Later(ends), self.stage(Column(plane, under, gap=0)), picture, tempo=Tempo.STEADY)
        self.cue("one").also(walks[0](0), tempo=Tempo.QUICK / 6)
        self.vary(walks[0], 0, 1, Tempo.STEADY).also(ends[0][1], tempo=Tempo.QUICK / 2)
        self.cue("other").also(walks[1](0), tempo=Tempo.QUICK / 6)
        self.vary(walks[1], 0, 1, Tempo.STEADY).also(ends[1][1], tempo=Tempo.QUICK / 2)

        drawn = self.contexts[0].passage.drawn_matrices[0]
        self.beat("caution", **facts.origin(len(drawn), len(STEPS)))
        stamp = under.part(lambda room: write(room.box, self.label("stamp"), size=38))
        self.cue("untrained").also(stamp, tempo=Tempo.STEADY)

    # The pictures.

    def prose(self) -> list[Phrase]:
        return [Phrase(it.words, it.role, prose=True) for it in self.phrases]

    def stage(self, plane: Shown, phrases: Shown = None) -> Shown:
        """Short phrases stand beside the plane. Long ones get the whole width over it."""
        if self.are_short:
            return Row(
                Column(phrases or self.phrases, gap=0.1 if phrases else 0.4),
                plane,
                shares=(5, 9),
                gap=0.4,
            )
        return Column(self.phrases, plane, shares=(1, 1, 1.9), gap=0)

    def name(self, table: Table, row: int, name: Content, digits: Content, role: str) -> fig.Part:
        return self.plane.name(table, row, name, note=digits, role=role, size=50)

    def own_vector(self, step: str) -> Shown:
        """The followed word's query, key or value, once for each start that it has."""
        parts: list[Shown] = []
        for n in self.distinct:
            table, i = getattr(self.sides[n], step), self.sides[n].follow
            digits = self.t.vector(n, step, table.role)
            parts += [self.plane.vector(table, i, 11)]
            parts += [self.name(table, i, self.label(STEPS[step]), digits, table.role)]
        return parts

    def arrows(self, step: str, *, numbered: bool = False) -> Shown:
        """The key or the value of every word in sight, in the colour of its phrase."""
        parts: list[Shown] = []
        for side, i, role in self.in_sight:
            table = getattr(side, step)
            fits = numbered and len(self.in_sight) <= MOST_NUMBERED
            digits = arithmetic.vector(table.row(i), table.role, room=3) if fits else ""
            arrow = self.plane.vector(table, i, 11, role=role if role in ROLES else "")
            parts += [fig.named(arrow, step, self.sides.index(side), i)]
            parts += [self.name(table, i, side.words.name(i), digits, role)]
        return parts

    def chains(self, plane: fig.Plane, way: float) -> Shown:
        """Both phrases' values, on their way to being shrunk and laid tip to tail."""
        parts = []
        for n, side in enumerate(self.sides):
            arrows, tails = side.chain(way)
            for turn, i in enumerate(side.turns):
                role = "value" if i == side.follow else ROLES[n]
                arrow = plane.vector(arrows, turn, 11, tail=tails, role=role)
                parts.append(fig.named(arrow, "v", n, i))
        return parts

    def names_of_pieces(self, plane: fig.Plane) -> Shown:
        names = []
        for n, side in enumerate(self.sides):
            arrows, tails = side.chain()
            if n in self.distinct:
                names.append(plane.name(arrows, 0, self.word, size=48))
            for turn, i in enumerate(side.neighbours[:MOST_NUMBERED], 1):
                arrow = plane.vector(arrows, turn, tail=tails)
                names.append(plane.name_along(arrow, side.words.name(i), size=48, role=ROLES[n]))
        return names

    def walk(self, plane: fig.Plane, n: int, way: float) -> fig.Part:
        return plane.point(self.sides[n].along_chain(way), 0, 14, glows=True)

    def name_of_message(self, plane: fig.Plane, n: int) -> fig.Part:
        name, digits = self.label(MESSAGES[n]), self.t.vector(n, "output", ROLES[n])
        return plane.name(
            self.sides[n].along_chain(1), 0, name, note=digits, role=ROLES[n], size=52
        )


def _shadow(side: ContextTables, key: int, role: str, plane: Plane) -> Drawable:
    """A dashed line from a key's tip to the line of the query, and a dot where it lands."""
    tip, foot = plane.at(side.k.flat.values[key]), plane.at(side.shadow(key))
    lines = [
        shapes.dashed([tip, foot], role),
        shapes.line(plane.origin, foot, "query", Stroke.THIN),
    ]
    plane.reserve(lines)
    return [lines, shapes.disc(foot, role, 10)]
