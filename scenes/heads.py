"""One head has one helping of attention, so several read the same words and their pushes add."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.attention_bar import AttentionBar
from attnviz.illustrations.head_arcs import HeadArcs
from attnviz.illustrations.joining import HeadMatrices, Joining
from attnviz.notation.rich import plain
from attnviz.stage import LessonScene, Stroke, Table, Tempo, arithmetic, rich, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row, Shown
from attnviz.tables.heads import ROLES, SHOWN, HeadsTables, WordUpdate

HEADS = range(SHOWN)
QUESTIONS = ("first_question", "second_question")  # the labels of what each head asks
AXES = ("eaten", "painted")  # the labels of the axes, where they have a meaning


class Heads(LessonScene):
    """The first head works along the top of the stage, and the second along the bottom."""

    def construct(self) -> None:
        self.t = t = HeadsTables(self.label, self.section("heads"))
        self.facts = t.facts
        self.names = [rich(self.label("head", number=n + 1), role=ROLES[n]) for n in HEADS]
        self.sentence = HeadArcs(t.follow, t.weights, ROLES)
        self.products = self.products_of(t.update)
        self.share_out_one_helping()
        self.add_a_second_head()
        self.collect_their_messages()
        if t.update:
            self.push_the_word(t.update)
            self.make_it_one_product(t.update)
        else:
            self.only_join_the_messages()

    def share_out_one_helping(self) -> None:
        self.beat("why", **self.facts)
        own, retuned = self.t.weights

        def retuning(way: float) -> tuple[HeadArcs, fig.Part, list[fig.Part]]:
            weights = own.towards(retuned, way)
            sentence = HeadArcs(self.t.follow, [weights], ROLES)
            needs = [sentence.under(self.needs(weights), 1)] if self.facts["verb"] else []
            return sentence, sentence.under(AttentionBar(weights)), needs

        sentence, bar, needs = retuning(0)
        self.show(sentence, bar, Later(sentence.arcs(0), needs))
        self.cue("phrase").also(sentence.arcs(0), tempo=Tempo.STEADY)
        self.cue("needs").also(needs, tempo=Tempo.STEADY)
        self.cue("several").vary(retuning, 0, 1, Tempo.LONG)

    def needs(self, weights: Table) -> Row:
        """The word's two questions, each over the attention that goes to answering it."""

        def need(head: int) -> Column:
            word = self.t.favourites[head][0]
            role = "ink" if word == weights.longest_rows[0] else "muted"
            name = token(plain(weights.rows.name(word)))
            share = rich(name, ": ", arithmetic.per_cent(weights.figure(word)), "%")
            question = fig.Text(self.label(QUESTIONS[head]), size=56, role=role)
            return Column(question, fig.Text(share, size=64, role=role, bold=True), gap=0)

        return Row(need(1), need(0), gap=3)

    def add_a_second_head(self) -> None:
        self.beat("second", **self.facts)
        titles = [self.label(it) for it in ("queries", "keys", "values")]
        own = [[*map(Table.named, (it.w_q, it.w_k, it.w_v), titles)] for it in self.t.heads]
        blocks = self.products.blocks
        asked = [rich(": ", self.label(it)) if self.facts["verb"] else () for it in QUESTIONS]
        names = [rich(self.names[n], asked[n], role=ROLES[n]) for n in HEADS]
        matrices = HeadMatrices(names, [[*own[n], *blocks[n : n + 1]] for n in HEADS])
        picture, second_arcs = Row(self.sentence, matrices), self.sentence.arcs(1)
        first, second = map(matrices.of, HEADS)
        self.show(picture, Later(second_arcs, matrices.name(1), second), tempo=Tempo.STEADY)
        self.cue("second").also(matrices.name(1), tempo=Tempo.QUICK)
        self.cue("own").also(InTurn(second))

        self.beat("weights", **self.facts)
        unused = Dimmed(first[2:], second[2:])
        self.show(picture, unused, Later(second_arcs), tempo=Tempo.QUICK)
        self.cue("other").also(second_arcs)

    def collect_their_messages(self) -> None:
        self.beat("outputs", **self.facts | {"alike": self.t.messages_are_alike})
        messages = [self.products.message(n) for n in HEADS]

        def parcels(way: float) -> list[fig.Part]:
            return [self.sentence.parcels(n, way) for n in HEADS]

        picture = Row(self.sentence, self.products)
        self.show(picture, parcels(0), Later(messages), tempo=Tempo.STEADY)
        self.vary(parcels, 0, 1, Tempo.SLOW).cue("message")
        for message, gathered in zip(messages, parcels(1), strict=True):
            self.also(message, without=gathered, copied_from=gathered, tempo=Tempo.QUICK)

    def only_join_the_messages(self) -> None:
        self.beat("join", **self.facts)
        joined = replace(self.products, joined=self.label("name_joined"))
        self.cue("word").show(Row(self.sentence, joined))
        self.beat("mix", **self.facts)
        self.cue("name").also(joined.above(fig.Text(self.label("name"), size=60, bold=True)))

    def push_the_word(self, update: WordUpdate) -> None:
        t = self.t
        self.beat("pushes", **self.facts)
        axes = [self.label(it) for it in AXES if self.facts["edible"]]
        reach = [t.own * 1.35, update.moved * 1.2, update.starts]
        self.plane = plane = fig.Plane(axes, title=self.label("plane"), reach=reach)
        self.landmarks = [] if axes else [plane.word(t.x, i) for i in t.landmarks]
        arrows = self.pushes(update)
        start, end, names = self.name(update, 0), self.name(update, 1), self.names_along(arrows)

        walking = partial(self.point, update)
        later = Later(end, walking(1), arrows, names)
        self.show(later, self.beside(self.products), walking(0), start)
        for head, cue in enumerate(("one", "other")):
            block = self.products.block(head)
            self.cue(cue).also(arrows[head], copied_from=block, tempo=Tempo.STEADY)
            self.also(names[head], tempo=Tempo.QUICK / 2)
        if arrows[SHOWN:]:
            self.also(InTurn(arrows[SHOWN:]), tempo=Tempo.QUICK)
        self.cue("moves").vary(walking, 0, 1, Tempo.SLOW)
        self.also(end, without=start, tempo=Tempo.QUICK)

    def make_it_one_product(self, update: WordUpdate) -> None:
        self.beat("join", **self.facts)
        joined = replace(self.products, joined=self.label("name_joined"))
        formula = fig.Formula(self.label("formula"), size=52)
        self.cue("word").show(self.pushed(update, joined))

        self.beat("mix", **self.facts)
        stacked = replace(joined, stacked=self.label("name_w_o"))
        title = stacked.above(fig.Text(self.label("name"), size=60, bold=True))
        arrow = self.plane.vector(update.change, 0, Stroke.HEAVY, tail=self.t.own, to_a_word=True)
        name = self.plane.name_along(arrow, self.label("mixed"), size=48, role="value")
        self.cue("every").show(self.pushed(update, stacked), Later(arrow, name))
        self.cue("change").also(arrow, name, stacked.below(formula))
        self.cue("name").also(title, tempo=Tempo.STEADY)

    # The pictures.

    def products_of(self, update: WordUpdate | None) -> Joining:
        """Each head's message, times its own output matrix if there is one."""
        messages = [it.named(self.label("message")) for it in self.t.messages]
        blocks = [it.named(self.label("output")) for it in update.blocks] if update else []
        return Joining(self.names, messages, blocks, more=not self.facts["pair"])

    def beside(self, products: Joining) -> Shown:
        start = self.plane.point(self.t.own, 0, 10, role="focus", glows=True)
        return [Row(products, self.plane, shares=(2, 3), gap=0.2), start, self.landmarks]

    def pushed(self, update: WordUpdate, products: Joining) -> Shown:
        """The word where the pushes leave it, with everything named."""
        arrows, word = self.pushes(update), [self.point(update, 1), self.name(update, 1)]
        return [word, self.beside(products), arrows, self.names_along(arrows)]

    def point(self, update: WordUpdate, way: float) -> fig.Part:
        return fig.named(self.plane.point(update.at(way), 0, 16, glows=True), "moving word")

    def name(self, update: WordUpdate, way: float) -> fig.Part:
        word = self.t.words.name(self.t.follow)
        return self.plane.name(update.at(way), 0, word, size=56, bold=True)

    def pushes(self, update: WordUpdate) -> list[fig.Part]:
        """Each head's push, from where the last one ended."""
        last, roles = update.pushes.rows.length - 1, (*ROLES, "muted")
        arrow = partial(self.plane.vector, update.pushes, width=Stroke.HEAVY, tail=update.starts)
        return [arrow(n, role=roles[min(n, SHOWN)], to_a_word=n == last) for n in range(last + 1)]

    def names_along(self, pushes: list[fig.Part]) -> list[fig.Part]:
        names = [self.label("push", number=n + 1) for n in HEADS]
        return [self.plane.name_along(pushes[n], names[n], size=44, role=ROLES[n]) for n in HEADS]
