"""The rows or columns of tables: their labels, and which are shown where not all fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from attnviz.notation.rich import Rich, colour_of, plain, rich, words

Slots = list[int | None]  # the indexes that are shown, with None where some are elided


def shown(slots: Slots) -> list[int]:
    return [index for index in slots if index is not None]


@dataclass(frozen=True, eq=False)
class Axis:
    """The rows or the columns of tables. Tables that share an axis show the same part of it."""

    length: int
    labels: Sequence[Rich] = ()
    keep: Sequence[int] = ()  # never elided
    followed: int | None = None
    numbered: bool = False  # labels are words, and come with their positions
    prefer: Sequence[int] = ()  # elided last
    most_printed: int | None = None  # slots in a table of digits, if a few say as much as many

    @classmethod
    def of_words(
        cls,
        sentence: Sequence[str],
        followed: int | None,
        keep: Sequence[int] = (),
        numbered: bool = True,
    ) -> "Axis":
        """Make an axis with a row for each word. `followed` and `keep` are never left out."""
        kept = [*([] if followed is None else [followed]), *keep]
        return cls(
            len(sentence), [rich(word) for word in words(sentence)], kept, followed, numbered
        )

    def label(self, index: int) -> Rich:
        return rich(self.position(index, " ") * self.numbered, self.name(index))

    def name(self, index: int) -> Rich:
        """The label without its position."""
        label = self.labels[index]
        return tuple(
            replace(span, key=span.key or ("label", plain(label), part))
            for part, span in enumerate(label)
        )

    def colour(self, index: int) -> str | None:
        """The role of a label that has been given a colour of its own."""
        return colour_of(self.labels[index]) if self.labels else None

    def position(self, index: int, after: str = "") -> Rich:
        return rich(f"{index + 1}{after}", key=("position", index))

    def take(self, indexes: Sequence[int]) -> "Axis":
        """An axis of just these indexes, in this order."""
        places = {index: place for place, index in enumerate(indexes)}
        return Axis(
            len(indexes),
            [self.name(index) for index in indexes if self.labels],
            [places[index] for index in self.keep if index in places],
            None if self.followed is None else places.get(self.followed),
            self.numbered and len(indexes) == self.length,
            [places[index] for index in self.prefer if index in places],
            self.most_printed,
        )

    def round_about(self, index: int) -> "Axis":
        """The same axis, on which the indexes nearest to this one are elided last."""
        return replace(self, prefer=sorted(range(self.length), key=lambda it: abs(it - index)))

    def slots(self, room: int) -> Slots:
        """Choose the indexes to show in `room` places, with None for each gap.

        Those in `keep` are always shown. Then come those in `prefer`, the two ends, and the
        earliest.
        """
        if self.length <= room:
            return list(range(self.length))
        chosen = set(self.keep) or {0}
        for index in [*self.prefer, 0, self.length - 1, *range(self.length)]:
            if self._count_slots(chosen | {index}) <= room:
                chosen.add(index)
        return self._with_gaps(chosen)

    def _count_slots(self, chosen: set[int]) -> int:
        """How many places these indexes take, counting one for each gap between or around them."""
        gaps = sum(index + 1 < self.length and index + 1 not in chosen for index in chosen)
        return len(chosen) + gaps + (0 not in chosen)

    def _with_gaps(self, chosen: set[int]) -> Slots:
        slots: Slots = []
        for index in range(self.length):
            if index in chosen:
                slots.append(index)
            elif not slots or slots[-1] is not None:
                slots.append(None)
        return slots
