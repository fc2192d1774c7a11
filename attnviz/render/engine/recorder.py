"""Records what a scene does, beat by beat, and queues whatever has to be drawn for it."""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count, groupby
from typing import Any

from manim import Scene

from attnviz.film.beat import FRAME, Area, Beat, Line
from attnviz.film.changes import Change
from attnviz.film.choices import Medium
from attnviz.film.drawings import Flipbook, Move
from attnviz.film.extent import around, extent, figure_extent
from attnviz.film.marks import Mark, Picture
from attnviz.film.motion import crossings, tracks
from attnviz.film.pixel_marks import CLEAR
from attnviz.film.timeline import BETWEEN_KEYFRAMES, Cue, FrameRun, RecordedBeat, TimedSound, still
from attnviz.render.draw_queue import BATCH, SAVED_AS, DrawQueue, DrawTask
from attnviz.render.encoder import CameraSegment
from attnviz.render.engine.camera import photograph, snapshot, view_of
from attnviz.render.engine.vector import svg_of
from attnviz.render.job import ChapterRecord, Job, View
from attnviz.stage.animations import Morph
from attnviz.stage.beat_words import BeatFacts
from attnviz.stage.box import CAPTION
from attnviz.stage.scene import BeatScene
from attnviz.store.cache import key_of


