"""What a real model wrote, and how the chances of its next token are cut before it chooses."""

import codecs
import re
from collections.abc import Sequence
from statistics import fmean

from attnviz.lesson.measured.inspection import Continuation, Guess, Place, Ranked
from attnviz.lesson.measured.token_text import readable, spelt_out
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Rich, rich, token
from attnviz.notation.tables import Table
from attnviz.tables.head import Names
from attnviz.tables.prompt import NEGLIGIBLE, in_per_cent, said_in_per_cent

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


def repeated_phrase(written: Continuation) -> list[range]:
    """The first two occurrences of the phrase that the text loops on, or none if it does not.

    It starts at its first word, and takes in any punctuation that follows it both times.
    """
    if not written.loop:
        return []
    *starts, length = written.loop
    phrase = written.tokens[starts[0] :][:length]
    marks = next((n for n, it in enumerate(phrase) if re.search(r"\w", it)), 0)
    for one, other in zip(*(written.tokens[it + length :][:marks] for it in starts), strict=False):
        if one != other:
            break
        length += 1
    return [range(start + marks, start + length) for start in starts]


def spoken_phrase(texts: Sequence[str]) -> str:
    """A phrase as it can be read aloud, or nothing if it is long or is not a few plain words."""
    phrase = "".join(texts).strip(f" {NEW_LINE}")
    is_plain = re.fullmatch(r"[A-Za-z ,.!?'\"]{1,90}", phrase) and len(phrase.split()) > 2
    return re.sub(r'(?<!\S)"', "‘", phrase).replace('"', "’") if is_plain else ""


def words_of(texts: Sequence[str]) -> list[str]:
    """The words that some tokens make up. If they are only blank space, it is spelt out."""
    return "".join(texts).replace(NEW_LINE, " ").split() or [spelt_out(it) for it in texts]


def first_line(texts: Sequence[str]) -> Sequence[str]:
    """The tokens before the first new line, unless that comes almost at once."""
    return texts[: next((n for n, it in enumerate(texts) if n > 4 and NEW_LINE in it), None)]


def mean_chances(written: Continuation, phrases: Sequence[range]) -> Table:
    return Table.of([fmean(written.probabilities[i] for i in phrase) for phrase in phrases])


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
        self.chances, self._top = chances_of(place.top), place.top[: self.kept]

    def token_at(self, share: float) -> Ranked:
        """The token at a share of the strip, once the kept tokens are stretched to fill it."""
        return next((it for it in self._top if it.total >= share * self.total), self._top[-1])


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


def whole_words(tokens: Sequence[Ranked]) -> list[Ranked]:
    return [it for it in tokens if re.fullmatch(r" [^\W\d_]{4,12}", it.token)]


def unlikely_word(place: Place) -> Ranked:
    """The longest whole word of the tail. If it has none, this is the last token of all."""
    words = whole_words(place.tail) or [*place.top, *place.tail][-1:]
    return max(words, key=lambda it: len(it.token))


def middle_of(token: Ranked) -> float:
    """Where the middle of a token's slice is, when all the chances are laid end to end."""
    return token.total - token.probability / 2
