"""The two ways a command fails without a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path


class Failure(Exception):
    inputs: Sequence[str] = ()  # files that a lecturer's own scene had read when it failed


class InputError(Failure):
    """The user gave something that cannot be used. The message says what would be right."""


class RenderError(Failure):
    """The input was good, but the output could not be made."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, with the nearest right one and then all of them."""
    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1)
    guess = f" Did you mean “{nearest[0]}”?" if nearest else ""
    shown = name[:60] + "…" * (len(name) > 60)
    return f"unknown {kind} “{shown}”.{guess} Choose from: {', '.join(choices)}."


def reachable(path: Path, key: str = "") -> Path:
    """Refuse a path at which nothing could be, such as a loop of links. It need not exist."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        pass
    except OSError as error:
        where = f"{key}: {path}" if key else path
        raise InputError(f"{where} cannot be used: {error.strerror}.") from error
    return path
