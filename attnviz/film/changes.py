"""Works out what becomes of each mark between two pictures, within a chapter or across two."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from attnviz.film.marks import FADE, Mark, Picture


class Change(NamedTuple):
    """Some old marks turn into some new ones.

    With no old marks, the new ones enter. With no new marks, the old ones leave.
    """

    old: tuple[Mark, ...]
    new: tuple[Mark, ...]
    copy: bool = False  # a copy of the old travels, and the old has a change of its own


def between(before: Picture, after: Picture, known: Iterable[Change] = ()) -> list[Change]:
    """Match the marks of two pictures, and return the changes from the back to the front.

    Marks with the same key travel, marks with sources come out of them, and the rest fade. `known`
    holds changes that the caller has already decided.
    """
    changes = list(known)
    for likeness in (_key, _place):
        changes += _pairs(*_unclaimed(before, after, changes), likeness)
    leaving, entering = _unclaimed(before, after, changes)
    on_stage = _grouped(before, _key)
    spent: set[Mark] = set()
    for mark in entering:
        sources = _sources_of(mark, on_stage)
        copy = not set(sources) <= set(leaving)
        if copy and not mark.text and mark.entrance == FADE and mark.fill[0, 3]:
            sources, copy = (), False  # a mere backdrop takes another's place, but is never a copy
        changes.append(Change(sources, (mark,), copy))
        spent.update(() if copy else sources)
    changes += [Change((mark,), ()) for mark in leaving if mark not in spent]
    order = {mark: place for place, mark in enumerate([*before, *after])}
    return sorted(changes, key=lambda change: order[(change.new or change.old)[0]])


def digest(changes: Sequence[Change]) -> str:
    """A hash of all that decides a move's frames. The marks' keys no longer matter by now."""
    total = hashlib.sha256()
    for old, new, copy in changes:
        manner = [(mark.text, mark.entrance, mark.turn) for mark in (*old, *new)]
        total.update(repr((len(old), copy, manner)).encode())
        for mark in (*old, *new):
            total.update(mark.signature)
    return total.hexdigest()


def _key(mark: Mark) -> Hashable:
    return mark.key


def _place(mark: Mark) -> Hashable:
    """Where a mark is. A mark that is drawn again in the very same place stays, and never fades."""
    return mark.points.round(6).tobytes()


def _unclaimed(before: Picture, after: Picture, changes: list[Change]) -> tuple[Picture, Picture]:
    """The old and the new marks that none of these changes accounts for yet."""
    old = {mark for change in changes if not change.copy for mark in change.old}
    new = {mark for change in changes for mark in change.new}
    return [mark for mark in before if mark not in old], [mark for mark in after if mark not in new]


def _grouped(marks: Picture, likeness: Callable[[Mark], Hashable]) -> dict[Hashable, Picture]:
    groups = defaultdict(list)
    for mark in marks:
        groups[likeness(mark)].append(mark)
    groups.pop(None, None)
    return dict(groups)


def _pairs(
    before: Picture, after: Picture, likeness: Callable[[Mark], Hashable]
) -> Iterator[Change]:
    """Pair old marks with new ones that are alike. Where several are, the nearest pair up first."""
    earlier = _grouped(before, likeness)
    for name, later in _grouped(after, likeness).items():
        candidates = list(product(earlier.get(name, ()), later))
        if len(candidates) > 1:
            candidates.sort(key=lambda pair: _distance(*pair))
        old_taken, new_taken = set(), set()
        for old, new in candidates:
            if old not in old_taken and new not in new_taken:
                old_taken.add(old)
                new_taken.add(new)
                yield Change((old,), (new,))


def _sources_of(mark: Mark, on_stage: dict[Hashable, Picture]) -> tuple[Mark, ...]:
    """The marks that this one is made from. Of several with one key, the nearest is used."""
    for keys in mark.sources:
        if found := [on_stage[key] for key in keys if key in on_stage]:
            return tuple(min(copies, key=lambda old: _distance(old, mark)) for copies in found)
    return ()


def _distance(one: Mark, other: Mark) -> float:
    return float(np.abs(one.box - other.box).sum())
