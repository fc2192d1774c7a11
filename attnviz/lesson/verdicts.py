"""What can truly be said about a trained head."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from attnviz.lesson.capture import Capture
from attnviz.lesson.words import plain_form
from attnviz.script.facts import leaders

NOTABLE = 0.1  # a special token with this much weight is worth a mention


@dataclass(frozen=True)
class Verdict:
    """Words are known by the index of their last piece."""

    weights: dict[int, float]
    best: int  # of the sentence's own words
    tie: bool
    target: int  # the expected word, or else the best
    found: bool
    marker: int | None  # a special token that takes notable weight


def word_weights(capture: Capture) -> dict[int, float]:
    """The weight that the followed token gives each word: that of all its pieces."""
    row = capture.attend().weights[capture.follow]
    words = map(capture.words.pieces, capture.words.starts())
    return {pieces[-1]: float(row[pieces].sum()) for pieces in words}


def verdict(capture: Capture) -> Verdict:
    weights = word_weights(capture)
    words = _own_words(capture) or list(weights)
    winners = [words[place] for place in leaders(np.array([weights[word] for word in words]))]
    expected = None if capture.expect is None else capture.words.pieces(capture.expect)[-1]
    markers = [word for word in weights if word not in words and weights[word] >= NOTABLE]
    return Verdict(
        weights=weights,
        best=winners[0],
        tie=len(winners) > 1,
        target=winners[0] if expected is None else expected,
        found=winners == [expected],
        marker=max(markers, key=weights.__getitem__, default=None),
    )


def unread_ending(capture: Capture) -> int | None:
    """The sentence's last word, if the mask hides it from the followed one."""
    ending = _spoken_words(capture)[-1:]
    hidden = capture.causal and ending and capture.words.pieces(ending[0])[0] > capture.follow
    return ending[0] if hidden else None


def misleading_ending(capture: Capture, others: Iterable[Capture]) -> str:
    """Another capture's last word, if its sentence differs only there and means another word."""

    def spelt(of: Capture, words: Iterable[int]) -> list[str]:
        return [plain_form(of.words.spelling(word)) for word in words]

    *opening, ending = spelt(capture, _spoken_words(capture))
    for other in others:
        words = _spoken_words(other)
        if (
            other.expect is not None
            and spelt(other, words[:-1]) == opening
            and spelt(other, words[-1:]) != [ending]
            and spelt(other, [other.follow]) == spelt(capture, [capture.follow])
            and spelt(other, [other.expect]) != spelt(capture, [verdict(capture).best])
        ):
            return other.words.spelling(words[-1])
    return ""


def _own_words(capture: Capture) -> list[int]:
    words = capture.words
    return [words.pieces(start)[-1] for start in words.starts() if start not in capture.special]


def _spoken_words(capture: Capture) -> list[int]:
    """Without punctuation."""
    return [
        word for word in _own_words(capture) if any(map(str.isalnum, capture.words.spelling(word)))
    ]
