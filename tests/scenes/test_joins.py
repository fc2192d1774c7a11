"""A chapter that carries on from the last one opens on the picture that it left."""

import pytest

from attnviz.lesson import load_lesson
from attnviz.stage import STAGE, Box, LessonScene
from attnviz.stage.audit import writing_on
from tests.playing import beats_of, played

CARRIED = [
    ("vectors", "qkv"),
    ("qkv", "scores"),
    ("scores", "scaling"),
    ("scaling", "softmax"),
    ("softmax", "mixing"),
    ("mixing", "mask"),
    ("contexts", "sharpness"),
    ("sharpness", "heads"),
]


class FirstBeat(Exception):
    pass


def opening_of(lesson, scene, monkeypatch):
    def stop(self, name, /, **values):
        raise FirstBeat([it for it in self.mobjects if STAGE.holds(Box.around([it]))])

    with monkeypatch.context() as patch, pytest.raises(FirstBeat) as stopped:
        patch.setattr(LessonScene, "beat", stop)
        beats_of(lesson, scene)
    return writing_on(*stopped.value.args)


@pytest.mark.parametrize(("earlier", "later"), CARRIED)
def test_what_is_carried_over_does_not_jump(monkeypatch, earlier, later):
    *_, last = played(earlier).values()
    opening = opening_of(load_lesson(), later, monkeypatch)
    assert opening
    for text in opening:
        places = [it.area for it in last.writing if it.text == text.text]
        assert pytest.approx(text.area, abs=1e-3) in places, text
