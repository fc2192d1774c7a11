"""How a lesson writes its numbers and its text. They hold for whatever is made while `in_force`."""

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
        """Between the numbers of a vector."""
        return "; " if self.decimal_mark == "," else ", "

    @property
    def typst_language(self) -> dict[str, str | None]:
        """As arguments of Typst's `text`."""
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
