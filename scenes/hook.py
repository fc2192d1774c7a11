"""The opening question, with no numbers yet, and the route of the lesson."""

import math

from attnviz.stage import PX, STAGE, Axis, LessonScene, Text, TokenRow, dim, shapes, token, write

STOPS_PER_ROW = 5


class Hook(LessonScene):
    def construct(self) -> None:
        self.capture = self.pronoun.captures[0]
        self.top, self.sky, self.ground = STAGE.rows(1.3, 3, 2, gap=0.1)
        self.read_the_sentence()
        self.ask()
        self.show_the_route()

    def read_the_sentence(self) -> None:
        self.title = write(self.top, self.lesson_title, size=80, bold=True, lines=2)
        self.open_on(self.title)
        self.beat("sentence")
        words = self.capture.words
        starts = [
            start
            for start in words.starts()
            if start not in self.capture.special or start == self.capture.follow
        ]
        self.followed, *self.candidates = (
            starts.index(start)
            for index in (self.capture.follow, *self.pronoun.candidates)
            if (start := words.pieces(index)[0]) in starts
        )
        self.words = [words.spelling(start) for start in starts]
        axis = Axis.of_words(self.words, self.followed, self.candidates, numbered=False)
        self.row = TokenRow(self.ground.rows(1, 1)[0], axis, largest=60)
        with self.step(2.8) as step:
            for i in self.row.shown:
                step.show(self.row.chips[i], self.row.words[i])
                step.then()
        with self.step() as step:
            step.show(self.row)

    def ask(self) -> None:
        names = [token(self.words[i], bold=True) for i in self.candidates]
        self.beat("question", two=len(names) == 2, one=names[:1], other=names[1:])
        with self.step():
            dim(
                [
                    word
                    for i, word in self.row.words.items()
                    if i not in (self.followed, *self.candidates)
                ]
            )
        for i in self.candidates:
            arc = self.row.arc(self.followed, i, self.sky.top - 0.5, "muted", 5)
            mark = Text("?", size=52, bold=True).put(arc.get_x(), shapes.apex(arc) + 42 * PX)
            with self.step(1.2) as step:
                step.draw(arc)
            with self.step(0.5) as step:
                step.show(mark, shapes.outline(self.row.boxes[i], "muted", 3))

    def show_the_route(self) -> None:
        self.beat("route")
        stops = list(enumerate(self.route, 1))[self.brief.place :]
        if not stops:
            return
        rows = math.ceil(len(stops) / STOPS_PER_ROW)
        field = self.sky._replace(top=self.sky.top - 0.2, bottom=STAGE.bottom + 0.2).shrunk_to(
            height=1.45 * rows
        )
        columns = math.ceil(len(stops) / rows)
        boxes = [
            box
            for row in field.rows(*[1] * rows, gap=0.25)
            for box in row.columns(*[1] * columns, gap=0.25)
        ]
        with self.step(0.6) as step:
            step.clear()
            step.show(self.title)
        with self.step(3.5) as step:
            for (place, name), box in zip(stops, boxes, strict=False):
                number, words = box.inset(0.2).columns(1, 3.2, gap=0.1)
                step.show(shapes.panel(box), write(number, place, size=34, role="muted"))
                step.show(write(words, name, size=40, bold=True, align="left", lines=2))
                step.then()
