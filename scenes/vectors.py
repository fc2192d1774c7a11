"""Words become tokens, tokens become rows, and positions are added: X."""

from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Drawable,
    Gap,
    Grid,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    Words,
    facts,
    lay_out,
    shapes,
    token,
)

ROOM_FOR_ARROWS = " " * 8


class Vectors(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough
        copies = facts.repeated(run.passage.entries, prefer=run.follow)
        places = copies or [run.follow]
        repetition = {"repeats": bool(copies), "repeated": token(run.tokens[places[0]])}
        t = RunTables(self.label, run, keep=copies[:2])
        table, entries = self.embedding_table(t)
        embedded = t.x.but(values=run.embedded, name=self.label("name_embedded"))
        embedded = embedded.made_from(table.take(entries))

        self.beat("tokens", count=len(run.tokens), single=len(run.tokens) == 1)
        self.show(Words(STAGE, run.tokens, chips=False, largest=Size.TITLE))
        self.show(Words(STAGE, run.tokens, chips=True, largest=Size.TITLE), tempo=Tempo.SLOW)

        self.beat("lookup").show(lay_out(STAGE, [table, ROOM_FOR_ARROWS, embedded.empty]))
        self.fill(embedded)

        entry = entries[places[0]]
        sheet = lay_out(STAGE, [table.lit(entry), ROOM_FOR_ARROWS, embedded.lit(places)])
        self.beat("repeats", **repetition).show(sheet, arrows(*sheet.grids, entry, places))

        added = run.positions is not None
        self.beat("positions", added=added)
        if added:
            signal = t.x.bare.but(values=run.positions, name=self.label("name_positions"))
            x = t.x.bare.sum_of(embedded, signal)
            self.show(embedded, "+", signal, "=", x.empty, formula=self.label("formula"))
            self.beat("add", **repetition).show(embedded, "+", signal, "=", x.empty)
            self.derive(x, run.follow).fill(x).also(
                *(it.lit(places) for it in (embedded, signal, x))
            )

        origin = facts.origin(len(run.passage.drawn_words), len(run.passage.embeddings))
        self.beat("input", added=added, **origin).show(t.x, formula=self.label("formula"))
        self.also(t.x.lit(run.follow).ringed())

    def embedding_table(self, t: RunTables) -> tuple[Table, list[int]]:
        """In alphabetical order; and each token's row in it."""
        passage = self.walkthrough.passage
        known = sorted(passage.embeddings, key=str.casefold)
        entries = [known.index(entry) for entry in passage.entries]
        words = Axis.of_words(known, None, [entries[i] for i in t.words.keep], numbered=False)
        rows = Table.of([passage.embeddings[word] for word in known], words)
        return rows.but(columns=t.d_model, name=self.label("name_table")), entries


def arrows(table: Grid, embedded: Grid, entry: int, places: list[int]) -> Drawable:
    """From one row of the table to each token that pulls it."""
    start = table.box._replace(left=table.box.right + Gap.NORMAL).centre
    start[1] = table.row_y(entry)
    edge = Box.around(embedded.row_labels.values()).left - Gap.TIGHT
    ends = (Box.at(edge, embedded.row_y(i), 0, 0).centre for i in places if i in embedded.rows)
    return [shapes.arrow(start, end, "muted", Stroke.NORMAL) for end in ends]
