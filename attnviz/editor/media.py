"""The pictures and recordings that a lesson names: choosing one, and noticing that one has gone."""

import os
from itertools import count
from pathlib import Path

from attnviz.editor.keys import Key, leaves
from attnviz.errors import InputError
from attnviz.lesson.order.recordings import SUFFIXES as RECORDINGS
from attnviz.lesson.resolve.bases import Table

PICTURES = (".png", ".jpg", ".jpeg", ".svg")


def missing_media(table: Table, folder: Path) -> dict[Key, str]:
    """The keys whose picture or recording is not on disk, with the names that they give."""
    return {
        key: name
        for key, name in leaves(table)
        if key[0] in ("logo", "slides", "script") and key[-1] in ("logo", "image", "audio")
        if isinstance(name, str) and name.lower().endswith((*PICTURES, *RECORDINGS))
        if not os.path.lexists(folder / name)
    }


def find_picture(name: str, content: bytes, folder: Path) -> Path | None:
    """The chosen picture, if it already lies in the lesson's folder or in one just below it.

    A browser hands over a file's name and content, but never its path.
    """
    if name != Path(name).name or name[:1] == "." or not name.lower().endswith(PICTURES):
        raise InputError(f"“{name}” is not the name of a PNG, JPEG or SVG file.")
    places = [folder, *sorted(it for it in folder.glob("[!.]*") if not it.is_symlink())]
    paths = (place / name for place in places if os.access(place / name, os.R_OK))
    return next((it for it in paths if it.is_file() and it.read_bytes() == content), None)


def write_new_file(path: Path, content: bytes) -> Path:
    """Write a file without replacing any. If its name is taken, a number is added to it."""
    paths = (path.with_stem(path.stem + f"-{n}" * (n > 1)) for n in count(1))
    unused = next(each for each in paths if not os.path.lexists(each))
    try:
        with unused.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"{unused} could not be written: {error.strerror}.") from error
    return unused
