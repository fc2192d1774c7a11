"""The route through one head as a flow of matrices, and its formula with notes on each piece."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Span
from attnviz.stage import (
    Box,
    Content,
    Drawable,
    Formula,
    Gap,
    InTurn,
    RunTables,
    Stroke,
    Swatch,
    Table,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.text.text import Glyphs

NOTE_SIZE = 44
NOTE_HEIGHT, NOTE_DISTANCE = 1.0, 0.6  # a note's height, and its distance from the formula


@dataclass(frozen=True, eq=False)
class Path(fig.Figure["DrawnPath"]):
    """A flow chart of one head's matrices. It starts as X alone, and `stage` adds each step.

    The stages are "project", "score", "scale", "softmax" and "mix". `verbs` names the last three.
    """

    t: RunTables
    verbs: Mapping[str, Content]

    def draw(self, box: Box) -> "DrawnPath":
        return DrawnPath(self, box)

    def stage(self, name: str) -> fig.Part:
        return self.part(lambda drawn: drawn.stages[name])

    @property
    def messages(self) -> fig.Part:
        """The output matrix with its name, for a scene to put a ring round."""
        return self.part(lambda drawn: drawn.output)

    def question(self, words: Content, choices: Sequence[Content]) -> list[fig.Part]:
        """A question and then its choices, in the room that the last stage will take."""

        def draw(n: int, drawn: DrawnPath) -> Drawable:
            top, line = drawn.gap.rows(1, 1, gap=0)
            places = [top, *line.columns(*[1] * len(choices))]
            return write(places[n], [words, *choices][n], size=56, lines=2, bold=n > 0)

        return [self.part(partial(draw, n)) for n in range(1 + len(choices))]


class DrawnPath:
    def __init__(self, path: Path, box: Box) -> None:
        t, verbs = path.t, path.verbs
        first, _, stacks, _, left, between, right, _, last = box.columns(
            2, 1.3, 1.1, 1.3, 2.7, 1.6, 2.7, 0.6, 1.9, gap=0
        )
        lanes = stacks.rows(1, 1, 1, gap=Gap.TIGHT)
        q, k, v = map(_swatch, lanes, (t.q, t.k, t.v))
        self._x = x = _swatch(first, t.x)
        scores, weights = (
            _swatch(column._replace(bottom=lanes[1].bottom), table)
            for column, table in ((left, t.scores), (right, t.weights))
        )
        self.output = _swatch(last._replace(top=box.y), t.output.but(role="value"))
        under = np.array([self.output.port(-1)[0], v.box.y, 0])
        bend = np.array([last.x, weights.box.y, 0])

        def verb(
            name: str, x: float, y: float, width: float = between.width - Gap.NORMAL
        ) -> Drawable:
            return write(Box.at(x, y, width, 0.9), verbs[name], size=38, lines=2)

        y, above_output = scores.box.y, Box.around(self.output).top + 2 * Gap.TIGHT
        # The room between the values and the output, which is free until the last stage.
        self.gap = Box(left.left - Gap.WIDE, box.bottom, right.right, lanes[2].top)
        self.stages: dict[str, Drawable] = {
            "project": InTurn(
                [_link(x.port(1), it.port(-1), table.role), it]
                for it, table in ((q, t.q), (k, t.k), (v, t.v))
            ),
            "score": InTurn(
                [
                    [
                        _link(it.port(1), scores.port(-1), role)
                        for it, role in ((q, "query"), (k, "key"))
                    ],
                    scores,
                ]
            ),
            "scale": None if t.masked is t.scores else verb("scale", between.x, y + 0.5),
            "softmax": InTurn(
                [
                    [
                        _link(scores.port(1), weights.port(-1), "ink"),
                        verb("softmax", between.x, y - 0.5),
                    ],
                    weights,
                ]
            ),
            "mix": InTurn(
                [
                    [
                        shapes.curve([weights.port(1), bend], "weight", Stroke.NORMAL),
                        _link(v.port(1), under, "value"),
                        verb("mix", between.x, v.box.y + Gap.NORMAL, 3 * between.width),
                    ],
                    [_link(bend, np.array([last.x, above_output, 0]), "weight"), self.output],
                ]
            ),
        }

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._x])


def _swatch(box: Box, table: Table) -> Swatch:
    return Swatch(box, table.but(show_shape=False), NOTE_SIZE)


def _link(start: Array, end: Array, role: str) -> Drawable:
    return shapes.arrow(start, end, role, Stroke.NORMAL)


def note_on(formula: fig.Formula, step: str, words: Content) -> fig.Part:
    """A note with an arrow to one `step` of the attention formula.

    The step is "match" (the queries and keys), "calm" (the square root), "weigh" (the softmax) or
    "blend" (the values). A formula that lacks the step gets no note.
    """

    def draw(drawn: Formula) -> Drawable:
        if not (pieces := _pieces_for(step, drawn.pieces)):
            return None
        whole, target = Box.around(drawn), Box.around(pieces).inset(-Gap.TIGHT)
        side = 1 if step in ("match", "weigh") else -1
        edge = (whole.top if side > 0 else whole.bottom) + side * NOTE_DISTANCE
        start = np.array([target.x, edge, 0])
        end = np.array([target.x, target.top if side > 0 else target.bottom, 0])
        place = Box.at(
            target.x, edge + side * NOTE_HEIGHT / 2, 2.7 if side > 0 else 1.75, NOTE_HEIGHT
        )
        return [write(place, words, size=NOTE_SIZE, lines=2), shapes.arrow(start, end, "muted", 4)]

    return fig.Part(draw, formula)


def _pieces_for(step: str, pieces: list[Glyphs]) -> list[Glyphs]:
    tests: dict[str, Callable[[Span], bool]] = {
        "match": lambda span: span.role in ("query", "key"),
        "calm": lambda span: span.text == "√",
        "weigh": lambda span: span.text == "softmax",
        "blend": lambda span: span.role == "value",
    }
    return [piece for piece in pieces if tests[step](piece.span)]
