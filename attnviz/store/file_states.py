"""Telling whether files have changed, without reading them."""

import stat
import zlib
from collections.abc import Iterable
from pathlib import Path

# A file's size, the time of its last save, its number on the disk, and the time of its last change
# of any kind. A copy can keep the first two, as `cp -p` and unzip do, but not the others.
FileState = tuple[int, ...]
FileStates = dict[str, FileState | None]  # by path, with None for a file that does not exist
_EVERYTHING = "*"


def file_states(paths: Iterable[Path | str]) -> FileStates:
    """The state of each path, which differs once the file has been changed or replaced.

    A folder's state says only that it exists. To see files come and go, ask for its `listing`.
    """
    return {str(path): _state_of(Path(path)) for path in paths}


def listing(folder: Path) -> Path:
    """A path that stands for the names in the folder."""
    return folder / _EVERYTHING


def with_contents(paths: Iterable[Path]) -> list[Path]:
    """The paths, together with everything inside those that are folders."""
    found = [each for path in paths for each in (path, *path.rglob("*"))]
    return [*found, *(listing(path) for path in found if path.is_dir())]


def _state_of(path: Path) -> FileState | None:
    try:
        if path.name == _EVERYTHING:
            names = sorted(entry.name for entry in path.parent.iterdir())
            return len(names), zlib.crc32(ascii(names).encode())
        status = path.stat()
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(status.st_mode):
        return 0, 0
    return status.st_size, status.st_mtime_ns, status.st_ino, status.st_ctime_ns
