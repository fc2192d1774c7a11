"""The lesson file, which is the editor's only state. The page and a text editor both write it."""

import os
import shutil
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from attnviz.editor.allowed_files import AllowedFiles
from attnviz.editor.keys import Key, differences, dotted, overlap, put
from attnviz.editor.rewriting import rewritten
from attnviz.errors import InputError
from attnviz.lesson.bases import Table
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.source import MAX_LESSON_BYTES, parse_lesson, read_bytes, read_lesson_file
from attnviz.lesson.load import Loaded, load_draft
from attnviz.lesson.notices import listed
from attnviz.store.stamps import Stamps, stamps, with_contents

MOST_STEPS = 200
_BOM = "\ufeff"
Direction = Literal["undo", "redo"]


class Conflict(InputError):
    """The file has changed in a way that the page has not seen."""


@dataclass(frozen=True)
class Step:
    """From one text to another."""

    old: str
    new: str

    @cached_property
    def changes(self) -> dict[Key, Any]:
        return differences(parse_lesson(self.old), parse_lesson(self.new))


class Draft(NamedTuple):
    """A step that gives a valid lesson, and is not saved yet."""

    step: Step
    loaded: Loaded
    named: list[Path]
    direction: Direction | None = None


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.loaded: Loaded | None = None  # the last valid lesson
        self.problem = ""  # with the file as it is now
        self.caution = ""
        self.epoch = 0  # how often it was changed from elsewhere
        self.history: dict[Direction, deque[Step]] = {
            "undo": deque(maxlen=MOST_STEPS),
            "redo": deque(maxlen=MOST_STEPS),
        }
        self._text = ""  # of that last valid lesson
        self._allowed = AllowedFiles(path)
        self._changed: dict[Key, int] = {}  # from elsewhere, and in which epoch
        self._named = [path]
        self._seen: Stamps = {}
        self.refresh()

    @property
    def table(self) -> Table:
        return parse_lesson(self._text)

    def stamps(self) -> Stamps:
        return stamps(with_contents(self._named))

    def refresh(self) -> bool:
        """Take in what was saved elsewhere, to the file or to one that it names, if anything."""
        if (seen := self.stamps()) == self._seen:
            return False
        files = Files()
        try:
            text = self._read()
            loaded = load_draft(self.path, text, files)
        except InputError as error:
            self.problem = str(error)
        else:
            self._note_changes(text)
            self._text, self.loaded, self.problem = text, loaded, ""
            self._allowed = AllowedFiles.of(self.path, loaded, files.named)
        self._follow(files.named or [self.path], seen)
        return True

    def check_unchanged(self, keys: Iterable[Key], epoch: int) -> None:
        for key in keys:
            if any(at > epoch and overlap(key, other) for other, at in self._changed.items()):
                raise Conflict(
                    f"{dotted(key)} was changed in the file meanwhile, and is left as it is there."
                )

    def draft(self, table: Table) -> Draft:
        self.check_valid()
        return self._draft(self._text if table == self.table else rewritten(self._text, table))

    def draft_step(self, direction: Direction) -> Draft:
        """What was saved elsewhere since the step stays. If that is in its way, it is forgotten."""
        self.check_valid()
        if not (steps := self.history[direction]):
            raise InputError(f"There is nothing to {direction}.")
        step = steps[-1]
        try:
            if step.old == self._text:
                return self._draft(step.new)._replace(direction=direction)
            since = Step(step.old, self._text).changes
            if taken := [
                dotted(it) for it in step.changes if any(overlap(it, key) for key in since)
            ]:
                raise Conflict(f"{listed(taken)} was changed in the file since.")
            return self.draft(_with(self.table, step.changes))._replace(direction=direction)
        except InputError as error:
            steps.pop()
            raise type(error)(f"That step cannot be taken, and is passed over: {error}") from error

    def save(self, draft: Draft) -> None:
        old, new = draft.step.old, draft.step.new
        if new != old:
            self._write(old, new)
            self.history["redo" if draft.direction == "undo" else "undo"].append(Step(new, old))
        if draft.direction:
            self.history[draft.direction].pop()
        elif new != old:
            self.history["redo"].clear()
        self._text, self.loaded, self.caution = new, draft.loaded, ""
        self._follow(draft.named, self._seen)

    def check_valid(self) -> None:
        if self.problem:
            raise Conflict(f"Mend the file in your text editor first. {self.problem}")

    def _draft(self, text: str) -> Draft:
        if len(text.encode(errors="replace")) > MAX_LESSON_BYTES:
            raise InputError(
                f"the file would be over {MAX_LESSON_BYTES // 1_000_000} MB, the limit."
            )
        return Draft(Step(self._text, text), *self._allowed.load(text))

    def _follow(self, named: list[Path], seen: Stamps) -> None:
        """`seen` is from before the files were read, so that a save in between is not missed."""
        self._named = named
        self._seen = {path: seen.get(path, stamp) for path, stamp in self.stamps().items()}

    def _note_changes(self, text: str) -> None:
        """A text editor that saves an old buffer takes back the page's changes. Say so."""
        if not (changes := Step(self._text, text).changes):
            return
        self.epoch, self.caution = self.epoch + 1, ""
        self._changed |= dict.fromkeys(changes, self.epoch)
        earlier = [change for step in self.history["undo"] for change in step.changes.items()]
        way_back = Step(text, self._text).changes
        if lost := {key: way_back[key] for key in changes if (key, changes[key]) in earlier}:
            self.caution = f"A save from elsewhere took back {listed([*map(dotted, lost)])}."
            with suppress(InputError):
                again = rewritten(text, _with(parse_lesson(text), lost))
                self.history["redo"].append(Step(text, again))
                self.caution += " Redo makes your change again."

    def _read(self) -> str:
        try:
            read_lesson_file(self.path)  # for its messages
            return _plain(read_bytes(self.path, MAX_LESSON_BYTES))
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error

    def _write(self, old: str, new: str) -> None:
        """Whole or not at all, through a link, and with the file's own mode and line ends."""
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
            written = stamps([draft])[str(draft)]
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
    for key in sorted(
        changes, key=lambda key: changes[key] is not None
    ):  # a text may become a table
        put(table, key, changes[key])
    return table
