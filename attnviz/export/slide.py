"""One slide, as each kind of deck is handed it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from attnviz.film.beat import Beat


@dataclass(frozen=True)
class Slide:
    beat: Beat
    chapter: str  # its title
    files: dict[str, Path]  # by suffix: whichever of png, svg and mp4 were drawn
    colours: Mapping[str, str] = field(default_factory=dict)  # by role, with its chapter's own

    def picture(self, suffix: str = "png") -> Path:
        return self.files[suffix]

    @property
    def clip(self) -> Path | None:
        return self.files.get("mp4")

    @property
    def description(self) -> str:
        """For someone who cannot see it."""
        choices = "; ".join(choice.text for choice in self.beat.choices)
        parts = [f"{self.chapter}.", self.beat.caption, self.beat.alt, self.beat.question, choices]
        return " ".join(filter(None, parts))
