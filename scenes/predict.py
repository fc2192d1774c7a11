"""From the last vector to the next word: logits, probabilities, and the temperature of the pick."""

from collections.abc import Callable
from functools import cached_property

from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.guessing import Onward, Unfinished, bracketed, in_bars, laid_flat
from attnviz.illustrations.ranking import Dartboard, Ranking
from attnviz.illustrations.vectors import largest
from attnviz.illustrations.word_drops import WordDrops
from attnviz.lesson import Block
from attnviz.lesson.measured.capture import Capture
from attnviz.notation.arithmetic import per_cent
from attnviz.stage import (
    BlockScene,
    Content,
    Gap,
    Size,
    Table,
    Tempo,
    facts,
    rich,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.tables.predict import PredictTables, Shortlist, recorded_chances

COLD, PLAIN, HOT = 0.5, 1.0, 4.0
PICKS = 20


class Predict(BlockScene):
    def construct(self) -> None:
        self.numbers = PredictTables(self.block, self.tables)
        self.leader = front_of(self.numbers.chances())
        self.h = bracketed(self.numbers.final, self.label("final"))
        self.is_untied = self.block.model.unembeddings is not None
        self.map = GuessPlane(self)
        self.shadow = WordDrops(self.map.view, self.numbers.final, self.label("final"))
        self.take_the_last_vector()
        self.match_every_word()
        self.score_every_word()
        self.share_out()
        self.ask_a_real_model()
        self.pick_at_random()
        self.sweep_the_temperature()

    @cached_property
    def block(self) -> Block:
        """Whichever word the lesson follows, it is the last that predicts, in the last block."""
        block: Block = self.section("block")
        return block.but(follow=len(block.tokens) - 1, layer=len(block.layers) - 1)

    @cached_property
    def best(self) -> str:
        return self.block.vocabulary[self.block.next_word]

    def take_the_last_vector(self) -> None:
        t, last, is_pre = self.tables, self.block.follow, self.block.model.norm == "pre"
        width = t.d_model.length
        sizes: dict[str, Content] = {"width": width, "narrow": width == 1}
        centred = self.block.model.last_norm.centre
        self.beat("last", single=last == 0, pre=is_pre, centred=centred, **sizes)
        chart = self.block_map("next", every_word=True, without=("norm", "projection"))
        self.show(chart).cue("last").also(chart.vectors(t.output, 2))
        column = bracketed(t.output.across(last), self.word).but(role="focus")
        output, h = (in_bars(it, largest(column, self.h), numbered=True) for it in (column, self.h))
        norm = (output, Onward(self.label("through"), "focus")) if is_pre else None
        question = Onward(), fig.Text(self.label("blank"), size=160, role="weight")
        self.cue("norm").show(output if is_pre else h, tempo=Tempo.STEADY)
        self.show(norm, h, tempo=Tempo.STEADY)
        self.cue("how").show(h, question, tempo=Tempo.STEADY)

    def match_every_word(self) -> None:
        shadow, width = self.shadow, self.tables.d_model.length
        drops, count = InTurn(shadow.drops[::-1]), len(shadow.points)
        sizes: dict[str, Content] = {"wide": width > 2, "width": width, "count": count}
        self.beat("match", untied=self.is_untied, only=count == 1, **sizes)
        self.show(shadow.plane, InTurn(shadow.points), Later(shadow.arrow, drops))
        self.cue("ask").also(shadow.arrow, tempo=Tempo.STEADY).cue("along").also(drops)
        if len(self.map.view.regions()) > 1:
            self.shade_the_regions()

    def shade_the_regions(self) -> None:
        chart = self.map

        def steered(turns: float) -> fig.Part:
            return chart.pointing(chart.view.circling(turns))

        self.beat("regions", untied=self.is_untied).cue("shade").show(chart.plane, steered(0))
        self.cue("steer").vary(steered, 0, 1)

    def score_every_word(self) -> None:
        known, shown = len(self.block.vocabulary), self.numbers.words.length
        h, embedding, logit = self.numbers.first_product
        h = laid_flat(bracketed(h, self.label("final")))
        embedding = bracketed(embedding, self.numbers.words.name(0))
        logit = laid_flat(logit.named(self.label("logit")))
        best = token(self.numbers.choice.words[0], bold=True)
        counts: dict[str, Content] = {"all": known == shown, "known": known, "count": shown}
        self.beat("logits", untied=self.is_untied, best=best, **counts)
        self.cue("numbers").clear_stage()
        self.show(h, "×", embedding, self.numbers.sign, logit.empty, tempo=Tempo.STEADY)
        self.cue("dot").derive(logit, 0, 0, tempo=0.8 * Tempo.SLOW)
        self.cue("rest").clear_stage()
        self.show(self.ranked("logit", self.numbers.logits))

    def ranked(self, name: str, table: Table) -> fig.Shown:
        return Column(self.heading(name), Ranking(table))

    def heading(self, name: str) -> fig.Text:
        return fig.Text(self.label(name), size=56, bold=True)

    def left_out(self) -> fig.Text | None:
        """What the words that have no bar share between them, if there are any."""
        count = len(self.block.vocabulary) - self.numbers.words.length
        share = self.numbers.left_over.figure(0)
        outcome = {
            "one": count == 1,
            "slight": not (per_cent(share) if self.block.file else share).printed,
        }
        rest = self.label("rest", count=count, share=share, per_cent=per_cent(share), **outcome)
        return fig.Text(rest, size=Size.BODY) if count else None

    def share_out(self) -> None:
        chances, tokens = self.numbers.chances(), self.block.tokens
        top = chances.figure(0)
        outcome = {"only": len(self.block.vocabulary) == 1, "tie": self.leader is None}
        best, origin = token(self.best, "weight", bold=True), self.block.origin
        self.beat("softmax", best=best, top=top, per_cent=per_cent(top), **outcome, **origin)
        self.show(self.ranked("logit", self.numbers.logits), tempo=Tempo.QUICK)
        heading = self.heading("probability")
        self.cue("softmax").show(Column(Later(heading), Ranking(chances)))
        self.also(heading, tempo=Tempo.QUICK)
        ranking = Ranking(chances, lit=self.leader)
        sentence = Unfinished(tokens, "" if self.leader is None else self.best)
        self.cue("best").show(Column(sentence, ranking, self.left_out()))

    def ask_a_real_model(self) -> None:
        capture = self.block.passage.capture
        if not capture:
            ours = Ranking(self.numbers.chances(), lit=self.leader)
            title = fig.Text(self.label("ours"), size=56, bold=True)
            self.beat("real", unrecorded=True)
            self.show(Column(Unfinished(self.block.tokens), ours), ours.inset(title))
            return
        chances = recorded_chances(capture, self.label("others"))
        name, top = capture.model.split("/")[-1], chances.figure(0)
        tie = len(facts.leaders(chances.values[:-1, 0], chances.notation)) > 1
        values: dict[str, Content] = {
            "model": token("GPT-2" if name == "gpt2" else name),
            "prompt": token(capture.sentence),
            "gpt2": name == "gpt2",
            "best": rich(chances.rows.name(0), role="weight", bold=True),
            "top": top,
            "per_cent": per_cent(top),
            "mostly": facts.mostly(top.value, chances.notation),
        }
        self.beat("real", unrecorded=False, tie=tie, **values)
        sentence = trailing_off(capture.sentence)
        ranking = Ranking(chances, lit=None if tie else 0, top=chances.values.max(), lumped=True)
        self.show(sentence).cue("real")
        self.show(Column(sentence, ranking), Later(ranking.bars), tempo=Tempo.QUICK)
        self.also(ranking.bars)
        favourite = ranking.part(lambda drawn: [drawn.labels[0], drawn.entries[0]])
        self.cue("best").also(fig.ring(favourite))

    @cached_property
    def capture(self) -> Capture | None:
        """A real model's guess, to pick from in place of a small model's, which is too certain."""
        capture = self.block.passage.capture
        return capture if capture and capture.next and not self.block.file else None

    @cached_property
    def choice(self) -> Shortlist:
        return Shortlist.recorded(self.capture) if self.capture else self.numbers.choice

    def board(self, temperature: float, *, aimed: bool = False) -> Dartboard:
        darts = self.choice.darts(temperature, PICKS, aimed=aimed)
        best = token(self.choice.words[0], "weight")
        tally = self.label("always" if aimed else "picks", count=PICKS, wins=darts.wins, best=best)
        return Dartboard(self.choice.chances(temperature), darts, tally)

    def pick_at_random(self) -> None:
        capture, kept = self.capture, len(self.choice.words)
        sentence = trailing_off(capture.sentence) if capture else Unfinished(self.block.tokens)
        unrecorded = not self.block.passage.capture
        self.beat("pick", unrecorded=unrecorded, borrowed=bool(capture), kept=kept)
        note = fig.Text(self.label("narrowed"), size=40) if capture else None
        self.show(Column(sentence, Dartboard(self.choice.chances(PLAIN)), note))
        for cue, aimed in (("always", True), ("picks", False)):
            self.cue(cue).show(Column(sentence, self.board(PLAIN, aimed=aimed), note))

    def sweep_the_temperature(self) -> None:
        slider = fig.Slider(self.label("temperature_t"), (0, HOT))
        formula, choice = fig.Formula(self.label("formula"), size=Size.LARGE), self.choice
        top = Row(slider, formula, shares=(3, 2), gap=Gap.WIDE * 1.5)

        def at(temperature: float, *, later: bool = False) -> fig.Shown:
            picture = Column(top, self.board(temperature), gap=Gap.WIDE)
            return [picture, slider.knob(temperature), Later(formula) if later else None]

        self.beat("cold", level=choice.is_level).show(at(PLAIN, later=True))
        self.cue("divide").show(at(PLAIN)).cue("down").vary(at, PLAIN, COLD, Tempo.SLOW)
        self.beat("hot", level=choice.is_level).vary(at, COLD, HOT)
        self.tell_it_from_sharpness(at)

    def tell_it_from_sharpness(self, at_temperature: Callable[[float], fig.Shown]) -> None:
        numbers, own = self.numbers, self.block.passage.sharpness
        other = 0 if own else 1
        (_, old), (after, new) = (numbers.contest(it, other) for it in (own, other))
        flips = new not in (None, old)
        best = rich(after.rows.name(new or 0), role="weight", bold=True)
        so_far = facts.sharpening(own)["sharpness"]
        outcome = {"flips": flips, "even": not other, "borrowed": bool(self.capture)}
        self.beat("apart", own=so_far, other=other, best=best, **outcome)
        read, written = (fig.Text(self.label(it), size=48, lines=2) for it in ("read", "written"))

        def picture(sharpness: float) -> fig.Shown:
            chances, leader = numbers.contest(sharpness, other)
            gaze = fig.Gaze(self.block.follow, numbers.attention(sharpness), digits=False)
            rows = (read, gaze), (written, Ranking(chances, lit=leader))
            return Column((Row(it, shares=(1, 2.7)) for it in rows), shares=(1, 1.25))

        if self.comes_after("predict_hot"):
            self.vary(at_temperature, HOT, PLAIN, Tempo.SLOW)
        self.cue("sharpness").show(picture(own), tempo=Tempo.STEADY)
        self.cue("changes").vary(picture, own, other, Tempo.SLOW)


def trailing_off(sentence: str) -> fig.Text:
    return fig.Text([token(sentence), rich(" …", role="weight")], size=60, lines=2)


def front_of(chances: Table) -> int | None:
    """The place of the likeliest word, unless several tie."""
    first, *ties = facts.leaders(chances.values[:, 0], chances.notation)
    return None if ties else first
