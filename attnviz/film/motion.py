"""Turns a move's changes into tracks, by deciding when each mark sets off and how it travels."""

from collections.abc import Iterator, Sequence

import numpy as np

from attnviz.film.changes import Change
from attnviz.film.marks import Mark, centre
from attnviz.film.right_of_way import crossings, give_way
from attnviz.film.tracks import Track, Window

__all__ = ["crossings", "tracks"]

# Text that turns into other text does so half way, since two at once cannot be read.
FIRST_HALF, SECOND_HALF = (0.0, 0.55), (0.45, 1.0)
PROMPTLY = {"out": (0.0, 0.2), "in": (0.2, 0.45)}
HANDOVER = 0.2  # the part of a move in which one thing fades out to make room
WIPE = 0.62  # and the part in which the handover crosses the stage, which so is never empty
SHORTEST_TURN = 0.35


def tracks(changes: Sequence[Change]) -> list[Track]:
    """A track for each mark of the move, from the back to the front."""
    timing = _Timing(changes)
    found = [track for change in changes for track in _tracks_of(change, timing)]
    give_way(found)
    return sorted(found, key=lambda track: track.end.layer)


class _Timing:
    """Says in which part of a move each mark enters, leaves or travels."""

    def __init__(self, changes: Sequence[Change]) -> None:
        figure = [c for c in changes if (c.new or c.old)[0].entrance.manner != "prompt"]
        arriving = [c.new[0] for c in figure if c.new and not _stays(c)]
        self._turns = sorted({mark.turn for mark in arriving})
        self._copying = any(change.copy for change in figure)
        leaving = [c.old[0] for c in figure if not c.new]
        entering = [c.new[0] for c in figure if not c.old]
        self._carrying = any(c.old and c.new and not (c.copy or _stays(c)) for c in figure)
        places = [mark.box[::2].mean() for mark in leaving + entering]
        self._wiped = (min(places), max(places) + 1e-6) if leaving and entering else None

    def turn(self, mark: Mark) -> Window:
        if mark.entrance.manner == "prompt":
            return PROMPTLY["out"]
        last = max(0, len(self._turns) - 1)
        length = max(SHORTEST_TURN, 1 / (1 + 0.6 * last))
        begins = (1 - length) * self._turns.index(mark.turn) / max(1, last)
        return begins, min(1.0, begins + length)

    def recolouring(self) -> Window:
        """When a mark that stays changes colour. The source of a copy does as the copy sets off."""
        return 0.0, HANDOVER if self._copying else 1.0

    def exit(self, mark: Mark) -> Window:
        if mark.entrance.manner == "prompt":
            return PROMPTLY["out"]
        if self._wiped is None:
            return 0.0, 0.7 if self._turns else 1.0
        # A wide thing goes as soon as the wave reaches its left edge, so that nothing lands on it.
        begins = float(np.interp(mark.box[0], self._wiped, (0, WIPE)))
        return begins, begins + HANDOVER

    def entry(self, mark: Mark) -> Window:
        if mark.entrance.manner == "prompt":
            return PROMPTLY["in"]
        begins, ends = self.turn(mark)
        if self._wiped is None:
            free = 0.5 * self._carrying
            return free + (1 - free) * begins, free + (1 - free) * ends
        free = self._wave(mark) + 0.3 * HANDOVER  # text still waits its turn, in `give_way`
        if len(self._turns) == 1 and mark.entrance.manner == "fade":
            return free, free + HANDOVER
        return free + (1 - free) * begins, free + (1 - free) * ends

    def _wave(self, mark: Mark) -> float:
        assert self._wiped
        return float(np.interp(mark.box[::2].mean(), self._wiped, (0, WIPE)))


def _stays(change: Change) -> bool:
    old, new, copy = change
    return (
        not copy
        and len(old) == len(new) == 1
        and (old[0].points is new[0].points or np.array_equal(old[0].points, new[0].points))
    )


def _tracks_of(change: Change, timing: _Timing) -> Iterator[Track]:
    old, new, copy = change
    if not new:
        yield from (Track(mark, mark.faded(), timing.exit(old[0]), leaves=True) for mark in old)
    elif not old:
        yield from (_entering(mark, timing.entry(new[0])) for mark in new)
    elif _stays(change) and _alike(old, new):
        unchanged = old[0].look == new[0].look
        yield Track(new[0] if unchanged else old[0], new[0], timing.recolouring())
    elif _alike(old, new):
        window = timing.turn(new[0])
        yield from (Track(a, b, window, enters=copy) for a, b in zip(old, new, strict=True))
    else:
        window = timing.recolouring() if _stays(change) else timing.turn(new[0])
        way = centre(new) - centre(old)
        for mark in old:
            gone = mark.faded().but(points=mark.points + way)
            yield Track(mark, gone, window, FIRST_HALF, enters=copy, leaves=True)
        for mark in new:
            unseen = mark.faded().but(points=mark.points - way)
            yield Track(unseen, mark, window, SECOND_HALF, enters=True)


def _entering(mark: Mark, window: Window) -> Track:
    manner, origin, axes = mark.entrance
    if manner == "grow":
        start = mark.but(points=mark.points + ((*origin, 0) - mark.points) * (*axes, 0))
    else:
        start = mark.but() if manner == "trace" else mark.faded()
    return Track(start, mark, window, enters=True, traced=manner == "trace")


def _alike(old: Sequence[Mark], new: Sequence[Mark]) -> bool:
    """Whether one can glide into the other point by point, which different words cannot."""

    def kinds(marks: Sequence[Mark]) -> list[tuple[object, ...]]:
        return [(len(m.points), len(m.fill), len(m.stroke), m.text, m.image) for m in marks]

    return kinds(old) == kinds(new)
