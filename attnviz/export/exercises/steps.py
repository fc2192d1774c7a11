"""Stretches of working that several exercises share. Each writes its lines and gives its result."""

from collections.abc import Iterable, Sequence

from attnviz.core.layers import EPSILON
from attnviz.export.exercises.exercise import Exercise, Line, NotByHand, figure, figures
from attnviz.export.exercises.rounding import Worked
from attnviz.notation import arithmetic
from attnviz.notation.rich import Content

EASY_POWERS = (-2.5, 5)  # outside these, e to the largest score is too small or large to write
SMALLEST_SPREAD = 0.1
Words = Sequence[Content]


def each(words: Words, working: Iterable[Content]) -> list[Line]:
    return list(zip(words, working, strict=True))


def times(
    row: Worked, matrix: Worked, roles: tuple[str, str], bias: Worked | None = None
) -> tuple[Worked, list[Content]]:
    """row × matrix + bias, and the working of each entry."""
    result = row @ matrix if bias is None else row @ matrix + bias
    biases = [None] * len(result) if bias is None else figures(bias)
    left, columns = figures(row), map(figures, matrix.transposed())
    return result, [
        arithmetic.dot_product(left, column, roles, entry, extra)
        for column, entry, extra in zip(columns, figures(result), biases, strict=True)
    ]


def added(sheet: Exercise, name: str, one: Worked, other: Worked) -> Worked:
    result = one + other
    pairs = zip(figures(one), figures(other), strict=True)
    sheet.step(name, sheet.numbered(map(arithmetic.sum_of, pairs, figures(result))))
    return result


def divided(sheet: Exercise, name: str, row: Worked, by: Worked, words: Words) -> Worked:
    result, role = row / by, "weight" if name == "divide" else None
    pairs = zip(figures(row), figures(result), strict=True)
    lines = (arithmetic.quotient(top, figure(by), entry, role=role) for top, entry in pairs)
    sheet.step(name, each(words, lines) if words else sheet.numbered(lines))
    return result


def softmax(
    sheet: Exercise,
    scores: Worked,
    words: Words,
    names: tuple[str, str] = ("exponentiate", "divide"),
) -> Worked:
    largest = scores[int(scores.value.argmax())]
    if not EASY_POWERS[0] <= largest.value <= EASY_POWERS[1]:
        before, scores = figures(scores), scores + -Worked.exact(largest.value)  # its error cancels
        pairs = zip(before, figures(scores), strict=True)
        lines = (arithmetic.difference(score, figure(largest), less) for score, less in pairs)
        sheet.step("shift", each(words, lines))
    powers = scores.exp()
    total = powers.sum()
    sheet.step(
        names[0],
        each(words, map(arithmetic.exponential, figures(scores), figures(powers))),
        [(sheet.label("total"), arithmetic.sum_of(figures(powers), figure(total)))],
    )
    return divided(sheet, names[1], powers, total, words)


def mixed(sheet: Exercise, weights: Worked, values: Worked, words: Words) -> Worked:
    pieces = weights[:, None] * values
    output, rows = pieces.sum(), [figures(piece) for piece in pieces]
    products = map(arithmetic.scaled_vector, figures(weights), map(figures, values), rows)
    if len(output) <= 2 and len(rows) <= 3:
        sums = [(sheet.label("name_output"), arithmetic.vector_sum(rows, figures(output), "focus"))]
        sheet.step("mix", each(words, products), sums)
    else:
        columns = map(arithmetic.sum_of, zip(*rows, strict=True), figures(output))
        sheet.step("mix", each(words, products), sheet.numbered(columns))
    return output


def normed(sheet: Exercise, row: Worked) -> Worked:
    length = Worked.exact(len(row))
    mean = row.sum() / length
    centred = row + -mean
    variance = (centred * centred).sum() / length + Worked.exact(EPSILON)
    spread = variance.loosened(EPSILON).sqrt()  # a student may leave ε out
    if spread.value < SMALLEST_SPREAD:
        raise NotByHand("the entries of a vector are all but equal")
    pairs = zip(figures(row), figures(centred), strict=True)
    sheet.step(
        "centre",
        [(sheet.label("name_mean"), arithmetic.mean_of(figures(row), figure(mean)))],
        sheet.numbered(arithmetic.difference(entry, figure(mean), less) for entry, less in pairs),
    )
    root = arithmetic.root_mean_square(figures(centred), figure(spread), EPSILON)
    sheet.step("spread", [(sheet.label("name_spread"), root)])
    return divided(sheet, "rescale", centred, spread, ())
