"""Stretches of motion as plain data, which any process can paint.

Each has the picture `before` it, so that only what differs from that need be painted. With none,
it is painted whole, and a video can start with it.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from attnviz.film.changes import Change, digest
from attnviz.film.marks import Mark, Picture
from attnviz.film.motion import tracks


class Move(NamedTuple):
    """The motion from one picture to the next.

    Its last frame is the picture at which it arrives.
    """

    before: Picture | None
    changes: list[Change]
    frames: int

    def pictures(self) -> Iterator[Picture]:
        moving = tracks(self.changes)
        for frame in range(1, self.frames + 1):
            yield [mark for track in moving if (mark := track.at(frame / self.frames))]

    def marks(self) -> set[Mark]:
        return {mark for change in self.changes for mark in (*change.old, *change.new)}

    @property
    def moves(self) -> bool:
        return any(_looks(old) != _looks(new) for old, new, _ in self.changes)

    def digest(self) -> str:
        return f"{_digest([self.before or []])} {digest(self.changes)} {self.frames}"


class Flipbook(NamedTuple):
    """A picture for each frame, for a still or for motion that is not a move, such as a sweep."""

    before: Picture | None
    pages: list[Picture]

    @property
    def frames(self) -> int:
        return len(self.pages)

    def pictures(self) -> Iterator[Picture]:
        return iter(self.pages)

    def marks(self) -> set[Mark]:
        return {mark for page in self.pages for mark in page}

    @property
    def moves(self) -> bool:
        return any(_looks(page) != _looks(self.before or self.pages[0]) for page in self.pages)

    def digest(self) -> str:
        return _digest([self.before or [], *self.pages])


Drawing: TypeAlias = Move | Flipbook


def _looks(marks: Sequence[Mark]) -> list[bytes]:
    return [mark.look for mark in marks]


def _digest(pictures: list[Picture]) -> str:
    total = hashlib.sha256()
    for picture in pictures:
        looks = (mark.signature + (b"t" if mark.text else b"-") for mark in picture)
        total.update(len(picture).to_bytes(4) + b"".join(looks))
    return total.hexdigest()
