import pytest

from attnviz.lesson import load_lesson
from attnviz.render.run import faults_of
from tests.playing import beats_of
from tests.random_lessons import write_random_lesson

FEW, ALL = 4, 200


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(n, marks=pytest.mark.slow if n < FEW else pytest.mark.stress)
        for n in range(ALL)
    ],
)
def test_a_random_lesson_has_no_fault(seed, tmp_path):
    lesson = load_lesson(write_random_lesson(seed, tmp_path))
    beats = [beat for scene in lesson.scenes for beat in beats_of(lesson, scene).values()]
    assert faults_of(beats) == []
