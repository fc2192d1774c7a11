"""The output folder. A run's files appear together, and nothing that the user made is lost."""

import errno
import os
import shutil
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from attnviz.errors import InputError, RenderError
from attnviz.store.checksums import Checksums
from attnviz.store.files import identity, unused_path
from attnviz.store.ledger import OURS, Entry, Ledger, read_ledger, saved_after_ledger
from attnviz.store.transaction import Transaction

__all__ = ["OURS", "Output", "Receipt", "open_output"]

EARLIER_OUTPUT = "earlier-output"  # the folder for old files that may or may not have been edited
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Receipt(NamedTuple):
    """What is noted of a file when it is written, by which a later run can recognise it."""

    checksum: str
    identity: str


class Output:
    """Files are made in `scratch`, and are moved into the folder together by `publish`."""

    def __init__(self, folder: Path, notify: Callable[[str], None], reader: Checksums) -> None:
        self.folder = folder
        self.scratch = folder / OURS / "scratch"
        self._writing = folder  # the file that is being made, for the message if the disk fills up
        self._notify = notify
        self._transaction = Transaction(folder, folder / OURS / "replaced")
        self._staged: dict[str, Entry] = {}
        self._reader = reader
        self._kept: dict[str, str] = {}  # the checksums of published files that are already right
        self._recover()
        self._ledger = read_ledger(folder)  # as the run found it

    def stage(self, name: str, kind: str, chapter: str | None = None) -> Path:
        """Give the path at which to write the file that will be published as `name`."""
        self._staged[name] = Entry(kind, chapter)
        return self._draft(name)

    def start_reading(self, staged: Path) -> None:
        """Start to take the checksum of the published file that this one will replace."""
        if (name := self._name_of(staged)) in self._ledger.entries:
            self._reader.start(self.folder / name)

    def keep_if_unchanged(self, staged: Path, wanted: Receipt) -> bool:
        """Leave the published file of this name in place, if it is what `wanted` was given for.

        If so, the staged file need not be written. The file is read only if it has been saved or
        copied since. That is safe, because a file is always read before it is replaced.
        """
        name = self._name_of(staged)
        published, recorded = self.folder / name, self._ledger.checksums.get(name)
        if name not in self._ledger.entries or recorded != wanted.checksum:
            return False
        if identity(published) == wanted.identity or (
            published.is_file() and self._reader.of(published) == wanted.checksum
        ):
            self._kept[name] = wanted.checksum
        return name in self._kept

    def receipt(self, staged: Path) -> Receipt:
        """What `keep_if_unchanged` will need in a later run, to recognise this finished file."""
        name = self._name_of(staged)
        file = self.folder / name if name in self._kept else staged
        return Receipt(self._checksum_of(staged), identity(file))

    def finish(self, staged: Path) -> None:
        """Start to take the checksum of a staged file that will not change again."""
        self._reader.start(staged)

    def _checksum_of(self, staged: Path) -> str:
        return self._kept.get(self._name_of(staged)) or self._reader.of(staged)

    def publish(
        self, kinds: Collection[str], only: Collection[str] = (), index: str | None = None
    ) -> list[str]:
        """Move the staged files into the folder, and return their names.

        Earlier files of these `kinds` are removed: all of them, or `only` those of some chapters.
        `index` names a file that lists the others of its kind, and so is removed if any of them is.
        A file that may hold the user's work is first copied to another name.
        """
        ledger = read_ledger(self.folder)
        replaced = self._replaced_files(ledger)
        self._refuse_what_is_in_the_way(replaced.values())
        stale = [
            name
            for name, (kind, chapter) in ledger.entries.items()
            if name not in self._staged
            and (name in replaced or (kind in kinds and (not only or chapter in only)))
        ]
        notices = []
        stale_kinds = {ledger.entries[name].kind for name in stale}
        if only and index in ledger.entries and ledger.entries[index].kind in stale_kinds:
            stale.append(index)
            notices.append(f"{index} listed files that are gone, and is removed with them.")

        checksums = {name: self._checksum_of(self._staged_path(name)) for name in self._staged}
        successors = dict.fromkeys(stale) | {
            old: checksums[new] for old, new in replaced.items() if new not in self._kept
        }
        copies = self._plan_copies(successors, ledger, notices)
        for name, copy in copies.items():
            shutil.copy2(self.folder / name, self._draft(copy))
        entries = {name: entry for name, entry in ledger.entries.items() if name not in successors}
        records = dict(Ledger(entries | self._staged, ledger.checksums | checksums).as_files())
        for name, text in records.items():
            self._draft(name).write_text(text, encoding="utf-8")

        written = [name for name in self._staged if name not in self._kept]
        self._commit([*copies.values(), *written, *records], stale)
        for notice in notices:
            self._notify(notice)
        return list(self._staged)

    def being_written(self, error: OSError) -> Path:
        """The file of the folder that was being made when this error came."""
        named = Path(error.filename or "")
        is_staged = named.is_relative_to(self._staged_path(""))
        return self.folder / self._name_of(named) if is_staged else self._writing

    def _recover(self) -> None:
        """Undo a `publish` that did not finish, if there is one."""

        def move_away(name: str) -> None:
            copy = self._name_for_edited(name)
            (self.folder / name).replace(self.folder / copy)
            self._notify(self._edited_notice(name, copy))

        self._transaction.roll_back(move_away)

    def _name_of(self, staged: Path) -> str:
        return staged.relative_to(self._staged_path("")).as_posix()

    def _staged_path(self, name: str) -> Path:
        return self.scratch / "staged" / name

    def _draft(self, name: str) -> Path:
        self._writing = self.folder / name
        path = self._staged_path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _replaced_files(self, ledger: Ledger) -> dict[str, str]:
        """For each file in the ledger whose place a staged file takes, the name of that one.

        The names differ if a slide was renamed from Intro to intro, on a disk that ignores case.
        """
        staged = {_folded(name): name for name in self._staged}
        replaced = {}
        for old in ledger.entries:
            new = staged.get(_folded(old))
            if (
                new
                and (self.folder / new).exists()
                and (self.folder / new).samefile(self.folder / old)
            ):
                replaced[old] = new
        return replaced

    def _refuse_what_is_in_the_way(self, replacing: Collection[str]) -> None:
        """Raise if a staged file needs a place that holds something attnviz did not write."""
        for name in self._staged:
            places = [
                parent for parent in Path(name).parents if not (self.folder / parent).is_dir()
            ]
            for place in places if name in replacing else [*places, Path(name)]:
                if os.path.lexists(self.folder / place):
                    raise InputError(
                        f"{self.folder / place} is in the way, and attnviz did not write it. "
                        "Move it, or choose another folder with -o."
                    )

    def _plan_copies(
        self, successors: Mapping[str, str | None], ledger: Ledger, notices: list[str]
    ) -> dict[str, str]:
        """Choose a new name for each old file that may hold the user's work, and add notices of it.

        `successors` has each file that is about to go, with the checksum of any that replaces it.
        """
        at_risk = [
            name
            for name, successor in successors.items()
            if self._reader.of(self.folder / name) not in (successor, ledger.checksums.get(name))
        ]
        certain = {*ledger.checksums, *saved_after_ledger(self.folder, ledger)}
        copies = {name: self._name_for_edited(name) for name in at_risk if name in certain}
        notices += [self._edited_notice(name, copy) for name, copy in copies.items()]
        if doubtful := [name for name in at_risk if name not in certain]:
            kept = unused_path(self.folder / EARLIER_OUTPUT)
            copies |= {name: f"{kept.name}/{name}" for name in doubtful}
            tops = dict.fromkeys("".join(name.partition("/")[:2]) for name in doubtful)
            notices.append(
                f"An earlier release of attnviz wrote {', '.join(tops)} and left no way to tell "
                f"whether you changed them, so the old files are kept in {kept}. "
                "Delete that folder if you changed nothing."
            )
        return copies

    def _name_for_edited(self, name: str) -> str:
        path = self.folder / name
        copy = unused_path(path.with_stem(f"{path.stem}.edited"))
        return copy.relative_to(self.folder).as_posix()

    def _edited_notice(self, name: str, copy: str) -> str:
        return (
            f"{name} was changed after attnviz wrote it. "
            f"Your version is kept as {self.folder / copy}."
        )

    def _commit(self, incoming: Collection[str], outgoing: Collection[str]) -> None:
        try:
            self._transaction.commit({name: self._staged_path(name) for name in incoming}, outgoing)
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            raise RenderError(
                f"{self.folder} is left as it was, since a file could not be replaced: {error}. "
                "If another program has it open, close it there."
            ) from error
        finally:
            self._recover()


def _folded(name: str) -> str:
    """The name as a disk that ignores case and Unicode form compares it."""
    return unicodedata.normalize("NFC", name).casefold()


@contextmanager
def open_output(folder: Path, notify: Callable[[str], None]) -> Iterator[Output]:
    """Hold the folder for one run. A second run on the same folder waits for the first."""
    lock = FileLock((ours := folder.absolute() / OURS) / "lock")
    with ExitStack() as stack:
        try:
            ours.mkdir(parents=True, exist_ok=True)
            stack.enter_context(lock.acquire(blocking=False))
        except Timeout:
            notify(f"Waiting for another attnviz to finish with {folder} …")
            stack.enter_context(lock.acquire())
        except OSError as error:
            raise InputError(f"{folder}: cannot be the output folder: {error.strerror}.") from error
        output = Output(folder.absolute(), notify, stack.enter_context(closing(Checksums())))
        shutil.rmtree(output.scratch, ignore_errors=True)  # left by a run that was killed
        output.scratch.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, output.scratch, ignore_errors=True)
        try:
            yield output
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
            raise RenderError(
                f"{output.being_written(error)} could not be written: {os.strerror(error.errno)}. "
                "The folder is left as it was. Make room, or choose another disk with -o."
            ) from error
