"""An inspection: what one real model did with one prompt, as `attnviz inspect` saves it.

Blocks, heads and positions count from 0, and ranks from 1. The *answer* is the token that the model
finds likeliest after the prompt. A token is its exact text, with any space in front of it, so pass
it through `token_text.readable` or `token_text.spelt_out` before showing it.
"""

import math
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, TypeVar, get_args

from pydantic import BeforeValidator, FailFast, Field

from attnviz.core.arrays import Array, frozen
from attnviz.film.choices import MAX_K
from attnviz.lesson.file.fields import MAX_ENTRY, Flag, LongText, Text, between, number, whole
from attnviz.lesson.file.records import record_json
from attnviz.lesson.measured.packed_patterns import unpacked_pattern

MAX_PROMPT_TOKENS = 32
MAX_BLOCKS, MAX_HEADS = 64, 64
STRONG = 0.3  # the weight from which a head counts as looking at a token
LOOP = 8  # how many tokens in a row must be repeats, for a continuation to count as looping

Item = TypeVar("Item")
Many = Annotated[list[Item], FailFast()]
Some = Annotated[list[Item], Field(min_length=1, fail_fast=True)]
Chance = Annotated[float, number(0, 1)]
BoundedFloat = Annotated[float, number(-MAX_ENTRY, MAX_ENTRY)]
Index = Annotated[int, whole(0)]
Count = Annotated[int, whole(1)]
TokenText = Annotated[Text, Field(min_length=1)]
Tokens = Annotated[list[TokenText], BeforeValidator(between(1, MAX_PROMPT_TOKENS, "tokens"))]
Method = Literal["greedy", "pure", "top_k", "top_p"]
METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True)
class Guess:
    token: TokenText
    probability: Chance


@dataclass(frozen=True, kw_only=True)
class Sizes:
    vocabulary: Count
    d_model: Count
    blocks: Annotated[int, whole(1, MAX_BLOCKS)]
    heads: Annotated[int, whole(1, MAX_HEADS)]  # in each block
    d_ff: Count  # the MLP's hidden units
    parameters: Count  # of the whole model
    embedding_parameters: Count
    attention_parameters: Count  # of one block
    mlp_parameters: Count  # of one block, with its norms
    tied: Flag  # whether the output layer is the table of embeddings
    merges: Index  # that its tokenizer learnt, or 0 if that is not byte-pair encoding


@dataclass(frozen=True, kw_only=True)
class Variation:
    """What the model guesses after a prompt that has been changed."""

    prompt: Text
    tokens: Tokens
    next: Some[Guess]  # likeliest first
    answer_probability: Chance  # what the original prompt's answer gets here
    answer_rank: Count


@dataclass(frozen=True, kw_only=True)
class Point:
    """A token's embedding, seen on the plane of an `Analogy`."""

    token: TokenText
    x: BoundedFloat
    y: BoundedFloat
    off: BoundedFloat  # its distance from the plane
    cosine: Annotated[float, number(-1, 1)]  # with where the step lands, in all the dimensions


@dataclass(frozen=True, kw_only=True)
class Analogy:
    """The step from `start` to `end`, taken again from `other`.

    The points are shadows on a plane, with `start` at (0, 0). Its x axis is the mean of this step
    and those of the `similar` pairs, and its y axis spreads the pairs apart. Shadows may look
    nearer to one another than they are.
    """

    start: Point
    end: Point
    other: Point
    expected: Point
    expected_rank: Count  # by cosine, with the three words left out
    nearest: Some[Point]  # likewise
    nearest_of_all: TokenText  # when they are not left out
    similar: Many[tuple[Point, Point]] = field(default_factory=list)  # pairs like `start` and `end`

    @property
    def landing(self) -> tuple[float, float]:
        return self.other.x + self.end.x - self.start.x, self.other.y + self.end.y - self.start.y

    @property
    def works(self) -> bool:
        return self.expected_rank == 1


@dataclass(frozen=True)
class Look:
    """A head, and the weight that it gives to the token at the position `to`."""

    layer: Index
    head: Index
    to: Index
    weight: Chance


@dataclass(frozen=True, kw_only=True)
class Ablation:
    """The model run again with some heads switched off: their outputs are 0 for every token."""

    heads: Some[tuple[Index, Index]]  # each one's block, and its number there
    answer_probability: Chance
    favourite: Guess


@dataclass(frozen=True, kw_only=True)
class Swap:
    """The model run again with another `token` in the place of the one before the copy."""

    token: TokenText
    weight: Chance  # that the inspection's `head` then gives to the copy
    answer_probability: Chance


@dataclass(frozen=True, kw_only=True)
class Ranked:
    rank: Count
    token: TokenText
    probability: Chance
    total: Chance  # of this token and all that are likelier


@dataclass(frozen=True, kw_only=True)
class Place:
    """The chances of the next token at one place in the greedy continuation, likeliest first."""

    written: Index  # how many of its tokens follow the prompt so far
    top: Some[Ranked]  # every rank up to MAX_K
    tail: Many[Ranked]  # later ranks at ever wider steps, with the last that top-p keeps
    kept_by_p: Count  # how many tokens top-p keeps

    def total_of(self, rank: int) -> float:
        """The chance of the tokens up to a listed rank, such as k or `kept_by_p`, together."""
        return [it for it in (*self.top, *self.tail) if it.rank <= rank][-1].total


