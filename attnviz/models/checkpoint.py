"""Finding out what a checkpoint is, and how large, before any of its numbers are loaded.

A checkpoint is a Hugging Face model, or a single file with the tables of GPT-2 under their usual
names: nanoGPT's ckpt.pt, or a safetensors file. PyTorch takes seconds to import, so it waits until
it is needed.
"""

import json
import math
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar

from attnviz.core import ModelSizes
from attnviz.errors import InputError, reachable
from attnviz.hints import needs_extra
from attnviz.lesson.measured.model_file import check_size
from attnviz.lesson.measured.vocabulary import Vocabulary, read_vocabulary

FILE_SUFFIXES = (".pt", ".pth", ".bin", ".ckpt", ".safetensors")
NANOGPT_FILE = "ckpt.pt"
# Each of our activation functions, under the name that transformers has for it.
ACTIVATION_NAMES = {"gelu": "gelu", "gelu_tanh": "gelu_new", "relu": "relu"}
_WRAPPERS = re.compile(r"^(?:_orig_mod\.|module\.|transformer\.)+")
_MASK = re.compile(r"h\.\d+\.attn\.(?:masked_)?bias")  # kept with the weights, but not learnt
_HOLDERS = ("model", "model_state_dict", "state_dict")  # where a .pt file may keep its tables
Item = TypeVar("Item")


@dataclass(frozen=True)
class Stated:
    """What the command line says of a checkpoint that does not say it itself."""

    vocabulary: Path | None = None
    heads: int | None = None
    activation: str | None = None
    norm: str | None = None

    def read_vocabulary(self, size: int) -> Vocabulary | None:
        try:
            return read_vocabulary(self.vocabulary, size) if self.vocabulary else None
        except InputError as error:
            raise InputError(f"--vocabulary: {self.vocabulary}: {error}") from error


