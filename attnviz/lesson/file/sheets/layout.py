"""Telling a table's numbers from the headings above them and the labels to their left.

A number is set aside only where the table itself shows that it is no data. Where it merely looks
like a label, it is read as data, and the other reading is returned with it as a doubt.
"""

import re
from itertools import takewhile

from attnviz.lesson.file.sheets.cells import SourceLine
from attnviz.lesson.file.sheets.sheet import Doubt, Parsed, Sheet, is_number, read_number

# What is written above a column of row numbers.
_INDEX_HEADING = re.compile(r"|#|id|idx|index|row|no\.?|nr\.?|token[ _]?id|unnamed: 0", re.I)
# What stands where a number was meant: #N/A, =A1, NA, 1/2, 50%, (0.5), ½, 0.5f or sqrt(2).
_SPOILT_NUMBER = re.compile(
    r"#[A-Z]+[/!?].*|#{3,}|=.+|NA|N/A|n/a|NULL|None|TRUE|FALSE|True|False"
    r"|[-−+($€£'√]*+\s?[\d.,'’_\s¼-¾]*[\d¼-¾](?:/\S+|\s?[-%‰€$)*]|[fij])?|-?(?:\w+/)?sqrt\(.*"
)
_DATE = re.compile(r"\d+([-/.])\d+\1\d+")


def read_lines(lines: list[SourceLine], *, from_clipboard: bool) -> Parsed:
    """The table in these lines. On the clipboard, a spreadsheet parts no cells with commas."""
    headings, body = _split_off_headings(lines)
    _check_one_decimal_mark(body)
    has_index = _has_index(headings, body)
    if has_index:
        body = _without_first_column(body)
    sheet = _sheet(body)
    if has_index:
        return Parsed(sheet)
    doubt = None
    if not any(len(line.cells) == len(body[0].cells) for line in headings):  # no header names them
        doubt = _comma_doubt(body, always=from_clipboard) or _header_doubt(body, sheet)
    return Parsed(sheet, doubt or _index_doubt(body, sheet))


def _split_off_headings(lines: list[SourceLine]) -> tuple[list[SourceLine], list[SourceLine]]:
    width = len(lines[-1].cells) if lines else 0
    headings = list(takewhile(lambda line: _is_heading(line.cells, width), lines))
    if len(headings) == len(lines):
        raise ValueError("has no numbers. It needs a table, or the name of a file with one.")
    first, *below = body = lines[len(headings) :]
    if below and (_numbers_the_columns(first, below) or _is_word2vec_header(first, below)):
        headings, body = [*headings, first], below
        if len(body) > 1 and len(body[0].cells) == 1 and not is_number(body[0].cells[0]):
            return headings, body[1:]  # pandas prints the name of an index in a line of its own
    return headings, body


def _is_heading(cells: list[str], width: int) -> bool:
    """Whether a line is only text. A row of spoilt numbers is not, so that it is reported."""
    if any(map(is_number, cells)):
        return False
    pieces = re.split(r"[\s;|]+|,\s*", cells[0])
    if len(cells) == 1 and sum(map(is_number, pieces)) >= max(2, len(pieces) - 1):
        return False  # a row whose cells are parted in another way than the others'
    return len(cells) < width or not any(map(_is_spoilt, cells))


def _numbers_the_columns(line: SourceLine, below: list[SourceLine]) -> bool:
    """Whether a line counts the columns, over rows that each start with a label."""
    numbers = line.cells
    names_first_column = _is_word(numbers[0]) and len(numbers) == len(below[-1].cells)
    if not numbers[0] or (names_first_column and len(below) > 1 and _counts(_column(below))):
        numbers = numbers[1:]
    elif not (_has_words(below) or _is_aligned(line, below)):
        return False
    if numbers and _is_word(numbers[0]) and _has_words_second(below):
        numbers = numbers[1:]
        return _counts(numbers) and len(numbers) + 2 == len(below[-1].cells)
    return _counts(numbers) and len(numbers) + 1 == len(below[-1].cells)


def _is_word2vec_header(line: SourceLine, below: list[SourceLine]) -> bool:
    """Whether a line gives the number of words and their width. The file may have been cut."""
    if len(line.cells) != 2 or not line.cells[0].isdigit() or not _has_words(below):
        return False
    width = len(below[0].cells) - 1
    return line.cells[1] == str(width) and (width > 1 or line.cells[0] == str(len(below)))


def _has_index(headings: list[SourceLine], body: list[SourceLine]) -> bool:
    """Whether the table shows that its first column holds the numbers of its rows."""
    labels, width = _column(body), len(body[0].cells)
    if width < 2 or not all(map(str.isdigit, labels)):
        return False
    if (headings or len(body) > 1) and _has_words_second(body):
        return len(set(labels)) == len(labels)
    for heading in headings:
        cells = heading.cells
        is_marked = _INDEX_HEADING.fullmatch(cells[0]) or _counts(cells[1:])
        if len(cells) == width and is_marked and all(cells[1:]):
            return len(set(labels)) == len(labels)
        # pandas and R print no heading above the index, and R's write.table quotes its numbers.
        is_quoted = all(re.match(r'"\d+"\W[^"]*$', line.text) for line in body)
        if len(cells) == width - 1 and (_is_aligned(heading, body) or is_quoted):
            return True
    return False


