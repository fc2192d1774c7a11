"""Mistakes that come from pasting the manual's examples into a lesson."""

import pytest

from attnviz.errors import InputError
from attnviz.lesson import load_lesson


@pytest.mark.parametrize(
    "text", ['title = "a"\ntitle = "b"', 'theme = "dark"\n[theme]', "[theme]\n[theme]"]
)
def test_a_key_that_is_given_twice_is_called_that(write, text):
    with pytest.raises(InputError, match="line 2 gives something that the file has already given"):
        load_lesson(write(text))


def test_all_the_cues_that_a_translated_chapter_lacks_are_named_at_once(write):
    text = '[script.softmax.curve]\nnarration = "Neu."\ncues = { curve = "Eins", above = "Zwei" }'
    with pytest.raises(InputError, match=r"(?s)Eins.*Zwei"):
        load_lesson(write(text))
