"""Reading a lesson file's TOML, with a word on the mistakes that people make in it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from attnviz.errors import InputError
from attnviz.lesson.file.hints import hint_for

MAX_LESSON_BYTES = 1_000_000


def read_text(path: Path, limit: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise InputError(f"the file is larger than the limit of {limit // 1_000_000} MB.")
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("the file is not UTF-8 text. Save it with the encoding UTF-8.") from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from error


def read_lesson_file(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_LESSON_BYTES)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        if not place:
            raise InputError(f"this is not valid TOML: {error}.") from error
        line = text.split("\n")[int(place[1]) - 1].rstrip("\r")
        unquoted = 'Text needs quotes, as in follow = "cat".' * bool(
            re.search(r"=\s*[^\W\d]", line)
        )
        hint = hint_for(line) or unquoted
        message = f"line {place[1]} is not valid TOML: {error}.\n    {line.strip()[:120]}\n{hint}"
        raise InputError(message.strip()) from error
