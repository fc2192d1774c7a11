"""Reading a table from one of numpy's .npy and .npz files."""

import io
from pathlib import Path

import numpy as np

from attnviz.errors import InputError, unknown
from attnviz.lesson.file.sheets.sheet import MAX_TABLE_BYTES, Sheet, check_size
from attnviz.lesson.file.source import read_bytes

_ENCRYPTED = 0x1  # the flag of a zip file's member


def read_array(path: Path, name: str | None) -> Sheet:
    """The array in a file. `name` chooses one among those of an .npz."""
    array = _load(path, name)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"holds {array.dtype}, and needs real numbers.")
    if not array.size or set(array.shape[:-2]) - {1}:  # a batch of one is its table
        raise ValueError(f"has the shape {array.shape}, and needs rows and columns of one table.")
    rows = np.atleast_2d(array.reshape(array.shape[-2:]))
    check_size(*rows.shape)
    if array.dtype.kind == "f":
        # Go by the shortest digits, so that a float32's 0.29 is not 0.28999999165534973.
        return Sheet([row.astype(str).astype(float).tolist() for row in rows], [])
    return Sheet(rows.astype(float).tolist(), [])


def _load(path: Path, name: str | None) -> np.ndarray:
    content = read_bytes(path, MAX_TABLE_BYTES)
    try:
        with np.errstate(all="raise"):  # an absurd shape overflows when its cells are counted
            loaded = np.load(io.BytesIO(content), allow_pickle=False)
            return loaded if isinstance(loaded, np.ndarray) else _member(loaded, name, path)
    except InputError:
        raise
    except Exception as error:  # numpy, zipfile and the decompressors share no narrower base
        raise InputError(
            "is damaged, or holds pickled objects, which are never loaded. "
            "Save an array of numbers with numpy.save."
        ) from error


def _member(archive: np.lib.npyio.NpzFile, name: str | None, path: Path) -> np.ndarray:
    if name is None and len(archive.files) != 1:
        names = ", ".join(archive.files) or "no array"
        raise InputError(f"holds {names}. Name one, as in “{path.name}:NAME”.")
    if name is not None and name not in archive.files:
        raise InputError(unknown("array", name, archive.files))
    assert archive.zip
    members = archive.zip.infolist()
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise InputError("is encrypted. Save it without a password, with numpy.savez.")
    if sum(member.file_size for member in members) > MAX_TABLE_BYTES:
        raise InputError(f"unpacks to more than {MAX_TABLE_BYTES // 1_000_000} MB, the limit.")
    return np.asarray(archive[name or archive.files[0]])