class Loop(NamedTuple):
    """A phrase of `length` tokens that starts at `first` in a continuation, and at `second`."""

    first: int
    second: int
    length: int


@dataclass(frozen=True, kw_only=True)
class Continuation:
    """What the model wrote after the prompt."""

    text: LongText
    tokens: Some[TokenText]
    probabilities: Some[Chance]  # that the model gave each token, before any tail was cut
    ranks: Some[Count]
    ended: Flag  # its last token is the model's mark for the end of a text, which `text` omits

    @property
    def loop(self) -> Loop | None:
        """The phrase that it goes on repeating for longest, if that lasts LOOP tokens or more."""
        found, longest = None, LOOP - 1
        for gap in range(1, len(self.tokens)):
            run = 0
            for place, (one, other) in enumerate(zip(self.tokens, self.tokens[gap:], strict=False)):
                run = run + 1 if one == other else 0
                if run > longest:
                    first, longest = place + 1 - run, run
                    found = Loop(first, first + gap, min(run, gap))
        return found


@dataclass(frozen=True, kw_only=True)
class Sampling:
    k: Annotated[int, whole(1, MAX_K)]
    p: Chance
    seed: Index  # the three methods that roll dice all get the same rolls
    continuations: dict[Method, Continuation]
    open_place: Place  # of the first few, where it is least sure. Places that offer words go first
    sure_place: Place  # and the first where top-p keeps fewest tokens


@dataclass(frozen=True, kw_only=True)
class Inspection:
    format: Annotated[int, whole(1)]
    model: Text
    revision: Text | None
    prompt: Text
    tokens: Tokens
    ids: Some[Index]
    # Token i comes from prompt[slice(*spans[i])]. That is the whole character if the token is only
    # part of one, and nothing if the token is a marker that the tokenizer adds.
    spans: Some[tuple[Index, Index]]
    next: Some[Guess]  # likeliest first
    sizes: Sizes

    # Where the answer already stands in the prompt, other than first or last.
    copied: Index | None
    # The end of the prompt alone: what follows that copy, or else its second half.
    shortened: Variation | None
    # The prompt given with --other, or else this one with the copy changed to another token.
    other: Variation | None

    embeddings: Some[Some[BoundedFloat]]  # the first few numbers of each token's
    analogies: Many[Analogy]  # those whose four words are each one token of this model

    # The answer's chance if the last token's vector is read after 0, 1, 2… blocks.
    lens: Some[Chance]
    lens_ranks: Some[Count]
    lens_favourites: Some[Guess]

    patterns: Some[Some[str]]  # [block][head], packed. Read them with `pattern` or `all_patterns`.
    # The head in which the last token looks hardest at the copy. With no copy, it is the one that
    # looks hardest at any token between the first and the last. None if there is no such token.
    head: Look | None
    # That head, and then all the others that give the same token a STRONG weight, strongest first.
    suspects: Many[Look]
    # Of the heads in blocks before `head`, the one in which tokens look most at the token just
    # before them. Its weight is the mean from the third token on, and `to` is `head.to` − 1.
    previous_head: Look | None
    ablations: Many[Ablation]  # of the first suspect, of the first two, and so on up to all of them
    control_ablation: Ablation | None  # of as many other heads, drawn at random from their blocks
    previous_ablation: Ablation | None  # of `previous_head` alone
    swap: Swap | None = None  # made only if there is a copy

    losses: Many[Annotated[float, number(0, MAX_ENTRY)]]  # losses[i] is the surprise at token i + 1
    favourites: Some[Guess]  # favourites[i] is the model's own guess at token i + 1
    sampling: Sampling

    def to_json(self) -> str:
        return record_json(self)

    @property
    def answer(self) -> Guess:
        return self.next[0]

    @property
    def letters(self) -> list[str]:
        return list(self.prompt)

    @property
    def words(self) -> list[str]:
        return self.prompt.split()

    @property
    def losses_with_answer(self) -> list[float]:
        """`losses`, and then the surprise at the answer, supposing that it does come next."""
        return [*self.losses, 0.0 - math.log(self.answer.probability)]

    @property
    def repeats(self) -> bool:
        """Whether the copy follows a token like the last one, as an induction head needs."""
        if self.copied is None:
            return False
        return self.tokens[self.copied - 1].lstrip(" ") == self.tokens[-1].lstrip(" ")

    @property
    def has_copying_head(self) -> bool:
        """Whether `head` looks at the copy. If the prompt also `repeats`, that is induction."""
        return self.copied is not None and self.head is not None and self.head.weight >= STRONG

    @property
    def follows_the_change(self) -> bool:
        """Whether the answer to `other` is the different token that it has in the copy's place."""
        if self.other is None or self.copied is None:
            return False
        new = self.other.next[0].token
        return new != self.answer.token and self.other.tokens[self.copied :][:1] == [new]

    def pattern(self, block: int, head: int) -> Array:
        """One head's weights, with a row for each query: [n, n]."""
        return unpacked_pattern(self.patterns[block][head])

    def all_patterns(self) -> Array:
        """[blocks, heads, n, n]"""
        blocks, heads = range(self.sizes.blocks), range(self.sizes.heads)
        return frozen([[self.pattern(block, head) for head in heads] for block in blocks])
