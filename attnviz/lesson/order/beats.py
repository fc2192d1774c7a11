"""Works out which beats an entry of `scenes` asks for, and which ones `drop` leaves out."""

from collections.abc import Mapping, Sequence

from attnviz.errors import InputError, unknown

Cut = tuple[str, str]  # a chapter or a part, and one of its beats, or "" for all of it


def named_beats(wanted: str | None, chapter: str, beats: Sequence[str]) -> list[str]:
    """The beats that "row" or "pieces..word" stands for. None stands for all of them."""
    if wanted is None:
        return list(beats)
    first, dots, last = wanted.partition("..")
    last = last if dots else first
    if not (first and last):
        raise InputError(
            f"“{chapter}.{wanted}” needs a beat after the dot, or a first and a last one, as in "
            '"softmax.row" or "softmax.question..divide".'
        )
    for beat in (first, last):
        if beat not in beats:
            raise InputError(f"{chapter}: {unknown('beat', beat, beats)}")
    start, end = beats.index(first), beats.index(last)
    if start > end:
        raise InputError(
            f"“{chapter}.{wanted}” runs backwards. The beats of {chapter} are, in order: "
            f"{', '.join(beats)}."
        )
    return list(beats[start : end + 1])


def read_cuts(entries: Sequence[str], beats: Mapping[str, Sequence[str]], key: str) -> set[Cut]:
    """Check the entries of a `drop`, whose dotted name is `key`.

    `beats` also has the chapters that are not played, since a base may drop some of theirs.
    """
    try:
        return {_cut(entry, beats) for entry in entries}
    except InputError as error:
        raise InputError(f"{key}: {error}") from error


def _cut(entry: str, beats: Mapping[str, Sequence[str]]) -> Cut:
    chapter, dot, beat = entry.strip().partition(".")
    if chapter not in beats:
        homes = [f'"{name}.{chapter}"' for name in beats if chapter in beats[name]]
        if homes and not dot:
            raise InputError(f"“{chapter}” needs its chapter, as in {' or '.join(homes)}.")
        raise InputError(unknown("scene", chapter, beats))
    if dot and beat not in beats[chapter]:
        raise InputError(f"{chapter}: {unknown('beat', beat, beats[chapter])}")
    return chapter, beat
