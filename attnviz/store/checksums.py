"""The checksums of large files, which can be taken while a run does other work."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from attnviz.store.file_states import FileState, file_states
from attnviz.store.files import checksum


class Checksums:
    """Reads each file once, in a thread of its own, and again only if the file has changed."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._taken: dict[tuple[Path, FileState | None], Future[str]] = {}

    def start(self, file: Path) -> None:
        self._taking(file)

    def of(self, file: Path) -> str:
        return self._taking(file).result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _taking(self, file: Path) -> Future[str]:
        (state,) = file_states([file]).values()
        if (file, state) not in self._taken:
            self._taken[file, state] = self._thread.submit(checksum, file)
        return self._taken[file, state]
