"""One chapter's work, and the files that it leaves in its folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from attnviz.film.beat import Beat
from attnviz.film.choices import Quality
from attnviz.lesson.brief import Brief
from attnviz.store.stamps import Stamps

CLIP = "clip.mp4"
Medium = Literal["video", "png", "svg", "audit"]


@dataclass(frozen=True)
class Job:
    brief: Brief
    medium: Medium
    quality: Quality


@dataclass(frozen=True)
class Record:
    beats: list[Beat]
    inputs: Stamps  # the files that a lecturer's own scene read

    def write(self, folder: Path) -> None:
        (folder / "record.json").write_bytes(_RECORD.dump_json(self))

    @staticmethod
    def read(folder: Path) -> "Record":
        return _RECORD.validate_json((folder / "record.json").read_bytes())


_RECORD = TypeAdapter(Record)


@dataclass(frozen=True)
class Played:
    brief: Brief
    folder: Path
    record: Record
    reused: bool

    @property
    def name(self) -> str:
        return self.brief.chapter.name


def still_name(number: int, beat: str, medium: str) -> str:
    return f"{number:02}-{beat}.{medium}"
