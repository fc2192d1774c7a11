"""Laying out what a scene shows: every figure is given a box and drawn, and then its parts."""

from collections.abc import Iterator
from typing import Any

from manim import Mobject

from attnviz.notation.tables import Table
from attnviz.stage.box import Box, Drawable, leaves
from attnviz.stage.figures.base import Dimmed, Figure, Later, Part, Shown
from attnviz.stage.figures.layouts import Layout, Row, contents, flattened, kept
from attnviz.stage.figures.tables import Tables
from attnviz.stage.figures.text import Sign
from attnviz.stage.shapes import Shape
from attnviz.stage.step import InTurn


class Arrangement:
    """The drawings of all the things that one `show` was given, including those that come later.

    `earlier` is the arrangement of a sweep's last frame. A figure that is still in the same box
    keeps its drawing from there, and so its scale.
    """

    def __init__(self, things: Shown, box: Box, earlier: "Arrangement | None" = None) -> None:
        self.box = box
        self.boxes: dict[Figure[Any], Box] = {}
        self._drawings: dict[Any, Any] = {}
        self._dimmed: set[Mobject] = set()
        self._earlier = earlier
        self.place(things, box)
        self._earlier = None

    def place(self, thing: Shown, box: Box) -> None:
        """Draw something in a box, with every part that it holds."""
        layout = Row(thing)
        parts = [it for it in contents(layout) if isinstance(it, Part)]
        self._place(layout, box, parts)
        for part in sorted(parts, key=lambda part: part.is_label):
            self.drawing_of(part)

    def _place(self, figure: Figure[Any], box: Box, parts: list[Part]) -> None:
        self.boxes[figure] = box
        if isinstance(figure, Layout):
            for member, room in figure.places(box):
                self._place(member, room, parts)
            return
        if self._earlier and self._earlier.boxes.get(figure) == box:
            drawing = self._earlier._drawings[figure]
            settled = self._earlier._drawings.keys() & parts
            self._drawings |= {
                part: self._earlier._drawings[part] for part in settled if part.hosts == (figure,)
            }
        else:
            own = [part for part in parts if part.hosts[0] is figure]
            drawing = figure.fitted_to(own).draw(box)
        self._drawings[figure] = drawing
        for thing, piece in _tables_and_signs(figure, drawing):
            both = thing in self._drawings
            self._drawings[thing] = [self._drawings[thing], piece] if both else piece

    def adopt(self, table: Table, drawing: Drawable) -> None:
        """Let another look of a table stand for the drawing that the table has."""
        self._drawings[table] = drawing

    def holds(self, thing: Any) -> bool:
        """Whether a figure, table or sign has a place here."""
        return thing in self.boxes or thing in self._drawings

    def drawing_of(self, thing: Shown) -> Any:
        """What stands for a thing on the stage. A list gives a list, which may be `InTurn`."""
        if thing is None or isinstance(thing, Mobject):
            return thing
        if isinstance(thing, Layout):
            return self.drawing_of(thing.things)
        if isinstance(thing, Part) and thing not in self._drawings:
            self._drawings[thing] = kept(thing.draw(*map(self.drawing_of, thing.hosts)))
        if isinstance(thing, Figure | Part | Table | str):
            if thing not in self._drawings:
                raise LookupError(
                    f"A {type(thing).__name__} has no place on the stage. Give it to `show` first, "
                    "inside `Later` if it is not yet to be seen."
                )
            return self._drawings[thing]
        drawings = map(self.drawing_of, thing)
        return InTurn(drawings) if isinstance(thing, InTurn) else list(drawings)

    def seen(self, things: Shown) -> Drawable:
        """The drawings of things without what is `Later` in them, and dimmed where they say so."""
        drawing: Drawable = self.drawing_of(things)
        dimmed = set(leaves(self.drawing_of(list(_marked(things, Dimmed)))))
        for leaf in leaves(drawing):
            if isinstance(leaf, Shape) and leaf in dimmed and not leaf.dimmed:
                leaf.set_dimmed(True)
                self._dimmed.add(leaf)
            elif isinstance(leaf, Shape) and leaf in self._dimmed and leaf not in dimmed:
                leaf.set_dimmed(False)
                self._dimmed.remove(leaf)
        unseen = set(leaves(self.drawing_of(list(_marked(things, Later)))))
        return _without(drawing, unseen) if unseen else drawing

    def everything(self) -> Drawable:
        """All that has been drawn for this arrangement, whether or not it is on the stage."""
        return list(self._drawings.values())


def needs_room(things: Shown) -> list[Any]:
    """The figures, tables and signs among some things."""
    return [it for it in flattened(things) if isinstance(it, Figure | Table | str)]


def has_tables(things: Shown) -> bool:
    return any(isinstance(thing, Table) for thing in contents(things))


def _marked(thing: Shown, marker: type[Later] | type[Dimmed]) -> Iterator[Shown]:
    if isinstance(thing, marker):
        yield thing
    elif isinstance(thing, Layout):
        yield from _marked(thing.things, marker)
    elif isinstance(thing, list | tuple):
        for member in thing:
            yield from _marked(member, marker)


def _tables_and_signs(figure: Figure[Any], drawing: Any) -> Iterator[tuple[Any, Drawable]]:
    """A scene names these directly, though a layout has made a figure of them."""
    if isinstance(figure, Sign):
        yield figure.content, drawing
    if isinstance(figure, Tables):
        items = [item for row in figure.rows for item in row if item]
        yield from zip((it for it in items if isinstance(it, Table)), drawing.grids, strict=True)
        yield from zip(
            (it for it in items if not isinstance(it, Table)), drawing.signs, strict=True
        )


def _without(drawing: Drawable, unseen: set[Mobject]) -> Drawable:
    if drawing is None or isinstance(drawing, Mobject):
        return [leaf for leaf in leaves(drawing) if leaf not in unseen]
    members = (_without(member, unseen) for member in drawing)
    return InTurn(members) if isinstance(drawing, InTurn) else list(members)
