"""Prints when each part, chapter and beat starts, and how long it lasts."""

import json
from collections.abc import Sequence
from itertools import groupby

from attnviz.film.beat import Beat

FORMAT = 1


def running_order(beats: Sequence[Beat], subjects: Sequence[Sequence[str]]) -> str:
    """`subjects` has, for each place in the running order, the sentences that it is about."""
    lines = [f"{'start':>7}{'length':>9}"]
    for part, of_part in groupby(beats, lambda beat: beat.part):
        within, indent = list(of_part), "  " * bool(part)
        if part:
            lines.append(_line(within[0].start, within[-1].end, f"part {part}"))
        for _, run in groupby((it for it in within if not it.is_card), lambda beat: beat.place):
            own = list(run)
            about = ", ".join(subjects[own[0].place - 1])
            heading = indent + own[0].scene + f"  on {about}" * bool(about)
            lines.append(_line(own[0].start, own[-1].end, heading))
            lines += [_line(beat.start, beat.end, f"{indent}  {beat.name}") for beat in own]
    return "\n".join([*lines, f"{_clock(beats[-1].end):>7} in all"])


def running_order_json(beats: Sequence[Beat]) -> str:
    keys = ("scene", "name", "start", "end")
    entries = [
        {key: getattr(beat, key) for key in keys} | {"part": beat.part or None} for beat in beats
    ]
    return json.dumps({"format": FORMAT, "beats": entries}, ensure_ascii=False)


def _line(start: float, end: float, name: str) -> str:
    return f"{_clock(start):>7}{end - start:7.1f} s  {name}"


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
