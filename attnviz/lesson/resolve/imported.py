"""A [block] whose `model` names a file from `attnviz import`, which then gives every table."""

from collections.abc import Collection, Sequence

from attnviz.errors import InputError
from attnviz.lesson.computed.block import WRITTEN, BlockPassage, Imported
from attnviz.lesson.file.fields import MAX_TOKENS
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.measured.model_file import ModelFile, read_model_file
from attnviz.lesson.measured.token_text import SPACE
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.words import locate

# The keys of [block] that still mean something beside `model`.
BESIDE_A_MODEL = ("model", "layer", "sentence", "follow", "capture")


def resolve_imported(
    name: str,
    layer: int | None,
    sentence: Sequence[str],
    follow: str | int | None,
    capture: Capture | None,
    lesson: Resolving,
) -> BlockPassage:
    """The passage holds none of the tables, which are read from the file when it is traced."""
    path = lesson.files.existing(name, "block.model")
    try:
        model, checksum = read_model_file(path)
    except InputError as error:
        raise InputError(f"block.model: {name}: {error}") from error
    vocabulary, settings = model.vocabulary, model.settings
    ids = sentence_ids(model, sentence, "block.sentence")
    tokens = [vocabulary.names[it] for it in ids]
    if settings.has_tokenizer and vocabulary.unit == "token" and tokens != sentence:
        lesson.notices.append(
            "warning: block.sentence: it is cut into the longest tokens that fit, and the model's "
            "own tokenizer may cut it otherwise. For its cut, run `attnviz import` again."
        )
    lesson.given.append("model")
    return BlockPassage(
        tokens=tokens,
        follow=locate(len(tokens) if follow is None else follow, tokens, "block.follow"),
        entries=tokens,
        ids=[*ids],
        positions="learnt",
        causal=True,
        sharpness=1.0,
        scale=settings.scale,
        norm="pre",
        activation=settings.activation,
        capture=capture,
        imported=Imported(str(path), checksum, vocabulary.unit),
        layer=chosen_layer(model, layer, "block.layer"),
        embeddings={},
        heads=[],
        drawn_words=[],
        drawn_matrices=[],
    )


def check_nothing_else_is_given(keys: Collection[str], lesson: Resolving) -> None:
    """A base's tables give way to a newer `model`. Any others would be silently ignored."""
    age = lesson.origins.age
    for key in sorted({*keys} - {*BESIDE_A_MODEL}):
        if lesson.origins.is_given("block", key) and age("block", key) <= age("block", "model"):
            raise InputError(
                f"block.{key}: this comes from the file that block.model names, so that the "
                "lecture predicts what the model predicts. Leave it out."
            )


def chosen_layer(model: ModelFile, layer: int | None, key: str) -> int:
    """The last, unless another is asked for. It is the one whose stream gives the prediction."""
    if layer is not None and not 0 <= layer < model.depth:
        raise InputError(
            f"{key}: there is no layer {layer}. They count from 0, and this model's last is "
            f"{model.depth - 1}."
        )
    return model.depth - 1 if layer is None else layer


def sentence_ids(model: ModelFile, pieces: Sequence[str], key: str) -> list[int]:
    """The tokens of a sentence, which comes as one text or as a list of them."""
    vocabulary, ids = model.vocabulary, []
    try:
        for piece in pieces:
            ids += vocabulary.cut(piece.replace(SPACE, " ") if vocabulary.unit == "word" else piece)
    except InputError as error:
        raise InputError(f"{key}: {error}") from error
    room = min(MAX_TOKENS, model.sizes.places - WRITTEN)
    if not ids:
        raise InputError(f"{key}: the sentence is empty.")
    if len(ids) > room:
        why = f", since the model reads {model.sizes.places} and the lecture writes {WRITTEN} more"
        raise InputError(
            f"{key}: the sentence has {len(ids)} {vocabulary.unit}s. "
            f"The limit is {max(room, 0)}{why * (room < MAX_TOKENS)}."
        )
    return ids
