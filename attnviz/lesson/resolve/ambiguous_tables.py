"""Resolving a section whose tables might be read in two ways.

A first column of 0, 1, 2 may be data, or may number the rows. The table cannot say which, but the
rest of the section often can: if only the plain reading fits the sentence and the other tables, it
is used. If the other reading fits too, the lecturer is asked.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from attnviz.errors import InputError
from attnviz.lesson.file.fields import validated
from attnviz.lesson.file.origins import Amended
from attnviz.lesson.file.sheets import TableReader
from attnviz.lesson.resolve.section import LessonSection, Resolving


class _Attempt(NamedTuple):
    """A section as it is resolved with one choice of readings."""

    result: Any  # or the InputError that says why those readings do not fit
    lesson: Resolving
    tables: TableReader

    @property
    def fits(self) -> bool:
        return not isinstance(self.result, InputError)


def resolve_section(
    schema: type[LessonSection], table: Any, lesson: Resolving, top: Collection[str]
) -> Any:
    """Validate and resolve a section, and note in `lesson` what the lecturer should know."""

    def attempt(other_way: Collection[str]) -> _Attempt:
        tables = TableReader(lesson.files, other_way)
        own = replace(lesson, drawn=[], given=[], notices=[])
        try:
            return _Attempt(
                validated(schema, table, own.name, top, tables).resolve(own), own, tables
            )
        except InputError as error:
            return _Attempt(error, own, tables)

    chosen = plain = attempt(())
    questions = plain.tables.questions
    values = dict(_texts(table, lesson.name)) if questions or plain.tables.maybe_linear else {}
    # Tables that one program saved have the same fault, so try them together, and then each alone.
    together = [list(questions)] if len(questions) > 1 else []
    for texts in [*together, *([text] for text in questions)]:
        other = attempt(texts)
        # A reading does not fit if it makes the lesson draw what was given or inherited.
        if not other.fits or (plain.fits and _uses_less(other, plain)):
            continue
        if other.result != plain.result:
            key = next(key for key, text in values.items() if text == texts[0])
            raise InputError(f"{key}: {questions[texts[0]]}")
        chosen = other  # the line in doubt is one that the lesson has no use for
    if not chosen.fits:
        raise chosen.result
    lesson.drawn.extend(chosen.lesson.drawn)
    lesson.given.extend(chosen.lesson.given)
    lesson.notices.extend([*chosen.lesson.notices, *_linear_notices(values, chosen.tables)])
    return chosen.result


def _uses_less(one: _Attempt, other: _Attempt) -> bool:
    return len(one.lesson.given) < len(other.lesson.given)


def _linear_notices(values: dict[str, str], tables: TableReader) -> Iterator[str]:
    """Warn of a square matrix that may have been saved transposed, as nn.Linear holds it.

    Any other shape would show that a matrix is the wrong way round. A square one cannot.
    """
    for key, text in values.items():
        if text in tables.maybe_linear and key.rpartition(".")[2].startswith("w_"):
            yield (
                f"warning: {key}: this square matrix is used as it is printed, as in x @ W. If it "
                "is the weight of an nn.Linear, which stores its matrix transposed, add .T after "
                "its last bracket. If it is not, delete “Parameter containing:”."
            )


def _texts(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """Each text in a section, with its dotted key."""
    if isinstance(value, str):
        yield key, value
    if isinstance(value, Amended):
        yield from _texts(value.under, key)
    if isinstance(value, dict | list):
        for part, each in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _texts(each, f"{key}.{part}")
