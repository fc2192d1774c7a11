"""What in a lesson's wording is still in English, and what LaTeX in it cannot be read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attnviz.builtin import Chapter
from attnviz.notation.latex import LATEX, Unreadable, read_latex
from attnviz.script import entries
from attnviz.script.entries import CUES, SECTIONS, Script

_NOT_PROSE = re.compile(r"\$\{?\w+|\{\w+:|\w*_\w+|\b(?:softmax|sin|cos|exp)\b", re.IGNORECASE)


def texts_in(entry: Any, key: str) -> Iterator[tuple[str, str]]:
    """Each text in a table, with its dotted key."""
    if isinstance(entry, str):
        yield key, entry
    elif isinstance(entry, dict | list):
        for name, each in entry.items() if isinstance(entry, dict) else enumerate(entry, 1):
            if name != CUES:
                yield from texts_in(each, f"{key}.{name}")


def latex_notices(table: Any, key: str) -> Iterator[str]:
    for inner, text in texts_in(table, key):
        for found in LATEX.finditer(text):
            try:
                read_latex(re.sub(r"\$\{\w+\}|\$\w+", "1", found[1]))
            except Unreadable as error:
                yield f"warning: {inner}: {found[0]} is printed as it is typed, since {error}."
        if r"\(" in LATEX.sub("", text):
            yield rf"warning: {inner}: a \( has no \), so what follows is printed as it is typed."


def english_words(text: str) -> list[str]:
    """The words that a translator would change, which leaves out symbols and placeholders."""
    return re.findall("[A-Za-z]{2,}", _NOT_PROSE.sub("", text))


def still_in_english(
    changes: Script, route: Iterable[Chapter], dropped: Mapping[str, list[str]]
) -> list[str]:
    """The keys whose text is still the built-in one.

    A single word that the lesson gives itself is let pass, since both languages may spell it alike.
    """
    scripts = {
        chapter.name: entries.chapter_script(chapter, changes)
        for chapter in route
        if not chapter.is_own
    }
    scripts |= {name: entries.section_script(name, changes) for name in SECTIONS}
    given, left = dict(texts_in(changes, "script")), []
    for name, script in scripts.items():
        builtin = {text for _, text in texts_in(entries.builtin_script(name), name)}
        kept = {key: entry for key, entry in script.items() if key not in dropped.get(name, ())}
        for key, text in texts_in(kept, f"script.{name}"):
            if text in builtin and len(english_words(text)) > (key in given):
                left.append(key)
    return left
