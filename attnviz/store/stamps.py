"""Telling whether files have changed, without reading them."""

import stat
import zlib
from collections.abc import Iterable
from pathlib import Path

Stamps = dict[str, tuple[int, int] | None]  # path: its size and time, if it exists
_EVERYTHING = "*"


def stamps(paths: Iterable[Path | str]) -> Stamps:
    """A folder's stamp says only that it is there. What it holds is stamped as `listing(it)`."""
    return {str(path): _stamp(Path(path)) for path in paths}


def listing(folder: Path) -> Path:
    return folder / _EVERYTHING


def with_contents(paths: Iterable[Path]) -> list[Path]:
    """The files, and the folders with all that is in them."""
    found = [each for path in paths for each in (path, *path.rglob("*"))]
    return [*found, *(listing(path) for path in found if path.is_dir())]


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        if path.name == _EVERYTHING:
            names = sorted(entry.name for entry in path.parent.iterdir())
            return len(names), zlib.crc32(ascii(names).encode())
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (0, 0) if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)
