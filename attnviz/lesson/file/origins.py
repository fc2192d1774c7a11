"""Where a value came from, once a lesson file is merged with its bases."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class Placed(str):
    """Text from another lesson file. As a path, it starts in that file's folder."""

    folder: Path


def placed(value: Any, folder: Path) -> Any:
    if isinstance(value, dict):
        return {key: placed(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [placed(each, folder) for each in value]
    if isinstance(value, str):
        value = Placed(value)
        value.folder = folder
    return value


@dataclass
class Files:
    """Finds the files that a lesson names, and lists them for --watch."""

    beside: Path = Path()
    named: list[Path] = field(default_factory=list)

    def find(self, text: str, part: str | None = None) -> Path:
        """The path that a value of the lesson is, or that a `part` of it is."""
        folder = text.folder if isinstance(text, Placed) else self.beside
        self.named.append(folder / str(text if part is None else part))
        return self.named[-1]


def absolute(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of links for whoever opens it to report."""
    return Path(os.path.realpath(path))


@dataclass(frozen=True)
class Origins:
    """A key is given by its parts, with lists counted from 1."""

    tables: Sequence[dict[str, Any]] = ()  # the lesson's own, then its base's, and so on
    settings: Sequence[Sequence[str]] = ()  # the keys of --set
    is_builtin: bool = False

    def age(self, *key: str) -> int:
        """How many bases back the value was given."""
        ages = (age for age, table in enumerate(self.tables) if _has(table, key))
        return 0 if self._is_set(key) else next(ages, 0)

    def is_written(self, *key: str) -> bool:
        """Whether the lecturer gave the value for this very lesson."""
        own = () if self.is_builtin else self.tables[:1]
        return self._is_set(key) or any(_has(table, key) for table in own)

    def _is_set(self, key: Sequence[str]) -> bool:
        return any(list(key[: len(each)]) == list(each[: len(key)]) for each in self.settings)


def _has(holder: Any, key: Sequence[str]) -> bool:
    for part in key:
        if isinstance(holder, list):
            holder = {str(number): each for number, each in enumerate(holder, 1)}
        if not isinstance(holder, dict) or part not in holder:
            return False
        holder = holder[part]
    return True
