"""The opening question, with no numbers yet, and the route of the lesson."""

import math
from itertools import pairwise

from attnviz.stage import STAGE, Axis, LessonScene, Text, TokenRow, dim, shapes, token, write

STOPS_PER_COLUMN = 7


class Hook(LessonScene):
    def construct(self) -> None:
        self.top, self.sky, self.ground, _ = STAGE.rows(1.3, 3.6, 1.1, 1, gap=0.1)
        self.find_the_words()
        self.read_the_sentence()
        self.ask()
        self.show_the_route()

    def find_the_words(self) -> None:
        """Whole words, without the model's own markers."""
        capture = self.pronoun.captures[0]
        words = capture.words
        named = (capture.follow, *self.pronoun.candidates)
        starts = [i for i in words.starts() if i not in capture.special or i in named]
        self.followed, *self.candidates = (
            starts.index(start) for index in named if (start := words.pieces(index)[0]) in starts
        )
        self.words = [words.spelling(start) for start in starts]
        self.axis = Axis.of_words(self.words, self.followed, self.candidates, numbered=False)

    def read_the_sentence(self) -> None:
        above, below = STAGE.inset(0, 0.5).rows(3, 2)
        self.title = write(above, self.lesson_title, size=112, bold=True, lines=2)
        self.open_on(self.title)
        self.beat("sentence")
        self.row = TokenRow(below, self.axis, largest=60)
        with self.step(2.8) as step:
            for i in self.row.shown:
                step.show(self.row.chips[i], self.row.words[i])
                step.then()
        with self.step() as step:
            step.show(self.row)

    def ask(self) -> None:
        names = [token(self.words[i], bold=True) for i in self.candidates]
        self.beat("question", two=len(names) == 2, one=names[:1], other=names[1:])
        row = TokenRow(self.ground, self.axis, largest=60)
        dim([word for i, word in row.words.items() if i not in self.axis.keep])
        title = write(self.top, self.lesson_title, size=68, bold=True)
        with self.step(1.2) as step:
            step.move(self.title, title)
            step.carry(self.row, row)
        self.title = title
        for i in self.candidates:
            chip = row.boxes[i]
            with self.step(1.2) as step:
                step.draw(row.arc(self.followed, i, self.sky.top - 0.15, "muted", 6))
            with self.step(0.5) as step:
                step.show(shapes.outline(chip, "ink", 3))
                step.show(Text("?", size=72, bold=True).put(chip.x, chip.bottom - 0.5))

    def show_the_route(self) -> None:
        self.beat("route")
        stops = list(self.titles_ahead.items())
        if not stops:
            return
        with self.step(0.6) as step:
            step.clear()
            step.show(self.title)
        count = math.ceil(len(stops) / STOPS_PER_COLUMN)
        depth = math.ceil(len(stops) / count)
        field = STAGE._replace(top=self.sky.top).shrunk_to(6.1 * count, 0.75 * depth)
        with self.step(4.5) as step:
            for number, column in enumerate(field.columns(*[1] * count)):
                boxes = column.rows(*[1] * depth, gap=0)
                stations = []
                for (place, title), box in zip(stops[number * depth :], boxes, strict=False):
                    mark, words = box.columns(1, 8, gap=0.15)
                    stations.append(mark.centre)
                    step.show(shapes.disc(mark.centre, "rule", 29))
                    step.show(write(mark, place, size=28, bold=True))
                    step.show(write(words, title, size=40, align="left"))
                    step.show([shapes.line(a, b, "rule", 6) for a, b in pairwise(stations[-2:])])
                    step.then()
