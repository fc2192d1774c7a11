"""The output folder. Files appear together, and only files that attnviz wrote are ever replaced."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from attnviz.errors import InputError, RenderError
from attnviz.store.swap import Swap

OURS = ".attnviz"
LEDGER = f"{OURS}/written.json"
Ledger = dict[str, tuple[str, str | None]]  # path: its kind, and its chapter if it has one


class Output:
    """Files are made in `scratch`, and moved into place together at the end."""

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self.folder = folder
        self.scratch = folder / OURS / "scratch"
        self._notify = notify
        self._swap = Swap(folder, folder / OURS / "replaced")
        self._staged: Ledger = {}

    def stage(self, name: str, kind: str, chapter: str | None = None) -> Path:
        """Where to write the file that will become `name`."""
        self._staged[name] = (kind, chapter)
        path = self.scratch / "staged" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def publish(
        self, kinds: Collection[str], only: Collection[str] = (), index: str | None = None
    ) -> list[str]:
        """Move the files in. Earlier files of these kinds go: `only` these chapters', or all.

        `index` names a file that lists the others of its kind, and so cannot outlive any of them.
        """
        written = self._read_ledger()
        self._refuse_what_is_in_the_way(written)
        stale = {
            name: kind
            for name, (kind, chapter) in written.items()
            if kind in kinds and name not in self._staged and (not only or chapter in only)
        }
        orphaned = only and index in written and written[index][0] in stale.values()
        outgoing = [*stale, index] if orphaned and index else [*stale]
        kept = {name: entry for name, entry in written.items() if name not in outgoing}
        incoming = {name: self.scratch / "staged" / name for name in self._staged}
        try:
            self._swap.run(incoming | {LEDGER: self._draft(kept | self._staged)}, outgoing)
        except OSError as error:
            raise RenderError(
                f"{self.folder} is left as it was, since a file could not be replaced: {error}. "
                "If another program has it open, close it there."
            ) from error
        finally:
            self.recover()
        if orphaned:
            self._notify(f"{index} listed files that are gone, and is removed with them.")
        return list(self._staged)

    def recover(self) -> None:
        """Take back a publish that was not finished, and see that the ledger can be read."""
        taken = self._swap.undo()
        written = self._read_ledger()
        if taken:
            ours = {name: entry for name, entry in written.items() if name not in taken}
            self._draft(ours).replace(self.folder / LEDGER)

    def _refuse_what_is_in_the_way(self, written: Ledger) -> None:
        for name in self._staged:
            places = [
                parent for parent in Path(name).parents if not (self.folder / parent).is_dir()
            ]
            for place in places if name in written else [*places, Path(name)]:
                if os.path.lexists(self.folder / place):
                    raise InputError(
                        f"{self.folder / place} is in the way, and attnviz did not write it. "
                        "Move it, or choose another folder with -o."
                    )

    def _read_ledger(self) -> Ledger:
        """The files that attnviz wrote and that are still here."""
        try:
            ledger = TypeAdapter(Ledger).validate_json((self.folder / LEDGER).read_bytes())
            if any(Path(name).anchor or ".." in Path(name).parts for name in ledger):
                raise ValueError("it names a file outside the folder")
            return {name: entry for name, entry in ledger.items() if (self.folder / name).is_file()}
        except FileNotFoundError:
            return {}
        except (ValueError, OSError) as error:
            raise InputError(
                f"{self.folder / LEDGER} is damaged, so attnviz cannot tell its own files from "
                "yours. Delete it along with the earlier output, or choose another folder with -o."
            ) from error

    def _draft(self, ledger: Ledger) -> Path:
        draft = self.scratch / Path(LEDGER).name
        draft.write_text(json.dumps(ledger, indent=0), encoding="utf-8")
        return draft


@contextmanager
def open_output(folder: Path, notify: Callable[[str], None]) -> Iterator[Output]:
    """Hold the folder for one run. A second run waits its turn."""
    output = Output(folder.absolute(), notify)
    lock = FileLock(output.scratch.with_name("lock"))
    with ExitStack() as stack:
        try:
            output.scratch.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(lock.acquire(blocking=False))
        except Timeout:
            notify(f"Waiting for another attnviz to finish with {folder} …")
            stack.enter_context(lock.acquire())
        except OSError as error:
            raise InputError(f"{folder}: cannot be the output folder: {error.strerror}.") from error
        shutil.rmtree(output.scratch, ignore_errors=True)  # left by a run that was killed
        output.scratch.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, output.scratch, ignore_errors=True)
        output.recover()
        yield output