class CheckpointFile:
    """One file of tables, with any settings that it holds or that stand beside it."""

    def __init__(self, path: Path, stated: Stated) -> None:
        self.path, self._stated = path, stated
        if not path.is_file():
            raise InputError(f"{path}: there is no such file.")
        is_anonymous = path.stem in ("ckpt", "model", "pytorch_model")
        self.label = path.resolve().parent.name if is_anonymous else path.stem

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        shapes = _by_short_name(self._contents[0])
        for name in ("wte.weight", "wpe.weight", "h.0.attn.c_attn.weight", "h.0.mlp.c_fc.weight"):
            if len(shapes.get(name, ())) != 2 or 0 in shapes[name]:
                has = ", ".join(list(self._contents[0])[:3]) or "no tables"
                raise InputError(
                    f"{self.path}: it has no matrix {name}, so it is not laid out as GPT-2 and "
                    f"nanoGPT are. It starts with {has}."
                )
        return shapes

    def tables(self) -> dict[str, Any]:
        """Each tensor under its short name, with the matrices turned as GPT-2 has them."""
        if self.path.suffix == ".safetensors":
            from safetensors.torch import load_file

            tables = _by_short_name(load_file(self.path))
        else:
            tables = _by_short_name(self._unpickled[0])
        return {
            name: it.T if self.is_nanogpt and name.startswith("h.") and it.ndim == 2 else it
            for name, it in tables.items()
        }

    @property
    def is_nanogpt(self) -> bool:
        """It keeps its matrices in nn.Linear, which holds them transposed."""
        rows, columns = self.shapes["h.0.attn.c_attn.weight"]
        return rows > columns

    def sizes(self, heads: int) -> ModelSizes:
        (vocabulary, d), places = self.shapes["wte.weight"], self.shapes["wpe.weight"][0]
        d_ff = self.shapes["h.0.mlp.c_fc.weight"][not self.is_nanogpt]
        blocks = len({name.split(".")[1] for name in self.shapes if name.startswith("h.")})
        return ModelSizes(vocabulary, d, heads, d // heads, d // heads, d_ff, blocks, places)

    def check_size(self) -> None:
        """The output matrix is not counted, since it is usually the embeddings over again."""
        shapes = (shape for name, shape in self.shapes.items() if name != "lm_head.weight")
        _check_size(str(self.path), self.sizes(1), sum(map(math.prod, shapes)))

    @cached_property
    def config(self) -> dict[str, Any]:
        """The settings of a GPT-2 in transformers that would be this model."""
        heads, width = self._heads, self.shapes["wte.weight"][1]
        if width % heads:
            raise InputError(f"{self.path}: {heads} heads cannot share a width of {width}.")
        sizes, said = self.sizes(heads), self._settings
        usual = "gelu" if self.is_nanogpt else "gelu_new"
        activation = self._stated.activation or said.get("activation_function", usual)
        config = {
            "vocab_size": sizes.vocabulary,
            "n_positions": sizes.places,
            "n_embd": sizes.d_model,
            "n_layer": sizes.blocks,
            "n_head": heads,
            "n_inner": sizes.d_ff,
            "activation_function": ACTIVATION_NAMES.get(str(activation), activation),
        }
        others = ("layer_norm_epsilon", "scale_attn_weights", "scale_attn_by_inverse_layer_idx")
        return config | {key: said[key] for key in others if key in said}

    @property
    def norm(self) -> str:
        """RMSNorm has the same tables as a layer norm with no bias, so it has to be stated."""
        said = (str(self._settings.get(key, "")).lower() for key in ("norm", "norm_type"))
        return self._stated.norm or ("rms" if any("rms" in it for it in said) else "layer")

    @property
    def _heads(self) -> int:
        said, stated = self._settings.get("n_head"), self._stated.heads
        if said is not None and stated not in (None, said):
            raise InputError(f"--heads: {self.path} says that it has {said}, and not {stated}.")
        if type(heads := stated or said) is not int or heads < 1:
            raise InputError(
                f"{self.path}: it does not say how many heads each block has, and its tables do "
                "not show that. Give --heads."
            )
        return heads

    @cached_property
    def _settings(self) -> dict[str, Any]:
        """The file's own, over those of a config.json beside it that has the same width."""
        beside = self.path.with_name("config.json")
        config = _read_config(beside) if beside.is_file() else {}
        is_its = config.get("n_embd") == self.shapes["wte.weight"][1]
        return (config if is_its else {}) | self._contents[1]

    @cached_property
    def _contents(self) -> tuple[dict[str, tuple[int, ...]], dict[str, Any]]:
        """The shape of each table, and the settings."""
        if self.path.suffix != ".safetensors":
            tables, settings = self._unpickled
            return {name: tuple(it.shape) for name, it in tables.items()}, settings
        try:
            from safetensors import SafetensorError, safe_open
        except ImportError as error:
            raise needs_extra("Reading a checkpoint", "models") from error
        try:
            with safe_open(self.path, "numpy") as file:
                names, notes = file.keys(), file.metadata() or {}
                shapes = {name: tuple(file.get_slice(name).get_shape()) for name in names}
        except SafetensorError as error:
            raise InputError(f"{self.path}: it is damaged, or is not safetensors.") from error
        return shapes, {key: _as_json(text) for key, text in notes.items()}

    @cached_property
    def _unpickled(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """With `weights_only`, PyTorch builds tensors and plain data, and runs nothing else."""
        try:
            import torch
        except ImportError as error:
            raise needs_extra("Reading a checkpoint", "models") from error
        try:
            lazily = zipfile.is_zipfile(self.path)
            saved = torch.load(self.path, "cpu", weights_only=True, mmap=lazily)
        except Exception as error:  # its readers share no narrower base
            is_code = isinstance(error, UnpicklingError) and "GLOBAL" in str(error)
            fault = "holds Python objects, and loading those could run code, so attnviz never does"
            raise InputError(
                f"{self.path}: it {fault if is_code else 'is damaged, or is not a checkpoint'}. "
                "Save the weights alone, with torch.save(model.state_dict(), file)."
            ) from error
        saved = saved if isinstance(saved, dict) else {}
        held = next((saved[key] for key in _HOLDERS if isinstance(saved.get(key), dict)), saved)
        settings = saved.get("model_args")
        tables = {str(name): it for name, it in held.items() if isinstance(it, torch.Tensor)}
        return tables, settings if isinstance(settings, dict) else {}


def checkpoint_file(name: str, stated: Stated) -> CheckpointFile | None:
    """The single file that a name stands for, or None if it names a Hugging Face model."""
    path = reachable(Path(name))
    if (path / NANOGPT_FILE).is_file() and not (path / "config.json").exists():
        path /= NANOGPT_FILE
    if path.is_file() or (path.suffix in FILE_SUFFIXES and not path.is_dir()):
        return CheckpointFile(path, stated)
    for option in ("heads", "activation", "norm"):
        if getattr(stated, option):
            raise InputError(f"--{option}: a Hugging Face model says this itself. Leave it out.")
    return None


def check_hugging_face_model(name: str) -> None:
    """Refuse a model that is too large or of another kind, from its config.json alone."""
    config = _read_config(Path(name, "config.json") if Path(name).is_dir() else _download(name))

    def size(*keys: str, usual: int = 0) -> int:
        return next((config[key] for key in keys if type(config.get(key)) is int), usual)

    d, heads = size("n_embd", "hidden_size"), size("n_head", "num_attention_heads") or 1
    widths = d, heads, d // heads, d // heads, size("n_inner", "intermediate_size", usual=4 * d)
    counts = size("n_layer", "num_hidden_layers", "num_layers"), size("n_positions")
    sizes, kind = ModelSizes(size("vocab_size"), *widths, *counts, True), config.get("model_type")
    _check_size(name, sizes, sizes.parameters.total if kind == "gpt2" else 0)
    if kind != "gpt2":
        raise InputError(
            f"{name}: this is a {kind} model, and the lecture works through one that is built as "
            "GPT-2 is. For other kinds, use `attnviz inspect` and the lecture “gpt”."
        )


def _check_size(name: str, sizes: ModelSizes, parameters: int) -> None:
    try:
        check_size(sizes, parameters)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _download(name: str) -> Path:
    try:
        from huggingface_hub import hf_hub_download
    except ImportError as error:
        raise needs_extra("Reading a checkpoint", "models") from error
    try:
        return Path(hf_hub_download(name, "config.json"))
    except Exception as error:  # the network's faults share no narrower base
        raise InputError(
            f"{name}: there is no such file or folder, and no model of that name could be fetched "
            "from Hugging Face."
        ) from error


def _read_config(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(
            f"{path.parent}: it has neither config.json nor {NANOGPT_FILE}. Name the file itself."
        )
    config = _as_json(path.read_text("utf-8", errors="replace"))
    if not isinstance(config, dict):
        raise InputError(f"{path}: this is not a model's settings in JSON.")
    return config


def _as_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _by_short_name(tables: Mapping[str, Item]) -> dict[str, Item]:
    """Of two tables that are one and the same, safetensors may have kept only the output matrix."""
    short = {_WRAPPERS.sub("", name): it for name, it in tables.items()}
    if "lm_head.weight" in short:
        short.setdefault("wte.weight", short["lm_head.weight"])
    return {name: it for name, it in short.items() if not _MASK.fullmatch(name)}
