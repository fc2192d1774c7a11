"""One slide, as each kind of deck is handed it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from attnviz.film.beat import Area, Beat


@dataclass(frozen=True)
class Slide:
    beat: Beat
    chapter: str  # its title
    files: dict[str, Path]  # by suffix: whichever of png, svg and mp4 were drawn
    colours: Mapping[str, str] = field(default_factory=dict)  # by role, with its chapter's own
    clip_area: Area | None = None  # the part of the frame that its clip shows

    def picture(self, suffix: str = "png") -> Path:
        return self.files[suffix]

    @property
    def clip(self) -> Path | None:
        return self.files.get("mp4")

    @property
    def description(self) -> str:
        """What the slide shows, in words, for someone who cannot see it."""
        choices = "; ".join(choice.text for choice in self.beat.choices)
        parts = [f"{self.chapter}.", self.beat.caption, self.beat.alt, self.beat.question, choices]
        return " ".join(filter(None, parts))


def anchors_of(slides: Iterable[Slide]) -> list[str]:
    """A name for each slide that a link can point to. A beat that comes again gets a number."""
    seen, anchors = Counter[str](), []
    for slide in slides:
        name = f"{slide.beat.scene}-{slide.beat.name}"
        seen[name] += 1
        anchors.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return anchors


def levels_of(slides: Iterable[Slide]) -> list[int | None]:
    """Each slide's level in a table of contents, or None if it opens neither a part nor a chapter.

    A chapter is at level 2 under its part's card, and everything else is at level 1.
    """
    levels: list[int | None] = []
    place, part = None, None
    for beat in (slide.beat for slide in slides):
        is_inside = beat.part == part
        levels.append(None if beat.place == place else 2 if is_inside else 1)
        place, part = beat.place, beat.part if beat.is_card else part
    return levels
