"""A small model's list of tokens: reading it from a text file, and cutting a text into them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from attnviz.errors import InputError
from attnviz.lesson.file.source import read_text
from attnviz.lesson.measured.token_text import SPACE, spelt_out, text_of_bytes

MAX_VOCABULARY_BYTES = 10_000_000
_WRITTEN_AS = {r"\n": "\n", r"\r": "\r", r"\t": "\t"}
_MARKER = re.compile(r"<.+>|\[.+\]")  # such as <eos>, or [PAD]
_WORD_OR_SIGN = re.compile(r"\w+|\S")


@dataclass(frozen=True)
class Vocabulary:
    """Each token's exact text, in the order of their ids."""

    tokens: Sequence[str]

    @cached_property
    def unit(self) -> str:
        """What a lecture should call one of them: a "character", a "word" or else a "token"."""
        ordinary = [token for token in self.tokens if not _MARKER.fullmatch(token)]
        if all(len(token) == 1 for token in ordinary):
            return "character"
        return "token" if any(" " in token for token in ordinary) else "word"

    @cached_property
    def names(self) -> list[str]:
        """Each token as it is shown. One that looks like an earlier one gets its id too."""
        names, seen = [], set()
        for number, token in enumerate(self.tokens):
            name = spelt_out(token)
            names.append(f"{name}<{number}>" if name in seen or not name else name)
            seen.add(name)
        return names

    def text(self, ids: Sequence[int]) -> str:
        """These tokens as one line of running text, with its spaces as spaces."""
        gap = " " if self.unit == "word" else ""
        return gap.join(self.names[it] for it in ids).replace(SPACE, " ")

    def cut(self, text: str) -> list[int]:
        return [token for token, _ in self.places_in(text)]

    def places_in(self, text: str) -> list[tuple[int, tuple[int, int]]]:
        """The id of each token of a text, with where it starts and ends.

        The longest token that fits is taken, but a word only ends at a space or beside a sign.
        """
        spans = self._words(text) if self.unit == "word" else self._longest(text)
        found = []
        for start, end in spans:
            if (piece := text[start:end]) not in self._ids:
                raise InputError(f"the model has no {self.unit} “{spelt_out(piece)}”.")
            found.append((self._ids[piece], (start, end)))
        return found

    @cached_property
    def _ids(self) -> dict[str, int]:
        """A token may be typed as it is, or as it is shown."""
        ids = {token: number for number, token in reversed([*enumerate(self.tokens)])}
        return ids | {name: number for number, name in enumerate(self.names)}

    def _words(self, text: str) -> Iterator[tuple[int, int]]:
        for word in re.finditer(r"\S+", text):
            start, ends = (
                word.start(),
                [it.end() for it in _WORD_OR_SIGN.finditer(text, *word.span())],
            )
            while ends:
                end = next((it for it in ends[::-1] if text[start:it] in self._ids), ends[0])
                yield start, end
                start, ends = end, [it for it in ends if it > end]

    def _longest(self, text: str) -> Iterator[tuple[int, int]]:
        start, longest = 0, max(map(len, self._ids))
        while start < len(text):
            ends = range(min(len(text), start + longest), start, -1)
            end = next((end for end in ends if text[start:end] in self._ids), start + 1)
            yield start, end
            start = end


def read_vocabulary(path: Path, size: int) -> Vocabulary:
    r"""Read a token from each line, for a model that has `size` of them.

    A space stands for itself, or may be written ␣. The end of a line is written \n.
    """
    text = read_text(path, MAX_VOCABULARY_BYTES).replace("\r\n", "\n").removesuffix("\n")
    lines = text.split("\n")
    if "" in lines:  # the token "\n", if it is written as it is, leaves two empty lines
        at = lines.index("")
        is_doubled = len(lines) == size + 1 and lines[at + 1 : at + 2] == [""]
        lines[at : at + 1 + is_doubled] = ["\n"]
    if len(lines) != size:
        raise InputError(
            f"it has {len(lines):,} lines, and the model has {size:,} tokens. "
            "Give one token on each line, in the order of their ids."
        )
    if " " not in lines:
        lines = [line.replace(SPACE, " ") for line in lines]
    tokens = [text_of_bytes(_WRITTEN_AS.get(line, line).encode()) for line in lines]
    token, count = Counter(tokens).most_common(1)[0]
    if count > 1 or "" in tokens:
        which = "an empty line" if "" in tokens else f"“{spelt_out(token)}” {count} times"
        raise InputError(f"it has {which}. Each line needs a token of its own.")
    return Vocabulary(tokens)
