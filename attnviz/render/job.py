"""One chapter's planning: what is asked for, and what comes back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from attnviz.film.choices import Medium, Quality
from attnviz.film.marks import Picture
from attnviz.film.pixel_marks import Colour
from attnviz.film.timeline import Cue, RecordedBeat
from attnviz.lesson.brief import Brief
from attnviz.store.file_states import FileStates


@dataclass(frozen=True)
class Job:
    """A chapter to plan, and what it is to be drawn for. This is the key of its cached record."""

    brief: Brief
    media: tuple[Medium, ...]
    quality: Quality

    @property
    def keeps_motion(self) -> bool:
        return "video" in self.media or "shapes" in self.media

    @property
    def motion_format(self) -> Medium:
        """Whether its motion is kept as encoded video, or as shapes to be painted later."""
        return "video" if "video" in self.media else "shapes"


class View(NamedTuple):
    """A frame that can be described as marks on one colour."""

    picture: Picture
    background: Colour


class Said(NamedTuple):
    """How a beat's wording came out."""

    outcomes: dict[str, str]  # for each entry that has several, the one that holds
    values: dict[str, str]  # of its placeholders


@dataclass
class ChapterRecord:
    """What a chapter does, with the key of each thing that is to be drawn for it."""

    recorded_beats: list[RecordedBeat] = field(default_factory=list)
    stills: list[dict[Medium, str]] = field(default_factory=list)  # for each beat
    opening: View | None = None  # its first picture, if that is plain
    opening_segment: str | None = None  # and if it is not
    closing: View | None = None
    inputs: FileStates = field(default_factory=dict)  # the files that a lecturer's own scene read
    random_matrices: list[str] = field(default_factory=list)  # those that it took from the seed

    @property
    def keys(self) -> set[str]:
        segments = [
            frame_run.segment
            for recorded in self.recorded_beats
            for frame_run in recorded.frame_runs
        ]
        last_pictures = [recorded.last_picture for recorded in self.recorded_beats]
        waits = [
            it.keyframe
            for recorded in self.recorded_beats
            for it in recorded.events
            if isinstance(it, Cue)
        ]
        stills = [key for each in self.stills for key in each.values()]
        return {
            key for key in (*segments, *last_pictures, *waits, *stills, self.opening_segment) if key
        }
