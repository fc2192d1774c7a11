"""Which files a change from the page may make the lesson name."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from attnviz.builtin import CONFIG, builtin_lessons
from attnviz.editor.keys import leaves
from attnviz.errors import InputError
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.source import parse_lesson
from attnviz.lesson.load import Loaded, load_draft


@dataclass(frozen=True)
class AllowedFiles:
    """The files that the lecturer named in a text editor, and the data in the lesson's folder.

    The page may name no others, so that it can neither run new Python nor read private files.
    """

    lesson: Path
    scripts: frozenset[Path] = frozenset()
    files: frozenset[Path] = frozenset()

    @classmethod
    def of(cls, lesson: Path, loaded: Loaded, named: list[Path]) -> "AllowedFiles":
        """The files that are allowed once this lesson has been read from disk."""
        # The picture or the recording of something that is dropped is named, but not looked for.
        idle = Files(lesson.parent)
        for key, value in leaves(loaded.table):
            if key[-1] in ("image", "logo", "audio") and isinstance(value, str):
                idle.find(value)
        scripts = frozenset(absolute(path) for path in named if _is_script(path))
        return cls(lesson, scripts, frozenset(map(absolute, [*named, *idle.named])))

    def load(self, text: str) -> tuple[Loaded, list[Path]]:
        """Load a draft, and list its files. One that is not allowed is refused unread."""
        files, base = _CheckedFiles(allowed=self), str(parse_lesson(text).get("base", ".toml"))
        if not (base in builtin_lessons() or base.endswith(".toml")):
            self._check_named(self.lesson.parent / base)  # a message might quote a line of it
        loaded = load_draft(self.lesson, text, files)
        for path in files.named:  # the loader passes over the faults of a scene that is not played
            self.check(path)
        return loaded, files.named

    def check(self, path: Path) -> None:
        real, home = absolute(path), absolute(self.lesson.parent)
        if _is_script(path):
            if real not in self.scripts:
                _refuse(f"{path} is Python, which the lesson does not name yet")
        elif not real.is_relative_to(absolute(CONFIG)):
            parts = real.relative_to(home).parts if real.is_relative_to(home) else ("..",)
            if any(part.startswith(".") for part in parts):
                self._check_named(path)

    def _check_named(self, path: Path) -> None:
        if "\0" in str(path) or absolute(path) not in self.files:
            _refuse(f"{path} is not among the lesson's own files")


@dataclass
class _CheckedFiles(Files):
    allowed: AllowedFiles = field(kw_only=True)

    def note(self, path: Path) -> Path:
        self.allowed.check(super().note(path))
        return path


def _is_script(path: Path) -> bool:
    return path.name.endswith(".py")


def _refuse(reason: str) -> NoReturn:
    raise InputError(f"{reason}. The page cannot add it: name it in the file, in a text editor.")
