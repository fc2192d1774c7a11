"""Changes to the running order: moving, adding, dropping, restoring and deleting.

The page names one chapter or beat. The lists `scenes` and `drop` are then worked out here, from the
file as it is now.
"""

import re
from collections.abc import Sequence
from itertools import count

import regex

from attnviz.builtin import chapters
from attnviz.editor.changes import Change
from attnviz.editor.fields import Form
from attnviz.editor.keys import get
from attnviz.editor.outline import drop_entries, running_order
from attnviz.errors import InputError, unknown
from attnviz.script.entries import SECTIONS

SHORT_WORDS, SHORT_LETTERS = 3, 24  # how much of a new slide's title makes its name


def move(form: Form, chapter: str, onto: str) -> list[Change]:
    """Put a chapter in the place that another has now."""
    order = running_order(form)
    entries = [*order.values()]
    entries.insert(_place(onto, order), entries.pop(_place(chapter, order)))
    return [Change(key=("scenes",), value=entries)]


def add(form: Form, chapter: str, after: str) -> list[Change]:
    order = running_order(form)
    entries = [*order.values()]
    entries.insert(_place(after, order) + 1, chapter)
    return [Change(key=("scenes",), value=entries)]


def add_slide(form: Form, title: str, after: str) -> tuple[str, list[Change]]:
    """Add a slide of the lecturer's own, and give the name that was made from its title."""
    words = regex.findall(r"[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*", title)[:SHORT_WORDS]
    while len(words) > 1 and len(" ".join(words)) > SHORT_LETTERS:
        words.pop()
    short = " ".join(words)[:SHORT_LETTERS]
    stem = re.sub(r"[^\w-]", "", short.lower().replace(" ", "_")) or "slide"
    taken = {*running_order(form), *chapters(), *form.loaded.table.get("slides", {}), *SECTIONS}
    name = next(it for n in count(1) if (it := stem + f"_{n}" * (n > 1)) not in taken)
    changes = [Change(key=("slides", name, "title"), value=title)]
    if short and short != name.replace("_", " "):  # or the strip of chapters would show the name
        changes.append(Change(key=("slides", name, "short"), value=short))
    return name, changes + add(form, name, after)


def delete_slide(form: Form, chapter: str) -> list[Change]:
    order = running_order(form)
    if chapter not in order or not get(form.loaded.origins.tables[0], ("slides", chapter)):
        raise InputError(f"This lesson file has no slide “{chapter}” to delete.")
    rest = [entry for name, entry in order.items() if name != chapter]
    changes = [Change(key=("scenes",), value=rest), Change(key=("slides", chapter))]
    changes.append(Change(key=("script", chapter)))
    return changes + _drop_only(form, _without_chapter(drop_entries(form), chapter))


def drop(form: Form, chapter: str, beats: Sequence[str]) -> list[Change]:
    """Drop these beats, or with none, the whole chapter."""
    names = [f"{chapter}.{beat}" for beat in beats] or [chapter]
    return _drop_only(form, [*dict.fromkeys([*drop_entries(form), *names])])


def restore_beats(form: Form, chapter: str, beats: Sequence[str]) -> list[Change]:
    names = [f"{chapter}.{beat}" for beat in beats]
    return _drop_only(form, [entry for entry in drop_entries(form) if entry not in names])


def restore_chapter(form: Form, chapter: str, *, with_beats: bool) -> list[Change]:
    entries = [entry for entry in drop_entries(form) if entry != chapter]
    return _drop_only(form, _without_chapter(entries, chapter) if with_beats else entries)


def _without_chapter(entries: list[str], chapter: str) -> list[str]:
    return [entry for entry in entries if entry.partition(".")[0] != chapter]


def _drop_only(form: Form, entries: list[str]) -> list[Change]:
    """An empty list is written only where it has a base's list to overrule."""
    if entries == drop_entries(form):
        return []
    is_needed = entries or any(base.get("drop") for base in form.loaded.origins.tables[1:])
    return [Change(key=("drop",), value=entries if is_needed else None)]


def _place(chapter: str, order: dict[str, str]) -> int:
    if chapter not in order:
        raise InputError(f"scenes: {unknown('scene', chapter, order)}")
    return [*order].index(chapter)
