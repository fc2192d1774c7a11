"""A real model writes: greedily, by rolling dice, and with the tail of unlikely tokens cut off."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from attnviz.illustrations.chance_strip import TAIL, ChanceStrip
from attnviz.illustrations.echo import ROLES, Echo
from attnviz.illustrations.story import SIZE, Story
from attnviz.illustrations.token_row import TokenChips
from attnviz.lesson.measured.inspection import Inspection, Method, Place
from attnviz.lesson.measured.token_text import spelt_out
from attnviz.stage import STAGE, Content, LessonScene, Tempo, arithmetic, keyed
from attnviz.stage import figures as fig
from attnviz.tables.prompt import quoted
from attnviz.tables.sampling import (
    Cut,
    as_prose,
    chances_along,
    chances_of,
    long_shots,
    mean_chances,
    middle_of,
    percentage,
    repeated_phrase,
    rolls_of,
    said_percentage,
    share_of,
    unlikely_word,
)

ECHOED, ECHO_LENGTH = 7, 36  # the most tokens of a repeated phrase that are shown, and characters
WRITING = 1.25 * Tempo.LONG  # a sampled text appears slowly enough to be read
RESTING = 0.5  # the share of a token's flight for which the pointer stays where it was picked
LOW_P, HIGH_P = 0.35, 0.97  # how far the cut of top-p is moved each way
STRIP = ChanceStrip()
count = arithmetic.count


def _pointed_at(stops: Sequence[float], done: float) -> float:
    """A value that rests at each token's stop while it leaves, and then moves to the next."""
    turns = [turn for i in range(len(stops)) for turn in (i, i + RESTING)]
    return float(np.interp(done, turns, np.repeat(stops, 2)))


