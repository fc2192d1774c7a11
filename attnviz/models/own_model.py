"""Running a lecturer's own checkpoint, which may be a single file and may have no tokenizer."""

from collections.abc import Sequence
from typing import Any

from attnviz.errors import InputError
from attnviz.lesson.advice.notices import listed
from attnviz.lesson.measured.vocabulary import Vocabulary
from attnviz.models.causal import CausalModel
from attnviz.models.checkpoint import CheckpointFile, Stated

# isort: split
import torch  # after `causal`, which says what to install if these are missing
import transformers

HOW_TO_LIST = "Give --vocabulary, a text file with a token on each line, in the order of their ids."


def open_model(name: str, file: CheckpointFile | None, stated: Stated) -> CausalModel:
    """The model that a command was given. `file` is what `checkpoint_file` made of its name."""
    if file:
        return FileModel(file, stated)
    return ListedModel(name, stated) if stated.vocabulary else CausalModel(name)


class ListedModel(CausalModel):
    """A model whose tokens are listed in a file, in place of a tokenizer."""

    def __init__(self, name: str, stated: Stated) -> None:
        self._stated = stated
        super().__init__(name)

    def _read_tokenizer(self) -> Any:
        listing = self._stated.read_vocabulary(self._config.get_text_config().vocab_size)
        if listing is None:
            raise InputError(f"{self._name}: it does not say what its tokens are. {HOW_TO_LIST}")
        self.listing: Vocabulary = listing
        return None

    def _encoded(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        found = self.listing.places_in(text)
        return [token for token, _ in found], [span for _, span in found]

    def word_id(self, word: str) -> int | None:
        known = (it for it in range(len(self.listing.tokens)) if self.token(it) == f" {word}")
        return next(known, None)

    def text(self, ids: Sequence[int]) -> str:
        return "".join(map(self.token, ids))

    def token(self, token_id: int) -> str:
        """A whole word brings the space in front of it, as it does in GPT-2."""
        return " " * (self.listing.unit == "word") + self.listing.tokens[token_id]

    @property
    def end_ids(self) -> set[int]:
        return set()

    @property
    def merges(self) -> int:
        return 0


class FileModel(ListedModel):
    """A file of tables brings no code, so they are put into the GPT-2 of transformers."""

    def __init__(self, file: CheckpointFile, stated: Stated) -> None:
        self._file = file
        super().__init__(str(file.path), stated)

    def _read_config(self) -> Any:
        self.label, self.revision = self._file.label, None
        unmarked = {"bos_token_id": None, "eos_token_id": None, "attn_implementation": "eager"}
        return self._built(transformers.GPT2Config, **self._file.config, **unmarked)

    def _weights(self, kind: Any) -> Any:
        tables = self._file.tables()
        output = tables.pop("lm_head.weight", tables["wte.weight"])
        self._config.tie_word_embeddings = is_tied = torch.equal(output, tables["wte.weight"])
        tables = {f"transformer.{name}": it for name, it in tables.items()}
        tables |= {} if is_tied else {"lm_head.weight": output}
        network = self._built(transformers.GPT2LMHeadModel, self._config).eval()
        self._adapt(network, tables)
        weights = dict(network.named_parameters())
        self._check_tables(tables, weights)
        with torch.no_grad():
            for name, weight in weights.items():
                weight.copy_(tables[name])
        return network, {"missing_keys": []}

    def _built(self, kind: Any, *arguments: Any, **settings: Any) -> Any:
        try:
            return kind(*arguments, **settings)
        except Exception as error:  # each setting is refused in a way of its own
            cause = " ".join(str(error).split())[:300]
            raise InputError(f"{self._name}: its settings make no GPT-2. ({cause})") from error

    def _adapt(self, network: Any, tables: dict[str, Any]) -> None:
        """Give it the file's kind of norm. A bias that the file lacks becomes constant zeros."""
        for name, module in list(network.named_modules()):
            if isinstance(module, torch.nn.LayerNorm) and self._file.norm == "rms":
                network.set_submodule(name, torch.nn.RMSNorm(self._config.n_embd, module.eps))
            elif getattr(module, "bias", None) is not None and f"{name}.bias" not in tables:
                zeros = torch.zeros_like(module.bias)
                del module.bias
                module.register_buffer("bias", zeros)

    def _check_tables(self, tables: dict[str, Any], weights: dict[str, Any]) -> None:
        """A table that GPT-2 has no place for means that the model computes something else."""
        shared = tables.keys() & weights.keys()
        faults = {
            "has tables that GPT-2 has no place for": tables.keys() - shared,
            "lacks tables that GPT-2 needs": weights.keys() - shared,
            "has tables of other shapes than GPT-2's": {
                name for name in shared if tables[name].shape != weights[name].shape
            },
        }
        for fault, names in faults.items():
            if names:
                short = sorted(name.removeprefix("transformer.") for name in names)
                raise InputError(f"{self._name}: it {fault}: {listed(short)}.")
