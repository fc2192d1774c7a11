"""[contexts]: two sentences that share a word."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator

from attnviz.errors import InputError
from attnviz.lesson.computed.attention import Run, trace_passage
from attnviz.lesson.file.fields import between, sentence
from attnviz.lesson.file.overrides import followed_in
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.attention import AttentionSection, Positions
from attnviz.lesson.resolve.passages import resolve_passages
from attnviz.lesson.resolve.section import Resolving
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
        section = self.model_copy(update={"ids": self._ids(lesson)})
        passages = resolve_passages(section, lesson, self.sentences, follows)
        # The chapter is about how the sentences differ, so a large table keeps that in view.
        return [
            replace(passage, notable=[it for it in passage.tokens if not matches(it, rival)][:1])
            for passage, rival in zip(passages, (second, first), strict=True)
        ]

    def _ids(self, lesson: Resolving) -> dict[str, int]:
        """The built-in token ids are made up, so they are not shown for a lecturer's sentences."""
        is_given = partial(lesson.origins.is_given, lesson.name)
        if not is_given("sentences"):
            return self.ids
        return {word: number for word, number in self.ids.items() if is_given("ids", word)}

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
