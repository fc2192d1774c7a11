"""LessonScene: a beat says what is on the stage, and the stage works out the motion."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Self

from manim import Mobject

from attnviz.film.beat import Choice
from attnviz.notation.rich import Content, plain, rich
from attnviz.notation.tables import Table
from attnviz.stage import working
from attnviz.stage.animations import Sweep
from attnviz.stage.arrangement import Arrangement, has_tables, needs_room
from attnviz.stage.box import ABOVE, BELOW, LINE, MAIN, STAGE, Box, Drawable, leaves
from attnviz.stage.figures.base import Shown
from attnviz.stage.figures.layouts import Space, flattened, kept
from attnviz.stage.marks import mark_of, outlined_leaves
from attnviz.stage.measures import Tempo
from attnviz.stage.scene import BeatScene
from attnviz.stage.step import InTurn, Step
from attnviz.stage.text.formula import Formula
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.cards import Quiz


class LessonScene(BeatScene):
    """A chapter. Its `construct` calls `beat` to start each step of the story.

    Without a brief, as under the `manim` command, a built-in chapter plays the built-in lesson.
    """

    line: Text | None = None  # the line of arithmetic under the figures
    _quiz: Quiz | None = None

    @cached_property
    def _arrangement(self) -> Arrangement:
        """How the things of the last `show` were laid out. Before the first, it is empty."""
        return Arrangement(None, STAGE)

    # What is on the stage.

    def show(
        self, *things: Shown, formula: Content = "", line: bool = False, tempo: float = Tempo.SLOW
    ) -> Self:
        """Make the stage hold just these things. Figures, tables and signs are laid out in a row.

        A `formula` goes under them. `line` keeps room there for `work`, which tables always do.
        """
        return self._show((STAGE, MAIN, ABOVE, BELOW), things, formula, line, tempo)

    def clear_stage(self) -> Self:
        """Quickly take the figures off, so that nothing travels from them into the next picture."""
        return self.show(tempo=Tempo.QUICK / 2)

    def _show(
        self, regions: Sequence[Box], things: Shown, formula: Content, line: bool, tempo: float
    ) -> Self:
        (whole, main, above, below), things = regions, kept(things)
        room = above if formula else main if line or has_tables(things) else whole
        self._arrangement = Arrangement(things, room)
        with self.step(tempo) as step:
            step.clear()
            step.show(self._arrangement.seen(things), Formula(below, formula) if formula else None)
        return self

    def also(
        self,
        *things: Shown,
        without: Shown = None,
        copied_from: Shown = None,
        tempo: float = Tempo.SLOW,
    ) -> Self:
        """Add things to the stage, and take off those in `without`.

        A figure needs a place: either `show` was given it inside `Later`, or it takes that of a
        figure in `without`. A table that is on the stage already takes on this one's look. With
        `copied_from`, a copy of that thing travels and turns into the new ones.
        """
        things, without, arrangement = kept(things), kept(without), self._arrangement
        with self.step(tempo) as step:
            step.hide(self._on_stage(without))
            if vacated := [it for it in flattened(without) if it in arrangement.boxes]:
                placeless = [it for it in things if not all(map(arrangement.holds, needs_room(it)))]
                arrangement.place(placeless, arrangement.boxes[vacated[0]])
            for table in (it for it in flattened(things) if isinstance(it, Table)):
                if not arrangement.holds(table) or self._on_stage(table):
                    grid = working.grid_of(self, table)
                    working.restyle(step, grid, table)
                    arrangement.adopt(table, grid)
            step.fly(self.drawing_of(copied_from), arrangement.seen(things))
        return self

    def vary(
        self, draw: Callable[[float], Shown], start: float, stop: float, tempo: float = Tempo.LONG
    ) -> Self:
        """Redraw `draw(value)` on every frame, as the value runs from `start` to `stop`.

        `draw(start)` must be on the stage. If it has figures in it, it is the whole picture. If it
        has only parts, they move on the figures that are there.
        """
        is_whole = bool(needs_room(first := kept(draw(start))))
        old = [leaf for leaf in self._on_stage(self._arrangement.everything()) if is_whole]

        def drawn(things: Shown) -> Drawable:
            if is_whole:
                self._arrangement = Arrangement(things, self._arrangement.box, self._arrangement)
            return self._arrangement.seen(things)

        old += self._on_stage(drawn(first))
        self.sweep(old, lambda value: drawn(kept(draw(value))), (start, stop), tempo)
        return self

    def drawing_of(self, thing: Shown) -> Drawable:
        """The mobjects that stand for a figure or a part, for `step` or Manim's animations."""
        drawing: Drawable = self._arrangement.drawing_of(thing)
        return drawing

    def _on_stage(self, things: Shown) -> list[Mobject]:
        """The mobjects on the stage that are these things, or look exactly like them."""
        drawn, present = list(leaves(self.drawing_of(things))), set(leaves(self.mobjects))
        looks = {mark_of(leaf).look for leaf in outlined_leaves(drawn) if leaf not in present}
        alike = [
            leaf for leaf in outlined_leaves(self.mobjects) if looks and mark_of(leaf).look in looks
        ]
        return [leaf for leaf in drawn if leaf in present] + alike

    # Arithmetic.

    def work(self, *line: Content, tempo: float = Tempo.SLOW) -> Self:
        """Write a line of arithmetic, whose operands travel from wherever they are drawn."""
        working.write_out(self, rich(line), working.SPAN * tempo)
        return self

    def derive(
        self, table: Table, i: int, j: int = 0, *, name: Content = "", tempo: float = Tempo.SLOW
    ) -> Self:
        """Work one empty cell out on the line, and put the result in its place."""
        working.derive(self, working.grid_of(self, table), i, j, name, working.SPAN * tempo)
        return self

    def fill(self, *tables: Table, row: int | None = None, tempo: float = Tempo.LONG) -> Self:
        """Make the empty cells out of their operands: row by row, or along one `row`."""
        grids = [working.grid_of(self, table) for table in tables]
        working.fill(self, grids, row, tempo, without=self.line)
        return self

    # Questions.

    def quiz(self, box: Box | Space, choices: Sequence[str], answer: str) -> Quiz:
        """Ask this beat's `question`, with some of its labels as choices, and give time to think.

        It stands in a `Space` that `show` was given, or in a box.
        """
        box = self._arrangement.boxes[box] if isinstance(box, Space) else box
        labels = [self.label(choice) for choice in choices]
        self._quiz = quiz = Quiz(box, self.label("question"), labels, choices.index(answer))
        with self.step(Tempo.SLOW) as step:
            quiz.ask(step)
        self.offer(dict(zip(choices, quiz.tiles, strict=True)), answer)
        return quiz

    def offer(self, choices: Mapping[str, Shown], answer: str) -> Self:
        """Make this beat a quiz whose choices are things that are on the stage already.

        Each is given under the name of its label. The beat needs a `question` too.
        """
        self._choices = [
            Choice(plain(self.label(name)), Box.around(self._on_stage(it)).area, name == answer)
            for name, it in choices.items()
        ]
        return self

    def reveal(self, *things: Shown) -> Self:
        """Mark the answer to the last quiz, and add these to the stage."""
        with self.step(Tempo.STEADY) as step:
            assert self._quiz, "There is no quiz to answer."
            self._quiz.reveal(step)
            step.show(self._arrangement.seen(kept(things)))
        return self

    # What the above are built from.

    def sweep(
        self,
        old: Drawable,
        draw: Callable[[float], Drawable],
        span: tuple[float, float],
        seconds: float,
    ) -> Drawable:
        """Replace `old` by `draw(value)` on every frame, as the value runs through `span`."""
        self._start_motion()
        sweep = Sweep(draw, *span, self._paced(seconds))
        self.remove(*leaves(old))
        self.add(sweep.figure)
        self.play(sweep)
        self.remove(sweep.figure)
        self.open_on(last := sweep.figure.submobjects)
        self._remember()
        return last

    def new_line(self, step: Step, *content: Content, size: float = 42) -> Text:
        """Clear the line under the figures, and set its next text without yet showing it."""
        step.hide(self.line)
        self.line = write(LINE, rich(*content), size=size)
        return self.line

    def conclude(self, *content: Content) -> None:
        """Write on the line under the figures, piece by piece."""
        working.clear_line(self)
        with self.step(Tempo.STEADY) as step:
            step.show(InTurn(self.new_line(step, *content, size=48).pieces))