class Sampling(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.sampling, self.prompt = self.inspection.sampling, as_prose(self.inspection.tokens)
        self.is_built_in = self.section("gpt").is_built_in
        self.place = self.sampling.open_place
        self.cut = Cut(self.place, self.sampling.k)
        self.choose_and_repeat()
        self.take_the_favourite()
        self.throw_twice()
        self.write_purely()
        self.find_the_tail()
        self.cut_the_tail()
        self.write_with_top_k()
        self.cover_a_share()
        self.write_with_top_p()

    def written(self, method: Method) -> list[str]:
        tokens = self.sampling.continuations[method].tokens
        return as_prose([*self.inspection.tokens, *tokens])[len(self.prompt) :]

    def gap(self, place: Place, picked: str = "", *, lines: int = 2, size: int = SIZE) -> Story:
        """The text up to a place, and then a blank or the token that is `picked` for it."""
        blank = " " * place.top[0].token.startswith(" ") + "____"
        given = [*self.prompt, *self.written("greedy")[: place.written]]
        story = Story.going_on(given, as_prose([picked or blank]), size, by_line=lines)
        return replace(story, roles={0: "ink" if picked else "weight"})

    def open_strip(self) -> fig.Shown:
        """The chances at the place where the model is least sure."""
        rest = STRIP.rest(self.cut.chances, self.label("rest"))
        return STRIP.ground(), STRIP.slices(self.cut.chances), rest

    def write_greedily(
        self, story: Story, places: Sequence[int], span: range, tempo: float
    ) -> None:
        """Write a `span` of a story, whose tokens are at `places` in the greedy continuation."""
        greedy = self.sampling.continuations["greedy"]
        chances = [greedy.probabilities[i] for i in places]
        origins = [STRIP.over(chance / 2) for chance in chances]

        def picture(done: float) -> fig.Shown:
            chance = _pointed_at(chances, done)
            name = quoted(greedy.tokens[places[min(len(places) - 1, int(done + RESTING / 2))]])
            return (
                story.draw(done, origins),
                STRIP.favourite(chance, name),
                STRIP.pointer(chance / 2),
            )

        foot = STRIP.foot(self.label("foot"))
        self.show(STRIP.ground(), foot, picture(span.start), tempo=Tempo.QUICK)
        self.vary(picture, span.start, span.stop, tempo)

    def choose_and_repeat(self) -> None:
        story = Story.going_on(self.prompt, self.written("greedy")[: max(1, self.place.written)])
        self.beat("loop", built_in=self.is_built_in)
        self.show(story.draw(0), STRIP.ground(), STRIP.slices(chances_of(self.inspection.next)))
        foot, places = STRIP.foot(self.label("foot")), range(story.length)
        self.cue("lay").also(foot, tempo=Tempo.STEADY)
        self.cue("choose").write_greedily(story, places, places, Tempo.LONG)
        self.show(self.gap(self.place).draw(), self.open_strip(), foot, tempo=Tempo.STEADY)

    def take_the_favourite(self) -> None:
        written = self.written("greedy")
        loop = repeated_phrase(self.sampling.continuations["greedy"])
        self.beat("greedy", loops=bool(loop))
        if not loop:
            story = Story.going_on(self.prompt, written)
            self.write_greedily(story, range(story.length), range(story.length), WRITING)
            return
        story = Story.repeating(written, loop)
        half, whole = len(story.lines[0]), story.length
        places = [i for phrase in loop for i in phrase[:half]]
        story = replace(story, roles={i: ROLES[i >= half] for i in range(whole)})
        self.write_greedily(story, places, range(half), Tempo.LONG)
        self.cue("repeat").write_greedily(story, places, range(half, whole), Tempo.SLOW)
        self.show_the_echo(loop)

    def show_the_echo(self, loop: list[range]) -> None:
        greedy = self.sampling.continuations["greedy"]
        tokens = [greedy.tokens[i] for i in loop[0][:ECHOED]]
        while len(tokens) > 1 and sum(len(spelt_out(it)) for it in tokens) > ECHO_LENGTH:
            tokens.pop()
        shown = [phrase[: len(tokens)] for phrase in loop]
        chances = [chances_along(greedy, phrase) for phrase in shown]
        means = mean_chances(greedy, shown)
        self.beat(
            "echo",
            likelier=means.figure(1).printed > means.figure(0).printed,
            first=percentage(means),
            second=percentage(means, 1),
        )
        names = self.label("once"), self.label("twice")
        echo = Echo(TokenChips(tokens, size=72), chances, names)
        self.show(echo, tempo=Tempo.STEADY).cue("rule").also(echo.arrows)

    def throw_twice(self) -> None:
        """Stop the pointer on the favourite, and then on a token that is much less likely."""
        likely, rare = self.place.top[0], unlikely_word(self.place)
        self.beat("dice", likely=quoted(likely.token), rare=quoted(rare.token)).clear_stage()
        strip = self.open_strip()
        self.show(self.gap(self.place).draw(), strip, STRIP.pointer(0.5), tempo=Tempo.STEADY)
        for cue, start, it in (("likely", 0.5, likely), ("rare", middle_of(likely), rare)):
            story, middle = self.gap(self.place, it.token), middle_of(it)
            self.cue(cue).vary(STRIP.pointer, start, middle, Tempo.STEADY)
            landed = STRIP.pointer(middle), STRIP.lit(it.total, it.probability)
            self.show(story.draw(0), strip, landed, tempo=Tempo.QUICK / 2)
            self.vary(partial(story.draw, origins=[STRIP.over(middle)]), 0, 1, Tempo.STEADY)

    def sampled(self, method: Method) -> Story:
        """The start of a continuation, with its long shots in colour."""
        story = Story.going_on(self.prompt, self.written(method))
        rare = long_shots(self.sampling.continuations[method], self.sampling.k)
        return replace(story, roles={i: TAIL for i in rare if i < story.length})

    def write_purely(self) -> None:
        story = self.sampled("pure")
        first = self.token_at("pure", min(story.roles, default=0), TAIL)
        self.beat("pure", built_in=self.is_built_in, none=not story.roles, rare=first)
        self.roll_for("pure", story)

    def write_with_top_k(self) -> None:
        """Pick out the token of the roll that gave pure sampling its first long shot."""
        story = self.sampled("top_k")
        rare = [i for i in self.sampled("pure").roles if i < story.length][:1]
        self.beat(
            "by_top_k",
            k=self.cut.kept,
            compared=bool(rare) and self.comes_after("sampling_pure"),
            before=self.token_at("pure", min(rare, default=0), TAIL),
            now=self.token_at("top_k", min(rare, default=0), "focus"),
        )
        self.roll_for("top_k", replace(story, roles=dict.fromkeys(rare, "focus")))

    def token_at(self, method: Method, place: int, role: str) -> Content:
        return quoted(self.sampling.continuations[method].tokens[place], role)

    def roll_for(self, method: Method, story: Story) -> None:
        """Stop the pointer at each of the real rolls, and write the token that it gave."""
        rolls = rolls_of(self.sampling, story.length)
        hits = [STRIP.hit(roll, story.roles.get(i)) for i, roll in enumerate(rolls)]

        def picture(done: float) -> fig.Shown:
            text = story.draw(done, [*map(STRIP.over, rolls)])
            return text, STRIP.pointer(_pointed_at(rolls, done)), hits[: int(np.ceil(done))]

        ends = STRIP.ends(self.label("likeliest"), self.label("least"))
        foot = STRIP.foot(self.label("foot"))
        self.show(STRIP.ground(), ends, foot, picture(0), tempo=Tempo.QUICK)
        self.vary(picture, 0, story.length, WRITING)

    def cut_facts(self) -> dict[str, Content]:
        cut = self.cut
        return {
            "k": cut.kept,
            "dropped": count(cut.dropped),
            "kept_share": percentage(cut.shares),
            "rest_share": percentage(cut.shares, 1),
            "tail_share": said_percentage(self.label, cut.shares, 1),
            "no_tail": not cut.dropped,
            "thin": all(it.probability < 0.01 for it in self.place.top[cut.kept :]),
        }

    def kept_part(self, stop: float) -> fig.Shown:
        """The tokens that top-k keeps, stretched to end at a share of the strip."""
        cut = self.cut
        return STRIP.ground(stop), STRIP.slices(cut.chances, count=cut.kept, zoom=stop / cut.total)

    def find_the_tail(self) -> None:
        cut, text = self.cut, self.gap(self.place).draw()
        self.beat("tail", **self.cut_facts())
        self.show(text, self.open_strip(), tempo=Tempo.STEADY)
        best = STRIP.span(cut.shares, 0, self.label("best"), "weight")
        tail = STRIP.tail(cut.total, self.label("others"))
        self.cue("tail").show(text, self.kept_part(cut.total), tail, best, tempo=Tempo.STEADY)
        if cut.dropped:
            share = STRIP.span(cut.shares, 1, self.label("share"), TAIL)
            self.cue("share").also(share, tempo=Tempo.STEADY)

    def cut_the_tail(self) -> None:
        cut = self.cut
        self.beat("top_k", **self.cut_facts())
        falling = partial(STRIP.tail, cut.total, self.label("others"))
        kept = self.gap(self.place).draw(), self.kept_part(cut.total)
        self.show(kept, falling(0), STRIP.cut(cut.total), tempo=Tempo.QUICK)
        self.vary(falling, 0, 1, Tempo.STEADY).also(
            without=STRIP.cut(cut.total), tempo=Tempo.QUICK / 2
        )
        self.cue("stretch").vary(self.kept_part, cut.total, 1, 0.75 * Tempo.LONG)
        self.cue("name").also(STRIP.foot(self.label("foot")), tempo=Tempo.STEADY)

    def cut_strip(self, strip: ChanceStrip, place: Place, kept: int) -> fig.Shown:
        """The text before a place, over a strip of which so many tokens are kept."""
        text = self.gap(place, lines=1, size=52).draw(top=strip.box.top + 0.9)
        cut = Cut(place, kept)
        words = self.label(
            "keeps", count=count(cut.kept), one=cut.kept == 1, share=percentage(cut.shares)
        )
        return (
            keyed(text, strip.name, "text"),
            strip.ground(),
            strip.slices(cut.chances, count=cut.kept),
            strip.tail(cut.total),
            strip.span(cut.shares, 0, words, "weight"),
        )

    def cover_a_share(self) -> None:
        sure, k, p = self.sampling.sure_place, self.sampling.k, self.sampling.p
        fewest, most = sure.kept_by_p, self.place.kept_by_p
        self.beat(
            "top_p",
            k=k,
            p=percentage(share_of(p)),
            most=count(most),
            fewest=count(fewest),
            same=most == fewest,
            one=fewest == 1,
            thousands=2000 <= most < 20000,
        )
        upper, lower = (
            ChanceStrip(half._replace(bottom=half.bottom + 0.82, top=half.top - 0.72), name)
            for half, name in zip(STAGE.rows(1, 1, gap=0.3), (STRIP.name, "sure"), strict=True)
        )

        def picture(above: int, below: int) -> fig.Shown:
            return self.cut_strip(upper, self.place, above), self.cut_strip(lower, sure, below)

        marks = [strip.tick(p, percentage(share_of(p))) for strip in (upper, lower)]
        self.show(upper.ground(), tempo=Tempo.QUICK).show(picture(k, k), tempo=Tempo.STEADY)
        self.cue("mark").also(marks, tempo=Tempo.STEADY)
        self.cue("open").show(picture(most, k), marks)
        self.cue("sure").show(picture(most, fewest), marks, tempo=Tempo.STEADY)

    def write_with_top_p(self) -> None:
        p, story = self.sampling.p, self.sampled("top_p")
        self.beat("by_top_p", p=percentage(share_of(p))).roll_for("top_p", story)

        def picture(share: float) -> fig.Shown:
            foot = STRIP.foot(self.label("verdict", share=percentage(share_of(share))))
            return STRIP.ground(), STRIP.tail(share), STRIP.cut(share), foot

        low, high = min(LOW_P, p / 2), max(HIGH_P, p)
        ends = STRIP.ends(self.label("likeliest"), "")
        self.cue("cut").show(story.draw(), ends, picture(p), tempo=Tempo.QUICK)
        self.vary(picture, p, low, Tempo.STEADY)
        self.cue("raise").vary(picture, low, high, Tempo.STEADY).vary(picture, high, p, Tempo.QUICK)
