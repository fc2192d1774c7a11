"""What a scene knows of its lesson: the numbers that it reads, its words and its colours."""

from collections import ChainMap
from functools import cached_property
from typing import Any

from manim import ManimColor, Scene

from attnviz.core import Head
from attnviz.errors import InputError
from attnviz.lesson import model
from attnviz.lesson.brief import Brief, brief_for
from attnviz.lesson.load import load_lesson
from attnviz.lesson.trace import Run, trace_example, trace_passage
from attnviz.notation.rich import Content, Rich, Span, token
from attnviz.script.wording import Wording
from attnviz.stage.palette import THEME


class BriefedScene(Scene):
    def __init__(self, *args: Any, brief: Brief | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._brief = brief or self._builtin_brief()
        self._beat: str | None = None
        self._values: dict[str, Content] = {}
        THEME.set(self._brief.theme)
        background = ManimColor(self._brief.theme.colours["background"])
        self.camera.background_color = background  # type: ignore[union-attr]

    def _builtin_brief(self) -> Brief:
        lesson, name = load_lesson(), type(self).__name__
        for chapter in lesson.chapters:
            if chapter.scene.endswith(f":{name}"):
                return brief_for(lesson, chapter.name)
        raise InputError(f"{name} needs a lesson. Name it in one's `scenes`, and run attnviz.")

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
    def is_dark(self) -> bool:
        return self._brief.theme.is_dark

    @property
    def lesson_title(self) -> str:
        return str(self._part("title"))

    def _part(self, name: str) -> Any:
        if name not in self._brief.parts:
            raise LookupError(f"add “{name}” to what the chapter {self._brief.chapter.name} reads")
        return self._brief.parts[name]

    # Its words.

    @cached_property
    def word(self) -> Span:
        """The followed word, which every beat offers as $word."""
        if "walkthrough" in self._brief.parts:
            run = self.walkthrough
        elif "contexts" in self._brief.parts:
            run = self.contexts[0]
        else:
            capture = self.pronoun.captures[0]
            return token(capture.words.spelling(capture.follow), "focus")
        return token(run.tokens[run.follow], "focus")

    def label(self, name: str, /, **values: Content) -> Rich:
        """An entry of the script: the current beat's, or the scene's, or a common one."""
        return self._wording({}, values)(name)

    def _cue_words(self, name: str) -> str:
        cues = self._brief.wording[self._beat or ""].get("cues", {})
        return self._wording({"cues": cues.get(name, "")}, {}).text("cues")

    def _wording(self, entries: dict[str, Any], values: dict[str, Content]) -> Wording:
        beat = self._brief.wording[self._beat] if self._beat else {}
        known = ChainMap(entries, beat, self._brief.wording)
        return Wording(known, {"word": self.word} | self._values | values)

    @property
    def titles_ahead(self) -> dict[int, Rich]:
        """The titles of the chapters that follow this one, by their places in the lesson."""
        titles = self._part("titles")
        places = list(enumerate(titles, 1))[self._brief.place :]
        return {place: Wording(titles, {})(name) for place, name in places}
