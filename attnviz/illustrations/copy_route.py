"""The way that a copied token takes through a real model, lit up on the whole model's picture."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from attnviz.core import Array
from attnviz.film.marks import TRACE
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_notes import NOTE
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.illustrations.whole_model import DrawnWholeModel, WholeModel, thread
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, Text, shapes
from attnviz.stage.figures import Part
from attnviz.stage.marks import tag
from attnviz.tables.induction import InductionTables

RIDING = 15 * PX  # how far the note is drawn above the stream that carries it
LABEL = 3.6  # the greatest width of a label


@dataclass(frozen=True)
class CopyRoute:
    """The route from the token at `copied` to the `last` token, on a dimmed `model`.

    `writer` is the block of the head that looks one token back, if there is one. `readers` has the
    strongest look at the copied token in each block that has a strong one. Blocks count from 0.
    """

    model: WholeModel
    copied: int
    last: int
    writer: int | None
    readers: dict[int, float]
    names: Callable[[str], Content]

    @classmethod
    def of(cls, inspection: Inspection, names: Callable[[str], Content]) -> Self:
        t = InductionTables(inspection)
        model = replace(WholeModel.of(inspection), dimmed=True)
        readers = {block: float(t.looks[block].max()) for block, _ in sorted(t.strong)}
        writer = t.previous_head.layer if t.previous_head else None
        return cls(model, t.to, t.last, writer, readers, names)

    def _label(self, it: DrawnWholeModel, name: str, role: str, right: float, y: float) -> Drawable:
        """Words on a plain backing, which end at `right` if there is room."""
        text = Text(self.names(name), size=44, role=role, width=LABEL, align="right")
        text.put(max(right, it.ends[0] + text.advance + 0.3), min(y, it.box.top - 0.3))
        backing = shapes.tile(Box.around(text).inset(-14 * PX), "background", shapes.Layer.MARK)
        return [backing, text]

    def note(self) -> Part:
        """The early head's look, and the note that then travels along the copied token's stream."""

        def draw(it: DrawnWholeModel) -> Drawable:
            if self.writer is None:
                return None
            block, before = it.blocks[self.writer], it.ys[self.copied - 1]
            own = it.ys[self.copied] + RIDING
            end = it.blocks[max(self.readers)].start
            return InTurn(
                [
                    _along(it.ends[0], block.start, before, LAST),
                    glowing(_traced(thread(block, before, own), NOTE, Stroke.BOLD)),
                    _along(block.attention.right, max(end, block.attention.right), own, NOTE),
                    self._label(it, "writes", NOTE, block.mlp.right + 0.6, before + 0.52),
                ]
            )

        return self.model.part(draw)

    def copies(self) -> Part:
        """The copied token's own stream, and the later heads' looks, which carry it to the last."""

        def draw(it: DrawnWholeModel) -> Drawable:
            source, target = it.ys[self.copied], it.ys[self.last]
            threads = [
                glowing(_traced(thread(it.blocks[n], source, target), "value", 2 + 8 * weight))
                for n, weight in self.readers.items()
            ]
            own = _along(it.ends[0], it.blocks[max(self.readers)].start, source, COPIED)
            right = it.blocks[min(self.readers)].start - 0.15
            label = self._label(it, "reads", "value", right, (source + target) / 2)
            return InTurn([own, *threads, label])

        return self.model.part(draw)

    def guess(self) -> Part:
        """The last stream from the first of those looks to its end, where the answer comes out."""

        def draw(it: DrawnWholeModel) -> Drawable:
            start = it.blocks[min(self.readers)].attention.right
            stream = _along(start, it.ends[1], it.ys[self.last], COPIED)
            return InTurn([stream, self.model.answer().draw(it)])

        return self.model.part(draw)


def _traced(points: Array, role: str, width: float) -> shapes.Shape:
    return tag(shapes.Shape(points, stroke=role, width=width), entrance=TRACE)


def _along(start: float, stop: float, y: float, role: str) -> Drawable:
    return glowing(shapes.curve([(start, y), (stop, y)], role, Stroke.BOLD))
