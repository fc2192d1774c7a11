"""The front matter of the Markdown, which gives Beamer and reveal.js the lesson's look."""

import json
from collections.abc import Iterator, Mapping
from textwrap import indent

from attnviz.export.tex_signs import declarations
from attnviz.lesson.model import Lesson
from attnviz.lesson.theme import Theme

_BEAMER = r"""\setbeamercolor{normal text}{fg=ink, bg=background}
\setbeamercolor{structure}{fg=ink}
\AtBeginEnvironment{beamer@frameslide}{\centering}"""


def front_matter(lesson: Lesson, credits: Mapping[str, str], body: str) -> str:
    """`credits` are in Markdown. Of the two raw blocks, pandoc keeps the one for its output."""
    fields: dict[str, str | int] = {**credits, "lang": lesson.conventions.language}
    if lesson.conventions.right_to_left:
        fields["dir"] = "rtl"
    fields |= {"aspectratio": 169, "width": 1600, "height": 900}  # Beamer's, and reveal.js's
    fields["center"] = False  # which reveal.js would work out before a figure has loaded
    lines = [f"{name}: {json.dumps(it, ensure_ascii=False)}" for name, it in fields.items()]
    latex = [*_beamer(lesson.theme), *declarations("".join(lines) + body)]
    raw = "\n".join(["```{=latex}", *latex, "```", "```{=html}", *_reveal(lesson.theme), "```"])
    return "\n".join(["---", *lines, "header-includes: |", indent(raw, "  "), "---"])


def _beamer(theme: Theme) -> Iterator[str]:
    for role in ("background", "ink"):
        yield rf"\definecolor{{{role}}}{{HTML}}{{{theme.colours[role][1:].upper()}}}"
    yield _BEAMER


def _reveal(theme: Theme) -> Iterator[str]:
    yield "<style>"
    yield f"body.reveal-viewport {{ background: {theme.colours['background']} }}"
    yield f".reveal .slides, .reveal .slides :is(h1, h2) {{ color: {theme.colours['ink']} }}"
    yield ".reveal .slides :is(h1, h2) { font-size: 56px; text-transform: none }"
    yield ".reveal .slides p { font-size: 34px; text-align: center }"
    yield "#title-slide { margin-top: 300px }"
    yield "</style>"
