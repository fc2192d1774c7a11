"""Making an inspection: every experiment that the lesson `gpt` shows, on one prompt."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from attnviz.core import Array, softmax
from attnviz.core.next_token import likeliest_first, surprise
from attnviz.lesson.file.records import FORMAT
from attnviz.lesson.measured.inspection import (
    MAX_PROMPT_TOKENS,
    Ablation,
    Analogy,
    Guess,
    Inspection,
    Look,
    Swap,
    Variation,
)
from attnviz.lesson.measured.packed_patterns import packed_pattern
from attnviz.models.analogies import ANALOGIES, SIMILAR, cosines_with, measure_analogy
from attnviz.models.causal import CausalModel, Prompt
from attnviz.models.suspects import draw_control, find_copy, find_previous_head, find_suspects
from attnviz.models.writing import Dice, rank_of, rounded, write_on

GUESSES = 10
ENTRIES = 24  # of each token's embedding
SUBSTITUTES = 100  # how many tokens with an embedding like the copy's might take its place


def inspect_prompt(model: CausalModel, text: str, other: str | None, dice: Dice) -> Inspection:
    prompt = model.prompt(text)
    changed = None if other is None else model.prompt(other, "--other")
    ids, tokens = prompt.ids, [model.token(it) for it in prompt.ids]
    run = model.read_through(ids)
    chances, lens, sizes = softmax(run.logits), softmax(run.lens), model.sizes()
    answer = int(chances[-1].argmax())
    copied = find_copy(tokens, model.token(answer))
    if changed is None and copied is not None:
        changed = _with_substitute(model, prompt, copied, chances[copied - 1])
    shortened = _shortened(model, prompt, answer, copied)
    suspects = find_suspects(run.patterns, copied)
    previous = find_previous_head(run.patterns, suspects[0]) if suspects else None
    off = [(look.layer, look.head) for look in suspects]
    control = draw_control(suspects, sizes.heads, dice.seed) if suspects else []

    def variation(new: Prompt) -> Variation:
        after = softmax(model.next_logits(new.ids))
        return Variation(
            prompt=new.text,
            tokens=[model.token(it) for it in new.ids],
            next=_guesses(model, after),
            answer_probability=rounded(after[answer]),
            answer_rank=rank_of(answer, after),
        )

    def ablation(heads: list[tuple[int, int]]) -> Ablation:
        after = softmax(model.next_logits(ids, heads))
        chance = rounded(after[answer])
        return Ablation(heads=heads, answer_probability=chance, favourite=_favourite(model, after))

    return Inspection(
        format=FORMAT,
        model=model.label,
        revision=model.revision,
        prompt=prompt.text,
        tokens=tokens,
        ids=ids,
        spans=prompt.spans,
        next=_guesses(model, chances[-1]),
        sizes=sizes,
        copied=copied,
        shortened=variation(shortened) if shortened else None,
        other=variation(changed) if changed else None,
        embeddings=model.embeddings[ids, :ENTRIES].astype(float).round(3).tolist(),
        analogies=_analogies(model),
        lens=[rounded(row[answer]) for row in lens],
        lens_ranks=[rank_of(answer, row) for row in lens],
        lens_favourites=[_favourite(model, row) for row in lens],
        patterns=[[packed_pattern(head) for head in block] for block in run.patterns],
        head=suspects[0] if suspects else None,
        suspects=suspects,
        previous_head=previous,
        ablations=[ablation(off[: count + 1]) for count in range(len(off))],
        control_ablation=ablation(control) if control else None,
        previous_ablation=ablation([(previous.layer, previous.head)]) if previous else None,
        swap=_swap(model, ids, suspects[0], answer) if copied else None,
        losses=[rounded(it) for it in surprise(chances[range(len(ids) - 1), ids[1:]])],
        favourites=[_favourite(model, row) for row in chances],
        sampling=write_on(model, ids, dice),
    )


def _analogies(model: CausalModel) -> list[Analogy]:
    def known(groups: Iterable[Sequence[str]]) -> list[list[int]]:
        """The ids of each group of words, unless one of its words is not a single token."""
        found = ([model.word_id(word) for word in words] for words in groups)
        return [[it for it in ids if it is not None] for ids in found if None not in ids]

    return [
        measure_analogy(model.embeddings, ids, model.token, known(SIMILAR.get(words[:2], ())))
        for words in ANALOGIES
        for ids in known([words])
    ]


def _swap(model: CausalModel, ids: list[int], head: Look, answer: int) -> Swap | None:
    """Change the token before the copy, and see whether the head still looks at the copy."""
    if (new := next(_substitutes(model, ids, head.to - 1), None)) is None:
        return None
    run = model.read_through([*ids[: head.to - 1], new, *ids[head.to :]])
    return Swap(
        token=model.token(new),
        weight=rounded(run.patterns[head.layer, head.head, -1, head.to]),
        answer_probability=rounded(softmax(run.logits[-1])[answer]),
    )


def _guesses(model: CausalModel, chances: Array) -> list[Guess]:
    likeliest = likeliest_first(chances)[:GUESSES]
    return [Guess(model.token(it), rounded(chances[it])) for it in likeliest]


def _favourite(model: CausalModel, chances: Array) -> Guess:
    return Guess(model.token(int(chances.argmax())), rounded(chances.max()))


def _shortened(model: CausalModel, whole: Prompt, answer: int, copied: int | None) -> Prompt | None:
    """The prompt from just after its last copy of the answer, or else from its middle.

    If a new sentence starts later than that, it is taken from there.
    """
    last_cut = len(whole.ids) // 2 - 1
    if copied is not None:
        last_cut = max(place for place, it in enumerate(whole.ids[:-1]) if it == answer)
    start = whole.spans[last_cut][1] if last_cut >= 0 else 0
    rest = whole.text[start:]
    if boundary := regex.search(r"([.!?]\s|[。！？\n])\s*(?=\S)", rest):
        rest = rest[boundary.end() :]
    elif copied is None and (space := regex.search(r"\s(?=\S)", rest)):
        rest = rest[space.end() :]  # so as not to begin in the middle of a word
    rest = rest.lstrip()
    fits = start and rest and len(model.ids(rest)) <= MAX_PROMPT_TOKENS
    return model.prompt(rest) if fits else None


def _with_substitute(
    model: CausalModel, prompt: Prompt, copied: int, chances: Array
) -> Prompt | None:
    """The prompt with its copy changed to a similar token: the one that fits its place best.

    The choice never depends on whether the model then copies it, or the test would prove nothing.
    """
    old = model.token(prompt.ids[copied])
    start, stop = prompt.spans[copied]
    for candidate in sorted(_substitutes(model, prompt.ids, copied), key=lambda it: -chances[it]):
        new = model.token(candidate)
        text = prompt.text[:start] + prompt.text[start:stop].replace(old.strip(), new.strip())
        text += prompt.text[stop:]
        if model.ids(text) == [*prompt.ids[:copied], candidate, *prompt.ids[copied + 1 :]]:
            return model.prompt(text)
    return None


def _substitutes(model: CausalModel, ids: list[int], place: int) -> Iterator[int]:
    """Tokens of the same kind as the one at this place, with the most similar embedding first.

    None is in the prompt, or begins with the same letter.
    """
    table, old = model.embeddings, model.token(ids[place])
    for candidate in likeliest_first(cosines_with(table, table[ids[place]]))[:SUBSTITUTES]:
        new = model.token(candidate)
        is_alike = new.strip().lower()[:1] == old.strip().lower()[:1]
        if candidate not in ids and _kind(new) == _kind(old) and not is_alike:
            yield candidate


def _kind(token: str) -> tuple[bool, ...]:
    text = token.strip()
    return token[0] == " ", text.isalpha(), text.isdigit(), text[:1].isupper(), len(text) > 2
