"""Running a model that writes text: reading it after each block, and switching its heads off."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from attnviz.core.arrays import Array, frozen
from attnviz.errors import InputError
from attnviz.lesson.file.fields import check_text
from attnviz.lesson.measured.inspection import MAX_BLOCKS, MAX_HEADS, MAX_PROMPT_TOKENS, Sizes
from attnviz.lesson.measured.token_text import text_of_bytes
from attnviz.models.huggingface import Model

# isort: split
import torch  # after `huggingface`, which says what to install if these are missing
import transformers

# What the families of models call W_O, the matrix that takes the joined heads.
OUTPUT_MATRICES = ("c_proj", "o_proj", "out_proj", "dense")
# A byte-level tokenizer spells each byte as one character: itself if that is printable.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + index): byte for index, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}))
}


class Prompt(NamedTuple):
    text: str
    ids: list[int]
    spans: list[tuple[int, int]]


class Pass(NamedTuple):
    """What one run over a prompt of n tokens gives."""

    logits: Array  # [n, vocabulary]
    patterns: Array  # [blocks, heads, n, n]
    lens: Array  # [blocks + 1, vocabulary]: the last token's logits after 0, 1, 2… blocks


class CausalModel(Model):
    """A model that predicts each next token, with the output layer that `Model` leaves off."""

    _kind = transformers.AutoModelForCausalLM

    def __init__(self, name: str) -> None:
        super().__init__(name)
        known = type(self._config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        if not known or self._config.is_encoder_decoder:
            raise self._not_causal()

    def prompt(self, text: str, what: str = "The prompt") -> Prompt:
        """Cut a text into tokens. Its spaces and new lines are kept, since the model reads them."""
        text = unicodedata.normalize("NFC", text)
        check_text(what, text)
        ids, spans = self._encoded(text) if text.strip() else ([], [])
        if not ids:
            raise InputError(f"{what} is empty. It needs at least one word.")
        if len(ids) > MAX_PROMPT_TOKENS:
            raise InputError(
                f"{what} is {len(ids)} tokens long for {self._name}. "
                f"The limit is {MAX_PROMPT_TOKENS}."
            )
        return Prompt(text, ids, spans)

    def _encoded(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoded = self._tokenizer(text, return_offsets_mapping=True)
        if "offset_mapping" not in encoded:
            raise InputError(
                f"{self._name}: its tokenizer cannot say where each token is in the prompt."
            )
        return encoded["input_ids"], encoded["offset_mapping"]

    def ids(self, text: str) -> list[int]:
        return self._encoded(text)[0]

    def word_id(self, word: str) -> int | None:
        """The token of a word in the middle of a sentence, if the word is one known token."""
        before, both = (
            self._tokenizer.encode(text, add_special_tokens=False) for text in ("a", f"a {word}")
        )
        added = both[len(before) :]
        return added[0] if len(added) == 1 and self.token(added[0]).strip() == word else None

    def text(self, ids: Sequence[int]) -> str:
        """What these tokens add to a text. Decoded alone, they might lose their first space."""
        decode = partial(self._tokenizer.decode, clean_up_tokenization_spaces=False)
        before = self._tokenizer.encode("a", add_special_tokens=False)
        return str(decode([*before, *ids])[len(decode(before)) :])

    def token(self, token_id: int) -> str:
        """One token's exact text, with any part of a character written as bytes."""
        name = self._tokenizer.convert_ids_to_tokens(token_id)
        if name is None:  # a table of embeddings may have spare rows
            return f"<unused {token_id}>"
        text = self.text([token_id]) or name
        if byte := re.fullmatch("<0x([0-9A-F]{2})>", name):
            return text_of_bytes(bytes.fromhex(byte[1]))
        if "\ufffd" in text and set(name) <= _BYTES.keys():
            return text_of_bytes(bytes(_BYTES[character] for character in name))
        return text_of_bytes(text.encode())

    def tokens(self) -> list[str]:
        """Every token's text. With no decoder, a tokenizer would put a space before each one."""
        ids = range(len(self.embeddings))
        if self._tokenizer.backend_tokenizer.decoder is not None:
            return [*map(self.token, ids)]
        names = (self._tokenizer.convert_ids_to_tokens(it) or self.token(it) for it in ids)
        return [text_of_bytes(name.encode()) for name in names]

    @property
    def merges(self) -> int:
        """How many rules its tokenizer has for joining pieces."""
        tokenizer = json.loads(self._tokenizer.backend_tokenizer.to_str())["model"]
        return len(tokenizer.get("merges", ()))

    @property
    def network(self) -> Any:
        """The model as PyTorch has it."""
        return self._network

    def all_logits(self, ids: list[int]) -> Array:
        """[n, vocabulary]"""
        return frozen(self._run(ids).logits[0].numpy())

    @property
    def end_ids(self) -> set[int]:
        """The tokens with which the model says that a text is over."""
        own = self._network.generation_config.eos_token_id
        return {*(own if isinstance(own, list) else [own]), self._tokenizer.eos_token_id} - {None}

    @property
    def longest(self) -> int | None:
        """How many tokens the model can read at once, if it has a limit."""
        return getattr(self._config.get_text_config(), "max_position_embeddings", None)

    @property
    def embeddings(self) -> Any:
        """[vocabulary, d_model], as the model's own float32 array."""
        return self._network.get_input_embeddings().weight.detach().numpy()

    def sizes(self) -> Sizes:
        def count(module: Any) -> int:
            return sum(weight.numel() for weight in module.parameters())

        network, config = self._network, self._config.get_text_config()
        table, block = network.get_input_embeddings(), self._blocks[0]
        attention = self._attention_in(block)[0]
        last_matrix = [weight for weight in block.parameters() if weight.ndim > 1][-1]
        return Sizes(
            vocabulary=len(table.weight),
            d_model=config.hidden_size,
            blocks=len(self._blocks),
            heads=config.num_attention_heads,
            d_ff=getattr(config, "intermediate_size", None)
            or last_matrix.numel() // config.hidden_size,
            parameters=count(network),
            embedding_parameters=count(table),
            attention_parameters=count(attention),
            mlp_parameters=count(block) - count(attention),
            tied=network.get_output_embeddings().weight is table.weight,
            merges=self.merges,
        )

    def read_through(self, ids: list[int]) -> Pass:
        """Run the model on a prompt, and keep what happens inside it."""
        if self.longest and len(ids) > self.longest:
            raise InputError(
                f"The prompt is {len(ids)} tokens long, and {self._name} reads {self.longest}."
            )
        # A prompt of one token would not show whether the model can see ahead.
        trial = self._run(ids[:1] * 2, output_attentions=True).get("attentions") or ()
        if any(weights is not None and weights.triu(1).any() for weights in trial):
            raise self._not_causal()
        output = self._run(ids, output_attentions=True, output_hidden_states=True)
        reported = [weights for weights in output.get("attentions") or () if weights is not None]
        if len(reported) != len(self._blocks):
            raise self._unusual("not all of its blocks have attention")
        patterns = frozen(torch.cat(reported).numpy())
        if len(patterns) > MAX_BLOCKS or patterns.shape[1] > MAX_HEADS:
            raise InputError(
                f"{self._name}: it has {len(patterns)} blocks of {patterns.shape[1]} heads. "
                f"The limit is {MAX_BLOCKS} blocks of {MAX_HEADS}."
            )
        logits = output.logits[0].numpy()
        early = torch.cat([states[:, -1:] for states in output.hidden_states[:-1]])
        return Pass(frozen(logits), patterns, frozen(np.vstack([self._read(early), logits[-1]])))

    def _read(self, vectors: Any) -> Any:
        """The logits of vectors [count, 1, d_model], as if the last block had given them.

        Putting them in its place leaves the final norm, and whatever else follows, to the model.
        """

        def replace(_: Any, __: Any, output: Any) -> Any:
            return (vectors, *output[1:]) if isinstance(output, tuple) else vectors

        with self._blocks[-1].register_forward_hook(replace):
            return self._run_batch([[0]] * len(vectors)).logits[:, -1].numpy()

    def next_logits(self, ids: list[int], off: Collection[tuple[int, int]] = ()) -> Array:
        """The logits of the next token, with the heads in `off` (block, head) giving only 0."""
        heads = self._config.get_text_config().num_attention_heads

        def silence(head: int, _: Any, inputs: Any) -> Any:
            joined = inputs[0].unflatten(-1, (heads, -1)).clone()
            joined[..., head, :] = 0
            return joined.flatten(-2)

        with ExitStack() as hooks:
            for block, head in off:
                w_o = self._attention_in(self._blocks[block])[1]
                hooks.enter_context(w_o.register_forward_pre_hook(partial(silence, head)))
            return frozen(self._run(ids).logits[0, -1].numpy())

    def writer(self) -> Callable[[list[list[int]]], Array]:
        """A function that adds tokens to several texts, and gives each one's next logits."""
        cache = None

        def add(ids: list[list[int]]) -> Array:
            nonlocal cache
            output = self._run_batch(ids, cache=cache, use_cache=True)
            cache = output.cache
            return frozen(output.logits[:, -1].numpy())

        return add

    @cached_property
    def _blocks(self) -> Any:
        depth = getattr(self._config.get_text_config(), "num_hidden_layers", None)
        for module in self._network.get_decoder().modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
                return module
        raise self._unusual("it is not one stack of blocks")

    def _attention_in(self, block: Any) -> tuple[Any, Any]:
        """A block's attention, and the W_O in that."""
        for module in block.modules():
            for name, child in module.named_children():
                if "Attention" in type(module).__name__ and name in OUTPUT_MATRICES:
                    return module, child
        raise self._unusual("its heads cannot be switched off one by one")

    def _not_causal(self) -> InputError:
        return InputError(
            f"{self._name}: this {self._config.model_type} model does not write by guessing each "
            "next token from those before it. Choose one that does, such as openai-community/gpt2."
        )

    def _unusual(self, reason: str) -> InputError:
        return InputError(
            f"{self._name}: {reason}, so the lesson would draw it wrong. "
            "GPT-2 and Llama models work."
        )
