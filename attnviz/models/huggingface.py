"""Running a Hugging Face model on a sentence. The only module that imports transformers."""

import unicodedata
from pathlib import Path
from typing import Any

from attnviz.core.arrays import frozen
from attnviz.errors import InputError, needs_extra
from attnviz.lesson.file.fields import MAX_TOKENS
from attnviz.models.reading import Layer, Reading, not_plain, readable_words

try:
    import torch
    import transformers
except ImportError as error:
    raise needs_extra("Running a model", "models") from error

RECORDER = "attnviz-recorder"


def read_sentence(name: str, sentence: str) -> Reading:
    """Run the model twice: once for its own weights, and once to record each layer's Q, K and V."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    sentence = unicodedata.normalize("NFC", " ".join(sentence.split()))
    if not sentence:
        raise InputError("The sentence is empty. It needs at least one word.")
    tokenizer = _load(transformers.AutoTokenizer, name)
    encoded = tokenizer(sentence, return_offsets_mapping=True, return_special_tokens_mask=True)
    ids = encoded["input_ids"]
    if len(ids) > MAX_TOKENS:
        raise InputError(
            f"{name} splits the sentence into {len(ids)} tokens. The limit is {MAX_TOKENS}."
        )
    if not ids or "offset_mapping" not in encoded:
        raise InputError(f"{name}: its tokenizer cannot say where each token is in the sentence.")
    special = tuple(index for index, added in enumerate(encoded["special_tokens_mask"]) if added)
    spans = [
        tokenizer.convert_ids_to_tokens(ids[index]) if index in special else span
        for index, span in enumerate(encoded["offset_mapping"])
    ]
    model = _load(transformers.AutoModel, name, dtype=torch.float32, attn_implementation="eager")
    layers = _record(model.get_encoder() if model.config.is_encoder_decoder else model, ids, name)
    label, revision = _identity(name)
    return Reading(label, revision, sentence, readable_words(sentence, spans), special, layers)


def _identity(name: str) -> tuple[str, str | None]:
    """A local model goes by its folder's name. The hub's cache files a model under its commit."""
    if Path(name).is_dir():
        return Path(name).resolve().name, None
    config = transformers.utils.hub.cached_file(name, "config.json", local_files_only=True)
    return name, Path(str(config)).parent.name


def _load(kind: Any, name: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        if "trust_remote_code" in str(error):
            raise InputError(
                f"{name}: needs its own code to run, which attnviz never does."
            ) from None
        raise InputError(
            f"{name}: this model could not be loaded. Check its name or folder, and that the "
            f"network is up if it has yet to be downloaded.\n({str(error).splitlines()[0]})"
        ) from error


def _record(model: Any, ids: list[int], name: str) -> list[Layer]:
    recorded = []

    def recorder(_: Any, q: Any, k: Any, v: Any, mask: Any, **options: Any) -> tuple[Any, None]:
        group = q.shape[1] // k.shape[1]  # with grouped keys, query head h uses key head h // group
        k, v = (rows.repeat_interleave(group, dim=1) for rows in (k, v))
        recorded.append((q, k, v))
        mixed = torch.nn.functional.scaled_dot_product_attention(
            q, k, v, attn_mask=mask, scale=options.get("scaling")
        )
        return mixed.transpose(1, 2).contiguous(), None

    transformers.AttentionInterface.register(RECORDER, recorder)
    transformers.AttentionMaskInterface.register(RECORDER, transformers.masking_utils.eager_mask)
    with torch.no_grad():
        own = model(torch.tensor([ids]), output_attentions=True).attentions or ()
        model.set_attn_implementation(RECORDER)
        model(torch.tensor([ids]))
    if not recorded or len(recorded) != len(own):
        raise not_plain(name, "it does not expose its queries, keys and values")
    return [
        Layer(*(frozen(batch[0].numpy()) for batch in (*parts, weights)))
        for parts, weights in zip(recorded, own, strict=True)
    ]
