"""A text cut into letters, words and tokens, and the rounds of byte-pair encoding."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import regex

from attnviz.core.byte_pairs import Merge, learn_merges, split_letters
from attnviz.lesson.measured.token_text import is_partial, spelt_out
from attnviz.lesson.sections.gpt import Gpt
from attnviz.notation.arithmetic import count
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, rich, token
from attnviz.notation.tables import Table
from attnviz.tables.prompt import QUIMBLE, quoted

LISTED = 4  # of the commonest pairs


class Round(NamedTuple):
    """One merge: the text's pieces `before` and `after` it, and the places that it changes."""

    merge: Merge
    before: list[str]
    after: list[str]
    paired: list[int]  # in `before`
    glued: list[int]  # in `after`

    @property
    def piece(self) -> str:
        return "".join(self.merge.pair)

    @property
    def counts(self) -> Table:
        """How often each of the commonest pairs occurs."""
        pairs = list(self.merge.counts)[:LISTED]
        labels = [rich(token(spelt_out(a)), " ", token(spelt_out(b))) for a, b in pairs]
        times = [self.merge.counts[pair] for pair in pairs]
        return Table.of(times, Axis(len(pairs), labels), decimals=0)

    def facts(self) -> dict[str, Content]:
        times = list(self.merge.counts.values())
        left, right, piece = (token(spelt_out(it), "key") for it in (*self.merge.pair, self.piece))
        tie = times.count(times[0]) > 1
        return {"left": left, "right": right, "piece": piece, "times": times[0], "tie": tie}


def starts_of(pieces: Sequence[str]) -> list[int]:
    """How many characters come before each piece."""
    return list(accumulate(map(len, pieces), initial=0))[:-1]


def _round(before: list[str], merge: Merge) -> Round:
    after = list(chain(*merge.words))
    kept = set(starts_of(after))
    seconds = [place for place, start in enumerate(starts_of(before)) if start not in kept]
    paired = [place for second in seconds for place in (second - 1, second)]
    glued = [second - 1 - earlier for earlier, second in enumerate(seconds)]
    return Round(merge, before, after, paired, glued)


class TokenTables:
    """The prompt cut into `letters` and `words`, and the `rounds` of merging on a sample text."""

    def __init__(self, gpt: Gpt) -> None:
        self._it = gpt.inspection
        self.letters = self._it.letters
        self.words = ["".join(word) for word in split_letters(self._it.prompt)]
        self.rounds: list[Round] = []
        for merge in learn_merges(gpt.text, gpt.merges):
            before = self.rounds[-1].after if self.rounds else list(gpt.text)
            self.rounds.append(_round(before, merge))

    @property
    def made_up(self) -> list[int]:
        """The place among the `words` of a name that is known to be made up."""
        return [self.words.index(" Quimble.")] if self._it.prompt == QUIMBLE else []

    @property
    def has_ideographs(self) -> bool:
        """Whether the prompt has Chinese characters, each of which means something by itself."""
        return bool(regex.search(r"\p{Han}", self._it.prompt))

    def most_cut(self) -> tuple[str, list[int]]:
        """The word that is cut into most tokens, and their places. It is empty if none is cut."""

        def places(word: regex.Match[str]) -> list[int]:
            spans = enumerate(self._it.spans)
            return [i for i, (start, stop) in spans if start < word.end() and word.start() < stop]

        words = [(word[0], places(word)) for word in regex.finditer(r"\w+", self._it.prompt)]
        cut = [(word, pieces) for word, pieces in words if len(pieces) > 1]
        return max(cut, key=lambda it: len(it[1]), default=("", []))

    def notable(self) -> list[int]:
        """The tokens that are only parts of characters, or else those of the word most cut."""
        partial = [place for place, it in enumerate(self._it.tokens) if is_partial(it)]
        return partial or self.most_cut()[1]

    def real_facts(self) -> dict[str, Content]:
        """Facts about the real model's tokeniser, and how it cuts the prompt."""
        it, (word, pieces) = self._it, self.most_cut()
        is_quimble = it.prompt == QUIMBLE and len(it.tokens) == 10 and it.copied == 5
        return {
            "merges": count(it.sizes.merges),
            "vocabulary": count(it.sizes.vocabulary),
            "merged": it.sizes.merges > 1,
            "two_pieces": is_quimble and [it.tokens[i] for i in pieces] == [" Qu", "imble"],
            "spaces": any(each.startswith(" ") and each.strip() for each in it.tokens),
            "partial": any(map(is_partial, it.tokens)),
            "cut": bool(pieces),
            "cut_word": quoted(word),
            "pieces": len(pieces),
        }
