"""The cache: finished work, kept by key in the user's cache folder so that later runs can reuse it.

Each entry is one file. It starts with a checksum, so that a damaged entry counts as missing.
"""

import hashlib
import json
import os
import pickle
import zlib
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from attnviz.store.files import write_whole

MAX_BYTES = 1_000_000_000
_CHECKSUM_BYTES = 4


def key_of(*parts: object) -> str:
    """A hash of the parts, which may be dataclasses or anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, default=_fields_of).encode()).hexdigest()


def _fields_of(instance: Any) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def _folder() -> Path:
    return user_cache_path("attnviz")


def get(key: str) -> bytes | None:
    """The entry's data, or None if it is missing or damaged. This marks it as recently used."""
    file = _folder() / key
    try:
        with file.open("rb", buffering=0) as entry:
            stored, data = entry.read(_CHECKSUM_BYTES), entry.readall()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(file)
    return data if stored == _checksum(key, data) else None


def put(key: str, data: bytes) -> None:
    """Store the data if possible. A cache that cannot be written only makes later runs slower."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        write_whole(_folder() / key, entry_of(key, data))


def link(key: str, target: Path) -> None:
    """Make `target` hold the entry, unless that is missing or damaged.

    It is a hard link, since a copy of a whole lecture's entries takes seconds to make and to
    delete. Only on a disk that cannot link to the cache is it a copy.
    """
    if (data := get(key)) is not None:
        try:
            os.link(_folder() / key, target)
        except OSError:
            write_whole(target, entry_of(key, data))


def entry_of(key: str, data: bytes) -> bytes:
    return _checksum(key, data) + data


def data_in(entry: Path) -> bytes:
    """The data of an entry that is already known to be sound."""
    with entry.open("rb", buffering=0) as file:
        file.seek(_CHECKSUM_BYTES)
        return file.readall()


def fetch(key: object, folder: Path) -> bool:
    """Make the folder and fill it with the files stored under the key. False if there are none."""
    folder.mkdir(parents=True, exist_ok=True)
    data = get(key_of(key))
    for name, content in pickle.loads(data).items() if data else ():
        (folder / name).write_bytes(content)
    return data is not None


def store(key: object, folder: Path) -> None:
    """Store all the files of the folder as one entry."""
    put(key_of(key), pickle.dumps({path.name: path.read_bytes() for path in folder.iterdir()}))


def trim() -> None:
    """Delete the entries that were used longest ago, until the cache is within its limit."""
    stats: dict[str, os.stat_result] = {}
    with suppress(OSError), os.scandir(_folder()) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # another run may be trimming too
                stats[entry.name] = entry.stat()
    room = MAX_BYTES
    for name in sorted(stats, key=lambda name: -stats[name].st_mtime_ns):
        room -= stats[name].st_size
        if room < 0:
            with suppress(OSError):
                (_folder() / name).unlink()


def _checksum(key: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
