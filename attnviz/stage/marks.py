"""Converts Manim's mobjects into marks, the plain data that motion and caching work on."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from manim import Mobject, VMobject

from attnviz.core import Array
from attnviz.film.marks import FADE, Entrance, Mark, Picture
from attnviz.stage.box import Drawable, leaves

Thing = TypeVar("Thing", bound=Drawable)


def mark_of(leaf: VMobject) -> Mark:
    """Record how a mobject looks now. The same mark is returned until the mobject changes."""
    about = vars(leaf)
    drawn = (leaf.points, leaf.get_fill_rgbas(), leaf.get_stroke_rgbas())
    rest = (
        float(leaf.stroke_width),
        float(leaf.z_index),
        leaf.joint_type.value,
        leaf.cap_style.value,
        about.get("text", ""),
        about.get("key"),
        about.get("sources", ()),
        about.get("entrance", FADE),
        about.get("turn", 0),
        about.get("image", b""),
    )
    state = (*(array.tobytes() for array in drawn), rest, id(leaf))
    if about.get("_state") != state:
        points, fill, stroke = (np.array(array, dtype=float) for array in drawn)
        about["_state"], about["_mark"] = state, Mark(points, fill, stroke, *rest)
    return about["_mark"]  # type: ignore[no-any-return]


def tag(thing: Thing, **staging: Any) -> Thing:
    """Give all of a thing a `key`, `sources`, an `entrance` or a `turn`. See `Mark`."""
    for leaf in leaves(thing):
        vars(leaf).update(staging)
    return thing


def keyed(thing: Thing, *key: Hashable, made_from: Hashable = None) -> Thing:
    """Name a drawing, so that it travels to wherever that name is next shown.

    If the last picture had nothing of that name, it comes out of the thing whose key is
    `made_from`.
    """
    source = made_from if isinstance(made_from, tuple) else (made_from,)
    for part, leaf in enumerate(leaves(thing)):
        vars(leaf).update(key=(*key, part), sources=(((*source, part),), ((*source, 0),)))
    return thing


def growing(origin: Array) -> Entrance:
    return Entrance("grow", (float(origin[0]), float(origin[1])))


def outlined_leaves(*things: Drawable) -> list[VMobject]:
    """The pieces of these things that are outlines, which leaves out images."""
    return [leaf for leaf in dict.fromkeys(leaves(*things)) if isinstance(leaf, VMobject)]


def picture_of(mobjects: Iterable[Mobject]) -> Picture:
    """The marks of all the vector mobjects among these, from the lowest layer up."""
    return sorted(map(mark_of, outlined_leaves(mobjects)), key=lambda mark: mark.layer)


def is_plain(leaf: Mobject) -> bool:
    """Whether a mark can describe this mobject fully: it has no gradient, image or back stroke."""
    return (
        isinstance(leaf, VMobject)
        and len(leaf.get_fill_rgbas()) == len(leaf.get_stroke_rgbas()) == 1
        and not leaf.get_stroke_width(background=True)
        and not leaf.get_background_image()
    )
