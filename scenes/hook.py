"""The opening question, why a language model must answer it, and what the lesson will do."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from attnviz.illustrations.head_grid import HeadGrid
from attnviz.illustrations.word_line import DrawnWordLine, WordLine, along
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    LessonScene,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    keyed,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, claim
from attnviz.stage.figures import Column, InTurn, Later, Rows, Shown
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.tables.hook import HookTables

ONE_HEAD = {"vectors", "qkv", "scores", "softmax", "mixing"}  # the chapters that build it
LEVEL = 0.42  # how far up the stage the sentence stands
COLUMN = 124  # pixels, for each word's numbers


class Hook(LessonScene):
    def construct(self) -> None:
        self.t = t = HookTables(self.pronoun)
        self.follow, self.candidates = t.opening.follow, t.opening.candidates
        self.roles = dict(zip(self.candidates, ("first_sense", "second_sense"), strict=False))
        one, other = ([self.name(i) for i in self.candidates[n : n + 1]] for n in (0, 1))
        self.values = t.facts() | {"one": one, "other": other}
        self.values |= {"answer": self.name(t.meant), "rival": self.name(t.rival)}
        self.read_the_sentence()
        self.change_the_last_word()
        self.give_it_to_a_model()
        self.name_the_trick()

    def name(self, word: int | None) -> Content:
        return "" if word is None else token(self.t.words[word], self.roles[word])

    def read_the_sentence(self) -> None:
        t = self.t
        line = self.word_line(replace(t.opening.axis(), followed=None))
        rest = line.word(*range(1, len(t.words)))
        self.beat("sentence", **self.values).show(line, Later(rest)).also(rest, tempo=Tempo.LONG)
        _, picture = self.reading(t.words, None, range(len(t.words)))
        self.cue("asks").show(picture, tempo=Tempo.STEADY)
        self.also(tempo=Tempo.STEADY)  # time to answer it for oneself
        if t.meant is not None and t.rival is not None:
            line, picture = self.reading(t.words, t.meant, lit=[t.last])
            link = line.link(self.follow, t.meant, self.roles[t.meant])
            self.cue("answer").show(link.then(InTurn), picture)
            line, picture = self.reading(t.words, t.meant, lit=[t.last, t.rival])
            self.cue("choice").show(picture, line.doubt(self.follow, t.rival, self.roles[t.rival]))

    def change_the_last_word(self) -> None:
        t = self.t
        self.beat("question", **self.values)
        if t.reworded:
            line, picture = self.reading(t.words, t.meant, lit=[t.last])
            self.show(picture, line.underline(t.last), tempo=Tempo.STEADY)
            line, picture = self.reading(t.reworded, t.meant, lit=[t.last], linked=False)
            self.cue("change").show(picture, line.underline(t.last), tempo=Tempo.STEADY)
            line, picture = self.reading(t.reworded, t.rival, lit=[t.last])
            self.cue("swings").show(picture)
            self.cue("same").also(line.underline(self.follow, "focus"), tempo=Tempo.STEADY)
        else:
            line, picture = self.reading(t.words, None, lit=self.candidates)
            self.show(picture).also(self.doubts(line))
        everything = range(len(t.words))
        line, picture = self.reading(
            t.reworded or t.words, t.rival if t.reworded else None, everything
        )
        self.cue("others").show(line.part(self.sources), picture)
        self.vary(lambda way: line.part(partial(self.borrowings, way)), 0, 1)

    def give_it_to_a_model(self) -> None:
        t, opening, endings = self.t, self.t.opening, self.t.opening.endings
        one, other = (
            [token(it, self.roles[i]) for i, it in endings.items()][n : n + 1] for n in (0, 1)
        )
        self.beat("predict", **self.values, endings=bool(endings), ending=one, other_ending=other)

        def asked(words: list[str], meant: int | None) -> tuple[WordLine, Shown]:
            """The sentence over the model, and the candidate that its ending points to."""
            roles = {} if meant is None else dict.fromkeys([meant, t.last], self.roles[meant])
            line = self.word_line(opening.axis(words), roles=roles, level=0.64, narrowest=COLUMN)
            link = None if meant is None else line.link(self.follow, meant, self.roles[meant])
            return line, [line, link, line.part(self.model), line.part(self.wires)]

        line, picture = asked(t.reworded or t.words, None)
        self.show(picture)
        self.cue("means").also(line.part(partial(self.reply, None)), tempo=Tempo.STEADY)
        for cue, meant in reversed([*zip(("one", "other"), endings, strict=False)]):
            line, picture = asked([*opening.stem, endings[meant]], meant)
            self.cue(cue).show(picture, line.part(partial(self.reply, meant)), tempo=Tempo.STEADY)
        line, picture = asked(t.words, t.meant)
        self.cue("numbers").show(picture, tempo=Tempo.QUICK)
        self.also(line.part(partial(columns, t.numbers, self.roles | {self.follow: "focus"})))

    def name_the_trick(self) -> None:
        ahead = set(self.chapters_ahead)
        line = self.word_line(self.t.opening.axis(), level=0.36)
        title = fig.Text(self.lesson_title, size=88, bold=True)
        self.beat("route", whole=ahead >= ONE_HEAD, more=bool(ahead))
        self.clear_stage().show(line, tempo=Tempo.QUICK)
        heart = fig.Text(self.label("heart"), size=52)
        heading = line.part(partial(under, title, 0))
        self.also(line.part(self.web), heading, tempo=Tempo.LONG)
        self.cue("heart").also(line.part(partial(under, heart, 1)), tempo=Tempo.STEADY)
        if ahead >= ONE_HEAD:
            self.cue("ahead").show(Later(line), heading, tempo=Tempo.QUICK)
            self.plan_the_lesson(title)

    def plan_the_lesson(self, title: fig.Text) -> None:
        model = self.t.capture
        stops: dict[str, fig.Figure[Any]] = {
            "ahead": MovingPoint(),
            "paper": fig.Formula(self.label("small_sum"), size=80),
        }
        if model and self.label("real"):
            stops["real"] = HeadGrid(model.layers, model.heads, (model.layer, model.head))
        names = [fig.Text(self.label(f"stop_{cue}"), size=52) for cue in stops]
        places = [fig.Space(height=3.0) for _ in stops]
        heading = fig.named(title.part(lambda it: it), "line under", 0)
        picture = Column(title, Rows(places, [Later(it) for it in names]), gap=Gap.WIDE)
        self.show(picture, heading, tempo=Tempo.QUICK)
        for (cue, stop), place, name in zip(stops.items(), places, names, strict=True):
            if cue == "real":
                self.cue(cue)
            self.also(place.part(partial(drawn_in, stop)), name)

    def word_line(self, words: Axis, level: float = LEVEL, **look: Any) -> WordLine:
        return WordLine(words, level=level, changing=self.t.last, **look)

    def reading(
        self, words: list[str], meant: int | None, lit: Sequence[int] = (), *, linked: bool = True
    ) -> tuple[WordLine, Shown]:
        """The sentence, and under it what the followed word stands for."""
        roles = {} if meant is None else {meant: self.roles[meant]}
        line = self.word_line(self.t.opening.axis(words), roles=roles, lit=lit)
        link = None if meant is None else line.link(self.follow, meant, self.roles[meant])
        return line, [line, link, line.part(partial(self.equation, meant if linked else None))]

    def reply(self, meant: int | None, line: DrawnWordLine) -> Drawable:
        return self.equation(meant, line, inside_the_model(line).rows(5, 1, gap=0)[0])

    def equation(self, meant: int | None, line: DrawnWordLine, box: Box | None = None) -> Drawable:
        """The word that is meant comes down out of the sentence."""
        left, sign, right = (box or line.below).columns(5.8, 1.2, 8.2, gap=0)
        answer = write(right, self.name(meant) or "?", size=120, bold=True, align="left")
        if meant is not None:
            tag(answer, sources=((line.row.words[meant].pieces[0].key,),))
        word = write(left, self.word, size=120, bold=True, align="right")
        return [word, write(sign, "=", size=120, role="muted"), answer]

    def doubts(self, line: WordLine) -> Shown:
        return [line.doubt(self.follow, i, role) for i, role in self.roles.items()]

    def sources(self, line: DrawnWordLine) -> list[shapes.Shape]:
        """A thin arch to the followed word from every other."""
        others = (i for i in line.row.shown if i != self.follow)
        arches = [line.arch(i, self.follow, tint("focus", 0.55), 3) for i in others]
        return [arch.set_z_index(shapes.Layer.CELL) for arch in arches]

    def borrowings(self, way: float, line: DrawnWordLine) -> Drawable:
        """Sparks that run along those arches. There are none left at 0 or at 1."""
        sparks = []
        for n, arch in enumerate(self.sources(line)):
            for delay in (0.0, 0.5, 1.0):
                if 0 < (gone := 2.4 * way - delay - 0.4 * (n * 0.62 % 1)) < 1:
                    radius = 10 * np.sqrt(np.sin(np.pi * gone))
                    sparks.append(shapes.disc(along(arch, gone), "focus", radius))
        return sparks

    def model(self, line: DrawnWordLine) -> Drawable:
        """An outline with the model's name at its foot."""
        frame = inside_the_model(line)
        place = frame.inset(0, Gap.TIGHT).rows(5, 1, gap=0)[1]
        name = write(place, self.label("model"), size=Size.LARGE)
        return keyed([shapes.outline(frame, "faint", Stroke.THIN), name], "model")

    def wires(self, line: DrawnWordLine) -> Drawable:
        """Each word goes down into the model."""
        ends = line.below.top, inside_the_model(line).top + 8 * PX
        arrows = InTurn()
        for i in line.row.shown:
            top, foot = (np.array([line.x(i), y, 0]) for y in ends)
            arrows.append(keyed(shapes.arrow(top, foot, "faint", 4), "wire", i))
        return arrows

    def web(self, line: DrawnWordLine) -> Drawable:
        """An arch between every pair of words, with those of the followed word on top."""
        words, span = line.row.shown, line.above.width
        arches: dict[int, list[Drawable]] = {i: [] for i in sorted(words, key=self.follow.__eq__)}
        for one, other in combinations(words, 2):
            is_own = self.follow in (one, other)
            ends = line.row.top(one), line.row.top(other)
            height = (line.above.height - Gap.TIGHT) * (abs(ends[1] - ends[0])[0] / span) ** 0.8
            paint, width = ("focus", 4.0) if is_own else (tint("weight", 0.6), 2.5)
            arches[self.follow if is_own else one].append(shapes.arc(*ends, height, paint, width))
        return InTurn(arches.values())


