"""Resolving `drop`: the chapters and beats that a lesson leaves out."""

from collections.abc import Mapping, Sequence

from attnviz.builtin import Chapter
from attnviz.errors import InputError, unknown


def resolve_cuts(
    entries: Sequence[str], route: Sequence[Chapter], beats: Mapping[str, Sequence[str]]
) -> tuple[list[Chapter], dict[str, list[str]]]:
    """The chapters that keep a beat, and the beats that these lose.

    `beats` also has the chapters that are not played, since a base may drop some of theirs.
    """
    named = {_parts(entry, beats) for entry in entries}
    kept, dropped = [], {}
    for chapter in route:
        name = chapter.name
        lost = [beat for beat in beats[name] if (name, beat) in named]
        if (name, "") in named or (lost and len(lost) == len(beats[name])):
            continue
        kept.append(chapter)
        if lost:
            dropped[name] = lost
    if not kept:
        raise InputError("drop: this leaves nothing of the lesson. Keep at least one beat.")
    return kept, dropped


def _parts(entry: str, beats: Mapping[str, Sequence[str]]) -> tuple[str, str]:
    chapter, dot, beat = entry.strip().partition(".")
    if chapter not in beats:
        homes = [f'"{name}.{chapter}"' for name in beats if chapter in beats[name]]
        if homes and not dot:
            raise InputError(f"drop: “{chapter}” needs its chapter, as in {' or '.join(homes)}.")
        raise InputError(f"drop: {unknown('scene', chapter, beats)}")
    if dot and beat not in beats[chapter]:
        raise InputError(f"drop: {chapter}: {unknown('beat', beat, beats[chapter])}")
    return chapter, beat
