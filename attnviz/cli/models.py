"""The commands that run a Hugging Face model."""

import math
import statistics
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attnviz.cli.importing import checkpoint_options, import_model
from attnviz.cli.options import notify, reporting
from attnviz.cli.targets import CAPTURE, INSPECTION, SENSES, Target
from attnviz.errors import InputError
from attnviz.film.choices import MAX_K

if TYPE_CHECKING:
    from attnviz.models.huggingface import Model
    from attnviz.models.reading import Reading
    from attnviz.models.versus import HeadRanking

BEST = 10  # how many heads a ranking lists

follow_option = click.option(
    "--follow", required=True, metavar="WORD", help="The word that asks, or its token's position."
)
file_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True
)


@click.command()
@click.argument("model")
@click.argument("sentence")
@click.option("--layer", type=int, required=True, help="Counted from 0.")
@click.option("--head", type=int, required=True, help="Counted from 0.")
@follow_option
@click.option("--expect", metavar="WORD", help="The word that it ought to find.")
@file_option
@reporting
def capture(model: str, sentence: str, output: Path, **choice: Any) -> None:
    """Save one head of a Hugging Face model, for [pronoun] or [block]."""
    target = Target(output, CAPTURE)
    from attnviz.models.huggingface import Model

    network = Model(model)
    reading = read_sentence(network, sentence)
    captured = reading.capture(**choice)
    words = reading.choose(choice["follow"], choice["expect"], "--expect")
    for notice in words.notices:
        notify(notice)
    if words.masked:
        notify(f"warning: {words.masked}")
    if captured.causal:
        captured = replace(captured, next=network.next_words(reading.text.ids))
    target.write(captured.to_json().encode())
    click.echo(
        f"Wrote layer {captured.layer}, head {captured.head} of {captured.model} to {output}. "
        f"The slides count from 1, and call it layer {captured.layer + 1}, "
        f"head {captured.head + 1}."
    )


@click.command()
@click.argument("model")
@click.argument("sentence")
@follow_option
@click.option("--to", required=True, metavar="WORD", help="The word that is weighed.")
@click.option("--versus", metavar="SENTENCE", help="A second sentence, that means another word.")
@click.option("--versus-to", metavar="WORD", help="The word that the second sentence means.")
@click.option("--all", "every", is_flag=True, help=f"List every head, and not the best {BEST}.")
@reporting
def heads(
    model: str,
    sentence: str,
    *,
    follow: str,
    to: str,
    versus: str | None,
    versus_to: str | None,
    every: bool,
) -> None:
    """Rank a model's heads by the weight one word gives another.

    With --versus, rank them by how well they tell two sentences apart.
    """
    if (versus is None) != (versus_to is None):
        raise InputError("--versus and --versus-to go together: a sentence, and the word it means.")
    from attnviz.models.huggingface import Model
    from attnviz.models.versus import compare_heads

    network, shown = Model(model), slice(None if every else BEST)
    reading = read_sentence(network, sentence)
    if versus is None or versus_to is None:
        ranking = reading.ranking(follow, to)
        for notice in reading.choose(follow, to, "--to").notices:
            notify(notice)
        _list_heads(["weight"], ranking[shown], len(ranking))
        median = statistics.median(weight for _, _, weight in ranking)
        click.echo(f"The median of all {len(ranking)} heads is {median:.3f}.")
    else:
        _report(
            compare_heads(reading, read_sentence(network, versus), follow, to, versus_to), shown
        )


def _report(comparison: "HeadRanking", shown: slice) -> None:
    for notice in comparison.notices:
        notify(notice)
    if not comparison.is_blind:  # or else the ranking would only be of heads that prefer neither
        words = (comparison.to, comparison.versus_to)
        columns = [f"{which}: {word}" for which in ("1st", "2nd") for word in words]
        rows = [(it.layer, it.head, it.lead, *it.weights) for it in comparison.heads[shown]]
        _list_heads(["lead", *columns], rows, len(comparison.heads))
    click.echo(comparison.conclusion())


