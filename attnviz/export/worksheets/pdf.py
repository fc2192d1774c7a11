"""Writes worksheets and their answers: the same pages, with the working blank or filled in."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from attnviz.builtin import themes
from attnviz.export.exercises.course import Course
from attnviz.export.exercises.exercise import Exercise, WorkedStep
from attnviz.export.typst_pdf import compile_pdf
from attnviz.lesson.model import Lesson
from attnviz.notation.direction import isolated
from attnviz.notation.latex import read_latex
from attnviz.notation.rich import Content, Rich, plain, rich

BOOKLETS_AT_ONCE = 3  # a booklet is the pages of one student, or the pages that all share
Json = dict[str, Any]


def write_worksheets(lesson: Lesson, course: Course, target: Path, *, answers: bool) -> None:
    """Write each student's pages together, and after them the pages that everyone shares."""
    label = course.heads[0].label
    data = {
        "title": plain(label("answers" if answers else "title")),
        "lesson": lesson.title,
        "colours": themes()["light"],  # paper is white, whatever the lesson's theme
        "student": None if answers else plain(label("student")),
        "blank": not answers,
        "note": plain(label("rounding")) if answers else None,
    }

    def booklets() -> Iterator[list[Json]]:
        for number, (head, drawn) in enumerate(zip(course.heads, course.drawn, strict=True), 1):
            first = _sheet(label("sheet", number=number), None, [head])
            further = _sheet(label("continued", number=number), label("drawn"), drawn)
            yield [first, further] if drawn else [first]
        if course.own:
            yield [_sheet(label("own_sheet"), label("from_lecture"), course.own)]

    pending = booklets()
    parts = iter(lambda: [*islice(pending, BOOKLETS_AT_ONCE)], [])
    compile_pdf("worksheet.typ", (data | {"booklets": part} for part in parts), lesson, target)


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


def _step(step: WorkedStep) -> Json:
    return {"task": _spans(step.task), "lines": [[*map(_spans, line)] for line in step.lines]}


def _spans(content: Content) -> list[Json]:
    return [
        vars(span) | {"key": None, "typst": span.latex and read_latex(span.latex).typst}
        for span in isolated(rich(content))
    ]
