"""What can truly be said about a trained head, judging by its weights as they are printed."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.words import plain_form
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content, token

WEIGHT = Notation(3)
NOTABLE = Decimal("0.1")  # a special token with this much weight is worth a mention


@dataclass(frozen=True)
class Verdict:
    """Which word a captured head picks, and whether that is the expected one.

    Words are known by the index of their last piece.
    """

    weights: dict[int, float]
    best: int  # of the sentence's own words
    tie: bool
    target: int  # the expected word, or else the best
    found: bool
    marker: int | None  # a special token that takes notable weight
    mostly: bool  # the target has more than half of the weight
    parked: bool  # the best is the first token, where heads often leave the weight they do not need


def word_weights(capture: Capture) -> dict[int, float]:
    """The weight that the followed token gives each word: that of all its pieces."""
    row = capture.attend().weights[capture.follow]
    words = map(capture.words.pieces, capture.words.starts())
    return {pieces[-1]: float(row[pieces].sum()) for pieces in words}


def expected_word(capture: Capture) -> int | None:
    return None if capture.expect is None else capture.words.pieces(capture.expect)[-1]


def verdict(capture: Capture) -> Verdict:
    weights, expected = word_weights(capture), expected_word(capture)
    printed = {word: WEIGHT(weight).printed for word, weight in weights.items()}
    own = _own_words(capture) or list(weights)
    words = [word for word in weights if word in own or word == expected]
    top = max(printed[word] for word in words)
    winners = [word for word in words if printed[word] == top]
    target = winners[0] if expected is None else expected
    markers = [word for word in weights if word not in words and printed[word] >= NOTABLE]
    first = capture.words.pieces(0)
    return Verdict(
        weights=weights,
        best=winners[0],
        tie=len(winners) > 1,
        target=target,
        found=winners == [expected],
        marker=max(markers, key=weights.__getitem__, default=None),
        mostly=printed[target] > Decimal("0.5"),
        parked=winners == [first[-1]] and capture.follow not in first,
    )


def spelt(capture: Capture, word: int | None) -> Content:
    """A word as the narration writes it."""
    return "" if word is None else token(capture.words.spelling(word), bold=True)


def findings(capture: Capture, earlier: Capture | None = None) -> dict[str, Content]:
    """The verdict, as a beat's placeholders and outcomes, compared with an `earlier` capture's."""
    found = verdict(capture)
    weight = {word: WEIGHT(each) for word, each in found.weights.items()}
    return {
        "followed": token(capture.words.spelling(capture.follow), "focus"),
        "found": found.found,
        "missed": capture.expect is not None and not found.found and not found.tie,
        "unmoved": earlier is not None and picks_the_same(earlier, capture),
        "tie": found.tie,
        "best": spelt(capture, found.best),
        "top": weight[found.best],
        "expected": spelt(capture, capture.expect),
        "target": spelt(capture, found.target),
        "weight": weight[found.target],
        "mostly": found.mostly,
        "parked": found.parked,
        "special": found.marker is not None,
        "marker": spelt(capture, found.marker),
        "marker_weight": "" if found.marker is None else weight[found.marker],
    }


def identity(capture: Capture) -> tuple[str, int, int]:
    """Which head of which model was captured."""
    return capture.model, capture.layer, capture.head


def _form(capture: Capture, index: int) -> str:
    return plain_form(capture.words.spelling(index))


def picks_the_same(old: Capture, new: Capture) -> bool:
    """Whether one head picks the same word in two sentences that call for different words."""
    if old.expect is None or new.expect is None or identity(old) != identity(new):
        return False
    before, after = verdict(old), verdict(new)
    return (
        old.sentence != new.sentence
        and not (before.tie or after.tie or after.found)
        and _form(old, old.follow) == _form(new, new.follow)
        and _form(old, old.expect) != _form(new, new.expect)
        and _form(old, before.best) == _form(new, after.best)
    )


def unread_ending(capture: Capture) -> int | None:
    """The sentence's last word, if the mask hides it from the followed one."""
    ending = spoken_words(capture)[-1:]
    hidden = capture.causal and ending and capture.words.pieces(ending[0])[0] > capture.follow
    return ending[0] if hidden else None


def misleading_ending(capture: Capture, others: Iterable[Capture]) -> str:
    """Another capture's last word, if its sentence differs only there and means another word."""

    def forms(of: Capture, words: Iterable[int]) -> list[str]:
        return [_form(of, word) for word in words]

    *opening, ending = forms(capture, spoken_words(capture))
    for other in others:
        words = spoken_words(other)
        if (
            other.expect is not None
            and forms(other, words[:-1]) == opening
            and forms(other, words[-1:]) != [ending]
            and forms(other, [other.follow]) == forms(capture, [capture.follow])
            and forms(other, [other.expect]) != forms(capture, [verdict(capture).best])
        ):
            return other.words.spelling(words[-1])
    return ""


def swapped_token(old: Capture, new: Capture) -> int | None:
    """The one token in which the sentences differ, if one head reads both for the same word."""
    old_place, new_place = (
        (it.model, it.layer, it.head, it.follow, len(it.tokens), len(it.q[0])) for it in (old, new)
    )
    differing = [
        i for i, pair in enumerate(zip(old.tokens, new.tokens, strict=False)) if pair[0] != pair[1]
    ]
    return differing[0] if old_place == new_place and len(differing) == 1 else None


def was_carried(old: Capture, new: Capture, swapped: int, rivals: list[int]) -> bool:
    """Whether the swap changed the winner by way of other tokens: the query, and both rivals' keys.

    Only earlier layers can have done that.
    """
    tokens = {*rivals, new.follow, swapped}
    return (
        len(tokens) == 4
        and new.layer > 0
        and all(len(new.words.pieces(index)) == 1 for index in rivals)
        and old.q[new.follow] != new.q[new.follow]
        and all(old.k[index] != new.k[index] for index in rivals)
    )


def _own_words(capture: Capture) -> list[int]:
    words = capture.words
    return [words.pieces(start)[-1] for start in words.starts() if start not in capture.special]


def spoken_words(capture: Capture) -> list[int]:
    """The sentence's own words, without punctuation."""
    return [
        word for word in _own_words(capture) if any(map(str.isalnum, capture.words.spelling(word)))
    ]
