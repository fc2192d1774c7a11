import pytest

from attnviz.lesson import load_lesson
from attnviz.stage.palette import THEME


@pytest.fixture(autouse=True)
def dark_theme():
    THEME.set(load_lesson().theme)
