"""Turns a move's changes into tracks, by deciding when each mark sets off and how it travels."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from attnviz.core import Array
from attnviz.film.changes import Change
from attnviz.film.marks import Mark, centre
from attnviz.film.right_of_way import crossings, give_way, overlap
from attnviz.film.tracks import Track, Window

__all__ = ["crossings", "tracks"]

# Text that turns into other text does so half way, since two at once cannot be read.
FIRST_HALF, SECOND_HALF = (0.0, 0.55), (0.45, 1.0)
# A label that changes along with its shapes is true of neither end on the way, so it stays away.
SETTING_OFF, ARRIVING = (0.0, 0.15), (0.85, 1.0)
NEARBY = 1.0  # Manim's units. A word that travels further than this is not taken for a label
PROMPTLY = {"out": (0.0, 0.2), "in": (0.2, 0.45)}
AT_ONCE = (0.0, 0.3)
HANDOVER = 0.2  # the least part of a move in which one thing fades out to make room
WIPE = 0.6  # and the most in which that passes down the stage, which so is never empty
WIPE_HEIGHT = 4.0  # Manim's units; a shorter way takes less time, so that one line goes as a whole
SHORTEST_TURN = 0.35
WORD_SPACE = 0.25  # Manim's units. Pieces of text that are closer than this are read as one phrase


def tracks(changes: Sequence[Change]) -> list[Track]:
    """A track for each mark of the move, from the back to the front."""
    timing = _Timing(changes)
    found = [track for change in changes for track in _tracks_of(change, timing)]
    give_way(found)
    return sorted(found, key=lambda track: track.end.layer)


class _Timing:
    """Says in which part of a move each mark enters, leaves or travels.

    One picture replaces another in a wave from the top down. But all the old text leaves together,
    before any new text comes. Otherwise half of an equation could stand by itself, or an old label
    beside a new number. Anything that lies in the way of a travelling mark leaves at once too, and
    nothing enters until what was in its place is half gone.
    """

    def __init__(self, changes: Sequence[Change]) -> None:
        figure = [c for c in changes if (c.new or c.old)[0].entrance.manner != "prompt"]
        arriving = [c.new[0] for c in figure if c.new and not _stays(c)]
        self._turns = sorted({mark.turn for mark in arriving})
        self._copying = any(change.copy for change in figure)
        leaving = [c.old[0] for c in figure if not c.new]
        entering = [c.new[0] for c in figure if not c.old]
        carried = [c for c in figure if c.old and c.new and not (c.copy or _stays(c))]
        self._carrying = bool(carried)
        self.is_reshaping = any(not change.new[0].text for change in carried)
        self._growing_bars = any(0 in mark.entrance.axes for mark in entering)
        self._ways = np.array([_way_of(change) for change in carried]).reshape(-1, 4)
        reworded = any(c.old[0].text != c.new[0].text for c in figure if c.old and c.new)
        is_text_leaving = any(mark.text for mark in leaving)
        self._old_text_gone = max(SECOND_HALF[0] * reworded, AT_ONCE[1] * is_text_leaving)
        self._lines_joined = _heights_of_text(c.new[0] for c in carried)
        heights = [mark.box[1::2].mean() for mark in leaving + entering]
        self._wiped = (min(heights), max(heights) + 1e-6) if leaving and entering else None
        self._wipe = WIPE * min(1, np.ptp(self._wiped) / WIPE_HEIGHT) if self._wiped else 0
        self._handover = (1 - self._wipe) / 2
        self._vacated = np.array([mark.box for mark in leaving]).reshape(-1, 4)
        self._old_texts = np.array([mark.box for mark in leaving if mark.text]).reshape(-1, 4)
        self._half_gone = np.array([np.mean(self.exit(mark)) for mark in leaving])
        self._phrase_entries: dict[Mark, Window] = {}
        for phrase in _phrases([mark for mark in entering if mark.text]):
            self._phrase_entries |= dict.fromkeys(phrase, max(map(self._earliest_entry, phrase)))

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
        if (mark.text and self._turns) or overlap(self._ways, mark.box).any():
            return AT_ONCE
        if self._wiped is None:
            return 0.0, 0.7 if self._turns else 1.0
        # A tall thing goes as soon as the wave reaches its top, so that nothing lands on it.
        begins = self._wave_at(mark.box[3])
        return begins, begins + self._handover

    def entry(self, mark: Mark) -> Window:
        """The pieces of a phrase enter together, as soon as the last of them can."""
        return self._phrase_entries.get(mark) or self._earliest_entry(mark)

    def _earliest_entry(self, mark: Mark) -> Window:
        """Text comes last if some of its line is on its way, or if it labels shapes that are."""
        if mark.entrance.manner == "prompt":
            return PROMPTLY["in"]
        begins, ends = self.turn(mark)
        relabels = mark.text and self.is_reshaping and overlap(self._old_texts, mark.box).any()
        measures_a_bar = self._growing_bars and _has_digits(mark)
        if relabels or measures_a_bar or _is_text_at(mark, self._lines_joined):
            free = 1 - 1.5 * HANDOVER
        elif self._wiped is None:
            free = 0.5 * self._carrying
        else:
            free = self._wave_at(_reach(mark)[1::2].mean()) + 0.3 * self._handover
            in_its_place = self._half_gone[overlap(self._vacated, _reach(mark))]
            free = max(free, self._old_text_gone if mark.text else 0, *in_its_place)
            if len(self._turns) == 1 and mark.entrance.manner == "fade":
                return free, free + self._handover
        return free + (1 - free) * begins, free + (1 - free) * ends

    def _wave_at(self, height: float) -> float:
        """The moment at which the wave reaches this height."""
        assert self._wiped
        return float(np.interp(height, self._wiped, (self._wipe, 0)))


def _phrases(texts: Sequence[Mark]) -> list[list[Mark]]:
    """Group the texts that stand side by side and have the same turn."""
    phrases: list[list[Mark]] = []
    ends, turns = np.zeros((len(texts), 4)), np.full(len(texts), -1)  # of each phrase so far
    for mark in sorted(texts, key=lambda mark: mark.box[0]):
        follows = overlap(ends, mark.box - (WORD_SPACE, 0, 0, 0)) & (turns == mark.turn)
        if follows.any():
            phrases[index := int(follows.argmax())].append(mark)
        else:
            index = len(phrases)
            phrases.append([mark])
        ends[index], turns[index] = mark.box, mark.turn
    return phrases


def _has_digits(mark: Mark) -> bool:
    return any(map(str.isdigit, mark.text))


def _reach(mark: Mark) -> Array:
    """The box round a mark. An arrowhead has that of its curve, so as to enter along with it."""
    if not mark.entrance.curve:
        return mark.box
    x, y = np.real(mark.entrance.curve), np.imag(mark.entrance.curve)
    return np.array([x.min(), y.min(), x.max(), y.max()])


def _way_of(change: Change) -> Array:
    """The box round where something starts and where it ends."""
    boxes = np.array([change.old[0].box, change.new[0].box])
    return np.hstack([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _heights_of_text(marks: Iterable[Mark]) -> Array:
    """The bottom and the top of each of the marks that are text."""
    return np.array([mark.box[1::2] for mark in marks if mark.text]).reshape(-1, 2)


def _is_text_at(mark: Mark, heights: Array) -> bool:
    """Whether the mark is text that is level with any of these."""
    bottoms, tops = heights.T
    return bool(mark.text and ((bottoms < mark.box[3]) & (mark.box[1] < tops)).any())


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
        way, going, coming = centre(new) - centre(old), FIRST_HALF, SECOND_HALF
        is_label = _has_digits(new[0]) or (new[0].text and np.abs(way).max() < NEARBY)
        if is_label and timing.is_reshaping and not copy:
            going, coming = SETTING_OFF, ARRIVING
        for mark in old:
            gone = mark.faded().but(points=mark.points + way)
            yield Track(mark, gone, window, going, enters=copy, leaves=True)
        for mark in new:
            unseen = mark.faded().but(points=mark.points - way)
            yield Track(unseen, mark, window, coming, enters=True)


def _entering(mark: Mark, window: Window) -> Track:
    manner, origin, axes, _ = mark.entrance
    is_traced = manner in ("trace", "follow")
    if manner == "grow":
        start = mark.but(points=mark.points + ((*origin, 0) - mark.points) * (*axes, 0))
    else:
        start = mark.but() if is_traced else mark.faded()
    return Track(start, mark, window, enters=True, traced=is_traced)


def _alike(old: Sequence[Mark], new: Sequence[Mark]) -> bool:
    """Whether one can glide into the other point by point, which different words cannot."""

    def kinds(marks: Sequence[Mark]) -> list[tuple[object, ...]]:
        return [(len(m.points), len(m.fill), len(m.stroke), m.text, m.image) for m in marks]

    return kinds(old) == kinds(new)
