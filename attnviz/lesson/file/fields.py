"""The kinds of value in a lesson file. Each says what is wrong in the lesson's own terms."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    PlainValidator,
    StrictBool,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from attnviz.builtin import read_config
from attnviz.errors import InputError, unknown
from attnviz.lesson.file.hints import hint_for
from attnviz.lesson.file.sheets import Sheet, TableReader

MAX_TOKENS = 24
MAX_WIDTH = 64
MAX_HEADS = 8
MAX_ENTRY = 1e6
MAX_TEXT = 1000

# What a value needs to be, for each of pydantic's faults.
_NEEDS = {
    "model_type": "a table",
    "dict_type": "a table",
    "list_type": "a list in [brackets]",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "string_type": "text in quotes",
    "literal_error": "{expected}",
    "greater_than": "a number above {gt}",
    "greater_than_equal": "a number of {ge} or more",
    "less_than": "a number below {lt}",
    "less_than_equal": "a number of {le} or less",
    "too_short": "a list of {min_length} or more",
    "too_long": "a list of {max_length} or fewer",
    "invalid-json-value": "text, a number, true or false, a list or a table",
}

Model = TypeVar("Model", bound=BaseModel)


class Context(NamedTuple):
    top: Collection[str]  # the keys at the top of the file
    tables: TableReader


class Section(BaseModel, strict=True, allow_inf_nan=False):
    """A table of a lesson file. It refuses keys that it does not know, and converts nothing."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any, info: ValidationInfo) -> Any:
        top = info.context.top if info.context else ()
        if isinstance(table, dict) and (problem := _stray(table, cls.model_fields, top)):
            raise ValueError(problem)
        return table


def _stray(table: Collection[str], known: Collection[str], top: Collection[str]) -> str:
    for key in table:
        if key not in known:
            if key in top:
                return f"“{key}” belongs at the top, above the first [section]."
            return _unknown("key", key, known or ["none here"])
    return ""


def _unknown(kind: str, name: str, known: Collection[str]) -> str:
    """A name that a lecturer may reasonably have tried gets the limit, and no guess at a typo."""
    for limit in read_config("limits")["limits"] if kind in ("key", "symbol") else ():
        if name.lower() in limit["keys"]:
            return f"unknown {kind} “{name}”. {limit['says']}"
    return unknown(kind, name, known)


def check_keys(
    table: Collection[str], known: Collection[str], key: str = "", top: Collection[str] = ()
) -> None:
    if problem := _stray(table, known, top):
        raise InputError(f"{key}: {problem}" if key else problem)


def validated(
    schema: type[Model],
    table: Any,
    key: str,
    top: Collection[str] = (),
    tables: TableReader | None = None,
) -> Model:
    try:
        return schema.model_validate(table, context=Context(top, tables or TableReader()))
    except ValidationError as error:
        raise explain(error, key) from error


def explain(error: ValidationError, under: str = "") -> InputError:
    """The first fault, as its dotted key (lists counted from 1) and what is wrong with it."""
    fault = error.errors()[0]
    parts = (str(part + 1) if isinstance(part, int) else part for part in (under, *fault["loc"]))
    key = ".".join(part for part in parts if part not in ("", "[key]"))
    if key.endswith(".heads") and isinstance(fault["input"], dict):
        problem = f"each head needs double brackets: [[{key}]]."
    elif fault["type"] in _NEEDS:
        needed = _NEEDS[fault["type"]].format(**fault.get("ctx", {}))
        problem = _needs(needed, fault["input"]).args[0]
    elif fault["type"] == "missing":
        problem = "this is missing."
    else:
        problem = fault["msg"].removeprefix("Value error, ")
    return InputError(f"{key}: {problem}" if key else problem)


def check_text(key: str, value: Any) -> None:
    """A narration may be of any length, since the video shows it a line at a time."""
    try:
        _text(value, math.inf if "narration" in key.split(".") else MAX_TEXT)
    except ValueError as error:
        raise InputError(f"{key}: {error}") from error


def _needs(what: str, found: Any) -> ValueError:
    shown = json.dumps(found, ensure_ascii=False, default=str)
    # Text where something else is needed is often a value of --set that was not valid TOML.
    hint = hint_for(f"= {found}") if isinstance(found, str) else ""
    message = f"needs {what}, not {shown[:60]}{'…' * (len(shown) > 60)}. {hint}"
    return ValueError(message.strip())


def _in_range(value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _needs("a number", value)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"needs a finite number, not {value}.")
    if not low <= value <= high:
        raise _needs(f"a number from {low:,.10g} to {high:,.10g}", value)
    return float(value)


def number(low: float, high: float) -> PlainValidator:
    return PlainValidator(lambda value: _in_range(value, low, high))


