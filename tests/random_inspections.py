"""Authored inspections: random, but consistent, and spread over all that the file allows."""

from itertools import pairwise

import numpy as np

from attnviz.core import softmax
from attnviz.core.next_token import tokens_to_cover
from attnviz.film.choices import MAX_K
from attnviz.lesson.measured import inspection as file
from attnviz.lesson.measured.inspection import Ablation, Guess, Inspection, Ranked, Variation
from attnviz.lesson.measured.packed_patterns import packed_pattern
from attnviz.models.analogies import measure_analogy
from attnviz.models.suspects import draw_control, find_copy, find_previous_head, find_suspects

PLAIN = [" the", " a", " cat", " robot", " Qu", "imble", " sat", "ing", ".", ",", " 12", "We"]
AWKWARD = ["\n", "\n\n", " ", "\t", "<E2><82>", "<AC>", " #901", "$x$", "\\", '"', "<s>", " Привет"]
LONG = [" internationalisation", "W" * 30, "-" * 30]


def write_random_gpt(rng, folder):
    """The section [gpt], with its file written into the folder."""
    (folder / "inspection.json").write_text(random_inspection(rng).to_json(), encoding="utf-8")
    word = rng.choice(PLAIN[:7]).strip() + "s"
    text = " ".join([word, word, *(_token(rng) for _ in range(_size(rng, 20)))])
    return {"file": "inspection.json", "text": text[:80], "merges": _size(rng, 12)}


