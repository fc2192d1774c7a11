"""Pictures of prompting a real model: the prompt as prose, the model, and what comes out."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise

import numpy as np
import regex

from attnviz.film.marks import Entrance
from attnviz.illustrations.model_sizes import panes, parameter_dots
from attnviz.lesson.measured.token_text import spelt_out
from attnviz.notation.rich import Span, plain
from attnviz.stage import PX, Box, Content, Drawable, Gap, Stroke, Table, keyed, shapes
from attnviz.stage.claims import Spans, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.marks import tag
from attnviz.stage.text.text import Text, write
from attnviz.tables.prompt import in_per_cent

MOST_PANES = 16  # in a close-up of a model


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
        stack = keyed(panes(body, self.blocks), "panes")
        return [stack, name, shapes.arrow(tail, tip, "muted")]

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
class Inside(Figure[list[Drawable]]):
    """The model from close up, with dots on its panes for its parameters, over its `name`."""

    name: Content
    blocks: int

    def draw(self, box: Box) -> list[Drawable]:
        body, foot = box.rows(6, 1, gap=Gap.TIGHT)
        blocks = min(self.blocks, MOST_PANES)
        body = body.shrunk_to(width=min(11.5, 1.7 + 1.3 * (blocks - 1)))
        dots = parameter_dots(body, blocks)
        return [keyed(panes(body, blocks), "panes"), dots, write(foot, self.name, size=52)]

    @property
    def dots(self) -> Part:
        return self.part(lambda drawn: drawn[1])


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
        label, left = self.table.rows.labels[i], bar.right + 2 * Gap.TIGHT
        after = margin._replace(left=left, right=left + margin.width)
        row: list[Drawable] = [
            write(name, label, size=52, role=role or "ink", align="right"),
            axis,
            claim(filled, Spans(self.table, i, axis, scale)),
            write(after, number, size=48, role=role or "ink", bold=bool(role), align="left"),
        ]
        return keyed(row, "tally", plain(label), i, figure.value)
