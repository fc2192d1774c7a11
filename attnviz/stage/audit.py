"""Checking a settled frame: is everything legible, in its place, and the number it claims to be?"""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import combinations

import cairo
import numpy as np
from manim import Mobject, VMobject

from attnviz.core import Array
from attnviz.film.beat import Writing
from attnviz.film.marks import Mark
from attnviz.lesson.look.theme import LEAST_CONTRAST, LEAST_DIMMED_CONTRAST, contrast
from attnviz.notation.numbers import Number
from attnviz.stage.box import PX, SAFE, Box, leaves
from attnviz.stage.claims import false_claims
from attnviz.stage.marks import mark_of
from attnviz.stage.palette import colour
from attnviz.stage.text.text import Glyphs, WholeText
from attnviz.stage.text.typeset import undrawable

MIN_SIZE = 20  # pixels at 1080p
_SLACK = 1.5 * PX  # ink may overhang its box by a little


def writing_on(mobjects: Iterable[Mobject]) -> list[Writing]:
    return [
        Writing(source.string, _around(pieces).area, round(pieces[0].size / PX, 1))
        for source, pieces in _by_source(_visible(mobjects)).items()
    ]


def audit(mobjects: Iterable[Mobject]) -> list[str]:
    """One sentence for each fault, naming the text that has it."""
    visible = _visible(mobjects)
    boxes = {leaf: _around([leaf]) for leaf in visible}
    texts = _by_source(visible)
    fills = [
        leaf
        for leaf in visible
        if isinstance(leaf, VMobject)
        and not isinstance(leaf, Glyphs)
        and leaf.get_fill_rgbas()[0, 3]
    ]
    faults = [
        f"a figure ({type(leaf).__name__}) is outside the safe area"
        for leaf in visible
        if not isinstance(leaf, Glyphs) and not SAFE.holds(boxes[leaf])
    ]
    for source, pieces in texts.items():
        problems = [*_placement(source, _around(pieces)), *_missing_characters(source)]
        for piece in pieces:
            behind = [fill for fill in fills if boxes[fill].overlaps(boxes[piece])]
            problems += [*_drawing(piece), *_contrast(piece, boxes[piece], behind)]
        faults += [f"“{source.string}” {problem}" for problem in problems]
    faults += [*_collisions(texts, boxes), *false_claims(boxes)]
    return list(dict.fromkeys(faults))


def _around(group: Sequence[Mobject]) -> Box:
    """The box round some mobjects. It uses their marks' boxes, which are cached between beats."""
    if not isinstance(group[0], VMobject):
        return Box.around(group)
    left, bottom, right, top = zip(*(mark_of(leaf).box.tolist() for leaf in group), strict=True)  # type: ignore[arg-type]
    return Box(min(left), min(bottom), max(right), max(top))


def _visible(mobjects: Iterable[Mobject]) -> list[Mobject]:
    def seen(leaf: Mobject) -> bool:
        if not isinstance(leaf, VMobject):
            return True
        stroked = leaf.get_stroke_width() > 0 and leaf.get_stroke_rgbas()[0, 3] > 0
        return bool(stroked or leaf.get_fill_rgbas()[0, 3] > 0)

    return sorted(filter(seen, dict.fromkeys(leaves(mobjects))), key=lambda leaf: leaf.z_index)


def _by_source(visible: list[Mobject]) -> dict[WholeText, list[Glyphs]]:
    texts: dict[WholeText, list[Glyphs]] = {}
    for leaf in visible:
        if isinstance(leaf, Glyphs):
            texts.setdefault(leaf.source, []).append(leaf)
    return texts


def _placement(source: WholeText, box: Box) -> Iterator[str]:
    if not SAFE.holds(box):
        yield "is outside the safe area"
    if source.cell and not source.cell.inset(-2 * _SLACK).holds(box):
        yield "spills from its cell"


def _missing_characters(source: WholeText) -> Iterator[str]:
    return missing_characters(source.string if source.lacks_glyph else "")


def missing_characters(text: str) -> Iterator[str]:
    for character in undrawable("".join(it for it in text if not it.isascii())):
        name = unicodedata.name(character, "unnamed")
        yield (
            f"has “{character}” (U+{ord(character):04X}, {name}), which no installed font can "
            "draw. Install an outline font that has it, such as one of the Noto family"
        )


def _drawing(piece: Glyphs) -> Iterator[str]:
    size = piece.size
    if size / PX < MIN_SIZE - 0.01:
        yield f"is {size / PX:.0f} px high, under {MIN_SIZE}"
    if piece.span.value is None:
        return
    as_typeset = piece.points.shape == piece.outline.shape and (
        np.abs(piece.points - piece.points[0] - (piece.outline - piece.outline[0]) * size).max()
        <= PX / 10
    )
    if not (as_typeset and Number(piece.span.value, piece.span.text).is_rounded_value):
        yield f"is not drawn as its value, {piece.span.value:.6g}"


def _contrast(piece: Glyphs, box: Box, behind: list[VMobject]) -> Iterator[str]:
    needed = LEAST_DIMMED_CONTRAST if piece.dimmed else LEAST_CONTRAST
    spots = (box.left + box.width * share for share in (0.25, 0.5, 0.75))
    stacks = {tuple(fill for fill in behind if _covers(fill, x, box.y)) for x in spots}
    backdrops = (reduce(_over, stack, colour("background")) for stack in stacks)
    least = min(contrast(_over(backdrop, piece), backdrop) for backdrop in backdrops)
    if least < needed:
        yield f"has a contrast of {least:.2f}:1, under {needed:g}:1"


def _over(backdrop: Array, leaf: VMobject) -> Array:
    rgba = leaf.get_fill_rgbas()[0]
    return np.asarray(backdrop + (rgba[:3] - backdrop) * rgba[3])


def _covers(leaf: VMobject, x: float, y: float) -> bool:
    return bool(_path(mark_of(leaf)).in_fill(x / PX, y / PX))


@lru_cache(maxsize=16)
def _path(mark: Mark) -> "cairo.Context[cairo.ImageSurface]":
    context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    end = None
    for x0, y0, *rest in (mark.points[:, :2] / PX).reshape(-1, 8).tolist():
        if end is None or math.dist(end, (x0, y0)) > 1e-3:
            context.move_to(x0, y0)
        context.curve_to(*rest)
        end = rest[-2:]
    return context


def _collisions(texts: dict[WholeText, list[Glyphs]], boxes: dict[Mobject, Box]) -> Iterator[str]:
    wholes = {source: _around(pieces) for source, pieces in texts.items()}
    for one, other in combinations(texts, 2):
        if wholes[one].overlaps(wholes[other]) and any(
            boxes[a].overlaps(boxes[b]) for a in texts[one] for b in texts[other]
        ):
            yield f"“{one.string}” lies over “{other.string}”"
