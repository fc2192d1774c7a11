"""A transformer of random numbers, whose sizes all differ so that none can pass for another."""

import numpy as np

from attnviz.core import Projections
from attnviz.core.layers import MLP
from attnviz.core.transformer import BlockWeights, Transformer

VOCABULARY, D_MODEL, HEADS, D_K, D_FF = 9, 12, 3, 4, 7


def random_model(activation="gelu", depth=1, **settings):
    draw = np.random.RandomState(0).standard_normal

    def block():
        heads = [Projections(*draw((3, D_MODEL, D_K)) / 2) for _ in range(HEADS)]
        up, down = (draw((D_MODEL, D_FF)), draw(D_FF)), (draw((D_FF, D_MODEL)), draw(D_MODEL))
        return BlockWeights(heads, draw((D_MODEL, D_MODEL)), MLP(*up, *down, activation))

    return Transformer(draw((VOCABULARY, D_MODEL)), [block() for _ in range(depth)], **settings)
