"""[gpt]: a real model's work on one prompt, as `attnviz inspect` saved it."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import model_validator

from attnviz.builtin import CONFIG, GPT_LESSON, read_config
from attnviz.core.byte_pairs import learn_merges
from attnviz.errors import InputError
from attnviz.lesson.file.fields import Text, whole
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.inspection_file import read_inspection
from attnviz.lesson.measured.small_model import SmallModel, read_small_model
from attnviz.lesson.resolve.section import LessonSection, Resolving

MAX_LETTERS, MAX_MERGES = 80, 12


@dataclass(frozen=True)
class Gpt:
    inspection: Inspection
    text: str  # on which byte-pair encoding is learnt. Some pair occurs in it twice.
    merges: int  # how many are made, unless the text runs out of repeated pairs first
    small_model: SmallModel = field(default_factory=read_small_model)  # the same for every prompt

    @property
    def is_built_in(self) -> bool:
        """Whether the file is the built-in one, of whose story the wording may say more."""
        name = read_config(f"lessons/{GPT_LESSON}")["gpt"]["file"]
        return self.inspection == read_inspection(CONFIG / "lessons" / name)


class GptSection(LessonSection):
    subject = "file"

    file: Text
    text: Text
    merges: Annotated[int, whole(1, MAX_MERGES)] = 8

    @model_validator(mode="before")
    @classmethod
    def _built_in_text(cls, table: Any) -> Any:
        if isinstance(table, dict) and "text" not in table:
            return table | {"text": read_config(f"lessons/{GPT_LESSON}")["gpt"]["text"]}
        return table

    def resolve(self, lesson: Resolving) -> Gpt:
        text = " ".join(self.text.split())
        if len(text) > MAX_LETTERS:
            raise InputError(f"gpt.text: has {len(text)} characters. The limit is {MAX_LETTERS}.")
        if not learn_merges(text, 1):
            raise InputError(
                "gpt.text: no pair of neighbouring letters occurs twice in it, so byte-pair "
                "encoding would have nothing to merge. Give a text that repeats itself more."
            )
        path = lesson.files.find(self.file)
        try:
            return Gpt(read_inspection(path), text, self.merges)
        except InputError as error:
            raise InputError(f"gpt.file: {path}: {error}") from error


SECTION = GptSection
