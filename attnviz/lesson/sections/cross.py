"""[cross]: `sentence` asks and `source` answers, through one table of embeddings."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import model_validator

from attnviz.builtin import BLOCK_LESSON, read_config
from attnviz.errors import InputError
from attnviz.lesson.computed.cross import Cross, trace_cross
from attnviz.lesson.file.fields import MAX_TOKENS, sentence
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.passages import resolve_passages
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.sentence import SentenceSection


class CrossSection(SentenceSection):
    source: Annotated[list[str], sentence(MAX_TOKENS)]

    @model_validator(mode="before")
    @classmethod
    def _built_in_source(cls, table: Any) -> Any:
        if isinstance(table, dict) and "source" not in table:
            return table | {"source": read_config(f"lessons/{BLOCK_LESSON}")["cross"]["source"]}
        return table

    def resolve(self, lesson: Resolving) -> list[Passage]:
        if self.causal:
            raise InputError("cross.causal: every word may read the whole source. Leave it out.")
        sentences = [self.sentence, self.source]
        passages = resolve_passages(self, lesson, sentences, [self.followed(lesson), 0])
        is_drawn = any(passage.drawn_words for passage in passages)
        if is_drawn and not lesson.origins.is_given("cross", "features"):
            # Our names, such as “an animal”, would be false of the drawn embeddings.
            return [replace(passage, features=[]) for passage in passages]
        return passages

    @staticmethod
    def trace(resolved: list[Passage]) -> Cross:
        return trace_cross(*resolved)


SECTION = CrossSection
