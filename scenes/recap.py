"""The whole route, its formula, two questions, and then the answer to the opening question."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from attnviz.illustrations.path import Path, note_on
from attnviz.illustrations.web import Web
from attnviz.illustrations.word_move import WordMove
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Tempo,
    Text,
    TokenRow,
    facts,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row, Rows
from attnviz.stage.palette import tint
from attnviz.stage.widgets.swatch import dots_in
from attnviz.tables.purpose import PurposeTables
from attnviz.tables.recap import CapturedAnswer

STAGES = ("project", "score", "scale", "softmax", "mix")
STEPS = ("match", "calm", "weigh", "blend")  # of the formula
ROLES = ("query", "key", "value")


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
        self.clear_stage().show(path, tempo=Tempo.QUICK)
        for name, stage in zip(STAGES, stages, strict=True):
            self.cue(name).also(stage, tempo=Tempo.QUICK)
        self.cue("add").also(fig.ring(path.messages, role="focus"), tempo=Tempo.QUICK)

        sentence, above = fig.Sentence(t.words, size=90, spaced=True), fig.Space(height=1.2)
        heading = fig.Text(self.label("one_by_one"), size=52)
        self.cue("earlier").show(tempo=Tempo.QUICK)
        self.show(Column(heading, above, sentence), tempo=Tempo.QUICK)
        self.also(fig.Part(chain, sentence, above), tempo=Tempo.SLOW)
        self.cue("here").show(tempo=Tempo.QUICK).show(path, stages, tempo=Tempo.STEADY)

    def read_the_formula(self) -> None:
        self.beat("fold", **self.head)
        formula = fig.Formula(self.label("formula"), size=112)
        self.show(fig.Space(width=Gap.TIGHT), formula, fig.Space(width=Gap.TIGHT))  # for the notes
        for step in STEPS:
            self.cue(step).also(note_on(formula, step, self.label(step)), tempo=Tempo.QUICK)

    def ask_what_a_message_is_made_of(self) -> None:
        self.beat("built_quiz", **self.head)
        output = self.t.output.named(self.label("messages"))
        q, k, v, messages = (
            fig.Swatch(it.but(show_shape=False), size=52)
            for it in (self.t.q, self.t.k, self.t.v, output.but(role="ink"))
        )
        room = fig.Space(height=2.2)
        row = Row(q, k, v, fig.Space(width=0.8), messages, gap=1)
        hidden = Later(messages.part(lambda it: list(it.dots.values())))
        unknown = messages.part(lambda it: _question_mark(it.box))
        self.show(Column(row, room, shares=(3, 2)), hidden, unknown, tempo=Tempo.STEADY)
        self.cue("question").quiz(room, ("queries", "ids", "values"), "values")

        self.beat("built_answer", **self.head)
        start, end = (it.part(lambda drawn: drawn.brackets) for it in (v, messages))
        self.reveal(fig.arrow(start, end, role="value", width=Stroke.HEAVY))
        dots = messages.part(lambda it: InTurn(dots_in(it.box, output.but(role="value")).values()))
        self.also(dots, without=unknown, tempo=Tempo.QUICK)
        self.cue("only").also(Dimmed(q, k), tempo=Tempo.STEADY)

    def ask_which_vector_is_idle(self) -> None:
        self.beat("looked_quiz", **self.head, **(pair := self.looker_and_other()))
        self.show(tempo=Tempo.QUICK)
        names = [fig.Text(self.label(it), size=72, bold=True) for it in ("looker", "other")]
        mine, theirs = ({it: Plaque(self.label(f"name_{it}"), it) for it in ROLES} for _ in names)
        room, between = fig.Space(), fig.Space(width=2.6, height=0)
        rows: list[list[fig.Shown]] = [[mine[it], None, theirs[it]] for it in ROLES]
        rows.append([names[0], between, names[1]])
        self.show(
            Column(Rows(*rows, gap=0.25), room, shares=(2, 1), gap=Gap.NORMAL), tempo=Tempo.STEADY
        )
        self.cue("question").quiz(room, ROLES, "query")

        self.beat("looked_answer", **self.head, **pair)
        self.reveal()
        asking = fig.arrow(mine["query"], theirs["key"], "query", Stroke.BOLD)
        handing = fig.arrow(theirs["value"], names[0], "value", Stroke.BOLD)
        self.cue("key").also(asking, Dimmed(mine["key"], mine["value"]), tempo=Tempo.STEADY)
        self.cue("value").also(handing, tempo=Tempo.STEADY)
        self.cue("idle").also(Dimmed(theirs["query"]), fig.ring(theirs["query"]), tempo=Tempo.QUICK)

    def looker_and_other(self) -> dict[str, Content]:
        """The words of the story, if the lesson has told it and they are two different words."""
        t, tokens = self.story, self.story.run.tokens
        return {
            "named": self.comes_after("purpose") and tokens[t.favourite] != tokens[t.follow],
            "one": token(tokens[t.follow], "focus"),
            "another": token(tokens[t.favourite]),
        }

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
        move, width = WordMove(t, self.label), t.d_k.length
        plane = fig.Plane(t.d_k.labels, title=self.label("plane", wide=width > 2, width=width))
        query = [
            plane.vector(t.q, t.follow, Stroke.HEAVY),
            plane.name(t.q, t.follow, self.label("query_of"), size=52),
        ]
        keys = [plane.vector(t.k, i) for i in t.rivals]
        keys += [plane.vector(t.k, i, Stroke.THIN) for i in move.numbers.bystanders]
        keys += [plane.name(t.k, i, self.label("key_of", of=t.called(i)), size=52) for i in t.roles]
        picture = Column(move.sentence, move.band, plane, gap=0)
        close = WordMove(t, self.label, close_up=True)
        self.show(close.at_the_start(), tempo=Tempo.STEADY)
        self.cue("asks").show(picture, query, Later(keys), tempo=Tempo.STEADY)
        self.cue("offers").also(keys, tempo=Tempo.STEADY)
        self.cue("match").also(move.weights, tempo=Tempo.STEADY)
        names = move.names_of_values()
        self.cue("hands").show(
            move.at_the_start(move.weights, move.values(0), names), tempo=Tempo.STEADY
        )
        self.cue("shrunk").also(without=names, tempo=Tempo.QUICK)
        self.vary(move.values, 0, 1, Tempo.STEADY)
        self.cue("add").show(close.chain(), tempo=Tempo.STEADY)
        self.cue("moves").show(close.setting_off(), tempo=0.3)
        self.vary(close.journey.at, 0, 1, Tempo.SLOW).show(close.at_the_end(), tempo=Tempo.STEADY)

    def close(self) -> None:
        self.beat("sources", **self.head)
        is_told = self.comes_after("purpose")
        words = self.story.cast if is_told else self.t.words
        web = Web(replace(words, prefer=()), self.story.shares() if is_told else None)
        sources = {
            name: Column(
                fig.Text(self.label(f"{name}_title"), size=40, bold=True),
                fig.Text((self.label(f"{name}_authors"), ", ", self.label(name)), size=Size.BODY),
                gap=0,
            )
            for name in ("mechanism", "caution")
        }
        self.show(web, tempo=Tempo.STEADY).also(web.own_arcs)
        self.cue("all").also(web.other_arcs, tempo=Tempo.LONG)
        self.cue("name").vary(web.messages, 0, 1)
        picture = Column(web, Row(Later(sources.values()), gap=1.2))
        self.cue("mechanism").show(
            picture, [it.then(list) for it in (web.own_arcs, web.other_arcs)], tempo=Tempo.STEADY
        )
        self.cue("caution").also(InTurn(sources.values()), tempo=Tempo.STEADY)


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


@dataclass(frozen=True, eq=False)
class Plaque(fig.Figure[Drawable]):
    """A vector that has a name and a colour, but no numbers to give a quiz's answer away."""

    name: Content
    role: str

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(2.8, 0.8)

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(*self.extent(box))
        ground = shapes.tile(box, tint(self.role, 0.14), radius=10)
        return [ground, shapes.outline(box, self.role), write(box, self.name, size=52)]


def _question_mark(box: Box) -> Text:
    """As large as the box allows, but never too small to read."""
    size = max(Size.NOTE, min(120, box.width / PX, box.height / PX))
    return Text("?", size=size, bold=True).put(box.x, box.y)
