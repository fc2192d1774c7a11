"""Running again whenever a lesson's files are saved."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

POLL_SECONDS = 0.2


def watch(files: list[Path], run: Callable[[], None]) -> NoReturn:
    """`run` may add to `files`. A save that comes while it is running is not missed."""
    while True:
        seen = _stamps(files)
        run()
        seen = _stamps(files) | seen
        while _stamps(files) == seen:
            time.sleep(POLL_SECONDS)
        time.sleep(POLL_SECONDS)  # let the editor finish writing


def _stamps(files: list[Path]) -> dict[Path, int | None]:
    return {path: _modified(path) for path in files}


def _modified(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:  # some editors save by removing the file first
        return None
