"""Step: makes some changes to the stage, and animates the difference between before and after.

The changes take effect at once, so a beat's last frame is right even if no animation is played.
"""

from collections.abc import Mapping
from typing import Any

from manim import Animation, FadeIn, FadeOut, Mobject, Scene, VMobject

from attnviz.film.changes import Change, between
from attnviz.film.marks import Mark, Picture
from attnviz.stage.animations import Morph
from attnviz.stage.box import Drawable, leaves
from attnviz.stage.marks import mark_of, outlined_leaves


class InTurn(list[Any]):
    """Things that arrive one after another."""


class Step:
    """Changes to the stage that happen together. What is moved or recoloured meanwhile glides."""

    def __init__(self, scene: Scene, furniture: Drawable, drawn: Mapping[VMobject, Mark]) -> None:
        self._scene = scene
        self._furniture = furniture
        self._were = dict.fromkeys(leaves(scene.mobjects))
        self._before = {
            leaf: drawn.get(leaf) or mark_of(leaf) for leaf in outlined_leaves(self._were)
        }
        self._entering: dict[Mobject, int] = {}  # with their turns
        self._leaving: dict[Mobject, None] = {}
        self._journeys: list[tuple[tuple[Mark, ...], list[VMobject], bool]] = []
        self._turn = 0

    def show(self, *things: Drawable) -> None:
        """Bring on whatever is not on the stage already."""
        for thing in things:
            if isinstance(thing, Mobject):
                for leaf in leaves(thing):
                    self._leaving.pop(leaf, None)
                    if leaf not in self._were:
                        self._entering.setdefault(leaf, self._turn)
            elif isinstance(thing, InTurn):
                for each in thing:
                    self.show(each)
                    self.then()
            elif thing is not None:
                self.show(*thing)

    def hide(self, *things: Drawable) -> None:
        self._leaving |= {leaf: None for leaf in leaves(things) if leaf in self._were}

    def clear(self) -> None:
        """Take off all but the header and caption. What is shown afterwards stays."""
        furniture = set(leaves(self._furniture))
        self._leaving |= {leaf: None for leaf in self._were if leaf not in furniture}

    def fly(self, source: Drawable, target: Drawable) -> None:
        """A copy of the source travels and becomes the target."""
        self._travel(tuple(map(mark_of, outlined_leaves(source))), target, copy=True)

    def move(self, source: Drawable, target: Drawable) -> None:
        """The source itself travels and becomes the target."""
        self.hide(source)
        seen = tuple(self._before[leaf] for leaf in outlined_leaves(source) if leaf in self._before)
        self._travel(seen, target, copy=False)

    def then(self) -> None:
        """What enters after this starts a little later than what came before."""
        self._turn += 1

    def _travel(self, source: tuple[Mark, ...], target: Drawable, *, copy: bool) -> None:
        self.show(target)
        if source and (
            arriving := [leaf for leaf in outlined_leaves(target) if leaf in self._entering]
        ):
            self._journeys.append((source, arriving, copy))

    def finish(self, seconds: float, since: Picture | None = None) -> list[Animation]:
        """Put the stage as the step leaves it, and give the animations that lead there.

        They start from what the step found, or straight from an earlier picture.
        """
        self._scene.remove(*self._leaving)
        self._scene.add(*self._entering)
        after = {leaf: self._mark(leaf) for leaf in outlined_leaves(self._scene.mobjects)}
        # What an updater moves goes on moving, by itself.
        live = {
            leaf
            for top in self._scene.mobjects
            if top.get_family_updaters()
            for leaf in outlined_leaves(top)
            if leaf in self._before
        }
        after = {leaf: mark for leaf, mark in after.items() if leaf not in live}
        before = {leaf: mark for leaf, mark in self._before.items() if leaf not in live}
        known = [Change((before[leaf],), (after[leaf],)) for leaf in after if leaf in before]
        for source, target, copy in self._journeys:
            known.append(Change(source, tuple(after[leaf] for leaf in target), copy))
        start, known = ([*before.values()], known) if since is None else (since, [])
        changes = between(start, [*after.values()], known)
        fades = [
            fade(image, run_time=seconds)
            for fade, things in ((FadeOut, self._leaving), (FadeIn, self._entering))
            for image in things
            if not isinstance(image, VMobject)
        ]
        return [Morph(changes, list(after), seconds), *fades]

    def _mark(self, leaf: VMobject) -> Mark:
        mark, turn = mark_of(leaf), self._entering.get(leaf, 0)
        return mark.but(turn=turn) if turn else mark
