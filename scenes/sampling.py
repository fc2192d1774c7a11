"""A real model writes: greedily, by rolling dice, and with the tail of unlikely tokens cut off."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.asking import ModelStack
from attnviz.illustrations.echo import ROLES, Echo
from attnviz.illustrations.story import Story
from attnviz.illustrations.tail import TAIL, ChanceBar, LineUp, TokenChances
from attnviz.illustrations.token_row import COPIED, TokenChips
from attnviz.lesson.measured.inspection import Inspection, Method, Place
from attnviz.lesson.measured.token_text import spelt_out
from attnviz.stage import Content, LessonScene, Tempo, arithmetic, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.prompt import quoted
from attnviz.tables.sampling import (
    Cut,
    as_prose,
    chances_along,
    chances_of,
    mean_chances,
    middle_of,
    percentage,
    repeated_phrase,
    said_percentage,
    share_of,
    tail_samples,
)
from attnviz.tables.senses import model_name

CHOICES = 5  # tokens whose chances are shown while one is chosen
OPENING = 39  # tokens that are shown of a sampled text
ECHOED, ECHO_LENGTH = 7, 36  # the most tokens of a repeated phrase that are shown, and characters
CONTEXT = 40  # characters of the text before a place
WRITING = 1.75 * Tempo.LONG  # a sampled text appears slowly enough to be read
count = arithmetic.count


def _opening(tokens: list[str], length: int = OPENING) -> list[str]:
    return [*tokens[:length], *[" …"] * (len(tokens) > length)]


class Sampling(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.sampling, self.prompt = self.inspection.sampling, as_prose(self.inspection.tokens)
        self.is_built_in = self.section("gpt").is_built_in
        self.choose_and_repeat()
        self.take_the_favourite()
        self.roll_dice()
        self.cut_the_tail()
        self.write_with("top_k")
        self.cover_a_share()
        self.write_with("top_p")

    def written(self, method: Method) -> list[str]:
        tokens = self.sampling.continuations[method].tokens
        return as_prose([*self.inspection.tokens, *tokens])[len(self.prompt) :]

    def text_before(self, place: Place, picked: str = "") -> fig.Text:
        """The text up to a place, and then a blank or the token that is `picked` for it."""
        text = "".join([*self.prompt, *self.written("greedy")[: place.written]])
        if len(text) > CONTEXT:
            text = "… " + (text[-CONTEXT:].partition(" ")[2] or text[-CONTEXT:])
        word = token("".join(as_prose([picked])))
        words = self.label("filled" if picked else "after", text=token(text), picked=word)
        return fig.Text(words, size=56, align="left")

    def choose_and_repeat(self) -> None:
        open_place = self.sampling.open_place
        place = open_place if open_place.written else self.sampling.sure_place
        written = self.written("greedy")[: max(1, place.written)]
        story = Story(self.prompt, written, "first tokens", size=64)
        first = TokenChances(chances_of(self.inspection.next[:CHOICES]))
        chosen, others = story.tokens([0]), story.tokens(range(1, len(written)))
        model = ModelStack(model_name(self.inspection.model), self.inspection.sizes.blocks)
        picture = Column(story, Row(model, first, shares=(1, 2), gap=0), shares=(1, 1.8))
        self.beat("loop", built_in=self.is_built_in).show(picture, Later(chosen, others))
        self.cue("choose").also(chosen, copied_from=first.favourite, tempo=Tempo.STEADY)
        if place.written:
            later = TokenChances(chances_of(place.top[:CHOICES]))
            self.cue("again").also(without=first, tempo=Tempo.QUICK).also(
                others, tempo=Tempo.STEADY
            )
            self.also(later, without=first, tempo=Tempo.STEADY)

    def take_the_favourite(self) -> None:
        greedy, written = self.sampling.continuations["greedy"], self.written("greedy")
        if loop := repeated_phrase(greedy):
            written = _opening(written, loop[-1].stop)
        story = partial(Story, self.prompt, written, "greedy", size=60)
        plain = story()
        self.beat("greedy", loops=bool(loop), built_in=self.is_built_in)
        heading, everything = self.heading("greedy"), plain.tokens(range(len(written)))
        self.show(Column(heading, plain), Later(everything), tempo=Tempo.STEADY)
        self.cue("write").also(everything, tempo=Tempo.LONG)
        if loop:
            roles = {i: role for phrase, role in zip(loop, ROLES, strict=True) for i in phrase}
            self.cue("repeat").show(Column(heading, story(roles=roles)), tempo=Tempo.STEADY)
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
        echo = Echo(TokenChips(tokens, size=64), chances, names)
        self.show(echo, tempo=Tempo.STEADY).cue("rule").also(echo.arrows)

    def heading(self, method: Method, size: float = 52) -> fig.Text:
        return fig.Text(self.label(f"name_{method}"), size=size, bold=True, align="left", lines=2)

    def roll_dice(self) -> None:
        pure, k = self.sampling.continuations["pure"], self.sampling.k
        rare = {i: TAIL for i, rank in enumerate(pure.ranks[:OPENING]) if rank > k}
        story = partial(Story, self.prompt, _opening(self.written("pure")), "pure", size=60)
        plain, heading = story(), self.heading("pure")
        everything = plain.tokens(range(OPENING + 1))
        self.throw_twice()
        self.beat(
            "pure",
            built_in=self.is_built_in,
            loops=bool(pure.loop),
            none=not rare,
            one=len(rare) == 1,
            k=k,
        )
        self.show(Column(heading, plain), Later(everything), tempo=Tempo.QUICK)
        self.also(everything, tempo=WRITING).cue("result")
        self.cue("rare").show(Column(heading, story(roles=rare)), tempo=Tempo.STEADY)

    def throw_twice(self) -> None:
        """Stop a pointer on the favourite, and then on a token that is much less likely."""
        place = self.sampling.open_place
        likely, rare = place.top[0], (tail_samples(place)[1:] or place.top[-1:])[0]
        self.beat("dice", likely=quoted(likely.token), rare=quoted(rare.token))
        cut = Cut(place, self.sampling.k)
        strip = ChanceBar(cut, "dice", (self.label("strip"), ""), beyond="weight")

        def picture(way: float, picked: str = "") -> fig.Shown:
            pointer = strip.mark(share_of(way), quoted(picked) if picked else "")
            return Column(self.text_before(place, picked), strip, gap=1.2), pointer

        self.show(picture(0)).cue("roll")
        for start, it in ((0, likely), (middle_of(likely), rare)):
            if start:
                self.cue("again").show(picture(start), tempo=Tempo.QUICK)
            self.vary(picture, start, middle_of(it), tempo=Tempo.SLOW)
            self.show(picture(middle_of(it), it.token), tempo=Tempo.QUICK)

    def cut_the_tail(self) -> None:
        place = self.sampling.open_place
        cut, before = Cut(place, self.sampling.k), self.text_before(place)
        more = self.label("more", count=count(cut.size)) if place.tail else ""
        values: dict[str, Content] = {
            "k": cut.kept,
            "dropped": count(cut.dropped),
            "kept_share": percentage(cut.shares),
            "rest_share": percentage(cut.shares, 1),
            "tail_share": said_percentage(self.label, cut.shares, 1),
            "no_tail": not cut.dropped,
            "thin": all(it.probability < 0.01 for it in place.top[cut.kept - 1 :]),
        }
        samples = [(quoted(it.token, TAIL), count(it.rank)) for it in tail_samples(place)]
        near = samples[0][0] if samples else ""
        self.beat("tail", **values, built_in=self.is_built_in, near=near)
        examples = [
            Column(fig.Text(name, size=60), fig.Text(self.label("rank", rank=rank), size=36), gap=0)
            for name, rank in samples
        ]
        notes = self.label("best"), self.label("others")
        strip = ChanceBar(cut, "open", notes, beyond=TAIL)
        self.show(Column(before, LineUp(cut, more)), tempo=Tempo.STEADY)
        lined_up = LineUp(cut, more, TAIL)
        below = (
            Row(fig.Text(self.label("samples"), size=48), *examples) if examples else Later(strip)
        )
        self.cue("tail").show(Column(before, lined_up, below), tempo=Tempo.QUICK)
        self.cue("together").show(Column(before, lined_up, strip))

        self.beat("top_k", **values).show(Column(before, lined_up, strip))
        short = LineUp(cut, more, "muted", self.label("cut"))
        self.cue("keep").show(Column(before, short, ChanceBar(cut, "open", (notes[0], ""))))
        shared = Cut(place, cut.kept, shared_out=True)
        strip = ChanceBar(shared, "open", (self.label("shared"), ""))
        self.cue("share").show(Column(before, replace(short, shared=shared), strip))

    def cover_a_share(self) -> None:
        places = {"sure": self.sampling.sure_place, "open": self.sampling.open_place}
        (fewest, most), k = (it.kept_by_p for it in places.values()), self.sampling.k
        p = share_of(self.sampling.p)
        self.beat(
            "top_p",
            k=k,
            p=percentage(p),
            most=count(most),
            fewest=count(fewest),
            both=fewest < k < most,
            same=most == fewest,
            one=fewest == 1,
            thousands=fewest == 1 and 2000 <= most < 20000,
        )

        def picture(*kept: int, marked: bool = False) -> fig.Shown:
            cuts = dict(zip(places, map(Cut, places.values(), kept), strict=True))
            strips = [ChanceBar(cut, name, (self.note_on(cut), "")) for name, cut in cuts.items()]
            texts = map(self.text_before, places.values())
            marks = [strip.mark(p, percentage(p)) for strip in strips if marked]
            return Column(map(partial(Column, gap=0.55), texts, strips), gap=0.55), marks

        self.show(picture(k, k), tempo=Tempo.STEADY)
        self.cue("cover").show(picture(k, k, marked=True), tempo=Tempo.STEADY)
        self.cue("sure").show(picture(fewest, k, marked=True), tempo=Tempo.STEADY)
        self.cue("open").show(picture(fewest, most, marked=True))

    def note_on(self, cut: Cut) -> Content:
        share = percentage(cut.shares)
        return self.label("keeps", count=count(cut.kept), one=cut.kept == 1, share=share)

    def write_with(self, method: Method) -> None:
        self.beat(f"by_{method}", built_in=self.is_built_in, k=self.sampling.k)
        written, ranks = self.written(method), self.sampling.continuations[method].ranks
        opening = _opening(written)
        roles = {i: TAIL for i, rank in enumerate(ranks[:OPENING]) if rank > self.sampling.k}
        if self.is_built_in:
            answer = self.inspection.answer.token
            roles |= {i: COPIED for i, it in enumerate(opening) if it == answer}
        story = Story(self.prompt, opening, method, roles=roles, size=60)
        text = story.tokens(range(len(opening)))
        self.show(Column(self.heading(method), story), Later(text), tempo=Tempo.QUICK)
        self.also(text, tempo=WRITING)
