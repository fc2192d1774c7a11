"""The command `import`, and the options that it shares with `inspect` for reading a checkpoint."""

import re
import tomllib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import tomli_w

from attnviz.cli.options import notify, reporting
from attnviz.cli.targets import IMPORTED_TABLES, Kind, Target
from attnviz.errors import InputError
from attnviz.hints import quoted

if TYPE_CHECKING:
    from attnviz.lesson.measured.model_file import ModelFile

LESSON = """\
# Written by `attnviz import`. Try it with: attnviz slides THIS-FILE
format = 1
base = "transformer"
{title}
parts.real_model.title = "From a small model to a large one"

[block]
{model}
{layer} # the block that is worked through, counted from 0
{sentence}
"""
_TITLE = re.compile(r"Inside .*, to the next (word|character|token)")


def checkpoint_options(command: Callable[..., None]) -> Callable[..., None]:
    """Each is a field of `Stated`."""
    options = [
        click.option(
            "--vocabulary",
            type=click.Path(dir_okay=False, path_type=Path),
            help="For a model with no tokenizer: a text file with a token on each line.",
        ),
        click.option(
            "--heads", type=click.IntRange(1), help="In each block, if the file does not say."
        ),
        click.option(
            "--activation",
            type=click.Choice(["gelu", "gelu_tanh", "relu"]),
            help="If the file's model was built with another than nanoGPT's or GPT-2's.",
        ),
        click.option(
            "--norm",
            type=click.Choice(["layer", "rms"]),
            help="Say rms if the file's model was built with RMSNorm.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command("import")
@click.argument("model")
@click.option("--sentence", required=True, help="The text whose next token is predicted.")
@click.option(
    "--layer",
    type=int,
    help="The block to work through, from 0. By default, the one that does most for the guess.",
)
@checkpoint_options
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
@reporting
def import_model(model: str, sentence: str, layer: int | None, output: Path, **given: Any) -> None:
    """Make the lecture `transformer` work through a small GPT of your own.

    MODEL is a Hugging Face folder, nanoGPT's ckpt.pt, or a safetensors file. This writes a lesson,
    and beside it an .npz file of the model's tables.
    """
    from attnviz.models.checkpoint import Stated, check_hugging_face_model, checkpoint_file

    if output.suffix.lower() != ".toml":
        raise InputError(f"-o: {output} is to be a lesson, so its name needs to end in .toml.")
    beside = output.with_suffix(".npz")
    lesson = Target(output, Kind("a lesson just as `import` wrote it", _is_unedited))
    tables = Target(beside, IMPORTED_TABLES)
    stated = Stated(**given)
    if file := checkpoint_file(model, stated):
        file.check_size()
    else:
        check_hugging_face_model(model)

    from attnviz.lesson.resolve.imported import chosen_layer, sentence_ids
    from attnviz.models.importing import chances_of_answer, compare_logits, converted
    from attnviz.models.own_model import open_model

    original = open_model(model, file, stated)
    ours = converted(original)
    vocabulary, pieces = ours.vocabulary, [sentence]
    if ours.settings.has_tokenizer:
        pieces = [vocabulary.names[it] for it in original.prompt(sentence, "--sentence").ids]
    ids = sentence_ids(ours, pieces, "--sentence")
    gap = compare_logits(original, ours, ids)
    best, chances = chances_of_answer(ours, ids)
    gains = [after - before for before, after in pairwise(chances)]
    layer = chosen_layer(ours, gains.index(max(gains)) if layer is None else layer, "--layer")

    names, text = [vocabulary.names[it] for it in ids], vocabulary.text(ids)
    is_plain = vocabulary.unit != "token" and vocabulary.cut(text) == ids
    title = f"Inside {ours.settings.name}, to the next {vocabulary.unit}"
    tables.write(ours.to_npz())
    lesson.write(_lesson(title, beside.name, layer, text if is_plain else names).encode())
    if file:
        notify(
            f"{file.path} holds no code, so it is run as GPT-2's code would run it, with the norm "
            f"“{ours.settings.norm}” and the activation “{ours.settings.activation}”. If yours has "
            "others, give --norm or --activation."
        )
    _report(ours, gap, best, chances)
    click.echo(
        f"Wrote {output}, on {_block(layer)}, and {beside}. "
        f"Now run: attnviz slides {quoted(output)}"
    )


def _block(layer: int) -> str:
    """A block as the slides name it, counting from 1, with the option that chooses it."""
    return f"block {layer + 1} (--layer {layer})"


def _report(model: "ModelFile", gap: float, best: int, chances: list[float]) -> None:
    """Say what was read, and how the guess grows, so that a layer can be chosen."""
    sizes, unit = model.sizes, model.vocabulary.unit
    click.echo(
        f"{model.settings.name}: layers {sizes.blocks}, heads {sizes.heads}, width "
        f"{sizes.d_model}, {unit}s {sizes.vocabulary:,}, parameters {sizes.parameters.total:,}."
    )
    click.echo(f"attnviz's logits are within {gap:.0e} of PyTorch's.")
    click.echo(f"The likeliest next {unit} is “{model.vocabulary.names[best]}”. Its chance goes")
    for layer, (before, after) in enumerate(pairwise(chances)):
        click.echo(f"  from {before:.2f} to {after:.2f} in {_block(layer)}")


def _lesson(title: str, model: str, layer: int, sentence: str | list[str]) -> str:
    def line(key: str, value: Any) -> str:
        return tomli_w.dumps({key: value}).strip()

    keys = {"title": title, "model": model, "layer": layer, "sentence": sentence}
    return LESSON.format_map({key: line(key, value) for key, value in keys.items()})


def _is_unedited(content: bytes) -> bool:
    """Whether writing a lesson again would lose nothing but what the command is given anew."""
    try:
        table = tomllib.loads(text := content.decode())
        return bool(_TITLE.fullmatch(table["title"])) and text == _lesson(
            table["title"], **table["block"]
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        return False
