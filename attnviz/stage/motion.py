"""Motion from a before and an after. A step changes the stage, and the difference is animated.

So a beat's settled frame never depends on its animation having been played.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from manim import Animation, Group, Mobject, Scene, VMobject, partial_bezier_points

from attnviz.core import Array
from attnviz.stage.box import Box, Drawable, leaves
from attnviz.stage.text import Glyphs

HANDOVER = 0.35  # the part of a step in which the old fades out before the new fades in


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

    def towards(self, other: "Pose", t: float) -> "Pose":
        return Pose(
            self.points + (other.points - self.points) * t,
            self.fill + (other.fill - self.fill) * t,
            self.stroke + (other.stroke - self.stroke) * t,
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
    shown: float | None = None

    def seek(self, alpha: float) -> None:
        t = ease((alpha - self.begins) / (self.ends - self.begins))
        if t != self.shown:
            self.shown = t
            pose = self.end if t == 1 else self.start.towards(self.end, t)
            if self.traced and t < 1:
                pose = pose._replace(points=partial_bezier_points(pose.points, 0, t))
            (pose.faded() if t == 0 and self.waits_unseen else pose).apply(self.leaf)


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


class Widget(Protocol):
    @property
    def parts(self) -> Mapping[Hashable, Drawable]: ...


class Entrance(NamedTuple):
    start: Pose
    turn: int
    travels: bool
    traced: bool = False


class Step:
    """Changes to the stage that happen together. What is moved or recoloured meanwhile glides."""

    def __init__(self, scene: Scene, furniture: Drawable = None) -> None:
        self._scene = scene
        self._furniture = furniture
        self._before = {leaf: Pose.of(leaf) for leaf in _vectors(scene.mobjects)}
        self._entering: dict[VMobject, Entrance] = {}
        self._leaving: dict[VMobject, Pose | None] = {}  # to where it travels, if it does
        self._replaced: list[VMobject] = []
        self._turn = 0

    def show(self, *things: Drawable) -> None:
        """Fade in whatever is not on the stage already."""
        for leaf in _vectors(things):
            self._leaving.pop(leaf, None)
            if leaf not in self._before:
                self._entering.setdefault(leaf, Entrance(Pose.of(leaf).faded(), self._turn, False))

    def hide(self, *things: Drawable) -> None:
        for leaf in _vectors(things):
            if leaf in self._before:
                self._leaving.setdefault(leaf, None)

    def clear(self) -> None:
        """Fade out all but the header and caption. What is shown afterwards stays."""
        furniture = set(_vectors([self._furniture]))
        self.hide([leaf for leaf in self._before if leaf not in furniture])

    def grow(self, thing: Drawable, origin: Array, *, axes: tuple[int, int] = (1, 1)) -> None:
        """Grow out of a point: in both directions, or in those that `axes` marks."""
        for leaf in _vectors([thing]):
            pose = Pose.of(leaf)
            points = pose.points + (origin - pose.points) * (*axes, 0)
            self._entering[leaf] = Entrance(pose._replace(points=points), self._turn, True)

    def draw(self, arcs: Drawable) -> None:
        """Trace curves from their start to their end."""
        for leaf in _vectors([arcs]):
            self._entering[leaf] = Entrance(Pose.of(leaf), self._turn, True, traced=True)

    def fly(self, source: Drawable, target: Drawable) -> None:
        """A copy of the source travels and becomes the target."""
        sources, targets = _vectors([source]), _vectors([target])
        if not (sources and targets):
            return self.show(target)
        if _alike(sources, targets):
            starts = [self._before.get(leaf) or Pose.of(leaf) for leaf in sources]
        else:
            starts = _laid_over(targets, Box.around(sources))
        for leaf, start in zip(targets, starts, strict=True):
            self._entering[leaf] = Entrance(start, self._turn, True)
        return None

    def move(self, source: Drawable, target: Drawable) -> None:
        """The source itself travels and becomes the target."""
        sources, targets = _vectors([source]), _vectors([target])
        self.fly(sources, targets)
        if _alike(sources, targets):
            self._replaced += sources
        elif targets:
            self.merge(sources, targets)
        else:
            self.hide(sources)

    def merge(self, source: Drawable, target: Drawable) -> None:
        """The source travels to the target and fades into it."""
        if sources := [leaf for leaf in _vectors([source]) if leaf in self._before]:
            self._leaving.update(zip(sources, _laid_over(sources, Box.around(target)), strict=True))

    def carry(self, old: Widget, new: Widget) -> None:
        """Move a widget to a new layout, part by part. A part not yet shown stays unshown."""
        for key, part in new.parts.items():
            if key not in old.parts:
                self.show(part)
            elif any(leaf in self._before for leaf in _vectors([old.parts[key]])):
                self.move(old.parts[key], part)
        self.hide([part for key, part in old.parts.items() if key not in new.parts])

    def then(self) -> None:
        """What enters after this starts a little later than what came before."""
        self._turn += 1

    def animation(self, seconds: float) -> Morph:
        if self._replaced:
            self._scene.remove(*self._replaced)
        if self._entering:
            self._scene.add(*self._entering)
        gone = {*self._replaced, *self._entering}
        leaving = {leaf: Pose.of(leaf) for leaf in self._leaving if leaf not in gone}
        tracks = []
        for leaf, before in self._before.items():
            if leaf in leaving:
                destination = self._leaving[leaf]
                ends = 1.0 if destination else HANDOVER
                tracks.append(Track(leaf, before, destination or before.faded(), ends=ends))
            elif leaf not in gone and not before.equals(after := Pose.of(leaf)):
                tracks.append(Track(leaf, before, after))
        return Morph(tracks + self._entrances(after_exits=bool(leaving)), leaving, seconds)

    def _entrances(self, *, after_exits: bool) -> list[Track]:
        turns = sorted({entrance.turn for entrance in self._entering.values()})
        length = max(0.35, 1 / (1 + 0.6 * max(0, len(turns) - 1)))
        tracks = []
        for leaf, (start, turn, travels, traced) in self._entering.items():
            begins = (1 - length) * turns.index(turn) / max(1, len(turns) - 1)
            ends = begins + length
            if not travels and (after_exits or self._replaced):
                wait = 0.6 if self._replaced else HANDOVER  # until the place is free
                begins, ends = (wait + (1 - wait) * moment for moment in (begins, ends))
            unseen = begins > 0 and not self._replaced
            tracks.append(Track(leaf, start, Pose.of(leaf), begins, min(ends, 1.0), unseen, traced))
        return tracks


def _vectors(things: Drawable) -> list[VMobject]:
    return [leaf for leaf in leaves(things) if isinstance(leaf, VMobject)]


def _alike(sources: list[VMobject], targets: list[VMobject]) -> bool:
    """Whether one can glide into the other point by point, which different words cannot."""

    def kinds(group: list[VMobject]) -> list[tuple[int, str]]:
        return [
            (len(leaf.points), leaf.span.text if isinstance(leaf, Glyphs) else "") for leaf in group
        ]

    return kinds(sources) == kinds(targets)


def _laid_over(group: list[VMobject], box: Box) -> list[Pose]:
    """The group, unseen, at another's place."""
    shift = box.centre - Box.around(group).centre
    return [Pose.of(leaf).faded()._replace(points=leaf.points + shift) for leaf in group]
