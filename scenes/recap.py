"""The whole route, its formula, two questions, and then the answer to the opening question."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.illustrations.gathering import Gathering
from attnviz.illustrations.move import Move
from attnviz.illustrations.path import Path, note_on
from attnviz.illustrations.web import Web
from attnviz.stage import (
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    Grid,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    TokenRow,
    facts,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row, Rows
from attnviz.tables.purpose import PurposeTables
from attnviz.tables.recap import CapturedAnswer

STAGES = ("project", "score", "scale", "softmax", "mix")
STEPS = ("match", "calm", "weigh", "blend")  # of the formula
ROLES = ("query", "key", "value")
BETWEEN = " " * 8


class Recap(LessonScene):
    def construct(self) -> None:
        passage = self.walkthrough.passage
        self.t = RunTables(self.label, self.walkthrough, numbered=False)
        self.head = {"masked": passage.causal, **facts.sharpening(passage.sharpness)}
        self.walk_the_path()
        self.read_the_formula()
        self.ask_what_a_message_is_made_of()
        self.ask_which_vector_is_idle()
        self.answer_the_opening()
        self.close()

    @cached_property
    def story(self) -> PurposeTables:
        """The sentence on which `purpose` and `update` explain attention."""
        return PurposeTables(self.label, self.section("purpose"))

    def walk_the_path(self) -> None:
        t = self.t
        self.beat("path", fits=t.head.d_v == t.d_model.length, **self.head)
        path = Path(t, {name: self.label(name) for name in STAGES[2:]})
        stages = [path.stage(name) for name in STAGES]
        self.show(path, tempo=Tempo.STEADY)
        for name, stage in zip(STAGES, stages, strict=True):
            self.cue(name).also(stage, tempo=Tempo.QUICK)
        self.cue("add").also(fig.ring(path.messages, role="focus"), tempo=Tempo.QUICK)

        sentence, above = fig.Sentence(t.words, size=90, spaced=True), fig.Space(height=1.2)
        heading = fig.Text(self.label("one_by_one"), size=52)
        self.cue("earlier").show(Column(heading, above, sentence), tempo=Tempo.STEADY)
        self.also(fig.Part(chain, sentence, above), tempo=Tempo.SLOW)
        self.cue("here").show(path, stages)

    def read_the_formula(self) -> None:
        self.beat("fold", **self.head)
        formula = fig.Formula(self.label("formula"), size=112)
        self.show(fig.Space(width=Gap.TIGHT), formula, fig.Space(width=Gap.TIGHT))  # for the notes
        for step in STEPS:
            self.cue(step).also(note_on(formula, step, self.label(step)), tempo=Tempo.QUICK)

    def ask_what_a_message_is_made_of(self) -> None:
        self.beat("built_quiz", **self.head)
        # The value colour would give the answer away.
        output = self.t.output.named(rich(self.label("messages"), role="ink"))
        q, k, v, messages = (
            fig.Swatch(it.but(show_shape=False), size=52)
            for it in (self.t.q, self.t.k, self.t.v, output)
        )
        room = fig.Space(height=2.2)
        self.show(
            Column(Row(q, k, v, fig.Space(width=0.8), messages, gap=1), room, shares=(3, 2)),
            tempo=Tempo.STEADY,
        )
        self.cue("question").quiz(room, ("queries", "ids", "values"), "values")

        self.beat("built_answer", **self.head)
        start, end = (it.part(lambda drawn: drawn.brackets) for it in (v, messages))
        self.reveal(fig.arrow(start, end, role="value", width=Stroke.HEAVY))
        self.cue("only").also(Dimmed(q, k), tempo=Tempo.STEADY)

    def ask_which_vector_is_idle(self) -> None:
        self.beat("looked_quiz", **self.head, **(pair := self.looker_and_other()))
        t = self.story if pair["named"] else self.t
        mine = self.vectors_of(t, t.words.followed or 0, "looker")
        theirs = self.vectors_of(t, t.favourite, "other")
        room = fig.Space()
        rows: list[list[fig.Shown]] = [[mine[role], BETWEEN, theirs[role]] for role in ROLES]
        self.show(Column(Rows(*rows), room, shares=(5, 3), gap=Gap.TIGHT))
        self.cue("question").quiz(room, ROLES, "query")

        self.beat("looked_answer", **self.head, **pair)
        self.reveal()
        self.cue("key").also(fig.Part(match, mine["query"], theirs["key"]), tempo=Tempo.STEADY)
        self.cue("value").also(
            fig.Part(hand_over, theirs["value"], mine["value"]), tempo=Tempo.STEADY
        )
        idle = fig.ring(theirs["query"], role="query")
        self.cue("idle").also(idle, tempo=Tempo.QUICK)

    def looker_and_other(self) -> dict[str, Content]:
        """The words of the story, if the lesson has told it and they are two different words."""
        t, tokens = self.story, self.story.run.tokens
        return {
            "named": self.comes_after("purpose") and tokens[t.favourite] != tokens[t.follow],
            "one": token(tokens[t.follow], "focus"),
            "another": token(tokens[t.favourite]),
        }

    def vectors_of(self, t: RunTables, word: int, name: str) -> dict[str, Table]:
        """A word's query, key and value as rows of dots. The word is written under the last."""
        rows = {}
        for table in (t.q, t.k, t.v):
            label = self.label(f"name_{table.role}")
            rows[table.role] = (
                table.take(word).as_dots.named().but(rows=Axis(1, [label]), column_labels=False)
            )
        rows["value"] = (
            rows["value"].named(rich(self.label(name), role="ink")).but(title_below=True)
        )
        return rows

    def answer_the_opening(self) -> None:
        captured = CapturedAnswer(self.pronoun)
        is_told = self.comes_after("update_move") and captured.asks_about(self.story.run)
        moved = is_told and not self.story.movement()["unmoved"]
        self.beat("opening", moved=moved, **captured.facts)
        if moved:
            self.retell_the_story()
            return
        gaze = fig.Gaze(captured.follow, captured.weights, digits=False)
        source = fig.Text(self.label("source"), size=Size.BODY, lines=2)
        self.show(Column(gaze, Later(source)), Later(gaze.arcs)).cue("asks").also(gaze.arcs, source)
        self.also(gaze.rings(captured.answers), gaze.parcels(0), tempo=Tempo.QUICK)
        self.vary(gaze.parcels, 0, 1)

    def retell_the_story(self) -> None:
        t = self.story
        title = self.label("plane", wide=t.d_model.length > 2, width=t.d_model.length)
        move = Move(t, title, self.label("gathered"), close=True)
        below, weights = Gathering(move.sentence), t.shares()
        self.show(below.picture, below.gatherer)
        self.cue("asks").also(below.note(self.label("asking"), -1, 1, "query"), tempo=Tempo.QUICK)
        self.cue("offers").also(below.lines(weights, "key"), tempo=Tempo.STEADY)
        self.cue("hands").also(below.parcels(weights, 0), tempo=Tempo.QUICK)
        self.vary(lambda way: below.parcels(weights, way), 0, 1, Tempo.SLOW)
        to_come = Later(move.after, move.message, move.trace)
        self.cue("add").show(move.picture, to_come, move.before, move.words, tempo=Tempo.STEADY)
        self.also(move.message, tempo=Tempo.STEADY)
        self.cue("moves").also(move.after, move.trace, without=move.before)

    def close(self) -> None:
        self.beat("sources", **self.head)
        words = self.story.words if self.comes_after("purpose") else self.t.words
        web = Web(replace(words, prefer=()))
        sources = {
            name: Column(
                fig.Text(self.label(f"{name}_title"), size=40, bold=True),
                fig.Text((self.label(f"{name}_authors"), ", ", self.label(name)), size=Size.BODY),
                gap=0,
            )
            for name in ("mechanism", "caution")
        }
        self.show(Column(web, Row(Later(sources.values()), gap=1.2)), tempo=Tempo.STEADY)
        self.also(web.own_arcs, web.other_arcs)
        for name, source in sources.items():
            self.cue(name).also(source, tempo=Tempo.STEADY)


