"""What the chapter `loss` says of the small model, as checks on a record of its training."""

import numpy as np
from attnviz.scenes.loss import CRUDE_SNAPSHOT


def check_the_story_of(model):
    untrained, crude, trained = (model.snapshots[n] for n in (0, CRUDE_SNAPSHOT, -1))
    off, places = model.without_first_head, np.arange(len(model.example))
    name, came_next = places[-len(model.name) :], 1 + np.arange(len(model.name))
    assert model.example.startswith(model.name)
    assert model.example.endswith(model.name)
    for block in (0, 1):
        assert untrained.pattern(block)[name].max() < 0.3  # it looks everywhere
        assert {*(name - crude.pattern(block)[name].argmax(1))} <= {5, 6, 7}  # about six back
    assert trained.pattern(0)[1:].argmax(1).tolist() == places[:-1].tolist()
    assert trained.pattern(1)[name, came_next].min() > 0.75
    assert off.pattern(1)[name, came_next].max() < 0.1
    assert trained.surprise < 0.3 < 2.5 < off.surprise < untrained.surprise
