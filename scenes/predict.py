"""From the last vector to the next word: logits, probabilities, and the temperature of the pick."""

from functools import cached_property

from attnviz.illustrations.guessing import Onward, Strip, Unfinished, bracketed
from attnviz.illustrations.ranking import Picks, Ranking, Spread
from attnviz.lesson import Block
from attnviz.notation.arithmetic import per_cent
from attnviz.stage import (
    BlockScene,
    Content,
    Drawable,
    Gap,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    facts,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.tables.block import LONG
from attnviz.tables.predict import PredictTables, recorded_chances

WORKED = 5  # of the likeliest words, whose dot products are shown
SHADOWS = 3  # words on the plane that get a line to the arrow
COLD, PLAIN, HOT = 0.5, 1.0, 4.0
PICKS, FEW_PICKS = 20, 10


class Predict(BlockScene):
    def construct(self) -> None:
        self.numbers = PredictTables(self.block, self.tables)
        self.leader = front_of(self.numbers.chances())
        self.h = bracketed(self.numbers.final, self.label("final"))
        self.is_untied = self.block.model.unembeddings is not None
        self.take_the_last_vector()
        self.match_every_word()
        self.score_every_word()
        self.share_out()
        self.ask_a_real_model()
        self.pick_at_random()
        self.sweep_the_temperature()
        self.tell_it_from_sharpness()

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
        self.beat("last", single=last == 0, pre=is_pre, width=width, narrow=width == 1)
        chart = self.block_map("next", every_word=True, without=("norm", "projection"))
        self.show(chart).cue("last").also(chart.vectors(t.output, 2))
        column = bracketed(t.output.across(last), self.word).but(role="focus")
        output, h = (Strip(it) if width > LONG else it for it in (column, self.h))
        norm = (output, Onward(self.label("through"), "focus")) if is_pre else None
        question = Onward(), fig.Text(self.label("blank"), size=160, role="weight")
        self.cue("norm").show(norm, h, Later(question))
        self.cue("how").also(InTurn(question), tempo=Tempo.STEADY)

    def match_every_word(self) -> None:
        title = self.label("plane", shortened=self.numbers.is_shortened)
        (h, words), plane = self.numbers.side_view, fig.Plane(title=title)
        places = range(words.rows.length)
        arrow = [plane.vector(h, 0, Stroke.HEAVY)]
        arrow.append(plane.name(h, 0, self.label("final"), size=76, bold=True))
        drops = InTurn(shadow(plane, words, i) for i in reversed(places[:SHADOWS]))
        points = InTurn(
            [
                plane.point(words, i, 13, role="ink", glows=i < SHADOWS),
                plane.name(words, i, role="ink", size=50),
            ]
            for i in places
        )
        best = plane.point(words, 0, 18, role="weight", glows=True) if self.leader == 0 else None
        self.beat("match", untied=self.is_untied).show(
            plane, Later(arrow, points, drops, best), tempo=Tempo.STEADY
        )
        self.also(points, tempo=Tempo.LONG).cue("ask").also(arrow)
        self.cue("along").also(drops, tempo=Tempo.LONG).also(best, tempo=Tempo.STEADY)

    def score_every_word(self) -> None:
        known = len(self.block.vocabulary)
        rows = range(min(WORKED, known))
        logits = self.numbers.logits.take(rows).named(self.label("logit")).bare
        embeddings = self.numbers.embeddings.take(rows).but(rows=logits.rows)
        self.beat("logits", all=known <= WORKED, known=known, count=WORKED, untied=self.is_untied)
        self.show(embeddings, "·", self.h, "=", logits.empty)
        self.cue("dot").derive(logits, 0).cue("rest").also(
            embeddings, self.h, logits, without=self.line
        )
        self.cue("again").also(embeddings.lit(), tempo=Tempo.STEADY)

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
        names = [fig.Text(self.label(it), size=56, bold=True) for it in ("logit", "probability")]
        self.show(Column(names[0], Ranking(self.numbers.logits)))
        self.cue("softmax").show(Column(names[1], Ranking(chances)))
        ranking = Ranking(chances, lit=self.leader)
        sentence = Unfinished(tokens, "" if self.leader is None else self.best)
        dial = ranking.inset(fig.Chance(chances))
        self.cue("best").show(Column(sentence, ranking, self.left_out()), dial)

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
            "gpt2": name == "gpt2",
            "best": rich(chances.rows.name(0), role="weight", bold=True),
            "top": top,
            "per_cent": per_cent(top),
            "mostly": facts.mostly(top.value, chances.notation),
        }
        self.beat("real", unrecorded=False, tie=tie, **values)
        sentence = fig.Text([token(capture.sentence), rich(" …", role="weight")], size=60, lines=2)
        ranking = Ranking(chances, lit=None if tie else 0, top=chances.values.max(), lumped=True)
        self.show(Column(sentence, ranking), Later(ranking.bars))
        self.cue("real").also(ranking.bars, tempo=Tempo.LONG)

    def picks(self, temperature: float, count: int) -> Picks:
        heading = self.label("picks", count=count)
        return Picks(self.numbers.picks(temperature, count), self.best, heading)

    def pick_at_random(self) -> None:
        ranking = Ranking(self.numbers.chances(), lit=self.leader)
        self.beat("pick", unrecorded=not self.block.passage.capture)
        self.show(Column(Unfinished(self.block.tokens), ranking))
        always = ranking.inset(Picks([self.best] * PICKS, self.best, self.label("always")))
        self.cue("always").also(always, tempo=Tempo.LONG)
        self.cue("picks").also(without=always, tempo=Tempo.QUICK)
        self.also(ranking.inset(self.picks(PLAIN, PICKS)), tempo=Tempo.LONG)

    def sweep_the_temperature(self) -> None:
        slider = fig.Slider(self.label("temperature_t"), (0, HOT))
        formula, numbers = fig.Formula(self.label("formula"), size=Size.LARGE), self.numbers
        top = Row(slider, formula, shares=(3, 2))

        def at(temperature: float, *, later: bool = False) -> fig.Shown:
            ranking = Ranking(numbers.chances(temperature), lit=self.leader)
            gaps = Spread(
                numbers.divided(temperature), numbers.divided(COLD), self.label("divided")
            )
            parts = slider.knob(temperature), ranking.inset(self.picks(temperature, FEW_PICKS))
            unseen = Later(formula, gaps) if later else None
            return [Column(top, gaps, ranking, gap=Gap.TIGHT), parts, unseen]

        level = facts.is_level(self.block.logits[-1])
        self.beat("cold", level=level).show(at(PLAIN, later=True))
        self.cue("divide").show(at(PLAIN)).cue("down").vary(at, PLAIN, COLD)
        self.beat("hot", level=level).vary(at, COLD, HOT, 1.5 * Tempo.LONG)

    def tell_it_from_sharpness(self) -> None:
        numbers, own = self.numbers, self.block.passage.sharpness
        other = 0 if own else 1
        old, new = (front_of(numbers.chances(PLAIN, it)) for it in (own, other))
        flips = new not in (None, old) and numbers.favourite(other) == new
        best = rich(numbers.words.name(new or 0), role="weight", bold=True)
        so_far = facts.sharpening(own)["sharpness"]
        self.beat("apart", flips=flips, even=not other, own=so_far, other=other, best=best)
        temperature = fig.Slider(self.label("temperature"), (0, HOT))
        sharpness = fig.Slider(self.label("sharpness"), (0, max(2, own)))
        read, written = (fig.Text(self.label(it), size=40, lines=2) for it in ("read", "written"))
        inside, after = Column(read, sharpness), Column(written, temperature)

        def picture(heat: float, sharp: float, turning: fig.Slider) -> fig.Shown:
            chances = numbers.chances(heat, sharp)
            gaze = fig.Gaze(self.block.follow, numbers.attention(sharp), digits=False)
            ranking = Ranking(chances, lit=front_of(chances))
            rows = Row(inside, gaze, shares=(1, 2.7)), Row(after, ranking, shares=(1, 2.7))
            knobs = sharpness.knob(sharp), temperature.knob(heat)
            return [Column(rows, shares=(1, 1.25)), knobs, fig.ring(turning)]

        self.show(picture(HOT, own, temperature))
        self.vary(lambda heat: picture(heat, own, temperature), HOT, PLAIN)
        self.cue("sharpness").show(picture(PLAIN, own, sharpness), tempo=Tempo.STEADY)
        self.cue("changes").vary(lambda sharp: picture(PLAIN, sharp, sharpness), own, other)


def shadow(plane: fig.Plane, words: Table, row: int) -> fig.Part:
    """A dashed line from a word to the level axis, and a dot that marks how far it reaches."""
    point = words.values[row]

    def draw(drawn: Plane) -> Drawable:
        line = shapes.dashed([drawn.at(point), drawn.at((point[0], 0))], "focus")
        drawn.reserve(line)
        return [line, drawn.dot((point[0], 0), "focus")]

    return plane.part(draw)


def front_of(chances: Table) -> int | None:
    """The place of the likeliest word, unless several tie."""
    first, *ties = facts.leaders(chances.values[:, 0], chances.notation)
    return None if ties else first
