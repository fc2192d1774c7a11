"""Cuts a beat's narration into the lines that the video shows under the stage, one at a time.

A line is a sentence where that fits across the frame, and otherwise a clause. Widths are counted in
letters, so that the lines are the same in any font and can be timed without being typeset.
"""

from functools import lru_cache

import regex

from attnviz.notation.rich import Rich, plain, rich
from attnviz.notation.sentences import excerpt, sentences

ONE_ROW = 92  # letters that fit across the frame
TWO_ROWS = 150
TOO_BRIEF = 28  # a line with fewer letters than this is gone before the eye has come down to it
COST_OF_TWO_ROWS = 9

_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")
_BRACKETED = regex.compile(r"\[[^\[\]]{0,60}\]|\([^()]{0,40}\)|“[^“”]{0,30}”")
_OPENS_A_CLAUSE = "and|but|or|so|because|which|while|when|where|whether|until|unless|if|that"
# Where a line may end, with what it costs to end it there. The last that matches decides.
_ENDINGS = {
    regex.compile(r"(?<= )|(?<=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])(?=\p{Lo})"): 14,
    regex.compile(rf"(?<= )(?=(?:{_OPENS_A_CLAUSE}) )"): 6,
    regex.compile(r"(?<=[,،] )|(?<=[，、])"): 3,
    regex.compile(rf"(?<=, )(?=(?:{_OPENS_A_CLAUSE}|then) )"): 2,
    regex.compile(r"(?<=[;:—–…] )|(?<=[.?!][”\")] )|(?<=[；：])"): 1,
}


@lru_cache(maxsize=1024)
def running_lines(narration: Rich) -> tuple[Rich, ...]:
    """The narration as lines, in order, each with its colours."""
    lines: list[Rich] = []
    is_whole = False  # whether the last line is more than the end of a sentence that was cut
    for sentence in sentences(narration):
        first, *rest = _clauses(sentence)
        if is_whole and _belong_together(plain(lines[-1]), plain(first)):
            first = rich(last := lines.pop(), "" if _WIDE.match(last[-1].text[-1]) else " ", first)
        lines += [first, *rest]
        is_whole = not rest
    return tuple(lines)


def _belong_together(earlier: str, later: str) -> bool:
    """A very short sentence shares a line with its neighbour, but no answer with its question."""
    widths = _width(earlier), _width(later)
    return min(widths) < TOO_BRIEF and sum(widths) < ONE_ROW and earlier[-1] not in "?？"


def _clauses(sentence: Rich) -> list[Rich]:
    """The sentence in pieces, cut at the places that cost least in all."""
    text = "".join(span.text for span in sentence)
    if _width(text) <= ONE_ROW:
        return [sentence]
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}  # up to each place: its cost, the cut before
    for end, cost in sorted((_endings(sentence) | {len(text): 0}).items()):
        starts = [start for start in best if end - start <= TWO_ROWS] or [max(best)]
        best[end] = min((best[at][0] + cost + _cost_of(text[at:end]), at) for at in starts)
    pieces, end = list[Rich](), len(text)
    while end:
        start = best[end][1]
        pieces.insert(0, excerpt(sentence, start, start + len(text[start:end].rstrip(" "))))
        end = start
    return pieces


def _endings(sentence: Rich) -> dict[int, int]:
    """The cost of each place where a line may end. None is inside a formula, vector or token."""
    outline = "".join(
        "x" * len(span.text)
        if span.latex or span.token or span.code or span.level != "base"
        else span.text
        for span in sentence
    )
    outline = _BRACKETED.sub(lambda found: "x" * len(found[0]), outline)
    return {
        found.start(): cost
        for pattern, cost in _ENDINGS.items()
        for found in pattern.finditer(outline)
    }


def _cost_of(line: str) -> float:
    """Lines of even length cost least. One that is too wide costs more than any cut."""
    width = _width(line)
    rows = 0 if width <= ONE_ROW else COST_OF_TWO_ROWS if width <= TWO_ROWS else 1000
    return rows + (width / ONE_ROW) ** 2 + 0.5 * max(0, TOO_BRIEF - width)


def _width(text: str) -> int:
    return len(text.rstrip()) + len(_WIDE.findall(text))
