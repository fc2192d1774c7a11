"""Lines that seem to give off light."""

from attnviz.film.marks import FADE
from attnviz.stage.marks import tag
from attnviz.stage.palette import THEME
from attnviz.stage.shapes import STROKE_PER_PX, Layer, Shape

SPREADS = 7, 15, 24, 36  # how many pixels wider than its line each band of the halo is


def glowing(line: Shape, strength: float = 1) -> list[Shape]:
    """A line with a soft halo behind it. On a light ground a halo is a smudge, so it has none."""
    if not THEME.get().is_dark:
        return [line]
    paint, width = line.own_stroke[0, :3], line.stroke_width / STROKE_PER_PX
    halo = [
        Shape(
            line.points.copy(),
            stroke=paint,
            width=width + spread,
            line_opacity=0.055 * strength,
            layer=Layer.CELL,
        )
        for spread in SPREADS
    ]
    return [*tag(halo, entrance=vars(line).get("entrance", FADE)), line]
