"""Running again whenever a lesson's files are saved."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from attnviz.store.stamps import stamps

POLL_SECONDS = 0.2


def watch(named: Callable[[], Iterable[Path]], run: Callable[[], Iterable[Path]]) -> NoReturn:
    """`run` returns any further files that it read. A save while it is running is not missed."""
    files: set[Path] = set()
    while True:
        files.update(named())
        seen = stamps(files)
        files.update(run())
        seen = stamps(files) | seen
        while stamps(files) == seen:
            time.sleep(POLL_SECONDS)
        time.sleep(POLL_SECONDS)  # let the editor finish writing
