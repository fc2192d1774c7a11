"""Typesets the text under the stage: a slide's caption, or a line of the video's running text."""

from attnviz.film.beat import Area, Paragraphs
from attnviz.film.marks import Picture
from attnviz.lesson.look.theme import Theme
from attnviz.notation.conventions import Conventions
from attnviz.notation.rich import Rich
from attnviz.stage.box import CAPTION, Box
from attnviz.stage.marks import picture_of
from attnviz.stage.palette import THEME
from attnviz.stage.text.text import Text, write

SIZE = 37  # pixels at 1080p


def write_caption(words: Rich) -> Text:
    return write(CAPTION, words, size=SIZE, lines=2)


def paragraph_of(words: Rich, text: Text) -> Paragraphs:
    """The words with the size and place in which they were set, for a deck that sets them again."""
    room = Box.around(text).area if text.pieces else Area(0, 0, 0, 0)
    return Paragraphs((words,) if words else (), text.size, room)


def caption_marks(words: Rich, theme: Theme, conventions: Conventions) -> Picture:
    """The same text as plain data, where no scene is being played."""
    THEME.set(theme)
    with conventions.in_force():
        return picture_of([write_caption(words)])
