"""What a real model wrote, and how the chances of its next token are cut before it chooses."""

import codecs
import re
from collections.abc import Sequence
from statistics import fmean

from attnviz.core.draws import draw_rolls
from attnviz.lesson.measured.inspection import Continuation, Guess, Place, Ranked, Sampling
from attnviz.lesson.measured.token_text import readable, spelt_out
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Rich, rich, token
from attnviz.notation.tables import Table
from attnviz.tables.head import Names
from attnviz.tables.prompt import NEGLIGIBLE, in_per_cent, said_in_per_cent

NEW_LINE = "↵"
LONG_SHOT = 0.001  # a chance below this is very small
_BYTE = re.compile(rb"<([89A-F][0-9A-F])>")


def as_prose(tokens: Sequence[str]) -> list[str]:
    """What each token adds to a text. A character belongs to the token that completes it."""
    decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
    encoded = (_BYTE.sub(lambda it: bytes([int(it[1], 16)]), each.encode()) for each in tokens)
    texts = (decoder.decode(each).replace("\n", NEW_LINE) for each in encoded)
    return [" ".join(map(spelt_out, text.split(" "))) for text in texts]


def chances_of(guesses: Sequence[Guess | Ranked]) -> Table:
    names = [rich(token(readable(it.token))) for it in guesses]
    return Table.of([it.probability for it in guesses], Axis(len(names), names))


def repeated_phrase(written: Continuation) -> list[range]:
    """The first two occurrences of the phrase that the text loops on, or none if it does not.

    Any punctuation at the start of the phrase is left out.
    """
    if not written.loop:
        return []
    *starts, length = written.loop
    phrase = written.tokens[starts[0] :][:length]
    marks = next((n for n, it in enumerate(phrase) if re.search(r"\w", it)), 0)
    return [range(start + marks, start + length) for start in starts]


def mean_chances(written: Continuation, phrases: Sequence[range]) -> Table:
    return Table.of([fmean(written.probabilities[i] for i in phrase) for phrase in phrases])


def chances_along(written: Continuation, phrase: range) -> Table:
    return Table.of([written.probabilities[i] for i in phrase])


class Cut:
    """The next token's chances at one place, when only the `kept` likeliest may be picked.

    `shares` holds the total chance of those tokens, and then that of the others.
    """

    def __init__(self, place: Place, kept: int) -> None:
        self.size = [*place.top, *place.tail][-1].rank
        self.kept = min(kept, self.size)
        self.dropped = self.size - self.kept
        self.total = place.total_of(kept) if self.dropped else 1.0
        self.shares = Table.of([self.total, 1 - self.total])
        self.chances = chances_of(place.top)


def rolls_of(sampling: Sampling, count: int) -> list[float]:
    """Where the pointer stopped for each of the first tokens, in every method that rolls dice."""
    return [*draw_rolls(sampling.seed, count).tolist()]


def share_of(value: float) -> Table:
    """One measured chance, as a table."""
    return Table.of([value])


def percentage(shares: Table, row: int = 0) -> Rich:
    """A chance with its per cent sign. One that would round to 0 or 100 is given as a bound."""
    figure = shares.figure(row)
    is_bound = 0 < figure.value < NEGLIGIBLE or 1 - NEGLIGIBLE <= figure.value < 1
    return rich(in_per_cent(figure.value) if is_bound else per_cent(figure), "%")


def said_percentage(names: Names, shares: Table, row: int = 0) -> Rich:
    """Like `percentage`, but with a bound put in words, for use in a sentence."""
    return rich(said_in_per_cent(names, float(shares.values[row, 0])), "%")


def unlikely_word(place: Place) -> Ranked:
    """An unlikely token: the longest whole word in the first half of the tail, if it has any."""
    words = [it for it in place.tail if re.fullmatch(r" [^\W\d_]{4,12}", it.token)]
    return max(words[: len(words) // 2] or place.top[-1:], key=lambda it: len(it.token))


def long_shots(written: Continuation, k: int) -> list[int]:
    """The places of the tokens that were outside the best k, and had a very small chance."""
    pairs = enumerate(zip(written.ranks, written.probabilities, strict=True))
    return [place for place, (rank, chance) in pairs if rank > k and chance < LONG_SHOT]


def middle_of(token: Ranked) -> float:
    """Where the middle of a token's slice is, when all the chances are laid end to end."""
    return token.total - token.probability / 2
