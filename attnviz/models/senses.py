"""Measuring where a model puts one word between two senses, layer by layer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import regex

from attnviz.core import Array
from attnviz.errors import InputError
from attnviz.lesson.file.records import FORMAT
from attnviz.lesson.measured.senses import Senses
from attnviz.lesson.words import matches, plain_form
from attnviz.models.axis import agreement, along, plane
from attnviz.models.huggingface import Model
from attnviz.models.tokens import Tokenised

NEIGHBOURS = 10
SEARCHED = 2000  # of the nearest tokens, for those that are whole words
DECIMALS = 4


@dataclass(frozen=True)
class Use:
    """A word in a sentence."""

    text: Tokenised
    pieces: range

    @property
    def ids(self) -> list[int]:
        return [self.text.ids[piece] for piece in self.pieces]

    @property
    def known(self) -> bool:
        return set(self.pieces).isdisjoint([*self.text.unknown, *self.text.special])


def measure_senses(
    model: Model, sentences: Sequence[str], follow: str, senses: Mapping[str, list[str]]
) -> Senses:
    """Each reference word takes the word's place in both sentences, so that the axis between the
    senses measures the word and not the sentence."""
    uses = [_followed(model, sentence, follow) for sentence in sentences]
    stand_ins = {
        word: [_stand_in(model, use, word, sense) for use in uses]
        for sense, words in senses.items()
        for word in words
    }
    _check_different(model, {follow: uses} | stand_ins)
    tracks = _tracks(model, uses)
    vectors = {word: _tracks(model, both).mean(axis=0) for word, both in stand_ins.items()}
    first, second = (np.array([vectors[word] for word in words]) for words in senses.values())
    if np.isclose(first.mean(axis=0), second.mean(axis=0)).all(axis=-1).any():
        raise InputError(f"--sense: {model.label} gives both senses one vector. Try other words.")

    # Points are at layer 0. In BERT's raw table, the axis also measures how rare a word is.
    nearest = list(islice(_neighbours(model, uses[0].ids, follow), NEIGHBOURS))
    starts = {follow: tracks[:, 0].mean(axis=0)}
    starts |= {word: _start(model, uses, token) for word, token, _ in nearest}
    starts |= {word: vector[0] for word, vector in vectors.items()}
    points, kept = plane(np.array([*starts.values()]), first[:, 0], second[:, 0])
    return Senses(
        format=FORMAT,
        model=model.label,
        revision=model.revision,
        sentences=[use.text.sentence for use in uses],
        follow=follow,
        senses=dict(senses),
        neighbours={word: round(cosine, DECIMALS) for word, _, cosine in nearest},
        positions=along(tracks, first, second).round(DECIMALS).tolist(),
        places=[list(use.text.place(use.pieces)) for use in uses],
        pieces=max(len(use.pieces) for use in uses),
        same_vector=bool(np.allclose(tracks[0, 0], tracks[1, 0], atol=1e-6)),
        agreement=round(agreement(first[:, -1], second[:, -1]), DECIMALS),
        points=dict(zip(starts, points.round(DECIMALS).tolist(), strict=True)),
        kept=round(kept, DECIMALS),
    )


def cautions(senses: Senses) -> Iterator[str]:
    facts, (first, second) = senses.facts(), senses.senses
    for sentence, (_, stop) in zip(senses.sentences, senses.places or (), strict=False):
        if matches(senses.follow, regex.findall(r"\w+", sentence[stop:])):
            yield f"“{senses.follow}” comes more than once in “{sentence}”. The first is followed."
    if facts["in_pieces"]:
        yield (
            f"{senses.model} splits “{senses.follow}” into {senses.pieces} pieces. The last is "
            "followed, and the neighbours are those of the pieces' mean."
        )
    if facts["indistinct"]:
        yield (
            f"{senses.model} does not tell “{first}” from “{second}”: only {senses.agreement:.0%} "
            "of the reference words fall on their own side. Choose words that are more alike "
            "within each sense."
        )
    elif not facts["apart"]:
        yield (
            f"“{senses.follow}” ends at much the same place in both sentences. If the model reads "
            "only backwards, put the words that decide its meaning before it."
        )
    elif not facts["in_order"]:
        yield f"the second sentence ends the nearer to “{first}”. Are the senses in order?"


def _tracks(model: Model, uses: list[Use]) -> Array:
    """[sentence, layers + 1, d], at the last piece, which is the first to have read the word."""
    return np.array([model.states(use.text.ids)[:, use.pieces[-1]] for use in uses])


def _start(model: Model, uses: list[Use], token: int) -> Array:
    """A token's vector at layer 0, in the word's place."""
    runs = (model.states([*use.text.ids[: use.pieces[-1]], token]) for use in uses)
    return np.asarray(np.mean([states[0, -1] for states in runs], axis=0))


def _followed(model: Model, sentence: str, follow: str) -> Use:
    text = model.tokenise(sentence)
    if not (found := text.find_all(follow)):
        raise InputError(
            f"--follow: “{follow}” is not a word of “{text.sentence}”, as {model.label} splits it. "
            "Both sentences need it."
        )
    if not (use := Use(text, found[0])).known:
        raise InputError(f"--follow: {model.label} does not know the word “{follow}”.")
    return use


def _in_place_of(model: Model, use: Use, word: str) -> Use:
    start, stop = use.text.place(use.pieces)
    text = model.tokenise(use.text.sentence[:start] + word + use.text.sentence[stop:])
    inside = [i for i, (a, b) in enumerate(text.spans) if a < start + len(word) and b > start]
    return Use(text, range(inside[0], inside[-1] + 1) if inside else range(0))


def _stand_in(model: Model, use: Use, word: str, sense: str) -> Use:
    found = _in_place_of(model, use, word)
    if not found.pieces or not found.known:
        raise InputError(f"--sense {sense}: {model.label} does not know “{word}”. Choose another.")
    if len(found.pieces) > 1:
        pieces = " + ".join(found.text.words.tokens[piece] for piece in found.pieces)
        raise InputError(
            f"--sense {sense}: {model.label} splits “{word}” into {len(found.pieces)} pieces "
            f"({pieces}) in “{found.text.sentence}”, so it has no one vector. Choose another."
        )
    return found


def _check_different(model: Model, uses: Mapping[str, list[Use]]) -> None:
    seen: dict[tuple[int, ...], str] = {}
    for word, (use, _) in uses.items():
        if (twin := seen.setdefault(tuple(use.ids), word)) != word:
            raise InputError(
                f"--sense: {model.label} reads “{twin}” and “{word}” as one word. Keep one of them."
            )


def _neighbours(model: Model, ids: list[int], follow: str) -> Iterator[tuple[str, int, float]]:
    """(word, token, cosine), nearest first. Only whole words of letters, or numerals crowd in."""
    cosines = model.cosines(ids)
    seen = {plain_form(follow)}
    for token in np.argsort(-cosines, kind="stable")[:SEARCHED].tolist():
        word = model.spell(token)
        if plain_form(word) in seen or not regex.fullmatch(r"\p{L}[\p{L}\p{M}]*", word):
            continue
        # A later piece of a word is another token when it follows a space.
        if token in model.tokenise(f". {word}").ids:
            seen.add(plain_form(word))
            yield word, token, float(cosines[token])
