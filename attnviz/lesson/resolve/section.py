"""The base class of a section's schema, and what a section is given when it is resolved."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from attnviz.core import draw_matrix
from attnviz.lesson.file.fields import Section
from attnviz.lesson.file.origins import Files, Origins
from attnviz.lesson.model import Rows
from attnviz.lesson.resolve.shapes import StatedSize, check_matrix


@dataclass(frozen=True)
class Resolving:
    """One section's view of the lesson that is being loaded."""

    name: str
    seed: int
    scenes: Sequence[str] = ()
    files: Files = field(default_factory=Files)  # `files.find(text)` is a path that it names
    origins: Origins = field(default_factory=Origins)
    scale: bool = True  # the walkthrough's, which holds where a section does not give its own
    earlier: Mapping[str, Any] = field(default_factory=dict, kw_only=True)  # sections, resolved
    drawn: list[str] = field(default_factory=list)  # tables, as the seed's notice names them
    given: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # anything else that the lecturer should know

    def matrix(self, key: str, rows: Rows | None, shape: tuple[int, int]) -> Rows:
        """The matrix that is given, held to its shape, or else one drawn from the seed."""
        fits = rows is not None and [len(row) for row in rows] == [shape[1]] * shape[0]
        if rows is None or (not fits and self.origins.age(self.name, key)):
            self.drawn.append(key.upper())
            drawn: Rows = draw_matrix(self.seed, self.name, key, shape).tolist()
            return drawn
        dotted = f"{self.name}.{key}"
        check_matrix(
            dotted,
            rows,
            StatedSize(shape[0], dotted),
            StatedSize(shape[1], dotted),
            "rows × columns",
        )
        self.given.append(key.upper())
        return [[float(entry) for entry in row] for row in rows]


class LessonSection(Section):
    """The schema of a built-in section."""

    subject: ClassVar[str | None] = None  # the key that is the built-in lesson's, if left out

    @abstractmethod
    def resolve(self, lesson: Resolving) -> Any:
        """Fill in what the section leaves out, and give the result as plain data.

        Plain data (dataclasses, lists, numbers, text), for the cache's key and the manifests.
        """

    @staticmethod
    def trace(resolved: Any) -> Any:
        """Compute what a scene gets. Slow work belongs here, as every command calls `resolve`."""
        return resolved

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """The keys of a base's table that still apply under this one. Neither is validated yet."""
        return base
