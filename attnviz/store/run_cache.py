"""One run's own copies of the cache entries that it uses.

Another run may trim or damage the shared cache at any time, and these copies stay.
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
        if not (self.force or self.path(key).exists()) and (data := cache.get(key)) is not None:
            write_whole(self.path(key), data)
        return self.path(key).exists()

    def keep(self, key: str, data: bytes) -> None:
        write_whole(self.path(key), data)
        cache.put(key, data)

    def path(self, key: str) -> Path:
        return self.folder / key
