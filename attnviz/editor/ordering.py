"""Changes to the running order: moving, adding, dropping, restoring and deleting.

The page names one row of its list, or one beat. The lists `scenes` and `drop` are then worked out
here, from the file as it is now.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile

import regex

from attnviz.builtin import Chapter, chapters
from attnviz.editor.changes import FieldChange
from attnviz.editor.fields import Form
from attnviz.editor.keys import get, portable
from attnviz.editor.outline import drop_entries, running_order
from attnviz.errors import InputError, unknown
from attnviz.lesson.file.parts import PARTS
from attnviz.lesson.model import Appearance
from attnviz.script.entries import SECTIONS

SHORT_WORDS, SHORT_LETTERS = 3, 24  # how much of a new slide's title makes its name


def move(form: Form, key: str, onto: str) -> list[FieldChange]:
    """Put a row in the place that another has now. A part's card takes its whole part along."""
    rows = [*running_order(form).values()]
    row, target = row_of(form, key), row_of(form, onto)
    is_down = rows.index(row) < rows.index(target)
    if row.is_card:
        if target.part == row.part:  # so that one step down passes the next part or chapter
            target = next((it for it in rows[rows.index(row) :] if it.part != row.part), row)
        if target.part == row.part:
            return []
        moving = [it for it in rows if it.part == row.part]
        rest = [it for it in rows if it.part != row.part]
        passed = [n for n, it in enumerate(rest) if it is target or it.part == target.part != ""]
        place = passed[-1] + 1 if is_down else passed[0]
        return _reordered(form, [*rest[:place], *moving, *rest[place:]])
    _check_is_ours(row)
    place = rows.index(target)
    rows.remove(row)
    if target.is_card and not is_down:  # it leaves the part upwards, for whatever is above
        part = rows[place - 1].part if place and rows[place - 1].entries else ""
    else:
        part = target.part
    rows.insert(place, replace(row, part=part))
    return _reordered(form, rows)


def add(form: Form, chapter: str, after: str) -> list[FieldChange]:
    """Add a chapter after a row, in the same part. After a part with a `base`, it is in none."""
    rows, before = [*running_order(form).values()], row_of(form, after)
    place, part = rows.index(before) + 1, before.part
    if _has_base(form, part):
        place, part = max(n for n, it in enumerate(rows, 1) if it.part == part), ""
    rows.insert(place, Appearance(Chapter(chapter, "", []), (), part, entries=(chapter,)))
    return _reordered(form, rows)


def add_part(form: Form, title: str, after: str) -> tuple[str, list[FieldChange]]:
    """Start a part after a row, and give its name. It takes the rows as far as the next card."""
    rows, before = [*running_order(form).values()], row_of(form, after)
    place = rows.index(before) + 1
    taken = [*takewhile(lambda it: it.part == before.part and not it.is_card, rows[place:])]
    if not taken or before.is_card:
        raise InputError(
            "A part starts between two chapters that are in the same part, or in none. "
            "Choose the chapter that it should follow."
        )
    _check_is_ours(before)
    name, _ = _name_from(title, form, "part")
    card = Appearance(Chapter(name, "", []), (), name, is_card=True)
    rows[place : place + len(taken)] = [card, *(replace(it, part=name) for it in taken)]
    # Both halves of a part that is split keep its numbers and its cuts.
    kept = dict(form.written((PARTS, before.part)) or {}) if before.part else {}
    kept = {key: value for key, value in kept.items() if key != "scenes"} | {"title": title}
    changes = [FieldChange(key=(PARTS, name, key), value=value) for key, value in kept.items()]
    return name, changes + _reordered(form, rows)


def add_slide(form: Form, title: str, after: str) -> tuple[str, list[FieldChange]]:
    """Add a slide of the lecturer's own, and give the name that was made from its title."""
    name, short = _name_from(title, form, "slide")
    changes = [FieldChange(key=("slides", name, "title"), value=title)]
    if short and short != name.replace("_", " "):  # or other chapters would call it by its name
        changes.append(FieldChange(key=("slides", name, "short"), value=short))
    return name, changes + add(form, name, after)


def _name_from(title: str, form: Form, otherwise: str) -> tuple[str, str]:
    """A name that nothing has yet, and the first words of the title that it is made from."""
    words = regex.findall(r"[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*", title)[:SHORT_WORDS]
    while len(words) > 1 and len(" ".join(words)) > SHORT_LETTERS:
        words.pop()
    short = " ".join(words)[:SHORT_LETTERS]
    stem = re.sub(r"[^\w-]", "", short.lower().replace(" ", "_")) or otherwise
    table = form.loaded.table
    taken = {*running_order(form), *chapters(), *SECTIONS}
    taken |= {*table.get("slides", {}), *table.get(PARTS, {})}
    return next(it for n in count(1) if (it := stem + f"_{n}" * (n > 1)) not in taken), short


