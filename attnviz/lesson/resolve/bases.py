"""Finds and reads a lesson's bases, and merges one table over another."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from attnviz.builtin import CONFIG, DEFAULT_LESSON, builtin_lessons
from attnviz.errors import InputError, reachable
from attnviz.lesson.file.fields import check_text
from attnviz.lesson.file.origins import Amended, Files, Placed, absolute, placed
from attnviz.lesson.file.schema import check_format
from attnviz.lesson.file.source import parse_lesson, read_lesson_file
from attnviz.lesson.sections import sections
from attnviz.script.entries import merge_changes

Table = dict[str, Any]
MAX_BASES = 8


def find_lesson(source: str | Path, beside: Path = Path()) -> Path:
    path = reachable(beside / source)
    if str(source) in builtin_lessons() and not path.is_file():
        return builtin_lessons()[str(source)]
    if not path.exists():
        raise InputError(
            f"there is no such file. The built-in lessons are: {', '.join(builtin_lessons())}."
        )
    return path


def is_builtin(path: Path) -> bool:
    return path.is_relative_to(CONFIG)


def read_lesson(path: Path, text: str | None = None) -> Table:
    """Read a lesson file. If `text` is given, it stands in for what the file holds."""
    table = read_lesson_file(path) if text is None else parse_lesson(text)
    check_format(table)
    return table


def read_bases(base: Any, of: Path, files: Files) -> Iterator[tuple[Path, Table]]:
    """The file and table of a lesson's base, then of the base's base, and so on."""
    seen, beside = [absolute(of)], base.folder if isinstance(base, Placed) else files.beside
    while base is not None:
        check_text("base", base)
        files.note(beside / base)
        try:
            path = find_lesson(base, beside)
            if absolute(path) in seen:
                raise InputError("a lesson cannot start from itself, even by way of another.")
            if len(seen) > MAX_BASES:
                raise InputError(f"the limit is {MAX_BASES} bases, one upon another.")
            table = read_lesson(path)
        except InputError as error:
            raise InputError(f"base: {base}: {error}") from error
        seen.append(absolute(path))
        base, beside = table.pop("base", None), path.parent
        yield path, placed(table, beside)


def merged(base: Table, table: Table) -> Table:
    """Lay a table over its base's.

    Tables merge key by key, and `heads` by position. Anything else is replaced.
    """
    base = dict(base)
    if isinstance(base.get("theme"), str):
        base["theme"] = {"base": base["theme"]}
    for name, schema in sections().items():
        if _both(dict, base.get(name), table.get(name)):
            base[name] = schema.inheritable(base[name], table[name])
    whole: Table = _merged(base, table)
    if _both(dict, base.get("script"), table.get("script")):
        whole["script"] = merge_changes(base["script"], table["script"])
    return whole


def with_walkthrough_over(table: Table, section: Any) -> Table:
    """Lay a walkthrough over the section that it is `like`, as a lesson is laid over its base."""
    changes = {key: it for key, it in table["walkthrough"].items() if key != "like"}
    return merged(table | {"walkthrough": section}, {"walkthrough": changes})


def _merged(old: Any, new: Any, key: str = "") -> Any:
    if key == "embeddings" and isinstance(new, dict) and isinstance(old, str | Amended):
        return Amended(new, old) if isinstance(old, str) else Amended(old | new, old.under)
    if _both(dict, old, new):
        return old | {name: _merged(old.get(name), each, name) for name, each in new.items()}
    if key == "heads" and _both(list, old, new) and all(type(head) is dict for head in old + new):
        return [(one or {}) | (other or {}) for one, other in zip_longest(old, new)]
    return new


def _both(kind: type, one: Any, other: Any) -> bool:
    return isinstance(one, kind) and isinstance(other, kind)


def defaults() -> Table:
    """The title, seed and sections that a file gets if it leaves them out.

    Each comes from the first built-in lesson that has it.
    """
    return deepcopy(_defaults())


@cache
def _defaults() -> Table:
    found: Table = {}
    for name in (DEFAULT_LESSON, *builtin_lessons()):
        path = builtin_lessons()[name]
        for key, value in placed(read_lesson(path), path.parent).items():
            if key in ("title", "seed", *sections()):
                found.setdefault(key, value)
    return found | {name: {} for name in sections() if name not in found}
