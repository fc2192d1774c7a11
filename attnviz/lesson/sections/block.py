"""[block]: a small transformer, and the sentence whose next word it predicts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any

from pydantic import field_validator, model_validator

from attnviz.builtin import BLOCK_LESSON, read_config
from attnviz.core.layers import ACTIVATIONS
from attnviz.errors import InputError
from attnviz.lesson.advice.notices import listed
from attnviz.lesson.computed.block import Block, BlockPassage, trace_block
from attnviz.lesson.file.fields import (
    MAX_HEADS,
    MAX_WIDTH,
    Text,
    checked_token,
    matrix,
    one_of,
    vector,
    whole,
)
from attnviz.lesson.file.origins import Origins
from attnviz.lesson.measured.capture import Capture, read_capture
from attnviz.lesson.measured.token_text import spelt_out
from attnviz.lesson.model import Passage, Rows
from attnviz.lesson.resolve.attention import Claims, HeadSection
from attnviz.lesson.resolve.imported import check_nothing_else_is_given, resolve_imported
from attnviz.lesson.resolve.passages import resolve_passages, settled
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.sentence import SentenceSection
from attnviz.lesson.resolve.shapes import StatedSize, check_matrix, check_row, vote
from attnviz.lesson.resolve.sizes import section_sizes

MAX_D_FF = 4 * MAX_WIDTH
MAX_VOCABULARY = 1000
MATRICES = ("w_o", "w_up", "w_down")
Row = Annotated[list[float], *vector(MAX_D_FF)]
Matrix = Annotated[list[Row], matrix(MAX_HEADS * MAX_WIDTH)]


class BlockSection(SentenceSection):
    has_vocabulary = True

    positions: Annotated[str, one_of("kind of positions", ("sinusoidal", "rope", "none"))] = (
        "sinusoidal"
    )
    causal: bool = True
    norm: Annotated[str, one_of("place for the norm", ("pre", "post"))] = "pre"
    activation: Annotated[str, one_of("activation", ACTIVATIONS)] = "gelu"
    d_ff: Annotated[int, whole(1, MAX_D_FF)] | None = None
    w_o: Matrix | None = None
    w_up: Matrix | None = None
    b_up: Row | None = None
    w_down: Matrix | None = None
    b_down: Row | None = None
    capture: Text = ""
    model: Text = ""
    layer: Annotated[int, whole(0)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _keep_the_spaces(cls, table: Any) -> Any:
        """An imported model cuts its sentence itself, and a space may be one of its tokens."""
        text = table.get("sentence") if isinstance(table, dict) and table.get("model") else None
        if not text or not isinstance(text, str | list):
            return table
        pieces = [text] if isinstance(text, str) else text
        return table | {"sentence": [spelt_out(it) if isinstance(it, str) else it for it in pieces]}

    @field_validator("embeddings")
    @classmethod
    def _can_be_shown(cls, embeddings: dict[str, list[float]]) -> dict[str, list[float]]:
        """Refuse a word of the vocabulary that could not be drawn as a token.

        Any of the words may be predicted, though no sentence has it.
        """
        for word in embeddings:
            checked_token(word)
        return embeddings

    def resolve(self, lesson: Resolving) -> BlockPassage:
        if self.model:
            check_nothing_else_is_given(self.model_fields_set, lesson)
            chosen = self.layer, self.sentence, self.follow, self._capture(lesson)
            return resolve_imported(self.model, *chosen, lesson)
        if self.layer:
            raise InputError(
                "block.layer: only a `model` from `attnviz import` has more than one layer."
            )
        section = settled(self, lesson, self.sentence)._with_heads(lesson)
        (passage,) = resolve_passages(section, lesson, [self.sentence], [self.followed(lesson)])
        vocabulary = {word: [*map(float, row)] for word, row in section.embeddings.items()}
        vocabulary |= passage.embeddings
        if len(vocabulary) > MAX_VOCABULARY:
            raise InputError(
                f"block.embeddings: the vocabulary has {len(vocabulary)} words. "
                f"The limit is {MAX_VOCABULARY}."
            )
        block = BlockPassage(
            **vars(replace(passage, embeddings=vocabulary)),
            **section._tables(passage, lesson),
            norm=self.norm,
            activation=self.activation,
            capture=self._capture(lesson),
        )
        lesson.notices.extend(f"warning: block.{it}" for it in _surprises(block, lesson.origins))
        if not _is_trained(block):
            return block
        return replace(block, trained=True, corpus=_trained_model()[1])

    @staticmethod
    def trace(resolved: BlockPassage) -> Block:
        return trace_block(resolved)

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """Keep the base's table as it is if it has no `follow`, since the last word is followed."""
        return super().inheritable(base, table) if "follow" in base else base

    def other_sizes(self) -> Iterator[tuple[str, Claims]]:
        if self.d_ff:
            yield "d_ff", [("d_ff", self.d_ff)]
        if self.w_up:
            yield "w_up", [("d_model", len(self.w_up)), ("d_ff", len(self.w_up[0]))]
        if self.w_down:
            yield "w_down", [("d_ff", len(self.w_down)), ("d_model", len(self.w_down[0]))]
        if self.w_o:
            yield "w_o", [("d_model", len(self.w_o[0]))]
        if self.b_up:
            yield "b_up", [("d_ff", len(self.b_up))]
        if self.b_down:
            yield "b_down", [("d_model", len(self.b_down))]

    def _with_heads(self, lesson: Resolving) -> "BlockSection":
        """Give the block at least two heads, unless W_O has just the rows for those given."""
        age, d_v = partial(lesson.origins.age, "block"), section_sizes(self, "block").d_v
        heads = [it for at, it in enumerate(self.heads, 1) if age("heads", str(at)) <= age("w_o")]
        if not (self.w_o and len(self.w_o) == len(heads) * d_v):
            heads = self.heads + [HeadSection()] * (2 - len(self.heads))
        return self.model_copy(update={"heads": heads})

    def _tables(self, passage: Passage, lesson: Resolving) -> dict[str, Any]:
        """W_O and the MLP: each held to its shape, or else drawn."""
        w_v, heads = passage.heads[0]["w_v"], len(passage.heads)
        d_model = StatedSize(len(w_v), "the embeddings")
        joined = StatedSize(heads * len(w_v[0]), f"{heads} heads with a d_v of {len(w_v[0])}")
        d_ff = self._d_ff(d_model.value, lesson)
        shapes = {
            "w_o": (joined, d_model, "(heads × d_v) × d_model"),
            "w_up": (d_model, d_ff, "d_model × d_ff"),
            "w_down": (d_ff, d_model, "d_ff × d_model"),
        }
        tables: dict[str, Any] = {}
        for key, (height, width, names) in shapes.items():
            rows: Rows | None = getattr(self, key)
            if rows and not lesson.origins.age("block", key):
                check_matrix(f"block.{key}", rows, height, width, names)
            tables[key] = lesson.matrix(key, rows, (height.value, width.value))
        for key, width, name in (("b_up", d_ff, "d_ff"), ("b_down", d_model, "d_model")):
            row = self._bias(key, lesson) or [0] * width.value
            check_row(f"block.{key}", row, width, name)
            tables[key] = [*map(float, row)]
        return tables | {"drawn_tables": [key for key in MATRICES if key.upper() in lesson.drawn]}

    def _bias(self, key: str, lesson: Resolving) -> list[float] | None:
        """A bias of the MLP. One from a base is dropped if its matrix is."""
        is_orphan = not getattr(self, f"w{key[1:]}") and lesson.origins.age("block", key)
        return None if is_orphan else getattr(self, key)

    def _d_ff(self, d_model: int, lesson: Resolving) -> StatedSize:
        """Work out the width of the MLP.

        Of a matrix's two sizes it is the one that is not d_model, even if it is transposed.
        """
        sizes = []
        if self.w_up:
            rows, columns = len(self.w_up), len(self.w_up[0])
            sizes.append(StatedSize(rows if columns == d_model else columns, "block.w_up"))
        if self.w_down:
            rows, columns = len(self.w_down), len(self.w_down[0])
            sizes.append(StatedSize(columns if rows == d_model else rows, "block.w_down"))
        if b_up := self._bias("b_up", lesson):
            sizes.append(StatedSize(len(b_up), "block.b_up"))
        d_ff = vote(self.d_ff, "block.d_ff", sizes, 2 * d_model)
        if d_ff.value > MAX_D_FF:
            raise InputError(
                f"{d_ff.source}: gives a d_ff of {d_ff.value}. The limit is {MAX_D_FF}."
            )
        return d_ff

    def _capture(self, lesson: Resolving) -> Capture | None:
        if not self.capture:
            return None
        path = lesson.files.find(self.capture)
        try:
            capture = read_capture(path)
            if not capture.next:
                raise InputError(
                    "it has no next words. Make it with `attnviz capture`, from a model that "
                    "predicts them, such as GPT-2."
                )
        except InputError as error:
            raise InputError(f"block.capture: {path}: {error}") from error
        return capture


