"""Writes a handout: numbered slides on white paper, several to a page, each with its narration."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from attnviz.builtin import themes
from attnviz.export.decks.pdf import drawings_of
from attnviz.export.decks.slide import Slide
from attnviz.export.typst_pdf import compile_pdf
from attnviz.lesson.model import Lesson


def on_white(lesson: Lesson) -> Lesson:
    """Give the lesson colours for white paper, and keep its font.

    A light theme keeps all but its background. A dark theme's colours would be too pale on white,
    so they give way to those of the built-in light theme.
    """
    light = themes()["light"]
    if not lesson.theme.is_dark:
        colours = lesson.theme.colours | {"background": light["background"]}
        return replace(lesson, theme=replace(lesson.theme, colours=colours))
    by_chapter = {
        chapter.name: {role: shades["light"] for role, shades in chapter.roles.items()}
        for chapter in lesson.chapters
        if chapter.roles
    }
    return replace(lesson, theme=replace(lesson.theme, colours=light), colours=by_chapter)


def write_handout(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    """Write the PDF. The slides must have been drawn as SVG, from the lesson `on_white`."""
    root, drawings = drawings_of(slides)
    data = {
        "title": lesson.title,
        "credits": " · ".join(filter(str.strip, (lesson.author, lesson.course))),
        "colours": lesson.theme.colours,
        "slides": [
            drawing | {"chapter": slide.chapter, "narration": slide.beat.narration}
            for slide, drawing in zip(slides, drawings, strict=True)
        ],
    }
    compile_pdf("handout.typ", [data], lesson, target, root)
