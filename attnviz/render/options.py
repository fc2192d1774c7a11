"""How a lesson is to be rendered, and what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attnviz.errors import InputError, unknown
from attnviz.film.beat import Beat
from attnviz.film.choices import QUALITIES
from attnviz.render.notebook_html import result_html


@dataclass(frozen=True, kw_only=True)
class Options:
    scenes: Sequence[str] = ()  # only these chapters; by default the whole lesson
    quality: str = "high"
    workers: int | None = None  # by default, one a core
    force: bool = False  # draw everything again, whatever the cache holds
    notify: Callable[[str], None] = lambda notice: None

    def __post_init__(self) -> None:
        if isinstance(self.scenes, str):
            raise TypeError(f"scenes needs a list of names, such as [{self.scenes!r}].")
        if self.quality not in QUALITIES:
            raise InputError(unknown("quality", self.quality, QUALITIES))


@dataclass(frozen=True, kw_only=True)
class Result:
    beats: list[Beat]
    files: list[str]  # what was written, relative to the output folder
    reused: list[str]  # chapters that came wholly from the cache
    inputs: list[Path]  # files that a lecturer's own scenes read
    folder: Path | None = None  # where the files are, if any were to be written

    def _repr_html_(self) -> str:
        return result_html(self.folder, self.files, self.beats)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython saves this beside the video, and would otherwise print every beat."""
        printer.text(f"<Result: {len(self.beats)} beats, {len(self.files)} files>")
