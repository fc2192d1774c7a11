"""Worksheets and their answers: the same page, with the working left blank or filled in."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from attnviz.core import Array, softmax_steps
from attnviz.export.documents import compile_pdf
from attnviz.lesson.builtin import themes
from attnviz.lesson.model import Lesson
from attnviz.lesson.script import COMMON, section_script
from attnviz.lesson.trace import Run
from attnviz.lesson.wording import Wording
from attnviz.notation import arithmetic
from attnviz.notation.figures import Figure, Notation
from attnviz.notation.rich import Content, rich, token

NOTATION = Notation(3, short=True)
Json = dict[str, Any]
Line = tuple[Content, Content]  # what is asked for, and its working


def write_worksheets(lesson: Lesson, runs: Sequence[Run], target: Path, *, answers: bool) -> None:
    entries = section_script(COMMON, lesson.script) | section_script("worksheet", lesson.script)
    word = token(runs[0].tokens[runs[0].follow], "focus")
    labels = [
        Wording(entries, {"word": word, "number": number, "d_k": run.head.d_k})
        for number, run in enumerate(runs, 1)
    ]
    data = {
        "title": labels[0].text("answers" if answers else "title"),
        "lesson": lesson.title,
        "colours": themes()["light"],  # paper is white, whatever the lesson's theme
        "sheets": [_sheet(run, label, answers) for run, label in zip(runs, labels, strict=True)],
    }
    compile_pdf("worksheet.typ", data, lesson.theme, target)


def _sheet(run: Run, label: Wording, answers: bool) -> Json:
    names = ("name_w_q", "name_w_k", "name_w_v")
    matrices = zip(names, run.projections[0], ("query", "key", "value"), strict=True)
    return {
        "number": label.text("sheet"),
        "student": None if answers else label.text("student"),
        "task": _spans(label("task")),
        "words": [_spans(word) for word in _words(run)],
        "given": [
            {
                "name": _spans(rich(label(name), role=role, bold=True)),
                "rows": [[figure.text for figure in _figures(row)] for row in rows],
            }
            for name, rows, role in (("name_x", run.x, "ink"), *matrices)
        ],
        "steps": [
            {
                "task": _spans(label(name)),
                "lines": [
                    [_spans(asked), _spans(work) if answers else None] for asked, work in lines
                ],
            }
            for name, lines in _steps(run, label)
        ],
        "note": label.text("rounding") if answers else None,
    }


def _steps(run: Run, label: Wording) -> Iterator[tuple[str, list[Line]]]:
    head, follow, words = run.head, run.follow, _words(run)
    w_q, w_k, w_v = run.projections[0]
    steps = softmax_steps(head.scaled[follow])
    scores, scaled = _figures(head.scores[follow]), _figures(steps.scores)
    powers, weights = _figures(steps.exponentials), _figures(steps.weights)
    total, root = NOTATION(steps.total), NOTATION(math.sqrt(head.d_k))

    def projected(i: int, matrix: Array, result: Array, role: str) -> Line:
        x, columns, entries = _figures(run.x[i]), map(_figures, matrix.T), _figures(result[i])
        sums = [arithmetic.products(x, column, ("ink", role)) for column in columns]
        name = rich(role[0], role=role, bold=True), "  ", words[i]
        return name, ("[", sums[0], ",   ", sums[1], "]  =  ", arithmetic.vector(entries, role))

    def each(working: list[Any]) -> list[Line]:
        return list(zip(words, working, strict=True))

    places, query = range(len(words)), _figures(head.q[follow])
    yield "query", [projected(follow, w_q, head.q, "query")]
    yield (
        "keys",
        [
            *(projected(i, w_k, head.k, "key") for i in places),
            *(projected(i, w_v, head.v, "value") for i in places),
        ],
    )
    yield (
        "scores",
        each(
            [
                arithmetic.dot_product(query, _figures(head.k[j]), ("query", "key"), scores[j])
                for j in places
            ]
        ),
    )
    yield "scale", each([arithmetic.quotient(scores[j], root, scaled[j]) for j in places])
    yield (
        "exponentiate",
        [
            *each([arithmetic.exponential(scaled[j], powers[j]) for j in places]),
            (label("total"), arithmetic.sum_of(powers, total)),
        ],
    )
    yield (
        "divide",
        each([arithmetic.quotient(powers[j], total, weights[j], role="weight") for j in places]),
    )
    pieces = [_figures(piece) for piece in head.pieces(follow)]
    yield (
        "mix",
        [
            *each(
                [
                    arithmetic.scaled_vector(weights[j], _figures(head.v[j]), pieces[j])
                    for j in places
                ]
            ),
            (
                label("name_output"),
                arithmetic.vector_sum(pieces, _figures(head.output[follow]), "focus"),
            ),
        ],
    )


def _words(run: Run) -> list[Content]:
    return [
        (f"{i + 1} ", token(word, "focus" if i == run.follow else None))
        for i, word in enumerate(run.tokens)
    ]


def _figures(row: Array) -> list[Figure]:
    return [NOTATION(value) for value in row]


def _spans(content: Content) -> list[Json]:
    return [asdict(span) for span in rich(content)]
