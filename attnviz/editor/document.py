"""The lesson file, which is the editor's only state. The page and a text editor both write it."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
from uuid import uuid4

import tomli_w

from attnviz.editor.allowed_files import AllowedFiles
from attnviz.editor.keys import Key, differences, dotted, leaves, overlap, put
from attnviz.editor.losses import Losses
from attnviz.editor.media import missing_media
from attnviz.editor.merging import merged
from attnviz.editor.rewriting import rewritten
from attnviz.errors import InputError
from attnviz.lesson.advice.notices import listed
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.source import MAX_LESSON_BYTES, parse_lesson, read_bytes, read_lesson_file
from attnviz.lesson.load import Loaded, load_draft
from attnviz.lesson.resolve.bases import Table
from attnviz.store.file_states import FileStates, file_states, with_contents

MOST_STEPS = 200
_BOM = "\ufeff"
Direction = Literal["undo", "redo"]


class Conflict(InputError):
    """The file has changed in a way that the page has not seen."""


@dataclass(frozen=True)
class Revision:
    """The file's text before and after one change."""

    old: str
    new: str


class Draft(NamedTuple):
    """A revision that gives a valid lesson, and is not saved yet."""

    revision: Revision
    loaded: Loaded
    named: list[Path]  # the files that the lesson reads
    missing: dict[Key, str]  # the pictures and recordings that it had to be loaded without
    direction: Direction | None = None


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.loaded: Loaded | None = None  # the last valid lesson
        self.problem = ""  # why the file cannot be loaded as it is now
        self.missing: dict[Key, str] = {}
        self.losses = Losses()
        self.epoch = 0  # how often the file's values have changed
        self.history: dict[Direction, deque[Revision]] = {
            "undo": deque(maxlen=MOST_STEPS),
            "redo": deque(maxlen=MOST_STEPS),
        }
        self._text = ""  # of that last valid lesson
        self._is_behind = False  # whether the file holds another text, which is not valid
        self._allowed = AllowedFiles(path)
        self._gone: set[str] = set()  # the pictures and recordings that went missing on disk
        self._changed: dict[Key, tuple[int, str | None]] = {}  # in which epoch, and by which tab
        self._named = [path]
        self._seen: FileStates = {}
        self.refresh()

    @property
    def table(self) -> Table:
        return parse_lesson(self._text)

    def file_states(self) -> FileStates:
        return file_states(with_contents(self._named))

    def refresh(self) -> bool:
        """Read the lesson again if it or a file that it names has changed, and say if so."""
        if (seen := self.file_states()) == self._seen:
            return False
        files, text = Files(), None
        try:
            text = self._read()
            self._gone |= {*missing_media(parse_lesson(text), self.path.parent).values()}
            draft = self._load(text, lambda it: (load_draft(self.path, it, files), files.named))
        except InputError as error:
            self.problem, self._is_behind = str(error), text != self._text or not self.loaded
        else:
            self.losses.saved_elsewhere(self.table, parse_lesson(text))
            self._take(draft, tab=None)
            self._allowed = AllowedFiles.of(self.path, draft.loaded, draft.named)
        self._follow(files.named or [self.path], seen)
        return True

    def check_editable(self) -> None:
        """A fault in the file's text locks the page. A fault in a file that it names does not."""
        if self._is_behind:
            raise Conflict(f"Mend the file in your text editor first. {self.problem}")

    def check_unchanged(self, keys: Iterable[Key], epoch: int, tab: str) -> None:
        """Refuse to write over what a text editor or another tab has changed since this epoch."""
        unseen = [key for key, (at, by) in self._changed.items() if at > epoch and by != tab]
        for key in keys:
            if any(overlap(key, other) for other in unseen):
                raise Conflict(
                    f"{dotted(key)} was changed in the file meanwhile, and is left as it is there. "
                    "Press Enter to replace it all the same, or Esc to see it."
                )

    def draft(self, table: Table) -> Draft:
        self.check_editable()
        return self._draft(self._text if table == self.table else rewritten(self._text, table))

    def draft_step(self, direction: Direction) -> Draft:
        """Undo or redo one change, and keep whatever was saved elsewhere since it was made.

        If the same value was changed there, the step is refused and taken off the history.
        """
        self.check_editable()
        if not (steps := self.history[direction]):
            if direction == "redo" and self.losses.lost:
                return self.draft_lost()
            raise InputError(f"There is nothing to {direction}.")
        try:
            if steps[-1].old == self._text:
                return self._draft(steps[-1].new)._replace(direction=direction)
            return self.draft(self._replayed(steps[-1]))._replace(direction=direction)
        except InputError as error:
            steps.pop()
            raise type(error)(f"That step cannot be taken, and is passed over: {error}") from error

    def draft_lost(self) -> Draft:
        """Make the changes again that an old buffer took back."""
        return self.draft(_with(self.table, self.losses.lost))

    def save(self, draft: Draft, tab: str | None = None) -> None:
        old, new = draft.revision.old, draft.revision.new
        if new != old:
            self._write(old, new)
            self.history["redo" if draft.direction == "undo" else "undo"].append(Revision(new, old))
            self.losses.saved_by_page(self.table, parse_lesson(new))
        if draft.direction:
            self.history[draft.direction].pop()
        elif new != old:
            self.history["redo"].clear()
        self._take(draft, tab)
        self._follow(draft.named, self._seen)

    def _replayed(self, revision: Revision) -> Table:
        """The file's present table, with the change of an earlier revision made in it."""
        old, now = parse_lesson(revision.old), self.table
        before, present = dict(leaves(old)), dict(leaves(now))
        changes, since = differences(old, parse_lesson(revision.new)), differences(old, now)
        clashes = []
        for key, value in changes.items():
            base, theirs = before.get(key), present.get(key)
            changes[key] = both = merged(base, value, theirs)
            is_reshaped = any(key != other and overlap(key, other) for other in since)
            if is_reshaped or both == theirs or both != merged(base, theirs, value):
                clashes.append(dotted(key))
        if clashes:
            raise Conflict(f"{listed(clashes)} was changed in the file since.")
        return _with(now, changes)

    def _draft(self, text: str) -> Draft:
        if len(text.encode(errors="replace")) > MAX_LESSON_BYTES:
            raise InputError(
                f"the file would be over {MAX_LESSON_BYTES // 1_000_000} MB, the limit."
            )
        return self._load(text, self._allowed.load)

    def _load(self, text: str, load: Callable[[str], tuple[Loaded, list[Path]]]) -> Draft:
        """Load a text, if need be without the pictures and recordings that went missing on disk.

        The page so goes on working, and the lecturer can choose another file there.
        """
        try:
            return Draft(Revision(self._text, text), *load(text), {})
        except InputError:
            absent = missing_media(table := parse_lesson(text), self.path.parent)
            if not (missing := {key: it for key, it in absent.items() if it in self._gone}):
                raise
        loaded, named = load(tomli_w.dumps(_with(table, dict.fromkeys(missing, ""))))
        named += [self.path.parent / name for name in missing.values()]
        return Draft(Revision(self._text, text), loaded, named, missing)

    def _take(self, draft: Draft, tab: str | None) -> None:
        """Make a draft the present state, and note which keys it changed."""
        if changes := differences(self.table, parse_lesson(draft.revision.new)):
            self.epoch += 1
            self._changed |= dict.fromkeys(changes, (self.epoch, tab))
        self._text, self.loaded, self.missing = draft.revision.new, draft.loaded, draft.missing
        self.problem, self._is_behind = "", False

    def _follow(self, named: list[Path], seen: FileStates) -> None:
        """Watch these files. `seen` dates from before they were read, so no save is missed."""
        self._named = named
        self._seen = {path: seen.get(path, state) for path, state in self.file_states().items()}

    def _read(self) -> str:
        try:
            read_lesson_file(self.path)  # for its messages
            return _plain(read_bytes(self.path, MAX_LESSON_BYTES))
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error

    def _write(self, old: str, new: str) -> None:
        """Replace the file in one step, and keep its permissions, its line ends and any link."""
        real = absolute(self.path)
        draft = real.with_name(f".{uuid4().hex}.part")
        try:
            with real.open("r+b") as file:  # a file that is read-only stays so
                content = file.read()
            styled = _BOM * content.startswith(_BOM.encode()) + new
            with draft.open("xb") as file:
                file.write(styled.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode())
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(real, draft)
            written = file_states([draft])[str(draft)]
            if _plain(real.read_bytes()) != old:
                raise Conflict("The file was saved from elsewhere just now. Try again.")
            draft.replace(real)
            self._seen[str(self.path)] = written
        except OSError as error:
            raise InputError(f"{self.path} could not be saved: {error.strerror}.") from error
        finally:
            draft.unlink(missing_ok=True)


def _plain(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def _with(table: Table, changes: dict[Key, Any]) -> Table:
    """Make the changes in the table. Removals come first, since a text may become a table."""
    for key in sorted(changes, key=lambda key: changes[key] is not None):
        put(table, key, changes[key])
    return table
