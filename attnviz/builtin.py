"""What ships in config/: lessons, chapters, themes and the script."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from attnviz.errors import InputError

CONFIG = Path(str(files("attnviz.config")))
DEFAULT_LESSON = "attention"
BLOCK_LESSON = "transformer"
GPT_LESSON = "gpt"
TITLE_SLIDE = "title"  # the chapter that `author`, `course` or `logo` puts first
# What the first release had. A file that names neither `scenes` nor `base` plays these chapters,
# and an own scene cannot take the table of one of these sections.
RELEASED_CHAPTERS = (
    *("hook", "vectors", "qkv", "scores", "scaling", "softmax", "mixing"),
    *("mask", "contexts", "sharpness", "heads", "order", "pronoun", "recap"),
)
RELEASED_SECTIONS = ("walkthrough", "example", "contexts", "pronoun")


def read_config(name: str) -> dict[str, Any]:
    path = CONFIG / f"{name}.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:  # a slip in editing it must not end --watch
        raise InputError(f"{path}: not valid TOML: {error}.") from error


def builtin_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted((CONFIG / "lessons").glob("*.toml"))}


@dataclass(frozen=True)
class Chapter:
    """Enough to list a chapter and key its cache without importing it."""

    name: str
    scene: str  # module:Class, or for a lecturer's own scene just the class
    reads: list[str]  # sections and keys of the lesson; the scene is handed these and no others
    file: str | None = None  # where a lecturer's own scene is
    wording: dict[str, Any] = field(default_factory=dict)  # an own scene's or slide's default
    roles: dict[str, dict[str, str]] = field(default_factory=dict)  # its colours, dark and light
    # The sections that only some of its beats show. The other beats show the first that it reads.
    shows: dict[str, list[str]] = field(default_factory=dict)
    # The sections that it only looks back on, each with the beat that showed it.
    recalls: dict[str, str] = field(default_factory=dict)

    @property
    def is_own(self) -> bool:
        """A lecturer's scene or slide."""
        return bool(self.file or self.wording)


def sections_read(route: Iterable[Chapter]) -> set[str]:
    """What these chapters read. An own scene does not count: it gets all, and may use none."""
    return {name for chapter in route if not chapter.file for name in chapter.reads}


def sections_in_play(route: Iterable[Chapter]) -> set[str]:
    """Those that are reported on. The released ones are, unless only later lectures play."""
    read = sections_read(route)
    is_apart = read & {"block", "cross", "gpt"} and read.isdisjoint(RELEASED_SECTIONS)
    return read if is_apart else read | {*RELEASED_SECTIONS}


@cache
def chapters() -> dict[str, Chapter]:
    return {name: Chapter(name, **entry) for name, entry in read_config("chapters").items()}


@cache
def themes() -> dict[str, dict[str, str]]:
    """Each theme's colours, by role."""
    return read_config("themes")
