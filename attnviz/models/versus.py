"""Ranking heads by how well they tell two sentences apart.

A head that always looks at "trophy" tops the ranking for "too big", and has understood nothing. To
count here, it must also turn to "suitcase" when the sentence ends in "too small".
"""

from dataclasses import dataclass, replace

from attnviz.errors import InputError
from attnviz.lesson.measured.capture import Words
from attnviz.models.reading import Reading

CLEAR_LEAD = 0.05  # a smaller lead is too slight to show a class, and may well be chance


@dataclass(frozen=True)
class HeadInSentence:
    """What one head does in one of the sentences."""

    meant: float  # the weight on the word that this sentence means
    rival: float  # the weight on the word that the other sentence means
    favourite: str | None  # a word that gets more weight than the one that is meant, if any


@dataclass(frozen=True)
class Contrast:
    layer: int
    head: int
    first: HeadInSentence
    second: HeadInSentence

    @property
    def weights(self) -> tuple[float, float, float, float]:
        """On the word of --to and then that of --versus-to, in one sentence and then the other."""
        return self.first.meant, self.first.rival, self.second.rival, self.second.meant

    @property
    def lead(self) -> float:
        """How far the right word is ahead of the other, in the sentence where it does worse."""
        return min(look.meant - look.rival for look in (self.first, self.second))


@dataclass(frozen=True)
class HeadRanking:
    heads: list[Contrast]  # the best first
    follow: str
    to: str
    versus_to: str
    is_blind: bool  # whether the model reads only backwards, and has seen no difference so far
    notices: list[str]

    @property
    def telling(self) -> list[Contrast]:
        """The heads that clearly prefer the right word in both sentences."""
        return [head for head in self.heads if round(head.lead, 3) >= CLEAR_LEAD]

    def conclusion(self) -> str:
        """Say in plain words whether any head tells the sentences apart."""
        best, none = self.heads[0], "No head tells the two sentences apart."
        name = f"layer {best.layer}, head {best.head}"
        if self.is_blind:
            return (
                f"{none} None can: this model reads only backwards, and the sentences are the same "
                f"up to “{self.follow}”. Put the word that decides before it, or use a model that "
                "reads both ways, such as BERT."
            )
        wanted = f"“{self.to}” in the first and “{self.versus_to}” in the second"
        if round(best.lead, 3) <= 0:
            return f"{none} None of the {len(self.heads)} prefers {wanted}."
        if not self.telling:
            return (
                f"{none} The nearest is {name}, which prefers {wanted}, but by only "
                f"{best.lead:.3f}. A clear lead is {CLEAR_LEAD} or more."
            )
        count = len(self.telling)
        text = (
            f"{count} of the {len(self.heads)} heads {'tells' if count == 1 else 'tell'} the two "
            f"sentences apart. The best is {name}, which prefers {wanted}, with a lead of at least "
            f"{best.lead:.3f}."
        )
        for place, look in (("first", best.first), ("second", best.second)):
            if look.favourite:
                text += f" In the {place} sentence, it gives “{look.favourite}” still more weight."
        return text


def compare_heads(
    first: Reading, second: Reading, follow: str, to: str, versus_to: str
) -> HeadRanking:
    """Rank the heads by how clearly they prefer `to` in one, and `versus_to` in the other."""
    if first.text.ids == second.text.ids:
        raise InputError("--versus: the model reads the two sentences alike. Give another one.")
    targets = [(to, "--to"), (versus_to, "--versus-to")]
    one, other = _Sentence(first, follow, *targets), _Sentence(second, follow, *targets[::-1])
    looks, other_looks = one.looks(), other.looks()
    heads = [Contrast(*place, looks[place], other_looks[place]) for place in looks]
    return HeadRanking(
        heads=sorted(heads, key=lambda head: -head.lead),
        follow=one.words.spelling(one.query),
        to=one.words.spelling(one.meant[0]),
        versus_to=other.words.spelling(other.meant[0]),
        is_blind=first.causal and one.so_far == other.so_far,
        notices=list(dict.fromkeys([*one.notices, *other.notices])),
    )


class _Sentence:
    """One of the two sentences, with the places of the three words in it."""

    def __init__(
        self, reading: Reading, follow: str, meant: tuple[str, str], rival: tuple[str, str]
    ) -> None:
        self.reading = replace(reading, text=reading.text.naming(meant[0], rival[0]))
        choices = [self.reading.choose(follow, *target) for target in (meant, rival)]
        latest = max(choices, key=lambda choice: choice.target or 0)  # the query must see both
        if latest.masked:
            raise InputError(latest.masked)
        self.words: Words = latest.words
        self.query = latest.follow
        self.meant, self.rival = (self.words.pieces(choice.target or 0) for choice in choices)
        if self.meant == self.rival:
            raise InputError("--versus-to: needs another word than --to.")
        self.so_far = reading.text.ids[: self.query + 1]
        self.notices = [
            notice
            for choice in choices
            for notice in choice.notices
            if choice is latest or not notice.startswith("--follow")
        ]

    def looks(self) -> dict[tuple[int, int], HeadInSentence]:
        starts = [start for start in self.words.starts() if start not in self.reading.text.special]
        looks = {}
        for place, row in self.reading.rows(self.query).items():
            weights = {start: float(row[self.words.pieces(start)].sum()) for start in starts}
            top = max(weights, key=weights.__getitem__)
            meant, rival = float(row[self.meant].sum()), float(row[self.rival].sum())
            favourite = self.words.spelling(top) if weights[top] > meant else None
            looks[place] = HeadInSentence(meant, rival, favourite)
        return looks
