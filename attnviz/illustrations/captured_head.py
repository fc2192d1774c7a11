"""What a trained head does with a sentence, drawn above and below its tokens."""

import numpy as np

from attnviz.illustrations.word_line import DrawnWordLine, WordLine, along, side_by_side
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    Gap,
    Size,
    Stroke,
    Table,
    Text,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Covers, Holds, Stands, Takes, Weighs, claim
from attnviz.stage.figures import InTurn
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.tables.pronoun import CaptureTables
from attnviz.tables.senses import ROLES

FULL_DOT = 68 * PX  # the radius of a dot that has all the weight
THINNEST_ARC, FULL_ARC = 2, 30  # pixels: the width for a weight of 0, and the extra for 1
MARGIN = 130 * PX  # left of the tokens, for the names of what is drawn over and under them


class CapturedHead:
    """A trained head's work on a sentence. Show `line`, and then the methods' parts on it."""

    def __init__(self, t: CaptureTables, changing: int | None = None, level: float = 0.44) -> None:
        pieces = t.capture.words.pieces
        roles = {
            i: role for word, role in zip(t.candidates, ROLES, strict=False) for i in pieces(word)
        }
        roles.pop(t.follow, None)
        self.t, self.roles = t, roles
        self.line = WordLine(
            t.words, roles=roles, level=level, narrowest=64, changing=changing, margin=MARGIN
        )

    def _seen(self, line: DrawnWordLine) -> list[int]:
        return [i for i in line.row.shown if i in self.t.seen]

    def _role_of(self, word: int) -> str:
        """The colour of a token's weight. Candidates keep their own, and markers are grey."""
        return self.roles.get(word, "muted" if word in self.t.capture.special else "weight")

    def _key(self, word: int) -> object:
        return self.t.words.name(word)[0].key

    def _in_margin(self, line: DrawnWordLine, name: Content, y: float) -> Text:
        box = Box.at(line.below.left - MARGIN / 2, y, MARGIN - Gap.TIGHT, 0.9)
        return write(box, rich(name, token=True), size=Size.BODY, lines=2)

    def _numbers(self, table: Table, words: list[int], line: DrawnWordLine, y: float) -> list[Text]:
        """Write some tokens' numbers on one line, each as near to its token as the others allow."""
        width = line.below.width / max(1, len(words)) - 2 * Gap.TIGHT
        texts = [
            Text(table.figure(i), size=48, role=self.roles.get(i, "ink"), width=width)
            for i in words
        ]
        xs = side_by_side(texts, [line.x(i) for i in words], line.below, 2 * Gap.TIGHT)
        return [
            claim(it.put(x, y), Holds(table, i, 0))
            for it, x, i in zip(texts, xs, words, strict=True)
        ]

    def asking(self, query_name: Content, keys_name: Content) -> fig.Part:
        """The query's name under the followed token, and the keys' name in the margin."""

        def draw(line: DrawnWordLine) -> Drawable:
            name, follow = Text(query_name, size=Size.LARGE, width=4), self.t.follow
            (x,) = side_by_side([name], [line.x(follow)], line.below, 0)
            keys = self._in_margin(line, keys_name, line.row.boxes[follow].y)
            return InTurn([name.put(x, line.below.top - 36 * PX), keys])

        return self.line.part(draw)

    def scores(self, name: Content, title: Content) -> fig.Part:
        """Each score as a dot on a stem from the line of zero, with a thread down to its token."""

        def draw(line: DrawnWordLine) -> Drawable:
            scores, seen = self.t.scores, self._seen(line)
            top, band, _ = line.above.rows(1.2, 7, 1.2, gap=2 * Gap.TIGHT)
            low, high = min(0, *scores.values[seen, 0]), max(0, *scores.values[seen, 0])
            scale = band.height / ((high - low) or 1)
            zero, xs = band.bottom - low * scale, [line.x(i) for i in seen]
            axis = shapes.line((min(xs) - 0.3, zero), (max(xs) + 0.3, zero), "muted", 3)
            names = [write(top, title, size=Size.BODY), self._in_margin(line, name, band.y)]
            if abs(zero - band.y) > 0.6:
                names.append(Text("0", size=Size.BODY).put(min(xs) - 0.45, zero, "right"))
            marks = InTurn([[axis, names]])
            for i, x in zip(seen, xs, strict=True):
                foot = line.row.top(i)
                spot = np.array([x, zero + scores.values[i, 0] * scale, 0])
                role, radius = self.roles.get(i, "key"), 26 if i == self.t.verdict.best else 16
                dot = shapes.disc(spot, role, radius)
                root = np.array([x, zero, 0])
                thread = [
                    shapes.dashed([foot, min(spot, root, key=lambda it: it[1])], "faint"),
                    shapes.line(root, spot, tint(role, 0.6), Stroke.BOLD),
                ]
                halo = shapes.glow(dot, role) if i == self.t.verdict.best else None
                dot = claim(dot, Stands(scores, i, axis, scale))
                marks.append(tag([thread, halo, dot], entrance=growing(root)))
            return marks

        return self.line.part(draw)

    def dots(self, name: Content) -> fig.Part:
        """Each weight as the area of a dot under its token."""

        def draw(line: DrawnWordLine) -> Drawable:
            weights, y = self.t.weights, line.below.top - FULL_DOT - Gap.TIGHT
            dots: list[Drawable] = [keyed(self._in_margin(line, name, y), "name of the weights")]
            for i in self._seen(line):
                radius = FULL_DOT * np.sqrt(weights.values[i, 0])
                middle = np.array([min(line.x(i), STAGE.right - radius), y, 0])
                dot = shapes.disc(middle, self._role_of(i), radius / PX)
                tag(keyed(dot, "weight of", self._key(i)), entrance=growing(middle))
                dots.append(claim(dot, Covers(weights, i, FULL_DOT)))
            return dots

        return self.line.part(draw)

    @property
    def numbers(self) -> fig.Part:
        """Under the dots, the weights of the tokens that the narration may name."""

        def draw(line: DrawnWordLine) -> Drawable:
            words = [i for i in self._seen(line) if i in self.t.named]
            return self._numbers(self.t.weights, words, line, line.below.top - 2 * FULL_DOT - 0.5)

        return self.line.part(draw)

    def _arcs(self, line: DrawnWordLine) -> dict[int, shapes.Shape]:
        weights, arcs, ceiling = self.t.weights, {}, line.above.top - 2 * Gap.TIGHT
        for i in sorted(self._seen(line), key=lambda i: weights.values[i, 0]):
            weight = weights.values[i, 0]
            paint, width = (
                tint(self._role_of(i), min(1, 0.3 + 2.5 * weight)),
                THINNEST_ARC + FULL_ARC * weight,
            )
            arc = line.row.arc(self.t.follow, i, ceiling, paint, width, looped=True)
            keyed(arc, "arc to", self._key(i))
            arcs[i] = claim(arc, Weighs(weights, i, THINNEST_ARC, FULL_ARC))
        return arcs

    @property
    def arcs(self) -> fig.Part:
        """An arch from the followed token to each that it sees, as thick as its weight."""
        return self.line.part(lambda line: list(self._arcs(line).values()))

    def looking_back(self, start: int, end: int) -> fig.Part:
        """An arrow that arches from the token at `start` to the token at `end`."""

        def draw(line: DrawnWordLine) -> Drawable:
            if not {start, end} <= {*line.row.shown}:
                return None
            way = line.arch(start, end, "clue", Stroke.THIN)
            return shapes.curved_arrow([along(way, it) for it in np.linspace(0, 1, 60)], "clue", 7)

        return self.line.part(draw)

    def parcels(self, way: float) -> fig.Part:
        """The values as discs that travel along the arches to the followed token.

        `way` runs from 0, at their own tokens, to 1.
        """

        def draw(line: DrawnWordLine) -> Drawable:
            radii = 0.6 * FULL_DOT / PX * np.sqrt(self.t.weights.values[:, 0])
            lift = np.array([0, PX, 0])
            return [
                shapes.disc(along(arc, 1 - way) + 0.6 * radii[i] * lift, "value", radii[i])
                for i, arc in self._arcs(line).items()
            ]

        return self.line.part(draw)

    def blend(self, name: Content) -> fig.Part:
        """The weights laid end to end, with a name under the part that the target word supplies."""

        def draw(line: DrawnWordLine) -> Drawable:
            t, band = self.t, line.below.rows(1, 3, 4, gap=0)[1]
            own = t.capture.words.pieces(t.verdict.target)
            edges = band.left + band.width * np.cumsum([0, *t.weights.values[:, 0]])
            pieces = []
            for i in t.seen:
                box = Box(edges[i], band.bottom, max(edges[i], edges[i + 1] - 3 * PX), band.top)
                piece = shapes.tile(box, tint("value", 1 if i in own else 0.4), shapes.Layer.MARK)
                claim(piece, Takes(t.weights, i, band.width, 3 * PX))
                pieces.append(keyed(piece, "weight of", self._key(i)))
            text = Text(name, size=52, width=band.width)
            (x,) = side_by_side([text], [(edges[own[0]] + edges[own[-1] + 1]) / 2], band, 0)
            return [pieces, text.put(x, band.bottom - 0.5)]

        return self.line.part(draw)

    def curtain(self, note: Content) -> fig.Part:
        """A shade over the tokens that the mask hides, with a note if there is room for it."""

        def draw(line: DrawnWordLine) -> Drawable:
            hidden = [box for i, box in line.row.boxes.items() if i not in self.t.seen]
            if not hidden:
                return None
            left, right = min(it.left for it in hidden), max(it.right for it in hidden)
            span = Box(
                left - 4 * PX, hidden[0].bottom - 6 * PX, right + 8 * PX, hidden[0].top + 0.7
            )
            place = Box(left, hidden[0].top, right, span.top).inset(Gap.TIGHT / 2)
            words = write(place, note, size=Size.LARGE, lines=2)
            shade = shapes.tile(span, tint("rule", 0.6), shapes.Layer.PANEL, radius=14)
            return keyed([shade, words if place.holds(Box.around(words)) else None], "curtain")

        return self.line.part(draw)
