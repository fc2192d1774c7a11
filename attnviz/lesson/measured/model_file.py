"""The .npz file that `attnviz import` writes: all the tables of a small model, and its settings.

Its tables are `embeddings`, `positions`, `last_norm.gain`, and for block 0 `0.w_q`, `0.w_k`,
`0.w_v`, `0.w_o`, `0.w_up`, `0.w_down`, `0.attention_norm.gain` and `0.mlp_norm.gain`. A model that
has them adds biases, such as `0.b_q` and `last_norm.bias`, and `unembeddings`. Vectors are rows,
and the heads' matrices stand side by side. The array `settings` holds the rest, as JSON.
"""

import hashlib
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from attnviz.core import ModelSizes, Projections
from attnviz.core.arrays import frozen
from attnviz.core.counting import Count
from attnviz.core.layers import ACTIVATIONS, MLP, Norm
from attnviz.core.transformer import BlockWeights, Transformer
from attnviz.errors import InputError
from attnviz.lesson.file.fields import MAX_ENTRY, Text, explain, one_of
from attnviz.lesson.file.source import read_bytes
from attnviz.lesson.measured.vocabulary import Vocabulary

LIMITS = {
    "parameters": 5_000_000,
    "blocks": 12,
    "heads": 16,
    "numbers to a token": 256,
    "neurons to an MLP": 1024,
    "tokens in its vocabulary": 5000,
}
MAX_MODEL_BYTES = 50_000_000
SETTINGS = "settings"
NORMS = ("attention_norm", "mlp_norm")


class Settings(BaseModel, frozen=True, strict=True, extra="forbid"):
    """What a model's tables do not say of it."""

    format: Literal[1] = 1
    name: Text
    vocabulary: list[Text]
    has_tokenizer: bool  # its own rules may cut a text otherwise than `Vocabulary.cut` does
    heads: Annotated[int, Field(ge=1)]
    activation: Annotated[str, one_of("activation", ACTIVATIONS)]
    norm: Literal["layer", "rms"]
    epsilon: Annotated[float, Field(gt=0, le=1)]
    scale: bool


