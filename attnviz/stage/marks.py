"""Manim's mobjects as marks, which are plain data."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from manim import Mobject, VMobject

from attnviz.core import Array
from attnviz.film.marks import FADE, Entrance, Mark, Picture
from attnviz.stage.box import Drawable, leaves

Thing = TypeVar("Thing", bound=Drawable)


def mark_of(leaf: VMobject) -> Mark:
    """How it looks now. While nothing about it changes, this is the very same mark."""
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
    """Name a thing, so that it travels to wherever a thing of that name is next shown.

    If there was none, it comes out of the thing whose key is `made_from`.
    """
    source = made_from if isinstance(made_from, tuple) else (made_from,)
    for part, leaf in enumerate(leaves(thing)):
        vars(leaf).update(key=(*key, part), sources=(((*source, part),), ((*source, 0),)))
    return thing


def growing(origin: Array) -> Entrance:
    return Entrance("grow", (float(origin[0]), float(origin[1])))


def vectors(*things: Drawable) -> list[VMobject]:
    return [leaf for leaf in dict.fromkeys(leaves(*things)) if isinstance(leaf, VMobject)]


def picture_of(mobjects: Iterable[Mobject]) -> Picture:
    """All that is drawn as outlines."""
    return sorted(map(mark_of, vectors(mobjects)), key=lambda mark: mark.layer)


def is_plain(leaf: Mobject) -> bool:
    """Whether its mark says all there is to say of how it looks."""
    return (
        isinstance(leaf, VMobject)
        and len(leaf.get_fill_rgbas()) == len(leaf.get_stroke_rgbas()) == 1
        and not leaf.get_stroke_width(background=True)
        and not leaf.get_background_image()
    )
