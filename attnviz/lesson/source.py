"""Reading a lesson file's TOML, with a word on the mistakes that people make in it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from attnviz.errors import InputError
from attnviz.lesson.fields import MINUS_HINT
from attnviz.lesson.shapes import COMMA_HINT

MAX_LESSON_BYTES = 1_000_000

# What to say when the line that TOML stopped at matches. The first match is used.
_HINTS = {
    "−": MINUS_HINT,
    r"[\[,=]\s*[–—]\s*\d": "That dash is not a minus: type “-” instead.",
    r"[=\[,]\s*[“”„‘’]": 'Type straight quotes ("), not curly ones.',
    "[\xa0\u202f\u200b]": "The line holds a non-breaking or invisible space: retype it.",
    r"(^|[{,])\s*[^\s\"'=,{]*[^\sA-Za-z0-9_.\"'=,{-][^\s\"=,{]*\s*=": (
        'A key with accents or symbols needs quotes, as in "café" = [1, 0].'
    ),
    r"\d,\d": COMMA_HINT,
    r"[\[,=\s-]\.\d": "A number needs a digit before its point: 0.5, not .5.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r'".*\\': "Between double quotes a backslash is written twice. Or use 'single quotes'.",
    r"=\s*[^\W\d]": 'Text needs quotes, as in follow = "cat".',
}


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
        hint = next(
            (hint for pattern, hint in _HINTS.items() if re.search(pattern, line[:500])), ""
        )
        message = f"line {place[1]} is not valid TOML: {error}.\n    {line.strip()[:120]}\n{hint}"
        raise InputError(message.strip()) from error
