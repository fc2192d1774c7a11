"""The record, kept in an output folder, of the files that attnviz wrote there."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from attnviz.errors import InputError

OURS = ".attnviz"  # the folder, inside an output folder, that holds attnviz's own records
LEDGER = f"{OURS}/written.json"
CHECKSUMS = f"{OURS}/checksums.json"
# If more files than this are newer than the ledger, the folder was copied, and not edited.
MOST_EDITED_BY_HAND = 5


class Entry(NamedTuple):
    kind: str  # the output that the file is part of, such as "video" or "pptx"
    chapter: str | None  # None for a file of the whole lesson


@dataclass(frozen=True)
class Ledger:
    """Both tables are keyed by a file's path within the folder."""

    entries: dict[str, Entry]
    checksums: dict[str, str]  # a file that an earlier release wrote has none

    def as_files(self) -> Iterator[tuple[str, str]]:
        """The name and text of each file that the ledger is stored in."""
        checksums = {name: self.checksums[name] for name in self.entries if name in self.checksums}
        yield CHECKSUMS, json.dumps(checksums, indent=0)
        yield LEDGER, json.dumps(self.entries, indent=0)


def read_ledger(folder: Path) -> Ledger:
    """The files that attnviz wrote and that are still in the folder."""
    try:
        entries = TypeAdapter(dict[str, Entry]).validate_json((folder / LEDGER).read_bytes())
        if any(Path(name).anchor or ".." in Path(name).parts for name in entries):
            raise ValueError("it names a file outside the folder")
        entries = {name: entry for name, entry in entries.items() if (folder / name).is_file()}
    except FileNotFoundError:
        return Ledger({}, {})
    except (ValueError, OSError) as error:
        raise InputError(
            f"{folder / LEDGER} is damaged, so attnviz cannot tell its own files from yours. "
            "Delete it along with the earlier output, or choose another folder with -o."
        ) from error
    try:
        checksums = TypeAdapter(dict[str, str]).validate_json((folder / CHECKSUMS).read_bytes())
    except (ValueError, OSError):
        checksums = {}  # which is safe, since a file with no checksum is always kept
    return Ledger(entries, checksums)


def saved_after_ledger(folder: Path, ledger: Ledger) -> list[str]:
    """The files with no checksum whose times show that someone saved them after the last run.

    An older time proves nothing, since every run renews the ledger, whichever files it writes.
    """
    later = [
        name
        for name in ledger.entries
        if name not in ledger.checksums
        and (folder / name).stat().st_mtime_ns > (folder / LEDGER).stat().st_mtime_ns
    ]
    return later if len(later) <= MOST_EDITED_BY_HAND else []
