"""Cross-attention: the words of one sentence ask, and those of another answer."""

from dataclasses import dataclass, replace
from typing import Any

from attnviz import core
from attnviz.core import Array
from attnviz.lesson.computed.attention import Run, inputs_of, projections_of
from attnviz.lesson.model import Passage
from attnviz.script import facts


@dataclass(frozen=True)
class Cross(Run):
    """Attention in which one sentence gives the queries, and the source the keys and values."""

    source: Passage
    source_x: Array  # [source's n, d_model]

    @property
    def origin(self) -> dict[str, bool]:
        """Facts for the wording: whether all, or only some, of the numbers are drawn."""
        it = self.passage
        drawn = len({*it.drawn_words, *self.source.drawn_words}) + len(it.drawn_matrices[0])
        return facts.origin(drawn, len({*it.entries, *self.source.entries}) + 3)

    def but(self, **settings: Any) -> "Cross":
        """The same sentences with other settings, as in `cross.but(sharpness=2)`."""
        shared = {key: settings[key] for key in settings.keys() & {"positions", "embeddings"}}
        return trace_cross(replace(self.passage, **settings), replace(self.source, **shared))


def trace_cross(asking: Passage, source: Passage) -> Cross:
    embedded, positions, x = inputs_of(asking)
    *_, source_x = inputs_of(source)
    projections = projections_of(asking)
    heads = [
        core.cross_attention(x, source_x, each, sharpness=asking.sharpness, scale=asking.scale)
        for each in projections
    ]
    return Cross(asking, embedded, positions, x, projections, heads, source, source_x)
