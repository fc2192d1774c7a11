"""LessonScene: a beat says what is on the stage, and the stage works out the motion."""

from collections.abc import Callable, Sequence
from typing import Self

from attnviz.film.beat import Choice
from attnviz.notation.rich import Content, plain, rich
from attnviz.notation.tables import Table
from attnviz.stage import working
from attnviz.stage.animations import Sweep
from attnviz.stage.box import ABOVE, BELOW, LINE, MAIN, Box, Drawable, leaves
from attnviz.stage.layout import lay_out
from attnviz.stage.marks import mark_of, vectors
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

    line: Text | None = None
    _quiz: Quiz | None = None

    # What is on the stage.

    def show(
        self, *things: "Drawable | Table | str", formula: Content = "", tempo: float = Tempo.STEADY
    ) -> Self:
        """The stage now holds just these. Tables, and signs between them, are laid out in a row."""
        row = [thing for thing in things if isinstance(thing, Table | str)]
        with self.step(tempo) as step:
            step.clear()
            step.show(lay_out(ABOVE if formula else MAIN, row) if row else None)
            step.show([thing for thing in things if not isinstance(thing, Table | str)])
            step.show(Formula(BELOW, formula) if formula else None)
        return self

    def also(
        self, *things: "Drawable | Table", without: Drawable = None, tempo: float = Tempo.STEADY
    ) -> Self:
        """Add to the stage. A table that is there already is now seen as this one is."""
        with self.step(tempo) as step:
            step.hide(without)
            for thing in things:
                if isinstance(thing, Table):
                    working.restyle(step, working.grid_of(self, thing), thing)
                else:
                    step.show(thing)
        return self

    def vary(
        self,
        draw: Callable[[float], Drawable],
        start: float,
        stop: float,
        tempo: float = Tempo.LONG,
    ) -> Self:
        """Redraw `draw(start)`, which is on the stage, for every value up to `stop`."""
        opening = {mark_of(leaf).look for leaf in vectors(draw(start))}
        old = [leaf for leaf in vectors(self.mobjects) if mark_of(leaf).look in opening]
        self.sweep(old, draw, (start, stop), tempo)
        return self

    # Arithmetic.

    def work(self, *line: Content, tempo: float = Tempo.SLOW) -> Self:
        """A line of arithmetic. Its operands come from wherever they are drawn."""
        working.work_out(self, rich(line), seconds=working.SPAN * tempo)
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

    def quiz(self, box: Box, choices: Sequence[str], answer: str) -> Quiz:
        """Put this beat's `question` with some of its labels as choices, and give time to think."""
        labels = [self.label(choice) for choice in choices]
        self._quiz = quiz = Quiz(box, self.label("question"), labels, choices.index(answer))
        with self.step(Tempo.SLOW) as step:
            quiz.ask(step)
        self._choices = [
            Choice(plain(label), Box.around(tile).area, right=choice == answer)
            for choice, label, tile in zip(choices, labels, quiz.tiles, strict=True)
        ]
        return quiz

    def reveal(self, *things: Drawable) -> Self:
        """Mark the answer to the last quiz, and add these to the stage."""
        with self.step(Tempo.STEADY) as step:
            assert self._quiz, "There is no quiz to answer."
            self._quiz.reveal(step)
            step.show(things)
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
        self._show_caption()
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
        with self.step(Tempo.STEADY) as step:
            step.show(InTurn(self.new_line(step, *content, size=48).pieces))

    def work_out(
        self,
        content: Content,
        operands: Sequence[Drawable],
        answer: Drawable = None,
        seconds: float = 3.0,
    ) -> None:
        """Make a result out of its operands.

        Copies of them travel to the first numbers of a line of arithmetic. Its last number, the
        result, then appears and travels to `answer`.
        """
        working.work_out(self, rich(content), operands, answer, seconds=seconds)
