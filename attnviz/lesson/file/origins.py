"""Where a value came from, once a lesson file is merged with its bases."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from attnviz.builtin import CONFIG
from attnviz.errors import InputError, reachable


class Placed(str):
    """Text that remembers which folder its lesson file is in, so that a path can start there."""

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


class Amended(dict[str, Any]):
    """Embeddings given word by word, over a table that the base gives as a file or as text."""

    def __init__(self, rows: dict[str, Any], under: str) -> None:
        super().__init__(rows)
        self.under = under


@dataclass
class Files:
    """Finds the files that a lesson names, and lists them for --watch."""

    beside: Path = Path()
    named: list[Path] = field(default_factory=list)

    def find(self, text: str, part: str | None = None) -> Path:
        """The path that a value of the lesson is, or that a `part` of it is."""
        folder = text.folder if isinstance(text, Placed) else self.beside
        return self.note(folder / str(text if part is None else part))

    def note(self, path: Path) -> Path:
        """Add a file to those that --watch follows. Call it before reading any file."""
        self.named.append(path)
        return path

    def existing(self, text: str, key: str) -> Path:
        path = absolute(reachable(self.find(text), key))
        if not path.is_file():
            raise InputError(f"{key}: there is no file {path}.")
        return path


def absolute(path: Path) -> Path:
    """Make a path absolute, following links.

    Unlike `Path.resolve`, this leaves a loop of links for whoever opens it to report.
    """
    return Path(os.path.realpath(path))


@dataclass(frozen=True)
class Origins:
    """Tells which file gave each value: the lesson's own, or one of its bases.

    A key is passed as its separate names, and places in lists are counted from 1.
    """

    tables: Sequence[dict[str, Any]] = ()  # the lesson's own, then its base's, and so on
    settings: Sequence[Sequence[str]] = ()  # the keys of --set
    is_builtin: bool = False
    bases: Sequence[Path] = ()  # the file of each table after the first
    holder: "Origins | None" = None  # for a part's table, the origins of the lesson that holds it
    likes: Mapping[str, str] = field(default_factory=dict)  # sections that start from others

    def age(self, *key: str) -> int:
        """How many bases back the value was given."""
        if key and key[0] in self.likes and not self.is_given(*key):
            key = (self.likes[key[0]], *key[1:])
        if self.holder and not _has(self.tables[0], key):
            return 1 + self.holder.age(*key)
        ages = (age for age, table in enumerate(self.tables) if _has(table, key))
        return 0 if self._is_set(key) else next(ages, 0)

    def is_written(self, *key: str) -> bool:
        """Whether the lecturer gave the value for this very lesson."""
        own = () if self.is_builtin else self.tables[:1]
        return self._is_set(key) or any(_has(table, key) for table in own)

    def is_given(self, *key: str) -> bool:
        """Whether the lecturer gave the value, here or in a base."""
        if self.holder:
            return self.is_written(*key) or self.holder.is_given(*key)
        older = zip(self.bases, self.tables[1:], strict=True)
        own = (table for path, table in older if not path.is_relative_to(CONFIG))
        return self.is_written(*key) or any(_has(table, key) for table in own)

    def blamed(self, message: str) -> str:
        """Put the name of a base in front of an error message, if that base gave the faulty key."""
        found = re.match(r"(?:(\S+): )?(?:unknown [\w ]+ “(.*?)”)?", message)
        assert found
        key = found[1].split(".") if found[1] else []
        is_stray = found[2] and any(_has(it, [*key, found[2]]) for it in self.tables)
        age = self.age(*key, found[2]) if is_stray else self.age(*key)
        is_ours = not age or self.bases[age - 1].is_relative_to(CONFIG)
        return message if is_ours else f"base: {self.bases[age - 1]}: {message}"

    def _is_set(self, key: Sequence[str]) -> bool:
        return any(list(key[: len(each)]) == list(each[: len(key)]) for each in self.settings)


def _has(holder: Any, key: Sequence[str]) -> bool:
    for before, part in zip(("", *key), key, strict=False):
        if before == "embeddings" and isinstance(holder, str | list):
            return True  # a file, or rows with no words, may hold any word
        if isinstance(holder, list):
            holder = {str(number): each for number, each in enumerate(holder, 1)}
        if not isinstance(holder, dict) or part not in holder:
            return False
        holder = holder[part]
    return True
