"""The JSON files that attnviz writes about a model, and that a lesson names."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from attnviz.errors import InputError
from attnviz.lesson.file.fields import explain
from attnviz.lesson.file.source import read_text

FORMAT = 1
MOST_DIGITS = 100

Record = TypeVar("Record")


def record_json(record: Any) -> str:
    """Write a record as JSON with one key to a line, so that a person can read it."""
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in asdict(record).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_record(
    path: Path, validate: Callable[[Any], Record], *, kind: str, command: str, limit: int
) -> Record:
    """Read and validate a JSON file, and raise InputError if it is damaged or too new.

    `validate` should raise ValueError. Its lists need FailFast, or pydantic spends time on a report
    for every bad item.
    """
    record: Record = _record_in(read_text(path, limit), validate, kind, command)
    return record


@lru_cache(maxsize=16)
def _record_in(text: str, validate: Callable[[Any], Record], kind: str, command: str) -> Record:
    """Every part of a lesson, and every change in the editor, reads the same records again."""
    try:
        table = json.loads(text, parse_int=_integer)
        if not isinstance(table, dict):
            raise ValueError("it is not a JSON object")
        if isinstance(found := table.get("format"), int) and found > FORMAT:
            raise InputError(
                f"this {kind} is format {found}, and this attnviz reads format {FORMAT}. "
                "Upgrade attnviz."
            )
        return validate(table)
    except ValidationError as error:
        cause = str(explain(error))
    except ValueError as error:
        cause = str(error)
    except RecursionError:
        cause = "its brackets are nested too deeply"
    raise InputError(
        f"the {kind} is damaged ({cause.rstrip('.')}). Make it again with `attnviz {command}`."
    )


def _integer(digits: str) -> int:
    if len(digits) > MOST_DIGITS:
        raise ValueError(f"it holds a number of {len(digits):,} digits")
    return int(digits)
