"""The puzzle of the third lecture: a real model finishes a text, and we ask how it knew."""

from dataclasses import replace

from attnviz.illustrations.asking import Inside, ModelStack, PromptText, Tally, visible
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import Inspection, Variation
from attnviz.stage import Gap, LessonScene, Tempo, arithmetic, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.prompt import (
    PromptTables,
    answer_role,
    is_fetched,
    prompt_facts,
    said_in_per_cent,
)

AHEAD = {"tokens", "induction", "loss"}  # the chapters that the route promises
WAITING = 240  # the size of the question mark that stands where the guesses will come out


class Prompt(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.numbers = PromptTables(self.label, self.inspection)
        self.facts = prompt_facts(self.inspection)
        self.model = ModelStack(self.facts["name"], self.inspection.sizes.blocks)
        self.role = answer_role(self.inspection)
        self.tell_the_story()
        self.ask_the_model()
        if self.inspection.shortened:
            self.cut_off_the_start(self.inspection.shortened)
        if self.inspection.other:
            self.change_the_text(self.inspection.other)
        self.set_out_the_route()

    def prose(self, *, copy: bool = True, answered: bool = False, size: float = 78) -> PromptText:
        text, guess = self.inspection.prompt, self.inspection.answer.token * answered
        roles = {self.numbers.ending(text): LAST, self.numbers.copy(): COPIED if copy else "ink"}
        return PromptText(text, roles, guess=guess, guess_role=self.role, size=size)

    def asked(self, prose: PromptText, guesses: fig.Shown = None) -> fig.Shown:
        """The text goes into the model, and its guesses come out."""
        prose = replace(prose, guess_name=self.label("guessed"))
        waiting = Row(fig.Space(), fig.Text("?", size=WAITING, role="weight"), fig.Space(share=2))
        below = Row(
            self.model,
            guesses or waiting,
            shares=(1, 2),
            gap=Gap.TIGHT,
        )
        return Column(prose, below, shares=(1, 2.1), gap=Gap.TIGHT), self.model.fed_by(prose)

    def answered(self) -> fig.Shown:
        return self.asked(self.prose(answered=True), Tally(self.numbers.guesses, {0: self.role}))

    def tell_the_story(self) -> None:
        self.beat("story", **self.facts, text=token(visible(self.inspection.prompt)))
        self.show(self.prose(copy=False, size=104))
        if self.facts["quimble"]:
            self.cue("name").show(self.prose(size=104), tempo=Tempo.STEADY)

    def ask_the_model(self) -> None:
        chance, known = self.inspection.answer.probability, bool(self.facts["quimble"])
        said = said_in_per_cent(self.label, chance)
        self.beat("answer", **self.facts, chance=said, sure=chance >= 0.5)
        self.show(self.asked(self.prose(copy=known)))
        self.cue("says").show(self.answered())

    def cut_off_the_start(self, shortened: Variation) -> None:
        self.beat("puzzle", **self.facts, **self.numbers.shortened_facts(shortened))
        self.show(self.answered())
        prose = PromptText(shortened.prompt, {self.numbers.ending(shortened.prompt): LAST})
        guesses, answer = self.numbers.guesses_and_answer(shortened)
        tally = Tally(guesses, {answer: self.role})
        self.cue("cut").show(self.asked(self.prose()), tempo=Tempo.QUICK)
        self.show(self.asked(prose), tempo=Tempo.STEADY)
        self.cue("result").show(self.asked(prose, tally), tempo=Tempo.STEADY)

    def change_the_text(self, other: Variation) -> None:
        self.beat("other", **self.facts, **self.numbers.other_facts(other))
        self.show(self.asked(self.prose()), tempo=Tempo.STEADY)
        roles = {self.numbers.ending(other.prompt): LAST, self.numbers.change(other): COPIED}
        self.cue("change").show(self.asked(PromptText(other.prompt, roles)), tempo=Tempo.STEADY)
        role = COPIED if self.inspection.follows_the_change else "weight"
        prose = PromptText(other.prompt, roles, guess=other.next[0].token, guess_role=role)
        tally = Tally(self.numbers.guesses_after(other), {0: role})
        self.cue("says").show(self.asked(prose, tally))

    def set_out_the_route(self) -> None:
        sizes = self.inspection.sizes
        self.beat(
            "route",
            **self.facts,
            whole=self.chapters_ahead.keys() >= AHEAD,
            copies=is_fetched(self.inspection),
            count=arithmetic.count(sizes.parameters),
        )
        self.show(self.answered(), tempo=Tempo.STEADY)
        inside = Inside(self.label("numbers"), sizes.blocks)
        opened = Column(self.prose(answered=True, size=56), inside, shares=(1, 5), gap=Gap.TIGHT)
        self.cue("inside").show(opened, Later(inside.dots)).also(inside.dots)
