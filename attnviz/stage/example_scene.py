"""ExampleScene: a chapter that works the lesson's small [example] by hand."""

from functools import cached_property
from typing import Any

from attnviz.lesson.words import matches
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, Rich
from attnviz.stage.box import Drawable, leaves
from attnviz.stage.figures import Column, Figure, Part, Row, Sentence, Shown, Space
from attnviz.stage.lesson_scene import LessonScene
from attnviz.stage.text.text import Glyphs
from attnviz.stage.working import conclusion_of
from attnviz.tables.head import ExampleTables


def steady(figure: Shown) -> Column:
    """A figure that keeps its whole share of a row, so that nothing shifts if its size changes."""
    return Column(figure, Space(height=0), gap=0)


def operands_and_result(line: Figure[Any] | Part) -> tuple[Part, Part]:
    """A line of arithmetic in two parts, so that its result can wait until all else is there.

    The operands come together, since the first by itself could read as a false equation.
    """

    def split(drawn: Drawable) -> tuple[Drawable, Drawable]:
        pieces = [leaf for leaf in leaves(drawn) if isinstance(leaf, Glyphs)]
        result = conclusion_of(pieces)
        return [piece for piece in pieces if piece not in result], result

    return Part(lambda it: split(it)[0], line), Part(lambda it: split(it)[1], line)


class ExampleScene(LessonScene):
    """A chapter that works the lesson's [example] by hand.

    It also reads [purpose], whose sentence is shown over the example if it has the same words.
    """

    @cached_property
    def small(self) -> ExampleTables:
        """The tables of the small example."""
        return ExampleTables(self.label, self.example, self.example_as_given)

    @cached_property
    def example_facts(self) -> dict[str, Content]:
        """What every beat about the example may say of it. There, $word is the word that asks."""
        t, count = self.small, self.small.keys.length
        return {
            "word": t.q.rows.labels[0],
            "asker": self.label("example_asker", named=t.is_named, name=t.asker),
            "first": self.called(0),
            "last": self.called(count - 1),
            "count": count,
            "named": t.is_named,
            "single": count == 1,
            "pair": count == 2,
            "unscaled": not t.head.scale,
        }

    def called(self, key: int) -> Rich:
        """How prose refers to one of the example's keys: by its word, or else by its number."""
        t = self.small
        return self.label("example_key", named=t.is_named, name=t.keys.labels[key], number=key + 1)

    def under_sentence(self, *figures: Shown) -> Shown:
        """Figures side by side in equal shares of the stage, under the example's sentence."""
        shares = [steady(figure) for figure in figures if figure]
        row = Row(*shares, shares=[1] * len(shares))
        return Column(self._sentence, Row(row, Space(width=0), gap=0), gap=0.15)

    @cached_property
    def places_in_story(self) -> list[int]:
        """Where the example's asker and then its words stand in [purpose], if all of them do."""
        given, tokens = self.example_as_given, self.section("purpose").tokens
        found = [matches(word, tokens) for word in (given.asker, *given.words)]
        return [places[0] for places in found] if given.asker and all(found) else []

    @cached_property
    def _sentence(self) -> Sentence | None:
        if not self.places_in_story:
            return None
        tokens, (asker, *words) = self.section("purpose").tokens, self.places_in_story
        return Sentence(Axis.of_words(tokens, asker, words[:2], numbered=False), lit=words)
