"""Which earlier words of a sentence decide the model's guess at the next word."""

from dataclasses import dataclass

from attnviz.lesson.computed.block import Block
from attnviz.script import facts

LIKELY = 0.2  # a word that the model gives this much is no surprise in the sentence


def answer_of(block: Block) -> str:
    """The likeliest word after the followed one, or nothing if several tie."""
    best, *ties = facts.leaders(block.probabilities[block.follow])
    return "" if ties else block.vocabulary[best]


def rival_of(block: Block) -> tuple[int, Block] | None:
    """Find an earlier word whose replacement changes the guess. Return its place and the new block.

    The replacement is the likeliest other word for that place, so that the sentence reads
    naturally. Replacements with a chance of at least `LIKELY` are preferred. After that the
    earliest place wins, or the latest for an imported model.
    """
    it, found = block.passage, []
    for i in range(1, block.follow):
        chances = block.probabilities[i - 1].copy()
        chances[block.vocabulary.index(it.entries[i])] = -1
        word = block.vocabulary[int(chances.argmax())]
        tokens, entries = ([*old[:i], word, *old[i + 1 :]] for old in (it.tokens, it.entries))
        rival = block.but(tokens=tokens, entries=entries)
        ours, theirs = answer_of(block), answer_of(rival)
        if ours and theirs and ours != theirs:
            found.append((chances.max() < LIKELY, -i if block.file else i, i, rival))
    return min(found, key=lambda each: each[:2])[2:] if found else None


@dataclass(frozen=True)
class Clues:
    """Two earlier words that together decide the next word in the training sentences.

    `sentence` is the training sentence that the lesson shows. `places` says where its clues stand.
    """

    sentence: list[str]
    places: list[int]
    answer: str

    @property
    def words(self) -> list[str]:
        return [self.sentence[place] for place in self.places]


def clues_of(block: Block) -> Clues | None:
    """Find the two clues, if the model answers as it was taught and neither is enough alone."""
    corpus, end = block.passage.corpus, block.follow + 1
    places = [i for i in range(end) if len({words[i] for words in corpus}) > 1]
    ours = [words for words in corpus if words[:end] == block.passage.entries[:end] and words[end:]]
    if len(places) != 2 or len(ours) != 1 or ours[0][end] != answer_of(block):
        return None
    clues = Clues(ours[0], places, ours[0][end])
    is_needed = all(
        any(words[place] == clue and words[end] != clues.answer for words in corpus)
        for place, clue in zip(places, clues.words, strict=True)
    )
    return clues if is_needed else None


def with_other_clue(block: Block, clues: Clues, clue: int) -> Block | None:
    """The block run on the training sentence that differs from ours in just one of the clues."""
    end = block.follow + 1
    for words in block.passage.corpus:
        if [i for i in range(end) if words[i] != clues.sentence[i]] == [clues.places[clue]]:
            return block.but(tokens=words[:end], entries=words[:end])
    return None
