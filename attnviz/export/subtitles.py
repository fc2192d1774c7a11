"""The narration as cues of at most two 42-character lines."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

import srt

from attnviz.film.beat import Line, sentences

LINE_LENGTH = 42
_GLUE = "\ue000"  # stands for a space that should not end a line
_WORD_JOINER = "\u2060"


def subrip(lines: Iterable[Line]) -> str:
    def clock(seconds: float) -> timedelta:
        return timedelta(milliseconds=round(seconds * 1000))

    numbered = (srt.Subtitle(None, clock(c.start), clock(c.end), c.text) for c in _cues(lines))
    return str(srt.compose(numbered))


def plain_cues(lines: Iterable[Line]) -> list[Line]:
    """The same cues for a track that has no markup to guard against."""
    return [replace(cue, text=cue.text.replace(_WORD_JOINER, "")) for cue in _cues(lines)]


def _cues(lines: Iterable[Line]) -> Iterator[Line]:
    """A line's time is shared among its cues by their lengths."""
    for line in lines:
        texts = [text for group in _sentence_groups(_as_text(line.text)) for text in _split(group)]
        start, total = line.start, sum(map(len, texts))
        for text in texts:
            end = start + (line.end - line.start) * len(text) / total
            yield Line(text.replace(_GLUE, " "), start, end)
            start = end


def _as_text(narration: str) -> str:
    """SubRip has no escapes, and players swallow <tags> and {\\codes} and obey \\N.

    An invisible word joiner after the opening character keeps them as they were typed.
    """
    guarded = re.sub(
        r"<(?=/?\w[^<>]*>)|\{(?=\\|\w:)|\\(?=[Nnh])", rf"\g<0>{_WORD_JOINER}", narration
    )
    return re.sub(r"(?<=\d,) (?=−?\d)", _GLUE, " ".join(guarded.split()))


def _sentence_groups(text: str) -> list[str]:
    """Whole sentences, joined where they fit in one cue."""
    groups: list[str] = []
    for sentence in sentences(text):
        if groups and len(_wrap(f"{groups[-1]} {sentence}", LINE_LENGTH)) <= 2:
            groups[-1] += f" {sentence}"
        else:
            groups.append(sentence)
    return groups


def _split(text: str) -> list[str]:
    """As few cues as will hold the text, with lines as even as they can be."""
    fewest = len(_wrap(text, LINE_LENGTH))
    count = fewest if fewest < 2 else 2 * math.ceil(fewest / 2)
    narrowest = min(LINE_LENGTH, max(len(text) // count, *map(len, text.split())))
    lines = next(
        lines
        for width in range(narrowest, LINE_LENGTH + 1)
        if len(lines := _wrap(text, width)) <= count
    )
    return ["\n".join(lines[first : first + 2]) for first in range(0, len(lines), 2)]


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False)
