"""Reading a table in brackets, as numpy, PyTorch, MATLAB and Julia write and print one."""

import re

from attnviz.lesson.file.sheets.sheet import (
    MAX_COLUMNS,
    Parsed,
    Sheet,
    check_complete,
    check_size,
    read_number,
)

# Only calls that leave the numbers as they are. One such as np.diag(…) would change the table.
_CONSTRUCTOR = (
    r"(?:\w++\.)*+(?i:\w{0,12}(?:array|tensor|matrix)|mat|constant|variable|parameter|dataframe)\("
)
_LITERAL = re.compile(
    rf"(?P<parameter>Parameter containing:\s*+)?(?:[\w.]++\s*+=\s*+)?(?:{_CONSTRUCTOR}\s*+)*+"
    r"(?P<rows>\[(?![A-Z]{3}).*\])"  # not a token such as [CLS]
    r"(?:\s*+,\s*+\w++=(?:\([^()]*+\)|[^,()\]]++)|[\s,)])*+"  # , grad_fn=<MmBackward0>)
    r"(?P<transposed>\.T)?;?",
    re.DOTALL,
)
_START = re.compile(
    r"(?:Parameter containing:\s*+)?(?:[\w.]++\s*+=\s*+)?-?(?:[\w.]++\(\s*+)*+\[[\s\[]*+[-−\d.]"
)
# A spreadsheet's #N/A is a spoilt cell and no comment, and so is 50%.
_COMMENT = re.compile(r"#(?![A-Z]+[/!?]).*|(?:^|(?<=[\s;]))% *+[^\W\d].*", re.MULTILINE)
_NUMBER_IN_A_CALL = re.compile(r"\b(?:np\.(?:float|u?int)\d*|array|tensor)\(([^()]*+)\)")
_INNERMOST = re.compile(r"\[([^\[\]]*+)\]")
_WRAPPED = 50  # numpy wraps a row at 75 characters, so its full lines are longer than this


def read_literal(text: str, *, is_vector: bool) -> Parsed | None:
    """The table, or None if the text is not one in brackets."""
    code = _COMMENT.sub("", text).strip() if "[" in text else ""
    if not (literal := _LITERAL.fullmatch(code)):
        if _START.match(code):
            raise ValueError(
                "needs its closing bracket, and nothing after it but the likes of dtype= or .T. "
                "No code is run, so paste the printed result of any calculation."
            )
        return None
    rows = [_numbers(row, place) for place, row in enumerate(_rows(literal["rows"], is_vector), 1)]
    if not literal["transposed"]:
        return Parsed(Sheet(rows, []), may_be_linear=bool(literal["parameter"]))
    if len({len(row) for row in rows}) > 1:
        raise ValueError("has rows of different lengths, so it cannot be transposed.")
    return Parsed(Sheet([list(column) for column in zip(*rows, strict=True)], []))


def _rows(text: str, is_vector: bool) -> list[str]:
    check_size(text.count("]") + text.count(";"), 0)
    text = re.sub(r";\s*+\.\.\. *+\n", ";", text)  # MATLAB's way to go on in the next line
    text = _NUMBER_IN_A_CALL.sub(r"\1", text)
    check_complete(text)
    around = re.sub(r"[\s,]", "", _INNERMOST.sub("r", text))
    if not re.fullmatch(r"\[*r+\]*", around) or around.count("[") != around.count("]"):
        raise ValueError("needs to be one table: rows in [brackets], within one more pair.")
    insides = _INNERMOST.findall(text)
    lines_are_rows = around == "r" and not is_vector and not _is_one_wrapped_row(insides[0])
    row_end = "[;\n]" if lines_are_rows else ";"
    rows = [row for inside in insides for row in re.split(row_end, inside)]
    check_size(len(rows), 0)
    return [row for row in rows if row.strip()] if around == "r" and insides[0].strip() else rows


def _is_one_wrapped_row(inside: str) -> bool:
    """Whether the lines in one pair of brackets are Python's one row, and not MATLAB's several."""
    first, _, rest = inside.strip().partition("\n")
    last = rest.rpartition("\n")[2]
    is_uneven = len(first) > _WRAPPED and len(last.split()) < len(first.split())
    return first.rstrip().endswith(",") or (is_uneven and ";" not in inside)


def _numbers(row: str, place: int) -> list[float]:
    cells = row.replace(",", " ").split(maxsplit=MAX_COLUMNS)
    check_size(0, len(cells))
    if re.search(r"\d,\d", row) and re.search(r"\d +[-−]?\d", row):
        raise ValueError(
            f"row {place} has both commas and spaces between its numbers. If those are decimal "
            "commas, write points within brackets: 0.5, not 0,5."
        )
    return [read_number(cell, f"row {place}") for cell in cells]
