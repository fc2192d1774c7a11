"""The command line. It parses and reports; heavy modules are imported by the command using them."""

import json
import statistics
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attnviz.errors import InputError, RenderError
from attnviz.render.quality import QUALITIES

if TYPE_CHECKING:
    from attnviz.lesson.model import Loaded

Command = Callable[..., None]
Loader = Callable[[], "Loaded"]


class BadInput(click.ClickException):
    exit_code = 2


def reporting(command: Command) -> Command:
    """Turn the failures that we expect into a message and an exit status."""

    @wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            command(*args, **kwargs)
        except InputError as error:
            raise BadInput(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as it should under `| head`
        except (RenderError, OSError) as error:
            raise click.ClickException(str(error)) from error

    return run


def notify(notice: str) -> None:
    click.echo(notice, err=True)


def takes_lesson(command: Command) -> Command:
    """Add LESSON and its overrides. The command gets `source`, and a function that loads it."""

    @click.argument("source", metavar="[LESSON]", default="attention")
    @click.option("--seed", type=int, metavar="N", help="Draws every table that is not given.")
    @click.option("--sentence", metavar="TEXT", help="The walkthrough's sentence.")
    @click.option(
        "--follow", metavar="WORD", help="The walkthrough's followed word, or its position."
    )
    @click.option("--theme", metavar="dark|light", help="The colours.")
    @click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        help="Change any key of the lesson, as in walkthrough.causal=true. Repeatable.",
    )
    @wraps(command)
    def run(source: str, **options: Any) -> None:
        changes = {
            key: options.pop(key) for key in ("seed", "sentence", "follow", "theme", "settings")
        }

        def load_lesson() -> "Loaded":
            from attnviz.lesson.load import load
            from attnviz.lesson.overrides import Overrides

            loaded = load(source, Overrides(**changes))
            for notice in loaded.notices:
                notify(notice)
            return loaded

        reporting(command)(source, load_lesson, **options)

    return run


scene_option = click.option(
    "--scene", "scenes", multiple=True, metavar="NAME", help="Only this chapter. Repeatable."
)
workers_option = click.option(
    "-j",
    "--jobs",
    "workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Worker processes. [default: one a core]",
)


def makes_output(command: Command) -> Command:
    for option in (
        click.option("--force", is_flag=True, help="Draw everything again, ignoring the cache."),
        click.option("--watch", is_flag=True, help="Run again whenever the lesson is saved."),
        workers_option,
        click.option(
            "-q", "--quality", type=click.Choice(list(QUALITIES)), default="high", show_default=True
        ),
        click.option(
            "-o", "--output", type=Path, metavar="DIR", help="[default: renders/<lesson's name>]"
        ),
        scene_option,
    ):
        command = option(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="attnviz")
def main() -> None:
    """An animated lecture and slides on transformer self-attention, from one lesson file.

    LESSON is a path or a built-in name: attention (the default) or seeded.
    """


@main.command()
@takes_lesson
@makes_output
def render(source: str, load: Loader, **options: Any) -> None:
    """Render the lecture video, with subtitles."""
    _produce("video", source, load, **options)


@main.command()
@takes_lesson
@makes_output
@click.option(
    "--format", type=click.Choice(["png"]), multiple=True, expose_value=False, help="[default: png]"
)
def slides(source: str, load: Loader, **options: Any) -> None:
    """Draw a slide for each beat, and a contact sheet."""
    _produce("slides", source, load, **options)


def _produce(
    what: str, source: str, load: Loader, output: Path | None, watch: bool, **options: Any
) -> None:
    from attnviz.export.transcript import clock
    from attnviz.lesson.load import find_lesson
    from attnviz.render import watch as watching

    files = [find_lesson(source)]

    def once() -> None:
        started, loaded = time.monotonic(), load()
        from attnviz.render.pipeline import Options, render_slides, render_video

        files.extend(path for path in loaded.files if path not in files)
        folder = output or Path("renders", loaded.name)
        produce = render_video if what == "video" else render_slides
        result = produce(loaded.lesson, folder, Options(notify=notify, **options))
        if result.reused:
            notify(f"Reused from the cache: {', '.join(result.reused)}.")
        if options["scenes"]:
            notify("With --scene, the files for the whole lesson are left as they were.")
        whole = [name for name in result.files if "/" not in name]
        count = len(result.files) - len(whole)
        parts = f"{count} {'chapter video' if what == 'video' else 'slide'}{'s' * (count != 1)}"
        length = f" ({clock(result.beats[-1].end)} long)" * (what == "video")
        took = time.monotonic() - started
        click.echo(f"Wrote {', '.join([*whole, parts])}{length} to {folder} in {took:.1f} s.")

    def once_surviving_mistakes() -> None:
        try:
            reporting(once)()
        except click.ClickException as error:
            error.show()
        notify(f"Watching {files[0]}. Ctrl-C stops.")

    if watch:
        watching.watch(files, once_surviving_mistakes)
    once()


@main.command()
@takes_lesson
@scene_option
@workers_option
def check(source: str, load: Loader, **options: Any) -> None:
    """Audit every slide's layout, contrast and numbers."""
    lesson = load().lesson
    from attnviz.render.pipeline import Options, check_lesson

    beats = check_lesson(lesson, Options(**options)).beats
    faults = [f"{beat.scene}.{beat.name}: {fault}." for beat in beats for fault in beat.faults]
    count = f"{len(faults) or 'No'} fault{'s' * (len(faults) != 1)}"
    click.echo("\n".join([*faults, f"{count} in {len(beats)} beats."]))
    if faults:
        raise SystemExit(1)


@main.command()
@takes_lesson
@click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
def trace(source: str, load: Loader, as_json: bool) -> None:
    """Print every number of the lesson."""
    from attnviz.export.trace_tables import trace_tables
    from attnviz.lesson.trace import trace_json

    lesson = load().lesson
    click.echo(
        json.dumps(trace_json(lesson), ensure_ascii=False) if as_json else trace_tables(lesson)
    )


@main.command()
@takes_lesson
def script(source: str, load: Loader) -> None:
    """Print the wording, ready to edit in a lesson file."""
    import tomli_w

    from attnviz.lesson.script import COMMON, scene_script

    lesson = load().lesson
    wording = {scene: scene_script(scene, lesson.script) for scene in [COMMON, *lesson.scenes]}
    click.echo(tomli_w.dumps({"script": wording}), nl=False)


@main.command()
def scenes() -> None:
    """List the chapters."""
    from attnviz.lesson.builtin import chapters, read_config

    for name in chapters():
        click.echo(f"{name:<11}{read_config(f'script/{name}')['title']}")


@main.command()
@click.argument("file", type=Path)
@reporting
def init(file: Path) -> None:
    """Write a commented lesson to edit."""
    from attnviz.lesson.builtin import CONFIG

    _write_new(file, (CONFIG / "template.toml").read_text(encoding="utf-8"))
    click.echo(f"Wrote {file}. Edit it, then run: attnviz slides {file}")


def _write_new(file: Path, text: str) -> None:
    if file.exists():
        raise InputError(f"{file} exists already, and is left as it is. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as new:
        new.write(text)


follow_option = click.option("--follow", required=True, metavar="WORD", help="Whose query it is.")


@main.command()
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


@main.command()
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
