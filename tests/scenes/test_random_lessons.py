import pytest

from attnviz.lesson import load_lesson
from attnviz.render.run import faults_of
from tests.playing import beats_of
from tests.random_lessons import write_random_lesson

QUICK, ALL = 1, 200


@pytest.mark.parametrize(
    "seed",
    [*range(QUICK), *(pytest.param(seed, marks=pytest.mark.stress) for seed in range(QUICK, ALL))],
)
def test_a_random_lesson_has_no_fault(seed, tmp_path):
    lesson = load_lesson(write_random_lesson(seed, tmp_path))
    beats = [beat for scene in lesson.scenes for beat in beats_of(lesson, scene).values()]
    assert faults_of(beats) == []