class Recorder:
    """Is told by the scene of its beats and cues, and by the renderer of its animations.

    A sweep runs the scene's code for every frame, which is slow. With a `figures_key`, which stands
    for all that the chapter's figures depend on, each sweep is recorded once and then recalled.
    """

    def __init__(self, job: Job, queue: DrawQueue, figures_key: str | None = None) -> None:
        self.record = ChapterRecord()
        self.facts: list[BeatFacts] = []  # for each recorded beat
        self.crowded: set[str] = set()  # beats whose figure may reach into the caption's place
        self.wants_faults = bool(job.media)  # a mere plan needs only the times
        self.is_keeping_motion = job.keeps_motion
        self.wants_caption = "shapes" in job.media  # on the stage throughout, not only on slides
        self.is_opening = True  # until the chapter's first picture is known
        self.job, self._queue = job, queue
        self._events: list[FrameRun | Cue | TimedSound | Line] = []
        self._faults: list[str] = []
        self._shown: View | None = None  # what the next frame can build on
        self._area: Area | None = None  # around all that the beat's figure has covered
        self._moves = False
        self._figures_key, self._sweeps = figures_key, count()

    def begin(self, beat: str) -> None:
        """Hear that a beat starts. This recorder treats all beats alike, so it does nothing."""

    def note(self, event: FrameRun | Cue | TimedSound | Line) -> None:
        self._events.append(event)

    def cue(self, scene: Scene, name: str, phrase: str) -> None:
        """Note the cue, with a keyframe of the picture that stays while it is waited for."""
        keyframe = self._keyframe(scene, view_of(scene)) if self._is_video else None
        self.note(Cue(phrase, keyframe, name))

    @property
    def _is_video(self) -> bool:
        return self.is_keeping_motion and self.job.motion_format == "video"

    def open(self, scene: Scene, view: View | None) -> None:
        """Note the chapter's first picture, to which the chapter before will lead."""
        self.is_opening = False
        self.record.opening = self._shown = view
        if self.is_keeping_motion and not view:
            self.record.opening_segment = self._keyframe(scene, view)

    def open_before(self, scene: Scene, morph: Morph | None) -> None:
        """If the chapter starts with this move, note the picture that the move starts from."""
        if morph and self.is_opening and (view := view_of(scene)):
            olds = [mark for change in morph.changes if not change.copy for mark in change.old]
            if all(map(_is_flat, olds)):
                self.open(scene, view._replace(picture=sorted(olds, key=lambda mark: mark.layer)))

    def move(self, scene: Scene, changes: list[Change], frames: int) -> bool:
        """Record a move as data.

        False means that marks cannot describe it, so it must be played.
        """
        if self.is_opening:
            return False
        if "audit" in self.job.media:
            self._faults += crossings(tracks(changes))
        if not self.is_keeping_motion:
            self.note(FrameRun(frames))
            return True
        view = view_of(scene)
        if not (view and all(_is_flat(mark) for change in changes for mark in change.old)):
            return False
        self._keep_motion(Move(self._before(view), changes, frames), view)
        return True

    def hold(self, scene: Scene, frames: int) -> None:
        """Record a wait, during which the scene stays as it is."""
        view = view_of(scene) if self.is_keeping_motion else None
        frame_runs, fps = [FrameRun(frames)], self.job.quality.fps
        is_shown = view and self._shown and _same(view, self._shown)
        if self.is_keeping_motion and (not is_shown or frames > BETWEEN_KEYFRAMES * fps):
            self._note_extent(view, moves=bool(self._events) and not is_shown)
            frame_runs, self._shown = still(self._keyframe(scene, view), frames, fps), view
        for frame_run in frame_runs:
            self.note(frame_run)

    def watch(self, scene: Scene, moments: Iterator[int]) -> int:
        """Record whatever the scene shows at each moment. Returns how many frames that made."""
        if not self.is_keeping_motion:
            self.note(FrameRun(frames := sum(moments)))
            return frames
        key = self._figures_key and key_of(self._figures_key, next(self._sweeps))
        if key and (recalled := self._queue.recall(key)):
            frame_runs, (self._area, self._moves, ends_in_marks) = recalled
            self._events += frame_runs
            self.is_keeping_motion = False  # so the moments go straight to the end
            frames, self.is_keeping_motion = sum(moments), True
            self._shown = view_of(scene) if ends_in_marks else None
            return frames
        done = len(self._events)
        views = (self._as_marks(scene, view_of(scene)) for _ in moments)
        for background, run in groupby(views, lambda view: view and view.background):
            (self._keep_pages if background else partial(self._keep_photographs, scene))(run)
        frame_runs = [event for event in self._events[done:] if isinstance(event, FrameRun)]
        if key:
            self._queue.remember(key, frame_runs, (self._area, self._moves, bool(self._shown)))
        return sum(frame_run.frames for frame_run in frame_runs)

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

    def settle(self, scene: BeatScene, beat: Beat, facts: BeatFacts) -> None:
        """Finish the beat: queue its last picture and its slides, and add it to the record."""
        view = view_of(scene)
        if self.is_opening:
            self.open(scene, view)
        rest = self._keyframe(scene, view) if self.is_keeping_motion else None
        area: Area | None = FRAME
        if self.job.brief.bare:
            area = extent((view or snapshot(scene, bare=True)).picture)
        beat = replace(beat, faults=[*beat.faults, *dict.fromkeys(self._faults)], area=area)
        self._note_extent(view, moves=False)
        self.record.recorded_beats.append(
            RecordedBeat(beat, self._events, rest, (), self._area, self._moves)
        )
        self.facts.append(facts)
        if not view or any(mark.box[1] < CAPTION.top for mark in view.picture):
            self.crowded.add(beat.name)
        images = [medium for medium in self.job.media if medium in ("png", "svg", "poster")]
        with scene.caption_shown():
            self.record.stills.append({it: self._still(scene, it, area) for it in images if area})
        self.record.closing = view
        # Each beat starts on a keyframe, so that it can stand alone.
        self._events, self._faults, self._shown = [], [], None
        self._area, self._moves = None, False

    def _note_extent(self, seen: View | Move | Flipbook | None, *, moves: bool) -> None:
        """Note for the decks what the figure covers. A frame that is not marks covers it all."""
        if "poster" in self.job.media:
            marks = seen.picture if isinstance(seen, View) else seen.marks() if seen else None
            self._area = FRAME if marks is None else around([self._area, figure_extent(marks)])
            self._moves |= moves

    def _as_marks(self, scene: Scene, view: View | None) -> View | None:
        """The view. If there is none and only marks can be kept, a photograph stands in for it."""
        if view or self.job.motion_format == "video":
            return view
        return snapshot(scene, bare=self.job.brief.bare)

    def _before(self, view: View) -> Picture | None:
        shown = self._shown
        return shown.picture if shown and shown.background == view.background else None

    def _keep_motion(self, drawing: Move | Flipbook, last: View) -> None:
        task = DrawTask(drawing, last.background, self.job.motion_format)
        self.note(FrameRun(drawing.frames, self._queue.add(task)))
        self._note_extent(drawing, moves=drawing.moves)
        self._shown = last

    def _keep_pages(self, views: Iterator[View | None]) -> None:
        """Record a picture for each frame. A mark that looks as it did before is kept only once."""
        known: dict[tuple[bytes, str], Mark] = {}
        pages: list[Picture] = []
        for view in filter(None, views):
            if len(pages) == BATCH:
                self._keep_motion(
                    Flipbook(self._before(view), pages), view._replace(picture=pages[-1])
                )
                known, pages = {}, []
            pages.append([known.setdefault((mark.look, mark.text), mark) for mark in view.picture])
        self._keep_motion(Flipbook(self._before(view), pages), view._replace(picture=pages[-1]))

    def _keep_photographs(self, scene: Scene, moments: Iterator[object]) -> None:
        """Record frames with Manim's own camera, where marks cannot describe them."""
        camera_segment = CameraSegment(self.job.quality)
        for _ in moments:
            camera_segment.add(photograph(scene))
        self.note(FrameRun(len(camera_segment.segment.frames), self._keep(camera_segment)))
        self._note_extent(None, moves=True)
        self._shown = None

    def _keyframe(self, scene: Scene, view: View | None) -> str:
        """Queue the scene's picture as a segment of one frame, and return its key."""
        if view := self._as_marks(scene, view):
            drawing = Flipbook(None, [view.picture])
            return self._queue.add(DrawTask(drawing, view.background, self.job.motion_format))
        camera_segment = CameraSegment(self.job.quality)
        camera_segment.add(photograph(scene))
        return self._keep(camera_segment)

    def _keep(self, camera_segment: CameraSegment) -> str:
        return self._queue.add_finished(pickle.dumps(camera_segment.segment))

    def _still(self, scene: Scene, medium: Medium, area: Area) -> str:
        view = view_of(scene)
        if medium == "poster":  # it is opaque, and is cropped later, to fit its clip
            area = FRAME
        elif self.job.brief.bare:
            view = (view or snapshot(scene, bare=True))._replace(background=CLEAR)
        svg = partial(svg_of, scene, area, bare=self.job.brief.bare)
        if not view:
            data = svg() if medium == "svg" else SAVED_AS[medium](photograph(scene))
            return self._queue.add_finished(data)
        task = DrawTask(Flipbook(None, [view.picture]), view.background, medium, area)
        if medium == "svg":
            return self._queue.add_now(task, svg, svg_of.__module__)
        return self._queue.add(task)


def _is_flat(mark: Mark) -> bool:
    return len(mark.fill) == len(mark.stroke) == 1


def _same(one: View, other: View) -> bool:
    looks = ([mark.look for mark in view.picture] for view in (one, other))
    return one.background == other.background and next(looks) == next(looks)
