"""Cuts the narration into subtitles of up to two lines, of 42 letters or 21 Chinese ones."""

import math
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import lru_cache

import regex
import srt

from attnviz.film.beat import Line
from attnviz.film.reading_time import reading_seconds
from attnviz.notation.rich import plain, rich
from attnviz.notation.sentences import sentences

LINE_LENGTH = 42
_GLUE = "\ue000"  # stands for a space that should not end a line
_WORD_JOINER = "\u2060"
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}，。、？！：；]"
# After a space, or beside a character of a script that has none, unless punctuation forbids it.
_BREAK = regex.compile(
    rf"(?<= )|(?<![\p{{Ps}}\p{{Pi}}])(?:(?<={_UNSPACED})|(?={_UNSPACED}))"
    r"(?![ \p{Pe}\p{Pf}\p{Po}\p{Lm}\p{M}])"
)


def subrip(lines: Iterable[Line]) -> str:
    def clock(seconds: float) -> timedelta:
        return timedelta(milliseconds=round(seconds * 1000))

    cues = plain_cues(lines)
    numbered = (srt.Subtitle(None, clock(c.start), clock(c.end), _as_text(c.text)) for c in cues)
    return str(srt.compose(numbered))


def plain_cues(lines: Iterable[Line]) -> list[Line]:
    """The cues with their text as it is, for a track in which nothing is read as markup."""
    return [cue for line in lines for cue in _cues(line)]


def _cues(line: Line) -> Iterator[Line]:
    """Cut each line into cues, and share its time among them by how long each takes to read."""
    texts = _texts_of_cues(line.text)
    start, total = line.start, sum(map(reading_seconds, texts))
    for text in texts:
        end = start + (line.end - line.start) * reading_seconds(text) / total
        yield Line(text.replace(_GLUE, " "), start, end)
        start = end


@lru_cache(maxsize=4096)  # a line goes into three videos and the subtitle file
def _texts_of_cues(line: str) -> tuple[str, ...]:
    glued = regex.sub(r"(?<=\d[,;]) (?=−?\d)", _GLUE, " ".join(line.split()))
    return tuple(text for group in _sentence_groups(glued) for text in _split(group))


def _as_text(cue: str) -> str:
    r"""Alter whatever a player would take for markup.

    SubRip has no escapes. Players swallow <anything> and {\codes}, and obey \N and -->.

    An invisible word joiner inside each of these keeps it as it was typed.
    """
    return regex.sub(r"<(?=[^>]*>)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)", rf"\g<0>{_WORD_JOINER}", cue)


def _sentence_groups(text: str) -> list[str]:
    """Whole sentences, joined where they fit in one cue."""
    groups: list[str] = []
    for sentence in map(plain, sentences(rich(text))):
        space = "" if groups and _WIDE.match(groups[-1][-1]) else " "
        if groups and len(_wrap(groups[-1] + space + sentence, LINE_LENGTH)) <= 2:
            groups[-1] += space + sentence
        else:
            groups.append(sentence)
    return groups


def _split(text: str) -> list[str]:
    """As few cues as will hold the text, with lines as even as they can be."""
    fewest = len(_wrap(text, LINE_LENGTH))
    count = fewest if fewest < 2 else 2 * math.ceil(fewest / 2)
    narrowest = min(LINE_LENGTH, max(_width(text) // count, *map(_width, _BREAK.split(text))))
    lines = next(
        lines
        for width in range(narrowest, LINE_LENGTH + 1)
        if len(lines := _wrap(text, width)) <= count
    )
    return ["\n".join(lines[first : first + 2]) for first in range(0, len(lines), 2)]


def _wrap(text: str, width: int) -> list[str]:
    lines = [""]
    for word in _BREAK.split(text):
        for piece in [word] if _width(word) <= width else regex.findall(r"\X", word):
            if lines[-1] and _width(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]


def _width(text: str) -> int:
    return len(text.rstrip()) + len(_WIDE.findall(text))
