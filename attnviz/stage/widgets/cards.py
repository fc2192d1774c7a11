"""Blocks of words: a heading over paragraphs, and the quiz."""

from collections.abc import Iterator, Sequence

from attnviz.notation.rich import Content, Rich
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.shapes import dim, outline, tile
from attnviz.stage.step import Step
from attnviz.stage.text.text import Text, write

PADDING = 30 * PX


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
    """A question with lettered choices. `LessonScene.quiz` asks it, and the next beat reveals."""

    def __init__(self, box: Box, question: Rich, choices: Sequence[Rich], answer: int) -> None:
        box = box.shrunk_to(height=1.8 + 1.0 * len(choices))
        top, *rows = box.rows(1.8, *[1] * len(choices), gap=0.16)
        self.question = write(top, question, size=44, bold=True, lines=3, align="left")
        self.tiles = [tile(row, "panel", radius=12) for row in rows]
        self.choices = [
            [
                Text(letter, size=32, role="muted", bold=True).put(row.left + 0.36, row.y),
                write(
                    row._replace(left=row.left + 0.72, right=row.right - 0.6),
                    choice,
                    size=38,
                    lines=2,
                    align="left",
                ),
            ]
            for letter, row, choice in zip("abcdef", rows, choices, strict=False)
        ]
        self.answer = answer
        right = rows[answer]
        self.mark = [
            outline(right, "ink", 3),
            Text("✓", size=36, bold=True).put(right.right - 0.34, right.y),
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
