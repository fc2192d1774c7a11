"""The record of a very small transformer's training, in which it learns to copy a name.

It has two blocks with one head each, and its tokens are letters. `tools/train_small_model.py`
trains it, and writes the record that attnviz ships.
"""

from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from attnviz.builtin import CONFIG
from attnviz.core import Array
from attnviz.lesson.measured.packed_patterns import unpacked_pattern

FILE = CONFIG / "captures/small-model.json"


@dataclass(frozen=True)
class Snapshot:
    """The model after so many steps of training."""

    step: int
    # Its mean surprise at the letters that could be copied, in texts that it was not trained on.
    surprise: float
    patterns: tuple[str, str]  # of each block's head on the example, packed
    guesses: str  # its favourite for the next letter, after each letter of the example

    def pattern(self, block: int) -> Array:
        return unpacked_pattern(self.patterns[block])


@dataclass(frozen=True)
class SmallModel:
    example: str  # a text, on which the heads' weights were recorded
    name: str  # it begins and ends with this
    snapshots: list[Snapshot]
    without_first_head: Snapshot  # the trained model, when its first head adds nothing
    training_texts: tuple[tuple[str, str], ...]  # a few of its first texts, each with its name


@cache
def read_small_model() -> SmallModel:
    return TypeAdapter(SmallModel).validate_json(FILE.read_bytes())
