"""The two Manim animations behind all motion: one plays a move, and one sweeps a value."""

from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np
from manim import Animation, Group, Mobject, Scene, VMobject

from attnviz.film import motion
from attnviz.film.changes import Change
from attnviz.film.tracks import Track, ease
from attnviz.stage.box import Drawable, leaves
from attnviz.stage.shapes import Uncoloured


class _WithoutCopies(Animation):
    """An animation that keeps its own state, and so skips the deep copies that Manim makes."""

    def __init__(self, mobject: Mobject, seconds: float) -> None:
        super().__init__(mobject, run_time=seconds)

    def begin(self) -> None:
        pass

    def update_mobjects(self, dt: float) -> None:
        pass

    def finish(self) -> None:
        self.interpolate(1)


class Morph(_WithoutCopies):
    """Plays a move with Manim's own camera. attnviz's renderer mostly just records its `changes`.

    The scene already holds the mobjects that the move ends on. They are hidden while it plays, and
    a stand-in is drawn for each mark on its way.
    """

    def __init__(self, changes: list[Change], ends_on: list[VMobject], seconds: float) -> None:
        self._group = Group()
        super().__init__(self._group, seconds)
        self.changes = changes
        self._ends_on = ends_on
        self._points: list[np.ndarray] = []

    @cached_property
    def _stand_ins(self) -> dict[Track, VMobject]:
        model = Uncoloured()
        return {track: copy(model) for track in motion.tracks(self.changes)}

    def begin(self) -> None:
        self._group.submobjects = list(self._stand_ins.values())
        self._points = [leaf.points for leaf in self._ends_on]
        for leaf in self._ends_on:
            leaf.points = leaf.points[:0]
        self.interpolate(0)

    def interpolate(self, alpha: float) -> None:
        for track, leaf in self._stand_ins.items():
            mark = track.at(alpha)
            leaf.points = track.end.points[:0] if mark is None else mark.points
            if mark is not None:
                leaf.fill_rgbas, leaf.stroke_rgbas = mark.fill, mark.stroke
                leaf.stroke_width, leaf.z_index = mark.width, mark.layer
                leaf.joint_type = type(leaf.joint_type)(mark.joint)
                leaf.cap_style = type(leaf.cap_style)(mark.cap)

    def clean_up_from_scene(self, scene: Scene) -> None:
        scene.remove(self._group)
        for leaf, points in zip(self._ends_on, self._points, strict=True):
            leaf.points = points


class Sweep(_WithoutCopies):
    """Draws a figure afresh on every frame, for a value that runs from one number to another."""

    def __init__(
        self, draw: Callable[[float], Drawable], start: float, stop: float, seconds: float
    ) -> None:
        self.figure = Group()
        super().__init__(self.figure, seconds)
        self.draw = draw
        self.span = start, stop

    def interpolate(self, alpha: float) -> None:
        value = float(np.interp(ease(min(1.0, alpha)), (0, 1), self.span))
        self.figure.submobjects = list(leaves(self.draw(value)))
