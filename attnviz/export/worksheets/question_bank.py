"""Turns the exercises and quizzes into questions in HTML, for a learning platform to mark."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from attnviz.builtin import themes
from attnviz.export.exercises.course import Course
from attnviz.export.exercises.exercise import Exercise, Given, Marked, decimals
from attnviz.film.beat import Beat
from attnviz.notation.conventions import conventions
from attnviz.notation.direction import isolated
from attnviz.notation.latex import on_one_line
from attnviz.notation.rich import Content, plain, rich

_TAGS = {"sub": "sub", "super": "sup"}
PRACTICE_POINTS = 0  # for a question whose answer is on the lecture's slides


@dataclass(frozen=True)
class Numeric:
    name: str
    text: str
    feedback: str  # the working
    answer: Decimal
    tolerance: Decimal
    slips: list[tuple[Decimal, str]]  # the usual wrong answers, and what to say to each


class Pool(NamedTuple):
    """Variants of one question, of which a student is to get one."""

    name: str
    questions: list[Numeric]
    points: int = 1


@dataclass(frozen=True)
class LectureQuestion:
    """A question of the lecture. It may speak of what is on its slide, so that comes with it."""

    chapter: str  # its title
    beat: Beat
    answer: Beat | None
    slide: bytes | None  # a PNG
    number: int = 1  # 2 or more, if the lesson asks it again on other numbers

    @property
    def name(self) -> str:
        return f"{self.chapter}: {self.beat.question}" + f" ({self.number})" * (self.number > 1)

    @property
    def file(self) -> str:
        """The slide's file name, which is plain ASCII whatever an own scene calls its beat."""
        stem = quote(f"{self.beat.scene}-{self.beat.name}", safe="")
        again = f"-{self.number}" * (self.number > 1)
        return f"{stem.replace('%', '_')}{again}.png"

    @property
    def feedback(self) -> str:
        return _block(html_of(self.answer.styled_caption)) if self.answer else ""

    def text(self, source: str) -> str:
        """Give the question as HTML, under its slide, whose address is `source`."""
        alt = escape(f"{self.beat.caption} {self.beat.alt}".strip())
        picture = f'<p><img src="{escape(source)}" alt="{alt}" width="640" height="360"></p>'
        return _block(picture * bool(self.slide) + f"<p>{escape(self.beat.question)}</p>")


class Bank(NamedTuple):
    title: str
    pools: Sequence[Pool]
    quizzes: Sequence[LectureQuestion]
    quizzes_name: str


def pools_of(course: Course) -> list[Pool]:
    """Make a pool of questions for each result that an exercise marks."""
    label, pools = course.heads[0].label, []
    series = [(course.heads, ""), *((it, "") for it in zip(*course.drawn, strict=True))]
    series += [([exercise], f"{plain(label('own_sheet'))}: ") for exercise in course.own]
    for exercises, prefix in series:
        for index, marked in enumerate(exercises[0].marked):
            name = prefix + plain(exercises[0].title)
            if len(exercises[0].marked) > 1:
                name += f" ({plain(label(f'asked_{marked.name}'))})"
            questions = [
                _numeric(
                    name if prefix else f"{name}, {plain(label('sheet', number=number))}",
                    exercise,
                    exercise.marked[index],
                )
                for number, exercise in enumerate(exercises, 1)
            ]
            pools.append(Pool(name, questions, PRACTICE_POINTS if prefix else 1))
    return pools


def _numeric(name: str, sheet: Exercise, marked: Marked) -> Numeric:
    key = marked.key(decimals())
    which = marked.words[key.place] if marked.words else key.place + 1
    ask = rich(sheet.label(f"ask_{marked.name}", which=which), bold=True)
    text = [
        f"<p>{html_of(sheet.task(decimals=key.decimals))}</p>",
        '<div style="display:flex;flex-wrap:wrap;align-items:flex-start;gap:0 2em">',
        *map(_table, sheet.given),
        "</div>",
        _list(html_of(step.task) for step in sheet.steps),
        f"<p>{html_of(ask)} {html_of(sheet.label('keep', decimals=key.decimals))}</p>",
    ]
    working = _list(
        html_of(step.task)
        + "".join(
            f'<br>{html_of(asked)}: <span dir="ltr">{html_of(work)}</span>'
            for asked, work in step.lines
        )
        for step in sheet.steps
    )
    hints = [(wrong, html_of(sheet.label(f"slip_{slip}"))) for slip, wrong in key.refused.items()]
    slips = [  # mistakes that give much the same number share their hints
        (wrong, " ".join(hint for other, hint in hints if abs(other - wrong) <= 2 * key.tolerance))
        for wrong in dict(hints)
    ]
    return Numeric(name, _block("".join(text)), _block(working), key.answer, key.tolerance, slips)


def _table(given: Given) -> str:
    heads = [f'<th scope="row">{html_of(word)}</th>' for word in given.words]
    rows = (
        f"<tr>{head}{''.join(f'<td>{cell}</td>' for cell in row)}</tr>"
        for head, row in zip(heads or [""] * len(given.rows), given.rows, strict=True)
    )
    style = "border-collapse:collapse;text-align:right;margin-bottom:1em"
    return (
        f'<table dir="ltr" border="1" cellpadding="6" style="{style}">'
        f'<caption style="caption-side:top;text-align:center;white-space:nowrap">'
        f"{html_of(given.name)}</caption>{''.join(rows)}</table>"
    )


def _list(items: Iterable[str]) -> str:
    return f"<ol>{''.join(f'<li>{item}</li>' for item in items)}</ol>"


def _block(html: str) -> str:
    direction = "rtl" if conventions().right_to_left else "ltr"
    return f'<div lang="{conventions().language}" dir="{direction}">{html}</div>'


def html_of(content: Content) -> str:
    colours, parts = themes()["light"] | {"ink": None}, []
    spans = isolated(on_one_line(rich(content)))
    for (role, bold, level), run in groupby(spans, lambda it: (it.role, it.bold, it.level)):
        html = escape("".join(span.text for span in run))
        for tag in filter(None, [_TAGS.get(level), "strong" * bold]):
            html = f"<{tag}>{html}</{tag}>"
        colour = colours.get(role or "ink")
        parts.append(f'<span style="color:{colour}">{html}</span>' if colour else html)
    return "".join(parts)


def child(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """Add nested elements along `path`, and return the last, which has the text and attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib |= attributes
    if text is not None:
        parent.text = f"{text:f}" if isinstance(text, Decimal) else str(text)
    return parent


def document(root: Element) -> bytes:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()
