"""A chapter of the lecture, on the q, k and v of a notebook."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from attnviz.builtin import builtin_lessons, chapters
from attnviz.core.arrays import Array, untracked
from attnviz.core.notebook_html import framed
from attnviz.errors import InputError, unknown
from attnviz.film.beat import Beat
from attnviz.lesson import Lesson, Overrides, load_lesson
from attnviz.lesson.file.fields import MAX_ENTRY, MAX_TOKENS, MAX_WIDTH, validated
from attnviz.lesson.model import Passage
from attnviz.lesson.sections.walkthrough import WalkthroughSection
from attnviz.lesson.words import locate
from attnviz.render import Options, render_slides, render_video
from attnviz.render.notebook_html import media_html
from attnviz.script.entries import beats_of

__all__ = ["Explanation", "explain"]

# The beats that need nothing but q, k and v. The rest show X, W_Q or numbers of their own.
BEATS = {
    "scores": ("question", "transpose", "cell", "row", "matrix", "formula"),
    "scaling": ("matrix", "ranking", "formula"),
    "softmax": ("row", "matrix", "formula"),
    "mixing": ("pieces", "word", "hull", "matrix"),
    "mask": ("cheat", "future", "zero", "mask", "add", "row", "quiz", "answer", "last", "lift"),
}


@dataclass(frozen=True)
class Explanation:
    """A notebook shows it as a video, or as slides."""

    beats: list[Beat] = field(repr=False)
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self.html


def explain(
    q: ArrayLike,
    k: ArrayLike,
    v: ArrayLike,
    chapter: str | Sequence[str] = "softmax",
    *,
    words: str | Sequence[str] | None = None,
    follow: str | int | None = None,
    causal: bool = False,
    scale: bool = True,
    decimals: int | None = None,
    theme: str = "dark",
    slides: bool = False,
    quality: str = "medium",
) -> Explanation:
    """Play one chapter or several on these arrays or tensors, which have a row for each token.

    `follow` is one of the `words`, or a position counted from 1; by default the last.
    """
    options = Options(quality=quality)
    passage = replace(_passage(q, k, v, words, follow), causal=bool(causal), scale=bool(scale))
    lesson = _lesson(passage, [chapter] if isinstance(chapter, str) else chapter, decimals, theme)
    with TemporaryDirectory() as folder, _without_main():
        result = (render_slides if slides else render_video)(lesson, folder, options)
        start = "slides/" if slides else "lesson.mp4"
        paths = [Path(folder, name) for name in result.files if name.startswith(start)]
        return Explanation(result.beats, framed(media_html(paths, result.beats)))


def _passage(
    q: ArrayLike,
    k: ArrayLike,
    v: ArrayLike,
    words: str | Sequence[str] | None,
    follow: str | int | None,
) -> Passage:
    """X is the identity, so that Q is exactly W_Q, and likewise K and V."""
    tables = {"w_q": _table("q", q), "w_k": _table("k", k), "w_v": _table("v", v)}
    (n, d_q), (keys, d_k), (values, _) = shapes = [table.shape for table in tables.values()]
    if not (n == keys == values and d_q == d_k):
        raise InputError(
            "q, k and v need a row for each token, as [n, d_k], [n, d_k] and [n, d_v], not "
            "{}, {} and {}. For other queries than the keys' own, see attnviz.attention.".format(
                *map(list, shapes)
            )
        )
    places = [f"t{place + 1}" for place in range(n)]
    tokens = places if words is None else _tokens(words, n)
    return Passage(
        tokens=tokens,
        follow=locate(n if follow is None else follow, tokens, "follow"),
        entries=places,
        embeddings=dict(zip(places, np.eye(n).tolist(), strict=True)),
        ids=[None] * n,
        heads=[{name: table.tolist() for name, table in tables.items()}],
        positions="none",
        causal=False,
        sharpness=1.0,
        drawn_words=[],
        drawn_matrices=[[]],
    )


def _table(name: str, given: ArrayLike) -> Array:
    try:
        table = untracked(given)
    except (RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{name} needs to be a table of real numbers: {error}") from error
    if table.ndim > 2:
        raise InputError(
            f"{name} is {list(table.shape)}, which is several tables. Choose one sentence and one "
            f"head, as in {name}[{', '.join('0' * (table.ndim - 2))}]."
        )
    if table.ndim < 2 or not (0 < len(table) <= MAX_TOKENS and 0 < table.shape[1] <= MAX_WIDTH):
        raise InputError(
            f"{name} is {list(table.shape)}. It needs a row for each of up to {MAX_TOKENS} tokens, "
            f"and up to {MAX_WIDTH} columns."
        )
    if len(strange := table[~(np.abs(table) <= MAX_ENTRY)]):
        raise InputError(f"{name} holds {strange[0]:g}. The limit is ±{MAX_ENTRY:,.0f}.")
    return table


def _tokens(words: str | Sequence[str], rows: int) -> list[str]:
    sentence = words if isinstance(words, str) else list(words)
    try:
        tokens = validated(WalkthroughSection, {"sentence": sentence}, "").sentence
    except InputError as error:
        raise InputError(f"words: {str(error).removeprefix('sentence: ')}") from error
    if len(tokens) != rows:
        raise InputError(f"words: there are {len(tokens)}, but q, k and v have {rows} rows.")
    return tokens


def _lesson(passage: Passage, names: Sequence[str], decimals: int | None, theme: str) -> Lesson:
    for name in names or [""]:
        if name not in BEATS:
            raise InputError(unknown("chapter on q, k and v", name, BEATS))
    drop = [
        f"{name}.{beat}"
        for name in names
        for beat in beats_of(chapters()[name], {})
        if beat not in BEATS[name]
    ]
    keys = {"scenes": list(names), "drop": drop, "walkthrough.scale": passage.scale}
    keys |= {} if decimals is None else {"decimals": decimals}
    settings = [f"{key}={json.dumps(value)}" for key, value in keys.items()]
    source = builtin_lessons()["seeded"]
    try:
        lesson = load_lesson(source, Overrides(settings=settings, theme=theme))
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{source}: ")) from error
    return replace(lesson, sections=lesson.sections | {"walkthrough": passage})


@contextmanager
def _without_main() -> Iterator[None]:
    """A spawned worker first runs the caller's script again, if it can find one."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
