"""Resolving [pronoun]: its captures, and the two words that the opening question offers."""

from collections.abc import Sequence
from pathlib import Path

from attnviz.errors import InputError
from attnviz.lesson.capture import Capture, read_capture
from attnviz.lesson.model import Pronoun
from attnviz.lesson.verdicts import word_weights


def resolve_pronoun(paths: Sequence[Path], candidates: Sequence[str | int] | None) -> Pronoun:
    captures = []
    for number, path in enumerate(paths, 1):
        try:
            captures.append(read_capture(path))
        except InputError as error:
            raise InputError(f"pronoun.captures.{number}: {path}: {error}") from error
    first = captures[0]
    if candidates is None:
        return Pronoun(captures, sorted(_other_words_by_weight(first)[:2]))
    indexes = [first.words.locate(word, "pronoun.candidates") for word in candidates]
    if len({first.words.pieces(index) for index in [*indexes, first.follow]}) < 3:
        raise InputError(
            "pronoun.candidates: needs two different words, "
            f"other than the followed “{first.words.spelling(first.follow)}”."
        )
    return Pronoun(captures, indexes)


def _other_words_by_weight(capture: Capture) -> list[int]:
    weights = word_weights(capture)
    barred = {*capture.special, *capture.words.pieces(capture.follow)}
    return sorted((word for word in weights if word not in barred), key=lambda word: -weights[word])
