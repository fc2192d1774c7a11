"""Worksheets and their answers: the same page, with the working left blank or filled in."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from attnviz.builtin import themes
from attnviz.core import Array, softmax_steps
from attnviz.export.documents import compile_pdf
from attnviz.lesson.model import Lesson
from attnviz.lesson.trace import Run
from attnviz.notation import arithmetic
from attnviz.notation.conventions import conventions
from attnviz.notation.direction import isolated
from attnviz.notation.figures import Figure, Notation
from attnviz.notation.latex import read_latex
from attnviz.notation.rich import Content, rich, token
from attnviz.script.entries import COMMON, section_script
from attnviz.script.wording import Wording

NOTATION = Notation(3, short=True)
LONGEST_WORD = 20  # characters; more would leave no room for the working
SHEETS_AT_ONCE = 5
Json = dict[str, Any]
Line = tuple[Content, Content]  # what is asked for, and its working


def write_worksheets(lesson: Lesson, runs: Sequence[Run], target: Path, *, answers: bool) -> None:
    with lesson.conventions.in_force():
        _write(lesson, runs, target, answers)


def _write(lesson: Lesson, runs: Sequence[Run], target: Path, answers: bool) -> None:
    entries = section_script(COMMON, lesson.script) | section_script("worksheet", lesson.script)
    word = _word(runs[0], runs[0].follow)
    decimals = lesson.conventions.decimals or NOTATION.decimals
    labels = [
        Wording(
            entries, {"word": word, "number": number, "d_k": run.head.d_k, "decimals": decimals}
        )
        for number, run in enumerate(runs, 1)
    ]
    data = {
        "title": labels[0].text("answers" if answers else "title"),
        "lesson": lesson.title,
        "colours": themes()["light"],  # paper is white, whatever the lesson's theme
    }
    sheets = (_sheet(run, label, answers) for run, label in zip(runs, labels, strict=True))
    parts = (data | {"sheets": [*islice(sheets, SHEETS_AT_ONCE)]} for _ in runs[::SHEETS_AT_ONCE])
    compile_pdf("worksheet.typ", parts, lesson, target)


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
            for name, lines in _steps(run, label).items()
            if run.head.scale or name != "scale"
        ],
        "note": label.text("rounding") if answers else None,
    }


def _steps(run: Run, label: Wording) -> dict[str, list[Line]]:
    head, follow, words = run.head, run.follow, _words(run)
    w_q, w_k, w_v = run.projections[0]
    steps = softmax_steps(head.scaled[follow])
    scores, scaled = _figures(head.scores[follow]), _figures(steps.scores)
    powers, weights = _figures(steps.exponentials), _figures(steps.weights)
    total, root = NOTATION(steps.total), NOTATION(math.sqrt(head.d_k))

    def projected(i: int, matrix: Array, result: Array, role: str) -> Line:
        x, columns, entries = _figures(run.x[i]), map(_figures, matrix.T), _figures(result[i])
        sums = [arithmetic.products(x, column, ("ink", role)) for column in columns]
        name = rich(label(f"symbol_{role[0]}"), bold=True), "  ", words[i]
        return name, (
            "[",
            sums[0],
            f"{conventions().separator}  ",
            sums[1],
            "]  =  ",
            arithmetic.vector(entries, role),
        )

    def each(working: Iterable[Content]) -> list[Line]:
        return list(zip(words, working, strict=True))

    places, query = range(len(words)), _figures(head.q[follow])
    keys, values, pieces = ([*map(_figures, m)] for m in (head.k, head.v, head.pieces(follow)))
    output = arithmetic.vector_sum(pieces, _figures(head.output[follow]), "focus")
    roles = ("query", "key")
    return {
        "query": [projected(follow, w_q, head.q, "query")],
        "keys": [
            *(projected(i, w_k, head.k, "key") for i in places),
            *(projected(i, w_v, head.v, "value") for i in places),
        ],
        "scores": each(arithmetic.dot_product(query, keys[j], roles, scores[j]) for j in places),
        "scale": each(arithmetic.quotient(scores[j], root, scaled[j]) for j in places),
        "exponentiate": [
            *each(map(arithmetic.exponential, scaled, powers)),
            (label("total"), arithmetic.sum_of(powers, total)),
        ],
        "divide": each(
            arithmetic.quotient(powers[j], total, weights[j], role="weight") for j in places
        ),
        "mix": [
            *each(map(arithmetic.scaled_vector, weights, values, pieces)),
            (label("name_output"), output),
        ],
    }


def _words(run: Run) -> list[Content]:
    return [(f"{i + 1} ", _word(run, i)) for i in range(len(run.tokens))]


def _word(run: Run, index: int) -> Content:
    word = run.tokens[index]
    cut = word if len(word) <= LONGEST_WORD else f"{word[:LONGEST_WORD]}…"
    return token(cut, "focus" if index == run.follow else None)


def _figures(row: Array) -> list[Figure]:
    return [NOTATION(value) for value in row]


def _spans(content: Content) -> list[Json]:
    return [
        asdict(span) | {"typst": span.latex and read_latex(span.latex).typst}
        for span in isolated(rich(content))
    ]
