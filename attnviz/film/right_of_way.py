"""Nothing that travels is drawn across text: the text in its way fades until it has passed."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from attnviz.core import Array
from attnviz.film.tracks import Track, ease

MOMENTS = np.linspace(0, 1, 41)
AUDITED = np.linspace(0.04, 0.96, 13)
GRAZE = np.array([1, 1, -1, -1]) * 0.01  # boxes that overlap by about a pixel do not touch
LEGIBLE = 0.25  # the opacity at which text competes with other text
Flags = NDArray[np.bool_]


def give_way(tracks: Sequence[Track]) -> None:
    """Tell each text when to fade so that another can pass.

    Copies have the right of way, and then whatever has furthest to go.
    """
    concerned = [track for track in tracks if track.end.text or _is_travelling_tile(track)]
    if not any(track.distance or track.enters for track in concerned):
        return
    concerned.sort(key=lambda t: (not (t.enters and t.distance), -t.distance, t.enters))
    begins, ends = np.array([track.window for track in concerned]).T[..., None]
    progress = ease(np.clip((MOMENTS - begins) / (ends - begins), 0, 1))
    first, last = (np.array([getattr(t, end).box for t in concerned]) for end in ("start", "end"))
    boxes = first[:, None] + (last - first)[:, None] * progress[..., None] + GRAZE
    reach = np.hstack([boxes[..., :2].min(axis=1), boxes[..., 2:].max(axis=1)])
    seen = _seen(concerned, progress, begins)
    near = np.tril(overlap(reach[:, None], reach), k=-1)
    near &= ~_touch_at_rest(concerned, first + GRAZE, last + GRAZE)
    tiles = np.array([not track.end.text for track in concerned])
    for index in np.flatnonzero(near.any(axis=1) & ~tiles).tolist():
        track = concerned[index]
        others = near[index] & ~(tiles & bool(track.distance))
        crossed = (_meet(boxes[index], boxes[others]) & seen[others]).any(axis=0) & seen[index]
        if crossed.any():
            since, until = np.flatnonzero(crossed)[[0, -1]]
            # What fades in place comes or goes once, and does not flicker.
            since = -1 if track.enters and not track.distance else since
            until = len(MOMENTS) if track.leaves else until + 1
            track.gives_way = (since / (len(MOMENTS) - 1), until / (len(MOMENTS) - 1))
            seen[index, max(0, since) : until] = False


def crossings(tracks: Sequence[Track]) -> list[str]:
    """Audit a move, and give a sentence for each two texts that are drawn over each other."""
    texts = [track for track in tracks if track.end.text]
    if not any(track.distance or track.enters for track in texts):
        return []
    first, last = (np.array([getattr(t, end).box for t in texts]) for end in ("start", "end"))
    apart = np.tril(~_touch_at_rest(texts, first + GRAZE, last + GRAZE), k=-1)
    reach = np.hstack([np.minimum(first, last)[:, :2], np.maximum(first, last)[:, 2:]])
    apart &= overlap(reach[:, None], reach)
    near = np.flatnonzero(apart.any(axis=0) | apart.any(axis=1))
    texts, apart = [texts[index] for index in near], apart[np.ix_(near, near)]
    found = set()
    for moment in AUDITED.tolist() if texts else ():
        marks = [track.at(moment) for track in texts]
        seen = np.array([mark is not None and mark.fill[0, 3] > LEGIBLE for mark in marks])
        boxes = np.array([mark.box if mark else np.zeros(4) for mark in marks]) + 2 * GRAZE
        crossed = overlap(boxes[:, None], boxes) & apart & seen & seen[:, None]
        found |= {(texts[i].end.text, texts[j].end.text) for i, j in np.argwhere(crossed).tolist()}
    return [f"“{one}” crosses “{other}” on its way" for one, other in sorted(found)]


def _is_travelling_tile(track: Track) -> bool:
    """Whether it moves and is a filled shape that covers its box, unlike an arrow."""
    if not (track.distance and track.end.fill[0, 3] and track.end.entrance.manner != "trace"):
        return False
    x, y = track.end.points[::4, :2].T
    left, bottom, right, top = track.end.box
    return bool(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) > (right - left) * (top - bottom))


def _seen(tracks: Sequence[Track], progress: Array, begins: Array) -> Flags:
    """Whether each track can be read, in each stretch between two moments."""
    looks = [(*it.recolours, it.start.fill[0, 3], it.end.fill[0, 3], it.enters) for it in tracks]
    since, until, first, last, enters = np.array(looks).T[..., None]
    opacity = first + (last - first) * np.clip((progress - since) / (until - since), 0, 1)
    there = (MOMENTS[1:] > begins) | (enters == 0)
    return np.asarray(there & (np.maximum(opacity[:, :-1], opacity[:, 1:]) > LEGIBLE * 0.8))


def _clear(one: Array, other: Array) -> list[Flags]:
    """For each of the four sides, whether the boxes are clear of each other there."""
    return [
        a[..., way] >= b[..., way + 2] for a, b in ((one, other), (other, one)) for way in (0, 1)
    ]


def overlap(one: Array, other: Array) -> Flags:
    """Whether boxes share any area. Each is given as its left, bottom, right and top."""
    return ~reduce(or_, _clear(one, other))


def _meet(way: Array, others: Array) -> Flags:
    """Whether a box meets each of the others, in each stretch between two moments.

    They miss each other if they are clear on the same side at both ends of the stretch.
    """
    return ~reduce(or_, (side[:, :-1] & side[:, 1:] for side in _clear(way, others)))


def _touch_at_rest(tracks: Sequence[Track], first: Array, last: Array) -> Flags:
    """Which pairs overlap before or after the move, and so may overlap during it.

    A letter and its subscript do, and so do a number and its cell.
    """
    before = np.array([not track.enters or not track.end.text for track in tracks])
    after = np.array([not track.leaves for track in tracks])
    copied = np.array([track.enters and track.start.fill[0, 3] > 0 for track in tracks])
    at_first = overlap(first[:, None], first)
    return np.asarray(
        at_first & ((before & before[:, None]) | (copied & copied[:, None]))
        | overlap(last[:, None], last) & after & after[:, None]
    )
