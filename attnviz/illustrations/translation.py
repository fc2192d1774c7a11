"""Pictures of cross-attention: one sentence reading another, and a whole translator."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Rich,
    Size,
    Stroke,
    TokenRow,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Covers, Weighs, claim
from attnviz.stage.figures import Figure
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.tables.cross import TranslationTables

WORDS, LINE = 120 * PX, 72 * PX  # the heights of a sentence, and of a line of symbols or numbers
THINNEST, FULL = 2, 22  # pixels: a link's width for a weight of 0, and the extra for 1
PARCEL = 38 * PX  # the radius of a value that has all the weight
PLUS = 20 * PX  # the radius of a plus sign on a stream
Names = Callable[..., Rich]


@dataclass(frozen=True, eq=False)
class OneText(Figure[Drawable]):
    """Some words on one line, of which the last reads all the others."""

    words: Axis

    def draw(self, box: Box) -> Drawable:
        over, line = box.shrunk_to(height=4 * WORDS).rows(3, 1, gap=0)
        row = TokenRow(line, self.words, largest=80)
        *others, last = row.shown
        return [row, InTurn(row.arc(last, i, over.top, "weight", Stroke.NORMAL) for i in others)]


@dataclass(frozen=True, eq=False)
class Translation(Figure[Drawable]):
    """The source sentence, over the first `written` words of its translation.

    `names` label the two sentences. Each word in `readers` has a link to every word of the source,
    as thick as its weight unless `plain` is set. `symbols` are those of the queries, the keys and
    the values, and the list may stop early. `way` is how far the values have travelled along the
    links, from 0 to 1.
    """

    tables: TranslationTables
    names: tuple[Content, Content]
    written: int
    _: KW_ONLY
    readers: Sequence[int] = ()
    plain: bool = False
    numbered: bool = False  # the weights are printed over the source
    symbols: Sequence[Content] = ()
    way: float | None = None
    next_note: Content = ""  # under an arrow from the reader to the word that it writes
    translated: Sequence[int] = ()  # words that are joined to the ones that they translate
    legend: Content = ""  # beside the lines that join them
    is_sound: bool = False  # the source is drawn as a sound wave

    def draw(self, box: Box) -> Drawable:
        t, (margin, body) = self.tables, box.columns(1, 4.6, gap=Gap.NORMAL)
        heights = LINE, WORDS, box.height - 2 * WORDS - 2.4 * LINE, WORDS, 1.4 * LINE
        over, top, between, ground, under = body.rows(*heights, gap=0)
        pitch = min(300, 0.86 * body.width / PX / max(t.source_words.length, t.with_next.length))
        source, asking = (
            TokenRow(band, words, narrowest=max(pitch, 130), largest=80)
            for band, words in ((top, t.source_words), (ground, t.with_next))
        )
        inner = between.inset(0, LINE if self.symbols else Gap.TIGHT / 2)
        sound = _waveform(Box.around(source.chips.values()).shrunk_to(height=WORDS))
        drawn: list[Drawable] = [
            write(_column_of(margin, band), name, size=Size.LARGE, lines=2, align="left")
            for band, name in zip((top, ground), self.names, strict=True)
        ]
        drawn += [sound if self.is_sound else source, self._words(asking, source)]
        drawn += [self._symbols(source, asking, between)]
        for i in (i for i in self.readers if i in asking.shown):
            drawn += [self._reading(i, source, asking, inner)]
            drawn += [self._numbers(i, source, over) if self.numbered else None]
            drawn += [self._next(i, asking, under) if self.next_note else None]
        for i in self.translated:
            way = _s_curve(source.boxes[t.looks_at[i - 1]].x, asking.boxes[i].x, inner)
            drawn += [InTurn([shapes.curve(way[::-1], "ink", Stroke.NORMAL)])]
        if self.legend:
            beside = between._replace(left=source.boxes[source.shown[-1]].left)
            drawn += [write(beside, self.legend, size=Size.LARGE, lines=2, align="left")]
        return drawn

    def _words(self, asking: TokenRow, source: TokenRow) -> Drawable:
        """Draw the words so far. A newly written word comes out of the word that it translates."""
        t, words = self.tables, {i: it for i, it in asking.words.items() if i < self.written}
        for i, word in words.items():
            if i in self.readers:
                word.paint("focus")
            if t.is_french and i:
                origin = source.words[t.looks_at[i - 1]].pieces[0].key
                tag(word, sources=((origin,),) if i - 1 in self.readers else ())
        return [words.values(), asking.marks]

    def _symbols(self, source: TokenRow, asking: TokenRow, between: Box) -> Drawable:
        askers = [asking.boxes[i] for i in asking.shown if i < self.tables.words.length]
        below, above = between.bottom + LINE / 2, between.top - LINE / 2
        places = [
            [Box.at(it.x, below, LINE, 1.3 * LINE) for it in askers],
            *(
                [
                    Box.at(it.x + side * LINE, above, LINE, 1.3 * LINE)
                    for it in source.boxes.values()
                ]
                for side in (-0.36, 0.36)
            ),
        ]
        return [
            InTurn(write(place, symbol, size=52) for place in row)
            for symbol, row in zip(self.symbols, places, strict=False)
        ]

    def _reading(self, i: int, source: TokenRow, asking: TokenRow, inner: Box) -> Drawable:
        weights, drawn = self.tables.weights.across(i), list[Drawable]()
        for j, place in source.boxes.items():
            way, weight = _s_curve(place.x, asking.boxes[i].x, inner), float(weights.values[j, 0])
            if self.plain:
                link = shapes.curve(way, tint("weight", 0.7), Stroke.NORMAL)
            else:
                paint = tint("weight", min(1, 0.45 + weight))
                link = shapes.curve(way, paint, THINNEST + FULL * weight)
                claim(link, Weighs(weights, j, THINNEST, FULL))
            drawn.append(keyed(link, "link", i, j))
            if self.way is not None:
                x, y = (np.interp(1 - self.way, np.linspace(0, 1, len(way)), it) for it in way.T)
                parcel = shapes.disc(np.array([x, y, 0]), "value", PARCEL * np.sqrt(weight) / PX)
                drawn.append(claim(parcel, Covers(weights, j, PARCEL)))
        return drawn

    def _numbers(self, i: int, source: TokenRow, band: Box) -> Drawable:
        shares = {j: arithmetic.per_cent(self.tables.weights.figure(i, j)) for j in source.shown}
        return [
            write(_column_of(source.boxes[j], band), share, "%", size=48, role="weight")
            for j, share in shares.items()
        ]

    def _next(self, i: int, asking: TokenRow, band: Box) -> Drawable:
        if i + 1 not in asking.shown:
            return None
        start, end = (np.array([asking.boxes[n].x, band.top - 10 * PX, 0]) for n in (i, i + 1))
        note = Box.at((start[0] + end[0]) / 2, band.bottom + LINE / 2, 2.3, LINE)
        arrow = shapes.arrow(start, end, "focus", 4)
        return keyed([arrow, write(note, self.next_note, size=Size.BODY, role="focus")], "next")


def _column_of(across: Box, band: Box) -> Box:
    """The part of a horizontal band that lies over or under another box."""
    return band._replace(left=across.left, right=across.right)


def _s_curve(top: float, foot: float, band: Box) -> Array:
    """A smooth line across a band, from a place on its foot to a place on its top."""
    ease = (1 - np.cos(np.linspace(0, np.pi, 32))) / 2
    return np.column_stack([foot + (top - foot) * ease, np.linspace(band.bottom, band.top, 32)])


def _waveform(box: Box) -> Drawable:
    """A made-up sound wave, to stand for speech."""
    along = np.linspace(0, 1, 90)
    loudness = np.abs(np.sin(4 * np.pi * along)) * (0.7 + 0.3 * np.sin(130 * along))
    xs, heights = box.left + box.width * along, box.height / 2 * (0.05 + 0.9 * loudness)
    ends = (np.column_stack([xs, box.y + side * heights]).tolist() for side in (-1, 1))
    return shapes.segments(*ends, role="ink", width=Stroke.NORMAL)  # type: ignore[misc]


@dataclass(frozen=True, eq=False)
class Translator(Figure[Drawable]):
    """A diagram of the encoder's stack of blocks over the decoder's.

    `shown` lists what to light: "encoder", "decoder", and "bridge" for the arrow between them.
    Until the decoder is lit, it is dimmed.
    """

    names: Names
    sentences: tuple[Content, Content]
    shown: Collection[str]

    def draw(self, box: Box) -> Drawable:
        upper, between, lower = box.inset(0, Gap.TIGHT).rows(2.3, 1, 2.3, gap=0)
        parts = {"own": "attended", "crossing": "query", "map_mlp": "mlp"}
        decoder, places = self._stack(lower, "decoder", self.sentences[1], parts)
        drawn = [shapes.dim(decoder, dimmed="decoder" not in self.shown)]
        if "encoder" in self.shown:
            parts = {"own": "attended", "map_mlp": "mlp"}
            encoder, (_, last, _) = self._stack(
                upper, "encoder", self.sentences[0], parts, inset=True
            )
            drawn += [encoder]
        if "bridge" in self.shown:
            x = _plus_of(last)
            tail, tip = np.array([x, last.bottom, 0]), np.array([x, places[1].top, 0])
            beside = between._replace(left=x + Gap.NORMAL)
            handed = write(beside, self.names("handed"), size=52, align="left")
            drawn += [InTurn([shapes.arrow(tail, tip, "key", Stroke.HEAVY), handed])]
        return drawn

    def _stack(
        self, box: Box, name: str, sentence: Content, parts: dict[str, str], *, inset: bool = False
    ) -> tuple[Drawable, list[Box]]:
        """Draw a sentence's way through a stack of blocks, and return the parts' places too.

        An `inset` stack ends early, and has no guess at its end.
        """
        top, body = box.rows(1, 2.6, gap=Gap.TIGHT)
        widths = [1.15, *[1.1] * (len(parts) + inset), 0.85]
        start, *places = body.inset(0, 0.12).columns(*widths, gap=Gap.WIDE)
        frame = body._replace(left=places[0].left, right=places[len(parts) - 1].right).inset(
            -0.3, 0
        )
        over_stream = start._replace(bottom=start.bottom + 2 * PLUS, top=body.top + 0.4)
        heading = _column_of(frame, top)._replace(right=places[1].x - Gap.NORMAL)
        drawn: list[Drawable] = [
            keyed(write(heading, self.names(name), size=48, bold=True, align="left"), name),
            keyed(write(over_stream, sentence, size=48, lines=3), name, "sentence"),
            keyed([_block_outline(frame, depth) for depth in (2, 1, 0)], name, "blocks"),
        ]
        y, end = places[0].bottom + PLUS, places[len(parts)]
        reach = _plus_of(places[len(parts) - 1]) if inset else end.left
        drawn += [keyed(shapes.curve([(start.left, y), (reach, y)], "focus", 5), name, "stream")]
        for (part, role), place in zip(parts.items(), places, strict=False):
            drawn += [keyed(_branch(place, self.names(part), role), name, part)]
        if not inset:
            level = Box.at(end.x, y, end.width, 1.0)
            guess = write(level, self.names("map_next"), size=48, role="weight", lines=2)
            drawn += [keyed(guess, name, "guess")]
        return drawn, places[: len(parts) + 1]


def _plus_of(place: Box) -> float:
    """The x of the plus sign at which a part's edit is added to the stream."""
    return place.right - 2 * PLUS


