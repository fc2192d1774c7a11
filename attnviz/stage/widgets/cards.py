"""Blocks of words: a heading over paragraphs, and the quiz."""

from collections.abc import Iterator, Sequence

from attnviz.notation.rich import Content, Rich
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.shapes import Layer, curve, dim, tile
from attnviz.stage.step import Step
from attnviz.stage.text.text import Align, Text, ems, write

PADDING = 30 * PX
CHOICE_SIZE = 48
LETTER_ROOM = 100 * PX  # before a choice's words, and again after them for its tick
WIDE = 3.2  # a quiz in a box that is this much wider than high has its choices in a row


class Card:
    """A heading over paragraphs, centred in height."""

    def __init__(
        self, box: Box, heading: Content, *paragraphs: Content, role: str = "ink", size: float = 30
    ) -> None:
        inner = box.inset(PADDING)
        self.heading = Text(
            heading, size=size * 1.25, role=role, bold=True, width=inner.width, align="left"
        )
        self.paragraphs = [
            Text(paragraph, size=size, width=inner.width, lines=4, align="left")
            for paragraph in paragraphs
        ]
        texts, gap = [self.heading, *self.paragraphs], size * 0.85 * PX
        top = box.y + (sum(text.line_height + gap for text in texts) - gap) / 2
        for text in texts:
            text.put_in(box._replace(left=inner.left, right=inner.right)).put(
                inner.left, top - text.line_height / 2
            )
            top -= text.line_height + gap

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.heading, self.paragraphs])


class Quiz:
    """A question with lettered choices. `LessonScene.quiz` asks it, and the next beat reveals.

    The choices stand one above another, or side by side if the box is low and wide.
    """

    def __init__(self, box: Box, question: Rich, choices: Sequence[Rich], answer: int) -> None:
        count, is_wide = len(choices), box.width > WIDE * box.height
        if is_wide:
            top, line = box.shrunk_to(height=2.2).rows(1, 1, gap=0.1)
            needed = max(map(ems, choices)) * CHOICE_SIZE * PX + 2 * LETTER_ROOM
            places = line.shrunk_to(count * (needed + 0.4)).columns(*[1] * count)
        else:
            top, *places = box.shrunk_to(height=2.2 + count).rows(2.2, *[1] * count, gap=0.12)
        align: Align = "center" if is_wide else "left"
        self.question = write(top, question, size=52, lines=3, align=align)
        self.tiles = [tile(place, "background", Layer.PANEL, radius=12) for place in places]
        self.choices = [_choice(*each) for each in zip(places, "abcdef", choices, strict=False)]
        self.answer = answer
        right, words = places[answer], Box.around(self.choices[answer])
        under = words.bottom - 12 * PX
        self.mark = [
            curve([(words.left, under), (words.right, under)], "focus", 5),
            Text("✓", size=44, role="focus").put(words.right + LETTER_ROOM / 2, right.y),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.question, self.tiles, self.choices, self.mark])

    def ask(self, step: Step) -> None:
        step.show(self.question)
        for back, choice in zip(self.tiles, self.choices, strict=True):
            step.then()
            step.show(back, choice)

    def reveal(self, step: Step) -> None:
        dim([choice for index, choice in enumerate(self.choices) if index != self.answer])
        step.show(self.mark)


def _choice(place: Box, letter: str, words: Rich) -> list[Drawable]:
    """A quiet letter, by which a class can name the choice, and the words beside it."""
    return [
        Text(letter, size=36, role="muted").put(place.left + 0.6 * LETTER_ROOM, place.y),
        write(place.inset(LETTER_ROOM, 0), words, size=CHOICE_SIZE, lines=2, align="left"),
    ]