def random_inspection(rng):
    numbers = np.random.RandomState(rng.randrange(2**32))
    tokens = ["We", *(_token(rng) for _ in range(_size(rng, file.MAX_PROMPT_TOKENS) - 1))]
    n, guesses = len(tokens), _guesses(rng)
    if n > 3 and rng.random() < 0.7:
        place = rng.randrange(2, n - 1)
        tokens[place] = guesses[0].token
        tokens[-1] = tokens[place - 1] if rng.random() < 0.8 else tokens[-1]
    answer, sizes = guesses[0], _sizes(rng)
    copied = find_copy(tokens, answer.token)
    patterns = _patterns(rng, numbers, sizes, n, copied)
    suspects = find_suspects(patterns, copied)
    previous = find_previous_head(patterns, suspects[0]) if suspects else None
    off = [(look.layer, look.head) for look in suspects]
    control = draw_control(suspects, sizes.heads, 0) if suspects else []
    lens = [_rival(rng, answer) for _ in range(sizes.blocks)] + [(answer.probability, 1, answer)]
    favourites = [_guesses(rng)[0] for _ in tokens[1:]]
    chances = [
        it.probability if it.token == token else _less(rng, it)
        for it, token in zip(favourites, tokens[1:], strict=True)
    ]
    edges = np.cumsum([0, *map(len, tokens)]).tolist()
    embeddings = {token: numbers.normal(0, 0.1, 24).round(3).tolist() for token in tokens}

    def ablation(heads):
        chance, _, favourite = _rival(rng, answer)
        return Ablation(heads=heads, answer_probability=chance, favourite=favourite)

    def variation(tokens, favourite=None):
        after = _guesses(rng, favourite)
        ranks = [rank for rank, it in enumerate(after, 1) if it.token == answer.token]
        return Variation(
            prompt="".join(tokens),
            tokens=tokens,
            next=after,
            answer_probability=after[ranks[0] - 1].probability if ranks else _less(rng, after[-1]),
            answer_rank=ranks[0] if ranks else 11,
        )

    other = None
    if copied and rng.random() < 0.9:
        other = variation([*tokens[:copied], "or", *tokens[copied + 1 :]], rng.choice(["or", None]))
    return Inspection(
        format=1,
        model=f"authored/{rng.choice(['tiny', '$x$', 'W' * 40])}",
        revision=None,
        prompt="".join(tokens),
        tokens=tokens,
        ids=[[*embeddings].index(token) for token in tokens],
        spans=list(pairwise(edges)),
        next=guesses,
        sizes=sizes,
        copied=copied,
        shortened=variation(tokens[copied + 1 if copied else n // 2 :]) if n > 1 else None,
        other=other,
        embeddings=[embeddings[token] for token in tokens],
        analogies=[_analogy(rng, numbers) for _ in range(rng.choice([0, 1, 2, 5]))],
        lens=[it[0] for it in lens],
        lens_ranks=[it[1] for it in lens],
        lens_favourites=[it[2] for it in lens],
        patterns=[[packed_pattern(head) for head in block] for block in patterns],
        head=suspects[0] if suspects else None,
        suspects=suspects,
        previous_head=previous,
        ablations=[ablation(off[: count + 1]) for count in range(len(off))],
        control_ablation=ablation(control) if control else None,
        previous_ablation=ablation([(previous.layer, previous.head)]) if previous else None,
        swap=file.Swap(token=_token(rng), weight=rng.random(), answer_probability=rng.random())
        if copied
        else None,
        losses=(-np.log(chances)).tolist(),
        favourites=[*favourites, answer],
        sampling=_sampling(rng, sizes.vocabulary, answer),
    )


def _size(rng, most):
    """The ends of a range are where layouts break, so they come up often."""
    return min(most, rng.choice([1, 2, 3, most, rng.randint(1, most), rng.randint(4, 12), 12]))


def _token(rng):
    return rng.choice(rng.choices([PLAIN, AWKWARD, LONG], [12, 3, 1])[0])


def _guesses(rng, favourite=None):
    tokens = dict.fromkeys([favourite or _token(rng), *rng.sample(PLAIN + AWKWARD + LONG, 10)])
    top = rng.choice([0.9999, 0.94, rng.uniform(0.02, 0.9)])
    second = min(top, 1 - top) * rng.uniform(0.1, 0.5)
    chances = [top, *(second / 2**rank for rank in range(9))]
    return [*map(Guess, tokens, chances)]


def _less(rng, favourite):
    """A chance that some other token could have beside this favourite."""
    return min(favourite.probability, 1 - favourite.probability) * rng.choice([0.9, 0.1, 1e-6])


def _rival(rng, answer):
    """The answer's chance and rank in some other run of the model, and that run's favourite."""
    favourite = _guesses(rng, rng.choice([answer.token, None, None]))[0]
    if favourite.token == answer.token:
        return favourite.probability, 1, favourite
    return _less(rng, favourite), rng.randint(2, 60), favourite


def _sizes(rng):
    blocks, heads, vocabulary = _size(rng, 32), _size(rng, 32), rng.choice([65, 5000, 50257])
    d_model = heads * rng.choice([8, 64])
    attention, mlp = 4 * d_model**2, 8 * d_model**2
    return file.Sizes(
        vocabulary=vocabulary,
        d_model=d_model,
        blocks=blocks,
        heads=heads,
        d_ff=4 * d_model,
        parameters=vocabulary * d_model + blocks * (attention + mlp),
        embedding_parameters=vocabulary * d_model,
        attention_parameters=attention,
        mlp_parameters=mlp,
        tied=True,
        merges=rng.choice([0, 1, 1]) * max(0, vocabulary - 257),
    )


def _patterns(rng, numbers, sizes, n, copied):
    scores = numbers.normal(0, rng.choice([0.1, 1]), (sizes.blocks, sizes.heads, n, n))
    scores[..., 0] += rng.choice([0, 4])
    if rng.random() < 0.7:
        scores[0, rng.randrange(sizes.heads)] += 9 * np.eye(n, k=-1)
    for _ in range(rng.choice([0, 1, 3, 20]) if copied else 0):
        scores[rng.randrange(sizes.blocks), rng.randrange(sizes.heads), -1, copied] += 8
    return softmax(np.where(np.tri(n), scores, -np.inf))


def _analogy(rng, numbers):
    table = numbers.normal(size=(12, 16))
    if rng.random() < 0.5:
        table[3] = table[2] + table[1] - table[0] + numbers.normal(0, 0.3, 16)
    similar = [(4, 5), (6, 7), (8, 9)][: rng.choice([0, 1, 3])]
    return measure_analogy(table, range(4), rng.sample(PLAIN + LONG, 12).__getitem__, similar)


def _sampling(rng, vocabulary, answer):
    k, p = rng.choice([1, 5, 40, 40, 100]), rng.choice([0.1, 0.9, 0.9, 0.99])

    def continuation(highest_rank):
        tokens = [_token(rng) for _ in range(rng.choice([1, 5, 64, 64, 64]))]
        if rng.random() < 0.4:
            tokens = (tokens[:3] + tokens[3 : 3 + _size(rng, 20)] * 64)[:64]
        tokens[0], ended = answer.token, len(tokens) < 64
        text, tokens = "".join(tokens), tokens + ["<|endoftext|>"] * ended
        ranks = [1, *(rng.choice([1, rng.randint(1, highest_rank)]) for _ in tokens[1:])]
        chances = [answer.probability, *(rng.uniform(0.05, 1) / rank for rank in ranks[1:])]
        return file.Continuation(
            text=text, tokens=tokens, probabilities=chances, ranks=ranks, ended=ended
        )

    def place(steepness, written):
        chances = softmax(-steepness * np.log(np.arange(1, vocabulary + 1)))
        totals, kept = chances.cumsum().clip(max=1), tokens_to_cover(chances, p)
        listed = min(MAX_K, vocabulary)
        later = {kept, *np.geomspace(listed, vocabulary, 41).round().astype(int).tolist()}
        rows = [
            Ranked(rank=it, token=_token(rng), probability=chances[it - 1], total=totals[it - 1])
            for it in sorted({*range(1, listed + 1), *later})
        ]
        return file.Place(written=written, top=rows[:listed], tail=rows[listed:], kept_by_p=kept)

    highest = {"greedy": 1, "pure": vocabulary, "top_k": min(k, vocabulary), "top_p": 60}
    return file.Sampling(
        k=k,
        p=p,
        seed=0,
        continuations={method: continuation(rank) for method, rank in highest.items()},
        open_place=place(rng.choice([0.5, 1.1, 1.1, 3]), 1),
        sure_place=place(rng.choice([3, 6]), 0),
    )
