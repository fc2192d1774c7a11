"""The top of a lesson file as it may be written. Each [section] has its schema in `sections`."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, JsonValue, RootModel, field_validator

from attnviz.builtin import RELEASED_CHAPTERS, themes
from attnviz.errors import InputError
from attnviz.lesson.file.conventions import Language, Symbols
from attnviz.lesson.file.fields import (
    Colour,
    LongText,
    Section,
    Text,
    choice,
    number,
    one_of,
    whole,
)
from attnviz.lesson.look.theme import DEFAULT_FONT

FORMAT = 1
MAX_BULLETS = 10
DEFAULT_VOICE = "en_US-ljspeech-medium"


class ThemeSection(BaseModel, extra="allow"):
    """The table [theme].

    Any other key is a colour. Which roles there are depends on the chapters.
    """

    base: Annotated[str, one_of("theme", themes())] = "dark"
    font: Text = DEFAULT_FONT
    font_folder: Text | None = None


class Shades(Section):
    dark: Colour
    light: Colour


def _role(name: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]{2,}", name):
        raise ValueError("a role needs a name of three or more lower-case letters, digits and _.")
    if name in (*ThemeSection.model_fields, "math", "bold"):
        raise ValueError(f"“{name}” is taken. Give the role another name.")
    return name


Roles = RootModel[dict[Annotated[str, AfterValidator(_role)], Shades]]
OwnTable = RootModel[dict[str, JsonValue]]  # its scene validates it further


class SlideSection(Section):
    title: Text
    short: Text = ""
    bullets: Annotated[list[Text], Field(max_length=MAX_BULLETS)] = Field(default_factory=list)
    image: Text = ""
    alt: Text = ""
    formula: Text = ""
    caption: Text = ""
    narration: LongText | None = None
    audio: Text = ""


class LessonFile(Section):
    format: Annotated[int, whole(1)] = FORMAT
    base: Text | None = None
    title: Text
    author: Text = ""
    course: Text = ""
    logo: Text = ""
    seed: Annotated[int, whole(0)]
    theme: ThemeSection = ThemeSection()
    voice: Text = DEFAULT_VOICE
    pronunciation: dict[Text, Text] = Field(default_factory=dict)
    pace: Annotated[float, number(0.25, 4)] = 1.0
    captions: Annotated[str, one_of("choice", ("spoken", "summary", "none"))] = "spoken"
    say: Annotated[str, one_of("choice", ("narration", "captions"))] = "narration"
    language: Language | None = None
    decimals: Annotated[int, whole(1, 6)] | None = None
    notation: Symbols = Field(default_factory=dict)
    scenes: list[Text] = Field(default_factory=lambda: list(RELEASED_CHAPTERS))
    drop: list[Text] = Field(default_factory=list)
    slides: dict[str, SlideSection] = Field(default_factory=dict)
    script: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @field_validator("theme", mode="before")
    @classmethod
    def _name_or_table(cls, theme: Any) -> Any:
        return theme if isinstance(theme, dict) else {"base": choice("theme", theme, themes())}

    @field_validator("pronunciation")
    @classmethod
    def _has_no_blank_word(cls, table: dict[str, str]) -> dict[str, str]:
        if not all(word.strip() for word in table):
            raise ValueError('needs a word before each =, as in Vaswani = "Vas-wah-nee".')
        return table


def check_format(table: dict[str, Any]) -> None:
    """Refuse a file of a newer format. Do it first, since that may have unknown keys."""
    found = table.get("format")
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            f"format: this lesson is format {found}, and this attnviz reads format {FORMAT}. "
            "Upgrade attnviz."
        )
