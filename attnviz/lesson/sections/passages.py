"""Filling a section's gaps: a table that is given is used, and one left out is drawn."""

from collections.abc import Sequence

from attnviz.core import draw_embedding, draw_matrix
from attnviz.errors import InputError
from attnviz.lesson.file.schema import (
    AttentionSection,
    ContextsSection,
    HeadSection,
    WalkthroughSection,
)
from attnviz.lesson.model import Passage
from attnviz.lesson.sections.sizes import section_sizes
from attnviz.lesson.words import entry_for, locate, matches, plain_form

DEFAULT_D_MODEL = {"walkthrough": 4, "contexts": 2}
FEWEST_HEADS = {"walkthrough": 1, "contexts": 2}  # the chapter `heads` compares two


def resolve_walkthrough(section: WalkthroughSection, seed: int) -> Passage:
    tokens = section.sentence
    wanted = len(tokens) if section.follow is None else section.follow
    follow = locate(wanted, tokens, "walkthrough.follow")
    return _passage(section, "walkthrough", tokens, follow, seed, vocabulary=tokens)


def resolve_contexts(section: ContextsSection, seed: int) -> list[Passage]:
    first, second = section.sentences
    wanted = section.follow
    if wanted is None:
        shared = [word for word in first if matches(word, second)]
        if not shared:
            raise InputError("contexts.sentences: the two sentences need a word in common.")
        wanted = shared[-1]
    follows = [locate(wanted, tokens, "contexts.follow") for tokens in (first, second)]
    one, other = first[follows[0]], second[follows[1]]
    if plain_form(one) != plain_form(other):
        raise InputError(
            f"contexts.follow: position {wanted} is “{one}” in one sentence and “{other}” in the "
            "other. Follow a word that both have."
        )
    return [
        _passage(section, "contexts", tokens, follow, seed, vocabulary=first + second)
        for tokens, follow in zip(section.sentences, follows, strict=True)
    ]


def _passage(
    section: AttentionSection,
    name: str,
    tokens: list[str],
    follow: int,
    seed: int,
    vocabulary: list[str],
) -> Passage:
    """A drawn embedding goes by the word's first spelling in the `vocabulary`."""
    spellings = {plain_form(word): word for word in reversed(vocabulary)}
    d_model, d_k, d_v = section_sizes(section, name, DEFAULT_D_MODEL[name])
    given = [entry_for(word, list(section.embeddings), f"{name}.embeddings") for word in tokens]
    entries = [
        entry or spellings[plain_form(word)] for entry, word in zip(given, tokens, strict=True)
    ]
    drawn_words = [entry for entry in dict.fromkeys(entries) if entry not in section.embeddings]
    table = section.embeddings | {
        word: draw_embedding(seed, name, plain_form(word), d_model).tolist() for word in drawn_words
    }
    ids = [entry_for(word, list(section.ids), f"{name}.ids") for word in tokens]
    heads = section.heads + [HeadSection()] * (FEWEST_HEADS[name] - len(section.heads))
    shapes = {"w_q": (d_model, d_k), "w_k": (d_model, d_k), "w_v": (d_model, d_v)}
    return Passage(
        tokens=tokens,
        follow=follow,
        entries=entries,
        embeddings={entry: _floats(table[entry]) for entry in entries},
        ids=[None if entry is None else section.ids[entry] for entry in ids],
        heads=[
            {
                key: [_floats(row) for row in rows]
                if rows
                else draw_matrix(seed, name, f"{number}.{key}", shapes[key]).tolist()
                for key, rows in head
            }
            for number, head in enumerate(heads, 1)
        ],
        positions=section.positions,
        causal=section.causal,
        sharpness=section.sharpness,
        drawn_words=drawn_words,
        drawn_matrices=[[key for key, rows in head if rows is None] for head in heads],
    )


def _floats(row: Sequence[float]) -> list[float]:
    return [float(entry) for entry in row]
