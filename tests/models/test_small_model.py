"""Training the small model again tells the same story as the record that is shipped."""

import pytest

from attnviz.lesson.measured.small_model import read_small_model
from tests.small_model_story import check_the_story_of

pytestmark = pytest.mark.models


def test_training_gives_the_shipped_record():
    from tools.train_small_model import train

    again, shipped = train(), read_small_model()
    check_the_story_of(again)
    surprises = ([it.surprise for it in model.snapshots] for model in (again, shipped))
    assert next(surprises) == pytest.approx(next(surprises), abs=0.05)