def chain(row: TokenRow, above: fig.Room) -> Drawable:
    """A step over each word, which is reached only through the step before it."""
    steps, places = InTurn(), list(row.boxes.values())
    spots = [np.array([place.x, above.box.y, 0]) for place in places]
    for i, (place, spot) in enumerate(zip(places, spots, strict=True)):
        way = np.sign(spot - spots[i - 1]) * Gap.NORMAL
        link = shapes.arrow(spots[i - 1] + way, spot - way, "ink", Stroke.BOLD) if i else None
        rise = shapes.line((place.x, place.top), spot[:2], "faint", Stroke.THIN)
        steps.append([link, rise, shapes.disc(spot, "ink", 24)])
    return steps


def match(query: Grid, key: Grid) -> Drawable:
    """An arrow from one word's query to the other's key."""
    start = np.array([query.box.right + Gap.NORMAL, query.box.y, 0])
    end = np.array([Box.around(key).left - Gap.TIGHT, key.box.y, 0])
    return shapes.arrow(start, end, "query", Stroke.BOLD)


def hand_over(value: Grid, receiver: Grid) -> Drawable:
    """An arrow from one word's value to the name of the other, which is under its own value."""
    name = Box.around(receiver.title or receiver.cells.values())
    start = np.array([Box.around(value).left - Gap.TIGHT, value.box.y, 0])
    end = np.array([name.right + Gap.NORMAL, name.y, 0])
    return shapes.arrow(start, end, "value", Stroke.BOLD)
