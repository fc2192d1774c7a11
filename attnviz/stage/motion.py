"""Motion from a before and an after. A step changes the stage, and the difference is animated.

So a beat's settled frame never depends on its animation having been played.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, Protocol

from manim import Scene, VMobject

from attnviz.core import Array
from attnviz.stage.animations import Morph, Pose, Track
from attnviz.stage.box import Box, Drawable, leaves
from attnviz.stage.text.text import Glyphs

HANDOVER = 0.35  # the part of a step in which the old fades out before the new fades in
# Text that turns into other text does so half way, since two at once cannot be read.
THROUGHOUT, FIRST_HALF, SECOND_HALF = (0.0, 1.0), (0.0, 0.5), (0.5, 1.0)


class Widget(Protocol):
    @property
    def parts(self) -> Mapping[Hashable, Drawable]: ...


class Entrance(NamedTuple):
    start: Pose
    turn: int
    travels: bool
    traced: bool = False
    recolours: tuple[float, float] = THROUGHOUT
    lifted: bool = False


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
        self._travel(_vectors([source]), _vectors([target]), copy=True)

    def move(self, source: Drawable, target: Drawable) -> None:
        """The source itself travels and becomes the target."""
        sources, targets = _vectors([source]), _vectors([target])
        self._travel(sources, targets, copy=False)
        if _alike(sources, targets):
            self._replaced += sources
        elif targets and (seen := [leaf for leaf in sources if leaf in self._before]):
            self._leaving.update(zip(seen, _laid_over(seen, Box.around(targets)), strict=True))
        else:
            self.hide(sources)

    def _travel(self, sources: list[VMobject], targets: list[VMobject], *, copy: bool) -> None:
        if not (sources and targets):
            self.show(targets)
            return
        if alike := _alike(sources, targets):
            earlier = {} if copy else self._before
            starts = [earlier.get(leaf) or Pose.of(leaf) for leaf in sources]
        else:
            starts = _laid_over(targets, Box.around(sources))
        for leaf, start in zip(targets, starts, strict=True):
            self._entering[leaf] = Entrance(
                start,
                self._turn,
                travels=True,
                recolours=THROUGHOUT if alike else SECOND_HALF,
                lifted=copy and isinstance(leaf, Glyphs),
            )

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
        # What a copy is taken from lights up as the copy sets off, and not as it arrives.
        copying = any(entrance.lifted for entrance in self._entering.values())
        tracks = []
        for leaf, before in self._before.items():
            if leaf in leaving:
                destination = self._leaving[leaf]
                tracks.append(
                    Track(leaf, before, destination, recolours=FIRST_HALF)
                    if destination
                    else Track(leaf, before, before.faded(), ends=HANDOVER)
                )
            elif leaf not in gone and not before.equals(after := Pose.of(leaf)):
                tracks.append(Track(leaf, before, after, ends=HANDOVER if copying else 1.0))
        return Morph(tracks + self._entrances(after_exits=bool(leaving)), leaving, seconds)

    def _entrances(self, *, after_exits: bool) -> list[Track]:
        turns = sorted({entrance.turn for entrance in self._entering.values()})
        length = max(0.35, 1 / (1 + 0.6 * max(0, len(turns) - 1)))
        tracks = []
        for leaf, (start, turn, travels, traced, recolours, lifted) in self._entering.items():
            begins = (1 - length) * turns.index(turn) / max(1, len(turns) - 1)
            ends = begins + length
            if not travels and (after_exits or self._replaced):
                wait = 0.6 if self._replaced else HANDOVER  # until the place is free
                begins, ends = (wait + (1 - wait) * moment for moment in (begins, ends))
            unseen = begins > 0 and not self._replaced
            manner = unseen, traced, recolours, lifted
            tracks.append(Track(leaf, start, Pose.of(leaf), begins, min(ends, 1.0), *manner))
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