def whole(low: int, high: float = math.inf) -> PlainValidator:
    def check(value: Any) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not low <= value <= high:
            span = f"from {low} to {high}" if high < math.inf else f"of {low} or more"
            raise _needs(f"a whole number {span}", value)
        return value

    return PlainValidator(check)


def choice(kind: str, value: Any, known: Collection[str]) -> str:
    name = _text(value).strip().lower()
    if name not in known:
        raise ValueError(_unknown(kind, value, known))
    return name


class Choices:
    """A check that can be asked what it accepts."""

    def __init__(self, kind: str, known: Collection[str]) -> None:
        self.kind, self.known = kind, known

    def __call__(self, value: Any) -> str:
        return choice(self.kind, value, self.known)


def one_of(kind: str, known: Collection[str]) -> PlainValidator:
    return PlainValidator(Choices(kind, known))


def between(low: int, high: int, things: str) -> Callable[[Any], Any]:
    """Check a list's length before its items are looked at."""

    def check(items: Any) -> Any:
        if isinstance(items, list) and not low <= len(items) <= high:
            wanted = f"{low} to {high}" if low < high else f"exactly {low}"
            raise ValueError(f"has {len(items)} {things}, and needs {wanted}.")
        return items

    return check


def sentence(limit: int) -> PlainValidator:
    def check(value: Any) -> list[str]:
        tokens = value.split() if isinstance(value, str) else value
        if not isinstance(tokens, list):
            raise _needs("a sentence in quotes, or a list of tokens", value)
        if not tokens:
            raise ValueError("the sentence is empty. It needs at least one word.")
        if len(tokens) > limit:
            raise ValueError(f"the sentence has {len(tokens)} tokens. The limit is {limit}.")
        return [checked_token(token) for token in tokens]

    return PlainValidator(check)


def _text(value: Any, longest: float = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise _needs("text in quotes", value)
    if len(value) > longest:
        raise ValueError(f"has {len(value)} characters. The limit is {MAX_TEXT}.")
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", value):
        raise ValueError(f"holds the control character {control[0]!a}. Is a backslash to blame?")
    return value


def checked_token(value: Any) -> str:
    kinds = {unicodedata.category(character) for character in _text(value)}
    if kinds & {"Cc", "Cs", "Zl", "Zp"} or kinds <= {"Cf", "Zs"}:
        raise ValueError(f"the token {value!a} is invisible or holds a control character.")
    return str(value)


def _colour(value: Any) -> str:
    code = re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", _text(value).strip().lower())
    if not code:
        raise _needs('a colour such as "#1259c3"', value)
    return "#" + (code[1] if len(code[1]) == 6 else "".join(digit * 2 for digit in code[1]))


def _word_or_position(value: Any) -> str | int:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise _needs("a word in quotes, or a position counted from 1", value)
    return value if isinstance(value, int) else str(_text(value))


def _vector(value: Any, longest: int) -> list[float]:
    if not isinstance(value, list) or not value:
        raise _needs("a list of numbers, such as [0.5, -1]", value)
    for entry in between(1, longest, "numbers")(value):
        _in_range(entry, -MAX_ENTRY, MAX_ENTRY)
    return value  # integers are left as typed: a row of them may betray decimal commas


def sheet(text: str, info: ValidationInfo, *, is_vector: bool = False) -> Sheet:
    """The table that a value names or holds, read by the lesson's reader."""
    tables: TableReader = info.context.tables if info.context else TableReader()
    return tables.read(text, is_vector=is_vector)


def _rows(value: Any, info: ValidationInfo) -> Any:
    return sheet(value, info).matrix() if isinstance(value, str) else value


def _row(value: Any, info: ValidationInfo) -> Any:
    """A table of one row, or of one column."""
    if not isinstance(value, str):
        return value
    rows = sheet(value, info, is_vector=True).matrix()
    if len(rows) > 1 and any(len(row) != 1 for row in rows):
        raise ValueError(f"has {len(rows)} rows, and needs one.")
    return [entry for row in rows for entry in row]


def vector(longest: int) -> tuple[PlainValidator, BeforeValidator]:
    return PlainValidator(lambda value: _vector(value, longest)), BeforeValidator(_row)


def matrix(most_rows: int) -> BeforeValidator:
    """Rows as they are typed, or from a file, or pasted."""
    return BeforeValidator(lambda value, info: between(1, most_rows, "rows")(_rows(value, info)))


Text = Annotated[str, PlainValidator(_text)]
Token = Annotated[str, PlainValidator(checked_token)]
Colour = Annotated[str, PlainValidator(_colour)]
Flag = StrictBool
WordOrPosition = Annotated[str | int, PlainValidator(_word_or_position)]
LongText = Annotated[str, PlainValidator(lambda value: _text(value, math.inf))]
Vector = Annotated[list[float], *vector(MAX_WIDTH)]
Matrix = Annotated[list[Vector], matrix(MAX_WIDTH)]
Width = Annotated[int, whole(1, MAX_WIDTH)]
