"""What the chapter `loss` says of the small model, as checks on a record of its training."""

import numpy as np
from attnviz.scenes.loss_small_model import HABITS, READING, WRITING


def check_the_story_of(model):
    by_step = {it.step: it for it in model.snapshots}
    untrained, crude, writing, reading = (by_step[n] for n in (0, HABITS, WRITING, READING))
    trained = model.snapshots[-1]
    off, places = model.without_first_head, np.arange(len(model.example))
    name, came_next = places[-len(model.name) :], 1 + np.arange(len(model.name))
    assert model.example.startswith(model.name)
    assert model.example.endswith(model.name)
    for block in (0, 1):
        assert untrained.pattern(block)[name].max() < 0.3  # it looks everywhere
    assert crude.pattern(1)[name, came_next].max() < 0.1
    assert 1.5 < crude.surprise < 2.5  # its habits half work
    assert writing.pattern(0)[came_next, came_next - 1].min() > 0.7  # the notes come first
    assert writing.pattern(1)[name, came_next].max() < 0.3
    assert reading.pattern(1)[name, came_next].min() > 0.45
    assert trained.pattern(0)[1:].argmax(1).tolist() == places[:-1].tolist()
    assert trained.pattern(1)[name, came_next].min() > 0.75
    assert off.pattern(1)[name, came_next].max() < 0.1
    assert off.pattern(1)[name].argmax(1).tolist() == name.tolist()  # each looks at itself
    assert trained.surprise < 0.3 < 2.5 < off.surprise < untrained.surprise
    assert crude.pattern(1)[name].argmax(1).tolist() == (name - 6).tolist()  # a fixed distance
    for snapshot in (untrained, crude, off):
        assert all(snapshot.guesses[i] != model.example[i + 1] for i in name[:-1])
    assert trained.guesses[name[0] : -1] == model.name[1:]
    assert all(text.count(it) == 2 for text, it in model.training_texts)
    assert len({it for _, it in model.training_texts}) == 3
    assert len({text.index(it) for text, it in model.training_texts}) == 3
