"""A lesson's conventions for writing numbers and text, such as its decimal mark.

Code reads them with `conventions()`, which gives those of the enclosing `in_force` block.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    decimals: int | None = None  # None leaves it to each chapter
    language: str = "en"  # a BCP 47 tag
    decimal_mark: str = "."
    right_to_left: bool = False
    unscaled: bool = False  # the scores are not divided by √d_k
    by: str = "by"  # between the sizes in a shape, since × means a product

    @property
    def separator(self) -> str:
        """The mark between the numbers of a vector."""
        return "; " if self.decimal_mark == "," else ", "

    @property
    def typst_language(self) -> dict[str, str | None]:
        """The language and region, as arguments for Typst's `text` function."""
        language, *rest = self.language.split("-")
        return {"lang": language, "region": next((it for it in rest if len(it) == 2), None)}

    @contextmanager
    def in_force(self) -> Iterator[None]:
        before = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(before)


_USUAL = Conventions()
_CURRENT = ContextVar("conventions", default=_USUAL)


def conventions() -> Conventions:
    return _CURRENT.get()
