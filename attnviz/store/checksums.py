"""The checksums of published files, which can be taken while a run does other work."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from attnviz.store.file_states import FileState, file_states
from attnviz.store.files import checksum


class Checksums:
    """Reads each file once, in a thread of its own, and again only if the file has changed."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._known: dict[tuple[Path, FileState | None], str] = {}

    def start(self, files: Iterable[Path]) -> None:
        for file in files:
            self._thread.submit(self._take, file)

    def of(self, file: Path) -> str:
        return self._thread.submit(self._take, file).result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _take(self, file: Path) -> str:
        (state,) = file_states([file]).values()
        if (file, state) not in self._known:
            self._known[file, state] = checksum(file)
        return self._known[file, state]
