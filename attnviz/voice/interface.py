"""What every kind of synthetic voice provides."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from attnviz.core import Array
from attnviz.workers import available_cores

# A thread for each sentence wastes less than many threads on one, but takes its own memory.
SENTENCES_AT_ONCE = min(available_cores(), 2)


class Utterance(NamedTuple):
    samples: Array
    phonemes: list[str]
    starts: Array  # the sample at which each phoneme starts, and then the end


class Voice(Protocol):
    """Making a voice is quick. Its network is loaded only when there is something new to say."""

    rate: int  # samples a second
    files: Sequence[Path]  # if one of these changes, so may the sound

    def loaded(self) -> AbstractContextManager[None]:
        """Keeps the network in memory for the length of a `with` block."""

    def pronounce(self, words: str) -> list[str]:
        """The phonemes of these words. It makes no sound, and does not need the network."""

    def utter(self, words: str) -> Utterance:
        """Says the words. It needs `loaded`, and several threads may call it at once."""
