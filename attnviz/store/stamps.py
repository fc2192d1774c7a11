"""Telling whether files have changed, without reading them."""

from collections.abc import Iterable
from pathlib import Path

Stamps = dict[str, tuple[int, int] | None]  # path: its size and time, if it exists


def stamps(paths: Iterable[Path | str]) -> Stamps:
    return {str(path): _stamp(Path(path)) for path in paths}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
