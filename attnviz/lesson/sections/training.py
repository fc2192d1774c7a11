"""[training]: the sentences on which a tiny head is trained, and one that it is then tried on."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from attnviz.builtin import DEFAULT_LESSON, read_config
from attnviz.errors import InputError
from attnviz.lesson.computed.training import Asked, Course, Training
from attnviz.lesson.file.fields import MAX_WIDTH, Token, between, sentence, whole
from attnviz.lesson.resolve.section import LessonSection, Resolving
from attnviz.lesson.words import plain_form

MAX_SENTENCES, MAX_TOKENS, MAX_ASKERS, MAX_STEPS = 32, 12, 3, 1000
Sentence = Annotated[list[str], sentence(MAX_TOKENS)]
Meanings = Annotated[list[Token], BeforeValidator(between(1, MAX_WIDTH, "words"))]


class TrainingSection(LessonSection):
    sentences: Annotated[list[Sentence], BeforeValidator(between(1, MAX_SENTENCES, "sentences"))]
    stands_for: dict[Token, Meanings]
    unseen: Sentence
    steps: Annotated[int, whole(1, MAX_STEPS)] = 200

    @model_validator(mode="before")
    @classmethod
    def _built_in_sentences(cls, table: Any) -> Any:
        if isinstance(table, dict) and "sentences" not in table:
            return read_config(f"lessons/{DEFAULT_LESSON}")["training"] | table
        return table

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """New sentences drop the base's `stands_for` and `unseen`, which fitted the old ones."""
        own = {"stands_for", "unseen"} if "sentences" in table else set()
        return {key: base[key] for key in base if key not in own}

    def resolve(self, lesson: Resolving) -> Course:
        spellings: dict[str, str] = {}
        for tokens in (*self.sentences, self.unseen):
            for token in tokens:
                spellings.setdefault(plain_form(token), token)
        self._check(len(spellings))
        places = {form: place for place, form in enumerate(spellings)}
        examples = [
            asked
            for number, tokens in enumerate(self.sentences, 1)
            for asked in self._asked(tokens, places, f"training.sentences.{number}")
        ]
        unseen = list(self._asked(self.unseen, places, "training.unseen"))
        lesson.drawn.append("W_Q, W_K, W_V at the start")
        return Course(list(spellings.values()), examples, unseen, self.steps, lesson.seed)

    @staticmethod
    def trace(resolved: Course) -> Training:
        return Training(resolved)

    def _check(self, words: int) -> None:
        if not 1 <= len(self.stands_for) <= MAX_ASKERS:
            raise InputError(
                f"training.stands_for: has {len(self.stands_for)} words, "
                f'and needs 1 to {MAX_ASKERS}, as in {{ it = ["cat", "dog"] }}.'
            )
        if words > MAX_WIDTH:
            raise InputError(
                f"training.sentences: there are {words} different words. The limit is {MAX_WIDTH}."
            )
        for number, tokens in enumerate(self.sentences, 1):
            if sorted(map(plain_form, tokens)) == sorted(map(plain_form, self.unseen)):
                raise InputError(
                    f"training.unseen: it has just the words of sentence {number}, "
                    "so the head has seen it. Change a word."
                )

    def _asked(self, tokens: list[str], places: dict[str, int], key: str) -> Iterator[Asked]:
        forms, text = [plain_form(token) for token in tokens], " ".join(tokens)
        askers = [asker for asker in self.stands_for if plain_form(asker) in forms]
        if not askers:
            raise InputError(
                f"{key}: “{text}” has none of the words of training.stands_for: "
                f"{', '.join(self.stands_for)}."
            )
        for asker in askers:
            meanings = {*map(plain_form, self.stands_for[asker])} - {plain_form(asker)}
            meant = [index for index, form in enumerate(forms) if form in meanings]
            if len(meant) != 1:
                raise InputError(
                    f"{key}: “{text}” has {len(meant)} words that “{asker}” may stand for, and "
                    f"needs exactly one of: {', '.join(self.stands_for[asker])}."
                )
            words = [places[form] for form in forms]
            yield Asked(tokens, words, forms.index(plain_form(asker)), meant[0])


SECTION = TrainingSection
