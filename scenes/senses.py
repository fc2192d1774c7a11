"""One word in two sentences, measured between its two meanings at each layer of a real model."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from attnviz.lesson import Senses as Measured
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    Graph,
    InTurn,
    LessonScene,
    Notation,
    Size,
    Tempo,
    Text,
    TokenRow,
    keyed,
    rich,
    shapes,
    token,
    write,
)

MARGIN, FIELD = STAGE.columns(1, 9, gap=Gap.TIGHT)
ENDS = (1, -1)  # where the first sense is, and the second
MOST_WORDS = 6  # of a sentence, or of a sense's reference words
MOST_NAMED = 12  # layers
POLE_WIDTH, RIDE_HEIGHT, SLAB_GAP = 44 * PX, 50 * PX, 3 * PX
LARGE_DOT, SMALL_DOT = 16, 7


class Senses(LessonScene):
    def construct(self) -> None:
        self.meet_the_model()
        self.make_the_ruler()
        self.climb()
        self.credit_whole_layers()

    def meet_the_model(self) -> None:
        left, right = STAGE.columns(2, 3, gap=Gap.WIDE)
        heading, tower = left.rows(1, 7)
        name = write(heading, self.values["model"], size=Size.LARGE, bold=True)
        self.beat("model", **self.values).show(self.sentences(right), name)
        self.cue("stack").also(InTurn(self.tower(tower)), tempo=Tempo.SLOW)

    def make_the_ruler(self) -> None:
        first, second = (words[0] for words in self.data.senses.values())
        room, tower = self.graph.area.inset(Gap.WIDE), self.tower(self.margin)
        self.beat("ruler", **self.values).show(self.sentences(room), tower, self.ruler(0))
        self.cue("swap").show(self.sentences(room, first), tower, self.ruler(0))
        self.cue("first").show(self.sentences(room, second), tower, self.ruler(1), tempo=Tempo.SLOW)
        self.cue("second").show(self.sentences(room), tower, self.ruler(2), tempo=Tempo.SLOW)

    def climb(self) -> None:
        starts = [self.graph.dot(track[0], 0, "focus", LARGE_DOT) for track in self.data.positions]
        self.beat("start", **self.values).also(starts)
        self.show(self.ruler(2), self.climbed(0), tempo=Tempo.SLOW)
        self.beat("drift", **self.values)
        self.vary(self.climbed, 0, self.data.layers, Tempo.LONG + Tempo.STEADY)

    def credit_whole_layers(self) -> None:
        across = self.graph.area
        slabs = InTurn(self.slab(across, below, "rule") for below in range(self.data.layers))
        self.beat("layers", **self.values).also(slabs, tempo=Tempo.LONG)

    @cached_property
    def data(self) -> Measured:
        senses: Measured = self.section("senses")
        return senses

    @cached_property
    def values(self) -> dict[str, Content]:
        data = self.data
        first, second = (token(name, bold=True) for name in data.senses)
        return dict(
            data.facts(),
            word=token(data.follow, "focus"),
            model=token(data.model.rpartition("/")[2] or data.model),
            layers=data.layers,
            single=data.layers == 1,
            first=first,
            second=second,
        )

    @cached_property
    def graph(self) -> Graph:
        """Positions across and layers up. The ruler and the tower stand in for its axes."""
        return Graph(FIELD, [*np.ravel(self.data.positions), *ENDS], [self.data.layers], ("", ""))

    @cached_property
    def margin(self) -> Box:
        return MARGIN._replace(bottom=self.graph.area.bottom, top=self.graph.area.top)

    def words(self, sentence: int, stand_in: str = "") -> Axis:
        tokens, follow = self.data.quoted(sentence)
        if follow is None:
            return Axis.of_words(tokens, None, numbered=False)
        labels = list(Axis.of_words(tokens, follow).labels)
        # A stand-in travels on to its end of the ruler. The word itself keeps to its own sentence.
        own = rich(token(tokens[follow]), key=("followed", sentence))
        labels[follow] = Axis.of_words([stand_in], None).name(0) if stand_in else own
        return Axis(len(labels), labels, [follow], follow)

    def sentences(self, box: Box, stand_in: str = "") -> Drawable:
        rows = enumerate(box.shrunk_to(height=STAGE.height / 2).rows(1, 1))
        return [TokenRow(row, self.words(n, stand_in), largest=Size.HUGE) for n, row in rows]

    def slab(self, box: Box, below: int, fill: str) -> Drawable:
        """The layer that has this many below it."""
        pitch = box.height / self.data.layers
        place = Box.at(box.x, box.bottom + (below + 0.5) * pitch, box.width, pitch)
        return shapes.tile(place.inset(0, min(SLAB_GAP, pitch / 4)), fill)

    def tower(self, box: Box, reached: float = math.inf) -> list[Drawable]:
        layers, storeys = self.data.layers, list[Drawable]()
        stride = math.ceil(layers / MOST_NAMED)
        for below in range(layers):
            fill, ink = ("rule", "ink") if below < reached else ("panel", "muted")
            storey = [slab := self.slab(box, below, fill)]
            if (below + 1) % stride == 0:
                name = self.label("layer_name", number=below + 1)
                text = Text(name, size=Size.NOTE, role=ink, width=box.width - Gap.TIGHT)
                storey.append(text.put(box.x, Box.around(slab).y))
            storeys.append(keyed(storey, "layer", below))
        return storeys

    def ruler(self, marked: int) -> Drawable:
        """The axis, with this many of its two ends in place."""
        area = self.graph.area
        foot = FIELD._replace(top=area.bottom - Gap.TIGHT)
        names, lists = foot.rows(3, 2, gap=0)
        xs = [self.graph.at(end, 0)[0] for end in ENDS]
        headings, references = [], []
        for end, (sense, words) in zip(ENDS, self.data.senses.items(), strict=True):
            name = rich(token(sense, bold=True), rich("  ", _signed(end), role="muted"))
            listed = _listed(Axis.of_words(words, None, numbered=False), " · ")
            headings.append(Text(name, size=Size.LARGE, width=_half(names)))
            references.append(Text(listed, size=Size.NOTE, role="muted", width=_half(lists)))
        bands = (Box.at(x, area.y, POLE_WIDTH, area.height - 2 * SLAB_GAP) for x in xs)
        poles = [shapes.tile(band, "panel", shapes.Layer.LINE) for band in bands]
        ends = zip(poles, _parted(names, headings, xs), _parted(lists, references, xs), strict=True)
        floor = shapes.curve([(area.left, area.bottom), (area.right, area.bottom)], "faint")
        return [floor, list(ends)[:marked]]

    def climbed(self, layer: float) -> Drawable:
        """Both words on their way up, each under its sentence."""
        graph, passed = self.graph, range(math.ceil(layer))
        heights = np.array([*passed, layer])
        paths, riders, xs = list[Drawable](), [], []
        for n, track in enumerate(self.data.positions):
            way = np.interp(heights, range(len(track)), track)
            dots = [graph.dot(track[below], below, "focus", SMALL_DOT) for below in passed]
            head = graph.dot(way[-1], layer, "focus", LARGE_DOT)
            paths += [graph.curve(way, heights, "focus") if layer else None, dots, head]
            position = rich("   ", Notation()(track[round(layer)]), role="muted")
            sentence = _listed(self.words(n), " ")
            riders.append(Text(sentence, position, size=Size.LARGE, width=_half(FIELD)))
            xs.append(Box.around(head).x)
        middle = [graph.at(0, 0), graph.at(0, layer)]
        above = Box.at(FIELD.x, middle[-1][1] + RIDE_HEIGHT, FIELD.width, 0)
        return [
            self.tower(self.margin, layer),
            shapes.dashed(middle, "faint") if layer else None,
            paths,
            _parted(above, riders, xs),
        ]


def _signed(number: int) -> Content:
    return ["+" * (number > 0), Notation(0)(number)]


def _listed(words: Axis, between: str) -> Content:
    names = [
        "…" if i is None else rich(words.name(i), role="focus" if i == words.followed else None)
        for i in words.slots(MOST_WORDS)
    ]
    return [(between * bool(n), name) for n, name in enumerate(names)]


def _half(box: Box) -> float:
    return (box.width - Gap.WIDE) / 2


def _parted(box: Box, texts: Sequence[Text], xs: Sequence[float]) -> Sequence[Text]:
    """Two texts on one line, each as near its own x as the other and the box allow."""
    left, right = (1, 0) if xs[1] <= xs[0] else (0, 1)
    one, other = (texts[n].advance + Gap.WIDE / 2 for n in (left, right))
    border = np.clip(sum(xs) / 2, box.left + one, box.right - other)
    for n, low, high in (
        (left, box.left, border - Gap.WIDE / 2),
        (right, border + Gap.WIDE / 2, box.right),
    ):
        half = texts[n].advance / 2
        texts[n].put(float(np.clip(xs[n], low + half, high - half)), box.y)
    return texts
