"""Making a file's TOML say something else, with its comments, order and layout kept."""

import re
import tomllib
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from attnviz.errors import InputError
from attnviz.lesson.bases import Table
from attnviz.lesson.file.source import QUOTED

LONGEST_LINE = 88
Line = tuple[str, str]  # its code and its comment. A text of many lines is within one


def rewritten(text: str, table: Table) -> str:
    """The result is read back, as tomlkit cannot put a [table] under a dotted key."""
    for is_inline in (False, True):
        with suppress(TOMLKitError, ValueError):
            document = tomlkit.parse(text)
            _update_table(document, tomllib.loads(text), table, is_inline)
            new = _tidied(text, document.as_string())
            if tomllib.loads(new) == table:
                return new
    raise InputError("this cannot be written into the file as it is laid out. Change it there.")


def _update_table(holder: Any, old: Table, new: Table, is_inline: bool) -> None:
    is_inline = is_inline or isinstance(holder, InlineTable)
    for key, value in new.items():
        if value == {} != old.get(key, {}) and not _is_written(holder[key]):
            del holder[key]
            holder[key] = _item(value, is_inline)
        elif key in old:
            _update(holder, key, old[key], value, is_inline)
        else:
            holder[key] = _item(value, is_inline)
    for key in old.keys() - new.keys():
        del holder[key]


def _is_written(table: Any) -> bool:
    """One that is only implied, by [it.part] or it.key, would vanish once it was empty."""
    return isinstance(table, InlineTable) or (
        isinstance(table, tomlkit.items.Table) and not table.is_super_table()
    )


def _update(holder: Any, key: str | int, old: Any, new: Any, is_inline: bool) -> None:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        _update_table(holder[key], old, new, is_inline)
    elif isinstance(old, list) and isinstance(new, list) and old and new:
        _update_list(holder[key], old, new, is_inline)
    else:
        holder[key] = _item(new, is_inline=True)


def _update_list(holder: Any, old: list[Any], new: list[Any], is_inline: bool) -> None:
    """Names move about. Rows, numbers and heads stay in their places."""
    shared = min(len(old), len(new))
    steps = [("replace", 0, shared, 0, shared), ("replace", shared, len(old), shared, len(new))]
    if isinstance(new[0], str):
        steps = [*SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)]).get_opcodes()]
    for _, start, stop, first, last in reversed(steps):
        if stop - start == last - first:
            for place, value in enumerate(new[first:last], start):
                _update(holder, place, old[place], value, is_inline)
            continue
        for place in reversed(range(start, stop)):
            del holder[place]
        for place, value in enumerate(new[first:last], start):
            holder.insert(place, _item(value, not isinstance(holder, AoT)))


def _item(value: Any, is_inline: bool) -> Any:
    if isinstance(value, dict):
        is_super = bool(value) and all(map(_has_header, value.values()))
        table = tomlkit.inline_table() if is_inline else tomlkit.table(is_super)
        for key, each in value.items():
            table[key] = _item(each, is_inline)
        return table
    if isinstance(value, list):
        is_headed = _has_header(value) and not is_inline
        items: Any = tomlkit.aot() if is_headed else tomlkit.array()
        for each in value:
            items.append(_item(each, not is_headed))
        return items if is_headed else items.multiline(len(items.as_string()) > LONGEST_LINE)
    is_literal = isinstance(value, str) and "\\" in value and value.isprintable()
    return tomlkit.string(value, literal=True) if is_literal and "'" not in value else value


def _has_header(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _tidied(old: str, new: str) -> str:
    """tomlkit drops a comment with what it stands by, and adds a key under a table's comments."""
    before, after = _lines(old), _lines(new)
    lost = Counter(note for _, note in before) - Counter(note for _, note in after)
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    added = [n for kind, *_, first, last in steps if kind != "equal" for n in range(first, last)]
    rescued: dict[int, list[Line]] = {}
    for kind, start, stop, first, _ in steps:
        for code, note in before[start:stop] if kind != "equal" else ():
            if note and lost[note]:
                lost[note] -= 1
                moved = (n for n in added if _bare(after[n][0]) == _bare(code) != "")
                if (place := next(moved, None)) is not None and not after[place][1]:
                    after[place] = (f"{after[place][0]} ", note)
                else:
                    rescued.setdefault(first, []).append(
                        (code[: -len(code.lstrip()) or None], note)
                    )
    lines: list[Line] = []
    for number, line in enumerate([*after, ("", "")]):
        lines += rescued.get(number, ())
        is_new = number in added and not line[0].startswith(" ")
        if is_new and not any(line) and number + 1 not in added and lines and not lines[-1][0]:
            continue  # a gap that would part a header from the comment above it
        if is_new and line[0].startswith("[") and lines and any(lines[-1]):
            lines.append(("", ""))
        is_key = is_new and re.fullmatch(r"[^\[].* = .*[^\[]", line[0])
        lines.insert(_end_of_keys(lines) if is_key else len(lines), line)
    return "\n".join(code + note for code, note in lines).rstrip("\n") + "\n"


def _end_of_keys(lines: list[Line]) -> int:
    """Before the first blank line after the last key: what follows that is about something else."""
    last = max((n for n, (code, _) in enumerate(lines) if code.strip()), default=len(lines))
    return next((n for n in range(last, len(lines)) if not any(lines[n])), len(lines))


def _bare(code: str) -> str:
    return code.strip(" \t,")


def _lines(text: str) -> list[Line]:
    masked = QUOTED.sub(lambda it: ("#" if it[0][0] == "#" else '"') * len(it[0]), text)
    found = re.finditer(r"([^#\n]*)(#*)\n", masked.removesuffix("\n") + "\n")
    return [(text[slice(*it.span(1))], text[slice(*it.span(2))]) for it in found]
