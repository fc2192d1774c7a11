"""Resolving [slides.NAME]: each is a chapter of one beat, whose default wording is its table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attnviz.builtin import Chapter
from attnviz.errors import InputError, unknown
from attnviz.lesson.advice.proofreading import latex_notices
from attnviz.lesson.file.origins import Origins
from attnviz.lesson.file.schema import SlideSection
from attnviz.lesson.file.script import check_own_script
from attnviz.lesson.model import Lesson
from attnviz.notation.latex import LATEX, standardised, with_backslashes
from attnviz.script.entries import AUDIO, SECTIONS
from attnviz.script.wording import placeholders_in

SCENE, BEAT = "attnviz.stage.slides:Slide", "slide"
_DISPLAY = re.compile(r"\$\$(.+?)\$\$|\\\[(.+?)\\\]", re.DOTALL)
_MARK = re.compile(r"(?<![A-Za-z*}])\{[a-z]{3,}:")  # and not the brace of \label{eqn:one}


def slide_chapters(slides: Mapping[str, SlideSection]) -> dict[str, Chapter]:
    return {name: _chapter(name, slide) for name, slide in slides.items()}


def _chapter(name: str, slide: SlideSection) -> Chapter:
    key = f"slides.{name}"
    if not re.fullmatch(r"[\w-]{1,40}", name):  # it becomes part of a file's name
        raise InputError(f"slides: “{name}” needs a name of up to 40 letters, digits, _ and -.")
    if name in SECTIONS:
        raise InputError(f"slides: “{name}” names a part of the script. Give it another name.")
    _check_wording(key, slide)
    bullets = {f"bullet_{n}": text for n, text in enumerate(slide.bullets, 1) if text.strip()}
    said = _as_prose([*slide.bullets, slide.caption]) or slide.title
    beat = bullets | {
        "caption": slide.caption,
        "narration": said if slide.narration is None else slide.narration,
        "formula": _as_mathematics(slide.formula),
        "alt": slide.alt,
    }
    if slide.audio:
        beat[AUDIO] = slide.audio
    wording = {"title": slide.title, "short": slide.short or name.replace("_", " "), BEAT: beat}
    return Chapter(name, SCENE, ["walkthrough", "picture"], wording=wording)


def _check_wording(key: str, slide: SlideSection) -> None:
    texts = slide.model_dump(exclude={"bullets", "image", "audio"}, exclude_none=True)
    texts["formula"] = _as_mathematics(slide.formula)
    texts |= {f"bullets.{number}": text for number, text in enumerate(slide.bullets, 1)}
    check_own_script(f"{key}.", texts, ())
    for part, text in texts.items():
        offered = [] if part in ("title", "short") else ["$word"]
        for name in (f"${name}" for name in placeholders_in(text)):
            if name not in offered:
                raise InputError(
                    f"{key}.{part}: {unknown('placeholder', name, offered or ['none here'])} "
                    r"For a dollar sign, write $$. Mathematics goes between \( and \)."
                )


def _as_mathematics(formula: str) -> str:
    """A slide's `formula` as wording. It may be LaTeX or plain text, with delimiters or without."""
    formula = with_backslashes(formula).strip()
    if formula and not _DISPLAY.sub("", formula).strip():  # each display gets a line of its own
        lines = r" \\ ".join("".join(display) for display in _DISPLAY.findall(formula))
        return rf"\({lines}\)"
    is_latex = re.search(r"[\\{}]", formula)
    has_dollars_in_text = re.match(r"[^$]*\\(text\w*|mbox)\s*\{[^{}]*\$", formula)
    delimited = LATEX.search(standardised(formula).replace("\\\\", "")) and not has_dollars_in_text
    if delimited or _MARK.search(formula) or not formula:
        return formula
    # In plain text a new line would be dropped, whereas three spaces part two formulas.
    return rf"\({formula}\)" if is_latex else "{math:" + re.sub(r"\s*\n\s*", "   ", formula) + "}"


def _as_prose(texts: Sequence[str]) -> str:
    parts = filter(None, map(str.strip, texts))
    return " ".join(part if part[-1] in ".?!:;,…。？！" else f"{part}." for part in parts)


def slide_notices(table: Mapping[str, Any], lesson: Lesson, origins: Origins) -> Iterator[str]:
    """Name the slides that lack `alt`, have bad LaTeX, or are written here and never shown."""
    placed = {it.chapter.name for it in lesson.listed}
    for name, slide in table.get("slides", {}).items():
        formula = {"formula": _as_mathematics(slide.get("formula", ""))}
        yield from latex_notices(slide | formula, f"slides.{name}")
        if name in lesson.pictures and not slide.get("alt"):
            yield f"slides.{name} has no `alt`, which tells a screen reader what its image shows."
        is_placed = name in placed
        if origins.is_written("slides", name) and not is_placed:
            yield f'slides.{name} is not shown. Put "{name}" in `scenes`, where it should come.'