@dataclass(frozen=True, eq=False)
class ModelFile:
    settings: Settings
    tables: Mapping[str, Any]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.settings.vocabulary)

    @cached_property
    def depth(self) -> int:
        return len([*takewhile(lambda block: f"{block}.w_q" in self.tables, count())])

    @cached_property
    def transformer(self) -> Transformer:
        own_output = self.tables.get("unembeddings")
        return Transformer(
            embeddings=frozen(self.tables["embeddings"]),
            blocks=[self._block(number) for number in range(self.depth)],
            positions="learnt",
            scale=self.settings.scale,
            places=frozen(self.tables["positions"]),
            last_norm=self._norm("last_norm"),
            unembeddings=None if own_output is None else frozen(own_output),
        )

    @cached_property
    def sizes(self) -> ModelSizes:
        """Its parameters are counted from its tables, since it may have any of the biases."""

        def size(*starts: str) -> int:
            return sum(it.size for name, it in self.tables.items() if name.startswith(starts))

        attention = size(*(f"0.{kind}_{name}" for kind in "wb" for name in "qkvo"))
        norms = size(*(f"0.{name}" for name in NORMS))
        counted = Count(
            embeddings=size("embeddings"),
            positions=size("positions"),
            attention=attention,
            mlp=size("0.") - attention - norms,
            norms=norms,
            last_norm=size("last_norm"),
            blocks=self.depth,
            unembeddings=size("unembeddings"),
        )
        (d_model, d_ff), heads = self.tables["0.w_up"].shape, self.settings.heads
        widths = d_model, heads, d_model // heads, d_model // heads, d_ff
        places = len(self.tables["positions"])
        return ModelSizes(len(self.vocabulary.tokens), *widths, self.depth, places, counted=counted)

    def to_npz(self) -> bytes:
        buffer = io.BytesIO()
        arrays: dict[str, Any] = {SETTINGS: self.settings.model_dump_json(), **self.tables}
        np.savez(buffer, **arrays)
        return buffer.getvalue()

    def check(self) -> None:
        """Refuse tables that do not make one model, or make too large a one."""
        shapes = {name: table.shape for name, table in self.tables.items()}
        for name in ("positions", "0.w_q", "0.w_up"):
            if len(shapes.get(name, ())) != 2 or 0 in shapes[name]:
                raise InputError(f"it has no matrix {name}.")
        wanted = dict(self._shapes())
        for name in sorted(wanted.keys() | shapes.keys()):
            is_optional = name == "unembeddings" or ".b" in name
            if shapes.get(name) != wanted.get(name) and (name in shapes or not is_optional):
                found, needed = (it.get(name, "none") for it in (shapes, wanted))
                raise InputError(f"its table {name} has the shape {found}, and needs {needed}.")
        for name, table in self.tables.items():
            if table.dtype.kind != "f" or not np.abs(table).max() <= MAX_ENTRY:
                raise InputError(f"its table {name} has numbers that are huge or not finite.")
        if shapes["positions"][1] % self.settings.heads:
            raise InputError(f"its vectors cannot be shared among {self.settings.heads} heads.")
        check_size(self.sizes, self.sizes.parameters.total)

    def _shapes(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        (places, d), d_ff = self.tables["positions"].shape, self.tables["0.w_up"].shape[1]
        yield "positions", (places, d)
        for name in ("embeddings", "unembeddings"):
            yield name, (len(self.settings.vocabulary), d)
        matrices = dict.fromkeys("qkvo", (d, d)) | {"up": (d, d_ff), "down": (d_ff, d)}
        norms = ["last_norm"]
        for block in range(self.depth):
            norms += [f"{block}.{name}" for name in NORMS]
            for name, shape in matrices.items():
                yield from ((f"{block}.w_{name}", shape), (f"{block}.b_{name}", shape[1:]))
        yield from ((f"{norm}.{name}", (d,)) for norm in norms for name in ("gain", "bias"))

    def _block(self, number: int) -> BlockWeights:
        def layer(name: str) -> tuple[Any, Any]:
            matrix = frozen(self.tables[f"{number}.w_{name}"])
            return matrix, frozen(self.tables.get(f"{number}.b_{name}", np.zeros(len(matrix.T))))

        matrices, biases = (
            zip(*(np.hsplit(table, self.settings.heads) for table in tables), strict=True)
            for tables in zip(*map(layer, "qkv"), strict=True)
        )
        w_o, b_o = layer("o")
        return BlockWeights(
            heads=[Projections(*head) for head in matrices],
            head_biases=list(biases),
            w_o=w_o,
            b_o=b_o,
            mlp=MLP(*layer("up"), *layer("down"), self.settings.activation),
            attention_norm=self._norm(f"{number}.attention_norm"),
            mlp_norm=self._norm(f"{number}.mlp_norm"),
        )

    def _norm(self, name: str) -> Norm:
        gain, bias = self.tables[f"{name}.gain"], self.tables.get(f"{name}.bias", 0)
        centre = self.settings.norm == "layer"
        return Norm(frozen(gain), frozen(bias), centre, self.settings.epsilon)


def check_size(sizes: ModelSizes, parameters: int) -> None:
    """Refuse a model that is too large to work through, and say what to do instead."""
    found = parameters, sizes.blocks, sizes.heads, sizes.d_model, sizes.d_ff, sizes.vocabulary
    over = [
        f"{size:,} {what}, where the limit is {limit:,}"
        for size, (what, limit) in zip(found, LIMITS.items(), strict=True)
        if size > limit
    ]
    if over:
        raise InputError(
            f"it is too large to work through number by number. It has {'; '.join(over)}. "
            "For a model of any size, use `attnviz inspect` and the lecture “gpt”."
        )


def read_model_file(path: Path) -> tuple[ModelFile, str]:
    """The model in a file, and the file's checksum."""
    content = read_bytes(path, MAX_MODEL_BYTES)
    return _parsed(content), hashlib.sha256(content).hexdigest()


@lru_cache(maxsize=2)  # every part of a lesson reads it, and every chapter
def _parsed(content: bytes) -> ModelFile:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if sum(it.file_size for it in archive.zip.infolist()) > MAX_MODEL_BYTES:
                raise InputError(f"it unpacks to more than {MAX_MODEL_BYTES // 1_000_000} MB.")
            tables = {name: np.asarray(archive[name]) for name in archive.files}
        settings = Settings.model_validate_json(str(tables.pop(SETTINGS)))
    except InputError:
        raise
    except ValidationError as error:
        raise explain(error, SETTINGS) from error
    except Exception as error:  # numpy, zipfile and the decompressors share no narrower base
        raise InputError("it is damaged, or is not a file that `attnviz import` wrote.") from error
    model = ModelFile(settings, tables)
    model.check()
    return model
