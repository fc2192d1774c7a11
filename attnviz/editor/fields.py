"""The fields of a [section], worked out from its schema."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeGuard, Union, get_args, get_origin

import tomlkit
from pydantic import BaseModel, PlainValidator
from pydantic.fields import FieldInfo

from attnviz.editor.keys import Key, dotted, get, portable
from attnviz.editor.media import PICTURES
from attnviz.lesson.file.fields import Choices
from attnviz.lesson.load import Loaded
from attnviz.lesson.resolve.bases import is_builtin

Shown = dict[str, Any]  # a field as the page gets it: `kind` names its widget in web/fields.js
_TABLES = (list[float], list[list[float]], dict[str, list[float]])
_FILE_NAME = re.compile(r".*\.[a-z]{3}(:.*)?", re.IGNORECASE)
_HINTS = dict.fromkeys(("d_model", "d_k", "d_v", "d_ff"), "as the tables have it") | {
    "alt": "what the image shows",
    "audio": "a recording's file",
    "decimals": "each chapter's own",
    "formula": "LaTeX",
    "ids": "{ cat = 12 }",
    "image": "a PNG, JPEG or SVG file",
    "language": "en",
    "logo": "a PNG, JPEG or SVG file",
    "short": "what other chapters call it",
}  # for a field that is empty
# The tables whose rows and columns the page can add and remove, with what those stand for.
RESIZABLE: dict[Key, tuple[str, str]] = {
    ("example", "query"): ("", "column"),
    ("example", "keys"): ("key", "column"),
    ("example", "values"): ("key", "column of the values"),
}


@dataclass(frozen=True)
class Form:
    """Describes the keys of a loaded lesson as the fields that the page shows."""

    loaded: Loaded
    folder: Path = field(default_factory=Path)

    def field(self, key: Key, kind: str, value: Any, **more: Any) -> Shown:
        """Describe one field. It is `own` if the file itself has the key, which ↺ can remove."""
        own = get(self.loaded.origins.tables[0], key) is not None
        about = {"id": dotted(key), "key": key, "label": key[-1], "own": own}
        shown = about | {"kind": kind, "value": value, "hint": _HINTS.get(str(key[-1]), "")}
        if kind in ("text", "lines") and not own and (names := _builtin_files(value)):
            shown |= {"value": type(value)(), "hint": f"built in: {', '.join(names)}"}
        return shown | more

    def written(self, key: Key) -> Any:
        return portable(get(self.loaded.table, key), self.folder)

    def fields(self, schema: type[BaseModel], under: Key) -> Iterator[Shown]:
        for name, info in schema.model_fields.items():
            yield from self.of(info, (*under, name))

    def of(self, info: FieldInfo, key: Key) -> Iterator[Shown]:
        kind, checks = _unwrapped(info.rebuild_annotation())
        written, resolved = self.written(key), numbers_at(self.loaded, key)
        default = None if info.is_required() else info.get_default(call_default_factory=True)
        value = next((it for it in (written, resolved, default) if it is not None), None)
        inner = get_args(kind)[0] if get_origin(kind) is list else None
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            for place in range(count := len(resolved or written or ())):
                owner = f" of {str(key[-1]).removesuffix('s')} {place + 1}" * (count > 1)
                fields = self.fields(inner, (*key, place))
                yield from (each | {"label": each["label"] + owner} for each in fields)
        elif kind in _TABLES and resolved:
            yield self._grid(key, written, resolved)
        elif choices := _choices(kind, checks):
            yield self.field(key, "choice", value, choices=choices)
        elif key[-1] in ("image", "logo"):
            yield self.field(key, "picture", written or "", accept=",".join(PICTURES))
        elif kind is bool:
            yield self.field(key, "flag", bool(value))
        elif key[-1] == "follow" and (tokens := self._tokens(key)):
            yield self.field(key, "word", resolved, choices=tokens)
        elif kind is str or (
            kind == list[str] and any(type(it) is PlainValidator for it in checks)
        ):
            yield self.field(key, "text", _line(default if written is None else written))
        elif inner in (str, list[str], str | int):
            yield self.field(key, "lines", [*map(_line, written or ())])
        else:
            yield self.typed(key) | ({"hint": _toml(default)} if default else {})

    def typed(self, key: Key) -> Shown:
        return self.field(key, "typed", _toml(self.written(key)))

    def _tokens(self, key: Key) -> Any:
        return numbers_at(self.loaded, (*key[:-1], "tokens"))

    def _grid(self, key: Key, written: Any, resolved: Any) -> Shown:
        words = list(resolved) if isinstance(resolved, dict) else []
        rows = list(resolved.values()) if words else resolved
        if words and isinstance(written, dict | None):
            drawn = [row != (written or {}).get(word) for word, row in resolved.items()]
        else:
            is_given = isinstance(written, str) or bool(words) or written == resolved
            drawn = [not is_given and any(rows)] * len(rows)  # a bias that is left out is zero
        rows = rows if isinstance(rows[0], list) else [rows]
        file = written if isinstance(written, str) and not is_table_text(written) else ""
        mark = self.loaded.lesson.conventions.decimal_mark
        cells = [[cell.replace(".", mark) for cell in row] for row in _aligned(rows)]
        about = {"words": words, "drawn": drawn[: len(rows)], "sizes": RESIZABLE.get(key, ())}
        return self.field(key, "grid", cells, file=file, **about)


def is_table_text(written: Any) -> TypeGuard[str]:
    """Whether a value is a table written as text, and not the name of a file that holds one."""
    return isinstance(written, str) and not _FILE_NAME.fullmatch(written.strip())


def numbers_at(loaded: Loaded, key: Key) -> Any:
    """The value that a key has once the loader has filled the gaps, or None if it has none."""
    if len(key) < 2:
        return None
    found = list(_attributes(loaded.lesson.sections.get(str(key[0])), str(key[1])))
    if found and all(isinstance(each, dict) for each in found):  # each sentence has its own words
        found = [{word: row for each in found for word, row in each.items()}]
    return get(next(iter(found), None), key[2:])


def _attributes(holder: Any, name: str) -> Iterator[Any]:
    if isinstance(holder, list):
        for each in filter(is_dataclass, holder):
            yield from _attributes(each, name)
    elif is_dataclass(holder):
        parts = vars(holder)
        if name in parts:
            yield parts[name]
        else:
            yield from (it for each in parts.values() for it in _attributes(each, name))


def _unwrapped(annotation: Any) -> tuple[Any, list[Any]]:
    """Split an annotation into its type, without `| None`, and its validators."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        kind, checks = _unwrapped(parts[0])
        return kind, [*checks, *parts[1:]]
    if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        return _unwrapped(next(part for part in parts if part is not NoneType))
    if origin in (list, dict):
        return origin[tuple(_unwrapped(part)[0] for part in parts)], []
    return annotation, []


def _choices(kind: Any, checks: list[Any]) -> list[str]:
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    functions = (getattr(check, "func", None) for check in checks)
    return [name for each in functions if isinstance(each, Choices) for name in each.known]


def _aligned(rows: list[list[float]]) -> list[list[str]]:
    """Print the numbers with the same count of decimals, unless that would leave out a digit."""
    for style in (".0f", ".1f", ".2f", ".3f"):
        if all(float(format(entry, style)) == entry for row in rows for entry in row):
            return [[format(entry, style) for entry in row] for row in rows]
    return [[str(entry).removesuffix(".0") for entry in row] for row in rows]


def _builtin_files(value: Any) -> list[str]:
    """The names of these files if all are built in, since their paths would only be confusing."""
    paths = [Path(it) for it in (value if isinstance(value, list) else [value]) if it]
    return [path.name for path in paths] if all(map(is_builtin, paths)) else []


def _line(value: Any) -> str:
    return " ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def _toml(value: Any) -> str:
    if value is None:
        return ""
    (holder := tomlkit.array()).append(value)  # in which a table is written inline
    return holder.as_string()[1:-1]
