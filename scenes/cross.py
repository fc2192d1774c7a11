"""Cross-attention: one sentence asks, and another answers."""

from functools import cached_property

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
    solo,
    write,
)

SET_OFF, UNDER_WAY = 0.15, 0.55  # how far along its link a parcel is first and last seen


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
        bridge, later = Bridge(left, t.weights), t.weights.lit(lambda i, j: j > i)
        readers = bridge.asking.shown
        self.show(solo(right, t.weights), bridge.asking, bridge.source, tempo=Tempo.SLOW)
        links = InTurn(map(bridge.links, readers))
        self.also(links, tempo=Tempo.SLOW)
        note = write(BELOW._replace(left=right.left), self.label("lit"), size=Size.BODY)
        if t.source_words.length > 1:
            self.cue("ahead").also(later, note, tempo=Tempo.SLOW)

        def parcels(way: float) -> Drawable:
            return [bridge.parcels(i, way) for i in readers]

        self.beat("rule")
        names = [self.beside(margin, bridge.asking, "x"), self.beside(margin, bridge.source, "y")]
        self.also(t.weights, names, without=note)
        rule = Formula(BELOW, self.label("formula"))
        self.also(rule, tempo=Tempo.SLOW)
        self.cue("gains").also(parcels(SET_OFF)).vary(parcels, SET_OFF, 1)
        self.show(bridge.asking, bridge.source, links, names, solo(right, t.weights), rule)
