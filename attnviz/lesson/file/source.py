"""Reading a lesson file's TOML, with a word on the mistakes that people make in it."""

import re
import tomllib
from itertools import accumulate
from pathlib import Path
from typing import Any

from attnviz.errors import InputError
from attnviz.lesson.file.hints import hint_for

MAX_LESSON_BYTES = 1_000_000
MAX_DEPTH = 32  # of brackets, and of the parts of a key

# A string or a comment. One that is never closed matches too, so nothing is scanned twice.
QUOTED = re.compile(
    r'"""(?:\\.|[^\\"]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:\\.|[^\\"\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
# Python neither reads nor prints a whole number of more than 4,300 digits.
_ENDLESS_NUMBER = re.compile(r"(?<![\w.])(?:0[xob]\w{3500,}+|[\d_]{4301,}+)(?![\w.])")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, after refusing text that would take gigabytes or overflow the parser's stack."""
    bare = QUOTED.sub("", text)
    if any(part.count(".") >= MAX_DEPTH for part in re.split(r"[\n=,]", bare)):
        raise InputError(f"a key has more than {MAX_DEPTH} dotted parts.")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(depths, default=0) > MAX_DEPTH:
        raise InputError(f"brackets are nested more than {MAX_DEPTH} deep.")
    if _ENDLESS_NUMBER.search(bare):
        raise InputError("a whole number has thousands of digits, which is too many to use.")
    return tomllib.loads(text)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from error
    if len(content) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 1_000_000} MB.")
    return content


def read_text(path: Path, limit: int) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("the file is not UTF-8 text. Save it with the encoding UTF-8.") from error


def read_lesson_file(path: Path) -> dict[str, Any]:
    return parse_lesson(read_text(path, MAX_LESSON_BYTES))


def parse_lesson(text: str) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", text)
    try:
        return parse_toml(text + "\n")  # so that an error in the last line has a line number
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        if not place:
            raise InputError(f"this is not valid TOML: {error}.") from error
        line = text.split("\n")[int(place[1]) - 1]
        if re.search("Cannot overwrite|twice", str(error)):
            raise InputError(
                f"line {place[1]} gives something that the file has already given.\n"
                f"    {line.strip()[:120]}\nKeep one of the two, and delete the other."
            ) from error
        unquoted = 'Text needs quotes, as in follow = "cat".' * bool(
            re.search(r"=\s*[^\W\d]", line)
        )
        hint = hint_for(line) or unquoted
        message = f"line {place[1]} is not valid TOML: {error}.\n    {line.strip()[:120]}\n{hint}"
        raise InputError(message.strip()) from error
