"""[walkthrough]: the sentence that most chapters work through."""

from typing import Annotated, Any

from attnviz.lesson.file.fields import MAX_TOKENS, sentence
from attnviz.lesson.file.overrides import followed_in
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.attention import AttentionSection
from attnviz.lesson.resolve.passages import resolve_passages
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.trace import Run, trace_passage
from attnviz.lesson.words import locate


class WalkthroughSection(AttentionSection):
    subject = "sentence"

    sentence: Annotated[list[str], sentence(MAX_TOKENS)]

    def resolve(self, lesson: Resolving) -> Passage:
        wanted = len(self.sentence) if self.follow is None else self.follow
        follow = locate(wanted, self.sentence, f"{lesson.name}.follow")
        return resolve_passages(self, lesson, [self.sentence], [follow])[0]

    @staticmethod
    def trace(resolved: Passage) -> Run:
        return trace_passage(resolved)

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        if table.get("sentence", base.get("sentence")) == base.get("sentence"):
            return base
        return followed_in(base, base.get("sentence"), [table["sentence"]])


SECTION = WalkthroughSection
