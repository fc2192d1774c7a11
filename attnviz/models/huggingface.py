"""Running a Hugging Face model on a sentence."""

import math
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any

from attnviz.core import Array
from attnviz.core.arrays import frozen
from attnviz.errors import InputError, reachable
from attnviz.hints import needs_extra
from attnviz.lesson.file.fields import MAX_TOKENS, check_text
from attnviz.lesson.measured.capture import NEXT_WORDS, NextWord
from attnviz.models.reading import DECIMALS, LayerReading, Reading, not_plain
from attnviz.models.tokens import Tokenised, readable_addition, readable_words

try:
    import torch
    import transformers
except ImportError as error:
    raise needs_extra("Running a model", "models") from error

RECORDER = "attnviz-recorder"
# The kinds in a hybrid model's `layer_types` that have no queries and keys to read.
WITHOUT_ATTENTION = ("conv", "linear_attention", "recurrent", "mlp", "moe")


class Model:
    """A trained model and its tokenizer, by the model's name on the hub or from a local folder.

    Its weights are loaded when first needed, so that a faulty sentence is refused sooner.
    """

    _kind: Any = transformers.AutoModel

    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._name = name
        self._config = self._read_config()
        self._tokenizer = self._read_tokenizer()

    def _read_config(self) -> Any:
        """Find the model, note its `label` and `revision`, and give its settings."""
        name = self._name
        reachable(Path(name))
        # Every file is loaded from this one commit. A local folder has none.
        self._commit = transformers.utils.hub.resolve_revision(name)
        self.revision: str | None = getattr(self._commit, "resolved", None)
        self.label = Path(name).resolve().name if Path(name).is_dir() else name
        return self._load(transformers.AutoConfig, "model")

    def _read_tokenizer(self) -> Any:
        tokenizer = self._load(transformers.AutoTokenizer, "model's tokenizer")
        # With no files to read, transformers makes a tokenizer that knows only its markers.
        ordinary = tokenizer.get_vocab().keys() - tokenizer.all_special_tokens
        if not any(character.isalnum() for token in ordinary for character in token):
            raise InputError(
                f"{self._name}: it has no tokenizer, so it would know no word. "
                "Save one beside it, with tokenizer.save_pretrained(folder). "
                "`import` and `inspect` also take --vocabulary, a file with a token on each line."
            )
        return tokenizer

    def tokenise(self, sentence: str) -> Tokenised:
        sentence = unicodedata.normalize("NFC", " ".join(sentence.split()))
        check_text("The sentence", sentence)
        if not sentence:
            raise InputError("The sentence is empty. It needs at least one word.")
        tokenizer = self._tokenizer
        encoded = tokenizer(sentence, return_offsets_mapping=True, return_special_tokens_mask=True)
        ids, spans = encoded["input_ids"], encoded.get("offset_mapping")
        if not spans:
            raise InputError(
                f"{self._name}: its tokenizer cannot say where each token is in the sentence."
            )
        markers = {
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        }
        special = {
            index: name
            for index, name in enumerate(tokenizer.convert_ids_to_tokens(ids))
            if encoded["special_tokens_mask"][index]
            or (name in markers and name == sentence[slice(*spans[index])].strip())
        }
        words = readable_words(sentence, [special.get(*token) for token in enumerate(spans)])
        unknown = [i for i, id_ in enumerate(ids) if id_ == tokenizer.unk_token_id]
        unknown = [index for index in unknown if index not in special]
        return Tokenised(sentence, ids, spans, words, tuple(special), tuple(unknown))

    def spell(self, token_id: int) -> str:
        return str(self._tokenizer.decode([token_id])).strip()

    def cosines(self, ids: list[int]) -> Array:
        """The cosine of each row of the embedding table with the mean of these tokens' rows."""
        table = self._network.get_input_embeddings().weight.detach()
        row = table[ids].mean(dim=0)
        return frozen((table @ row / (table.norm(dim=1) * row.norm())).nan_to_num().numpy())

    def states(self, ids: list[int]) -> Array:
        """[layers + 1, n, d_model]: the embedding layer's output, and then each layer's."""
        states = self._run(ids, output_hidden_states=True).hidden_states
        if len({state.shape for state in states}) > 1:  # the last may have been projected
            raise InputError(f"{self._name}: its layers' vectors are not all of one shape.")
        return frozen(torch.cat(states).numpy())

    def read(self, sentence: str) -> Reading:
        """What every head does with the sentence.

        The model runs twice: once for its own weights, and once to record each Q, K and V.
        """
        text = self.tokenise(sentence)
        if len(text.ids) > MAX_TOKENS:
            raise InputError(
                f"{self._name} splits the sentence into {len(text.ids)} tokens. "
                f"The limit is {MAX_TOKENS}."
            )
        reported = self._run(text.ids, output_attentions=True).get("attentions") or ()
        own = [weights for weights in reported if weights is not None]
        if not own:
            raise InputError(f"{self._name}: this model has no attention heads to read.")
        recorded = self._record(text.ids)
        if len(recorded) != len(own):
            raise not_plain(self._name, "it does not expose its queries, keys and values")
        layers = [
            LayerReading(*(frozen(batch[0].numpy()) for batch in (*parts, weights)))
            for parts, weights in zip(recorded, own, strict=True)
        ]
        return Reading(self.label, self.revision, text, layers, self._skipped_layers(len(layers)))

    def _skipped_layers(self, found: int) -> tuple[int, ...]:
        """The numbers of a hybrid model's other layers, given how many were found to attend."""
        config = self._config.get_text_config()
        kinds = getattr(config, "layer_types", None) or getattr(config, "layers_block_type", ())
        if len(kinds) <= found:
            return ()
        skipped = tuple(number for number, kind in enumerate(kinds) if kind in WITHOUT_ATTENTION)
        if len(kinds) - len(skipped) != found:
            raise InputError(
                f"{self._name}: only {found} of its {len(kinds)} layers have attention, and its "
                "configuration does not say which, so their numbers would be wrong."
            )
        return skipped

    def next_words(self, ids: list[int]) -> list[NextWord]:
        """The likeliest tokens after these, or none if the model has no layer to predict them."""
        if type(self._config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            return []
        vars(self).pop("_network", None)  # so that the weights are not in memory twice
        network, report = self._weights(transformers.AutoModelForCausalLM)
        if report["missing_keys"]:
            return []
        with torch.no_grad():
            chances = network(input_ids=torch.tensor([ids])).logits[0, -1].softmax(dim=0)
        likeliest, decode = chances.topk(min(NEXT_WORDS, len(chances))), self._tokenizer.decode
        return [
            NextWord(readable_addition(decode(ids), decode([*ids, id_])), round(chance, DECIMALS))
            for chance, id_ in zip(*(each.tolist() for each in likeliest), strict=True)
        ]

    def _record(self, ids: list[int]) -> list[tuple[Any, Any, Any]]:
        recorded = []

        def recorder(_: Any, q: Any, k: Any, v: Any, mask: Any, **options: Any) -> tuple[Any, None]:
            group = q.shape[1] // k.shape[1]  # with grouped keys, head h uses key head h // group
            k, v = (rows.repeat_interleave(group, dim=1) for rows in (k, v))
            if scaling := options.get("scaling"):
                # We divide by √d_k. OPT has done so to its queries already, and passes 1.
                q = q * (scaling * math.sqrt(q.shape[-1]))
            recorded.append((q, k, v))
            mixed = torch.nn.functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
            return mixed.transpose(1, 2).contiguous(), None

        transformers.AttentionInterface.register(RECORDER, recorder)
        eager_mask = transformers.masking_utils.eager_mask
        transformers.AttentionMaskInterface.register(RECORDER, eager_mask)
        self._network.set_attn_implementation(RECORDER)
        self._run(ids)
        self._network.set_attn_implementation("eager")
        return recorded

    @cached_property
    def _network(self) -> Any:
        network, report = self._weights(self._kind)
        # Missing weights were drawn at random. As NaN, those that matter show in the output,
        # and those that do not, such as a pooler's, are no reason to refuse.
        self._missing = sorted(report["missing_keys"])
        for key, weight in network.state_dict().items():
            if key in report["missing_keys"] and weight.is_floating_point():
                weight.fill_(math.nan)
        return network.get_encoder() if network.config.is_encoder_decoder else network

    def _weights(self, kind: Any) -> Any:
        options = {"attn_implementation": "eager", "output_loading_info": True}
        return self._load(kind, "model's weights", dtype=torch.float32, **options)

    def _run(self, ids: list[int], **options: bool) -> Any:
        return self._run_batch([ids], **options)

    def _run_batch(self, ids: list[list[int]], **options: Any) -> Any:
        network = self._network
        try:
            with torch.no_grad():
                output = network(input_ids=torch.tensor(ids), **options)
            result = output.logits if "logits" in output else output.last_hidden_state
            finite = result.isfinite().all()
        except Exception as error:  # each architecture fails in a way of its own
            raise InputError(
                f"{self._name}: this {network.config.model_type} model cannot be run on a sentence "
                f"alone. attnviz reads text models, such as GPT-2, BERT and Llama.{_cause(error)}"
            ) from error
        if not finite and self._missing:
            raise InputError(
                f"{self._name}: its files lack {len(self._missing)} of its weights, such as "
                f"{self._missing[0]}. Those would be random, and not trained."
            )
        if not finite:
            raise InputError(f"{self._name}: its weights give numbers that are not finite.")
        return output

    def _load(self, kind: Any, what: str, **options: Any) -> Any:
        try:
            return kind.from_pretrained(
                self._name, revision=self._commit, trust_remote_code=False, **options
            )
        except Exception as error:  # the readers of its many formats share no narrower base
            if "trust_remote_code" in str(error):
                raise InputError(
                    f"{self._name}: needs its own code to run, which attnviz never does."
                ) from None
            advice = (
                "Check that its files are all there, and whole."
                if Path(self._name).is_dir()
                else "Check its name, and that the network is up if it has yet to be downloaded."
            )
            raise InputError(
                f"{self._name}: this {what} could not be loaded. {advice}{_cause(error)}"
            ) from error


def _cause(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"\n({first_line[:300] or type(error).__name__})"