def _branch(place: Box, name: Content, role: str) -> Drawable:
    """A part that reads the stream along the foot of its place, and adds its edit to it."""
    box = place._replace(bottom=place.bottom + 4 * PLUS)
    fork, x, y, arm = place.left + 2 * PLUS, _plus_of(place), place.bottom + PLUS, 0.6 * PLUS
    points = shapes.rounded_points(box, 12 * PX)
    ring = shapes.rounded_points(Box.at(x, y, 2 * PLUS, 2 * PLUS), PLUS)
    arms = [(x - arm, y), (x, y - arm)], [(x + arm, y), (x, y + arm)]
    return [
        shapes.Shape(points, fill=tint(role, 0.12), stroke=role, width=3),
        write(box.inset(16 * PX, 4 * PX), name, size=42, role=role, lines=2),
        shapes.curve([(fork, y), (fork, box.bottom)], role, 3),
        shapes.curve([(x, box.bottom), (x, y + PLUS)], role, 3),
        shapes.Shape(ring, fill="background", stroke=role, width=3, layer=shapes.Layer.MARK),
        shapes.segments(*arms, "ink", 3, shapes.Layer.MARK),
    ]


def _block_outline(box: Box, depth: int) -> Drawable:
    """One block of a stack. Those that lie deeper show only at the edge."""
    points = shapes.rounded_points(box, 16 * PX) + np.array([1, -1, 0]) * depth * 11 * PX
    edge = tint("muted", 1 - 0.3 * depth)
    return shapes.Shape(points, fill="background", stroke=edge, layer=shapes.Layer.PANEL)
