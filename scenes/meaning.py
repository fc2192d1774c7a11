"""A word is one point, whatever it means here. Attention's job is to move it."""

from collections.abc import Collection
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.lesson import Senses
from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Card,
    Chart,
    Content,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Notation,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    Words,
    dim,
    keyed,
    rich,
    shapes,
    token,
    write,
)

GUTTER, MAP, SIDE = STAGE.columns(1.2, 7.2, 4.2, gap=0.25)
CARDS, BETWEEN = SIDE.rows(1, 1, 1)[::2], SIDE.rows(1, 1, 1)[1]
POLES = np.array([[0, 1], [0, -1]])  # where the two senses are, by the making of the axis
OF_THE_WAY = 0.68  # to a sense, that the arrows of the job go
WORD_RADIUS, RADIUS = 15, 8
MOST_NAMED = 2  # of the neighbours, in a caption


class WordMap:
    """The words at their points, with the first sense upwards and the second downwards."""

    def __init__(self, senses: Senses) -> None:
        points = senses.points or {senses.follow: [senses.positions[0][0], 0]}
        self.words, self.follow = list(points), senses.follow
        axis = Axis.of_words(self.words, None, numbered=False)
        self.table = Table.of(np.fliplr(list(points.values())), axis)
        self.plane = Plane(MAP, [*self.table.values, *POLES])
        self.marks: dict[str, list[Drawable]] = {}

    def middle_of(self, words: Collection[str], otherwise: ArrayLike = (0, 0)) -> Array:
        rows = [i for i, word in enumerate(self.words) if word in words]
        return np.asarray(self.table.values[rows].mean(axis=0) if rows else otherwise)

    def mark(self, words: Collection[str]) -> Self:
        """Draw the followed word and these. Their labels keep clear of all that is drawn so far."""
        plane, table = self.plane, self.table
        word = self.words.index(self.follow)
        others = [i for i, each in enumerate(self.words) if each in words and i != word]
        self.marks = {self.words[i]: [plane.point(table, i, RADIUS)] for i in others}
        dot = keyed(plane.point(table, word, WORD_RADIUS, role="focus"), "start")
        name = plane.name(table, word, role="focus", size=Size.LARGE, bold=True)
        self.marks[self.follow] = [dot, name]
        for i in others:
            self.marks[self.words[i]].append(plane.name(table, i, size=Size.NOTE))
        return self

    def of(self, words: Collection[str]) -> InTurn:
        return InTurn(self.marks[word] for word in words if word in self.marks)

    def light(self, words: Collection[str]) -> None:
        for word, mark in self.marks.items():
            dim(mark, dimmed=word not in words)


