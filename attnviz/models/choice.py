"""Finding the tokens that --follow and its target name, in a sentence whose words may repeat."""

from dataclasses import dataclass

from attnviz.lesson.measured.capture import Words
from attnviz.lesson.words import matches
from attnviz.models.tokens import Tokenised


@dataclass(frozen=True)
class ChosenWords:
    """Each word is known by its last token, which is the first to have read all of it."""

    words: Words
    follow: int
    target: int | None
    notices: list[str]  # which occurrence was taken, for each word that has several
    masked: str  # why the followed word cannot see its target, or nothing if it can


def choose_words(
    text: Tokenised, follow: str, target: str | None, option: str, *, causal: bool
) -> ChosenWords:
    """Take each word's first occurrence, but follow a later one if only that sees the target.

    `option` is the one that gave the target, for messages.
    """
    words = text.naming(follow, target).words
    queries = _occurrences(words, follow, "--follow")
    keys = [] if target is None else _occurrences(words, target, option)
    earliest = words.pieces(keys[0]).start if keys and causal else 0
    query = next((query for query in queries if query >= earliest), queries[0])
    reason = f", the first that can see “{target}”" * (query != queries[0])
    notices = [
        f"{name}: “{words.spelling(taken)}” is at positions {_positions(places)}. Position "
        f"{taken + 1} is used{why}. To choose another, give its position in place of the word."
        for name, places, taken, why in (
            ("--follow", queries, query, reason),
            (option, keys, min(keys, default=0), ""),
        )
        if len(places) > 1
    ]
    masked = ""
    if query < earliest:
        masked = (
            f"{option}: “{words.spelling(keys[0])}” comes after “{words.spelling(query)}”, and "
            "this model reads only backwards, so every head gives it a weight of 0. Follow a "
            "later word, or use a model that reads both ways, such as BERT."
        )
    return ChosenWords(words, query, keys[0] if keys else None, notices, masked)


def _occurrences(words: Words, wanted: str, option: str) -> list[int]:
    """Every place of a whole word, or else the one token that a piece or a position names."""
    starts = words.starts()
    found = matches(wanted, [words.spelling(start) for start in starts])
    return [words.pieces(starts[index])[-1] for index in found] or [words.locate(wanted, option)]


def _positions(tokens: list[int]) -> str:
    *others, last = (str(token + 1) for token in tokens)
    return f"{', '.join(others)} and {last}"
