"""A lesson file as it may be written: every key, its limits and its default."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator, model_validator

from attnviz.builtin import chapters, themes
from attnviz.lesson.file.fields import (
    MAX_ENTRY,
    MAX_TOKENS,
    MAX_WIDTH,
    Colour,
    Flag,
    Section,
    Text,
    Vector,
    Width,
    WordOrPosition,
    between,
    choice,
    number,
    one_of,
    sentence,
    whole,
)
from attnviz.lesson.theme import DEFAULT_FONT

FORMAT = 1
MAX_CONTEXT_TOKENS = 12
MAX_HEADS = 8
MAX_EXAMPLE_KEYS = 8
MAX_CAPTURES = 3
DEFAULT_VOICE = "en_US-ljspeech-medium"

Matrix = Annotated[list[Vector], BeforeValidator(between(1, MAX_WIDTH, "rows"))]
ExampleRows = Annotated[list[Vector], BeforeValidator(between(1, MAX_EXAMPLE_KEYS, "rows"))]
Positions = Annotated[str, one_of("kind of positions", ("sinusoidal", "none"))]


class HeadSection(Section):
    w_q: Matrix | None = None
    w_k: Matrix | None = None
    w_v: Matrix | None = None


class AttentionSection(Section):
    """The settings that [walkthrough] and [contexts] share."""

    follow: WordOrPosition | None = None
    positions: Positions
    causal: Flag
    sharpness: Annotated[float, number(0, MAX_ENTRY)] = 1.0
    d_model: Width | None = None
    d_k: Width | None = None
    d_v: Width | None = None
    embeddings: dict[str, Vector] = Field(default_factory=dict)
    ids: dict[str, Annotated[int, whole(0, 10**9)]] = Field(default_factory=dict)
    heads: Annotated[list[HeadSection], BeforeValidator(between(0, MAX_HEADS, "heads"))] = Field(
        default_factory=list
    )


class WalkthroughSection(AttentionSection):
    sentence: Annotated[list[str], sentence(MAX_TOKENS)]
    positions: Positions = "sinusoidal"
    causal: Flag = False


class ContextsSection(AttentionSection):
    sentences: Annotated[
        list[Annotated[list[str], sentence(MAX_CONTEXT_TOKENS)]],
        BeforeValidator(between(2, 2, "sentences")),
    ]
    positions: Positions = "none"
    causal: Flag = True


class ExampleSection(Section):
    query: Vector
    keys: ExampleRows
    values: ExampleRows

    @model_validator(mode="before")
    @classmethod
    def _whole(cls, table: Any) -> Any:
        if isinstance(table, dict) and set(table) < set(cls.model_fields):
            missing = " and ".join(key for key in cls.model_fields if key not in table)
            raise ValueError(f"lacks {missing}. Give query, keys and values, or no [example].")
        return table


class PronounSection(Section):
    captures: Annotated[list[Text], BeforeValidator(between(1, MAX_CAPTURES, "captures"))]
    candidates: (
        Annotated[list[WordOrPosition], BeforeValidator(between(2, 2, "candidates"))] | None
    ) = None


class ThemeSection(Section):
    base: Annotated[str, one_of("theme", themes())] = "dark"
    font: Text = DEFAULT_FONT
    font_folder: Text | None = None
    background: Colour | None = None
    panel: Colour | None = None
    rule: Colour | None = None
    faint: Colour | None = None
    muted: Colour | None = None
    ink: Colour | None = None
    focus: Colour | None = None
    weight: Colour | None = None
    query: Colour | None = None
    key: Colour | None = None
    value: Colour | None = None


class LessonFile(Section):
    format: Annotated[int, whole(1)] = FORMAT
    title: Text
    seed: Annotated[int, whole(0)]
    theme: ThemeSection = ThemeSection()
    voice: Text = DEFAULT_VOICE
    pace: Annotated[float, number(0.25, 4)] = 1.0
    scenes: list[Text] = Field(default_factory=lambda: list(chapters()))
    walkthrough: WalkthroughSection
    example: ExampleSection
    contexts: ContextsSection
    pronoun: PronounSection
    script: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _readable_format(cls, table: dict[str, Any]) -> Any:
        # Before anything else, since a newer format may have keys that this one lacks.
        found = table.get("format")
        if isinstance(found, int) and found > FORMAT:
            raise ValueError(
                f"format: this lesson is format {found}, and this attnviz reads format {FORMAT}. "
                "Upgrade attnviz."
            )
        return table

    @field_validator("theme", mode="before")
    @classmethod
    def _name_or_table(cls, theme: Any) -> Any:
        return theme if isinstance(theme, dict) else {"base": choice("theme", theme, themes())}
