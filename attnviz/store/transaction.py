"""Replacing many files of a folder in one step, so that either all of them change or none does."""

import json
import shutil
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path

from attnviz.store.files import identity


class Transaction:
    """Old files wait in the folder `backup` until the last new file is in place.

    A journal in that folder lists what is being done, so that even after a kill the next run can
    put everything back.
    """

    def __init__(self, folder: Path, backup: Path) -> None:
        self._folder = folder
        self._backup = backup
        self._journal = backup / "journal.json"

    def commit(self, incoming: Mapping[str, Path], outgoing: Collection[str]) -> None:
        """Remove the `outgoing` files, and move each `incoming` file to its name in the folder."""
        parents = {parent for name in incoming for parent in Path(name).parents}
        folders = sorted(parent for parent in parents if not (self._folder / parent).exists())
        names = [*outgoing, *incoming]
        new = {name: identity(source) for name, source in incoming.items()}
        self._backup.mkdir()
        draft = self._journal.with_suffix(".draft")
        draft.write_text(json.dumps([names, new, [*map(str, folders)]]), encoding="utf-8")
        draft.replace(self._journal)
        for folder in folders:
            (self._folder / folder).mkdir()
        for number, name in enumerate(names):
            with suppress(FileNotFoundError):
                (self._folder / name).replace(self._backup / str(number))
            if name in incoming:
                incoming[name].replace(self._folder / name)
        self._journal.unlink()  # from this moment, there is nothing to roll back
        shutil.rmtree(self._backup, ignore_errors=True)

    def roll_back(self, move_away: Callable[[str], None]) -> None:
        """Undo a commit that did not finish, if there is one.

        If the user has since saved a file where an old one belongs, `move_away` is called with
        its name first.
        """
        if self._journal.exists():
            names, new, folders = json.loads(self._journal.read_bytes())
            # Backwards, since on a disk that ignores case two of the names may be one place.
            for number, name in reversed([*enumerate(names)]):
                path, old = self._folder / name, self._backup / str(number)
                if name in new and identity(path) == new[name]:
                    path.unlink()
                if old.exists():
                    if path.exists():
                        move_away(name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    old.replace(path)
            for folder in reversed(folders):
                with suppress(OSError):  # it was never made, or is in use by now
                    (self._folder / folder).rmdir()
            self._journal.unlink()
        shutil.rmtree(self._backup, ignore_errors=True)
