"""Finished work, kept by key in the user's cache folder.

An entry is one file. It appears whole, and starts with a checksum that shows any later damage.
"""

import hashlib
import json
import os
import pickle
import zlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from attnviz.store.files import write_whole

MAX_BYTES = 1_000_000_000


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _folder() -> Path:
    return user_cache_path("attnviz")


def get(key: str) -> bytes | None:
    try:
        entry = (_folder() / key).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(_folder() / key)
    data = entry[4:]
    return data if entry[:4] == _checksum(key, data) else None


def put(key: str, data: bytes) -> None:
    """A cache that is full or cannot be written costs time later, and is no reason to fail now."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        write_whole(_folder() / key, _checksum(key, data) + data)


def fetch(key: object, folder: Path) -> bool:
    """Make the folder, holding the files that were stored under the key if they are whole."""
    folder.mkdir(parents=True, exist_ok=True)
    data = get(key_of(key))
    for name, content in pickle.loads(data).items() if data else ():
        (folder / name).write_bytes(content)
    return data is not None


def store(key: object, folder: Path) -> None:
    put(key_of(key), pickle.dumps({path.name: path.read_bytes() for path in folder.iterdir()}))


def trim() -> None:
    """Drop what was used longest ago, until the rest is within the limit."""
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
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4)
