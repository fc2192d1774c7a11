"""The commands that run a Hugging Face model."""

import statistics
from pathlib import Path
from typing import Any

import click

from attnviz.cli.options import reporting

follow_option = click.option("--follow", required=True, metavar="WORD", help="Whose query it is.")


@click.command()
@click.argument("model")
@click.argument("sentence")
@click.option("--layer", type=int, required=True, help="Counted from 0.")
@click.option("--head", type=int, required=True, help="Counted from 0.")
@follow_option
@click.option("--expect", metavar="WORD", help="The word that it ought to find.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
@reporting
def capture(model: str, sentence: str, output: Path, **choice: Any) -> None:
    """Save one head of a Hugging Face model, for [pronoun]."""
    from attnviz.models.huggingface import read_sentence

    captured = read_sentence(model, sentence).capture(**choice)
    output.parent.mkdir(parents=True, exist_ok=True)
    with click.open_file(output, "w", encoding="utf-8", atomic=True) as file:
        file.write(captured.to_json())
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
    from attnviz.models.huggingface import read_sentence

    ranking = read_sentence(model, sentence).ranking(follow, to)
    click.echo("rank  layer  head  weight")
    for rank, (layer, head, weight) in enumerate(ranking, 1):
        click.echo(f"{rank:4}  {layer:5}  {head:4}  {weight:6.3f}")
    median = statistics.median(weight for _, _, weight in ranking)
    click.echo(f"The median of all {len(ranking)} heads is {median:.3f}.")


COMMANDS = [capture, heads]
