"""Filling a section's gaps: a table that is given is used, and one left out is drawn."""

from collections.abc import Sequence
from functools import partial

from attnviz.core import draw_embedding, draw_matrix
from attnviz.lesson.advice.notices import listed
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.attention import AttentionSection, HeadSection
from attnviz.lesson.resolve.embeddings import by_word
from attnviz.lesson.resolve.inherited_tables import Kind, fitted
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.sizes import section_sizes
from attnviz.lesson.words import entry_for, is_unspaced, plain_form


def resolve_passages(
    section: AttentionSection, lesson: Resolving, sentences: list[list[str]], follows: list[int]
) -> list[Passage]:
    """Resolve sentences that share one table of embeddings and one set of heads."""
    vocabulary = [word for tokens in sentences for word in tokens]
    section = settled(section, lesson, vocabulary)
    passages = [
        _passage(section, lesson.name, tokens, follow, lesson.seed, vocabulary)
        for tokens, follow in zip(sentences, follows, strict=True)
    ]
    _note_draws(passages, lesson)
    _note_positions(section, lesson)
    if not section.has_vocabulary:
        _note_unused(section, passages, lesson)
    for tokens in sentences:
        if len(tokens) == 1 and is_unspaced(tokens[0]):
            lesson.notices.append(
                f"warning: {lesson.name}: “{tokens[0]}” has no spaces, so it is one token. "
                "Put a space between its words, or give a list of tokens."
            )
    return passages


def settled(section: Kind, lesson: Resolving, tokens: Sequence[str]) -> Kind:
    """Put a section's embeddings under their words, and drop what no longer fits."""
    changes = {
        "embeddings": by_word(section.embeddings, tokens, lesson),
        "scale": lesson.scale if section.scale is None else section.scale,
    }
    return fitted(section.model_copy(update=changes), lesson)


def _note_draws(passages: list[Passage], lesson: Resolving) -> None:
    words = dict.fromkeys(word for passage in passages for word in passage.drawn_words)
    if words:
        lesson.drawn.append(f"embeddings of {', '.join(words)}")
    lesson.given.extend(word for each in passages for word in each.entries if word not in words)
    heads = passages[0].drawn_matrices
    for number, keys in enumerate(heads, 1):
        if keys:
            owner = f" of head {number}" if len(heads) > 1 else ""
            lesson.drawn.append(", ".join(key.upper() for key in keys) + owner)
        lesson.given.extend(key for key in HeadSection.model_fields if key not in keys)


def _note_unused(section: AttentionSection, passages: list[Passage], lesson: Resolving) -> None:
    """Warn of embeddings that the lecturer wrote and no sentence uses."""
    used = {entry for passage in passages for entry in passage.entries}
    unused = [
        f"“{word}”"
        for word in section.embeddings
        if word not in used and lesson.origins.is_written(lesson.name, "embeddings", word)
    ]
    if unused:
        lesson.notices.append(
            f"warning: {lesson.name}.embeddings: no word of the lesson uses {listed(unused)}."
        )


def _note_positions(section: AttentionSection, lesson: Resolving) -> None:
    """Say that positions are added to a lecturer's own embeddings, who may not expect it."""
    given = partial(lesson.origins.is_given, lesson.name)
    is_own = any(given("embeddings", word) for word in section.embeddings)
    if is_own and section.positions == "sinusoidal" and not given("positions"):
        lesson.notices.append(
            f"{lesson.name}: sinusoidal positions are added to your embeddings. To use them as "
            'they are, set positions = "none". With positions = "sinusoidal", this notice goes.'
        )


def _passage(
    section: AttentionSection,
    name: str,
    tokens: list[str],
    follow: int,
    seed: int,
    vocabulary: list[str],
) -> Passage:
    """Resolve one sentence, drawing from the seed each table that is not given.

    A drawn embedding goes by the word's first spelling in the `vocabulary`.
    """
    spellings = {plain_form(word): word for word in reversed(vocabulary)}
    d_model, d_k, d_v = section_sizes(section, name)
    given = [entry_for(word, list(section.embeddings), f"{name}.embeddings") for word in tokens]
    entries = [
        entry or spellings[plain_form(word)] for entry, word in zip(given, tokens, strict=True)
    ]
    drawn_words = [entry for entry in dict.fromkeys(entries) if entry not in section.embeddings]
    table = section.embeddings | {
        word: draw_embedding(seed, name, plain_form(word), d_model).tolist() for word in drawn_words
    }
    ids = [entry_for(word, list(section.ids), f"{name}.ids") for word in tokens]
    heads = section.heads + [HeadSection()] * (section.fewest_heads - len(section.heads))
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
        features=section.features,
        axes=section.axes,
        scale=bool(section.scale),
    )


def _floats(row: Sequence[float]) -> list[float]:
    return [float(entry) for entry in row]
