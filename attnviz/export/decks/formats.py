"""The formats that slides can be written in. Each one is an `Exporter`, listed in `EXPORTERS`.

To add a format, write a module that turns a list of slides into files, and list it here. The
command line, the drawing and the output folder all learn of it from that list. A writer's module
is imported only when it is used, so that `--help` stays quick.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from attnviz.export.decks.slide import Slide
    from attnviz.lesson.model import Lesson


class Request(NamedTuple):
    """What the user asked of the slides."""

    still: bool  # a deck holds pictures, and no animation
    bare: bool  # a picture is its figure alone: cropped, and on a clear background


class Artwork(NamedTuple):
    """What has to be drawn for each slide before a format can be written.

    A "png" or an "svg" is the settled frame at full quality. A "poster" is a smaller PNG for a
    deck, and a "clip" is a poster together with an MP4 of the motion that leads to it.
    """

    kind: Literal["png", "svg", "poster", "clip"]
    bare: bool  # the title, the caption and any bullets are left out, and the rest is cropped


class Destination(Protocol):
    """Where an exporter puts its files. They appear in the output folder once all are written."""

    @property
    def chapter(self) -> str | None:
        """With --scene each chapter is exported alone, and this is the stem of its files' names."""

    def path(self, name: str) -> Path:
        """Where to write the file of this name. A chapter's files go in the folder chapters/."""

    def slide_path(self, slide: Slide, suffix: str) -> Path:
        """Where to write a file that holds just this slide, in the folder slides/."""


@dataclass(frozen=True)
class Exporter:
    """One format of slides: what it needs to have drawn, and how it is written."""

    artwork: Callable[[Request], Artwork]
    write: Callable[[Lesson, Sequence[Slide], Destination], None]
    # Whether the pictures are all that it shows. If they are, --bare leaves a slide of words empty.
    pictures_only: bool = False
    # The lesson as this format draws it, if that is not as it was given: in another theme, say.
    restyle: Callable[[Lesson], Lesson] | None = None

    @property
    def follows_bare(self) -> bool:
        """Whether --bare changes what is written."""
        return self.artwork(Request(False, bare=True)) != self.artwork(Request(False, bare=False))


def _write_png(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    from attnviz.export.decks.contact_sheet import write_contact_sheet

    for slide in slides:
        shutil.copyfile(slide.picture("png"), to.slide_path(slide, "png"))
    if not to.chapter:
        write_contact_sheet(lesson, slides, to.path("contact-sheet.png"))


def _write_svg(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    for slide in slides:
        shutil.copyfile(slide.picture("svg"), to.slide_path(slide, "svg"))


def _write_pdf(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    from attnviz.export.decks.pdf import write_pdf

    write_pdf(lesson, slides, to.path(f"{to.chapter or 'slides'}.pdf"))


def _on_white(lesson: Lesson) -> Lesson:
    from attnviz.export.decks.handout import on_white

    return on_white(lesson)


def _write_handout(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    from attnviz.export.decks.handout import write_handout

    name = f"{to.chapter}-handout.pdf" if to.chapter else "handout.pdf"
    write_handout(lesson, slides, to.path(name))


def _write_pptx(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    from attnviz.export.decks.powerpoint import write_powerpoint

    write_powerpoint(lesson, slides, to.path(f"{to.chapter or 'slides'}.pptx"))


def _write_html(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    from attnviz.export.decks.web_deck import write_deck

    write_deck(lesson, slides, lambda name: to.path(f"{to.chapter or 'deck'}/{name}"))


def _write_md(lesson: Lesson, slides: Sequence[Slide], to: Destination) -> None:
    from attnviz.export.decks.markdown import write_markdown

    write_markdown(lesson, slides, to.chapter or "slides", to.path)


EXPORTERS: dict[str, Exporter] = {
    "png": Exporter(lambda asked: Artwork("png", asked.bare), _write_png, pictures_only=True),
    "svg": Exporter(lambda asked: Artwork("svg", asked.bare), _write_svg, pictures_only=True),
    "pdf": Exporter(lambda asked: Artwork("svg", asked.bare), _write_pdf, pictures_only=True),
    "handout": Exporter(lambda _: Artwork("svg", False), _write_handout, restyle=_on_white),
    "pptx": Exporter(lambda asked: Artwork("poster" if asked.still else "clip", True), _write_pptx),
    "html": Exporter(
        lambda asked: Artwork("poster" if asked.still else "clip", False), _write_html
    ),
    "md": Exporter(lambda asked: Artwork("png" if asked.bare else "poster", True), _write_md),
}
