"""A text that a model has written, set as prose in which each token can be shown by itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from attnviz.notation.rich import Span
from attnviz.stage import PX, Box, Drawable, InTurn, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.text.text import Glyphs, ems
from attnviz.tables.sampling import NEW_LINE


@dataclass(frozen=True)
class DrawnStory:
    tokens: dict[int, Glyphs]  # by their places, which are negative in the prompt

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.tokens.values())


@dataclass(frozen=True, eq=False)
class Story(Figure[DrawnStory]):
    """The `prompt` and then the `written` tokens, as prose. `roles` colours written tokens.

    A token travels to its new place when a story of the same `name` is next shown. `pitch` is the
    distance between lines, in ems.
    """

    prompt: Sequence[str]
    written: Sequence[str]
    name: str
    _: KW_ONLY
    roles: Mapping[int, str] = field(default_factory=dict)
    size: int = 56
    smallest: int = 30  # a text that would need to be smaller is cut short instead
    pitch: float = 1.5

    def draw(self, box: Box) -> DrawnStory:
        texts = dict(enumerate([*self.prompt, *self.written], -len(self.prompt)))
        size, lines = self._fitted({i: text for i, text in texts.items() if text}, box)
        room = box.shrunk_to(height=len(lines) * self.pitch * size * PX)
        drawn = DrawnStory({})
        lines[:-1] = map(_without_its_break, lines[:-1])
        for line, place in zip(lines, room.rows(*[1] * len(lines), gap=0), strict=True):
            spans = [self._span(i, text) for i, text in line.items()]
            places = {span.key: i for span, i in zip(spans, line, strict=True)}
            for piece in write(place, spans, size=size, align="left").pieces:
                drawn.tokens[places[piece.key]] = piece
        return drawn

    def _span(self, i: int, text: str) -> Span:
        role = "muted" if i < 0 or not text.strip(NEW_LINE) else self.roles.get(i, "ink")
        return Span(text, role, token=True, key=("story", self.name * (i >= 0), i))

    def _fitted(self, texts: dict[int, str], box: Box) -> tuple[int, list[dict[int, str]]]:
        """Find the largest size at which the text fits, and its lines at that size.

        If no size fits, the paragraphs are run together. If that fails too, the text is cut short.
        """
        widths = {i: ems(text) for i, text in texts.items()}
        for paragraphs in (True, False):
            for size in range(self.size, self.smallest - 1, -2):
                lines = _wrapped(texts, widths, box.width / (size * PX) - 1.2, paragraphs)
                if len(lines) <= (most := max(1, int(box.height / (self.pitch * size * PX)))):
                    return size, lines
        last = lines[most - 1]
        last[max(last)] += "…"
        return size, lines[:most]

    def tokens(self, places: Iterable[int]) -> Part:
        """Some of the written tokens, which arrive in turn."""
        wanted = list(places)
        return self.part(lambda it: InTurn(it.tokens[i] for i in wanted if i in it.tokens))


def _without_its_break(line: dict[int, str]) -> dict[int, str]:
    """Drop one or two new-line marks from a line's end, where the break itself shows them."""
    words = {i: text for i, text in line.items() if text.strip(NEW_LINE)}
    ending = "".join(text for i, text in line.items() if i > max(words, default=i))
    return {i: line[i] for i in line if i <= max(words)} if 0 < len(ending) <= 2 else line


def _wrapped(
    texts: dict[int, str], widths: dict[int, float], room: float, paragraphs: bool
) -> list[dict[int, str]]:
    """Break lines between words, or between tokens where a word is longer than a line."""
    lines: list[list[int]] = [[]]
    for i, text in texts.items():
        line = lines[-1]
        if paragraphs and line and texts[line[-1]].endswith(NEW_LINE) and NEW_LINE not in text:
            lines.append([])
        elif line and sum(widths[j] for j in (*line, i)) > room:
            starts = [n for n, j in enumerate((*line, i)) if n and texts[j].startswith(" ")]
            cut = starts[-1] if starts else len(line)
            if sum(widths[j] for j in (*line[cut:], i)) > room:
                cut = len(line)
            lines[-1:] = [line[:cut], line[cut:]]
        lines[-1].append(i)
    return [{i: texts[i].lstrip(" ") if i == it[0] else texts[i] for i in it} for it in lines]
