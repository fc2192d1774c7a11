"""The command that makes one short animation."""

import time
from pathlib import Path

import click

from attnviz.cli.options import Source, force_option, notify, takes_lesson, workers_option
from attnviz.cli.targets import CLIPS, Target
from attnviz.errors import InputError
from attnviz.film.choices import QUALITIES

USUAL_QUALITY = {"gif": "low", "webp": "medium", "mp4": "high"}


@click.command()
@takes_lesson
@click.option("--scene", required=True, metavar="NAME", help="The chapter or part.")
@click.option("--beat", "beats", multiple=True, metavar="NAME", help="Only this beat. Repeatable.")
@click.option("--bare", is_flag=True, help="The figure alone, with no title or caption.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="It ends in .gif, .webp or .mp4.",
)
@click.option(
    "-q",
    "--quality",
    type=click.Choice(list(QUALITIES)),
    help="[default: low for GIF, medium for WebP, high for MP4]",
)
@workers_option
@force_option
def clip(
    source: Source,
    scene: str,
    beats: list[str],
    bare: bool,
    output: Path,
    quality: str | None,
    workers: int | None,
    force: bool,
) -> None:
    """Make a GIF, WebP or MP4 of a chapter or some of its beats."""
    started, form = time.monotonic(), output.suffix[1:].lower()
    if form not in USUAL_QUALITY:
        raise InputError(f"-o: {output} needs to end in .gif, .webp or .mp4.")
    target = Target(output, CLIPS[form])
    from attnviz.render import Options
    from attnviz.render.clip import render_clip

    lesson, quality = source.load(), quality or USUAL_QUALITY[form]
    options = Options(scenes=[scene], quality=quality, workers=workers, force=force, notify=notify)
    target.write(data := render_clip(lesson, beats, form, options, bare=bare))
    click.echo(f"Wrote {output} ({len(data) / 1e6:.1f} MB) in {time.monotonic() - started:.1f} s.")
