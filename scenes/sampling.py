"""A real model writes: greedily, by throwing darts, and with the tail of unlikely tokens cut."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations import branches
from attnviz.illustrations.chance_strip import TAIL, ChanceStrip
from attnviz.illustrations.story import Story
from attnviz.illustrations.word_ring import WordRing
from attnviz.lesson.measured.inspection import METHODS, Inspection, Method, Place, Ranked
from attnviz.stage import STAGE, Content, LessonScene, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.tables.prompt import quoted
from attnviz.tables.sampling import (
    Cut,
    as_prose,
    chances_of,
    first_line,
    mean_chances,
    middle_of,
    percentage,
    repeated_phrase,
    said_percentage,
    share_of,
    spoken_phrase,
    unlikely_word,
    whole_words,
    words_of,
)

LARGE, SMALL = 76, 52  # sizes of text: alone on the stage, and as one of several lines
SAFEST_FIRST = "greedy", "top_k", "top_p", "pure"
ROLES = "attended", "weight", "query", TAIL  # of those methods
STRIP = ChanceStrip()
count = arithmetic.count


class Sampling(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.sampling, self.prompt = self.inspection.sampling, as_prose(self.inspection.tokens)
        self.is_built_in = self.section("gpt").is_built_in
        self.place = self.sampling.open_place
        self.cut = Cut(self.place, self.sampling.k)
        self.rare = unlikely_word(self.place)
        self.throw = middle_of(self.rare)  # where the dart stays while the strip is cut
        self.choose_and_repeat()
        self.take_the_favourite()
        self.throw_twice()
        self.find_the_tail()
        self.cut_the_tail()
        self.read_the_dart_again()
        self.cover_a_share()
        self.compare_the_methods()

    def written(self, method: Method) -> list[str]:
        tokens = self.sampling.continuations[method].tokens
        return as_prose([*self.inspection.tokens, *tokens])[len(self.prompt) :]

    def gap(self, picked: str = "", role: str = "weight") -> Story:
        """The text up to the open place, and then a blank or the token that is `picked` for it."""
        given = [*self.prompt, *self.written("greedy")[: self.place.written]]
        story = Story.going_on(given, as_prose([picked or _blank(self.place)]), by_line=2)
        return replace(story, roles={0: role})

    def whole_strip(self, *, noted: bool = True) -> fig.Shown:
        """The chances at the place where the model is least sure."""
        chances = self.cut.chances
        rest = STRIP.rest(chances, self.label("rest")) if noted else None
        return STRIP.ground(), STRIP.slices(chances), STRIP.names(chances), rest

    def kept_part(self, stop: float) -> fig.Shown:
        """The tokens that top-k keeps, stretched to end at a share of the strip."""
        kept = self.cut.chances, self.cut.kept, stop / self.cut.total
        return STRIP.ground(stop), STRIP.slices(*kept), STRIP.names(*kept)

    def fill_the_gap(self, token: str, share: float, role: str, *others: fig.Shown) -> None:
        """Let a token fly into the text from a place on the strip, and then name that place."""
        story = self.gap(token, role)
        self.show(story.draw(0), others, tempo=Tempo.QUICK / 2)
        self.vary(partial(story.draw, origins=[STRIP.over(share)]), 0, 1, Tempo.STEADY)
        self.also(STRIP.beside_dart(share, quoted(token), role), tempo=Tempo.QUICK / 2)

    def choose_and_repeat(self) -> None:
        story = Story.going_on(self.prompt, self.written("greedy")[: max(1, self.place.written)])
        chances = chances_of(self.inspection.next)
        strip = STRIP.ground(), STRIP.slices(chances), STRIP.names(chances)
        self.beat("loop").show(story.draw(0), strip)
        foot, origin = STRIP.foot(self.label("width")), STRIP.over(chances.values[0, 0] / 2)
        self.cue("lay").also(foot, tempo=Tempo.STEADY)
        self.cue("choose").vary(partial(story.draw, origins=[origin]), 0, 1, Tempo.STEADY)
        if story.length > 1:
            self.show(story.draw(1), STRIP.ground(), foot, tempo=Tempo.QUICK / 2)
            self.vary(story.draw, 1, story.length, Tempo.SLOW)
        self.show(self.gap().draw(), self.whole_strip(), foot, tempo=Tempo.STEADY)

    def take_the_favourite(self) -> None:
        written, best = self.written("greedy"), self.place.top[0]
        loop = repeated_phrase(greedy := self.sampling.continuations["greedy"])
        phrase = [written[i] for i in loop[0]] if loop else []
        said = spoken_phrase(phrase)
        tokens = [greedy.tokens[i] for i in loop[0]] if loop else []
        self.beat(
            "greedy",
            loops=bool(loop),
            short=bool(said),
            phrase=said,
            unfinished=said[-1:].isalpha(),
            blank="".join(tokens).isspace(),
            stuck=len(tokens) == 1,
            stuck_on=quoted(tokens[0]) if tokens else "",
        )
        lit, foot = STRIP.lit(best.total, best.probability, "ink"), STRIP.foot(self.label("foot"))
        self.fill_the_gap(best.token, middle_of(best), "ink", self.whole_strip(), lit, foot)
        self.cue("run").clear_stage()
        if not loop:
            story = Story.going_on(self.prompt, written, LARGE, lines=5)
            self.show(story.draw(0), tempo=Tempo.QUICK).vary(story.draw, 0, story.length)
            return
        ring = WordRing(words_of(phrase))
        self.vary(ring.draw, 0, 1, 1.25 * Tempo.LONG).cue("repeat").vary(ring.draw, 1, 2)
        means = mean_chances(greedy, loop)
        self.beat(
            "echo",
            stuck=len(loop[0]) == 1,
            likelier=means.figure(1).printed > means.figure(0).printed,
            first=percentage(means),
            second=percentage(means, 1),
        )
        lines = ring.inside([self.label(name) for name in ("average", "once", "twice")])
        self.cue("chances").also(fig.InTurn(lines))

    def hit(self, token: Ranked, share: float, role: str, zoom: float = 1) -> fig.Shown:
        """The dart at a share of the strip, with the slice of the token there."""
        lit = STRIP.lit(zoom * token.total, zoom * token.probability, role)
        return lit, STRIP.dart(share)

    def throw_twice(self) -> None:
        """Throw the dart at one of the likeliest tokens, and then at an unlikely one."""
        likely, rare, strip = self.place.top[:2][-1], self.rare, self.whole_strip(noted=False)
        first, blank = middle_of(likely), self.gap().draw
        self.beat("dice", likely=quoted(likely.token)).clear_stage()
        self.show(blank(), self.whole_strip(), tempo=Tempo.STEADY)
        self.cue("throw").also(STRIP.dart(0.5), tempo=Tempo.QUICK)
        self.cue("wide").vary(STRIP.dart, 0.5, first, Tempo.STEADY)
        self.fill_the_gap(
            likely.token, first, "ink", self.whole_strip(), self.hit(likely, first, "ink")
        )

        self.beat("pure", built_in=self.is_built_in, rare=quoted(rare.token, TAIL))
        foot = STRIP.foot(self.label("foot"))
        self.show(blank(), self.whole_strip(), foot, STRIP.dart(first), tempo=Tempo.QUICK)
        self.cue("throw").vary(STRIP.dart, first, self.throw, Tempo.SLOW).cue("word")
        self.fill_the_gap(
            rare.token, self.throw, TAIL, strip, foot, self.hit(rare, self.throw, TAIL)
        )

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

    def find_the_tail(self) -> None:
        cut, text = self.cut, self.gap(self.rare.token, TAIL).draw()
        self.beat("tail", **self.cut_facts())
        kept = self.kept_part(cut.total), STRIP.heading(self.label("best"), self.throw)
        still = text, kept, STRIP.dart(self.throw)
        self.show(still, STRIP.tail(cut.shares, self.label("others")), tempo=Tempo.STEADY)
        words = [(middle_of(it), quoted(it.token)) for it in whole_words(self.place.tail)]
        self.also(examples := STRIP.examples(words), tempo=Tempo.STEADY)
        tail = STRIP.tail(cut.shares, self.label("share"))
        self.cue("share").show(still, examples, tail, tempo=Tempo.STEADY)

    def cut_the_tail(self) -> None:
        cut = self.cut
        self.beat("top_k", **self.cut_facts())
        falling = partial(STRIP.tail, cut.shares, self.label("share"))
        kept = self.gap().draw(), self.kept_part(cut.total), STRIP.dart(self.throw)
        self.show(kept, falling(0), tempo=Tempo.QUICK).vary(falling, 0, 1, Tempo.STEADY)
        self.cue("stretch").vary(self.kept_part, cut.total, 1, 0.75 * Tempo.LONG)
        self.cue("name").also(STRIP.foot(self.label("foot")), tempo=Tempo.STEADY)

    def read_the_dart_again(self) -> None:
        now = self.cut.token_at(self.throw)
        self.beat(
            "by_top_k",
            k=self.cut.kept,
            built_in=self.is_built_in,
            no_tail=not self.cut.dropped,
            before=quoted(self.rare.token, TAIL),
            now=quoted(now.token),
        )
        strip = self.kept_part(1), STRIP.foot(self.label("foot"))
        self.show(self.gap().draw(), strip, STRIP.dart(self.throw), tempo=Tempo.QUICK).cue("word")
        hit = self.hit(now, self.throw, "ink", 1 / self.cut.total)
        self.fill_the_gap(now.token, self.throw, "ink", strip, hit)

    def cut_strip(self, strip: ChanceStrip, place: Place, kept: int) -> fig.Shown:
        """A strip of which so many tokens are kept, under a count of them."""
        cut = Cut(place, kept)
        words = self.label(
            "keeps", count=count(cut.kept), one=cut.kept == 1, share=percentage(cut.shares)
        )
        slices = strip.ground(cut.total), strip.slices(cut.chances, cut.kept)
        return slices, strip.tail(cut.shares), strip.cut(cut.total), strip.heading(words)

    def cover_a_share(self) -> None:
        place, sure, k = self.place, self.sampling.sure_place, self.cut.kept
        fewest, most = sure.kept_by_p, place.kept_by_p
        self.beat(
            "top_p",
            k=k,
            built_in=self.is_built_in,
            last=quoted(self.inspection.tokens[-1]),
            spare=k - 1,
            p=percentage(share_of(self.sampling.p)),
            most=count(most),
            fewest=count(fewest),
            same=most == fewest,
            one=fewest == 1,
            thousands=2000 <= most < 20000,
        )
        strips, texts = {}, []
        halves = STAGE.rows(1, 1, gap=0.7)
        for it, half, name in zip((sure, place), halves, ("sure", STRIP.name), strict=True):
            strips[name] = ChanceStrip(half._replace(top=half.top - 1.55), name), it
            texts.append(self.line_up_to(it, name).draw(top=half.top))
        by_k = [self.cut_strip(strip, it, k) for strip, it in strips.values()]
        by_p = [self.cut_strip(strip, it, it.kept_by_p) for strip, it in strips.values()]
        self.clear_stage().show(texts[1], by_k[1], tempo=Tempo.STEADY)
        self.cue("sure").also(texts[0], by_k[0], tempo=Tempo.STEADY)
        self.cue("few").show(texts, by_p[0], by_k[1], tempo=Tempo.STEADY)
        self.cue("many").show(texts, by_p)

    def line_up_to(self, place: Place, name: str) -> Story:
        given = [*self.prompt, *self.written("greedy")[: place.written]]
        story = Story.going_on(given, [_blank(place)], SMALL)
        return replace(story, name=name, roles={0: "weight"})

    def compare_the_methods(self) -> None:
        """Write the start of each method's real continuation, on a branch of its own."""
        k, stories = self.cut.kept, {}
        texts = [self.written(method) for method in METHODS]
        shared = int(
            all(it[1:] and it[0] == texts[0][0] for it in texts)
        )  # the root has this token
        for method, it in self.sampling.continuations.items():
            written = first_line(self.written(method)[shared:])
            story = Story.going_on([], written, 48, lines=1, left=branches.START)
            rare = {place: TAIL for place, rank in enumerate(it.ranks[shared:]) if rank > k}
            stories[method] = replace(story, roles=rare, name=method)
        pure = self.sampling.continuations["pure"]
        rarest = max(range(shared + stories["pure"].length), key=lambda i: pure.ranks[i])
        self.beat(
            "by_top_p",
            built_in=self.is_built_in,
            rare=quoted(pure.tokens[rarest], TAIL),
            k=k,
            p=percentage(share_of(self.sampling.p)),
        )
        root = branches.root(quoted("".join([self.prompt[-1], *texts[0][:shared]])))
        self.clear_stage().show(root, tempo=Tempo.QUICK)
        for method in METHODS:
            number, story = SAFEST_FIRST.index(method), stories[method]
            branch = branches.branch(number, self.label(f"{method}_name"), ROLES[number])
            line = partial(story.draw, top=branches.HEIGHTS[number] + 0.68)
            self.cue(method).also(branch, tempo=Tempo.QUICK).vary(
                line, 0, story.length, Tempo.STEADY
            )


def _blank(place: Place) -> str:
    return " " * place.top[0].token.startswith(" ") + "____"
