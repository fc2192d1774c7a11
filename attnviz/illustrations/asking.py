"""Pictures of prompting a real model: the prompt as prose, the model, and what comes out."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise

import numpy as np
import regex

from attnviz.film.marks import Entrance
from attnviz.illustrations.model_sizes import panes
from attnviz.lesson.measured.token_text import spelt_out
from attnviz.notation.rich import Span, plain
from attnviz.stage import PX, Box, Content, Drawable, Gap, InTurn, Stroke, Table, keyed, shapes
from attnviz.stage.claims import Spans, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import Text, write
from attnviz.tables.prompt import in_per_cent


def visible(text: str) -> str:
    """Spell out the invisible characters of a text, except for its spaces."""
    return " ".join(map(spelt_out, text.split(" ")))


@dataclass(frozen=True, eq=False)
class PromptText(Figure[Drawable]):
    """A prompt set as prose, followed by the model's `guess` or else an ellipsis.

    `roles` colours ranges of characters. The guess is underlined with dashes, with `guess_name`
    below. Words are keyed by counting from the end of the text, so they keep their keys when its
    start is cut off.
    """

    text: str
    roles: Mapping[range, str] = field(default_factory=dict)
    _: KW_ONLY
    guess: str = ""
    guess_role: str = "weight"
    guess_name: Content = ""
    size: float = 78

    def draw(self, box: Box) -> Drawable:
        cuts = {0, len(self.text), *(it.end() for it in regex.finditer(r"\s+", self.text))}
        cuts |= {edge for run in self.roles if run for edge in (run.start, run.stop)}
        spans = []
        for start, stop in pairwise(sorted(cuts)):
            role = next((role for run, role in self.roles.items() if start in run), None)
            text = visible(self.text[start:stop])
            key = "prose", text, self.text[stop:].count(self.text[start:stop])
            spans.append(Span(text, role, token=True, key=key))
        guess = visible(self.guess) if self.guess.strip() else spelt_out(self.guess)
        role = self.guess_role if guess else "muted"
        ending = Span(guess or "…", role, token=True, key=("prose's guess", guess))
        width = box.width - 2 * Gap.TIGHT  # large letters can overhang a full line
        prose = Text(spans, ending, size=self.size, width=width, height=box.height, lines=6)
        prose.put_in(box)
        return [prose, self._underline(Box.around(prose.pieces[-1]), prose, box) if guess else None]

    def _underline(self, guess: Box, prose: Text, box: Box) -> Drawable:
        y = box.y - prose.line_height / 2 - 0.28 * prose.size * PX
        ends = [np.array([x, y, 0]) for x in (guess.left, guess.right)]
        name = Box.at(min(guess.x, box.right - 1), y - 0.22, 2, 0.36)
        return [
            shapes.dashed(ends, self.guess_role),
            write(name, self.guess_name, size=36, role=self.guess_role),
        ]


@dataclass(frozen=True, eq=False)
class ModelStack(Figure[list[Drawable]]):
    """A model as a row of panes, one for each of its `blocks`, with an arrow out to the right."""

    name: Content
    blocks: int

    def draw(self, box: Box) -> list[Drawable]:
        body = Box(box.left + Gap.NORMAL, box.y - 1.05, box.right - 1.1, box.y + 1.05)
        name = write(Box.at(body.x, body.bottom - 0.45, body.width, 0.7), self.name, size=64)
        tail, tip = (np.array([x, body.y, 0]) for x in (body.right + Gap.TIGHT, box.right))
        return [panes(body, self.blocks), keyed(name, "model"), shapes.arrow(tail, tip, "muted")]

    def fed_by(self, text: PromptText) -> Part:
        """An arrow from the text down into the model."""

        def draw(prose: list[Drawable], stack: list[Drawable]) -> Drawable:
            words, model = (
                Box.around(prose[0]).inset(-2 * Gap.TIGHT, -Gap.TIGHT),
                Box.around(stack[0]),
            )
            is_beside = words.left > model.x + Gap.TIGHT
            top = np.array([model.x, words.y if is_beside else words.bottom, 0])
            down = shapes.arrow(top, np.array([model.x, model.top + Gap.TIGHT, 0]), "muted")
            across = shapes.line((words.left, words.y), top[:2], "muted", Stroke.NORMAL)
            return keyed([down, across if is_beside else None], "into the model")

        return Part(draw, text, self)


@dataclass(frozen=True, eq=False)
class Inside(Figure[Drawable]):
    """The model, opened to show some of its `numbers`."""

    name: Content
    numbers: Table

    def draw(self, box: Box) -> Drawable:
        body, foot = box.inset(Gap.NORMAL).rows(4, 1)
        columns = InTurn()
        for i, place in enumerate(body.columns(*[1] * min(self.numbers.rows.length, 10), gap=0)):
            cells = zip(place.rows(*[1] * 6, gap=0), self.numbers.row(i), strict=False)
            columns.append([write(cell, number, size=38) for cell, number in cells])
        name = keyed(write(foot, self.name, size=64), "model")
        return [shapes.outline(box, "weight"), name, columns]


@dataclass(frozen=True, eq=False)
class Tally(Figure[list[Drawable]]):
    """A horizontal bar for each row of a column, between the row's label and its number.

    The numbers are chances, drawn on a scale from 0 to 1, unless `counts` is set.
    """

    table: Table
    roles: Mapping[int, str] = field(default_factory=dict)
    counts: bool = False

    def draw(self, box: Box) -> list[Drawable]:
        length = self.table.rows.length
        places = box.shrunk_to(1150 * PX, length * 96 * PX).rows(*[1] * length, gap=0)
        return [self._row(i, place) for i, place in enumerate(places)]

    def _row(self, i: int, place: Box) -> Drawable:
        name, track, margin = place.columns(1.5, 3, 1, gap=2 * Gap.TIGHT)
        role, figure = self.roles.get(i), self.table.figure(i)
        track = track.shrunk_to(height=0.56 * place.height)
        scale = track.width / (self.table.values.max() if self.counts else 1)
        axis = shapes.line((track.left, place.bottom), (track.left, place.top), "faint")
        bar = track._replace(right=track.left + figure.value * scale)
        filled = shapes.tile(bar, role or "weight", shapes.Layer.MARK, radius=5)
        tag(filled, entrance=Entrance("grow", (track.left, track.y), (1, 0)))
        number: Content = figure.text if self.counts else [in_per_cent(figure.value), "%"]
        label = self.table.rows.labels[i]
        row: list[Drawable] = [
            write(name, label, size=52, role=role or "ink", align="right"),
            [axis, None if self.counts else shapes.tile(track, tint("weight", 0.1), radius=5)],
            claim(filled, Spans(self.table, i, axis, scale)),
            write(margin, number, size=48, role=role or "ink", bold=bool(role), align="left"),
        ]
        return keyed(row, "tally", plain(label), i, figure.value)


@dataclass(frozen=True, eq=False)
class Magnifier(Figure[Drawable]):
    """An icon for searching: a grid of dots under a magnifying glass."""

    def draw(self, box: Box) -> Drawable:
        step = min(box.width, box.height) / 7
        spots = [box.centre + step * np.array([x - 3, y - 2, 0]) for x, y in np.ndindex(7, 5)]
        found = spots[23]  # one step to the right of the middle, and one step up
        slant = step * np.array([1, -1, 0])
        glass = Box.at(found[0], found[1], 2.2 * step, 2.2 * step)
        clear = [it for it in spots if np.linalg.norm(it - found) > 1.5 * step]
        return [
            [shapes.disc(spot, tint("weight", 0.6)) for spot in clear],
            shapes.disc(found, "attended", 20),
            shapes.Shape(shapes.rounded_points(glass, glass.width), stroke="ink", width=7),
            shapes.line(found + 0.8 * slant, found + 1.65 * slant, "ink", Stroke.HEAVY),
        ]


@dataclass(frozen=True, eq=False)
class FallingCurve(Figure[Drawable]):
    """An icon for learning: a curve that falls, on axes with no scale."""

    def draw(self, box: Box) -> Drawable:
        side = min(box.width, box.height)
        box, along = box.shrunk_to(0.9 * side, 0.65 * side), np.linspace(0.04, 1, 40)
        axes = [(box.left, box.top), (box.left, box.bottom), (box.right, box.bottom)]
        heights = box.bottom + box.height * (0.1 + np.exp(-4 * along))
        points = np.column_stack([box.left + box.width * along, heights])
        return [shapes.curve(axes, "muted", Stroke.THIN), shapes.curve(points, "key", Stroke.BOLD)]
