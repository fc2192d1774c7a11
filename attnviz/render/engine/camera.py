"""A camera that redraws only the tiles in which something has changed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import cairo
import numpy as np
from manim import Camera, Mobject, VMobject
from numpy.typing import NDArray

TILE = 60  # pixels; it divides every quality's height, and is even, as 4:2:0 colour needs
MITRE_LIMIT = 10  # Cairo's: a sharp corner reaches at most this many half widths out

Tiles = NDArray[np.bool_]


@dataclass
class _Drawn:
    """How a mobject looked when it was last drawn."""

    points: bytes
    style: tuple[Any, ...]
    tiles: tuple[slice, slice]
    path: cairo.Path | None = None


class TileCamera(Camera):
    """Each changed tile is repainted from the background up, so stacking order is kept."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._shape = (-(-self.pixel_height // TILE), -(-self.pixel_width // TILE))
        self._drawn: dict[VMobject, _Drawn] = {}
        self._view: tuple[Any, ...] | None = None

    def refresh(self, mobjects: Iterable[Mobject]) -> Tiles:
        """Bring the picture up to date. Returns, for each row of tiles, whether it changed."""
        members = self.get_mobjects_to_display(mobjects)
        vectors = vectors_only(members)
        if vectors is None:  # images and point clouds take no notice of a clip
            self._drawn, self._view = {}, None
            self.reset().capture_mobjects(members, include_submobjects=False)
            return np.ones(self._shape[0], dtype=bool)
        changed = self._changes(vectors)
        if changed.any():
            self._repaint(changed, [m for m in vectors if changed[self._drawn[m].tiles].any()])
        return np.asarray(changed.any(axis=1))

    def _changes(self, members: list[VMobject]) -> Tiles:
        view = (str(self.background_color), self.background_opacity, self.background_image)
        changed = np.full(self._shape, view != self._view)
        before, self._drawn, self._view = self._drawn, {}, view
        for member in members:
            points, style, old = member.points.tobytes(), _style(member), before.get(member)
            if old and old.points == points and old.style == style:
                self._drawn[member] = old
                continue
            path = old.path if old and old.points == points else None
            self._drawn[member] = new = _Drawn(points, style, self._tiles_of(member), path)
            changed[new.tiles] = True
        for member, last in before.items():
            if self._drawn.get(member) is not last:
                changed[last.tiles] = True
        old_order = (member for member in before if member in self._drawn)
        new_order = (member for member in self._drawn if member in before)
        for was, now in zip(old_order, new_order, strict=True):
            if was is not now:
                changed[self._drawn[now].tiles] = True
        return changed

    def _tiles_of(self, member: VMobject) -> tuple[slice, slice]:
        scale = self.pixel_width / self.frame_width
        stroke = max(member.get_stroke_width(), member.get_stroke_width(background=True))
        margin = 2 + stroke * self.cairo_line_width_multiple * scale * MITRE_LIMIT / 2
        points = self.transform_points_pre_display(member, member.points)
        x = (points[:, 0] - self.frame_center[0]) * scale + self.pixel_width / 2
        y = (self.frame_center[1] - points[:, 1]) * scale + self.pixel_height / 2
        rows, columns = (
            slice(
                max(0, int((at.min() - margin) // TILE)),
                max(0, int((at.max() + margin) // TILE) + 1),
            )
            for at in (y, x)
        )
        return rows, columns

    def _repaint(self, changed: Tiles, members: list[VMobject]) -> None:
        assert self.background is not None
        context = self.get_cairo_context(self.pixel_array)
        context.save()
        to_pixels = context.get_matrix()
        context.identity_matrix()
        context.new_path()
        edges = np.argwhere(np.diff(changed, prepend=False, append=False)) * TILE
        for top, left, _, right in edges.reshape(-1, 4).tolist():
            run = np.s_[top : top + TILE, left:right]
            self.pixel_array[run] = self.background[run]
            context.rectangle(left, top, right - left, TILE)
        context.clip()
        context.set_matrix(to_pixels)
        for member in members:
            self.display_vectorized(member, context)
        context.restore()

    def set_cairo_context_path(self, ctx: cairo.Context, vmobject: VMobject) -> Self:  # type: ignore[type-arg]
        drawn = self._drawn.get(vmobject)
        if drawn and drawn.path:
            ctx.new_path()
            ctx.append_path(drawn.path)
        else:
            super().set_cairo_context_path(ctx, vmobject)
            if drawn:
                drawn.path = ctx.copy_path()
        return self


def vectors_only(members: list[Mobject]) -> list[VMobject] | None:
    """The members, unless one of them is drawn as pixels."""
    vectors = [m for m in members if isinstance(m, VMobject) and not m.get_background_image()]
    return vectors if len(vectors) == len(members) else None


def _style(member: VMobject) -> tuple[Any, ...]:
    return (
        member.get_fill_rgbas().tobytes(),
        member.get_stroke_rgbas().tobytes(),
        member.get_stroke_rgbas(background=True).tobytes(),
        member.get_stroke_width(),
        member.get_stroke_width(background=True),
        member.joint_type,
        member.cap_style,
        np.asarray(member.sheen_direction).tobytes(),
    )
