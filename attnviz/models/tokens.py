"""A sentence as a model's tokenizer splits it, and the words that those tokens make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, starmap

import regex

from attnviz.lesson.measured.capture import CONTINUED, Words
from attnviz.lesson.words import matches

Span = tuple[int, int]
SPACE = "␣"  # a token that holds nothing visible


@dataclass(frozen=True)
class Tokenised:
    sentence: str
    ids: list[int]
    spans: list[Span]  # where each token is in the sentence
    words: Words
    special: tuple[int, ...] = ()  # markers such as [CLS], whether added or typed
    unknown: tuple[int, ...] = ()  # tokens that the model reads as [UNK]

    def place(self, pieces: range) -> Span:
        """Where these tokens are in the sentence, without the space that they may bring."""
        start, stop = self.spans[pieces[0]][0], self.spans[pieces[-1]][1]
        return stop - len(self.sentence[start:stop].lstrip()), stop

    def naming(self, *names: str | None) -> "Tokenised":
        """This sentence with each name as one word. Nothing else says that 小猫 is not two."""
        for name in filter(None, names):
            later = {piece for pieces in self.find_all(name) for piece in pieces[1:]}
            continues = tuple(sorted({*self.words.continues, *later}))
            self = replace(self, words=replace(self.words, continues=continues))
        return self

    def find_all(self, name: str) -> list[range]:
        """The tokens of each occurrence of a word, or of a run of words with no space in it."""
        edges = [*self.words.starts(), len(self.ids)]
        for ends in (pairwise(edges), combinations(edges, 2)):
            runs = [run for run in starmap(range, ends) if set(run).isdisjoint(self.special)]
            texts = {run: self.sentence[slice(*self.place(run))] for run in runs}
            runs = [run for run in runs if " " not in texts[run]]
            found: list[range] = []
            for index in matches(name, [texts[run] for run in runs]):
                if not found or runs[index].start >= found[-1].stop:  # 哈哈 is once in 哈哈哈
                    found.append(runs[index])
            if found:
                return found
        return []


def readable_words(sentence: str, spans: Sequence[Span | str]) -> Words:
    """Each token as the stretch of the sentence it covers, or as its name if it is special.

    Raw tokens are spelt for the tokenizer (Ġ, ##, Ã©). The sentence itself never is.
    """
    breaks = _word_breaks(sentence)
    starts = {span[0] for span in spans if not isinstance(span, str)}
    tokens: list[str] = []
    continues, shown, in_word = [], 0, False
    for index, span in enumerate(spans):
        if isinstance(span, str):
            tokens.append(span)
            in_word = False
            continue
        start, stop = span
        while stop not in breaks and stop not in starts:
            stop += 1  # over the accents and vowel signs that a tokenizer drops
        goes_on = in_word and (start < shown or start not in breaks)
        # A character that takes several tokens is shown once, with the first of them.
        text = sentence[max(start, shown) if in_word else start : stop].strip()
        visible = regex.search(r"[^\p{Cf}\s]", text)
        tokens.append(text if visible else CONTINUED if goes_on else SPACE)
        continues += [index] * goes_on
        shown, in_word = max(shown, stop), tokens[-1] != SPACE
    return Words(tokens, tuple(continues))


def readable_addition(before: str, after: str) -> str:
    """What one more token adds to a text. One that goes on with its last word starts with “…”."""
    text = regex.sub(r"[\p{C}\s]+", " ", after[len(before) :]).strip()
    goes_on = len(before) not in _word_breaks(after)
    return CONTINUED * goes_on + text if text else SPACE


def _word_breaks(sentence: str) -> set[int]:
    """By Unicode's rules (UAX 29). A script without spaces may break after any character."""
    breaks = regex.finditer(r"\b|$", sentence, regex.WORD)
    return {found.start() for found in breaks}