def inside_the_model(line: DrawnWordLine) -> Box:
    return line.below.rows(1, 5.5, gap=0)[1].inset(-Gap.TIGHT, 0)


def columns(numbers: Table, roles: dict[int, str], line: DrawnWordLine) -> Drawable:
    """Under each word, the start of its list of numbers. Words with `roles` stand out."""
    band, lists = inside_the_model(line).rows(5, 1, gap=0)[0].inset(0, Gap.TIGHT), InTurn()
    rows = band.rows(*[1] * (numbers.columns.length + 1), gap=0)
    for i in line.row.shown:
        x, role = line.x(i), roles.get(i, "muted")
        entries = [Text(it, size=44, role=role, width=(COLUMN - 14) * PX) for it in numbers.row(i)]
        for j, entry in enumerate(entries):
            claim(entry.put(x + (COLUMN / 2 - 20) * PX, rows[j].y, "right"), Holds(numbers, i, j))
        lists.append([entries, Text("⋮", size=44, role="muted").put(x, rows[-1].y)])
    return lists


def drawn_in(figure: fig.Figure[Drawable], room: fig.Room) -> Drawable:
    return figure.draw(room.box)


def under(text: fig.Text, place: int, line: DrawnWordLine) -> Drawable:
    """Text on the first or the second of two lines under the sentence."""
    return keyed(text.draw(line.below.rows(5, 3, gap=0)[place]), "line under", place)


class MovingPoint(fig.Figure[Drawable]):
    """A sketch of what attention does: a point moves across a plane."""

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(1.2 * box.height, box.height)
        xs, ys = np.linspace(box.left, box.right, 7), np.linspace(box.bottom, box.top, 6)
        lines = [((x, box.bottom), (x, box.top)) for x in xs[1:-1]]
        lines += [((box.left, y), (box.right, y)) for y in ys[1:-1]]
        start, end = np.array([xs[1], ys[1], 0]), np.array([xs[5], ys[4], 0])
        dot = tag(shapes.disc(end, "focus", 18), entrance=growing(end))
        return InTurn(
            [
                [
                    [shapes.line(*it, "rule") for it in lines],
                    shapes.disc(start, tint("focus", 0.5), 12),
                ],
                shapes.arrow(start, start + 0.92 * (end - start), "value", Stroke.BOLD),
                [shapes.glow(dot, "focus"), dot],
            ]
        )
