"""The slides in Pandoc's Markdown, from which it and Quarto make Beamer and reveal.js decks."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import indent
from urllib.parse import quote

from attnviz.export.slide import Slide
from attnviz.export.tex_signs import declarations
from attnviz.film.beat import FRAME, Area
from attnviz.lesson.model import Lesson
from attnviz.notation.latex import on_one_line
from attnviz.notation.rich import Rich, rich

# What fits between a heading and two lines of caption, in both kinds of deck, in a frame's pixels.
ROOM = FRAME._replace(width=2000, height=780)
_MARKUP = re.compile(r"""[\\`*_{}\[\]<>#$~^&@|"]|(?<=-)-|(?<=\.)\.""")
_OPENS_A_BLOCK = re.compile(r"^(\w+(?=[.)](?: |$))|(?=[-+:=%.(]))")
_LEAVES_MATHEMATICS = re.compile(r"[$%#`]|\^\^|\\(text|[hm]box|operatorname)\w*\s*\{[^}]*\\")
_LEVELS = {"sub": "~", "super": "^"}


def write_markdown(
    lesson: Lesson, slides: Sequence[Slide], stem: str, place: Callable[[str], Path]
) -> None:
    """`place` says where to write the file of each name."""
    blocks: list[str] = []
    for slide in slides:
        if slide.beat.prose.kind == "cover":  # pandoc makes its own, from the front matter
            continue
        link = f"{stem}/figures/{slide.picture().name}" if slide.files else ""
        if link:
            shutil.copyfile(slide.picture(), place(link))
        blocks += _slide(slide, link)
    body = "\n\n".join(blocks)
    place(f"{stem}.md").write_text(f"{_front_matter(lesson, body)}\n\n{body}\n", encoding="utf-8")


def _front_matter(lesson: Lesson, body: str) -> str:
    about = {"title": lesson.title, "subtitle": lesson.course, "author": lesson.author}
    fields: dict[str, str | int] = {name: styled(rich(it)) for name, it in about.items() if it}
    fields["lang"] = lesson.conventions.language
    if lesson.conventions.right_to_left:
        fields["dir"] = "rtl"
    fields |= {"aspectratio": 169, "width": 1600, "height": 900}  # Beamer's, and reveal.js's
    lines = [f"{name}: {json.dumps(it, ensure_ascii=False)}" for name, it in fields.items()]
    preamble = [r"\AtBeginEnvironment{frame}{\centering}", *declarations("".join(lines) + body)]
    latex = "\n".join(["```{=latex}", *preamble, "```"])
    return "\n".join(["---", *lines, "header-includes: |", indent(latex, "  "), "---"])


def _slide(slide: Slide, link: str) -> Iterator[str]:
    prose, area = slide.beat.prose, slide.beat.area
    yield f"## {styled(rich(prose.title.paragraphs))} {{#{slide.beat.scene}-{slide.beat.name}}}"
    points = "\n".join(f"- {styled(point)}" for point in prose.body.paragraphs)
    caption, room = styled(rich(prose.caption.paragraphs)), prose.body.room
    if not area:
        yield from filter(None, [points, caption])
    elif points and area.top < room.top + room.height:  # a picture stands beside them
        figure = _figure(slide, link, area, ROOM._replace(width=ROOM.width / 2))
        yield _div("columns", f"{_div('column', points)}\n\n{_div('column', figure)}")
        yield from filter(None, [caption])
    else:
        yield from filter(None, [points, f"{_figure(slide, link, area, ROOM)}{caption}"])
    if notes := styled(rich(slide.beat.narration)):
        yield _div("notes", notes)


def _figure(slide: Slide, link: str, area: Area, room: Area) -> str:
    """The line break keeps pandoc from printing the alt text as a numbered caption."""
    share = min(1, area.width / room.width * min(1, room.height / area.height))
    return f"![{styled(rich(slide.description))}]({quote(link)}){{width={share:.0%}}}\\\n"


def _div(name: str, content: str) -> str:
    return f"::: {name}\n{content}\n:::"


def styled(line: Rich) -> str:
    """One paragraph, in which only its own styling and its mathematics are markup."""
    line = rich(on_one_line((it,)) if _LEAVES_MATHEMATICS.search(it.latex) else it for it in line)
    parts = []
    for bold, spans in groupby(line, lambda span: span.bold):
        inner = "".join(_runs(tuple(spans)))
        parts.append(_between("**", inner) if bold else inner)
    return _OPENS_A_BLOCK.sub(r"\1\\", " ".join("".join(parts).split()))


def _runs(line: Rich) -> Iterator[str]:
    after_mathematics = False
    for (level, latex), spans in groupby(line, lambda span: (span.level, span.latex.strip())):
        text = _MARKUP.sub(r"\\\g<0>", "".join(span.text for span in spans))
        if latex:
            text = f"${latex}$"
        elif level in _LEVELS:
            text = _between(_LEVELS[level], re.sub(r"(?<=\S)\s+(?=\S)", r"\\ ", text))
        if after_mathematics and re.match(r"[\d$]", text):
            yield "<!-- -->"  # or the dollar sign before would not close it
        after_mathematics = bool(latex)
        yield text


def _between(mark: str, text: str) -> str:
    """Markdown wants the spaces at either end outside the marks."""
    return re.sub(r"\S(.*\S)?", lambda found: mark + found[0] + mark, text, flags=re.DOTALL)
