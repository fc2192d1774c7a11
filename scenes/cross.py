"""Cross-attention: one sentence asks, and another answers."""

from functools import cached_property

import numpy as np

from attnviz.lesson import Cross as CrossRun
from attnviz.stage import (
    ABOVE,
    BELOW,
    MAIN,
    STAGE,
    Box,
    Bridge,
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
    token,
    write,
)

SET_OFF, UNDER_WAY = 0.15, 0.55  # how far along its link a parcel is first and last seen
ENCODER = {"own": "attended", "map_mlp": "mlp"}
DECODER = {"own": "attended", "crossing": "query", "map_mlp": "mlp", "map_next": "ink"}
QUOTED = 6  # words


class Cross(LessonScene):
    def construct(self) -> None:
        self.split_the_roles()
        self.score_the_rectangle()
        self.leave_it_unmasked()
        self.place_it_in_a_translator()

    @cached_property
    def run(self) -> CrossRun:
        run: CrossRun = self.section("cross")
        return run

    @cached_property
    def tables(self) -> CrossTables:
        return CrossTables(self.label, self.run)

    def beside(self, margin: Box, row: TokenRow, name: str) -> Drawable:
        chips = Box.around(row.chips.values())
        box = Box.at(margin.x, chips.y, margin.width, 1)
        return write(box, self.label(name), size=Size.LARGE, role="muted", lines=2)

    def split_the_roles(self) -> None:
        t, follow = self.tables, self.run.follow
        margin, figure = STAGE.columns(2.2, 10.5, gap=Gap.NORMAL)
        over, body = figure.rows(0.55, 5, gap=0)
        bare, bridge = Bridge(body, t.weights), Bridge(body, t.weights, badged=True)
        names = [self.beside(margin, bare.asking, "written")]
        names += [self.beside(margin, bare.source, "source")]
        inward = InTurn(
            bare.asking.arc(follow, i, body.y, "faint", Stroke.NORMAL)
            for i in bare.asking.shown
            if i <= follow
        )
        self.beat("why").show(bare.asking, bare.source, names).also(inward, tempo=Tempo.SLOW)
        self.cue("source").also(
            bare.links(follow, weighted=False), without=inward, tempo=Tempo.LONG
        )

        queries, keys, values = (
            InTurn(bridge.badges(role, self.label(f"symbol_{role[0]}")).values())
            for role in ("query", "key", "value")
        )
        links = bridge.links(follow, weighted=False)
        self.beat("roles").show(bridge.asking, bridge.source, names, links)
        self.cue("queries").also(queries, tempo=Tempo.SLOW)
        self.cue("keys").also(keys, tempo=Tempo.SLOW).also(values, tempo=Tempo.SLOW)

        weights = t.weights.across(follow)
        leaders = facts.leaders(weights.values[:, 0], weights.notation)
        best = rich(t.source_words.name(t.favourite), bold=True)
        outcome = {"alone": t.source_words.length == 1, "tie": len(leaders) > 1, **self.run.origin}
        corner = over._replace(left=margin.left, right=margin.right)
        heading = write(corner, self.label("heading_weight"), size=Size.LARGE)
        self.beat("read", best=best, top=weights.figure(t.favourite), **outcome)
        self.also(bridge.links(follow), without=links).also(heading, bridge.numbers(follow, over))
        self.cue("values").also(bridge.parcels(follow, SET_OFF))
        self.vary(lambda way: bridge.parcels(follow, way), SET_OFF, UNDER_WAY)

    def score_the_rectangle(self) -> None:
        t, follow = self.tables, self.run.follow
        rows, columns = t.scores.values.shape
        scores = t.scores.bare.but(column_labels=False, title_below=True)
        sheet = lay_out(
            MAIN, [None, t.k_transposed], [t.q.but(title_below=True), scores.empty], largest=54
        )
        self.beat("rectangle", square=rows == columns, rows=rows, columns=columns)
        self.show(sheet, tempo=Tempo.SLOW).fill(scores, tempo=Tempo.SLOW).cue("one")
        self.also(scores.lit(follow, t.favourite), tempo=Tempo.QUICK)
        self.work(scores.worked(follow, t.favourite))

    def leave_it_unmasked(self) -> None:
        t, follow = self.tables, self.run.follow
        left, right = ABOVE.columns(1.15, 1, gap=Gap.NORMAL)
        margin, left = left.columns(1, 11, gap=Gap.TIGHT)
        leaders = facts.leaders(t.weights.values[follow], t.weights.notation)
        self.beat(
            "unmasked",
            reads_ahead=leaders == [t.favourite] and t.favourite > follow,
            reader=name_of(self.run, follow),
            best=rich(t.source_words.name(t.favourite), bold=True),
            asker=follow + 1,
            asked=t.favourite + 1,
        )
        bridge, grid = Bridge(left, t.weights), solo(right, t.weights.made_from(t.scores))
        readers = bridge.asking.shown
        self.show(grid, bridge.asking, bridge.source, tempo=Tempo.SLOW)
        links = InTurn(map(bridge.links, readers))
        self.also(links, tempo=Tempo.SLOW)
        hidden = [grid.cell_box(i, j) for i in grid.rows for j in grid.columns if j > i]
        legend = write(BELOW._replace(left=right.left), self.label("ringed"), size=Size.BODY)
        note: Drawable = [InTurn(shapes.outline(box, "ink", Stroke.THIN) for box in hidden), legend]
        if hidden:
            self.cue("ahead").also(note, tempo=Tempo.SLOW)

        def parcels(way: float) -> Drawable:
            return [bridge.parcels(i, way) for i in readers]

        self.beat("rule")
        names = [self.beside(margin, bridge.asking, "x"), self.beside(margin, bridge.source, "y")]
        self.also(names, without=note if hidden else None)
        rule = Formula(BELOW, self.label("formula"))
        self.also(rule, tempo=Tempo.SLOW)
        self.cue("gains").also(parcels(SET_OFF)).vary(parcels, SET_OFF, 1)
        self.show(bridge.asking, bridge.source, links, names, solo(right, t.weights), rule)

    def place_it_in_a_translator(self) -> None:
        upper, way, lower = STAGE.inset(0, Gap.TIGHT).rows(2, 1.2, 2, gap=0)
        self.beat("where")
        encoder, last = self.lane(upper, "encoder", self.run.source.tokens, ENCODER)
        decoder, crossing = self.lane(lower, "decoder", self.run.tokens, DECODER)
        tail, tip = (np.array([last.x, y, 0]) for y in (last.bottom, crossing.top))
        down = shapes.arrow(tail, tip, "key", Stroke.BOLD)
        beside = way._replace(left=last.x + Gap.NORMAL)
        handed = write(beside, self.label("handed"), size=Size.LARGE, align="left")
        self.show(decoder, tempo=Tempo.LONG)
        self.cue("encoder").also(encoder, tempo=Tempo.SLOW)
        self.cue("handed").also(InTurn([down, handed]), tempo=Tempo.SLOW)

    def lane(
        self, box: Box, name: str, words: list[str], parts: dict[str, str]
    ) -> tuple[InTurn, Box]:
        """A sentence on its way through the parts of a block, and where the second part is."""
        top, body = box.inset(Gap.NORMAL, Gap.TIGHT).rows(1, 2.2, gap=0)
        start, *places = body.inset(0, Gap.TIGHT).columns(1.5, 1.2, 1.2, 0.8, 1, gap=Gap.WIDE)
        quote = token(" ".join(words[:QUOTED]) + " …" * (len(words) > QUOTED))
        heading = write(top, self.label(name), size=Size.LARGE, bold=True, align="left")
        panel = shapes.panel(box._replace(right=places[len(parts) - 1].right + Gap.NORMAL))
        lane = InTurn([[panel, heading, write(start, quote, size=Size.LARGE, lines=2)]])
        for (part, role), place in zip(parts.items(), places, strict=False):
            tip = np.array([place.left, place.y, 0])
            arrow = shapes.arrow(tip - (Gap.WIDE, 0, 0), tip, "muted")
            text = write(
                place.inset(Gap.TIGHT), self.label(part), size=Size.LARGE, role=role, lines=2
            )
            lane.append([arrow, shapes.outline(place, role), text])
        return lane, places[1]
