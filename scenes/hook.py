"""The opening question, why a transformer must answer it, and the route of the lesson."""

from functools import cached_property

import numpy as np

from attnviz.stage import (
    STAGE,
    Box,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Opening,
    Route,
    Size,
    Stroke,
    Tempo,
    Text,
    TokenRow,
    dim,
    keyed,
    rich,
    shapes,
    token,
    write,
)

HEAD_STOPS = Route.STOPS[:-1]  # the last stop is what becomes of a head's output
ENDING = 1.5  # the room for a word under the blank


class Hook(LessonScene):
    def construct(self) -> None:
        self.read_the_sentence()
        self.ask()
        self.predict()
        self.show_the_route()

    @cached_property
    def opening(self) -> Opening:
        return Opening.of(self.pronoun)

    def read_the_sentence(self) -> None:
        above, below = STAGE.inset(0, Gap.NORMAL).rows(3, 2)
        row = TokenRow(below, self.opening.axis(), largest=Size.HUGE)
        title = write(above, self.lesson_title, size=Size.TITLE, bold=True, lines=2)
        self.beat("sentence").show(keyed(title, "title"))
        self.also(InTurn([row.chips[i], row.words[i]] for i in row.shown), tempo=Tempo.LONG)
        self.also(row)

    def ask(self) -> None:
        top, sky, ground, foot = STAGE.rows(1.2, 3.6, 1.1, 1.1, gap=Gap.TIGHT)
        words, candidates = self.opening.words, self.opening.candidates
        names = [token(words[i], bold=True) for i in candidates]
        row = TokenRow(ground, self.opening.axis(), largest=Size.HUGE)
        rest = [
            word for i, word in row.words.items() if i not in (*candidates, self.opening.follow)
        ]
        title = write(top, self.lesson_title, size=Size.HUGE, bold=True)

        self.beat("question", two=len(names) == 2, one=names[:1], other=names[1:])
        dim(rest)
        self.show(keyed(title, "title"), row)
        for i in candidates:
            arc = row.arc(self.opening.follow, i, sky.top - Gap.TIGHT, "muted", Stroke.NORMAL)
            doubt = Text("?", size=Size.HUGE, bold=True).put(row.boxes[i].x, foot.y)
            self.also(InTurn([arc, [shapes.outline(row.boxes[i], "ink", Stroke.THIN), doubt]]))
        self.cue("others")
        self.also(dim(rest, dimmed=False), tempo=Tempo.SLOW)

    def predict(self) -> None:
        opening = self.opening
        machine, _, ground, *lanes = STAGE.inset(Gap.NORMAL).rows(1.3, 0.7, 1, 0.9, 0.9)
        row = TokenRow(ground, opening.axis([*opening.stem, "?"]), largest=Size.HUGE)
        *read, blank = (row.boxes[i] for i in row.shown)
        name = write(machine, self.label("transformer"), size=Size.HUGE, bold=True)
        floor = machine.bottom - Gap.TIGHT
        inputs = [upright(box.x, box.top + Gap.TIGHT, floor, "faint") for box in read]
        guess = upright(blank.x, floor, blank.top + Gap.TIGHT, "ink")
        meanings = [token(opening.words[i], bold=True) for i in opening.endings]
        endings = [token(ending, bold=True) for ending in opening.endings.values()]

        self.beat(
            "predict",
            endings=bool(endings),
            one=meanings[:1],
            other=meanings[1:],
            ending=endings[:1],
            other_ending=endings[1:],
        )
        self.show(row, shapes.panel(machine), name)
        self.also(InTurn([*inputs, guess, shapes.outline(blank, "ink")]), tempo=Tempo.SLOW)
        dim([row.words[i] for i in row.shown[:-1] if i not in (*opening.endings, opening.follow)])
        self.cue("means").also(tempo=Tempo.STEADY)
        # The nearer word takes the upper lane, so that the two ways do not cross.
        lane = dict(zip(sorted(opening.endings, reverse=True), lanes, strict=False))
        for cue, i, ending in zip(("one", "other"), opening.endings, endings, strict=False):
            place = Box.at(blank.x, lane[i].y, ENDING, lane[i].height)
            word = write(place, ending, size=Size.LARGE)
            self.cue(cue).also(InTurn([*elbow(row.boxes[i], place), word]), tempo=Tempo.SLOW)

    def show_the_route(self) -> None:
        ahead = self.chapters_ahead
        above, below = STAGE.inset(0, Gap.NORMAL).rows(5, 4, gap=0)
        route = Route(above if ahead else STAGE, self.label)
        self.beat("route", whole=set(HEAD_STOPS) <= set(ahead))
        self.show(InTurn(route.stops.values()), tempo=Tempo.LONG)
        if ahead:
            stations, links = self.stations(below, route)
            self.cue("ahead").also(stations, tempo=Tempo.SLOW).also(links, tempo=Tempo.SLOW)

    def stations(self, box: Box, route: Route) -> tuple[Drawable, Drawable]:
        """The chapters to come, along a line, and a link from each stop to its chapter."""
        ahead = self.chapters_ahead
        _, track, *shelves = box.rows(3, 0.6, 1, 1, gap=0)
        places = track.inset(Gap.NORMAL, 0).columns(*[1] * len(ahead), gap=0)
        stations, links = InTurn(), InTurn()
        for number, (name, place) in enumerate(zip(ahead, places, strict=True)):
            shelf, is_stop = shelves[number % 2], name in route.boxes
            role = "ink" if is_stop else "muted"
            width = min(2 * place.width - Gap.TIGHT, place.width + 2 * Gap.NORMAL)
            words = rich(ahead[name], token=True)
            stations.append(
                [
                    shapes.line(
                        (place.left, place.y), (place.right, place.y), "rule", Stroke.NORMAL
                    ),
                    shapes.line(place.centre, (place.x, shelf.top, 0), "rule"),
                    shapes.disc(place.centre, role),
                    Text(words, size=Size.NOTE, role=role, width=width).put(place.x, shelf.y),
                ]
            )
            if is_stop:
                stop = route.boxes[name]
                way = [(stop.x, stop.bottom), (place.x, place.y)]
                links.append(shapes.curve(way, "faint", Stroke.THIN))
        return stations, links


def upright(x: float, start: float, end: float, role: str) -> Drawable:
    return shapes.arrow(np.array([x, start, 0]), np.array([x, end, 0]), role, Stroke.THIN)


def elbow(start: Box, end: Box) -> list[Drawable]:
    """Down from one box, then across to the other."""
    corner = np.array([start.x, end.y, 0])
    tip = np.array([np.clip(start.x, end.left, end.right), end.y, 0])
    return [
        shapes.curve([(start.x, start.bottom), (start.x, end.y)], "muted", Stroke.NORMAL),
        shapes.arrow(corner, tip, "muted", Stroke.NORMAL),
    ]
