"""Words become tokens, tokens become rows, and positions are added: X."""

import numpy as np

from attnviz.stage import (
    MAIN,
    STAGE,
    Axis,
    Box,
    Content,
    Grid,
    LessonScene,
    RunTables,
    Table,
    Words,
    arithmetic,
    facts,
    lay_out,
    shapes,
    solo,
    token,
)


class Vectors(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.copies = facts.repeated(self.run.passage.entries, prefer=self.run.follow)
        self.tables = RunTables(self.label, self.run, keep=self.copies[:2])
        self.cut_into_tokens()
        self.look_up_rows()
        self.same_word_same_row()
        if self.run.positions is None:
            self.beat("positions", added=False)
            self.name_the_input(self.embedded)
        else:
            self.name_the_input(self.add_positions(*self.show_positions(self.run.positions)))

    def cut_into_tokens(self) -> None:
        tokens = self.run.tokens
        above, below = STAGE.inset(0, 0.3).rows(2, 3)
        prose = Words(above, tokens, chips=False, largest=84)
        self.chips = Words(below, tokens, chips=True, largest=76)
        self.open_on(prose)
        self.beat("tokens", count=len(tokens), single=len(tokens) == 1)
        self.linger()
        with self.step(2.4) as step:
            for i, word in enumerate(prose.words):
                step.fly(word, self.chips.words[i])
                step.show(self.chips.chips[i], self.chips.positions[i])
                word.paint("muted")
                step.then()

    def look_up_rows(self) -> None:
        passage, words = self.run.passage, self.tables.words
        known = sorted(passage.embeddings, key=str.casefold)
        self.entry = [known.index(entry) for entry in passage.entries]
        vocabulary = Axis.of_words(known, None, [self.entry[i] for i in words.keep], numbered=False)
        rows = np.array([passage.embeddings[word] for word in known])
        table = Table(rows, vocabulary, self.tables.d_model, self.label("name_table"))
        embedded = self.tables.x.but(values=self.run.embedded, name=self.label("name_embedded"))
        self.table, self.embedded = lay_out(STAGE, [table, " " * 8, embedded]).grids

        self.beat("lookup")
        with self.step(1.2) as step:
            step.clear()
            for i, label in self.embedded.row_labels.items():
                step.move(self.chips.words[i], label)
            step.show(self.table, self.embedded.frame)
        for turn, i in enumerate(self.embedded.rows):
            with self.step(1.4 if turn == 0 else min(0.7, 4 / len(self.embedded.rows))) as step:
                self.table.light_row(self.entry[i])
                self.embedded.light_row(i)
                for j in self.embedded.columns:
                    step.fly(
                        self.table.numbers.get((self.entry[i], j)), self.embedded.numbers[i, j]
                    )
        with self.step(0.4):
            self.table.light()
            self.embedded.light()

    @property
    def repetition(self) -> dict[str, Content]:
        word = self.run.tokens[self.copies[0]] if self.copies else ""
        return {"repeats": bool(self.copies), "repeated": token(word)}

    def same_word_same_row(self) -> None:
        self.beat("repeats", **self.repetition)
        places = [i for i in self.copies or [self.run.follow] if i in self.embedded.rows]
        entry = self.entry[places[0]]
        labels = Box.around(self.embedded.row_labels.values())
        start = np.array([self.table.box.right + 0.1, self.table.row_y(entry), 0])
        with self.step(1.2) as step:
            self.table.light_row(entry)
            self.embedded.light(lambda i, j: i in places)
            for i in places:
                end = np.array([labels.left - 0.15, self.embedded.row_y(i), 0])
                step.grow(shapes.arrow(start, end, "muted", 4), start)

    def show_positions(self, positions: np.ndarray) -> tuple[Grid, Grid, Grid]:
        signal = self.tables.x.bare.but(values=positions, name=self.label("name_positions"))
        sheet = lay_out(MAIN, [self.embedded.table, "+", signal, "=", self.tables.x.bare])
        embedded, added, x = sheet.grids
        self.beat("positions", added=True)
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.embedded, embedded)
            step.show(sheet.signs, added.frame, x.frame)
        with self.step(2.0) as step:
            for i in added.rows:
                step.show(added.row(i))
                step.then()
        self.conclude(self.label("formula"))
        return embedded, added, x

    def add_positions(self, embedded: Grid, signal: Grid, x: Grid) -> Grid:
        self.beat("add", **self.repetition)
        grids, first = (embedded, signal, x), (self.run.follow, 0)
        with self.step(0.4):
            for grid in grids:
                grid.light(lambda i, j: (i, j) == first)
        a, b, result = (grid.table.row(self.run.follow)[0] for grid in grids)
        operands = [embedded.numbers[first], signal.numbers[first]]
        self.work_out(arithmetic.sum_of([a, b], result), operands, x.numbers[first], seconds=2.4)
        for row in sorted(x.rows, key=lambda i: i != self.run.follow):
            with self.step(1.0 if row == self.run.follow else min(0.5, 3 / len(x.rows))) as step:
                for grid in grids:
                    grid.light_row(row)
                for j in x.columns[row == self.run.follow :]:
                    step.fly(signal.numbers[row, j], x.numbers[row, j])
        with self.step(0.6) as step:
            self.new_line(step)
            for grid in grids:
                grid.light(lambda i, j: i in (self.copies or [self.run.follow]))
        return x

    def name_the_input(self, rows: Grid) -> None:
        passage = self.run.passage
        origin = facts.origin(len(passage.drawn_words), len(passage.embeddings))
        self.beat("input", added=self.run.positions is not None, **origin)
        x = solo(MAIN, self.tables.x)
        with self.step(1.2) as step:
            step.clear()
            step.carry(rows, x)
            step.show(x)
        self.conclude(self.label("formula"))
        with self.step() as step:
            x.light_row(self.run.follow)
            step.show(x.outline(self.run.follow))
