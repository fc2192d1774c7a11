"""Cross-attention: one sentence asks, and another answers."""

from functools import cached_property

import numpy as np

from attnviz.core import Array
from attnviz.lesson import Cross as CrossRun
from attnviz.stage import (
    ABOVE,
    BELOW,
    MAIN,
    PX,
    STAGE,
    Box,
    CrossTables,
    Drawable,
    Formula,
    Gap,
    InTurn,
    LessonScene,
    Size,
    Stroke,
    Tempo,
    TokenRow,
    facts,
    lay_out,
    name_of,
    rich,
    shapes,
    solo,
    write,
)

BADGE = 58 * PX  # the side of the tile that stands for a query, a key or a value
PARCEL = 90 * PX  # and of a parcel that has all the weight


class Cross(LessonScene):
    def construct(self) -> None:
        self.split_the_roles()
        self.score_the_rectangle()
        self.leave_it_unmasked()

    @cached_property
    def run(self) -> CrossRun:
        run: CrossRun = self.section("cross")
        return run

    @cached_property
    def tables(self) -> CrossTables:
        return CrossTables(self.label, self.run)

    def split_the_roles(self) -> None:
        t, follow = self.tables, self.run.follow
        margin, figure = STAGE.columns(1.7, 10.5)
        over, body = figure.rows(0.7, 5, gap=0)
        bridge = Bridge(self, body)
        names = [
            write(
                margin.shrunk_to(height=1.2)._replace(bottom=y - 0.6, top=y + 0.6),
                self.label(name),
                size=Size.BODY,
                role="muted",
                lines=2,
            )
            for name, y in (
                ("written", bridge.asking.boxes[follow].y),
                ("source", bridge.source.boxes[t.favourite].y),
            )
        ]
        inward = InTurn(
            bridge.asking.arc(follow, i, body.y, "weight", Stroke.NORMAL)
            for i in bridge.asking.shown
            if i <= follow
        )
        self.beat("why").show(bridge.asking, names[0]).also(inward, tempo=Tempo.SLOW)
        self.cue("source").also(
            InTurn([names[1], *bridge.source.chips.values()]), bridge.source, tempo=Tempo.SLOW
        )
        self.also(bridge.links(follow, even=True), without=inward, tempo=Tempo.SLOW)

        self.beat("roles").show(bridge.asking, bridge.source, names)
        self.cue("queries").also(bridge.queries, tempo=Tempo.SLOW)
        self.cue("keys").also(bridge.keys, tempo=Tempo.SLOW).also(bridge.values, tempo=Tempo.SLOW)

        weights = t.weights.across(follow)
        leaders = facts.leaders(weights.values[:, 0], weights.notation)
        best = rich(t.source_words.name(leaders[0]), bold=True)
        outcome = {"alone": t.source_words.length == 1, "tie": len(leaders) > 1, **self.run.origin}
        self.beat("read", best=best, top=weights.figure(leaders[0]), **outcome)
        numbers = [
            write(
                over._replace(left=chip.left, right=chip.right),
                weights.figure(j),
                size=Size.LARGE,
                role="weight",
            )
            for j, chip in bridge.source.boxes.items()
        ]
        heading = write(
            over._replace(left=margin.left, right=margin.right),
            self.label("heading_weight"),
            size=Size.BODY,
        )
        self.also(bridge.links(follow), tempo=Tempo.SLOW).also(heading, InTurn(numbers))
        self.cue("values").also(bridge.parcels(0)).vary(bridge.parcels, 0, 1)

    def score_the_rectangle(self) -> None:
        t, follow = self.tables, self.run.follow
        rows, columns = t.scores.values.shape
        scores = t.scores.bare.but(column_labels=False, title_below=True)
        self.beat("rectangle", square=rows == columns, rows=rows, columns=columns)
        self.show(
            lay_out(MAIN, [None, t.k_transposed], [t.q.but(title_below=True), scores.empty]),
            tempo=Tempo.SLOW,
        )
        self.derive(scores, follow, t.favourite).cue("rest").fill(scores, tempo=Tempo.SLOW)

    def leave_it_unmasked(self) -> None:
        t, follow = self.tables, self.run.follow
        left, right = ABOVE.columns(1, 1, gap=Gap.WIDE)
        weights = t.weights
        ahead = (
            facts.leaders(weights.values[follow], weights.notation) == [t.favourite]
            and t.favourite > follow
        )
        self.beat(
            "unmasked",
            reads_ahead=ahead,
            reader=name_of(self.run, follow),
            asker=follow + 1,
            asked=t.favourite + 1,
        )
        grid, bridge = solo(right, weights), Bridge(self, left, badges=False)
        self.show(grid, bridge.asking, bridge.source, tempo=Tempo.SLOW)
        self.also(InTurn(bridge.links(i) for i in bridge.asking.shown), tempo=Tempo.SLOW)
        self.cue("ahead").also(weights.lit(lambda i, j: j > i), tempo=Tempo.SLOW)
        self.beat("rule").also(weights, Formula(BELOW, self.label("formula")), tempo=Tempo.SLOW)


class Bridge:
    """The source above the sentence that asks, with room between them for what it reads."""

    def __init__(self, scene: Cross, box: Box, *, badges: bool = True) -> None:
        self.t = t = scene.tables
        top, _, ground = box.rows(1, 3.6, 1)
        pitch = min(260, 0.88 * box.width / PX / max(t.scores.values.shape))
        self.source, self.asking = (
            TokenRow(line, words, narrowest=max(pitch, 130 * badges), largest=Size.HUGE)
            for line, words in ((top, t.source_words), (ground, t.words))
        )
        depth = Gap.TIGHT + BADGE * badges
        self.outlets = {
            j: np.array([it.x, it.bottom - depth, 0]) for j, it in self.source.boxes.items()
        }
        self.inlets = {
            i: np.array([it.x, it.top + depth, 0]) for i, it in self.asking.boxes.items()
        }

        def badge(spot: Array, role: str, x: float, y: float) -> Drawable:
            tile = Box.at(spot[0] + x * BADGE, spot[1] + y * BADGE, BADGE, BADGE)
            letter = write(tile, scene.label(f"symbol_{role[0]}"), size=Size.LARGE, bold=True)
            return [shapes.outline(tile, role, Stroke.THIN), letter]

        self.queries = InTurn(badge(it, "query", 0, -0.5) for it in self.inlets.values())
        self.keys = InTurn(badge(it, "key", -0.56, 0.5) for it in self.outlets.values())
        self.values = InTurn(badge(it, "value", 0.56, 0.5) for it in self.outlets.values())

    def links(self, i: int, *, even: bool = False) -> Drawable:
        """From a word that asks to each word of the source, as thick as its weight."""
        return InTurn(
            shapes.curve(
                [self.inlets[i], outlet],
                "faint" if even else "weight",
                Stroke.THIN if even else 1 + 20 * self.t.weights.values[i, j],
            )
            for j, outlet in self.outlets.items()
        )

    def parcels(self, way: float) -> Drawable:
        """The values on their way to the followed word. A parcel's area is its weight."""
        follow, tiles = self.t.words.keep[0], []
        for j, outlet in self.outlets.items():
            side = PARCEL * np.sqrt(self.t.weights.values[follow, j])
            x, y, _ = outlet + (self.inlets[follow] - outlet) * np.interp(way, (0, 1), (0.15, 0.85))
            tiles.append(shapes.tile(Box.at(x, y, side, side), "value", shapes.Layer.MARK))
        return tiles
