"""The two animations behind all motion: gliding between poses, and redrawing for a value."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from manim import Animation, Group, Mobject, Scene, VMobject, partial_bezier_points

from attnviz.core import Array
from attnviz.stage.box import Drawable, leaves
from attnviz.stage.palette import colour
from attnviz.stage.shapes import STROKE_PER_PX

HALO = 20 * STROKE_PER_PX


def ease(t: float) -> float:
    t = min(1.0, max(0.0, t))
    return t * t * t * (t * (6 * t - 15) + 10)


class Pose(NamedTuple):
    points: Array
    fill: Array
    stroke: Array
    width: float

    @classmethod
    def of(cls, leaf: VMobject) -> "Pose":
        fill, stroke = leaf.get_fill_rgbas(), leaf.get_stroke_rgbas()
        return cls(leaf.points.copy(), fill.copy(), stroke.copy(), leaf.stroke_width)

    def apply(self, leaf: VMobject) -> None:
        leaf.points, leaf.fill_rgbas, leaf.stroke_rgbas, leaf.stroke_width = self

    def faded(self) -> "Pose":
        return self._replace(fill=self.fill * (1, 1, 1, 0), stroke=self.stroke * (1, 1, 1, 0))

    def towards(self, other: "Pose", t: float, recoloured: float) -> "Pose":
        return Pose(
            self.points + (other.points - self.points) * t,
            self.fill + (other.fill - self.fill) * recoloured,
            self.stroke + (other.stroke - self.stroke) * recoloured,
            self.width + (other.width - self.width) * t,
        )

    def equals(self, other: "Pose") -> bool:
        return (
            self.fill.tobytes() == other.fill.tobytes()
            and self.points.tobytes() == other.points.tobytes()
            and self.stroke.tobytes() == other.stroke.tobytes()
            and self.width == other.width
        )


@dataclass
class Track:
    leaf: VMobject
    start: Pose
    end: Pose
    begins: float = 0.0
    ends: float = 1.0
    waits_unseen: bool = False  # a travelling copy is not there until it sets off
    traced: bool = False  # a curve is drawn along its length
    recolours: tuple[float, float] = (0.0, 1.0)  # the part of its way in which its colour changes
    lifted: bool = False  # on its way it has a halo, so that it can be read over other text
    shown: float | None = None

    def seek(self, alpha: float) -> None:
        t = ease((alpha - self.begins) / (self.ends - self.begins))
        if t != self.shown:
            self.shown = t
            recoloured = float(np.interp(t, self.recolours, (0, 1)))
            pose = self.end if t == 1 else self.start.towards(self.end, t, recoloured)
            if self.traced and t < 1:
                pose = pose._replace(points=partial_bezier_points(pose.points, 0, t))
            (pose.faded() if t == 0 and self.waits_unseen else pose).apply(self.leaf)
            if self.lifted:
                self._halo(min(1.0, 15 * t, 15 * (1 - t)))

    def _halo(self, strength: float) -> None:
        opacity = self.leaf.fill_rgbas[0, 3] * strength
        self.leaf.background_stroke_rgbas = np.array([[*colour("panel"), opacity]])
        self.leaf.background_stroke_width = HALO if opacity else 0


class Light(Animation):
    """An animation that keeps its own state, and so skips Manim's deep copies."""

    def __init__(self, mobject: Mobject, seconds: float) -> None:
        super().__init__(mobject, run_time=seconds, introducer=True)

    def _setup_scene(self, scene: Scene) -> None:
        """Whoever made it has already put its mobjects on the stage, in their order."""

    def begin(self) -> None:
        pass

    def update_mobjects(self, dt: float) -> None:
        pass

    def finish(self) -> None:
        self.interpolate(1)


class Morph(Light):
    def __init__(self, tracks: list[Track], leaving: dict[VMobject, Pose], seconds: float) -> None:
        moving = Group()
        moving.submobjects = [track.leaf for track in tracks]
        super().__init__(moving, seconds)
        self.tracks = tracks
        self.leaving = leaving

    def interpolate(self, alpha: float) -> None:
        for track in self.tracks:
            track.seek(alpha)

    def clean_up_from_scene(self, scene: Scene) -> None:
        if self.leaving:
            scene.remove(*self.leaving)
        for leaf, pose in self.leaving.items():
            pose.apply(leaf)


class Sweep(Light):
    """Draws a figure afresh on every frame, for a value that runs from one number to another."""

    def __init__(
        self, draw: Callable[[float], Drawable], start: float, stop: float, seconds: float
    ) -> None:
        self.figure = Group()
        super().__init__(self.figure, seconds)
        self.draw = draw
        self.span = start, stop

    def interpolate(self, alpha: float) -> None:
        value = float(np.interp(ease(alpha), (0, 1), self.span))
        self.figure.submobjects = list(leaves(self.draw(value)))
