"""What a real model wrote, and how the chances of its next token are cut before it chooses."""

import codecs
import re
from collections.abc import Sequence
from decimal import Decimal
from statistics import fmean

from attnviz.lesson.measured.inspection import Continuation, Guess, Place, Ranked
from attnviz.lesson.measured.token_text import readable, spelt_out
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.conventions import conventions
from attnviz.notation.numbers import Number
from attnviz.notation.rich import Rich, rich, token
from attnviz.notation.tables import Table

NEW_LINE = "↵"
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


def token_chances(written: Continuation) -> Table:
    return Table.of(written.probabilities)


def repeated_phrase(written: Continuation) -> list[range]:
    """The first two places of the phrase that it loops on, from its first word. Or else none."""
    if not written.loop:
        return []
    *starts, length = written.loop
    phrase = written.tokens[starts[0] :][:length]
    marks = next((n for n, it in enumerate(phrase) if re.search(r"\w", it)), 0)
    return [range(start + marks, start + length) for start in starts]


def mean_chances(written: Continuation, phrases: Sequence[range]) -> Table:
    return Table.of([fmean(written.probabilities[i] for i in phrase) for phrase in phrases])


class Cut:
    """The chances at one place, of which so many of the likeliest are `kept`.

    `shares` holds the chance of those that are kept, and then that of the others. If the cut is
    `shared_out`, the first have all of it.
    """

    def __init__(self, place: Place, kept: int, *, shared_out: bool = False) -> None:
        self.size = [*place.top, *place.tail][-1].rank
        self.kept = min(kept, self.size)
        self.dropped = self.size - self.kept
        total = place.total_of(kept) if self.dropped else 1.0
        self.shares = Table.of([1, 0] if shared_out else [total, 1 - total])
        chances = chances_of(place.top[: kept if shared_out else None])
        self.chances = chances.but(values=chances.values / total) if shared_out else chances


def share_of(value: float) -> Table:
    """One measured chance, as a table."""
    return Table.of([value])


def percentage(shares: Table, row: int = 0) -> Rich:
    """A chance with its per cent sign. A very small one keeps its first digit, as in 0.004%."""
    figure = per_cent(shares.figure(row))
    if figure.value and not figure.printed:
        digits = f"{Decimal(f'{figure.value:.0e}'):f}".replace(".", conventions().decimal_mark)
        return rich(Number(figure.value, digits) if figure.value >= 1e-4 else "≈0", "%")
    return rich(figure, "%")
