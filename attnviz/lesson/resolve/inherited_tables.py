"""Dropping the inherited tables that no longer fit, so that they are drawn afresh."""

from collections.abc import Iterator
from typing import TypeVar

from attnviz.lesson.resolve.attention import AttentionSection, Claims, HeadSection
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.words import plain_form

Key = tuple[str, ...]
Kind = TypeVar("Kind", bound=AttentionSection)


def fitted(section: Kind, lesson: Resolving) -> Kind:
    """Take out of a section the inherited values that disagree with newer ones.

    A value goes if a newer one implies another size, or is the embedding of the same word.
    """
    claims = dict(_claims(section))
    ages = {key: lesson.origins.age(lesson.name, *key) for key in claims}
    first: dict[str, tuple[int, int]] = {}  # each size, and the age of what gave it
    words: dict[str, int] = {}
    dropped = set()
    for key in sorted(claims, key=ages.__getitem__):
        age = ages[key]
        said = [(first.get(name, (size, age)), size) for name, size in claims[key]]
        respelt = key[0] == "embeddings" and words.setdefault(plain_form(key[1]), age) < age
        if respelt or any(newer < age and theirs != size for (theirs, newer), size in said):
            dropped.add(key)
        else:
            first = {name: (size, age) for name, size in claims[key]} | first
    heads = [
        HeadSection(**{key: rows for key, rows in head if ("heads", str(at), key) not in dropped})
        for at, head in enumerate(section.heads, 1)
    ]
    rows = section.embeddings.items()
    embeddings = {word: row for word, row in rows if ("embeddings", word) not in dropped}
    fields = type(section).model_fields
    unset = {
        key[0]: fields[key[0]].get_default(call_default_factory=True)
        for key in dropped
        if len(key) == 1
    }
    return section.model_copy(update=unset | {"heads": heads, "embeddings": embeddings})


def _claims(section: AttentionSection) -> Iterator[tuple[Key, Claims]]:
    for key, size in (("d_model", "d_model"), ("d_k", "d_k"), ("d_v", section.value_width)):
        if stated := getattr(section, key):
            yield (key,), [(size, stated)]
    for key, size in (("features", "d_model"), ("axes", "d_k")):
        if names := getattr(section, key):
            yield (key,), [(size, len(names))]
    for key, claims in section.other_sizes():
        yield (key,), claims
    for word, row in section.embeddings.items():
        yield ("embeddings", word), [("d_model", len(row))]
    for number, head in enumerate(section.heads, 1):
        for key, rows in head:
            if rows is not None:
                width = section.value_width if key == "w_v" else "d_k"
                yield ("heads", str(number), key), [("d_model", len(rows)), (width, len(rows[0]))]
