"""Words become tokens, tokens become rows, and positions are added: X."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import wave_slowness
from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    Grid,
    InTurn,
    LessonScene,
    Notation,
    Route,
    RunTables,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    Waves,
    Words,
    facts,
    lay_out,
    rich,
    shapes,
    token,
)

ROOM_FOR_ARROWS = " " * 8
MOST_PLACES = 7  # at which the waves are read off
FAR_VIEW = (30, 630)  # the fewest and the most places over which they are first seen


class Vectors(LessonScene):
    def construct(self) -> None:
        run, t = self.walkthrough, self.tables
        self.set_out()
        embedded = self.look_up_rows()
        added = run.positions is not None
        if added:
            self.add_positions(embedded, self.read_off_waves())
        else:
            self.beat("positions", added=False).show(embedded)

        origin = facts.origin(len(run.passage.drawn_words), len(run.passage.embeddings))
        self.beat("input", added=added, **origin)
        self.show(t.x, formula=self.label("formula"), tempo=Tempo.SLOW)
        self.cue("row").also(t.x.lit(0).ringed(0), tempo=Tempo.QUICK)
        self.cue("follow").also(t.x.lit(run.follow).ringed())

    @cached_property
    def copies(self) -> list[int]:
        """The places of a word that occurs twice, or else that of the followed word."""
        run = self.walkthrough
        return facts.repeated(run.passage.entries, prefer=run.follow) or [run.follow]

    @property
    def repetition(self) -> dict[str, Content]:
        word = self.walkthrough.tokens[self.copies[0]]
        return {"repeats": len(self.copies) > 1, "repeated": token(word)}

    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough, keep=self.copies[:2])

    def set_out(self) -> None:
        run, t = self.walkthrough, self.tables
        top, middle, bottom = STAGE.rows(4, 4, 6)
        self.beat("route", drawn=bool(run.passage.drawn_matrices[0])).show(Route(STAGE, self.label))
        prose = Words(middle, run.tokens, chips=False, largest=Size.TITLE)
        self.show(Route(top, self.label, "vectors"), prose, tempo=Tempo.SLOW)
        places = bottom.inset(bottom.width / 4, Gap.TIGHT).columns(1, 1, 1)
        head = InTurn(map(Swatch, places, (t.w_q, t.w_k, t.w_v)))
        self.cue("head").also(head, tempo=Tempo.SLOW)

        self.beat("tokens", count=len(run.tokens), single=len(run.tokens) == 1)
        chips = Words(STAGE, run.tokens, chips=True, largest=Size.TITLE)
        self.show(chips.words).also(InTurn(chips.chips))
        self.cue("number").also(InTurn(chips.positions))

    def look_up_rows(self) -> Table:
        run, t = self.walkthrough, self.tables
        known = sorted(run.passage.embeddings, key=str.casefold)
        entries = [known.index(entry) for entry in run.passage.entries]
        vocabulary = Axis.of_words(known, None, [entries[i] for i in t.words.keep], numbered=False)
        rows = np.array([run.passage.embeddings[word] for word in known])
        table = Table(rows, vocabulary, t.d_model, self.label("name_table"))
        embedded = t.x.but(values=run.embedded, name=self.label("name_embedded"))
        embedded = embedded.made_from(table.take(entries))

        source, empty = lay_out(STAGE, [table, ROOM_FOR_ARROWS, embedded.empty]).grids
        self.beat("lookup").show(source, empty)
        self.cue("copy").fill(embedded)

        entry = entries[self.copies[0]]
        sheet = lay_out(STAGE, [table.lit(entry), ROOM_FOR_ARROWS, embedded.lit(self.copies)])
        self.beat("repeats", **self.repetition).show(sheet)
        self.also(arrows(sheet.grids[0], entry, sheet.grids[1], self.copies), tempo=Tempo.SLOW)
        return embedded

    def read_off_waves(self) -> Table:
        run, t = self.walkthrough, self.tables
        signal = t.x.but(values=run.positions, name=self.label("name_positions"))
        heights = signal.but(values=run.positions, role="muted")
        signal = signal.made_from(heights)
        count = min(MOST_PLACES, len(run.tokens))
        first = int(np.clip(run.follow - count // 2, 0, len(run.tokens) - count))
        places = range(first, first + count)

        # The fastest pair of columns, and a pair from half way to the slowest.
        slowness = wave_slowness(t.d_model.length)
        slow = 2 * max(1, len(slowness) // 4)
        names = {
            j: self.label(
                "cosine" if j % 2 else "sine", fastest=j < 2, slowness=Notation(0)(slowness[j])
            )
            for j in (0, 1, slow, slow + 1)
            if j < len(slowness)
        }
        far = float(np.clip(math.tau * slowness[max(names)], *FAR_VIEW))

        self.beat("waves", fastest=len(names) <= 2)
        waves = Waves(STAGE, heights, names, self.label("place"), places)
        ruler, *curves = waves.curves(far)
        self.show(waves, ruler, curves[:2], tempo=Tempo.SLOW)
        if curves[2:]:
            self.cue("slow").also(curves[2:], tempo=Tempo.SLOW)

        self.beat("read")
        self.vary(lambda zoom: waves.curves(far * (count / far) ** zoom), 0, 1, Tempo.SLOW)
        self.cue("read").also(InTurn(map(waves.reading, places)), tempo=Tempo.SLOW)

        width = t.d_model.length
        columns = {"one_column": width == 1, "one_pair": width == 2, "odd": width % 2 == 1}
        self.beat("positions", added=True, width=width, **columns)
        labels = [rich(t.words.name(i), self.label("at", t=i)) for i in range(t.words.length)]
        table = signal.but(rows=replace(t.words, labels=labels, numbered=False))
        if len(names) == t.d_model.length:
            table = table.but(columns=replace(t.d_model, labels=[*names.values()]))
        self.show(table.filled(run.follow).ringed(), formula=self.label("formula"))
        self.fill(table)
        return signal

    def add_positions(self, embedded: Table, signal: Table) -> None:
        x = self.tables.x.bare.sum_of(embedded, signal)
        self.beat("add", **self.repetition).show(embedded, "+", signal.bare, "=", x.empty)
        self.derive(x, self.walkthrough.follow, tempo=Tempo.STEADY).fill(x, tempo=Tempo.SLOW)
        self.cue("now").also(*(it.lit(self.copies) for it in (embedded, signal, x)))


def arrows(table: Grid, entry: int, embedded: Grid, places: list[int]) -> Drawable:
    """From one row of the table to each token that pulls it."""
    start = np.array([table.box.right + Gap.TIGHT, table.row_y(entry), 0])
    edge = Box.around(embedded.row_labels.values()).left - Gap.TIGHT
    ends = (np.array([edge, embedded.row_y(i), 0]) for i in places if i in embedded.rows)
    return InTurn(shapes.arrow(start, end, "muted", Stroke.NORMAL) for end in ends)
