"""The whole mechanism once, with no arithmetic: why a word needs a query, keys and values."""

from functools import partial
from itertools import pairwise

from attnviz.illustrations.gathering import FULL_DOT, Gathering, dots_under
from attnviz.illustrations.profile import Profile
from attnviz.lesson.measured.opening_question import Opening
from attnviz.lesson.words import PRONOUNS, plain_form
from attnviz.notation.rich import plain, rich, token
from attnviz.stage import (
    Box,
    Drawable,
    Gap,
    Grid,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    TokenRow,
    facts,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, Later, Row, Rows
from attnviz.tables.purpose import PurposeTables, chief_name

NARROWEST_NOTE = 1.8  # if one would be narrower, the three notes share the stage equally
MINOR_KEYS = 2  # that are named on the plane, besides those of the two rivals
ROLES = ("query", "key", "value")
BETWEEN = " " * 6  # keeps two matrices apart


class Purpose(LessonScene):
    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = t = PurposeTables(self.label, self.run)
        self.sentence = fig.Sentence(t.cast, lit=t.rivals)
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
        columns = [
            t.x.across(i).named(t.called(i)).but(role=t.roles.get(i, "focus"), short=True)
            for i in cast
        ]
        *others, own = (Profile(it, columns, named=it is columns[0], digits=True) for it in columns)
        first, chiefs = [*others, own][0], [chief_name(t.x, i) for i in cast]
        drawn = len(passage.drawn_words) + len(passage.drawn_matrices[0])
        self.beat(
            "words",
            features=bool(passage.features),
            described=len(cast) == 3 and all(chiefs),
            idiomatic=all(plain(it).startswith(("a ", "an ", "alive")) for it in chiefs),
            one=columns[0].name,
            other=t.called(t.rivals[-1]),
            **dict(zip(("first", "second", "own"), [*chiefs, (), ()], strict=False)),
            **facts.origin(drawn, len(passage.embeddings) + len(ROLES)),
        )
        vectors = [it.vector for it in (*others, own)]
        alone = Profile(columns[-1], columns, named=True, digits=True)
        self.show(Column(self.sentence, alone), Later(alone.names), tempo=Tempo.STEADY)
        self.cue("vector").also(alone.names, tempo=Tempo.STEADY)
        side_by_side = Column(self.sentence, Row(others, own))
        self.cue("one").show(side_by_side, Later(vectors[:-1]), tempo=Tempo.QUICK)
        for number, vector in enumerate(vectors[:-1]):
            (self.cue("other") if number else self).also(vector, tempo=Tempo.STEADY)
        if chiefs[-1]:
            chief = t.d_model.labels.index(chiefs[-1])
            ring = fig.ring(first.entries(chief), own.entries(chief), role="focus")
            self.cue("own").also(ring, tempo=Tempo.QUICK)

    def try_the_average(self) -> None:
        t, below = self.t, Gathering(fig.Sentence(self.t.cast))
        is_pronoun = plain_form(self.run.tokens[t.follow]) in PRONOUNS
        self.beat(
            "average",
            single=t.words.length == 1,
            few=t.words.length < 6 or t.follow in t.rivals,
            pronoun=is_pronoun,
            one=t.called(t.rivals[0]),
            other=t.called(t.rivals[-1]),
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
        others = [i for i in t.k.flat.longest_rows if i not in t.rivals and t.has_a_clear_key(i)]
        minor = [plane.vector(t.k, i, Stroke.NORMAL) for i in others]
        minor += plane.names(t.k, others[:MINOR_KEYS], size=Size.BODY)
        to_come = [self.searching(0), self.searching(1)]

        self.beat("query", **t.direction(t.q, t.follow))
        picture = Column(self.sentence, self.band, plane, gap=0)
        close = fig.Plane(
            t.d_k.labels, title=title, reach=[t.q.take(t.follow) * 1.7, t.q.take(t.follow) * -0.15]
        )
        arrow = fig.named(close.vector(t.q, t.follow, Stroke.HEAVY), "query")
        asks = self.label("question", **t.direction(t.q, t.follow))
        name = close.name(t.q, t.follow, self.label("query_of"), size=60, note=asks)
        self.cue("arrow").show(Column(self.sentence, close), arrow, Later(name))
        self.cue("asks").also(name, tempo=Tempo.STEADY)

        first, last = (t.direction(t.k, i) for i in (t.rivals[0], t.rivals[-1]))
        self.beat(
            "keys",
            named=bool(first["named"] and last["named"]) and len(t.rivals) > 1,
            one=t.called(t.rivals[0]),
            other=t.called(t.rivals[-1]),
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
        in_one_piece = fig.named(whole.part(lambda drawn: drawn), "whole word")
        self.cue("whole").show(Column(self.sentence, whole), in_one_piece, tempo=Tempo.STEADY)
        sliver = None
        shared = [i for i, name in enumerate(t.d_model.labels) if name in t.d_k.labels]
        if shared:
            sliver = fig.named(fig.ring(whole.entries(*shared), role="key"), "sliver")
            self.cue("sliver").also(sliver, tempo=Tempo.STEADY)
        picture = Column(self.sentence, Row(whole, Later(arrow, key)))
        self.cue("every").show(picture, in_one_piece, sliver, tempo=Tempo.QUICK)
        self.also(arrow, key, tempo=Tempo.STEADY)

    def bars_of(self, table: Table, name: str) -> Profile:
        """The best match's row of a table, on a scale that its key and its value share."""
        t, word = self.t, self.t.rivals[0]
        column = table.across(word).named(self.label(name, of=t.called(word)))
        if table is t.v and t.d_v.length == t.d_model.length:
            column = column.but(rows=t.d_model)  # it is added to a word, so it has those features
        if table is t.x:
            column = column.but(role=t.roles.get(word, "focus"))
        return Profile(column, [it.across(word) for it in (t.x, t.k, t.v)], named=True)

    def turn_the_query(self) -> None:
        t, ending = self.t, self.ending_for_the_rival()
        self.beat("swing", **t.contest(1), clued=bool(ending), ending=token(ending, bold=True))
        self.cue("swing").also(without=self.question, tempo=Tempo.QUICK)
        self.vary(lambda turn: [self.searching(turn), self.dots(turn)], 0, 1)
        self.also(self.new_question, tempo=Tempo.STEADY)
        if ending:
            question = fig.Text(self.label("what_if"), size=48, lines=2)
            self.cue("puzzle").also(self.plane.note(question), tempo=Tempo.STEADY)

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
            return below.vectors(t.sent(way), t.v, way)

        def chief_value(way: float) -> fig.Part:
            """Only the best match's value is seen to travel, since several would pile up."""

            def pick(row: TokenRow, drawings: list[Drawable]) -> Drawable:
                senders = [i for i in row.shown if t.v.values[i].any()]
                return dict(zip(senders, drawings, strict=True)).get(t.favourite)

            return fig.Part(pick, self.sentence, values(way))

        self.beat("values", **t.contest(), **news)
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.cue("value").also(Dimmed(values(0)), chief_value(0), tempo=Tempo.STEADY)
        self.cue("hands").vary(chief_value, 0, 1, Tempo.SLOW)
        if news["tells_more"]:
            key, value = self.bars_of(t.k, "its_key"), self.bars_of(t.v, "its_value")
            found, told = (fig.Text(self.label(it), size=44) for it in ("found", "told"))
            sides = Rows([key, value], [Later(found), Later(told)], gap=0.4)
            self.cue("why").show(Column(self.sentence, sides), tempo=Tempo.STEADY)
            self.cue("found").also(found, tempo=Tempo.STEADY)
            news_row = t.d_model.labels.index(rich(news["news"]))
            ring = fig.ring(value.entries(news_row), role="value")
            self.cue("more").also(ring, tempo=Tempo.STEADY)
            self.cue("told").also(told, tempo=Tempo.STEADY)

    def read_the_query_matrix(self) -> None:
        t, entry = self.t, self.t.chief_entry()
        self.beat(
            "head",
            chosen=not self.run.passage.drawn_matrices[0],
            readable=entry is not None,
            feature=t.d_model.labels[entry[0]] if entry else (),
            axis=t.d_k.labels[entry[1]] if entry else (),
        )
        own = t.x.take(t.follow).bare.but(role="focus", short=True, column_labels=False)
        own = own.named(self.label("vector"))
        matrix = t.w_q.but(short=True, show_shape=False)
        query = t.q.take(t.follow).but(short=True).bare.named(self.label("query"))
        self.clear_stage().show(own, "×", matrix, "=", query, tempo=Tempo.STEADY)
        if entry:
            self.cue("entry").also(own.lit(0, entry[0]), matrix.lit(*entry), query.lit(0, entry[1]))

    def name_the_head(self) -> None:
        t = self.t
        matrices = [
            it.but(short=True, show_shape=False, column_labels=False)
            for it in (t.w_q, t.w_k.bare, t.w_v.bare)
        ]
        below, name = fig.Space(height=1.5), fig.Text(self.label("name"), size=Size.HUGE, bold=True)
        notes = [fig.Part(partial(self.note_under, role), below, *matrices) for role in ROLES]
        row = Row(matrices[0], BETWEEN, matrices[1], BETWEEN, matrices[2])
        picture = Column(Later(name), row, below, gap=Gap.TIGHT)
        self.cue("three").show(picture, tempo=Tempo.STEADY)
        for role, note in zip(ROLES, notes, strict=True):
            self.cue(role).also(note, tempo=Tempo.QUICK)
        self.cue("head").also(name, tempo=Tempo.STEADY)

    def note_under(self, role: str, below: fig.Room, *matrices: Grid) -> Drawable:
        """What a matrix makes, and what that is for."""
        room, xs = below.box, [it.box.x for it in matrices]
        apart = min(right - left for left, right in pairwise(xs)) - Gap.NORMAL
        widths = [min(apart, room.width - 2 * abs(x - room.x)) for x in xs]
        places = [Box.at(x, room.y, wide, room.height) for x, wide in zip(xs, widths, strict=True)]
        if min(widths) < NARROWEST_NOTE:
            places = room.columns(1, 1, 1)
        place = places[ROLES.index(role)]
        name, note = place.rows(2, 3, gap=0)
        return [
            write(name, self.label(role), size=56, role=role, bold=True),
            write(note, self.label(f"{role}_is"), size=Size.LARGE, lines=2),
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
        name = self.label("key_of", of=t.called(word))
        answer = self.label("answer", **t.direction(t.k, word))
        return [self.plane.vector(t.k, word), self.plane.name(t.k, word, name, note=answer)]

    def dots(self, turn: float, strength: float = 1) -> fig.Part:
        return dots_under(self.sentence, self.band, self.t.shares(turn, strength))
