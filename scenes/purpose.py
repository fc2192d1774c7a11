"""The whole mechanism once, with no arithmetic: why a word needs a query, keys and values."""

from attnviz.illustrations.gathering import FULL_DOT, Gathering, dots_under
from attnviz.lesson.measured.opening_question import Opening
from attnviz.lesson.words import PRONOUNS, plain_form
from attnviz.notation.axes import Axis
from attnviz.notation.rich import plain, rich, token
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    facts,
    name_of,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row, Rows
from attnviz.tables.purpose import PurposeTables, chief_name

MINOR_KEYS = 2  # that are named on the plane, besides those of the two rivals
MOST_LINED_UP = 8  # rows; beside a longer embedding, a key's few bars would be too thin
ROLES = ("query", "key", "value")


class Purpose(LessonScene):
    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = t = PurposeTables(self.label, self.run)
        self.sentence = fig.Sentence(t.words, lit=t.rivals)
        self.meet_the_words()
        self.try_the_average()
        self.ask_and_match()
        if t.turning_matters:
            self.turn_the_query()
        self.hand_over_the_values()
        self.read_the_query_matrix()
        self.name_the_head()

    def meet_the_words(self) -> None:
        t, passage = self.t, self.run.passage
        cast = [*(i for i in t.rivals if i != t.follow), t.follow]
        roles = {i: "focus" if i == t.follow else "positive" for i in cast}
        columns = [t.x.across(i).named(name_of(self.run, i)).but(role=roles[i]) for i in cast]
        chart, chiefs = fig.Chart(*columns, one_scale=True), [chief_name(t.x, i) for i in cast]
        drawn = len(passage.drawn_words) + len(passage.drawn_matrices[0])
        self.beat(
            "words",
            features=bool(passage.features),
            described=len(cast) == 3 and all(chiefs),
            idiomatic=all(plain(it).startswith(("a ", "an ", "alive")) for it in chiefs),
            one=columns[0].name,
            other=name_of(self.run, t.rivals[-1]),
            **dict(zip(("first", "second", "own"), [*chiefs, (), ()], strict=False)),
            **facts.origin(drawn, len(passage.embeddings) + len(ROLES)),
        )
        self.show(Column(self.sentence, Later(chart)), tempo=Tempo.QUICK)
        self.also(chart.panel(columns[-1])).cue("vector").also(chart.labels())
        for cue, column in zip(("one", "other"), columns[:-1], strict=False):
            self.cue(cue).also(chart.panel(column), tempo=Tempo.STEADY)
        if chiefs[-1]:
            chief = chart.labels(t.d_model.labels.index(chiefs[-1]))
            self.cue("own").also(fig.ring(chief, role="focus"), tempo=Tempo.QUICK)

    def try_the_average(self) -> None:
        t, below = self.t, Gathering(fig.Sentence(self.t.words))
        is_pronoun = plain_form(self.run.tokens[t.follow]) in PRONOUNS
        self.beat(
            "average",
            single=t.words.length == 1,
            few=t.words.length < 6 or t.follow in t.rivals,
            pronoun=is_pronoun,
            one=name_of(self.run, t.rivals[0]),
            other=name_of(self.run, t.rivals[-1]),
        )
        equal, itself = t.shares(strength=0), t.all_on_itself
        lines, lazy = below.lines(equal), below.note(self.label("equal"), -1, 1, role="weight")
        self.show(below.picture, below.gatherer, tempo=Tempo.STEADY).cue("average").also(
            lines, lazy
        )
        self.cue("mixed").also(below.parcels(equal, 0), tempo=Tempo.QUICK)
        self.vary(lambda way: below.parcels(equal, way), 0, 1, Tempo.SLOW)
        nearest = below.note(self.label("nearest"), -1, role="weight")
        tried: fig.Shown = [below.lines(equal, "muted"), Dimmed(lazy)]
        self.cue("alike").show(below.picture, below.gatherer, tried, below.lines(itself), nearest)
        self.cue("differ").also(below.note(self.label("differ"), 1), tempo=Tempo.STEADY)

    def ask_and_match(self) -> None:
        t = self.t
        title = self.label("plane", wide=t.d_k.length > 2, width=t.d_k.length)
        self.plane = plane = fig.Plane(t.d_k.labels, title=title, reach=[t.sweep])
        self.band = fig.Space(height=2 * FULL_DOT)
        self.question, self.new_question = self.question_at(0), self.question_at(1)
        keys = [self.key_of(i) for i in t.rivals]
        others = [i for i in t.k.flat.longest_rows if i not in t.rivals and t.k.values[i].any()]
        self.minor_keys = {i: [plane.vector(t.k, i, Stroke.NORMAL)] for i in others}
        for i in others[:MINOR_KEYS]:
            self.minor_keys[i].append(plane.name(t.k, i, size=Size.BODY))
        minor = [*self.minor_keys.values()]
        to_come = [self.searching(0), self.searching(1)]

        self.beat("query", **t.direction(t.q, t.follow))
        picture = Column(self.sentence, self.band, plane, gap=0)
        self.show(picture, Later(keys, to_come, self.question, self.new_question, minor))
        self.cue("arrow").also(self.searching(0)[0]).cue("asks").also(self.question)

        first, last = (t.direction(t.k, i) for i in (t.rivals[0], t.rivals[-1]))
        self.beat(
            "keys",
            named=bool(first["named"] and last["named"]) and len(t.rivals) > 1,
            one=name_of(self.run, t.rivals[0]),
            other=name_of(self.run, t.rivals[-1]),
            axis=first["axis"],
            other_axis=last["axis"],
        )
        self.cut_out_a_key()
        self.cue("one").show(
            picture,
            Later(keys, to_come, self.new_question),
            self.searching(0)[0],
            self.question,
            Dimmed(minor),
            tempo=Tempo.STEADY,
        )
        self.also(keys[0], tempo=Tempo.QUICK)
        if keys[1:]:
            self.cue("other").also(keys[1], tempo=Tempo.STEADY)

        self.beat("match", **t.contest()).cue("reaches").also(self.searching(0)[1])
        self.cue("shares").also(self.dots(0, strength=0), tempo=Tempo.QUICK)
        self.vary(lambda strength: self.dots(0, strength), 0, 1, Tempo.SLOW)

    def cut_out_a_key(self) -> None:
        """The best match's whole embedding, and beside it the few numbers that it advertises."""
        t, arrow = self.t, fig.Text("→", size=80)
        whole, key = self.bars_of(t.x, "whole"), self.bars_of(t.k, "its_key")
        picture = Row(whole, Later(arrow, key), shares=(7, 1, 7), gap=0.2)
        self.cue("whole").show(Column(self.sentence, picture), tempo=Tempo.STEADY)
        shared = [i for i, name in enumerate(t.d_model.labels) if name in t.d_k.labels]
        if shared:
            sliver = fig.ring(whole.labels(*shared), role="key")
            self.cue("sliver").also(sliver, tempo=Tempo.STEADY)
        self.cue("every").also(arrow, key, tempo=Tempo.STEADY)

    def bars_of(self, table: Table, name: str) -> fig.Chart:
        """The best match's row of a table, on a scale that its key and its value share."""
        t, word = self.t, self.t.rivals[0]
        column = table.across(word).named(self.label(name, of=name_of(self.run, word)))
        if table is t.v and t.d_v.length == t.d_model.length:
            column = column.but(rows=t.d_model)  # it is added to a word, so it has those features
        if table is t.x:
            column = column.but(role="positive")
        reach = [it.across(word) for it in (t.x, t.k, t.v)]
        rows = t.d_model.length if t.d_model.length <= MOST_LINED_UP else 0
        return fig.Chart(column.but(digits=False), reach=reach, room_for=rows)

    def turn_the_query(self) -> None:
        t, ending = self.t, self.ending_for_the_rival()
        self.beat("swing", **t.contest(1), clued=bool(ending), ending=token(ending, bold=True))
        self.cue("swing").also(without=self.question, tempo=Tempo.QUICK)
        self.vary(lambda turn: [self.searching(turn), self.dots(turn)], 0, 1)
        self.also(self.new_question, tempo=Tempo.STEADY)
        if ending:
            words = Axis.of_words([*self.run.tokens[:-1], ending], t.follow, t.rivals, False)
            changed = fig.Sentence(words, lit=[t.rivals[-1], words.length - 1])
            old_ending = self.minor_keys.get(words.length - 1)
            self.cue("puzzle").also(changed, without=[self.sentence, old_ending])

    def ending_for_the_rival(self) -> str:
        """The last word that would make the rival right, if the lesson opened on this sentence."""
        opening, stem = Opening.of(self.pronoun), self.run.tokens[:-1]
        is_same = [*map(plain_form, opening.stem)] == [*map(plain_form, stem)]
        winner = self.t.shares(1).longest_rows[0]
        ending = opening.endings.get(winner, "") if is_same else ""
        is_new = plain_form(ending) != plain_form(self.run.tokens[-1])
        is_asked = is_same and opening.follow == self.t.follow
        return ending if is_new and is_asked else ""

    def hand_over_the_values(self) -> None:
        t, below, news = self.t, Gathering(self.sentence, vectors=True), self.t.news()

        def values(way: float) -> fig.Part:
            return below.vectors(t.sent(way), t.v, t.shares(), way)

        self.beat("values", **t.contest(), **news)
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.cue("value").also(Dimmed(values(0)), values(0)).cue("hands").vary(values, 0, 1)
        if news["tells_more"]:
            key, value = self.bars_of(t.k, "its_key"), self.bars_of(t.v, "its_value")
            found, told = (fig.Text(self.label(it), size=44) for it in ("found", "told"))
            sides = Rows([key, Later(value)], [Later(found), Later(told)], gap=0.4)
            self.cue("why").show(Column(self.sentence, sides), tempo=Tempo.STEADY)
            self.cue("found").also(found, tempo=Tempo.STEADY)
            self.cue("more").also(value, tempo=Tempo.STEADY)
            news_row = t.d_model.labels.index(rich(news["news"]))
            ring = fig.ring(value.labels(news_row), role="value")
            self.cue("told").also(told, ring, tempo=Tempo.STEADY)

    def read_the_query_matrix(self) -> None:
        t, entry, withheld = self.t, self.t.chief_entry(), self.t.withheld()
        self.beat(
            "head",
            chosen=not self.run.passage.drawn_matrices[0],
            readable=entry is not None,
            feature=t.d_model.labels[entry[0]] if entry else (),
            axis=t.d_k.labels[entry[1]] if entry else (),
            withholds=withheld is not None,
            withheld=() if withheld is None else t.d_model.labels[withheld],
        )
        own = t.x.take(t.follow).bare.but(role="focus", short=True).named(self.label("vector"))
        matrix = t.w_q.but(short=True, show_shape=False)
        query = t.q.take(t.follow).but(short=True).bare.named(self.label("query"))
        self.show(Column(own, Row("×", matrix, "=", query), shares=(1, 2)))
        if entry:
            self.cue("entry").also(own.lit(0, entry[0]), matrix.lit(*entry), query.lit(0, entry[1]))

    def name_the_head(self) -> None:
        t = self.t
        vector = fig.Swatch(t.x.take(t.follow).named(self.label("vector")).but(role="focus"))
        matrices = [fig.Swatch(it.but(show_shape=False), size=48) for it in (t.w_q, t.w_k, t.w_v)]
        results = [
            fig.Swatch(table.take(t.follow).named(self.label(role)), size=Size.LARGE)
            for table, role in zip((t.q, t.k, t.v), ROLES, strict=True)
        ]
        notes = [fig.Text(self.label(f"{role}_is"), size=Size.BODY) for role in ROLES]
        left, right = fig.Space(width=2), fig.Space(width=2)
        name = fig.Text(self.label("name"), bold=True, lines=3)
        above, below = (
            [None, vector, None],
            (Column(*it, gap=0.1) for it in zip(results, notes, strict=True)),
        )
        picture = Row(left, Rows(above, matrices, [*below], gap=0.6), right)
        features = fig.Part(self.name_the_rows, matrices[0], left)
        self.cue("three").show(picture, Later(matrices[1:]), features, tempo=Tempo.STEADY)
        for role, matrix, result in zip(ROLES, matrices, results, strict=True):
            way = [fig.Part(down_to, vector, matrix), matrix, fig.arrow(matrix, result, role)]
            self.cue(role).also(InTurn(way), tempo=Tempo.STEADY)
        if (withheld := t.withheld()) is not None:
            row = matrices[-1].part(
                lambda it: [v for (i, _), v in it.dots.items() if i == withheld]
            )
            self.cue("withheld").also(fig.ring(row), tempo=Tempo.STEADY)
        self.cue("head").also(fig.ring(*matrices), fig.level_with(matrices[0], right, name))

    def name_the_rows(self, matrix: Swatch, margin: fig.Room) -> Drawable:
        """The feature that each row of the matrices stands for, if the rows are tall enough."""
        features = self.t.d_model.labels
        if not features or matrix.box.height / len(features) < 1.1 * Size.BODY * PX:
            return None
        beside = matrix.box._replace(left=margin.box.left, right=matrix.box.left - 0.45)
        rows = beside.rows(*[1] * len(features), gap=0)
        return [
            write(row, rich(name, token=True), size=Size.BODY, align="right")
            for row, name in zip(rows, features, strict=True)
        ]

    # The parts of the plane.

    def searching(self, turn: float) -> list[fig.Part]:
        """The query, and a dashed line that shows how far each rival's key reaches along it."""
        t, reaches = self.t, self.t.reaches(turn)
        query = fig.named(self.plane.vector(t.queries(turn), t.follow, Stroke.HEAVY), "query")
        feet = [] if reaches is None else [(i, reaches.values[i]) for i in t.rivals]

        def shadows(plane: Plane) -> Drawable:
            ends = [(plane.at(t.k.values[i]), plane.at(foot)) for i, foot in feet]
            discs = [shapes.disc(foot, "key") for _, foot in ends]
            for disc in discs:
                plane.keep_clear(Box.around(disc))
            return [[shapes.dashed(it, "key"), disc] for it, disc in zip(ends, discs, strict=True)]

        return [query, fig.Part(shadows, self.plane, reach=[foot for _, foot in feet])]

    def question_at(self, turn: float) -> fig.Part:
        t, queries = self.t, self.t.queries(turn)
        asks = self.label("question", **t.direction(queries, t.follow))
        if turn:  # its tip now lies among the keys' labels
            return self.plane.name_along(self.searching(turn)[0], asks, size=44, role="query")
        return self.plane.name(queries, t.follow, self.label("query_of"), size=48, note=asks)

    def key_of(self, word: int) -> list[fig.Part]:
        t = self.t
        name = self.label("key_of", of=name_of(self.run, word, "key"))
        answer = self.label("answer", **t.direction(t.k, word))
        return [self.plane.vector(t.k, word), self.plane.name(t.k, word, name, note=answer)]

    def dots(self, turn: float, strength: float = 1) -> fig.Part:
        return dots_under(self.sentence, self.band, self.t.shares(turn, strength))


def down_to(upper: Drawable, lower: Drawable) -> Drawable:
    """An arrow from the foot of one drawing to the top of another."""
    start, end = Box.around(upper), Box.around(lower)
    tail = start.centre + ((end.x - start.x) / 4, -start.height / 2 - 0.1, 0)
    return shapes.arrow(tail, end.centre + (0, end.height / 2 + 0.18, 0), "muted")
