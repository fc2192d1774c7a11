"""What a scene knows of its lesson: the numbers that it reads, its words and its colours."""

from functools import cached_property
from typing import Any, cast

from manim import ManimColor, Scene

from attnviz.builtin import DEFAULT_LESSON, builtin_lessons
from attnviz.core import Array, Head
from attnviz.core.arrays import frozen
from attnviz.errors import InputError
from attnviz.lesson import model
from attnviz.lesson.brief import Brief, brief_for
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.file.fields import Section, validated
from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.load import load_lesson
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.sections import sections
from attnviz.notation.rich import Rich, Span, token
from attnviz.script.wording import Value, Wording
from attnviz.stage.beat_words import BeatFacts
from attnviz.stage.palette import THEME


class LessonDataScene(Scene):
    """A Manim scene that can read its `Brief`: its share of the lesson's numbers and words."""

    def __init__(self, *args: Any, brief: Brief | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._brief = brief or self._builtin_brief()
        self._beat: str | None = None
        self._values: dict[str, Value] = {}
        self._references = self._brief.references()
        self._traced: dict[str, Any] = {}
        self._settings = self._validated_settings()
        self.drawn_matrices: list[str] = []  # for the notice
        THEME.set(self._brief.theme)
        background = ManimColor(self._brief.theme.colours["background"])
        self.camera.background_color = background  # type: ignore[union-attr]

    def _builtin_brief(self) -> Brief:
        name = type(self).__name__
        for lesson in map(load_lesson, [DEFAULT_LESSON, *builtin_lessons()]):
            for chapter in lesson.chapters:
                if chapter.scene.endswith(f":{name}"):
                    return brief_for(lesson, chapter.name)
        raise InputError(f"{name} needs a lesson. Name it in one's `scenes`, and run attnviz.")

    # The lesson's numbers.

    def section(self, name: str) -> Any:
        """A section of the lesson, as its module in `lesson/sections` traces it."""
        return self._section(name)

    def _section(self, name: str) -> Any:  # an own scene may have a `section` of its own
        if name not in self._traced:
            resolved = self._from_lesson(name)
            self._traced[name] = sections()[name].trace(resolved)
        return self._traced[name]

    @cached_property
    def walkthrough(self) -> Run:
        return cast(Run, self._section("walkthrough"))

    @cached_property
    def contexts(self) -> list[Run]:
        return cast(list[Run], self._section("contexts"))

    @cached_property
    def example(self) -> Head:
        return cast(Head, self._section("example"))

    @property
    def example_as_given(self) -> model.Example:
        """The example as the lesson has it, with any names. `example` is its attention head."""
        return cast(model.Example, self._from_lesson("example"))

    @property
    def pronoun(self) -> model.Pronoun:
        return cast(model.Pronoun, self._section("pronoun"))

    @cached_property
    def settings(self) -> Any:
        """The lesson's table of this scene's name, as an instance of its `Settings`."""
        return self._settings

    def matrix(self, key: str, shape: tuple[int, int]) -> Array:
        """The matrix that the settings give, or else one drawn from the seed."""
        lesson = Resolving(self._brief.chapter.name, self.seed, drawn=self.drawn_matrices)
        return frozen(lesson.matrix(key, getattr(self._settings, key, None), shape))

    def _validated_settings(self) -> Section:
        schema, name = getattr(self, "Settings", None), self._brief.chapter.name
        if isinstance(schema, type) and issubclass(schema, Section):
            return validated(schema, self._brief.settings, name, LessonFile.model_fields)
        if self._brief.settings:
            raise InputError(
                f"the lesson has a table [{name}], but {type(self).__name__} declares no keys. "
                "Give it a `class Settings(Section)`."
            )
        return Section()

    @property
    def seed(self) -> int:
        return int(self._from_lesson("seed"))

    @property
    def is_dark(self) -> bool:
        return self._brief.theme.is_dark

    @property
    def lesson_title(self) -> str:
        return str(self._from_lesson("title"))

    def _from_lesson(self, name: str) -> Any:
        if name not in self._brief.sections:
            raise InputError(f"add “{name}” to the chapter's `reads` in config/chapters.toml.")
        return self._brief.sections[name]

    # Its words.

    @cached_property
    def word(self) -> Span:
        """The followed word, which every beat offers as $word."""
        for name in sorted(self._brief.sections, key=lambda name: name != "walkthrough"):
            section = self._brief.sections[name]
            passage = section[0] if isinstance(section, list) else section
            if isinstance(passage, model.Passage):
                return token(passage.tokens[passage.follow], "focus")
        if "pronoun" not in self._brief.sections:
            return token("", "focus")  # the chapter follows no word
        if asked := self.pronoun.passage:
            return token(asked.tokens[asked.follow], "focus")
        capture = self.pronoun.captures[0]
        return token(capture.words.spelling(capture.follow), "focus")

    def label(self, name: str, /, **values: Value) -> Rich:
        """An entry of the script: the current beat's, or the scene's, or a common one."""
        return self._facts(values).wording(self._brief)(name)

    def comes_after(self, name: str) -> bool:
        """Whether a chapter, or a beat such as "softmax_divide", is played before this beat."""
        return self._references.get(f"after_{name}", False)

    def _cue_words(self, name: str) -> str:
        """The words of the beat's narration on which a named moment starts, if it has any."""
        return self._facts({}).cue_words(self._brief, name)

    def _facts(self, values: dict[str, Value]) -> BeatFacts:
        """What the scene knows that the current beat's words may use, with some more values."""
        return BeatFacts(self._beat, {"word": self.word} | self._values | values, self._references)

    @property
    def chapters_ahead(self) -> dict[str, Rich]:
        """The short name of each chapter that the lesson plays after this one."""
        ahead = self._brief.ahead
        return {name: Wording(ahead, {})(name) for name in ahead}
