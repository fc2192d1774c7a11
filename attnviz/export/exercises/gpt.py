"""Exercises on tokens, the loss and sampling. Each fills in the sheet that it is handed."""

import math
from collections.abc import Sequence

import numpy as np

from attnviz.core import Array
from attnviz.core.byte_pairs import Pair, Words, count_pairs, merge_pair
from attnviz.core.next_token import likeliest_first, surprise, tokens_to_cover, top_k
from attnviz.export.exercises import steps
from attnviz.export.exercises.exercise import (
    UNROUNDED,
    Exercise,
    NotByHand,
    figure,
    figures,
    short_word,
)
from attnviz.export.exercises.rounding import Worked
from attnviz.notation import arithmetic
from attnviz.notation.rich import Content, rich, token

LISTED_PAIRS = 4


def tokens(sheet: Exercise, vocabulary: Sequence[str], counts: Array) -> None:
    """Byte-pair encoding of a text that holds each word so many times."""
    names = [short_word(word) for word in vocabulary]
    times = sheet.give("name_occurrences", counts[:, None], words=names).transposed()[0]
    words = letters = [list(word) for word in vocabulary]
    for step in ("tokens_first", "tokens_second"):
        ranking = _ranked_pairs(words, counts)
        words = _merged(words, ranking[0][0])
        listed = (f"{'·'.join(pair)} {count}" for pair, count in ranking[:LISTED_PAIRS])
        sheet.step(step, [(sheet.label("name_pairs"), token(", ".join(listed)))])
    pieces = [token("·".join(word)) for word in words]
    sheet.step("tokens_cut", steps.each(names, pieces))
    lengths = Worked.exact([[len(word)] for word in words])
    total, shares = times @ lengths, times * lengths.transposed()[0]
    working = arithmetic.sum_of(figures(shares), figure(total[0]))
    sheet.step("tokens_count", [(sheet.label("total"), working)])

    first, second = (pair for pair, _ in _ranked_pairs(letters, counts, decided=2)[:2])
    stale = _merged(_merged(letters, first), second)
    mistakes = {
        "not_recounted": np.array([counts @ [len(word) for word in stale]]),
        "each_once": lengths.value.sum(axis=0),
    }
    sheet.mark("tokens", total, mistakes)


def _ranked_pairs(words: Words, counts: Array, decided: int = 1) -> list[tuple[Pair, int]]:
    """Each pair with its count, commonest first. The first `decided` places may have no tie."""
    text = [word for word, count in zip(words, counts, strict=True) for _ in range(int(count))]
    ranking = list(count_pairs(text).items())
    if len({count for _, count in ranking[: decided + 1]}) <= decided:
        raise NotByHand("two pairs are equally common")
    return ranking


def _merged(words: Words, pair: Pair) -> Words:
    return [merge_pair(word, pair) for word in words]


def loss(sheet: Exercise, chances: Array, vocabulary: Sequence[str], truths: list[int]) -> None:
    """The cross-entropy of three guesses, each of which is a row of `chances`."""
    words = [short_word(word) for word in vocabulary]
    came = [words[truth] for truth in truths]
    sheet.values |= dict(zip(("first", "second", "third"), came, strict=True))
    table = sheet.give("name_guesses", chances.T, words=words, notation=UNROUNDED).value.T
    given = Worked.exact(table[range(len(table)), truths])
    costs = Worked.rounded(surprise(given.value))
    places = [sheet.label("nth_guess", number=number + 1) for number in range(len(table))]
    pairs = zip(figures(given, UNROUNDED), figures(costs), strict=True)
    lines = (arithmetic.applied("−ln", surprise, chance, cost) for chance, cost in pairs)
    sheet.step("loss_surprise", steps.each(places, lines))
    mean = costs[:, None].sum() / Worked.exact(len(costs))
    working = arithmetic.mean_of(figures(costs), figure(mean[0]))
    sheet.step("loss_mean", [(sheet.label("name_mean"), working)])
    mistakes = {
        "base_ten": mean.value / math.log(10),
        "summed": mean.value * len(costs),
        "favourite": surprise(table.max(axis=1)).mean(keepdims=True),
        "mean_first": surprise(given.value.mean(keepdims=True)),
    }
    sheet.mark("loss", mean, mistakes)


def sampling(sheet: Exercise, chances: Array, vocabulary: Sequence[str], p: float) -> None:
    """The chances that are left after top-p."""
    words = [short_word(word) for word in vocabulary]
    sheet.values["p"] = figure(Worked.exact(p))
    column = sheet.give("name_chances", chances[:, None], words=words, notation=UNROUNDED)
    row = column.transposed()[0]
    count = tokens_to_cover(row.value, p)
    if len(set(row.value)) < len(row) or not 1 < count < len(row):
        raise NotByHand("the order is in doubt, or nothing is left to work out")
    order = likeliest_first(row.value)
    kept = Worked.exact(row.value[order[:count]])
    total = kept.sum()
    covered = UNROUNDED(float(total.value))
    sheet.step(
        "sampling_cover",
        [(sheet.label("name_kept"), _listed([words[place] for place in order[:count]]))],
        [(sheet.label("total"), arithmetic.sum_of(figures(kept, UNROUNDED), covered))],
    )
    left = Worked.exact(np.where(top_k(row.value, count) > 0, row.value, 0))
    result = left / total
    pairs = zip(figures(left, UNROUNDED), figures(result), strict=True)
    lines = (arithmetic.quotient(chance, covered, share) for chance, share in pairs)
    sheet.step("sampling_share", steps.each(words, lines))
    mistakes = {
        "not_shared": left.value,
        "over_p": left.value / p,
        "stopped_short": top_k(row.value, count - 1),
    }
    sheet.mark("probability", result, mistakes, words)


def _listed(words: Sequence[Content]) -> Content:
    return rich(words[0], *(rich(", ", word) for word in words[1:]))
