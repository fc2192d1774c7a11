"""A query that stretches among the keys, over the values among which its message slides."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, Plane, Stroke, Table, Text, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Weighs, claim
from attnviz.stage.figures import Column, Later, Shown
from attnviz.stage.palette import tint
from attnviz.tables.sharpness import SharpnessTables

THINNEST, FULL = 1.5, 16  # pixels: a line with no weight, and what all of it adds
NAME, RISE = 46, 64 * PX  # the size of names, and how far over the message its own stands
CLEAR = 40 * PX  # the width of the strip along the query that labels keep out of
DOT = 13  # pixels, the radius of a value
UNDER = 0.3  # the room for names under the values, as a share of their height
MOST_WORDS = 5  # whose keys and values are drawn


class Stretching:
    """Show `picture` with `at`, which gives all that moves.

    `stops` holds the tables for each length at which the query comes to rest, 0 and 1 among them.
    """

    def __init__(self, label: Callable[..., Content], stops: Mapping[int, SharpnessTables]) -> None:
        self._label, self._stops, self._plain = label, stops, stops[1]
        plain, flat = self._plain, stops[0].message
        self._words = sorted(plain.visible, key=lambda j: j != plain.favourite)[:MOST_WORDS]
        self.keys = fig.Plane(title=label("plane"), reach=[it.query for it in stops.values()])
        points = np.vstack([plain.values.flat.values[plain.visible], (0, 0)])
        under = points - (0, UNDER * np.ptp(points[:, 1]))
        self._values = values = fig.Plane(flattest=0.1, reach=[Table.of([*points, *under])])
        self._message = label("message")
        self._names = {
            j: values.name(
                plain.values,
                j,
                label("value_of", name=plain.values.rows.name(j)),
                note=plain.weights.figure(j),
                size=NAME,
            )
            for j in self._words
        }
        self.average = [
            values.point(flat, 0, 7, role="ink"),
            values.name(flat, 0, label("average"), role="ink", size=NAME),
        ]

    def picture(self) -> Shown:
        """What stands still. The plane of the values is not ruled, since only the slide matters."""
        values, names = self._values, self._names.values()
        return [
            Column(self.keys, values, shares=(11, 8), gap=0.3),
            self.arrows(self.keys),
            self._ruler(),
            [values.point(self._plain.values, j, DOT) for j in self._words],
            values.part(self._make_way),
            [*names],
            Later(values, self.average, [fig.Part(_note, it, is_label=True) for it in names]),
        ]

    def arrows(self, plane: fig.Plane) -> Shown:
        keys = self._plain.keys
        return [plane.vector(keys, j) for j in self._words], plane.names(keys, self._words)

    def at(self, t: SharpnessTables) -> Shown:
        """The query, and the message with a line to each value, as thick as its weight."""
        return [
            fig.named(self.keys.vector(t.query, 0, Stroke.HEAVY), "query"),
            [self._values.part(partial(_tie, t, j)) for j in self._words],
            [fig.Part(partial(_weight, t, j), it, is_label=True) for j, it in self._names.items()],
            self._values.point(t.message, 0, 18, role="focus", glows=True),
            self._values.part(partial(self._name_of_message, t)),
        ]

    def _name_of_message(self, t: SharpnessTables, plane: Plane) -> Text | None:
        """It rides over the message, and is left out while it would cover a value's point."""
        place = _over_message(t, plane)
        points = (plane.at(t.values.flat.values[j]) for j in self._words)
        if any(place.overlaps(Box.at(x, y, 2 * DOT * PX, 2 * DOT * PX)) for x, y, _ in points):
            return None
        return write(place, self._message, size=NAME, role="focus")

    def _make_way(self, plane: Plane) -> None:
        """Keep the names off the places where the message's name rests, and off its lines."""
        for t in self._stops.values():
            plane.keep_clear(_over_message(t, plane))
            plane.reserve([_tie(t, j, plane) for j in self._words])

    def _ruler(self) -> Shown:
        """The line that the query stretches along, marked with the lengths that it rests at."""
        tips = {factor: t.query for factor, t in self._stops.items() if factor > 1}

        def line(plane: Plane) -> Drawable:
            far = plane.at(tips[max(tips)].flat.values[0])
            for x, y, _ in np.linspace(plane.origin, far, 60):
                plane.keep_clear(Box.at(x, y, CLEAR, CLEAR))
            marks = [shapes.disc(plane.at(it.flat.values[0]), "query", 5) for it in tips.values()]
            return [shapes.dashed([plane.origin, far], "query"), marks[:-1]]

        return self.keys.part(line), [
            self.keys.name(tip, 0, self._label("times", factor=factor), size=40)
            for factor, tip in tips.items()
        ]


def _over_message(t: SharpnessTables, plane: Plane) -> Box:
    x, y, _ = plane.at(t.message.flat.values[0])
    return Box.at(x, y + RISE, 220 * PX, 60 * PX)


def _tie(t: SharpnessTables, word: int, plane: Plane) -> Drawable:
    weight = t.weights.values[word, 0]
    ends = plane.at(t.message.flat.values[0]), plane.at(t.values.flat.values[word])
    line = shapes.line(*ends, tint("weight", min(1, 0.4 + 1.5 * weight)), THINNEST + FULL * weight)
    return claim(line, Weighs(t.weights, word, THINNEST, FULL))


def _note(label: list[Text] | None) -> Text | None:
    """The second line of a plane's label, if there was room for the label."""
    return label[1] if label else None


def _weight(t: SharpnessTables, word: int, label: list[Text] | None) -> Drawable:
    """A value's weight, in the place of its label's second line."""
    if (note := _note(label)) is None:
        return None
    text = Text(t.weights.figure(word), size=note.size, role="weight", bold=True)
    return claim(text.put(*Box.around(note).centre[:2]), Holds(t.weights, word, 0))
