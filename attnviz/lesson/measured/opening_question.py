"""The question that a lesson opens and closes on: the first capture, in whole words."""

from collections.abc import Sequence
from dataclasses import dataclass

from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.measured.verdicts import (
    identity,
    misleading_ending,
    picks_the_same,
    spoken_words,
    unread_ending,
    verdict,
)
from attnviz.lesson.model import Passage, Pronoun
from attnviz.lesson.words import plain_form
from attnviz.notation.axes import Axis
from attnviz.script.facts import leaders


@dataclass(frozen=True)
class Opening:
    """The opening sentence, its followed word, and the words that this may stand for.

    All indexes are into `words`, which leaves out the model's own markers.
    """

    words: list[str]
    follow: int
    candidates: list[int]
    weights: list[float]  # that the captured head gives each word
    answer: int | None  # the expected word, if nothing else has as much weight
    # The last word that goes with each candidate, if other captures give both a different one.
    endings: dict[int, str]
    stem: list[str]  # what comes before an ending; with none, all the words
    model: str
    starts: Sequence[int] = ()  # where each word starts among the capture's tokens

    @classmethod
    def of(cls, pronoun: Pronoun) -> "Opening":
        if pronoun.passage:
            return cls._authored(pronoun.passage, pronoun.candidates)
        capture = pronoun.captures[0]
        pieces, found = capture.words.pieces, verdict(capture)
        named = [pieces(index)[0] for index in (capture.follow, *pronoun.candidates)]
        starts = [i for i in capture.words.starts() if i not in capture.special or i in named]
        words = [capture.words.spelling(start) for start in starts]
        follow, *candidates = map(starts.index, named)
        weights = [found.weights[pieces(start)[-1]] for start in starts]
        best = pieces(found.best)[0]
        won = found.found and best in starts and found.best == _heaviest(found.weights)
        last = max((starts.index(pieces(i)[0]) for i in spoken_words(capture)), default=0)
        known = _endings(pronoun.captures)
        endings = {i: known[name] for i in candidates if (name := plain_form(words[i])) in known}
        if len(set(map(plain_form, endings.values()))) < 2 or last <= max([follow, *candidates]):
            endings, last = {}, len(words)
        answer = starts.index(best) if won else None
        stem = words[:last]
        return cls(words, follow, candidates, weights, answer, endings, stem, capture.model, starts)

    @classmethod
    def _authored(cls, passage: Passage, candidates: list[int]) -> "Opening":
        """With no capture, the weights are those of the lesson's own head, and `model` is empty."""
        row, words = trace_passage(passage).head.weights[passage.follow], passage.tokens
        answer = candidates[0] if leaders(row) == candidates[:1] else None
        return cls(words, passage.follow, candidates, row.tolist(), answer, {}, words, "")

    @classmethod
    def answered(cls, pronoun: Pronoun) -> "Opening":
        """The opening as a head that has read the whole sentence sees it, if one was captured."""
        if pronoun.passage:
            return cls.of(pronoun)
        capture = _answering(pronoun)
        return cls.of(Pronoun([capture], pronoun.candidates_in(capture)))

    @staticmethod
    def doubts(pronoun: Pronoun) -> dict[str, bool]:
        """The reasons why the head in `answered` cannot be said to have found the answer."""
        if pronoun.passage:
            missed = Opening.of(pronoun).answer is None
            return {"missed": missed, "unmoved": False, "unreliable": False, "unread": False}
        capture = _answering(pronoun)
        found, others = verdict(capture), [it for it in pronoun.captures if it is not capture]
        misses = [
            other
            for other in others
            if identity(other) == identity(capture)
            and other.expect is not None
            and not verdict(other).found
        ]
        return {
            "missed": capture.expect is not None and not found.found,
            "unmoved": any(picks_the_same(capture, other) for other in others),
            "unreliable": found.found and bool(misses),
            "unread": found.found and _is_decided_later(capture, others),
        }

    def axis(self, words: list[str] | None = None) -> Axis:
        """An axis of these words, or of others that begin as they do. It always shows the last."""
        words = words or self.words
        keep = [*self.candidates, len(words) - 1]
        return Axis.of_words(words, self.follow, keep, numbered=False)


def _is_decided_later(capture: Capture, others: list[Capture]) -> bool:
    """Whether another capture shows that the answer depends on a word that the mask hides."""
    return unread_ending(capture) is not None and bool(misleading_ending(capture, others))


def _answering(pronoun: Pronoun) -> Capture:
    first = pronoun.captures[0]
    informed = (
        it for it in pronoun.captures if _asks(it) == _asks(first) and unread_ending(it) is None
    )
    return next(informed, first)


def _asks(capture: Capture) -> list[str]:
    """What a capture asks, in plain spelling: the followed word, and then the sentence."""
    indexes = [capture.follow, *spoken_words(capture)]
    return [plain_form(capture.words.spelling(index)) for index in indexes]


def _heaviest(weights: dict[int, float]) -> int:
    return max(weights, key=weights.__getitem__)


def _endings(captures: list[Capture]) -> dict[str, str]:
    """Map each capture's expected word to its last word, where only that word differs."""
    return {
        plain_form(each.words.spelling(each.expect)): each.words.spelling(ending)
        for each in reversed(captures)
        if each.expect is not None and _asks(each)[:-1] == _asks(captures[0])[:-1]
        for ending in spoken_words(each)[-1:]
    }
