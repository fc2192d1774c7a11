"""[example]: one query against a few keys, small enough to work by hand."""

from typing import Annotated, Any

from pydantic import model_validator

from attnviz.builtin import DEFAULT_LESSON, read_config
from attnviz.core import Head
from attnviz.lesson.file.fields import Vector, matrix
from attnviz.lesson.model import Example
from attnviz.lesson.resolve.section import LessonSection, Resolving
from attnviz.lesson.resolve.shapes import Size, check_matrix, vote
from attnviz.lesson.trace import trace_example

MAX_KEYS = 8
TABLES = ("query", "keys", "values")
ExampleRows = Annotated[list[Vector], matrix(MAX_KEYS)]


class ExampleSection(LessonSection):
    query: Vector
    keys: ExampleRows
    values: ExampleRows
    scale: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _whole(cls, table: Any) -> Any:
        if isinstance(table, dict) and set(table) == {"scale"}:
            return read_config(f"lessons/{DEFAULT_LESSON}")["example"] | table
        if isinstance(table, dict) and set(table) - {"scale"} < set(TABLES):
            missing = " and ".join(key for key in TABLES if key not in table)
            raise ValueError(f"lacks {missing}. Give query, keys and values, or no [example].")
        return table

    def resolve(self, lesson: Resolving) -> Example:
        count = Size(len(self.keys), "example.keys")
        d_k = Size(len(self.query), "example.query", self.query)
        d_v = vote(None, "", (Size(len(row), "example.values", row) for row in self.values), 1)
        check_matrix("example.keys", self.keys, count, d_k, "keys × d_k")
        check_matrix("example.values", self.values, count, d_v, "keys × d_v")
        scale = lesson.scale if self.scale is None else self.scale
        return Example(self.query, self.keys, self.values, scale)

    @staticmethod
    def trace(resolved: Example) -> Head:
        return trace_example(resolved)


SECTION = ExampleSection
