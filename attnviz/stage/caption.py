"""Typesets the text under the stage: a slide's caption, or a line of the video's running text."""

from attnviz.film.marks import Picture
from attnviz.lesson.look.theme import Theme
from attnviz.notation.conventions import Conventions
from attnviz.notation.rich import Rich
from attnviz.stage.box import CAPTION
from attnviz.stage.marks import picture_of
from attnviz.stage.palette import THEME
from attnviz.stage.text.text import Text, write

SIZE = 37  # pixels at 1080p


def write_caption(words: Rich) -> Text:
    return write(CAPTION, words, size=SIZE, lines=2)


def caption_marks(words: Rich, theme: Theme, conventions: Conventions) -> Picture:
    """The same text as plain data, where no scene is being played."""
    THEME.set(theme)
    with conventions.in_force():
        return picture_of([write_caption(words)])
