"""A senses file: where a real model puts one word between two meanings, and what can be said of it.

Every position is on one axis, with the first sense at +1 and the second at −1. A fact is decided
from the positions as `POSITION` prints them.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, FailFast, TypeAdapter

from attnviz.lesson.file.fields import MAX_ENTRY, Flag, Text, Token, between, number, whole
from attnviz.lesson.file.records import read_record, record_json
from attnviz.lesson.words import plain_form
from attnviz.notation.numbers import Notation

MAX_SENSES_BYTES = 1_000_000
MAX_WORDS = 24  # of one sense, or of neighbours
MAX_LAYERS = 256
POSITION = Notation(2)
APART = Decimal("0.1")  # a twentieth of the way from one sense to the other
DISTINCT = 0.75  # the least `agreement` at which the senses count as told apart

Item = TypeVar("Item")
Position = Annotated[float, number(-MAX_ENTRY, MAX_ENTRY)]
Share = Annotated[float, number(0, 1)]
Two = Annotated[list[Item], BeforeValidator(between(2, 2, "entries"))]
References = Annotated[list[Token], BeforeValidator(between(1, MAX_WORDS, "words"))]
Track = Annotated[list[Position], BeforeValidator(between(2, MAX_LAYERS + 1, "layers"))]


@dataclass(frozen=True, kw_only=True)
class Senses:
    format: Annotated[int, whole(1)]
    model: Text
    revision: Text | None
    sentences: Two[Text]
    follow: Token
    senses: Annotated[dict[Token, References], FailFast()]  # each one's reference words
    # By their cosine with the word in the embedding table, nearest first.
    neighbours: Annotated[dict[Token, Annotated[float, number(-1, 1)]], FailFast()]
    positions: Two[Track]  # [sentence][layer]; layer 0 is the embedding layer's output
    # The keys below may be absent. The word is at sentences[i][slice(*places[i])].
    places: Two[Two[Annotated[int, whole(0)]]] | None = None
    pieces: Annotated[int, whole(1)] = 1  # the tokens that the word takes
    same_vector: Flag = False  # at layer 0, in full and not only along the axis
    # The share of reference words that the last layer puts on their own side, each left out of
    # the axis in turn.
    agreement: Share = 1.0
    # The word, its neighbours and the reference words at layer 0, projected on a plane: along the
    # axis, and across it where they spread most.
    points: Annotated[dict[Token, Two[Position]], FailFast()] = field(default_factory=dict)
    kept: Share = 0.0  # of those vectors' variance, by the plane

    def to_json(self) -> str:
        return record_json(self)

    @property
    def layers(self) -> int:
        return len(self.positions[0]) - 1

    def quoted(self, index: int) -> tuple[list[str], int | None]:
        """A sentence's words without its full stop, and which of them is followed, if any is."""
        sentence = self.sentences[index]
        found = re.search(rf"(?<!\w){re.escape(self.follow)}(?!\w)", sentence, re.IGNORECASE)
        place = self.places[index] if self.places else found and found.span()
        if not place:
            return sentence.split() or [sentence], None
        start, stop = place
        before, after = sentence[:start].split(), sentence[stop:].removesuffix(".").split()
        return [*before, sentence[start:stop], *after], len(before)

    def side(self, position: float) -> str | None:
        """The sense that a position is nearer to, unless it prints as the middle."""
        first, second = self.senses
        printed = POSITION(position).printed
        return first if printed > 0 else second if printed < 0 else None

    def gap(self, layer: int) -> Decimal:
        """How much nearer the first sentence is to the first sense than the other sentence is."""
        one, other = (POSITION(track[layer]).printed for track in self.positions)
        return one - other

    @property
    def end_sides(self) -> list[str | None]:
        """The sense that each sentence's word ends nearer to."""
        return [self.side(track[-1]) for track in self.positions]

    def leaning(self, sense: str) -> list[str]:
        """The neighbours that are clearly on this sense's side of the axis."""
        places = {word: self.points[word][0] for word in self.neighbours if word in self.points}
        clear = (word for word, x in places.items() if abs(POSITION(x).printed) >= APART)
        return [word for word in clear if self.side(places[word]) == sense]

    @property
    def favoured(self) -> str | None:
        """The sense that more than half of the neighbours lean to."""
        half = len(self.neighbours) / 2
        return next((sense for sense in self.senses if len(self.leaning(sense)) > half), None)

    def is_about(self, sentences: list[list[str]], word: str) -> bool:
        """Whether it measured this word in these sentences, so that its senses are theirs."""
        own = [sentence.split() for sentence in self.sentences]
        one, other = ([[*map(plain_form, it)] for it in pair] for pair in (own, sentences))
        same = one == other and plain_form(word) == plain_form(self.follow)
        return same and self.facts()["in_order"]

    def facts(self) -> dict[str, bool]:
        """Outcomes for the script. The first sentence is taken to mean the first sense."""
        gaps = [abs(self.gap(layer)) for layer in range(self.layers + 1)]
        names, ends, apart = list(self.senses), self.end_sides, gaps[-1] >= APART
        return {
            "indistinct": self.agreement < DISTINCT,  # the axis, and so all below, means little
            "in_pieces": self.pieces > 1,
            "one_start": gaps[0] == 0,
            "same_vector": self.same_vector,
            "never_part": not any(gaps),
            "apart": apart,
            "drifted": gaps[-1] - gaps[0] >= APART,
            "steadily": apart and gaps == sorted(gaps),
            "in_order": self.gap(-1) >= APART,  # each is nearer its own sense than the other is
            "own_sides": apart and ends == names,
            "swapped": apart and ends == names[::-1],
            "same_side": ends[0] is not None and ends[0] == ends[1],
            "lopsided": self.favoured is not None,
            "both_senses": all(map(self.leaning, names)),  # are among the neighbours
        }


_SENSES = TypeAdapter(Senses)


def read_senses(path: Path) -> Senses:
    return read_record(
        path, _validate, kind="senses file", command="senses", limit=MAX_SENSES_BYTES
    )


def _validate(table: Any) -> Senses:
    senses = _SENSES.validate_python(table)
    if len(senses.senses) != 2:
        raise ValueError("it needs exactly two senses")
    if len(senses.positions[0]) != len(senses.positions[1]):
        raise ValueError("both sentences need a position for each layer")
    if len(senses.neighbours) > MAX_WORDS:
        raise ValueError(f"it has more than {MAX_WORDS} neighbours")
    references = (word for words in senses.senses.values() for word in words)
    if senses.points and set(senses.points) != {senses.follow, *senses.neighbours, *references}:
        raise ValueError("it needs a point for the word, each neighbour and each reference word")
    for sentence, (start, stop) in zip(senses.sentences, senses.places or (), strict=False):
        if not start < stop <= len(sentence):
            raise ValueError("a place points outside its sentence")
    return senses