def _is_aligned(heading: SourceLine, body: list[SourceLine]) -> bool:
    """Whether a heading is printed flush right over all the columns but the first."""
    indent = len(heading.text) - len(heading.text.lstrip(" "))
    label = body[-1].cells[0]
    is_beyond_labels = indent > body[-1].text.find(label) + len(label)
    return is_beyond_labels and len(heading.text) == len(body[-1].text)


def _has_words(lines: list[SourceLine]) -> bool:
    """Whether the first column holds words. Up to half may be numerals, as in any vocabulary."""
    return 2 * sum(map(_is_word, _column(lines))) >= len(lines)


def _has_words_second(lines: list[SourceLine]) -> bool:
    """Whether the second column holds words. Here it takes most, or a typing error would do."""
    return 2 * sum(map(_is_word, _column(lines, 1))) > len(lines)


def _sheet(body: list[SourceLine]) -> Sheet:
    start = int(_has_words(body))
    rows = [
        [read_number(cell, f"line {line.number}") for cell in line.cells[start:]] for line in body
    ]
    for line, row in zip(body, rows, strict=True):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"line {line.number} has {len(row)} numbers, "
                f"and line {body[0].number} has {len(rows[0])}."
            )
    return Sheet(rows, _column(body) if start else [])


def _header_doubt(body: list[SourceLine], sheet: Sheet) -> Doubt | None:
    """A first row of 0, 1, 2… may be the header that pandas gives to columns with no names."""
    numbers, below = body[0].cells[bool(sheet.words) :], sheet.rows[1:]
    if len(numbers) < 2 or not below or not _counts(numbers):
        return None
    are_decimals = [type(number) is float for row in below for number in row]
    if not (all(are_decimals) or (numbers[0] == "0" and len(below) > 1)):
        return None
    question = (
        f"line {body[0].number} looks like the columns' numbers. If it is, delete it (in pandas, "
        f"header=False). If it is a row of the table, write {numbers[0]}.0 for its {numbers[0]}."
    )
    return Doubt(Sheet(below, sheet.words[1:]), question, is_likely=any(are_decimals))


def _index_doubt(body: list[SourceLine], sheet: Sheet) -> Doubt | None:
    """A first column of 0, 1, 2… may be the numbers of the rows.

    Small tables of whole numbers start that way by chance, so it takes two more signs of three.
    """
    labels, beside = _column(body), [row[1:] for row in sheet.rows]
    has_decimals = any(type(number) is float for row in beside for number in row)
    signs = (len(labels) > 2) + (len(beside[0]) > 1) + has_decimals
    if len(labels) < 2 or sheet.words or not _counts(labels) or signs < 2:
        return None
    question = (
        f"its first column counts from {labels[0]} to {labels[-1]}, so it looks like the rows' "
        "numbers. If it is, delete it (in pandas, index=False; in R, row.names=FALSE). If it is a "
        f"column of the table, write {labels[0]}.0 for the {labels[0]} in line {body[0].number}."
    )
    return Doubt(Sheet(beside, []), question, is_likely=has_decimals)


def _comma_doubt(body: list[SourceLine], *, always: bool) -> Doubt | None:
    """Lines such as 0,5 may be one column with decimal commas, and not two of whole numbers.

    In a file they are an ordinary CSV, so it takes a sign that they are not.
    """
    texts = [line.text.strip() for line in body]
    if not all(re.fullmatch(r"[-−]?\d+,\d+", text) for text in texts):
        return None
    # As whole numbers, these would have a negative zero or a leading zero.
    suspects = [text for text in texts if re.search(r"^[-−]0,|,0\d", text)]
    if not suspects and not all(text.startswith("0,") for text in texts) and not always:
        return None
    example = (suspects or texts)[0]
    question = (
        f"“{example}” may be one number with a decimal comma, or two numbers. "
        f"Write {example.replace(',', '.')} for one, or {example.replace(',', ' ')} for two"
        f"{', and likewise in each line' * (len(texts) > 1)}."
    )
    return Doubt(Sheet([[read_number(text)] for text in texts], []), question, is_likely=True)


def _check_one_decimal_mark(body: list[SourceLine]) -> None:
    def first_with(mark: str) -> tuple[int, str] | None:
        cells = ((line.number, cell) for line in body for cell in line.cells if mark in cell)
        return next(((number, cell) for number, cell in cells if is_number(cell)), None)

    if (comma := first_with(",")) and first_with("."):
        raise ValueError(
            f"line {comma[0]} has “{comma[1]}” among decimal points. Use one decimal mark "
            "throughout, and nothing between thousands."
        )


def _column(lines: list[SourceLine], column: int = 0) -> list[str]:
    return [line.cells[column] if column < len(line.cells) else "" for line in lines]


def _without_first_column(lines: list[SourceLine]) -> list[SourceLine]:
    return [line._replace(cells=line.cells[1:]) for line in lines]


def _counts(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2… or 1, 2, 3…"""
    return any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and not _is_spoilt(cell)


def _is_spoilt(cell: str) -> bool:
    return bool(_SPOILT_NUMBER.fullmatch(cell)) and not _DATE.fullmatch(cell)
