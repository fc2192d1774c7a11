"""The commands that run a Hugging Face model."""

import statistics
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attnviz.cli.options import notify, reporting
from attnviz.cli.targets import CAPTURE, SENSES, Target

if TYPE_CHECKING:
    from attnviz.models.huggingface import Model
    from attnviz.models.reading import Reading

follow_option = click.option("--follow", required=True, metavar="WORD", help="Whose query it is.")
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
    network, reading = _read(model, sentence)
    captured = reading.capture(**choice)
    if captured.causal:
        captured = replace(captured, next=network.next_words(reading.text.ids))
    target.write(captured.to_json().encode())
    click.echo(
        f"Wrote layer {captured.layer}, head {captured.head} of {captured.model} to {output}."
    )


@click.command()
@click.argument("model")
@click.argument("sentence")
@follow_option
@click.option("--to", required=True, metavar="WORD", help="The word that is weighed.")
@reporting
def heads(model: str, sentence: str, follow: str, to: str) -> None:
    """Rank a model's heads by the weight one word gives another."""
    _, reading = _read(model, sentence)
    ranking = reading.ranking(follow, to)
    click.echo("rank  layer  head  weight")
    for rank, (layer, head, weight) in enumerate(ranking, 1):
        click.echo(f"{rank:4}  {layer:5}  {head:4}  {weight:6.3f}")
    median = statistics.median(weight for _, _, weight in ranking)
    click.echo(f"The median of all {len(ranking)} heads is {median:.3f}.")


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


def _read(model: str, sentence: str) -> tuple["Model", "Reading"]:
    from attnviz.models.huggingface import Model

    network = Model(model)
    reading = network.read(sentence)
    for word in dict.fromkeys(map(reading.text.words.spelling, reading.text.unknown)):
        notify(f"warning: {model} does not know “{word}”, and reads it as its unknown token.")
    return network, reading


COMMANDS = [capture, heads, senses]
