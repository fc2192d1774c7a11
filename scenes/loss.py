"""How a model learns: it guesses every next token of a text, and pays for its surprise."""

from dataclasses import replace

from attnviz.illustrations.chance_scale import ChanceScale
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall
from attnviz.illustrations.surprise import COST, Rounds, cover, guess
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.illustrations.two_heads import ROLES, TwoHeads, gauge, training_text
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.small_model import SmallModel
from attnviz.lesson.measured.token_text import readable
from attnviz.stage import LessonScene, Tempo, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Later
from attnviz.tables.induction import InductionTables, is_induction
from attnviz.tables.loss import LossTables, SnapshotTables, cost_of
from attnviz.tables.sampling import percentage, said_percentage
from attnviz.tables.senses import model_name

GAMES, ROUNDS = 2, 9  # how many guesses are played one by one, and how many all at once
# The small model's steps of training by which it has crude habits, by which it writes its
# first notes, and by which it reads them.
HABITS, WRITING, READING = 100, 160, 260


class Loss(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables, self.end = LossTables(self.inspection), len(self.inspection.tokens)
        self.text = Excerpt.with_answer(self.inspection, above=0)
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

        self.model: SmallModel = self.section("gpt").small_model
        size, length = len(self.model.name), len(self.model.example)
        self.repeat = range(length - size, length)
        self.heads = TwoHeads(self.model.example, dict.fromkeys([*range(size), *self.repeat], LAST))
        self.build_a_small_model()
        self.train_it()
        self.switch_off_its_first_head()

    def wall(self) -> HeadWall:
        sizes = self.inspection.sizes
        return HeadWall(sizes.blocks, sizes.heads, (self.label("block"), self.label("heads")))

    def play_the_game(self) -> None:
        start = self.text.tokens[: GAMES + 1]
        text = Excerpt(start, {}, range(len(start)), above=200, below=100, size=140)
        self.beat("game", found=self.has_found_heads)
        if self.has_found_heads:
            wall = self.wall()
            self.show(wall, wall.lights(InductionTables(self.inspection).looks)).cue("text")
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
        chips = scale, Later(scale.chip(self.end)), formula
        self.cue("add").show(chips, scale.stacked(self.guessed, COST, ""))
        stacked = scale.stacked(self.guessed, COST, self.label("average"))
        self.cue("average").show(chips, stacked, tempo=Tempo.STEADY)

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
        pale = scale.bars(others, "rule"), scale.costs(dict.fromkeys(others, "muted"))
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

    def name(self, block: int) -> fig.Shown:
        title, words = (
            self.label("numbered", number=block + 1),
            self.label(("first", "later")[block]),
        )
        return self.heads.name(block, title, words, ROLES[block])

    def first_block(self, t: SnapshotTables, strength: float = 1) -> fig.Shown:
        return self.name(0), self.heads.links(0, t.first, strength)

    def second_block(self, t: SnapshotTables, strength: float = 1) -> fig.Shown:
        guesses = self.heads.guesses(t.guesses, self.label("guesses"))
        return self.name(1), self.heads.links(1, t.second, strength), guesses

    def letters(self) -> fig.Shown:
        """The three rows. In the last, only the letters that have a guess are bright."""
        heads = self.heads
        return heads.letters(0), heads.letters(1), heads.letters(2, self.repeat[:-1])

    def gauge(self, t: SnapshotTables) -> fig.Shown:
        most = max(it.surprise for it in self.model.snapshots)
        return gauge(t.surprise, most, t.cost, self.label("gauge"), self.label("step", step=t.step))

    def build_a_small_model(self) -> None:
        heads, model, start = self.heads, self.model, SnapshotTables.at(self.model, 0)
        self.beat("small", name=model_name(self.inspection.model))
        texts = [
            (row, text, name, "letter" if text == model.example else text)
            for row, (text, name) in enumerate([*model.training_texts, (model.example, model.name)])
        ]
        plain = fig.InTurn(training_text(row, text, "", key) for row, text, _, key in texts)
        self.cue("grow").clear_stage().show(plain)
        self.cue("name").show([training_text(*it) for it in texts], tempo=Tempo.STEADY)
        self.cue("blocks").show(training_text(*texts[-1]), tempo=Tempo.QUICK / 2)
        self.show(heads.letters(1), tempo=Tempo.QUICK)
        notes = heads.notes(self.label("after"), {})
        self.also(heads.letters(0), self.first_block(start), notes, tempo=Tempo.STEADY)
        second = heads.letters(2, self.repeat[:-1]), self.name(1), heads.links(1, start.second)
        self.also(second, tempo=Tempo.STEADY)
        guesses = heads.guesses(start.guesses, self.label("guesses"))
        self.cue("guesses").also(guesses, tempo=Tempo.STEADY)

    def train_it(self) -> None:
        heads, name, last = self.heads, self.model.name, self.model.snapshots[-1].step
        self.beat("training", asker=token(name[0]), found=token(name[1]))
        after, letters = self.label("after"), self.letters()

        def learning(step: float) -> fig.Shown:
            t = SnapshotTables.at(self.model, step)
            notes = heads.notes(after, t.first)
            return self.first_block(t), notes, self.second_block(t), self.gauge(t)

        self.show(letters, learning(0), tempo=Tempo.STEADY)
        self.cue("nudge").vary(learning, 0, HABITS, 1.5 * Tempo.LONG)
        self.cue("writing").vary(learning, HABITS, WRITING, 1.25 * Tempo.LONG)
        self.cue("reading").vary(learning, WRITING, READING)
        self.vary(learning, READING, last, 1.25 * Tempo.LONG)

        t, asker = SnapshotTables.at(self.model, last), self.repeat[0]
        picked = replace(heads, roles={0: LAST, 1: COPIED, asker: LAST})
        rows = picked.letters(0, [0]), picked.letters(1, [1]), picked.letters(2, [asker])
        blocks = self.first_block(t, 0.2), self.second_block(t, 0.15)
        note = heads.notes(after, t.first, [1]), heads.arrow(0, 1, 0)
        self.cue("note").show(rows, blocks, note, self.gauge(t), tempo=Tempo.STEADY)
        self.cue("finds").also(heads.arrow(1, asker, 1))

    def switch_off_its_first_head(self) -> None:
        heads, model = self.heads, self.model
        on = SnapshotTables.of(model, model.snapshots[-1])
        off = SnapshotTables.of(model, model.without_first_head)
        self.beat("proof", before=on.cost, cost=off.cost)
        after, letters = self.label("after"), self.letters()
        working = self.first_block(on), heads.notes(after, on.first)
        self.show(letters, working, self.second_block(on), self.gauge(on), tempo=Tempo.STEADY)
        name = heads.name(0, self.label("numbered", number=1), self.label("off"), "muted")
        silent = letters, name, heads.notes(after, {})
        self.cue("off").show(silent, self.second_block(off), self.gauge(off))
