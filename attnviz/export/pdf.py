"""The slides as one vector PDF, with chapter bookmarks and text that can be searched."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from attnviz.export.documents import compile_pdf
from attnviz.export.slide import Slide
from attnviz.film.beat import Writing
from attnviz.lesson.model import Lesson

SAME_LINE = 16  # pixels


def write_pdf(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    root = Path(os.path.commonpath([slide.picture("svg").parent for slide in slides]))
    openers = {slide.beat.scene: slide for slide in reversed(slides)}
    pages = [
        {
            "picture": "/" + slide.picture("svg").relative_to(root).as_posix(),
            "area": slide.beat.area,
            "description": slide.description,
            "bookmark": slide.chapter if slide is openers[slide.beat.scene] else None,
            "writing": [asdict(each) for each in sorted(slide.beat.writing, key=_reading_order)],
        }
        for slide in slides
    ]
    compile_pdf("slides.typ", [{"title": lesson.title, "pages": pages}], lesson, target, root)


def _reading_order(writing: Writing) -> tuple[float, float]:
    return (writing.area.top + writing.area.height / 2) // SAME_LINE, writing.area.left
