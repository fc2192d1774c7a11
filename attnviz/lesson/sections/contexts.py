"""[contexts]: two sentences that share a word."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from attnviz.errors import InputError
from attnviz.lesson.file.fields import between, sentence
from attnviz.lesson.file.overrides import followed_in
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.attention import AttentionSection, Positions
from attnviz.lesson.resolve.passages import resolve_passages
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.trace import Run, trace_passage
from attnviz.lesson.words import locate, matches, plain_form

MAX_TOKENS = 12


class ContextsSection(AttentionSection):
    subject = "sentences"
    default_d_model = 2
    fewest_heads = 2  # the chapter `heads` compares two

    sentences: Annotated[
        list[Annotated[list[str], sentence(MAX_TOKENS)]],
        BeforeValidator(between(2, 2, "sentences")),
    ]
    positions: Positions = "none"
    causal: bool = True

    def resolve(self, lesson: Resolving) -> list[Passage]:
        first, second = self.sentences
        wanted = self.follow
        if wanted is None:
            shared = [word for word in first if matches(word, second)]
            if not shared:
                raise InputError("contexts.sentences: the two sentences need a word in common.")
            wanted = shared[-1]
        follows = [locate(wanted, tokens, "contexts.follow") for tokens in (first, second)]
        one, other = first[follows[0]], second[follows[1]]
        if plain_form(one) != plain_form(other):
            raise InputError(
                f"contexts.follow: position {wanted} is “{one}” in one sentence and “{other}” in "
                "the other. Follow a word that both have."
            )
        return resolve_passages(self, lesson, self.sentences, follows)

    @staticmethod
    def trace(resolved: list[Passage]) -> list[Run]:
        return [trace_passage(passage) for passage in resolved]

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        old, new = base.get("sentences"), table.get("sentences")
        if new == old or not isinstance(new, list):
            return base
        return followed_in(base, old[0] if isinstance(old, list) and old else None, new)


SECTION = ContextsSection
