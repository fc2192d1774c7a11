"""A chapter that works the small example, with its two words in the colours of the story."""

from dataclasses import replace
from functools import cached_property

from attnviz.stage.example_scene import ExampleScene
from attnviz.stage.figures import Sentence
from attnviz.tables.head import RIVALS, ExampleTables, coloured


class StoryScene(ExampleScene):
    """If the example's words are the two rivals of [purpose], each keeps its colour."""

    @cached_property
    def small(self) -> ExampleTables:
        roles = RIVALS if len(self.places_in_story[1:]) == len(RIVALS) else ()
        return ExampleTables(self.label, self.example, self.example_as_given, roles)

    @cached_property
    def _sentence(self) -> Sentence | None:
        plain, places = super()._sentence, self.places_in_story[1:]
        if plain is None or len(places) != len(RIVALS):
            return plain
        return replace(plain, words=coloured(plain.words, dict(zip(places, RIVALS, strict=True))))
