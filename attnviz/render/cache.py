"""Chapters that were played before, keyed on all that can change a picture.

An entry is one zip file: it appears whole, and its checksums show any damage.
"""

import hashlib
import json
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZipFile

import cairo
from platformdirs import user_cache_path

from attnviz.lesson.fonts import fonts
from attnviz.render.job import BEATS, Job

MAX_BYTES = 1_000_000_000
_DRAWING_LIBRARIES = "attnviz av fontpkg-inter manim numpy pillow pycairo scipy svgelements typst"


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _DRAWING_LIBRARIES.split()}
    return libraries | {"cairo": cairo.cairo_version_string(), "python": sys.version.split()[0]}


def _sources() -> list[Path]:
    roots = (Path(str(files(package))) for package in ("attnviz", "attnviz.scenes"))
    return [path for root in roots for path in sorted(root.rglob("*.py"))]


def _font_stamps() -> list[tuple[str, int, int]]:
    paths = sorted({Path(font.path) for font in fonts().fonts() if font.path})
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


class Cache:
    def __init__(self) -> None:
        self.folder = user_cache_path("attnviz") / "chapters"
        self._installation = hashlib.sha256(json.dumps([versions(), _font_stamps()]).encode())
        for source in _sources():
            self._installation.update(source.read_bytes())

    def entry(self, job: Job) -> Path:
        digest = self._installation.copy()
        digest.update(json.dumps(asdict(job)).encode())
        return self.folder / f"{digest.hexdigest()}.zip"

    def fetch(self, job: Job, folder: Path) -> bool:
        """Unpack a job's files into an empty folder, if they are here and whole."""
        entry = self.entry(job)
        try:
            with ZipFile(entry) as archive:
                if archive.namelist()[-1] != BEATS:
                    return False
                archive.extractall(folder)
            entry.touch()
        except Exception:  # absent, or damaged in any of the many ways that zipfile reports
            shutil.rmtree(folder)
            folder.mkdir()
            return False
        return True

    def store(self, job: Job, folder: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (
            NamedTemporaryFile(dir=self.folder, suffix=".part", delete=False) as part,
            ZipFile(part, "w") as archive,
        ):
            # The beats go last, so that a list of members that is cut short lacks them.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == BEATS):
                archive.write(path, path.name)
        Path(part.name).replace(self.entry(job))
        self._trim()

    def _trim(self) -> None:
        """Drop what was used longest ago, until the rest is within the limit."""
        stats: dict[Path, os.stat_result] = {}
        for path in self.folder.iterdir():
            with suppress(FileNotFoundError):  # another run may be trimming too
                stats[path] = path.stat()
        room = MAX_BYTES
        for path in sorted(stats, key=lambda path: -stats[path].st_mtime_ns):
            room -= stats[path].st_size
            if room < 0:
                path.unlink(missing_ok=True)
