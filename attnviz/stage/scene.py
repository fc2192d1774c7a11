"""LessonScene: a Manim scene that is told in beats."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol, Self

from attnviz.errors import InputError
from attnviz.film.beat import Beat, Choice
from attnviz.film.marks import PROMPT
from attnviz.film.timeline import Cue, hold, reading
from attnviz.notation.rich import Content, plain, rich
from attnviz.script.entries import is_beat
from attnviz.script.wording import Wording
from attnviz.stage.animations import Sweep
from attnviz.stage.audit import audit, writing_on
from attnviz.stage.box import CAPTION, LINE, Box, Drawable, leaves
from attnviz.stage.briefed import BriefedScene
from attnviz.stage.marks import tag
from attnviz.stage.step import Step
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.cards import Quiz
from attnviz.stage.widgets.header import header


class Timekeeper(Protocol):
    """Takes note of a scene's cues and beats, and leaves its waiting until the video is made."""

    def note(self, event: Cue) -> None: ...

    def settle(self, scene: Any, beat: Beat) -> None: ...


class LessonScene(BriefedScene):
    """A chapter. Its `construct` calls `beat` to start each step of the story.

    Without a brief, as under the `manim` command, a built-in chapter plays the built-in lesson.
    """

    def __init__(
        self,
        *args: Any,
        timekeeper: Timekeeper | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.beats: list[Beat] = []
        self.line: Text | None = None
        self._timekeeper = timekeeper
        self._choices: list[Choice] = []
        self._header: Drawable = None
        self._caption: Text | None = None
        self._next_caption: Text | None = None  # it comes on with the beat's first step
        self._has_played = False

    # Beats.

    def setup(self) -> None:
        route = self._brief.route
        names = [Wording(route, {})(name) for name in route]
        self._header = header(self.label("title"), names, self._brief.place - 1)
        self.open_on(self._header)

    def open_on(self, *things: Drawable) -> None:
        """Put things on the stage at once, as a chapter does with what the last one ended on."""
        self.add(*leaves(*things))

    def beat(self, name: str, /, **values: Content) -> None:
        """End the last beat and start this one. `values` fill and choose its wording."""
        self._settle()
        if not name.replace("-", "_").isidentifier():  # it becomes part of a file's name
            raise InputError(f"the beat “{name}” needs a name of letters, digits, _ and -.")
        if not is_beat(self._brief.wording.get(name)):
            table = f"[script.{self._brief.chapter.name}.{name}]"
            raise InputError(f"the beat “{name}” has no caption. Give it one under {table}.")
        self._beat, self._values = name, values
        self._next_caption = write(CAPTION, self.label("caption"), size=37, lines=2)
        tag(self._next_caption, entrance=PROMPT)

    def quiz(self, box: Box, choices: Sequence[str], answer: str) -> Quiz:
        """Put this beat's `question` with some of its labels as choices, and give time to think."""
        labels = [self.label(choice) for choice in choices]
        quiz = Quiz(box, self.label("question"), labels, choices.index(answer))
        with self.step(1.5) as step:
            quiz.ask(step)
        self._choices = [
            Choice(plain(label), Box.around(tile).area, right=choice == answer)
            for choice, label, tile in zip(choices, labels, quiz.tiles, strict=True)
        ]
        return quiz

    def tear_down(self) -> None:
        self._settle()

    def _settle(self) -> None:
        if self._beat is None:
            return
        self._show_caption()
        self.update_mobjects(0)
        caption, narration = (plain(self.label(part)) for part in ("caption", "narration"))
        beat = Beat(
            scene=self._brief.chapter.name,
            name=self._beat,
            caption=caption,
            narration=narration,
            start=self.beats[-1].end if self.beats else 0.0,
            settled=self.time,
            end=self.time,
            skip=self._brief.wording[self._beat].get("skip", False),
            writing=writing_on(self.mobjects),
            choices=self._choices,
            question=plain(self.label("question")) if self._choices else "",
            faults=audit(self.mobjects),
        )
        if self._timekeeper:
            self._timekeeper.settle(self, beat)
        else:  # under the `manim` command, all of a beat's waiting is at its end
            pace, played = self._brief.pace, beat.settled - beat.start
            self.wait(hold(beat, reading(beat, pace), played, pace), frozen_frame=True)
        self.beats.append(replace(beat, end=self.time))
        self._beat, self._choices = None, []

    def cue(self, name: str) -> Self:
        """What follows waits until the narration reaches the words of this name in `cues`."""
        if self._beat is None:
            raise InputError(f"the cue “{name}” needs to be in a beat.")
        self._show_caption()
        if self._timekeeper:
            self._timekeeper.note(Cue(self._cue_words(name)))
        return self

    def _paced(self, seconds: float) -> float:
        return seconds / self._brief.pace

    # Motion.

    @contextmanager
    def step(self, seconds: float = 0.8) -> Iterator[Step]:
        """Animate whatever the block does to the stage."""
        opening = not self._has_played and {*leaves(self.mobjects)} <= {*leaves(self._header)}
        step = Step(self, [self._header, self._caption])
        if self._next_caption is not None:
            step.hide(self._caption)
            step.show(self._next_caption)
            self._caption, self._next_caption = self._next_caption, None
        yield step
        animations = step.finish(self._paced(seconds))
        if not opening:  # the way to a chapter's first picture depends on what came before it
            self.play(*animations)

    def play(self, *args: Any, **kwargs: Any) -> None:
        self._show_caption()
        self._has_played = True
        super().play(*args, **kwargs)

    def _show_caption(self) -> None:
        if self._next_caption is not None:
            with self.step(0.8):
                pass

    def linger(self, seconds: float = 0.6) -> None:
        self.wait(self._paced(seconds), frozen_frame=True)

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
        return last

    def new_line(self, step: Step, *content: Content, size: float = 42) -> Text:
        """Clear the line under the figures, and set its next text without yet showing it."""
        step.hide(self.line)
        self.line = write(LINE, rich(*content), size=size)
        return self.line

    def conclude(self, *content: Content) -> None:
        """Write a formula on the line under the figures, piece by piece."""
        with self.step(1.2) as step:
            for piece in self.new_line(step, *content, size=48).pieces:
                step.show(piece)
                step.then()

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
        with self.step(seconds * 0.55) as step:
            line = self.new_line(step, content)
            *numbers, result = line.numbers
            step.show([piece for piece in line.pieces if piece not in line.numbers])
            for index, number in enumerate(numbers):
                step.fly(operands[index] if index < len(operands) else None, number)
                step.then()
        with self.step(seconds * 0.17) as step:
            step.show(result)
        if answer is not None:
            with self.step(seconds * 0.28) as step:
                step.fly(result, answer)
