"""Byte-pair encoding: how a vocabulary of tokens is learnt from a text, and then used.

It starts here from characters. A real tokenizer starts from bytes, which are the same in English.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

Pair = tuple[str, str]
Words = list[list[str]]  # a text as its words, and each word as its pieces


class Merge(NamedTuple):
    pair: Pair
    counts: dict[Pair, int]  # of every pair before this merge, commonest first
    words: Words  # the text after it


def split_letters(text: str) -> Words:
    """Each word as its letters. As in GPT-2, a word includes the space in front of it."""
    return [list(word) for word in re.findall(r" ?\S+|\s", text)]


def count_pairs(words: Words) -> dict[Pair, int]:
    """How often two pieces are neighbours within a word. Ties keep the order of the text."""
    return dict(Counter(pair for word in words for pair in pairwise(word)).most_common())


def merge_pair(word: Sequence[str], pair: Pair) -> list[str]:
    """Join the pair into one piece wherever it occurs, from left to right."""
    pieces: list[str] = []
    for piece in word:
        if pieces and (pieces[-1], piece) == pair:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces


def learn_merges(text: str, most: int) -> list[Merge]:
    """Merge the commonest pair again and again, and stop early if no pair occurs twice."""
    words = split_letters(text)
    merges: list[Merge] = []
    while len(merges) < most and max((counts := count_pairs(words)).values(), default=0) > 1:
        pair = next(iter(counts))
        words = [merge_pair(word, pair) for word in words]
        merges.append(Merge(pair, counts, words))
    return merges


def apply_merges(text: str, pairs: Iterable[Pair]) -> list[str]:
    """Cut any text into tokens, by making the merges in the order in which they were learnt."""
    words = split_letters(text)
    for pair in pairs:
        words = [merge_pair(word, pair) for word in words]
    return [piece for word in words for piece in word]
