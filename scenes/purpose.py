"""The whole mechanism once, with no arithmetic: why a word needs a query, keys and values."""

from functools import partial
from itertools import pairwise

from attnviz.illustrations.gathering import FULL_DOT, Gathering, dots_under, sentence_of
from attnviz.illustrations.profile import Profile
from attnviz.illustrations.search import Search
from attnviz.lesson.measured.opening_question import Opening
from attnviz.lesson.words import PRONOUNS, plain_form
from attnviz.notation.rich import plain, rich, token
from attnviz.stage import (
    Box,
    Drawable,
    Gap,
    Grid,
    LessonScene,
    Size,
    Table,
    Tempo,
    facts,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, Later, Row
from attnviz.tables.purpose import PurposeTables, chief_name

NARROWEST_NOTE = 1.8  # if one would be narrower, the three notes share the stage equally
TILT = 0.4  # of a whole turn: enough for both rivals to cast a shadow
ROLES = ("query", "key", "value")
BETWEEN = " " * 6  # keeps two matrices apart


class Purpose(LessonScene):
    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = t = PurposeTables(self.label, self.run)
        self.sentence = sentence_of(t)
        self.search = Search(t, self.label)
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
        chiefs = [chief_name(t.x, i) for i in cast]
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
            self.cue("own").also(own.band(chief), tempo=Tempo.QUICK)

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
        t, search = self.t, self.search
        self.band = fig.Space(height=2 * FULL_DOT)
        self.question, self.new_question = search.name_of_query(), search.new_question()
        keys = [[search.key(i), search.name_of_key(i)] for i in t.rivals]
        others, shadows = [search.other_keys(), search.name_of_other_keys()], search.shadows()
        self.keys: fig.Shown = [search.room_to_turn(), keys, others]
        self.turned: fig.Shown = [search.query(1), search.shadows(1), self.new_question]

        self.beat("query", **t.direction(t.q, t.follow))
        close = Search(t, self.label, "close")
        name = close.name_of_query()
        self.cue("arrow").show(Column(self.sentence, close.plane), close.query(), Later(name))
        self.cue("asks").also(name, tempo=Tempo.STEADY)

        first, last = (t.direction(t.k, i) for i in (t.rivals[0], t.rivals[-1]))
        self.beat(
            "keys",
            named=bool(first["named"] and last["named"]) and len(t.rivals) > 1,
            one=t.called(t.rivals[0]),
            other=t.called(t.rivals[-1]),
            axis=first["axis"],
            other_axis=last["axis"],
            shrunk=t.key_is_shrunk,
        )
        self.cut_out_a_key()
        to_come = Later(self.new_question, self.keys, shadows, self.turned)
        self.cue("one").show(
            self.picture(), search.query(), self.question, to_come, tempo=Tempo.STEADY
        )
        self.also(keys[0], tempo=Tempo.QUICK)
        if keys[1:]:
            self.cue("other").also(keys[1], tempo=Tempo.STEADY)

        tilt = TILT if shadows and t.turning_matters else 0
        self.beat("match", shadows=bool(shadows), tilted=bool(tilt), **t.contest())
        self.also(others, tempo=Tempo.STEADY)
        self.cue("reaches").also(
            shadows, without=self.question if tilt else None, tempo=Tempo.QUICK
        )
        if tilt:
            self.vary(lambda turn: [search.query(turn), search.shadows(turn)], 0, tilt, Tempo.SLOW)
        self.cue("shares").also(self.dots(tilt), tempo=Tempo.STEADY)
        if tilt:
            self.cue("back").vary(self.searching, tilt, 0, Tempo.SLOW)
            self.also(self.question, tempo=Tempo.QUICK)

    def picture(self) -> fig.Shown:
        return Column(self.sentence, self.band, self.search.plane, gap=0)

    def searching(self, turn: float) -> fig.Shown:
        """All that changes as the query turns."""
        return [self.search.query(turn), self.search.shadows(turn), self.dots(turn)]

    def cut_out_a_key(self) -> None:
        """The best match's whole embedding, and beside it the few numbers that it advertises."""
        t, arrow = self.t, fig.Text("→", size=80)
        whole, key = self.bars_of(t.x, "whole"), self.bars_of(t.k, "its_key")
        in_one_piece = fig.named(whole.part(lambda drawn: drawn), "whole word")
        self.cue("whole").show(Column(self.sentence, whole), in_one_piece, tempo=Tempo.STEADY)
        sliver = None
        shared = [i for i, name in enumerate(t.d_model.labels) if name in t.d_k.labels]
        if shared:
            sliver = fig.named(whole.band(*shared, role="key"), "sliver")
            self.cue("sliver").also(sliver, tempo=Tempo.STEADY)
        picture = Column(self.sentence, Row(whole, Later(arrow, key)))
        self.cue("every").show(picture, in_one_piece, sliver, tempo=Tempo.QUICK)
        self.also(arrow, key, tempo=Tempo.STEADY)

    def bars_of(self, table: Table, name: str, named: bool = True) -> Profile:
        """The best match's row of a table, on one scale with its embedding, key and value."""
        t, word = self.t, self.t.rivals[0]
        column = table.across(word).named(self.label(name, of=t.called(word)))
        if table is t.v and t.d_v.length == t.d_model.length:
            column = column.but(rows=t.d_model)  # it is added to a word, so it has those features
        if table is t.x:
            column = column.but(role=t.roles.get(word, "focus"))
        reach = [it.across(word) for it in (t.x, t.k, t.v)]
        return Profile(column.but(short=True), reach, named=named, digits=True)

    def turn_the_query(self) -> None:
        t, ending = self.t, self.t.ending_for_the_rival(Opening.of(self.pronoun))
        self.beat("swing", **t.contest(1), clued=bool(ending), ending=token(ending, bold=True))
        self.sentence = sentence_of(t, ending)
        picture = [
            self.picture(),
            self.searching(0),
            Later(self.question, self.new_question),
            self.keys,
        ]
        self.cue("ending").show(picture, Later(self.turned), tempo=Tempo.STEADY)
        self.cue("swing").vary(self.searching, 0, 1).also(self.new_question, tempo=Tempo.STEADY)
        self.sentence = sentence_of(t)

    def hand_over_the_values(self) -> None:
        t, below, news = self.t, Gathering(self.sentence), self.t.news()
        named = t.rivals if t.only_rivals_are_heard else []
        names = below.names({i: self.label("parcel", of=t.called(i)) for i in named})
        parcels = partial(below.parcels, t.shares())
        self.beat("values", **t.contest(), **news)
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.cue("value").also(parcels(0), names, tempo=Tempo.STEADY)
        self.cue("hands").vary(parcels, 0, 1, Tempo.SLOW)
        if news["tells_more"]:
            whole, key = self.bars_of(t.x, "whole"), self.bars_of(t.k, "its_key", named=False)
            value = self.bars_of(t.v, "its_value", named=False)
            if t.d_k.labels != t.d_model.labels[: t.d_k.length]:
                key = self.bars_of(t.k, "its_key")
            self.cue("why").show(Column(self.sentence, fig.Space()), tempo=Tempo.QUICK / 2)
            self.show(Column(self.sentence, Row(whole, key, value)), tempo=Tempo.STEADY)
            found = key.band(t.d_k.labels.index(rich(news["found_by"])))
            self.cue("found").also(found, tempo=Tempo.STEADY)
            row = t.d_model.labels.index(rich(news["news"]))
            self.cue("told").also(whole.band(row), value.band(row), without=found)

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
        self.cue("three").clear_stage().show(picture, tempo=Tempo.STEADY)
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

    def dots(self, turn: float) -> fig.Part:
        return dots_under(self.sentence, self.band, self.t.shares(turn))
