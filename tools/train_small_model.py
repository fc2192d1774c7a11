"""Train the small model that the chapter `loss` watches, and write its record.

Its texts are random letters, among which one random name comes twice. It is trained to guess every
next letter, and nothing tells a head where to look. It has no MLPs. A head knows a token's place
only by a learnt score for each distance, since a model that is given the places themselves often
learns to count letters instead of writing notes.
"""

import math
from string import ascii_uppercase as LETTERS

import torch
from torch.nn import functional

from attnviz import core
from attnviz.lesson.file.records import record_json
from attnviz.lesson.measured.packed_patterns import packed_pattern
from attnviz.lesson.measured.small_model import FILE, SmallModel, Snapshot

NAME = "ZORK"
EXAMPLE = f"{NAME}TVAMGE{NAME}"  # the text on which the heads' weights are recorded
LENGTH, SHORTEST_NAME, LONGEST_NAME, WIDTH = len(EXAMPLE), 3, 7, 32
SEED = 4  # of the seeds 0 to 4, all learn to copy, and this one writes the sharpest notes
STEPS, BETWEEN_SNAPSHOTS = 500, 5
BATCH, TEST_TEXTS, RATE, DECAY = 128, 500, 0.004, 0.05
SHOWN_TEXTS = 3  # how many of the training texts are recorded
DISTANCE_GAIN = 8  # makes the scores for distances learn as quickly as the matrices do


def random_texts(count: int, dice: torch.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """Texts as rows of letters, and which of their letters could be copied from the first name."""
    letters = torch.rand(count, len(LETTERS), generator=dice).argsort(1)[:, :LENGTH]
    size = torch.randint(SHORTEST_NAME, LONGEST_NAME + 1, (count, 1), generator=dice)
    gaps = (torch.rand(count, 2, generator=dice) * (LENGTH - 2 * size + 1)).long().sort(1).values
    first, second, places = gaps[:, :1], gaps[:, 1:] + size, torch.arange(LENGTH)
    is_repeat = (places >= second) & (places < second + size)
    texts = letters.gather(1, torch.where(is_repeat, places - second + first, places))
    return texts, is_repeat & (places > second)


class Model:
    """Two blocks, each of which is one attention head."""

    def __init__(self, dice: torch.Generator) -> None:
        def drawn(*shape: int, spread: float) -> torch.Tensor:
            return (torch.randn(*shape, generator=dice) * spread).requires_grad_()

        self.embeddings = drawn(len(LETTERS), WIDTH, spread=0.7)
        self.distances = drawn(2, LENGTH, spread=0)
        self.readout = drawn(WIDTH, len(LETTERS), spread=0.05)
        self.matrices = drawn(2, 3, WIDTH, WIDTH, spread=0.1)  # each block's W_Q, W_K and W_V

    def run(
        self, texts: torch.Tensor, off: int | None = None
    ) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """The logits for the letter after each one, and each head's weights.

        The head of the block `off` adds nothing.
        """
        places, mask = torch.arange(LENGTH), torch.tensor(core.causal_mask(LENGTH, LENGTH)).float()
        back = (places[:, None] - places).clamp(0)
        stream, patterns = self.embeddings[texts], []
        for block, (w_q, w_k, w_v) in enumerate(self.matrices):
            scores = (stream @ w_q) @ (stream @ w_k).mT / math.sqrt(WIDTH)
            scores = scores + DISTANCE_GAIN * self.distances[block][back] + mask
            patterns.append(scores.softmax(-1))
            if block != off:
                stream = stream + patterns[-1] @ (stream @ w_v)
        return stream @ self.readout, patterns

    def surprises(self, texts: torch.Tensor, off: int | None = None) -> torch.Tensor:
        """The surprise at each letter but the first."""
        logits = self.run(texts, off)[0][:, :-1]
        return functional.cross_entropy(logits.mT, texts[:, 1:], reduction="none")


def spelt(letters: torch.Tensor) -> str:
    return "".join(LETTERS[it] for it in letters.tolist())


def varied_texts(texts: torch.Tensor) -> tuple[tuple[str, str], ...]:
    """A few texts with their names, which are short and differ in where they start."""
    by_start: dict[int, tuple[str, str]] = {}
    for text in map(spelt, texts):
        name = "".join(it for it in dict.fromkeys(text) if text.count(it) == 2)
        if len(name) <= len(NAME) + 1 and name * 2 not in text and not text.startswith(name):
            by_start.setdefault(text.index(name), (text, name))
    return tuple(by_start.values())[:SHOWN_TEXTS]


def train(seed: int = SEED) -> SmallModel:
    dice = torch.Generator().manual_seed(seed)
    model = Model(dice)
    optimiser = torch.optim.AdamW(vars(model).values(), RATE, weight_decay=DECAY)
    unseen, can_be_copied = random_texts(TEST_TEXTS, dice)
    example = torch.tensor([[LETTERS.index(letter) for letter in EXAMPLE]])

    def snapshot(step: int, off: int | None = None) -> Snapshot:
        with torch.no_grad():
            surprise = float(model.surprises(unseen, off)[can_be_copied[:, 1:]].mean())
            logits, patterns = model.run(example, off)
        first, second = (packed_pattern(it[0].numpy()) for it in patterns)
        return Snapshot(step, round(surprise, 4), (first, second), spelt(logits[0].argmax(-1)))

    snapshots = [snapshot(0)]
    batches = [random_texts(BATCH, dice)[0] for _ in range(STEPS)]
    for step, texts in enumerate(batches, 1):
        optimiser.zero_grad()
        torch.autograd.backward(model.surprises(texts).mean())
        optimiser.step()
        if step % BETWEEN_SNAPSHOTS == 0:
            snapshots.append(snapshot(step))
    return SmallModel(EXAMPLE, NAME, snapshots, snapshot(STEPS, off=0), varied_texts(batches[0]))


def main() -> None:
    FILE.write_text(record_json(train()), encoding="utf-8")
    print(f"Wrote {FILE}.")


if __name__ == "__main__":
    main()
