"""How a model learns: it guesses every next token of a text, and pays for its surprise."""

from attnviz.illustrations.chance_scale import ChanceScale
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall
from attnviz.illustrations.surprise import COST, Rounds, cover, guess
from attnviz.illustrations.token_row import COPIED, TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.token_text import readable
from attnviz.stage import LessonScene, Tempo, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Later
from attnviz.tables.induction import InductionTables, is_induction
from attnviz.tables.loss import LossTables, cost_of
from attnviz.tables.sampling import percentage, said_percentage

from .loss_small_model import SmallModelStory

GAMES, ROUNDS = 2, 9  # how many guesses are played one by one, and how many all at once


class Loss(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables, self.end = LossTables(self.inspection), len(self.inspection.tokens)
        self.text = Excerpt.with_answer(self.inspection)
        self.scale = ChanceScale(self.text, self.tables)
        self.guessed = [i for i in self.text.slots if 0 < i < self.end]
        self.is_built_in = self.section("gpt").is_built_in
        self.has_found_heads = is_induction(self.inspection) and self.comes_after("induction")
        self.play_the_game()
        if self.guessed:
            self.guess_everywhere()
            self.mark_the_guesses()
        self.turn_chance_into_cost()
        if self.guessed:
            self.compare_two_tokens()
        self.go_on_to_the_answer()
        model = SmallModelStory(self)
        model.build()
        model.train()
        model.switch_off_the_first_head()

    def play_the_game(self) -> None:
        start = self.text.tokens[: GAMES + 1]
        text = Excerpt(start, {}, range(len(start)), above=200, below=100, size=140)
        self.beat("game", found=self.has_found_heads)
        if self.has_found_heads:
            heads = InductionTables(self.inspection)
            wall = HeadWall(heads.from_the_last, self.label("block"))
            self.show(wall, wall.arcs_to(heads.to)).cue("text").clear_stage()
        self.show(TokenChips(self.inspection.tokens, size=84), tempo=Tempo.STEADY).cue("cover")
        places = range(1, min(len(start), max(2, self.end)))
        for place in places:
            unseen = text.row.chip(*range(place, len(text.row.tokens)))
            favourite = token(readable(self.inspection.favourites[place - 1].token))
            said, hidden = (
                guess(text, place, self.label("guess", token=favourite)),
                cover(text, place),
            )
            self.show(text.row, Later(unseen), hidden, tempo=Tempo.STEADY)
            if place == 1:
                self.cue("guess")
            self.also(said, tempo=Tempo.STEADY)
            if place == 1:
                self.cue("look")
            if place < places[-1]:
                self.also(text.chip(place), without=hidden, tempo=Tempo.STEADY)

    def guess_everywhere(self) -> None:
        tokens = self.inspection.tokens[: ROUNDS + 1]
        while len(Excerpt(tokens, {}).slots) < len(tokens):
            tokens = tokens[:-1]
        rounds = Rounds(self.inspection.tokens[: max(2, len(tokens))])
        self.beat("all").show(Later(rounds), tempo=Tempo.QUICK).also(rounds.lines, tempo=Tempo.LONG)
        self.cue("once").also(rounds.covers, tempo=Tempo.STEADY)

    def chances(self, stretch: float) -> fig.Shown:
        return self.scale.rungs(stretch), self.scale.dots(self.guessed, stretch)

    def mark_the_guesses(self) -> None:
        scale, chances = self.scale, self.tables.chances
        best = max(self.guessed, key=lambda i: chances.values[i, 0])
        self.beat(
            "chance",
            best=self.text.name(best),
            share=said_percentage(self.label, chances, best),
            tiny=self.tables.are_mostly_tiny(self.guessed),
        )
        self.show(scale, Later(scale.chip(self.end)), scale.rungs(0), tempo=Tempo.STEADY)
        self.cue("dots").also(scale.dots(self.guessed, 0), scale.foot(self.label("heading")))
        reading = scale.ring(best), scale.reading(best, percentage(chances, best))
        self.cue("best").also(reading, tempo=Tempo.STEADY)

    def surprises(self, *more: fig.Shown) -> fig.Shown:
        scale = self.scale
        bars = scale.bars(self.guessed, COST)
        return scale, Later(scale.chip(self.end)), scale.rungs(1), bars, more

    def turn_chance_into_cost(self) -> None:
        scale, tenth = self.scale, cost_of(0.1)
        self.beat("surprise", tenth=tenth)
        self.show(scale, Later(scale.chip(self.end)), self.chances(0), tempo=Tempo.QUICK)
        self.vary(self.chances, 0, 1)
        formula = scale.foot(self.label("formula"))
        self.cue("drop").show(self.surprises()).cue("formula").also(formula, tempo=Tempo.STEADY)
        self.cue("tenth").also(scale.first_step(tenth), tempo=Tempo.STEADY)
        if self.guessed:
            named = scale.foot(self.label("average"))
            self.cue("average").show(self.surprises(named, scale.average()), tempo=Tempo.STEADY)

    def compare_two_tokens(self) -> None:
        t, scale, copied = self.tables, self.scale, self.inspection.copied
        cheap, *_, dear = sorted(self.guessed * 2, key=lambda i: t.cost(i).value)
        tokens = self.inspection.tokens
        dear = copied if copied and tokens[copied] != tokens[cheap] else dear
        self.beat(
            "tokens",
            built_in=self.is_built_in,
            single=cheap == dear,
            twins=tokens[cheap] == tokens[dear],
            cheap=self.text.name(cheap),
            dear=self.text.name(dear),
            low=t.cost(cheap),
            high=t.cost(dear),
            loss=t.loss,
        )
        for cue, place in {"cheap": cheap, "dear": dear}.items():
            role = COPIED if place == copied else COST
            picture = self.picking_out([place], role), Later(scale.chip(self.end))
            self.cue(cue).show(picture, scale.foot(self.label("heading")), tempo=Tempo.STEADY)

    def picking_out(self, places: list[int], role: str) -> fig.Shown:
        """The surprise at every token, with these in a colour and the others pale."""
        scale, others = self.scale, [i for i in self.guessed if i not in places]
        pale = scale.bars(others, COST, 0.5), scale.costs(dict.fromkeys(others, "muted"))
        bright = scale.bars(places, role), scale.costs(dict.fromkeys(places, role), bold=True)
        return scale, scale.rungs(1), pale, bright

    def go_on_to_the_answer(self) -> None:
        copied = self.inspection.copied
        first, second = self.tables.cost(copied or self.end), self.tables.cost(self.end)
        self.beat(
            "second",
            built_in=self.is_built_in,
            cheaper=second.printed < first.printed,
            copying=second.printed < first.printed and self.inspection.repeats,
            copy=bool(copied),
            answer=self.text.name(self.end),
            first=first,
            second=second,
        )
        earlier = [copied] if copied else []
        formula = self.scale.foot(self.label("formula"))
        self.show(self.picking_out(earlier, COPIED), formula, tempo=Tempo.STEADY)
        both = self.picking_out([*earlier, self.end], COPIED)
        self.cue("costs").show(both, formula, tempo=Tempo.STEADY)
