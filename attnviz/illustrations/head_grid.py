"""All the heads of a model, as a dot for each, with its layers stacked from the bottom up."""

from dataclasses import dataclass

from attnviz.stage import PX, Box, Drawable, Size, Text, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint

WIDEST_PITCH = 64 * PX


@dataclass(frozen=True, eq=False)
class HeadGrid(fig.Figure[list[list[Drawable]]]):
    """A dot for each head of a model. The `picked` one, a (layer, head) counted from 0, glows."""

    layers: int
    heads: int
    picked: tuple[int, int]

    def draw(self, box: Box) -> list[list[Drawable]]:
        across = box.width / (self.heads + 1)  # with room for a glow at either end
        pitch = min(across, box.height / self.layers, WIDEST_PITCH)
        grid = box.shrunk_to(pitch * self.heads, pitch * self.layers)
        rows = reversed(grid.rows(*[1] * self.layers, gap=0))
        cells = [row.columns(*[1] * self.heads, gap=0) for row in rows]
        dots: list[list[Drawable]] = [
            [shapes.disc(it.centre, tint("weight", 0.35), 0.22 * pitch / PX) for it in row]
            for row in cells
        ]
        layer, head = self.picked
        dot = shapes.disc(cells[layer][head].centre, "focus", 0.3 * pitch / PX)
        dots[layer][head] = keyed([shapes.glow(dot, "focus"), dot], "picked head", self.picked)
        return dots

    @property
    def others(self) -> fig.Part:
        """Every head but the picked one. They arrive a layer at a time."""
        return self.part(
            lambda dots: fig.InTurn(
                [dot for head, dot in enumerate(row) if (layer, head) != self.picked]
                for layer, row in enumerate(dots)
            )
        )

    @property
    def unexplained(self) -> fig.Part:
        """A question mark in place of each of the `others`, if it is large enough to read."""

        def mark(dot: Drawable) -> Drawable:
            box = Box.around(dot)
            size = 1.7 * box.height / PX
            text = Text("?", size=size, role="weight", bold=True)
            return text.put(box.x, box.y) if size >= Size.NOTE else dot

        return self.others.then(lambda rows: fig.InTurn([*map(mark, row)] for row in rows))

    def lens(self, close_up: fig.Part) -> fig.Part:
        """A frame round a figure on the left, and a beam from there to the picked head."""

        def draw(dots: list[list[Drawable]], drawn: Drawable) -> Drawable:
            layer, head = self.picked
            spot, frame = Box.around(dots[layer][head]), Box.around(drawn).inset(-40 * PX)
            corners = [(frame.right, frame.top), (spot.x, spot.y), (frame.right, frame.bottom)]
            beam = shapes.polygon_points(corners)
            return [
                shapes.Shape(beam, fill="focus", opacity=0.1, layer=shapes.Layer.PANEL),
                shapes.outline(frame, "focus", 3),
            ]

        return fig.Part(draw, self, close_up)
