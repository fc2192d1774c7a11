"""A Manim scene that is told in beats, and moves in steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol, Self

from manim import VMobject

from attnviz.errors import InputError
from attnviz.film.beat import Beat, Choice, Prose
from attnviz.film.marks import PROMPT, Mark, Picture
from attnviz.film.timeline import JOIN, hold, silent_narration
from attnviz.notation.rich import plain
from attnviz.script.entries import is_beat
from attnviz.script.wording import Value
from attnviz.stage.audit import audit, writing_on
from attnviz.stage.beat_words import BeatFacts, words_of
from attnviz.stage.box import HEADER, Drawable, leaves
from attnviz.stage.caption import paragraph_of, write_caption
from attnviz.stage.lesson_data import LessonDataScene
from attnviz.stage.marks import mark_of, outlined_leaves, picture_of, tag
from attnviz.stage.measures import Size
from attnviz.stage.step import Step
from attnviz.stage.text.text import Text, write


class BeatListener(Protocol):
    """What the renderer implements to hear of a scene's beats and cues.

    A scene that has a listener never waits, because the renderer adds the pauses afterwards.
    """

    wants_faults: bool
    wants_caption: bool  # on the stage all the time. Otherwise it is there only for the slides

    def begin(self, beat: str) -> None: ...

    def cue(self, scene: Any, name: str, phrase: str) -> None: ...

    def play_unseen(self, scene: Any, *args: Any, **kwargs: Any) -> None: ...

    def settle(self, scene: Any, beat: Beat, facts: BeatFacts) -> None: ...


class NothingLeftToShow(BaseException):
    """Ends a scene whose other beats are played elsewhere. No `except Exception` catches it."""


class BeatScene(LessonDataScene):
    """Adds beats, cues and steps to a scene. `LessonScene` builds `show` and the rest on them."""

    def __init__(
        self,
        *args: Any,
        listener: BeatListener | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.beats: list[Beat] = []
        self._listener = listener
        self._choices: list[Choice] = []
        self._prose = Prose()
        self._header: Drawable = None
        self._caption: Text | None = None
        self._next_caption: Text | None = None  # it comes on with the beat's first step
        self._slide_caption: Text | None = None  # the beat's, if it is kept off the stage
        self._has_stepped = False
        self._has_played = False
        self._drawn: dict[VMobject, Mark] = {}
        self._begun: list[str] = []
        self._asked_in: str | None = None  # the last beat, if it was a quiz
        self._last_seen: Picture | None = None  # from a dropped beat until the next step is seen

    # Beats.

    def setup(self) -> None:
        title = tag(self._title(), entrance=PROMPT)
        self._prose = Prose(title=paragraph_of(self.label("title"), title))
        self._header = self._unless_bare(title)
        self.open_on(self._header)

    def _title(self) -> Text:
        """The chapter's title. It is small and quiet, so that the picture has the frame."""
        return write(HEADER, self.label("title"), size=Size.NOTE, role="muted", align="left")

    def _unless_bare(self, prose: Drawable) -> Drawable:
        return None if self._brief.bare else prose

    def open_on(self, *things: Drawable) -> None:
        """Put things on the stage at once, as a chapter does with what the last one ended on."""
        self.add(*leaves(*things))

    def beat(self, name: str, /, **values: Value) -> Self:
        """End the last beat and start this one. `values` fill and choose its wording."""
        self._settle()
        if not name.replace("-", "_").isidentifier():  # it becomes part of a file's name
            raise InputError(f"the beat “{name}” needs a name of letters, digits, _ and -.")
        if not is_beat(self._brief.wording.get(name)):
            table = f"[script.{self._brief.chapter.name}.{name}]"
            raise InputError(f"the beat “{name}” has no caption. Give it one under {table}.")
        self._check_answer(name)
        if name in self._brief.elsewhere and {*self._brief.running.beats} <= {*self._begun}:
            raise NothingLeftToShow
        self._beat, self._values = name, values
        self._begun.append(name)
        if self._listener:
            self._listener.begin(name)
        self._references = self._brief.references(self._begun)
        if self._is_dropped and self._last_seen is None:
            self._last_seen = picture_of(self.mobjects)
        caption = write_caption(words := self.label("caption"))
        self._prose = self._prose._replace(caption=paragraph_of(words, caption))
        caption = tag(
            Text() if self._brief.bare else caption, entrance=PROMPT, key=None, sources=()
        )
        if self._listener and not self._listener.wants_caption:
            self._slide_caption, caption = caption, Text()
        self._next_caption = caption
        return self

    @contextmanager
    def caption_shown(self) -> Iterator[None]:
        """Put the caption on the stage for a moment, so that the frame is the beat's slide."""
        self.add(*(pieces := list(leaves(self._slide_caption))))
        yield
        self.remove(*pieces)

    @property
    def _is_dropped(self) -> bool:
        """Whether this beat is left out. It still changes the stage, but unseen and in no time."""
        return self._beat in self._brief.dropped

    def _check_answer(self, answer: str) -> None:
        question, dropped, chapter = self._asked_in, self._brief.dropped, self._brief.chapter.name
        if question and (question in self._brief.elsewhere) != (answer in self._brief.elsewhere):
            raise InputError(
                f"scenes: {chapter}.{question} asks a question and {chapter}.{answer} answers it. "
                f'Play them together, as in "{chapter}.{question}..{answer}".'
            )
        if question and (question in dropped) != (answer in dropped):
            raise InputError(
                f'drop: "{chapter}.{question}" asks a question and "{chapter}.{answer}" answers '
                "it. Drop both, or neither."
            )

    def tear_down(self) -> None:
        self._settle()

    def _settle(self) -> None:
        if self._beat is None:
            return
        self._start_motion()
        self.update_mobjects(0)
        self._asked_in = self._beat if self._choices else None
        if not self._is_dropped:
            self._keep_beat(self._beat)
        self._beat, self._choices = None, []

    def _keep_beat(self, name: str) -> None:
        facts, listener, faults = self._facts({}), self._listener, []
        words = words_of(facts, self._brief, narration_adds=self._says_more())
        with self.caption_shown():
            writing = writing_on(self.mobjects)
            if not listener or listener.wants_faults:
                faults = [*audit(self.mobjects), *words.faults()]
        beat = Beat(
            scene=self._brief.chapter.name,
            name=name,
            **words.as_fields(),
            start=self.beats[-1].end if self.beats else 0.0,
            settled=self.time,
            end=self.time,
            skip=self._brief.wording[name].get("skip", False),
            writing=writing,
            choices=self._choices,
            question=plain(self.label("question")) if self._choices else "",
            faults=faults,
            alt=self._alt_text(),
            prose=self._prose,
            part=self._brief.part,
            place=self._brief.place,
        )
        if listener:
            listener.settle(self, beat, facts)
        else:  # under the `manim` command, all of a beat's waiting is at its end
            pace, played = self._brief.pace, beat.settled - beat.start
            self.wait(hold(beat, silent_narration(beat, pace), played, pace), frozen_frame=True)
        self.beats.append(replace(beat, end=self.time))

    def _says_more(self) -> bool:
        """Whether the narration says something that is not already written on the stage."""
        return True

    def _alt_text(self) -> str:
        """What the beat shows that its caption does not say, for someone who cannot see it."""
        return ""

    def cue(self, name: str) -> Self:
        """What follows waits until the narration reaches the words of this name in `cues`."""
        if self._beat is None:
            raise InputError(f"the cue “{name}” needs to be in a beat.")
        if self._last_seen is not None:  # to wait now would be to look at what is dropped
            return self
        self._start_motion()
        if self._listener:
            self._listener.cue(self, name, self._cue_words(name))
        return self

    def _paced(self, seconds: float) -> float:
        return seconds / self._brief.pace

    # Motion.

    @contextmanager
    def step(self, seconds: float = 0.8) -> Iterator[Step]:
        """Animate whatever the block does to the stage."""
        opening = not self._has_stepped and {*leaves(self.mobjects)} <= {*leaves(self._header)}
        self._has_stepped = True
        step = Step(self, [self._header, self._caption], self._drawn)
        if self._next_caption is not None:
            step.hide(self._caption)
            step.show(self._next_caption)
            self._caption, self._next_caption = self._next_caption, None
        yield step
        since = None if self._is_dropped else self._last_seen
        if since is not None:
            opening = not (self.beats or self._has_played)
            seconds, self._last_seen = max(seconds, JOIN), None
        animations = step.finish(self._paced(seconds), since)
        # The way to a chapter's first picture depends on what came before it.
        if opening or self._is_dropped:
            self._remember()
        else:
            self.play(*animations)

    def play(self, *args: Any, **kwargs: Any) -> None:
        self._start_motion()
        if not self._is_dropped:
            self._has_played = True
            super().play(*args, **kwargs)
        elif self._listener:
            self._listener.play_unseen(self, *args, **kwargs)
        else:
            self.next_section(skip_animations=True)
            super().play(*args, **kwargs)
            self.next_section()
        self._remember()

    def add_sound(self, *args: Any, **kwargs: Any) -> None:
        if not self._is_dropped:
            super().add_sound(*args, **kwargs)

    def add_subcaption(self, *args: Any, **kwargs: Any) -> None:
        if not self._is_dropped:
            super().add_subcaption(*args, **kwargs)

    def _remember(self) -> None:
        """Note how the stage looks, so that a change made outside any step is still animated."""
        self._drawn = {leaf: mark_of(leaf) for leaf in outlined_leaves(self.mobjects)}

    def _start_motion(self) -> None:
        """Make the beat's first step, if it has made none and there is anything for one to show."""
        if self._next_caption is None:
            return
        is_changed = any(it.look != mark_of(leaf).look for leaf, it in self._drawn.items())
        if self._slide_caption is None or is_changed or self._last_seen is not None:
            with self.step(0.8):
                pass
        self._next_caption, self._has_stepped = None, True