class Meaning(LessonScene):
    def construct(self) -> None:
        self.place_the_words()
        if self.senses.neighbours:
            self.find_the_neighbours()
        self.set_the_job()

    @cached_property
    def senses(self) -> Senses:
        senses: Senses = self.section("senses")
        return senses

    @cached_property
    def map(self) -> WordMap:
        return WordMap(self.senses).mark(self.senses.points)

    @cached_property
    def values(self) -> dict[str, Content]:
        """What every beat's wording may use."""
        senses = self.senses
        return {
            **senses.facts(),
            "word": token(senses.follow, "focus"),
            "model": token(senses.model.rpartition("/")[2]),
            "mapped": bool(senses.points),
            "kept": Notation(0)(100 * senses.kept),
        }

    def place_the_words(self) -> None:
        groups = [
            [word for word in words if word != self.senses.follow]
            for words in self.senses.senses.values()
        ]
        waiting = Words(SIDE, sorted({*groups[0], *groups[1]}), chips=False, largest=Size.LARGE)
        self.beat("points", **self.values).show(self.map.plane, waiting)
        for group, pole in zip(groups, self.poles, strict=True):
            placed = [word for word in waiting.words if word.source.string in group]
            self.also(self.map.of(group), without=placed, tempo=Tempo.SLOW).also(pole)
        note = Card(
            SIDE.shrunk_to(height=MAP.height / 2),
            *map(self.label, ("source", "flattened")),
            size=Size.BODY,
        )
        self.cue("real").also(note, without=waiting)

    def find_the_neighbours(self) -> None:
        senses = self.senses
        near, (first, second) = list(senses.neighbours), senses.senses
        usual, rarer = (second, first) if senses.favoured == second else (first, second)
        named = [rich("“", token(word), "”") for word in senses.leaning(rarer)[:MOST_NAMED]]
        self.beat(
            "neighbours",
            **self.values,
            usual=token(usual),
            rarer=token(rarer),
            mixed=bool(senses.favoured and named),
            pair=len(named) > 1,
            one=named[:1],
            other=named[1:],
        )
        axis = Axis(len(near), [rich(token(word)) for word in near])
        likeness = Table.of(list(senses.neighbours.values()), axis, self.label("likeness"))
        self.map.light([senses.follow])
        self.show(self.backdrop, self.map.of([*self.references, senses.follow]), Chart(SIDE, axis))
        self.map.light([senses.follow, *near])
        self.also(self.map.of(near), Chart.of(SIDE, likeness).bars, tempo=Tempo.SLOW)
        lit = [senses.follow]
        for cue, sense in (("usual", usual), ("rarer", rarer)):
            if (leaning := senses.leaning(sense)) and not self.values["indistinct"]:
                lit += leaning
                self.cue(cue).map.light(lit)
                chart = Chart.of(SIDE, likeness.lit([near.index(word) for word in leaning]))
                dim([label for i, label in chart.labels.items() if near[i] not in leaning])
                self.show(self.backdrop, self.map.marks.values(), chart, tempo=Tempo.SLOW)

    def set_the_job(self) -> None:
        senses, words = self.senses, WordMap(self.senses)
        plane, start = words.plane, words.middle_of([senses.follow])
        middles = map(words.middle_of, senses.senses.values(), POLES)
        aims = [start + OF_THE_WAY * (middle - start) for middle in middles]
        arrows = [plane.arrow(aim, "focus", Stroke.NORMAL, start) for aim in aims]
        goals = [plane.dot(aim, "focus", WORD_RADIUS) for aim in aims]
        before = [lead(box, plane.at(start)) for box in CARDS]
        after = [lead(box, plane.at(aim)) for box, aim in zip(CARDS, aims, strict=True)]
        plane.reserve(before, after)
        words.mark(self.references).light([senses.follow])

        self.beat("fixed", **self.values).show(self.backdrop, words.marks.values())
        for number, line in enumerate(before):
            self.also(InTurn([self.sentence(number), line]), tempo=Tempo.SLOW)
        self.cue("worse").also(worse := self.aside("worse"))

        self.beat("job", **self.values).also(without=worse)
        for number, cue in enumerate(("first", "second")):
            goal = keyed(goals[number], "goal", number, made_from="start")
            self.cue(cue)
            self.also(arrows[number], goal, after[number], without=before[number], tempo=Tempo.LONG)
        self.also(self.aside("aim"))

    def aside(self, name: str) -> Drawable:
        return write(BETWEEN, self.label(name), size=Size.BODY, role="muted", lines=3)

    @property
    def references(self) -> list[str]:
        return [word for words in self.senses.senses.values() for word in words]

    @property
    def backdrop(self) -> Drawable:
        return [self.map.plane, self.poles]

    @cached_property
    def poles(self) -> list[Drawable]:
        """Each sense's name beside the map, with an arrow that points its way."""
        top, between, bottom = GUTTER.rows(1, 4, 1, gap=0)
        return [
            [
                shapes.arrow(between.centre, np.array([box.x, end, 0]), "faint", Stroke.THIN),
                write(box, token(sense), size=Size.LARGE, bold=True),
            ]
            for sense, box, end in zip(
                self.senses.senses, (top, bottom), (between.top, between.bottom), strict=True
            )
        ]

    def sentence(self, number: int) -> Drawable:
        text, box = self.senses.sentences[number], CARDS[number]
        start, stop = self.senses.places[number] if self.senses.places else (0, 0)
        parts = token(text[:start]), token(text[start:stop], "focus"), token(text[stop:])
        return [shapes.panel(box), write(box.inset(Gap.TIGHT), parts, size=Size.LARGE, lines=3)]


def lead(card: Box, point: Array) -> Drawable:
    """From a sentence to where its word is. It follows the word when that moves."""
    line = shapes.curve([np.array([card.left, card.y, 0]), point], "muted", Stroke.THIN)
    return keyed(line, "lead", card.y)
