"""The drawings of one run, by key. With its own copies, a run cannot be let down by the cache."""

from dataclasses import dataclass
from pathlib import Path

from attnviz.store import cache
from attnviz.store.files import write_whole


@dataclass(frozen=True)
class RunCache:
    folder: Path
    force: bool = False  # take nothing from the cache

    def has(self, key: str) -> bool:
        """Whether it is here, once it has been fetched if need be."""
        if not (self.force or self.path(key).exists()) and (data := cache.get(key)) is not None:
            write_whole(self.path(key), data)
        return self.path(key).exists()

    def keep(self, key: str, data: bytes) -> None:
        write_whole(self.path(key), data)
        cache.put(key, data)

    def path(self, key: str) -> Path:
        return self.folder / key