def _list_heads(columns: list[str], rows: Sequence[Sequence[float]], total: int) -> None:
    """Print a ranking. Each row has a layer, a head, and a number for each of the columns."""
    if len(rows) < total:
        notify(f"These are the best {len(rows)} of {total} heads. --all lists every one.")
    names = [name.rjust(6) for name in columns]
    click.echo("  ".join(["rank", "layer", "head", *names]))
    for rank, (layer, head, *numbers) in enumerate(rows, 1):
        cells = (f"{number:z{len(name)}.3f}" for name, number in zip(names, numbers, strict=True))
        click.echo("  ".join([f"{rank:4}", f"{layer:5}", f"{head:4}", *cells]))


@click.command()
@click.argument("model")
@click.argument("sentences", nargs=2, metavar="SENTENCE SENTENCE")
@click.option("--follow", required=True, metavar="WORD", help="The word that both sentences hold.")
@click.option(
    "--sense",
    "typed",
    multiple=True,
    metavar="NAME=WORD,WORD,…",
    help="A meaning, and words that have it. Give two, in the order of the sentences.",
)
@file_option
@reporting
def senses(model: str, sentences: list[str], follow: str, typed: list[str], output: Path) -> None:
    """Trace a word between two meanings, for [senses]."""
    from attnviz.models.request import parse_senses

    follow = unicodedata.normalize("NFC", follow.strip())
    wanted = parse_senses(typed, follow)
    target = Target(output, SENSES)
    from attnviz.models.huggingface import Model
    from attnviz.models.senses import cautions, measure_senses

    measured = measure_senses(Model(model), sentences, follow, wanted)
    target.write(measured.to_json().encode())
    for caution in cautions(measured):
        notify(f"warning: {caution}")
    first, second = wanted
    click.echo(f"With {first} at +1 and {second} at -1, “{follow}” goes")
    for sentence, track in zip(measured.sentences, measured.positions, strict=True):
        click.echo(f"  from {track[0]:+.2f} to {track[-1]:+.2f} in “{sentence}”")
    click.echo(f"Wrote {measured.layers} layers of {measured.model} to {output}.")


@click.command()
@click.argument("model")
@click.argument("prompt")
@click.option("--other", metavar="PROMPT", help="The prompt with a change, such as another name.")
@click.option(
    "--top-k",
    type=click.IntRange(1, MAX_K),
    default=40,
    show_default=True,
    help="How many tokens top-k sampling keeps.",
)
@click.option(
    "--top-p",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.9,
    show_default=True,
    help="How much of the chance top-p sampling keeps.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="For the sampling."
)
@checkpoint_options
@file_option
@reporting
def inspect(
    model: str,
    prompt: str,
    *,
    other: str | None,
    top_k: int,
    top_p: float,
    seed: int,
    output: Path,
    **given: Any,
) -> None:
    """Follow a prompt through a model that writes text, for [gpt].

    MODEL is a Hugging Face model, nanoGPT's ckpt.pt, or a safetensors file.
    """
    if math.isnan(top_p):
        raise InputError("--top-p: needs a number between 0 and 1.")
    target = Target(output, INSPECTION)
    from attnviz.models.checkpoint import Stated, checkpoint_file

    stated = Stated(**given)
    file = checkpoint_file(model, stated)
    from attnviz.lesson.measured.token_text import readable
    from attnviz.models.inspecting import inspect_prompt
    from attnviz.models.own_model import open_model
    from attnviz.models.writing import Dice

    found = inspect_prompt(open_model(model, file, stated), prompt, other, Dice(top_k, top_p, seed))
    target.write(found.to_json().encode())
    if found.tokens[-1] == " ":
        notify(
            "warning: the prompt ends with a space. A word's token includes the space in front of "
            "it, so the model will guess better without that one."
        )
    answer = found.answer
    click.echo(
        f"The likeliest next token is “{readable(answer.token)}”, at {answer.probability:.2f}."
    )
    if found.head and found.has_copying_head:
        click.echo(
            f"Layer {found.head.layer}, head {found.head.head} gives its earlier copy a weight of "
            f"{found.head.weight:.2f}."
        )
    else:
        click.echo("No head looks at an earlier copy of it, so the lesson will show no copying.")
    click.echo(f"Wrote {len(found.tokens)} tokens through {found.model} to {output}.")


def read_sentence(network: "Model", sentence: str) -> "Reading":
    reading = network.read(sentence)
    for word in dict.fromkeys(map(reading.text.words.spelling, reading.text.unknown)):
        notify(f"warning: {reading.model} does not know “{word}”, and reads it as unknown.")
    return reading


COMMANDS = [capture, heads, senses, inspect, import_model]
