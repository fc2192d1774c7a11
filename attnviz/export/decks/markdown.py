"""Writes the slides in Pandoc's Markdown, from which it and Quarto make Beamer and reveal.js."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from attnviz.export.decks.markdown_theme import BEAMER_COLOURS, beamer_preamble, reveal_style
from attnviz.export.decks.slide import Slide, anchors_of
from attnviz.export.decks.tex_characters import declarations, drawn_characters
from attnviz.film.beat import FRAME, Area
from attnviz.lesson.model import Lesson
from attnviz.notation.latex import read_latex
from attnviz.notation.maths.tex import tex_source
from attnviz.notation.rich import Rich, rich

# What fits between a heading and two lines of caption, in both kinds of deck, in a frame's pixels.
ROOM = FRAME._replace(width=2000, height=780)
# reveal.js would centre a slide before its figure has loaded. Quarto reads `format`, and drops
# the raw block that pandoc needs.
_SETTINGS = r"""width: 1600
height: 900
center: false
navigationMode: linear
css: {stem}/reveal.css
aspectratio: 169
header-includes: |
  ```{{=latex}}
  \input{{{stem}/beamer.tex}}
  ```
format:
  revealjs: default
  beamer:
    include-in-header: {stem}/beamer.tex
    filters:
      - {stem}/colours.lua"""
_MARKUP = re.compile(r"""[\\`*_{}\[\]<>#$~^&@|"]|(?<=-)-|(?<=\.)\.|!$""")
_OPENS_A_BLOCK = re.compile(r"^(\w+(?=[.)](?: |$))|(?=[-+:=%.(]))")
_LEVELS = {"sub": "~", "super": "^"}


def write_markdown(
    lesson: Lesson, slides: Sequence[Slide], stem: str, place: Callable[[str], Path]
) -> None:
    """Write the Markdown, its figures and its styles. `place` gives the path for each name."""
    blocks: list[str] = []
    for slide, anchor in zip(slides, anchors_of(slides), strict=True):
        if slide.beat.prose.kind == "cover":  # pandoc makes its own, from the front matter
            continue
        if slide.beat.is_card:  # a heading with nothing under it, of which pandoc makes a divider
            blocks.append(f"# {styled(rich(slide.beat.prose.title.paragraphs))} {{#{anchor}}}")
            continue
        link = f"{stem}/figures/{slide.picture().name}" if slide.files else ""
        if link:
            shutil.copyfile(slide.picture(), place(link))
        blocks += _slide(slide, anchor, link)
    text = "\n\n".join([_front_matter(lesson, stem), *blocks]) + "\n"
    pictures = f"{stem}/characters.pdf"
    declared, drawn = declarations(text, lesson.conventions.language, pictures)
    if drawn:
        place(pictures).write_bytes(drawn_characters(drawn, lesson.theme))
    for name, content in (
        (f"{stem}.md", text),
        (f"{stem}/beamer.tex", beamer_preamble(lesson.theme, declared)),
        (f"{stem}/colours.lua", BEAMER_COLOURS),
        (f"{stem}/reveal.css", reveal_style(lesson.theme)),
    ):
        place(name).write_text(content, encoding="utf-8")


def _front_matter(lesson: Lesson, stem: str) -> str:
    about = {"title": lesson.title, "subtitle": lesson.course, "author": lesson.author}
    fields = {name: styled(rich(it)) for name, it in about.items() if it}
    fields["lang"] = lesson.conventions.language
    if lesson.conventions.right_to_left:
        fields["dir"] = "rtl"
    lines = [f"{name}: {json.dumps(it, ensure_ascii=False)}" for name, it in fields.items()]
    return "\n".join(["---", *lines, _SETTINGS.format(stem=stem), "---"])


def _slide(slide: Slide, anchor: str, link: str) -> Iterator[str]:
    prose, area = slide.beat.prose, slide.beat.area
    yield f"## {styled(rich(prose.title.paragraphs))} {{#{anchor}}}"
    points = "\n".join(f"- {styled(point, slide.colours)}" for point in prose.body.paragraphs)
    caption, room = styled(rich(prose.caption.paragraphs), slide.colours), prose.body.room
    if not area:
        yield from filter(None, [points, caption])
    elif points and area.top < room.top + room.height:  # a picture stands beside them
        figure = _figure(slide, link, area, ROOM._replace(width=ROOM.width / 2))
        yield _div("columns", f"{_div('column', points)}\n\n{_div('column', figure)}")
        yield from filter(None, [caption])
    else:
        yield from filter(None, [points, _figure(slide, link, area, ROOM), caption])
    if notes := styled(rich(slide.beat.narration)):
        yield _div("notes", notes)


def _figure(slide: Slide, link: str, area: Area, room: Area) -> str:
    """The Markdown for a slide's picture.

    The space after it keeps pandoc from printing the alt text as a numbered caption.
    """
    share = min(1, area.width / room.width * min(1, room.height / area.height))
    return f"![{styled(rich(slide.description))}]({quote(link)}){{width={share:.0%}}}&nbsp;"


def _div(name: str, content: str) -> str:
    return f"::: {name}\n{content}\n:::"


def styled(line: Rich, colours: Mapping[str, str] | None = None) -> str:
    """One paragraph, in which only its own styling and its mathematics are markup."""
    parts = []
    inks = {role: code for role, code in (colours or {}).items() if role != "ink"}
    for (bold, ink), spans in groupby(line, lambda span: (span.bold, inks.get(span.role or ""))):
        text = "".join(_runs(tuple(spans)))
        text = _between("**", text, "**") if bold else text
        if ink:  # the empty span keeps a raised word from being read as a footnote
            opening = "[[]{}" if text.lstrip().startswith("^") else "["
            text = _between(opening, text, f']{{style="color:{ink}"}}')
        parts.append(text)
    return _OPENS_A_BLOCK.sub(r"\1\\", " ".join("".join(parts).split()))


def _runs(line: Rich) -> Iterator[str]:
    after_mathematics = False
    for (level, _), spans in groupby(line, lambda span: (span.level, bool(span.latex))):
        run = tuple(spans)
        latex = " ".join(tex_source(read_latex(it.latex).tree) for it in run).strip()
        text = _MARKUP.sub(r"\\\g<0>", "".join(span.text for span in run))
        if latex:
            text = f"${latex}$" if level == "base" else f"${{}}{'_^'[level == 'super']}{{{latex}}}$"
        elif mark := _LEVELS.get(level):
            text = _between(mark, re.sub(r"(?<=\S)\s+(?=\S)", r"\\ ", text), mark)
        if after_mathematics and re.match(r"[\d$]", text):
            yield "<!-- -->"  # or the dollar sign before would not close it
        after_mathematics = bool(latex)
        yield text


def _between(opening: str, text: str, closing: str) -> str:
    """Put marks around a text, leaving the spaces at its ends outside them, as Markdown needs."""
    return re.sub(r"\S(.*\S)?", lambda found: opening + found[0] + closing, text, flags=re.DOTALL)
