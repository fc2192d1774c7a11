"""A colour that is too faint to read is named, since the audit can name only the texts in it."""

import pytest

from attnviz.lesson import Overrides
from attnviz.lesson.load import load


def warnings_about(write, theme):
    _, notices, *_ = load(write(f'base = "short"\n[theme]\n{theme}'), Overrides())
    return [it for it in notices if "theme." in it]


@pytest.mark.parametrize("base", ["dark", "light"])
def test_the_built_in_colours_are_readable(write, base):
    assert warnings_about(write, f'base = "{base}"') == []


def test_a_faint_colour_is_named_with_its_remedy(write):
    (warning,) = warnings_about(write, 'base = "light"\nquery = "#ffee00"')
    assert "theme.query" in warning and "1.20:1" in warning and "darker" in warning