def _surprises(block: BlockPassage, origins: Origins) -> Iterator[str]:
    """Why a valid block may give other numbers than the lecturer's own code does."""
    age, is_given = partial(origins.age, "block"), partial(origins.is_given, "block")
    d_model, d_ff = len(block.w_up), len(block.w_down)
    for key, bias in (("up", block.b_up), ("down", block.b_down)):
        if any(bias) and age(f"b_{key}") > age(f"w_{key}"):
            yield f"b_{key}: the base's is added to your w_{key}. For no bias, give zeros."
    own = [key for key in ("w_up", "w_down") if is_given(key)]
    if own and d_ff < d_model and len(block.drawn_words) == len(block.embeddings):
        yield (
            f"{own[0]}: it makes d_model {d_model} and d_ff only {d_ff}, so it may be transposed. "
            "nn.Linear stores it that way, so give weight.T."
        )
    left = [it for it in block.embeddings if age("embeddings", it) > age("embeddings")]
    if left and set(left).isdisjoint(block.entries) and not block.drawn_words:
        yield (
            f"embeddings: the base's {listed(left)} can be predicted too. To have only your words, "
            "give the table as a file or as text."
        )


def _is_trained(block: BlockPassage) -> bool:
    """Whether it is just the model that `make train` wrote, on words that it was trained on."""
    ours, sentences = _trained_model()
    theirs = {key: getattr(block, key) for key in ours}
    is_seen = any(words[:-1][: len(block.entries)] == block.entries for words in sentences)
    return theirs == ours and not any(block.b_down) and is_seen


@cache
def _trained_model() -> tuple[dict[str, Any], list[list[str]]]:
    table = read_config(f"lessons/{BLOCK_LESSON}")["block"]
    settings = ("positions", "causal", "sharpness", "norm", "activation")
    model = {key: table[key] for key in ("embeddings", "heads", "b_up", *MATRICES)}
    model |= {key: BlockSection.model_fields[key].default for key in settings} | {"scale": True}
    return model, [text.split() for text in read_config("corpus")["sentences"]]


SECTION = BlockSection
