"""The output folder. Files appear whole, and only files that attnviz wrote are ever replaced."""

import json
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from attnviz.errors import InputError

Ledger = dict[str, list[str | None]]  # path: [its kind, its chapter if it has one]


class Output:
    """Files are made in `scratch`, and moved into place together at the end."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scratch = folder / ".attnviz" / "scratch"
        self._ledger = folder / ".attnviz" / "written.json"
        self._staged: Ledger = {}

    def stage(self, name: str, kind: str, chapter: str | None = None) -> Path:
        """Where to write the file that will become `name`."""
        self._staged[name] = [kind, chapter]
        path = self.scratch / "staged" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def publish(self, kinds: Collection[str], only: Collection[str] = ()) -> list[str]:
        """Move the files in. Earlier files of these kinds go: `only` these chapters', or all."""
        written = self._read_ledger()
        for name in self._staged:
            if name not in written and (self.folder / name).exists():
                raise InputError(
                    f"{self.folder / name} is in the way, and attnviz did not write it. "
                    "Move it, or choose another folder with -o."
                )
        stale = [
            name
            for name, (kind, chapter) in written.items()
            if kind in kinds and name not in self._staged and (not only or chapter in only)
        ]
        # Recorded first, so that a run that is killed half way leaves nothing unaccounted for.
        self._write_ledger(written := written | self._staged)
        for name in self._staged:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name in self._staged:
            (self.scratch / "staged" / name).replace(self.folder / name)
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
            del written[name]
        self._write_ledger(written)
        return list(self._staged)

    def _read_ledger(self) -> Ledger:
        try:
            return dict(json.loads(self._ledger.read_text(encoding="utf-8")))
        except (FileNotFoundError, ValueError):
            return {}  # then nothing here is known to be ours, which is the safe side to err on

    def _write_ledger(self, ledger: Ledger) -> None:
        draft = self.scratch / self._ledger.name
        draft.write_text(json.dumps(ledger, indent=0), encoding="utf-8")
        draft.replace(self._ledger)


@contextmanager
def open_output(folder: Path, notify: Callable[[str], None]) -> Iterator[Output]:
    """Hold the folder for one run. A second run waits its turn."""
    output = Output(folder.absolute())
    try:
        output.scratch.parent.mkdir(parents=True, exist_ok=True)
    except (NotADirectoryError, FileExistsError, PermissionError) as error:
        raise InputError(f"{folder}: cannot be the output folder: {error.strerror}.") from error
    lock = FileLock(output.scratch.with_name("lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        notify(f"Waiting for another attnviz to finish with {folder} …")
        lock.acquire()
    try:
        shutil.rmtree(output.scratch, ignore_errors=True)  # left by a run that was killed
        output.scratch.mkdir(exist_ok=True)
        yield output
    finally:
        shutil.rmtree(output.scratch, ignore_errors=True)
        lock.release()
