"""The keys of a section that follows one word of one sentence."""

from typing import Annotated, Any

from attnviz.lesson.file.fields import MAX_TOKENS, sentence
from attnviz.lesson.file.overrides import followed_in
from attnviz.lesson.resolve.attention import AttentionSection
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.words import locate


class SentenceSection(AttentionSection):
    subject = "sentence"

    sentence: Annotated[list[str], sentence(MAX_TOKENS)]

    def followed(self, lesson: Resolving) -> int:
        wanted = len(self.sentence) if self.follow is None else self.follow
        return locate(wanted, self.sentence, f"{lesson.name}.follow")

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        if table.get("sentence", base.get("sentence")) == base.get("sentence"):
            return base
        return followed_in(base, base.get("sentence"), [table["sentence"]])
