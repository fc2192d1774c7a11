"""A word is one point, whatever it means here. Attention's job is to move it."""

from attnviz.illustrations.coordinates import Coordinates, entries
from attnviz.illustrations.word_map import WordMap
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    Gap,
    LessonScene,
    Size,
    Tempo,
    Text,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Shown
from attnviz.tables.senses import ROLES, SensesTables

SHORT_OF = 0.93  # of its way that an arrow goes, so that the point does not hide its tip
BERT_WIDTH = 768  # a senses file does not say how long its embeddings are
MOST_NAMED = 2  # of the neighbours, in the wording


class Meaning(LessonScene):
    def construct(self) -> None:
        self.senses = self.section("senses")
        self.t = SensesTables(self.senses)
        self.values = self.t.facts()
        self.kinds = [self.label(f"{it}_kind", **self.values) for it in ("first", "second")]
        self.place_the_words()
        if self.senses.neighbours:
            self.find_the_neighbours()
        self.set_the_job()

    def place_the_words(self) -> None:
        t, words = self.t, WordMap(self.t)
        role, length = ROLES[0] if t.groups[0] else "focus", BERT_WIDTH if t.is_bert else None
        self.beat("points", **self.values, length=BERT_WIDTH)
        name, space = token(t.example, role), fig.Space()
        heading = fig.Text([name, " ", self.label("entries")], size=88)
        self.show(fig.Text(name, size=200), tempo=Tempo.QUICK)
        numbers = fig.Text(entries(length), size=110, role=role)
        self.cue("list").show(Column(heading, numbers), tempo=Tempo.STEADY)

        sketch = Coordinates(space, t.example, role, self.label("one_point"))
        heading = fig.Text([name, "  =  ", entries(length)], size=72, role=role)
        self.cue("point").show(Column(heading, space), sketch.seen(0), tempo=Tempo.QUICK)
        self.vary(sketch.seen, 0, 1, Tempo.SLOW)

        points = words.named([*(t.groups[0] or [t.example]), *t.groups[1]])
        source = fig.Text(self.label("shadow"), lines=2)
        self.cue("real").show(words.under(source, directed=False), InTurn(points))
        self.cue("gathered").also(InTurn(words.halos()))
        self.cue("direction").also(words.direction)

    def find_the_neighbours(self) -> None:
        senses, near = self.senses, self.t.neighbours
        order = (1, 0) if senses.favoured == list(senses.senses)[1] else (0, 1)
        usual, rarer = (list(senses.senses)[n] for n in order)
        named = [rich("“", token(it, ROLES[order[1]]), "”") for it in senses.leaning(rarer)]
        self.beat(
            "neighbours",
            **self.values,
            usual=token(usual, ROLES[order[0]]),
            rarer=token(rarer, ROLES[order[1]]),
            first_is_usual=order[0] == 0,
            mixed=bool(senses.favoured and named),
            royal=senses.follow == "orange" and "nassau" in near,
            pair=len(named) > 1,
            one=named[:1],
            other=named[1:MOST_NAMED],
        )
        asking = fig.Text(rich(self.values["word"], "?"), size=88, bold=True)
        words = WordMap(self.t)
        picture: Shown = [words.under(asking), words.halos(), map(words.named, self.t.groups)]
        self.show(picture, tempo=Tempo.STEADY).also()  # time to answer it for oneself
        words, note = WordMap(self.t, near), fig.Text(self.label("likeness"))
        own, spokes, neighbours = words.followed(), words.spokes(near), words.named(near)
        known = {*self.t.groups[0], *self.t.groups[1]}
        new = [mark for mark, word in zip(neighbours, near, strict=True) if word not in known]
        picture = [words.under(Later(note)), words.halos(), own, Later(spokes, new), neighbours]
        self.cue("compromise").show(picture)
        for cue, sense in (("usual", usual), ("rarer", rarer)):
            leaning = [] if self.values["indistinct"] else senses.leaning(sense)
            wanted = [
                n for n, it in enumerate(near) if (it in senses.leaning(rarer)) == (cue == "rarer")
            ]
            if wanted and (leaning or cue == "usual"):
                self.cue(cue)
            self.also(InTurn([spokes[n], neighbours[n]] for n in wanted), note)

    def set_the_job(self) -> None:
        words = WordMap(self.t)
        p = words.p
        sentences = [fig.Text(self.t.quotation(n), size=Size.HUGE) for n in (0, 1)]
        self.beat("fixed", **self.values, first_kind=self.kinds[0], second_kind=self.kinds[1])
        worse = words.footnote(self.label("worse"))
        before, after = (
            [words.lead(text, table, n) for n, text in enumerate(sentences)]
            for table in (p.starts, p.aims)
        )
        steps = [words.vector(p.steps * SHORT_OF, n, tail=p.starts, role=ROLES[n]) for n in (0, 1)]
        aims = [words.point(p.aims, n, 16, role="focus", glows=True) for n in (0, 1)]
        header = Row(Later(sentences[::-1]), gap=2 * Gap.WIDE)
        self.show(
            words.under(header),
            words.halos(),
            Later(before, after, steps, aims, worse),
            words.followed(),
            map(words.named, self.t.groups),
        )
        for cue, sentence, lead in zip(("one", "other"), sentences, before, strict=True):
            self.cue(cue).also(InTurn([sentence, lead]), tempo=Tempo.STEADY)
        self.cue("worse").also(worse, tempo=Tempo.STEADY)

        self.beat("job", **self.values, first_kind=self.kinds[0], second_kind=self.kinds[1])
        self.also(without=worse, tempo=Tempo.QUICK)
        self.cue("reads").also(InTurn(it.part(under_the_neighbours) for it in sentences))
        for n, cue in enumerate(("first", "second")):
            aim = fig.named(aims[n].then(lambda it: it[::-1]), "aim", n, made_from="followed point")
            self.cue(cue).also(steps[n], aim, after[n], without=before[n])
        self.cue("aim").also(words.footnote(self.label("aim")), tempo=Tempo.STEADY)


def under_the_neighbours(sentence: Text) -> Drawable:
    """A line under every word of a sentence but the followed one."""
    y = Box.around(sentence).top - 1.08 * sentence.size * PX
    words = (Box.around(it) for it in sentence.pieces if it.span.role != "focus")
    return [shapes.curve([(it.left, y), (it.right, y)], "ink") for it in words]
