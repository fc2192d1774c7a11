"""A setting that a sweep turns up or down."""

from dataclasses import dataclass

from attnviz.notation.rich import Content, rich
from attnviz.stage.box import PX, Box
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.widgets import gauges


@dataclass(frozen=True, eq=False)
class Slider(Figure[gauges.Slider]):
    """A named track from one end of `span` to the other. Its `knob` shows the value."""

    name: Content
    span: tuple[float, float]

    def extent(self, room: Box) -> Extent:
        return Extent(1200 * PX, (170 if room.width < gauges.Slider.NARROW else 110) * PX)

    def draw(self, box: Box) -> gauges.Slider:
        return gauges.Slider(box.shrunk_to(*self.extent(box)), rich(self.name), self.span)

    def knob(self, value: float) -> Part:
        return self.part(lambda drawn: drawn.knob(value))
