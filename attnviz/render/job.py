"""One chapter's work, and the files that it leaves in its folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from attnviz.lesson.brief import Beat, Brief
from attnviz.render.quality import Quality

CLIP = "clip.mp4"
BEATS = "beats.json"

Medium = Literal["video", "png", "audit"]


@dataclass(frozen=True)
class Job:
    brief: Brief
    medium: Medium
    quality: Quality


@dataclass(frozen=True)
class Played:
    brief: Brief
    folder: Path
    beats: list[Beat]
    reused: bool

    @classmethod
    def read(cls, job: Job, folder: Path, *, reused: bool) -> "Played":
        beats = json.loads((folder / BEATS).read_text(encoding="utf-8"))
        return cls(job.brief, folder, [Beat(**beat) for beat in beats], reused)


def write_beats(folder: Path, beats: list[Beat]) -> None:
    (folder / BEATS).write_text(json.dumps([asdict(beat) for beat in beats]), encoding="utf-8")


def still_name(number: int, beat: str) -> str:
    return f"{number:02}-{beat}.png"
