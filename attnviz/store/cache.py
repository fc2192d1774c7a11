"""Folders of finished work, kept by key in the user's cache folder.

An entry is one zip file: it appears whole, and its checksums show any damage.
"""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

from platformdirs import user_cache_path

MAX_BYTES = 1_000_000_000


def _folder() -> Path:
    return user_cache_path("attnviz")


def _entry(key: object) -> Path:
    return _folder() / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()}.zip"


def _index(archive: ZipFile) -> bytes:
    """Kept as the archive's comment, since no checksum covers the list of its members."""
    return hashlib.sha256(json.dumps(archive.namelist()).encode()).hexdigest().encode()


def fetch(key: object, folder: Path) -> bool:
    """Make the folder anew, holding the entry's files if they are here and whole."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with ZipFile(_entry(key)) as archive:
            if whole := archive.comment == _index(archive):
                archive.extractall(folder)
        os.utime(_entry(key))
    except Exception:  # absent, or damaged in any of the many ways that zipfile reports
        shutil.rmtree(folder, ignore_errors=True)
        whole = False
    folder.mkdir(parents=True, exist_ok=True)
    return whole


def store(key: object, folder: Path) -> None:
    """A cache that is full or cannot be written costs time later, and is no reason to fail now."""
    draft = _folder() / f"{uuid4().hex}.part"
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        try:
            with ZipFile(draft, "w") as archive:
                for path in sorted(folder.iterdir()):
                    archive.write(path, path.name)
                archive.comment = _index(archive)
            draft.replace(_entry(key))
        finally:
            draft.unlink(missing_ok=True)
        _trim()


def _trim() -> None:
    """Drop what was used longest ago, until the rest is within the limit."""
    stats: dict[Path, os.stat_result] = {}
    for path in _folder().iterdir():
        with suppress(FileNotFoundError):  # another run may be trimming too
            stats[path] = path.stat()
    room = MAX_BYTES
    for path in sorted(stats, key=lambda path: -stats[path].st_mtime_ns):
        room -= stats[path].st_size
        if room < 0:
            path.unlink(missing_ok=True)
