"""[parts.NAME] and the entries of `scenes`, as they are written in a lesson file."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from attnviz.errors import InputError
from attnviz.lesson.file.fields import Text, validated
from attnviz.lesson.file.schema import LessonFile

PARTS = "parts"
# The keys from the top of a lesson that a part may give too. It may also give any section.
KEYS_OF_A_PART = ("title", "scenes", "base", "drop", "seed", "decimals", "script", "say")


class PartSection(BaseModel, extra="allow"):
    """The keys that only a part has, or that mean something else in a part.

    Every other key is merged over the lesson's, and is checked when that has been done.
    """

    title: Text | None = None
    scenes: list[Text] | None = None
    base: Text | None = None
    drop: list[Text] = Field(default_factory=list)


class ScenesEntry(NamedTuple):
    """One entry of `scenes`, split into what it names and which beats it asks for."""

    target: str  # a name, or file.py:Class
    beats: str | None  # "row" or "pieces..word", or None for the whole chapter

    @classmethod
    def of(cls, text: str) -> "ScenesEntry":
        text = text.strip()
        if found := re.fullmatch(r"(.+\.py:[^.:]*|[^.:/\\]+(?!\.py$))\.([^:]*)", text):
            return cls(found[1], found[2])
        return cls(text, None)


def read_parts(tables: Any) -> dict[str, PartSection]:
    """Check the form of every part, whether or not the lesson plays it."""
    if not isinstance(tables, dict):
        raise InputError("parts: needs a table for each part, as in [parts.NAME].")
    return {name: _read_part(name, table) for name, table in tables.items()}


def _read_part(name: str, table: Any) -> PartSection:
    key = f"{PARTS}.{name}"
    if not re.fullmatch(r"[\w-]{1,40}", name):  # it becomes part of a file's name
        raise InputError(f"parts: “{name}” needs a name of up to 40 letters, digits, _ and -.")
    if not isinstance(table, dict):
        raise InputError(f"{key}: needs to be a table, as in [{key}].")
    if PARTS in table:
        raise InputError(f"{key}.parts: a part cannot have parts of its own.")
    for other in table:
        if other in LessonFile.model_fields and other not in KEYS_OF_A_PART:
            raise InputError(
                f"{key}: “{other}” holds for the whole lesson, so it belongs outside the part."
            )
    part = validated(PartSection, table, key)
    if part.scenes == [] or (part.scenes is None and part.base is None):
        raise InputError(
            f'{key}: plays nothing. Give it chapters, as in scenes = ["scores"], or a `base`.'
        )
    return part


def changes_of(part: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a part's table that change its numbers or its wording."""
    return {key: value for key, value in part.items() if key not in PartSection.model_fields}


def chapter_entries(tables: Iterable[Mapping[str, Any]], *, unplaced: bool = False) -> list[str]:
    """The entries of `scenes`, with each part replaced by its own entries.

    The tables are a lesson's and then its bases', and have not been validated. With `unplaced`,
    the parts that `scenes` does not name count too. A part with a `base` is left out, since its
    entries belong to that other lesson.
    """
    scenes: Any = None
    parts: dict[str, dict[str, Any]] = {}
    for table in tables:
        scenes = scenes or table.get("scenes")
        for name, part in given.items() if isinstance(given := table.get(PARTS), dict) else ():
            if isinstance(part, dict):
                parts[name] = part | parts.get(name, {})
    inner = {name: [] if "base" in it else _texts(it.get("scenes")) for name, it in parts.items()}
    entries = [*_texts(scenes), *(parts if unplaced else ())]
    return [each for entry in entries for each in inner.get(entry.strip(), [entry])]


def _texts(entries: Any) -> list[str]:
    return [each for each in entries if isinstance(each, str)] if type(entries) is list else []
