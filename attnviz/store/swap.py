"""Changing many files of a folder as one: all of them change, or none does."""

import json
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path


class Swap:
    """Old files are set aside in `aside`, under a journal, until the last new one is in place."""

    def __init__(self, folder: Path, aside: Path) -> None:
        self._folder = folder
        self._aside = aside
        self._journal = aside / "journal.json"

    def run(self, incoming: Mapping[str, Path], outgoing: Collection[str]) -> None:
        """After a failure or a kill, `undo` takes back as much as was done."""
        parents = {parent for name in incoming for parent in Path(name).parents}
        folders = sorted(parent for parent in parents if not (self._folder / parent).exists())
        names = [*outgoing, *incoming]
        new = {name: _stamp(source) for name, source in incoming.items()}
        self._aside.mkdir()
        draft = self._journal.with_suffix(".draft")
        draft.write_text(json.dumps([names, new, [*map(str, folders)]]), encoding="utf-8")
        draft.replace(self._journal)
        for folder in folders:
            (self._folder / folder).mkdir()
        for number, name in enumerate(names):
            with suppress(FileNotFoundError):
                (self._folder / name).replace(self._aside / str(number))
            if name in incoming:
                incoming[name].replace(self._folder / name)
        self._journal.unlink()  # this is the moment at which it has happened
        shutil.rmtree(self._aside, ignore_errors=True)

    def undo(self) -> list[str]:
        """Returns the names that cannot be put back, as someone else's file is there by now."""
        taken = []
        if self._journal.exists():
            names, new, folders = json.loads(self._journal.read_bytes())
            for number, name in enumerate(names):
                path, old = self._folder / name, self._aside / str(number)
                if name in new and _stamp(path) == new[name]:
                    path.unlink()
                if old.exists() and path.exists():
                    taken.append(name)
                elif old.exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    old.replace(path)
            for folder in reversed(folders):
                with suppress(OSError):  # it was never made, or is in use by now
                    (self._folder / folder).rmdir()
            self._journal.unlink()
        shutil.rmtree(self._aside, ignore_errors=True)
        return taken


def _stamp(path: Path) -> str:
    """What tells this very file from any other, and stays with it when it is moved."""
    with suppress(FileNotFoundError, NotADirectoryError):
        status = path.stat()
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
    return ""
