"""Turning what a scene does into takes, and into orders for what has to be drawn."""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from manim import Scene

from attnviz.film.beat import FRAME, Area, Beat, Line
from attnviz.film.changes import Change
from attnviz.film.choices import Medium
from attnviz.film.drawings import Flipbook, Move
from attnviz.film.extent import around, extent, figure_extent
from attnviz.film.marks import Mark, Picture
from attnviz.film.motion import crossings, tracks
from attnviz.film.stamps import CLEAR
from attnviz.film.timeline import BETWEEN_KEYFRAMES, Cue, Noise, Shot, Take, still
from attnviz.render.encoder import Footage
from attnviz.render.engine.camera import photograph, snapshot, view_of
from attnviz.render.engine.vector import svg_of
from attnviz.render.job import Job, Record, View
from attnviz.render.orders import BATCH, SAVED_AS, Order, Orders
from attnviz.stage.animations import Morph
from attnviz.stage.scene import BeatScene


class Recorder:
    def __init__(self, job: Job, orders: Orders) -> None:
        self.record = Record()
        self.wants_faults = bool(job.media)  # a mere plan needs only the times
        self.is_filming = job.is_filmed
        self.wants_caption = "reel" in job.media  # on the stage throughout, not only on slides
        self.is_opening = True  # until the chapter's first picture is known
        self.job, self._orders = job, orders
        self._events: list[Shot | Cue | Noise | Line] = []
        self._faults: list[str] = []
        self._shown: View | None = None  # what the next frame can build on
        self._area: Area | None = None  # around all that the beat's figure has covered
        self._moves = False

    def begin(self, beat: str) -> None:
        """All beats are recorded alike."""

    def note(self, event: Shot | Cue | Noise | Line) -> None:
        self._events.append(event)

    def cue(self, scene: Scene, phrase: str) -> None:
        """Note the cue, with a keyframe of the picture that stays while it is waited for."""
        keyframe = self._keyframe(scene, view_of(scene)) if self._is_video else None
        self.note(Cue(phrase, keyframe))

    @property
    def _is_video(self) -> bool:
        return self.is_filming and self.job.stock == "video"

    def open(self, scene: Scene, view: View | None) -> None:
        self.is_opening = False
        self.record.opening = self._shown = view
        if self.is_filming and not view:
            self.record.opening_segment = self._keyframe(scene, view)

    def open_before(self, scene: Scene, morph: Morph | None) -> None:
        """When a move is played, the scene already holds what it ends on."""
        if morph and self.is_opening and (view := view_of(scene)):
            olds = [mark for change in morph.changes if not change.copy for mark in change.old]
            if all(map(_is_flat, olds)):
                self.open(scene, view._replace(picture=sorted(olds, key=lambda mark: mark.layer)))

    def move(self, scene: Scene, changes: list[Change], frames: int) -> bool:
        """Take a move without its being played, if its marks tell the whole of it."""
        if self.is_opening:
            return False
        if "audit" in self.job.media:
            self._faults += crossings(tracks(changes))
        if not self.is_filming:
            self.note(Shot(frames))
            return True
        view = view_of(scene)
        if not (view and all(_is_flat(mark) for change in changes for mark in change.old)):
            return False
        self._film(Move(self._before(view), changes, frames), view)
        return True

    def hold(self, scene: Scene, frames: int) -> None:
        view = view_of(scene) if self.is_filming else None
        shots, fps = [Shot(frames)], self.job.quality.fps
        is_shown = view and self._shown and _same(view, self._shown)
        if self.is_filming and (not is_shown or frames > BETWEEN_KEYFRAMES * fps):
            self._cover(view, moves=bool(self._events) and not is_shown)
            shots, self._shown = still(self._keyframe(scene, view), frames, fps), view
        for shot in shots:
            self.note(shot)

    def watch(self, scene: Scene, moments: Iterator[int]) -> int:
        """Take whatever the scene shows at each moment. Returns how many frames that made."""
        if not self.is_filming:
            self.note(Shot(frames := sum(moments)))
            return frames
        done = len(self._events)
        views = (self._filmable(scene, view_of(scene)) for _ in moments)
        for background, run in groupby(views, lambda view: view and view.background):
            (self._flip if background else partial(self._shoot, scene))(run)
        return sum(event.frames for event in self._events[done:] if isinstance(event, Shot))

    def play_unseen(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        """Bring the scene to where these animations end, and record nothing."""
        animations = scene.compile_animations(*args, **kwargs)
        scene.add_mobjects_from_animations(animations)
        for animation in animations:
            animation._setup_scene(scene)
            animation.begin()
        for animation in animations:
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)

    def settle(self, scene: BeatScene, beat: Beat) -> None:
        view = view_of(scene)
        if self.is_opening:
            self.open(scene, view)
        rest = self._keyframe(scene, view) if self.is_filming else None
        area: Area | None = FRAME
        if self.job.brief.bare:
            area = extent((view or snapshot(scene, bare=True)).picture)
        beat = replace(beat, faults=[*beat.faults, *dict.fromkeys(self._faults)], area=area)
        self._cover(view, moves=False)
        self.record.takes.append(Take(beat, self._events, rest, (), self._area, self._moves))
        images = [medium for medium in self.job.media if medium in ("png", "svg", "poster")]
        with scene.caption_shown():
            self.record.stills.append({it: self._still(scene, it, area) for it in images if area})
        self.record.closing = view
        # Each beat starts on a keyframe, so that it can stand alone.
        self._events, self._faults, self._shown = [], [], None
        self._area, self._moves = None, False

    def _cover(self, seen: View | Move | Flipbook | None, *, moves: bool) -> None:
        """Note for the decks what the figure covers. A frame that is not marks covers it all."""
        if "poster" in self.job.media:
            marks = seen.picture if isinstance(seen, View) else seen.marks() if seen else None
            self._area = FRAME if marks is None else around([self._area, figure_extent(marks)])
            self._moves |= moves

    def _filmable(self, scene: Scene, view: View | None) -> View | None:
        """A reel holds nothing but marks."""
        if view or self.job.stock == "video":
            return view
        return snapshot(scene, bare=self.job.brief.bare)

    def _before(self, view: View) -> Picture | None:
        shown = self._shown
        return shown.picture if shown and shown.background == view.background else None

    def _film(self, drawing: Move | Flipbook, last: View) -> None:
        order = Order(drawing, last.background, self.job.stock)
        self.note(Shot(drawing.frames, self._orders.place(order)))
        self._cover(drawing, moves=drawing.moves)
        self._shown = last

    def _flip(self, views: Iterator[View | None]) -> None:
        """A figure that is drawn afresh for each frame is mostly as it was, and is kept once."""
        known: dict[tuple[bytes, str], Mark] = {}
        pages: list[Picture] = []
        for view in filter(None, views):
            if len(pages) == BATCH:
                self._film(Flipbook(self._before(view), pages), view._replace(picture=pages[-1]))
                known, pages = {}, []
            pages.append([known.setdefault((mark.look, mark.text), mark) for mark in view.picture])
        self._film(Flipbook(self._before(view), pages), view._replace(picture=pages[-1]))

    def _shoot(self, scene: Scene, moments: Iterator[object]) -> None:
        footage = Footage(self.job.quality)
        for _ in moments:
            footage.add(photograph(scene))
        self.note(Shot(len(footage.segment.frames), self._keep(footage)))
        self._cover(None, moves=True)
        self._shown = None

    def _keyframe(self, scene: Scene, view: View | None) -> str:
        if view := self._filmable(scene, view):
            drawing = Flipbook(None, [view.picture])
            return self._orders.place(Order(drawing, view.background, self.job.stock))
        footage = Footage(self.job.quality)
        footage.add(photograph(scene))
        return self._keep(footage)

    def _keep(self, footage: Footage) -> str:
        return self._orders.shelve(pickle.dumps(footage.segment))

    def _still(self, scene: Scene, medium: Medium, area: Area) -> str:
        view = view_of(scene)
        if medium == "poster":  # it is opaque, and is cropped later, to fit its clip
            area = FRAME
        elif self.job.brief.bare:
            view = (view or snapshot(scene, bare=True))._replace(background=CLEAR)
        svg = partial(svg_of, scene, area, bare=self.job.brief.bare)
        if not view:
            data = svg() if medium == "svg" else SAVED_AS[medium](photograph(scene))
            return self._orders.shelve(data)
        order = Order(Flipbook(None, [view.picture]), view.background, medium, area)
        if medium == "svg":
            return self._orders.fill(order, svg, svg_of.__module__)
        return self._orders.place(order)


def _is_flat(mark: Mark) -> bool:
    return len(mark.fill) == len(mark.stroke) == 1


def _same(one: View, other: View) -> bool:
    looks = ([mark.look for mark in view.picture] for view in (one, other))
    return one.background == other.background and next(looks) == next(looks)
