"""Each kind of fault is caught when it is planted."""

import pytest

from attnviz.notation.numbers import Notation, Number
from attnviz.stage import Box, Text, dim, shapes
from attnviz.stage.audit import audit

CELL = Box.at(0, 0, 0.6, 0.6)


def dimmed(text):
    dim(text)
    return text


def with_outline_of(text, other):
    text.pieces[0].points = other.pieces[0].points
    return text


PLANTED = {
    "“far” is outside the safe area": lambda: [Text("far").put(7, 0)],
    "a figure (Shape) is outside the safe area": lambda: [shapes.panel(Box.at(0, 4, 1, 1))],
    "“one” lies over “two”": lambda: [Text("one"), Text("two").put(0.1, 0)],
    "“far too long” spills from its cell": lambda: [Text("far too long").put_in(CELL)],
    "“small” is 19 px high": lambda: [Text("small", size=19)],
    "“shrunk” is 15 px high": lambda: [Text("shrunk", size=30).scale(0.5)],
    "“a” has a contrast of 1.59:1": lambda: [Text("a", role="rule")],
    "“b” has a contrast of 1.00:1": lambda: [Text("b"), shapes.tile(CELL, "ink")],
    "under 3:1": lambda: [dimmed(Text("c")), shapes.tile(CELL, "faint")],
    "“0.12” is not drawn as its value": lambda: [Text(Number(0.126, "0.12"))],
    "“−0.00” is not drawn as its value": lambda: [Text(Number(-0.001, "−0.00"))],
    "“1.00” is not drawn as its value": lambda: [
        with_outline_of(Text(Notation()(1)), Text(Notation()(7)))
    ],
    "U+0378": lambda: [Text("a\u0378")],
}


@pytest.mark.parametrize(("fault", "plant"), PLANTED.items(), ids=PLANTED)
def test_a_planted_fault(fault, plant):
    (found,) = audit(plant())
    assert fault in found


def test_a_sound_frame_has_none():
    number = Text(Notation()(0.126), size=24).put_in(CELL)
    assert audit([number, shapes.tile(CELL, "panel"), dimmed(Text("aside").put(2, 0))]) == []
