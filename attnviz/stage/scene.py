"""LessonScene: a Manim scene that is told in beats."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from manim import Scene

from attnviz.core import Head
from attnviz.lesson import model
from attnviz.lesson.brief import Beat, Brief, brief_for
from attnviz.lesson.builtin import chapters
from attnviz.lesson.load import load_lesson
from attnviz.lesson.rich import Content, Rich, Span, plain, rich, token
from attnviz.lesson.trace import Run, trace_example, trace_passage
from attnviz.lesson.wording import Wording
from attnviz.stage.audit import audit, texts_on
from attnviz.stage.box import CAPTION, LINE, Drawable, leaves
from attnviz.stage.header import header
from attnviz.stage.motion import Step, Sweep
from attnviz.stage.palette import COLOURS
from attnviz.stage.text import Text, write

CHARACTERS_PER_SECOND = 15  # an unhurried speaker, and a rate at which subtitles can be read
SHORTEST_HOLD = 1.5  # seconds
SHORTEST_BEAT = 5.0


class LessonScene(Scene):
    """A chapter. Its `construct` calls `beat` to start each step of the story.

    Without a brief, as under the `manim` command, it plays the built-in lesson.
    """

    def __init__(
        self,
        *args: Any,
        brief: Brief | None = None,
        on_settled: Callable[["LessonScene", str], None] = lambda scene, beat: None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.brief = brief or brief_for(load_lesson(), self._builtin_name())
        self.beats: list[Beat] = []
        self._on_settled = on_settled
        self._beat: str | None = None
        self._beat_start = 0.0
        self._values: dict[str, Content] = {}
        self._header: Drawable = None
        self._caption: Text | None = None
        self.line: Text | None = None
        self._pause = 0.0
        COLOURS.set(self.brief.colours)
        self.camera.background_color = self.brief.colours["background"]  # type: ignore[union-attr,assignment]

    def _builtin_name(self) -> str:
        names = {chapter.scene.split(":")[1]: name for name, chapter in chapters().items()}
        return names[type(self).__name__]

    # The lesson's numbers.

    @cached_property
    def walkthrough(self) -> Run:
        return trace_passage(self._part("walkthrough"))

    @cached_property
    def contexts(self) -> list[Run]:
        return [trace_passage(passage) for passage in self._part("contexts")]

    @cached_property
    def example(self) -> Head:
        return trace_example(self._part("example"))

    @property
    def pronoun(self) -> model.Pronoun:
        return self._part("pronoun")  # type: ignore[no-any-return]

    @property
    def seed(self) -> int:
        return int(self._part("seed"))

    @property
    def lesson_title(self) -> str:
        return str(self._part("title"))

    def _part(self, name: str) -> Any:
        if name not in self.brief.parts:
            raise LookupError(f"add “{name}” to what the chapter {self.brief.chapter.name} reads")
        return self.brief.parts[name]

    # Its words.

    @cached_property
    def word(self) -> Span:
        """The followed word, which every beat offers as $word."""
        if "pronoun" in self.brief.parts:
            capture = self.pronoun.captures[0]
            return token(capture.words.spelling(capture.follow), "focus")
        run = self.contexts[0] if "contexts" in self.brief.parts else self.walkthrough
        return token(run.tokens[run.follow], "focus")

    def label(self, name: str, /, **values: Content) -> Rich:
        """An entry of the script: the current beat's, or the scene's, or a common one."""
        beat = self.brief.wording[self._beat] if self._beat else {}
        entries = ChainMap(beat, self.brief.wording)
        return Wording(entries, {"word": self.word} | self._values | values)(name)

    @property
    def route(self) -> list[Rich]:
        """The short name of each chapter of the lesson."""
        return [Wording(self.brief.route, {})(name) for name in self.brief.route]

    # Beats.

    def setup(self) -> None:
        self._header = header(self.label("title"), self.route, self.brief.place - 1)
        self.open_on(self._header)

    def open_on(self, *things: Drawable) -> None:
        """Put things on the stage at once, as a chapter does with what the last one ended on."""
        self.add(*leaves(*things))

    def beat(self, name: str, /, **values: Content) -> None:
        """End the last beat and start this one. `values` fill and choose its wording."""
        self._settle()
        self._beat, self._values, self._beat_start = name, values, self.time
        with self.step(0.5) as step:
            step.hide(self._caption)
            self._caption = write(CAPTION, self.label("caption"), size=37, lines=2)
            step.show(self._caption)

    def time_to_think(self, seconds: float) -> None:
        """Hold this beat for longer than its words need."""
        self._pause = seconds

    def tear_down(self) -> None:
        self._settle()

    def _settle(self) -> None:
        if self._beat is None:
            return
        self.update_mobjects(0)
        caption, narration = (plain(self.label(part)) for part in ("caption", "narration"))
        reading = max(len(caption), len(narration)) / CHARACTERS_PER_SECOND + 0.5
        played = (self.time - self._beat_start) * self.brief.pace
        hold = max(SHORTEST_HOLD, max(reading, SHORTEST_BEAT) - played) + self._pause
        self.wait(hold / self.brief.pace, frozen_frame=True)
        self.beats.append(
            Beat(
                scene=self.brief.chapter.name,
                name=self._beat,
                caption=caption,
                narration=narration,
                start=self._beat_start,
                end=self.time,
                skip=self.brief.wording[self._beat].get("skip", False),
                texts=texts_on(self.mobjects),
                faults=audit(self.mobjects),
            )
        )
        self._on_settled(self, self._beat)
        self._beat, self._pause = None, 0.0

    # Motion.

    @contextmanager
    def step(self, seconds: float = 0.8) -> Iterator[Step]:
        """Animate whatever the block does to the stage."""
        step = Step(self, [self._header, self._caption])
        yield step
        self.play(step.animation(seconds / self.brief.pace))

    def linger(self, seconds: float = 0.6) -> None:
        self.wait(seconds / self.brief.pace, frozen_frame=True)

    def sweep(
        self,
        old: Drawable,
        draw: Callable[[float], Drawable],
        span: tuple[float, float],
        seconds: float,
    ) -> Drawable:
        """Replace `old` by `draw(value)` on every frame, as the value runs through `span`."""
        sweep = Sweep(draw, *span, seconds / self.brief.pace)
        self.remove(*leaves(old))
        self.add(sweep.mobject)
        self.play(sweep)
        self.remove(sweep.mobject)
        self.open_on(last := sweep.mobject.submobjects)
        return last

    def new_line(self, step: Step, *content: Content) -> Text:
        """Clear the line under the figures, and set its next text without yet showing it."""
        step.hide(self.line)
        self.line = write(LINE, rich(*content), size=40)
        return self.line

    def conclude(self, *content: Content) -> None:
        """Write a formula on the line under the figures, piece by piece."""
        with self.step(1.2) as step:
            for piece in self.new_line(step, *content).pieces:
                step.show(piece)
                step.then()

    def work_out(
        self,
        content: Content,
        operands: list[Drawable],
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
