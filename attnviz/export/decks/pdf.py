"""Writes the slides as one vector PDF, with bookmarks and text that can be searched."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from attnviz.export.decks.slide import Slide, levels_of
from attnviz.export.typst_pdf import compile_pdf
from attnviz.film.beat import Writing
from attnviz.lesson.model import Lesson

SAME_LINE = 16  # pixels


def write_pdf(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    root, pages = drawings_of(slides)
    for slide, page in zip(slides, pages, strict=True):
        page["area"] = slide.beat.area
        page["writing"] = [asdict(each) for each in sorted(slide.beat.writing, key=_reading_order)]
    compile_pdf("slides.typ", [{"title": lesson.title, "pages": pages}], lesson, target, root)


def drawings_of(slides: Sequence[Slide]) -> tuple[Path, list[dict[str, Any]]]:
    """Give the folder that holds the slides' SVG files, and what a template needs to place each.

    The first slide of a part or a chapter has its title as a bookmark.
    """
    root = Path(os.path.commonpath([slide.picture("svg").parent for slide in slides]))
    return root, [
        {
            "picture": "/" + slide.picture("svg").relative_to(root).as_posix(),
            "description": slide.description,
            "bookmark": {"title": slide.chapter, "level": level} if level else None,
        }
        for slide, level in zip(slides, levels_of(slides), strict=True)
    ]


def _reading_order(writing: Writing) -> tuple[float, float]:
    return (writing.area.top + writing.area.height / 2) // SAME_LINE, writing.area.left
