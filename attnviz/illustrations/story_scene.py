"""A chapter that works the small example, with its two words in the colours of the story."""

from dataclasses import replace
from functools import cached_property

from attnviz.illustrations.word_grid import WordGrid
from attnviz.stage.example_scene import ExampleScene
from attnviz.stage.figures import Sentence
from attnviz.tables.head import RIVALS, ExampleTables, RunTables, coloured


class StoryScene(ExampleScene):
    """If the example's words are the two rivals of [purpose], each keeps its colour."""

    @cached_property
    def colours(self) -> dict[str, str]:
        """The role of each of the two rivals, by its word. It is empty for any other example."""
        tokens, places = self.section("purpose").tokens, self.places_in_story[1:]
        pairs = zip(places, RIVALS, strict=True) if len(places) == len(RIVALS) else ()
        return {tokens[place]: role for place, role in pairs}

    @cached_property
    def small(self) -> ExampleTables:
        roles = RIVALS if self.colours else ()
        return ExampleTables(self.label, self.example, self.example_as_given, roles)

    def grid_for(self, t: RunTables) -> WordGrid:
        """The grid of a sentence's words, with its usual titles."""
        return WordGrid(t, (self.label("heading_queries"), self.label("heading_keys")))

    @cached_property
    def _sentence(self) -> Sentence | None:
        plain, places = super()._sentence, self.places_in_story[1:]
        if plain is None or len(places) != len(RIVALS):
            return plain
        return replace(plain, words=coloured(plain.words, dict(zip(places, RIVALS, strict=True))))
