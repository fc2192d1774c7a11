"""The whole route, its formula, two questions, and then the answer to the opening question."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.illustrations.looking import Looking
from attnviz.illustrations.path import Path, note_on
from attnviz.illustrations.web import Web
from attnviz.illustrations.word_move import WordMove
from attnviz.lesson.measured.opening_question import Opening
from attnviz.stage import (
    Content,
    Drawable,
    Gap,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Tempo,
    TokenRow,
    facts,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row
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
        self.path = path = Path(t, {name: self.label(name) for name in STAGES[2:]})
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
        path, names = self.path, ("queries", "ids", "values")
        *earlier, mix = (path.stage(name) for name in STAGES)
        words = [self.label(name) for name in names]
        question, *choices = path.question(self.label("question"), words)
        self.clear_stage().show(path, earlier, path.messages, tempo=Tempo.QUICK)
        self.cue("question").also(question, InTurn(choices), tempo=Tempo.STEADY)
        self.offer(dict(zip(names, choices, strict=True)), "values")

        self.beat("built_answer", **self.head)
        self.also(without=[question, choices], tempo=Tempo.QUICK)
        self.also(mix, tempo=Tempo.STEADY)
        self.cue("only").also(Dimmed(earlier[1:]), tempo=Tempo.STEADY)

    def ask_which_vector_is_idle(self) -> None:
        self.beat("looked_quiz", **self.head, **(pair := self.looker_and_other()))
        two, question = Looking(self.label), fig.Text(self.label("question"), size=52, lines=2)
        choices, unused = {role: two.choice(role) for role in ROLES}, two.unused
        self.clear_stage().show(
            Column(Later(question), two), two.arrows(0), unused, tempo=Tempo.STEADY
        )
        self.cue("question").also(question, InTurn(choices.values()), tempo=Tempo.STEADY)
        self.offer(choices, "query")

        self.beat("looked_answer", **self.head, **pair)
        for cue, role, start, stop in (("key", "query", 0, 1), ("value", "value", 1, 2)):
            self.cue(cue).vary(two.arrows, start, stop, Tempo.STEADY)
            self.also(two.borrowed(role, self.label(f"borrowed_{role}")), tempo=Tempo.QUICK)
        self.cue("idle").also(Dimmed(unused), two.idle(self.label("unused")), tempo=Tempo.STEADY)

    def looker_and_other(self) -> dict[str, Content]:
        """The words of the story, if the lesson has told it and they are two different words."""
        t, tokens = self.story, self.story.run.tokens
        return {
            "named": self.comes_after("purpose") and tokens[t.favourite] != tokens[t.follow],
            "one": token(tokens[t.follow], "focus"),
            "another": token(tokens[t.favourite], t.roles.get(t.favourite)),
        }

    def answer_the_opening(self) -> None:
        captured = CapturedAnswer(self.pronoun)
        is_told = self.comes_after("update_move") and captured.asks_about(self.story.run)
        moved = is_told and not self.story.movement()["unmoved"]
        ending = self.story.ending_for_the_rival(Opening.of(self.pronoun)) if moved else ""
        turning = self.story.turning()
        ending = ending if turning["glides"] else ""
        flip: dict[str, Content] = {
            "flips": bool(ending),
            "ending": token(ending, bold=True),
            "rival": turning["rival"],
            "both_kinds": self.comes_after("pronoun_blind") and captured.has_both_kinds,
        }
        self.beat("opening", moved=moved, **flip, **captured.facts)
        if moved:
            self.retell_the_story(ending)
            return
        gaze = fig.Gaze(captured.follow, captured.weights, digits=False)
        source = fig.Text(self.label("source"), size=Size.BODY, lines=2)
        self.show(Column(gaze, Later(source)), Later(gaze.arcs)).cue("asks").also(gaze.arcs, source)
        self.also(gaze.rings(captured.answers), gaze.parcels(0), tempo=Tempo.QUICK)
        self.vary(gaze.parcels, 0, 1)

    def retell_the_story(self, ending: str) -> None:
        """The picture of `update.move`. With the other `ending`, its query turns."""
        move = WordMove(self.story, self.label)
        pieces, names = move.pieces(), move.names_of_pieces()
        to_come = Later(pieces, move.word(1), names)
        self.clear_stage().show(move.picture(), move.word(0), to_come, tempo=Tempo.STEADY)
        self.cue("asks").also(move.query(), tempo=Tempo.STEADY)
        self.cue("offers").also(move.rivals(), keys := move.keys(), tempo=Tempo.STEADY)
        self.cue("match").also(move.keys(0), without=keys, tempo=Tempo.STEADY)
        self.also(move.weights(), tempo=Tempo.STEADY)
        self.cue("hands").also(pieces, names, tempo=Tempo.STEADY)
        self.cue("moves").also(without=names, tempo=Tempo.QUICK).vary(move.word, 0, 1, Tempo.SLOW)
        if ending:
            move.end_with(ending)
            picture = move.picture(), move.rivals(), move.turned(0)
            self.cue("ending").show(picture, tempo=Tempo.STEADY)
            self.cue("turn").vary(move.turned, 0, 1)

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
        self.clear_stage().show(web, web.own_arcs, tempo=Tempo.STEADY)
        self.cue("all").also(web.other_arcs)
        self.cue("name").vary(web.messages, 0, 1, Tempo.SLOW)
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
