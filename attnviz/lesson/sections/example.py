"""[example]: one query against a few keys, small enough to work by hand."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_validator

from attnviz.builtin import DEFAULT_LESSON, read_config
from attnviz.core import Head
from attnviz.errors import InputError
from attnviz.lesson.computed.attention import trace_example, trace_passage
from attnviz.lesson.file.fields import Token, Vector, matrix
from attnviz.lesson.model import Example, Passage
from attnviz.lesson.resolve.section import LessonSection, Resolving
from attnviz.lesson.resolve.shapes import StatedSize, check_matrix, vote

MAX_KEYS = 8
TABLES = ("query", "keys", "values")
NAMES = ("asker", "words", "axes")
ExampleRows = Annotated[list[Vector], matrix(MAX_KEYS)]


class ExampleSection(LessonSection):
    query: Vector
    keys: ExampleRows
    values: ExampleRows
    scale: bool | None = None
    asker: Token = ""
    words: list[Token] = Field(default_factory=list)
    axes: list[Token] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _whole(cls, table: Any) -> Any:
        """A table that gives no numbers has the built-in ones."""
        if not isinstance(table, dict):
            return table
        keys = set(table) - {"scale", *NAMES}
        if table and not keys:
            return cls.inheritable(_builtin(), table) | table
        if keys < set(TABLES):
            missing = " and ".join(key for key in TABLES if key not in table)
            raise ValueError(f"lacks {missing}. Give query, keys and values, or no [example].")
        return table

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """Names would be false of other numbers, and the names of axes false of other words."""
        changed = {key for key in table if table[key] != base.get(key)}
        stale = NAMES if changed & set(TABLES) else ["axes"] if "words" in changed else []
        return {key: base[key] for key in base if key not in stale}

    def resolve(self, lesson: Resolving) -> Example:
        if not (walkthrough := lesson.earlier["walkthrough"]).projections:
            return _example_from(walkthrough)
        count = StatedSize(len(self.keys), "example.keys")
        d_k = StatedSize(len(self.query), "example.query", self.query)
        d_v = vote(
            None, "", (StatedSize(len(row), "example.values", row) for row in self.values), 1
        )
        check_matrix("example.keys", self.keys, count, d_k, "keys × d_k")
        check_matrix("example.values", self.values, count, d_v, "keys × d_v")
        scale = lesson.scale if self.scale is None else self.scale
        example = Example(self.query, self.keys, self.values, scale, **self._names(lesson))
        _check_names(example)
        return example

    def _names(self, lesson: Resolving) -> dict[str, Any]:
        """The names that apply. Numbers from --set shed the built-in names, as a file's do.

        So does a sentence for [purpose] that lacks the built-in words, which nobody has then met.
        """
        given = {key: it for key, it in self if lesson.origins.is_given(lesson.name, key)}
        is_met = {*self.words} <= {*lesson.earlier["purpose"].tokens}
        if not (is_met or given.keys() & {*NAMES}):
            return {}
        names = self.inheritable(_builtin(), given) | given
        return {key: getattr(self, key) for key in NAMES if key in names}

    @staticmethod
    def trace(resolved: Example) -> Head:
        return trace_example(resolved)


SECTION = ExampleSection


def _example_from(passage: Passage) -> Example:
    """The followed word against just two others: those that it scores highest and lowest.

    With no projections a word has only one vector, so [example]'s three tables would mislead.
    """
    run = trace_passage(passage)
    scores = run.head.masked[run.follow]
    ranked = [int(word) for word in np.argsort(-scores, kind="stable") if np.isfinite(scores[word])]
    others = [word for word in ranked if word != run.follow]
    seen = [others[0], others[-1]] if len(others) > 1 else ranked
    rows, words = run.x[seen].tolist(), [run.tokens[word] for word in seen]
    asker = run.tokens[run.follow]
    return Example(
        run.x[run.follow].tolist(), rows, rows, passage.scale, asker, words, passage.axes
    )


def _builtin() -> dict[str, Any]:
    return dict(read_config(f"lessons/{DEFAULT_LESSON}")["example"])


def _check_names(example: Example) -> None:
    if bool(example.asker) != bool(example.words):
        missing = "words" if example.asker else "asker"
        raise InputError(f"example: lacks {missing}. Give both asker and words, or neither.")
    for key, names, count, thing in (
        ("words", example.words, len(example.keys), "key"),
        ("axes", example.axes, len(example.query), "number of the query"),
    ):
        if names and len(names) != count:
            raise InputError(
                f"example.{key}: needs a name for each {thing}, which makes {count}, "
                f"and has {len(names)}."
            )
        if len(set(names)) < len(names):
            raise InputError(f"example.{key}: has the same name twice.")
