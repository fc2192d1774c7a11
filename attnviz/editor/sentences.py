"""Keeps a sentence's tokens and its followed word when the sentence is retyped."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from attnviz.lesson.file.overrides import parse_value
from attnviz.lesson.words import matches, plain_form

SENTENCE_KEYS = ("sentence", "sentences", "source")


def retokenised(typed: Any, old: Any) -> Any:
    """Split a typed sentence as the old one was split, so that “New York” stays one token.

    A list typed in brackets gives the tokens outright. Several sentences are handled one by one.
    """
    if isinstance(typed, list):
        lists = [each for each in old if isinstance(each, list)] if isinstance(old, list) else []
        return [retokenised(each, [it for tokens in lists for it in tokens]) for each in typed]
    if not isinstance(typed, str):
        return typed
    if typed.strip().startswith("[") and isinstance(listed := parse_value(typed.strip()), list):
        return listed
    if not (isinstance(old, list) and old):
        return typed
    known = {tuple(str(token).split()): str(token) for token in old}
    words, tokens = typed.split(), []
    while words:
        lengths = (len(it) for it in known if it and tuple(words[: len(it)]) == it)
        length = max(lengths, default=1)
        tokens.append(known.get(tuple(words[:length]), words[0]))
        del words[:length]
    return typed if tokens == typed.split() else tokens


def new_place(place: int, old: Sequence[str], new: Sequence[str]) -> int | None:
    """Where a token of the old sentence is in the new one, or None if it has gone."""
    before, after = ([*map(plain_form, tokens)] for tokens in (old, new))
    for start, moved_to, length in SequenceMatcher(None, before, after).get_matching_blocks():
        if start <= place < start + length:
            return moved_to + place - start
    return next(iter(matches(old[place], new)), None)
