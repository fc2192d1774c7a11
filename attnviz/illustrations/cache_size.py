"""The memory that a real model's keys and values take, as an area."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import GPT2, ModelSizes
from attnviz.illustrations.writing import STRIP
from attnviz.stage import PX, Box, Content, Drawable, Gap, Size, keyed, shapes, write
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint

LINE = 80 * PX  # the height of a line of words
SEAM = 0.16  # of the height of one head's cache, which is left empty over it and under it


@dataclass(frozen=True, eq=False)
class CacheSizes(Figure[Drawable]):
    """The full caches of some `models` on one scale, each with a heading. The last is the largest.

    A cache has a row for each block, and in it a strip of keys and one of values for each head.
    """

    models: Sequence[ModelSizes]
    headings: Sequence[Content]
    note: Content = ""

    def draw(self, box: Box) -> Drawable:
        most, smaller = self.models[-1], len(self.models) - 1
        room = box._replace(
            top=box.top - LINE * (1 + 1.7 * smaller), bottom=box.bottom + LINE * (not smaller)
        )
        drawn: list[Drawable] = []
        for sizes, heading in zip(self.models, self.headings, strict=True):
            width = room.width * sizes.heads * sizes.places / (most.heads * most.places)
            height = room.height * sizes.blocks * sizes.d_k / (most.blocks * most.d_k)
            place = Box(box.left, box.top - height, box.left + width, box.top)
            line = place._replace(left=place.right + Gap.NORMAL, right=box.right)
            if sizes is most:
                place, line = room, room._replace(bottom=room.top + 6 * PX, top=room.top + LINE)
            drawn += [_cache(place, sizes), write(line, heading, size=52, align="left")]
        foot = box._replace(top=box.bottom + LINE)
        return [drawn, write(foot, self.note, size=Size.LARGE, align="left")]


def _cache(box: Box, sizes: ModelSizes) -> Drawable:
    rows = box.rows(*[1] * sizes.blocks, gap=0)
    seam = SEAM * rows[0].height
    heads = [it.inset(seam) for row in rows for it in row.columns(*[1] * sizes.heads, gap=0)]
    drawn = []
    for half, role in enumerate(("key", "value")):
        first, *others = (shapes.rounded_points(it.columns(1, 1, gap=0)[half], 0) for it in heads)
        one, rest = (
            shapes.Shape(it, fill=tint(role, STRIP), layer=shapes.Layer.CELL)
            for it in (first, np.vstack(others))
        )
        # The strips that stood over the triangle become GPT-2's first head.
        is_ours = sizes == GPT2
        drawn += [
            keyed(one, "kept", role) if is_ours else one,
            keyed(rest, "cache of", sizes, role),
        ]
    return drawn
