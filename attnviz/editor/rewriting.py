"""Changes the values in a TOML text, and keeps its comments, order and layout."""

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
from attnviz.lesson.file.source import QUOTED
from attnviz.lesson.resolve.bases import Table

LONGEST_LINE = 88
_COMMENT_IN_TEXT = re.compile(r"(?<!\S)# .*")  # in a table that is given as text
Line = tuple[str, str]  # its code and its comment. A multi-line string counts as one line


def rewritten(text: str, table: Table) -> str:
    """The text, changed so that it holds this table.

    tomlkit cannot put a [table] under a dotted key, so the result is read back to check it. If it
    is wrong, the new tables are written inline instead.
    """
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
    """Whether a table has a header or braces. One that is only implied vanishes when empty."""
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
    elif isinstance(new, str) and isinstance(old, str) and "\n" in old:
        holder[key] = _in_same_quotes(holder[key].as_string(), old, new)
    else:
        holder[key] = _item(new, is_inline=True)


def _in_same_quotes(written: str, old: str, new: str) -> Any:
    """Change a string of several lines within its own quotes, if it needs no new escapes there."""
    with suppress(TOMLKitError):
        if (item := tomlkit.value(written.replace(old, new, 1))).unwrap() == new:
            return item
    return _item(new, is_inline=True)


def _update_list(holder: Any, old: list[Any], new: list[Any], is_inline: bool) -> None:
    """Update a list in place. Names are matched by value, and anything else by position."""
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
            item = _item(value, not isinstance(holder, AoT))
            if place == 0 and len(holder) and "\n" not in holder.as_string():
                holder.insert(1, holder[0])  # at the front, tomlkit leaves out the comma's space
                holder[0] = item
            else:
                holder.insert(place, item)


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
    if isinstance(value, str) and value.endswith("\n"):  # a table as text
        escaped = tomlkit.string(value, multiline=True).as_string()
        return tomlkit.value(f'"""\n{escaped[3:]}')
    is_literal = isinstance(value, str) and "\\" in value and value.isprintable()
    return tomlkit.string(value, literal=True) if is_literal and "'" not in value else value


def _has_header(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _tidied(old: str, new: str) -> str:
    """Put back the comments that tomlkit dropped, and move new keys up beside the old ones."""
    before, after = _lines(old), _lines(new)
    lost = Counter(note for _, note in before) - Counter(note for _, note in after)
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    added = [n for kind, *_, first, last in steps if kind != "equal" for n in range(first, last)]
    rescued: dict[int, list[Line]] = {}
    for kind, start, stop, first, _ in steps:
        for code, note in before[start:stop] if kind != "equal" else ():
            indent = code[: -len(code.lstrip()) or None]
            for inner in _COMMENT_IN_TEXT.findall(code) if "\n" in code else ():
                if inner not in new:
                    rescued.setdefault(first, []).append((indent, inner))
            if note and lost[note]:
                lost[note] -= 1
                moved = (n for n in added if _bare(after[n][0]) == _bare(code) != "")
                if (place := next(moved, None)) is not None and not after[place][1]:
                    after[place] = (f"{after[place][0]} ", note)
                else:
                    rescued.setdefault(first, []).append((indent, note))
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
    """Where a new key goes: at the first blank line after the last key."""
    last = max((n for n, (code, _) in enumerate(lines) if code.strip()), default=len(lines))
    return next((n for n in range(last, len(lines)) if not any(lines[n])), len(lines))


def _bare(code: str) -> str:
    return code.strip(" \t,")


def _lines(text: str) -> list[Line]:
    masked = QUOTED.sub(lambda it: ("#" if it[0][0] == "#" else '"') * len(it[0]), text)
    found = re.finditer(r"([^#\n]*)(#*)\n", masked.removesuffix("\n") + "\n")
    return [(text[slice(*it.span(1))], text[slice(*it.span(2))]) for it in found]
