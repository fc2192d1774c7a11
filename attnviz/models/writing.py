"""Having a model go on from a prompt, with each way of choosing the next token."""

from typing import NamedTuple

import numpy as np

from attnviz.core import Array, softmax
from attnviz.core.draws import draw_rolls
from attnviz.core.next_token import likeliest_first, pick_token, tokens_to_cover, top_k, top_p
from attnviz.film.choices import MAX_K
from attnviz.lesson.measured.inspection import (
    METHODS,
    Continuation,
    Method,
    Place,
    Ranked,
    Sampling,
)
from attnviz.lesson.measured.token_text import text_of_bytes
from attnviz.models.causal import CausalModel

LENGTH = 64  # tokens in a continuation
PLACES = 12  # how far into the greedy one an open place and a sure one are looked for
FAVOURITES = 5  # tokens by which a place is judged to offer words
TAIL = 40  # how many of the unlikely tokens are listed


class Dice(NamedTuple):
    k: int
    p: float
    seed: int

    def choose(self, method: Method, chances: Array, roll: float) -> int:
        if method == "greedy":
            return int(chances.argmax())
        if method == "top_k":
            chances = top_k(chances, self.k)
        if method == "top_p":
            chances = top_p(chances, self.p)
        return pick_token(chances, roll)


class _Step(NamedTuple):
    id: int
    probability: float
    rank: int


def rounded(chance: float) -> float:
    """To five significant figures, so that a tiny chance does not become 0."""
    return float(f"{chance:.5g}")


def rank_of(token_id: int, chances: Array) -> int:
    return 1 + int(np.count_nonzero(chances > chances[token_id]))


def write_on(model: CausalModel, ids: list[int], dice: Dice) -> Sampling:
    """Write the four continuations side by side, so that the model runs once for each token."""
    length = min(LENGTH, model.longest - len(ids) + 1) if model.longest else LENGTH
    steps: dict[Method, list[_Step]] = {method: [] for method in METHODS}
    places: list[Array] = []
    add, ends, new = model.writer(), model.end_ids, [ids] * len(METHODS)
    for roll in draw_rolls(dice.seed, length):
        for (method, written), chances in zip(steps.items(), softmax(add(new)), strict=True):
            if written and written[-1].id in ends:
                continue
            if method == "greedy" and len(places) < PLACES:
                places.append(chances)
            chosen = dice.choose(method, chances, roll)
            written.append(_Step(chosen, rounded(chances[chosen]), rank_of(chosen, chances)))
        new = [[written[-1].id] for written in steps.values()]
    kept = [tokens_to_cover(chances, dice.p) for chances in places]
    openness = [(_offers_words(model, chances), -chances.max()) for chances in places]
    widest = openness.index(max(openness))
    narrowest = kept.index(min(kept))
    return Sampling(
        k=dice.k,
        p=dice.p,
        seed=dice.seed,
        continuations={method: _continuation(model, it) for method, it in steps.items()},
        open_place=_place(model, places[widest], widest, kept[widest]),
        sure_place=_place(model, places[narrowest], narrowest, kept[narrowest]),
    )


def _offers_words(model: CausalModel, chances: Array) -> bool:
    """Whether the likeliest few tokens each start a word. Punctuation makes a poor example."""
    tokens = map(model.token, likeliest_first(chances)[:FAVOURITES])
    return all(it.startswith(" ") and it[1:].isalpha() for it in tokens)


def _continuation(model: CausalModel, steps: list[_Step]) -> Continuation:
    ids = [step.id for step in steps]
    ended = ids[-1] in model.end_ids
    # A character whose last bytes were never written is left out.
    text = model.text(ids[:-1] if ended else ids).rstrip("\ufffd")
    return Continuation(
        text=text_of_bytes(text.encode()),
        tokens=[model.token(it) for it in ids],
        probabilities=[step.probability for step in steps],
        ranks=[step.rank for step in steps],
        ended=ended,
    )


def _place(model: CausalModel, chances: Array, written: int, kept: int) -> Place:
    order = likeliest_first(chances)
    totals = chances[order].cumsum()
    listed = min(MAX_K, len(order))
    later = {kept, *np.geomspace(listed, len(order), TAIL + 1).round().astype(int).tolist()}

    def ranked(rank: int) -> Ranked:
        token_id = order[rank - 1]
        chance, total = rounded(chances[token_id]), rounded(totals[rank - 1])
        return Ranked(rank=rank, token=model.token(token_id), probability=chance, total=total)

    return Place(
        written=written,
        top=[ranked(rank) for rank in range(1, listed + 1)],
        tail=[ranked(rank) for rank in sorted(later) if rank > listed],
        kept_by_p=kept,
    )
