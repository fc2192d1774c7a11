"""[pronoun]: its captures, and the two words that the opening question offers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from attnviz.errors import InputError
from attnviz.lesson.file.fields import Text, WordOrPosition, between
from attnviz.lesson.measured.candidates import guess_candidates
from attnviz.lesson.measured.capture import read_capture
from attnviz.lesson.measured.verdicts import expected_word
from attnviz.lesson.model import Pronoun
from attnviz.lesson.resolve.section import LessonSection, Resolving
from attnviz.lesson.words import locate

MAX_CAPTURES = 3
Candidates = Annotated[list[WordOrPosition], BeforeValidator(between(2, 2, "candidates"))]


class PronounSection(LessonSection):
    subject = "captures"

    captures: Annotated[list[Text], BeforeValidator(between(0, MAX_CAPTURES, "captures"))]
    candidates: Candidates | None = None

    def resolve(self, lesson: Resolving) -> Pronoun:
        if not self.captures:
            return self._without_a_model(lesson)
        paths = [lesson.files.find(name) for name in self.captures]
        pronoun = resolve_pronoun(paths, self.candidates)
        if "hook" in lesson.scenes:
            lesson.notices.extend(candidate_notices(pronoun, guessed=self.candidates is None))
        return pronoun

    def _without_a_model(self, lesson: Resolving) -> Pronoun:
        """The question is asked of the sentence of [purpose]."""
        if "pronoun" in lesson.scenes:
            raise InputError(
                "pronoun.captures: is empty, so the chapter “pronoun” has no real head to show. "
                'Give it a file from `attnviz capture`, or put "pronoun" in `drop`.'
            )
        passage = lesson.earlier["purpose"]
        places = [locate(it, passage.tokens, "pronoun.candidates") for it in self.candidates or ()]
        if len({*places, passage.follow}) < 3:
            raise InputError(
                "pronoun.candidates: with no captures, this needs two words of [purpose]'s "
                f"sentence: first the one that “{passage.tokens[passage.follow]}” means, and then "
                "its rival."
            )
        return Pronoun([], places, passage)

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """New captures drop the base's `candidates`, which were words of its first capture."""
        return {} if "captures" in table else base


SECTION = PronounSection


def resolve_pronoun(paths: Sequence[Path], candidates: Sequence[str | int] | None) -> Pronoun:
    captures = []
    for number, path in enumerate(paths, 1):
        try:
            captures.append(read_capture(path))
        except InputError as error:
            raise InputError(f"pronoun.captures.{number}: {path}: {error}") from error
    first = captures[0]
    if candidates is None:
        return Pronoun(captures, guess_candidates(first))
    indexes = [first.words.locate(word, "pronoun.candidates") for word in candidates]
    if len({first.words.pieces(index) for index in [*indexes, first.follow]}) < 3:
        raise InputError(
            "pronoun.candidates: needs two different words, "
            f"other than the followed “{first.words.spelling(first.follow)}”."
        )
    return Pronoun(captures, indexes)


def candidate_notices(pronoun: Pronoun, *, guessed: bool) -> Iterator[str]:
    first = pronoun.captures[0]
    words, expected = first.words, expected_word(first)
    offered = [words.pieces(index)[-1] for index in pronoun.candidates]
    if guessed:
        names = " and ".join(f"“{words.spelling(word)}”" for word in offered) or "no word"
        yield (
            f"The opening question offers {names} for “{words.spelling(first.follow)}”, which is "
            'a guess. To choose, put candidates = ["one", "other"] under [pronoun].'
        )
    elif expected is not None and expected not in offered:
        yield (
            f"warning: pronoun.candidates leaves out “{words.spelling(expected)}”, "
            "which the first capture expects."
        )
