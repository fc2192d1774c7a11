"""Writing one file safely, and taking the checksum of one."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4


def checksum(path: Path) -> str:
    """The file's SHA-256. It is read in large pieces, so that a thread seldom has to wait."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(8_000_000):
            digest.update(piece)
    return digest.hexdigest()


def write_whole(path: Path, data: bytes) -> None:
    """Write the file so that it holds either all of the data or whatever it held before."""
    draft = path.with_name(f"{uuid4().hex}.part")
    try:
        with naming_failures(path):
            draft.write_bytes(data)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming_failures(file: Path | str) -> Iterator[None]:
    """Make any OSError name this file. One from a full disk names no file by itself."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from error


def unused_path(path: Path) -> Path:
    """The path itself if nothing is there, or else the first free one with -2, -3… in its name."""
    numbered = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(candidate for candidate in numbered if not os.path.lexists(candidate))


def identity(path: Path) -> str:
    """A text that tells this file from any other, and stays the same when the file is moved."""
    with suppress(FileNotFoundError, NotADirectoryError):
        status = path.stat()
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
    return ""