def delete_slide(form: Form, key: str) -> list[FieldChange]:
    rows = running_order(form)
    name = rows[key].chapter.name if key in rows and rows[key].entries else ""
    if not get(form.loaded.origins.tables[0], ("slides", name)):
        raise InputError(f"This lesson file has no slide “{key}” to delete.")
    rest = [it for it in rows.values() if it.chapter != rows[key].chapter]
    changes = [
        *_reordered(form, rest),
        FieldChange(key=("slides", name)),
        FieldChange(key=("script", name)),
    ]
    return changes + _drop_only(form, _without_chapter(drop_entries(form), name))


def drop(form: Form, key: str, beats: Sequence[str]) -> list[FieldChange]:
    """Drop these beats, or with none, the whole row. A part's card takes its part along."""
    row = row_of(form, key)
    name, asked = row.chapter.name, {*row.beats, *row.dropped}
    others = [it for it in running_order(form).values() if it.chapter == row.chapter]
    if not beats and any({*it.beats, *it.dropped} - asked for it in others):
        beats = row.beats  # the chapter's other runs stay
    names = [f"{name}.{beat}" for beat in beats] or [name]
    return _drop_only(form, [*dict.fromkeys([*drop_entries(form), *names])])


def restore_beats(form: Form, key: str, beats: Sequence[str]) -> list[FieldChange]:
    names = [f"{row_of(form, key).chapter.name}.{beat}" for beat in beats]
    return _drop_only(form, [entry for entry in drop_entries(form) if entry not in names])


def restore_row(form: Form, key: str, *, with_beats: bool) -> list[FieldChange]:
    """Take the row's chapter and its part out of `drop`, and if asked, its beats too."""
    row = row_of(form, key)
    beats = [f"{row.chapter.name}.{beat}" for beat in (*row.beats, *row.dropped)]
    names = [row.chapter.name, row.part, *(beats if with_beats else ())]
    return _drop_only(form, [entry for entry in drop_entries(form) if entry not in names])


def restore_unlisted(form: Form, chapter: str) -> list[FieldChange]:
    """Take out of `drop` a chapter that is about to be added, in case a base drops it."""
    return _drop_only(form, _without_chapter(drop_entries(form), chapter))


def row_of(form: Form, key: str) -> Appearance:
    rows = running_order(form)
    if key not in rows:
        raise InputError(f"scenes: {unknown('scene', key, rows)}")
    return rows[key]


def _reordered(form: Form, rows: Sequence[Appearance]) -> list[FieldChange]:
    """Write each `scenes`, of the lesson or of a part, that differs when the rows are these."""
    old, new = _lists([*running_order(form).values()]), _lists(rows)
    changes = []
    for part, entries in new.items():
        if entries != old.get(part):
            if _has_base(form, part):
                raise _not_ours(part)
            key = (PARTS, part, "scenes") if part else ("scenes",)
            changes.append(FieldChange(key=key, value=portable(entries, form.folder)))
    return changes


def _lists(rows: Sequence[Appearance]) -> dict[str, list[str]]:
    """The `scenes` of each part, and under "" those of the lesson."""
    lists: dict[str, list[str]] = {"": []}
    for row in rows:
        if row.is_card:
            lists[""].append(row.part)
        lists.setdefault(row.part, []).extend(row.entries)
    return lists


def _has_base(form: Form, part: str) -> bool:
    return bool(part and get(form.loaded.table, (PARTS, part, "base")))


def _check_is_ours(row: Appearance) -> None:
    if not row.entries:
        raise _not_ours(row.part)


def _not_ours(part: str) -> InputError:
    return InputError(f"The part “{part}” is another lesson. Change its order in that lesson.")


def _without_chapter(entries: list[str], chapter: str) -> list[str]:
    return [entry for entry in entries if entry.partition(".")[0] != chapter]


def _drop_only(form: Form, entries: list[str]) -> list[FieldChange]:
    """An empty list is written only where it has a base's list to overrule."""
    if entries == drop_entries(form):
        return []
    is_needed = entries or any(base.get("drop") for base in form.loaded.origins.tables[1:])
    return [FieldChange(key=("drop",), value=[*entries] if is_needed else None)]
