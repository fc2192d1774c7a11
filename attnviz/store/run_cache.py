"""The cache entries that one run uses, in a folder of its own.

Another run may trim the shared cache at any time, and the entries in this folder stay.
"""

from dataclasses import dataclass
from pathlib import Path

from attnviz.store import cache
from attnviz.store.files import write_whole


@dataclass(frozen=True)
class RunCache:
    """A folder with a file for each key, filled from the shared cache and writing through to it."""

    folder: Path
    force: bool = False  # take nothing from the cache

    def has(self, key: str) -> bool:
        """Whether the entry is here, once it has been fetched from the shared cache if need be."""
        file = self.folder / key
        if not (self.force or file.exists()):
            cache.link(key, file)
        return file.exists()

    def keep(self, key: str, data: bytes) -> None:
        write_whole(self.folder / key, cache.entry_of(key, data))
        cache.put(key, data)

    def read(self, key: str) -> bytes:
        """The data of an entry that this run has kept, or has found with `has`."""
        return cache.data_in(self.folder / key)

    def save_as(self, key: str, file: Path) -> Path:
        file.write_bytes(self.read(key))
        return file
