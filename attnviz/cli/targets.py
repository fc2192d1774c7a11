"""The single file that a command is told to write with -o.

A command overwrites only a file of the kind that it writes. So a slip such as `-o lesson.toml`
is refused before any work is done, and destroys nothing.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from attnviz.errors import InputError, reachable
from attnviz.store.files import write_whole

_BYTES_READ = 20_000_000  # more than any of the JSON files that attnviz writes


@dataclass(frozen=True)
class Kind:
    name: str  # as a message calls it
    recognises: Callable[[bytes], bool]  # given the start of a file


def json_kind(name: str, *keys: str) -> Kind:
    """The kind of a JSON object that has `format`, `model` and these keys."""

    def recognises(content: bytes) -> bool:
        try:
            table = json.loads(content)
        except (ValueError, RecursionError):
            return False
        return isinstance(table, dict) and {"format", "model", *keys} <= table.keys()

    return Kind(name, recognises)


def _signed_kind(name: str, signature: bytes) -> Kind:
    return Kind(name, lambda content: bool(re.match(signature, content, re.DOTALL)))


CAPTURE = json_kind("a capture", "q", "k", "v")
SENSES = json_kind("a senses file", "senses", "positions")
INSPECTION = json_kind("an inspection", "prompt", "lens", "losses")
IMPORTED_TABLES = _signed_kind("the tables of an imported model", rb"PK.{28}settings\.npy")
CLIPS = {
    "gif": _signed_kind("a GIF", b"GIF8"),
    "webp": _signed_kind("a WebP file", b"RIFF....WEBP"),
    "mp4": _signed_kind("an MP4 file", b"....ftyp"),
}


class Target:
    """Make one before the work starts, so that a wrong -o is refused at once."""

    def __init__(self, path: Path, kind: Kind) -> None:
        self._path = reachable(path, "-o")
        self._kind = kind
        self._check()

    def write(self, data: bytes) -> None:
        self._check()  # again, since the work may have taken minutes
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self._path.resolve(), data)

    def _check(self) -> None:
        folder = next(parent for parent in self._path.absolute().parents if parent.exists())
        if not folder.is_dir():
            raise InputError(f"-o: {self._path} cannot be written, since {folder} is not a folder.")
        if self._path.exists() and not self._is_replaceable():
            raise InputError(
                f"-o: {self._path} exists already and is not {self._kind.name}, so it is left as "
                "it is. Choose another name."
            )

    def _is_replaceable(self) -> bool:
        """An empty file holds nothing to lose, and scripts often make one to reserve a name."""
        if not self._path.is_file():
            return False
        with self._path.open("rb") as file:
            content = file.read(_BYTES_READ)
        return not content or self._kind.recognises(content)
