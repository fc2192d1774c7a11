"""Worksheets and their answers: the same pages, with the working left blank or filled in."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from attnviz.builtin import themes
from attnviz.export.documents import compile_pdf
from attnviz.export.exercises.course import Course
from attnviz.export.exercises.exercise import Exercise, Step
from attnviz.lesson.model import Lesson
from attnviz.notation.direction import isolated
from attnviz.notation.latex import read_latex
from attnviz.notation.rich import Content, Rich, plain, rich

SHEETS_AT_ONCE = 5
Json = dict[str, Any]


def write_worksheets(lesson: Lesson, course: Course, target: Path, *, answers: bool) -> None:
    """Page N is the head of variant N. The further exercises follow all of those."""
    label = course.heads[0].label
    data = {
        "title": plain(label("answers" if answers else "title")),
        "lesson": lesson.title,
        "colours": themes()["light"],  # paper is white, whatever the lesson's theme
        "student": None if answers else plain(label("student")),
        "blank": not answers,
        "note": plain(label("rounding")) if answers else None,
    }

    def sheets() -> Iterator[Json]:
        for number, head in enumerate(course.heads, 1):
            yield _sheet(label("sheet", number=number), None, [head])
        for number, drawn in enumerate(course.drawn, 1):
            if drawn:
                yield _sheet(label("continued", number=number), label("drawn"), drawn)
        if course.own:
            yield _sheet(label("own_sheet"), label("from_lecture"), course.own)

    pending = sheets()
    parts = iter(lambda: [*islice(pending, SHEETS_AT_ONCE)], [])
    compile_pdf("worksheet.typ", (data | {"sheets": part} for part in parts), lesson, target)


def _sheet(name: Content, preface: Rich | None, exercises: Sequence[Exercise]) -> Json:
    return {
        "name": plain(rich(name)),
        "preface": preface and _spans(preface),
        "exercises": [
            {
                "title": preface and _spans(rich(exercise.title, bold=True)),
                "task": _spans(exercise.task()),
                "given": [
                    {"name": _spans(it.name), "words": [*map(_spans, it.words)], "rows": it.rows}
                    for it in exercise.given
                ],
                "steps": [*map(_step, exercise.steps)],
            }
            for exercise in exercises
        ],
    }


def _step(step: Step) -> Json:
    return {"task": _spans(step.task), "lines": [[*map(_spans, line)] for line in step.lines]}


def _spans(content: Content) -> list[Json]:
    return [
        vars(span) | {"key": None, "typst": span.latex and read_latex(span.latex).typst}
        for span in isolated(rich(content))
    ]
