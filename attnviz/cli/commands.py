"""The command line. It parses and reports; heavy modules are imported by the command using them."""

import json
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attnviz.builtin import chapters, read_config
from attnviz.cli import models
from attnviz.cli.clip import clip
from attnviz.cli.edit import edit
from attnviz.cli.init import init
from attnviz.cli.options import (
    Commands,
    Source,
    draws,
    notify,
    output_option,
    print_result,
    reporting,
    scene_option,
    takes_lesson,
    workers_option,
)
from attnviz.export.decks.formats import EXPORTERS
from attnviz.film.choices import MOST_VARIANTS, WORKSHEET_FORMATS

if TYPE_CHECKING:
    from attnviz.render import Result

_NOT_SECTIONS = ("title", "seed", "credits", "picture")  # of what a chapter may read


@click.group(
    cls=Commands,
    commands=[*models.COMMANDS, edit],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="attnviz")
def main() -> None:
    """Animated lectures and slides on transformers, from one lesson file.

    LESSON is a path or a built-in name: attention (the default), transformer, gpt, short or seeded.
    """


@main.command()
@takes_lesson
@draws
@click.option("--voice", is_flag=True, help="Speak the narration. Needs the extra “voice”.")
def render(source: Source, voice: bool, **options: Any) -> None:
    """Render the lecture video, with subtitles."""
    from attnviz.render import render_video

    _produce(partial(render_video, voice=voice), source, **options)


@main.command()
@takes_lesson
@draws
@click.option(
    "--format",
    "formats",
    type=click.Choice(list(EXPORTERS), case_sensitive=False),
    multiple=True,
    default=["png"],
    help="Repeatable. [default: png]",
)
@click.option("--still", is_flag=True, help="Pictures only in pptx and html, with no animation.")
@click.option("--bare", is_flag=True, help="Each figure alone: cropped, on a clear background.")
def slides(source: Source, formats: list[str], still: bool, bare: bool, **options: Any) -> None:
    """Make a slide of each beat: as images, a PDF, a deck or Markdown."""
    from attnviz.render import render_slides

    _produce(partial(render_slides, formats=formats, still=still, bare=bare), source, **options)


main.add_command(clip)


def _produce(
    make: Callable[..., "Result"], source: Source, output: Path | None, watch: bool, **options: Any
) -> None:
    from attnviz.cli import watch as watching
    from attnviz.render import Options

    folder, inputs = output or source.default_output, list[Path]()

    def once() -> None:
        started = time.monotonic()
        result = make(source.load(), folder, Options(notify=notify, **options))
        inputs.extend(result.inputs)
        if result.reused:
            notify(f"Reused from the cache: {', '.join(result.reused)}.")
        if options["scenes"]:
            notify("With --scene, the files for the whole lesson are not made again.")
        _report(result.files, folder, started)

    def once_surviving_mistakes() -> list[Path]:
        try:
            reporting(once)()
        except click.ClickException as error:
            error.show()
            inputs.extend(map(Path, getattr(error.__cause__, "inputs", ())))
        notify(f"Watching {source.name}. Ctrl-C stops.")
        return inputs

    if watch:
        watching.watch(source.files, once_surviving_mistakes)
    once()


def _report(files: list[str], folder: Path, started: float) -> None:
    counts = Counter(name.partition("/")[0] for name in files if "/" in name)
    parts = [name for name in files if "/" not in name]
    parts += [f"{name}/ ({_counted(count, 'file')})" for name, count in counts.items()]
    took = time.monotonic() - started
    click.echo(f"Wrote {', '.join(parts) or 'nothing'} to {folder} in {took:.1f} s.")


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


@main.command()
@takes_lesson
@output_option
@click.option(
    "--variants",
    type=click.IntRange(1, MOST_VARIANTS),
    default=1,
    help="How many different sheets.",
)
@click.option(
    "--format",
    "formats",
    type=click.Choice(WORKSHEET_FORMATS, case_sensitive=False),
    multiple=True,
    default=["pdf"],
    help="Repeatable. [default: pdf]",
)
def worksheet(source: Source, output: Path | None, variants: int, formats: list[str]) -> None:
    """Write exercises and their answers: to print, or for Moodle or Canvas."""
    from attnviz.render.worksheet import render_worksheets

    started, folder = time.monotonic(), output or source.default_output
    _report(render_worksheets(source.load(), folder, variants, formats, notify), folder, started)


@main.command()
@takes_lesson
@scene_option
@workers_option
def check(source: Source, **options: Any) -> None:
    """Audit every slide's layout, contrast and numbers."""
    from attnviz.lesson.advice.translation import translation_notices
    from attnviz.render import Options, check_lesson
    from attnviz.render.run import faults_of

    lesson = source.load()
    beats = check_lesson(lesson, Options(notify=notify, **options)).beats
    for notice in translation_notices(lesson, beats):
        notify(notice)
    faults = faults_of(beats)
    found = _counted(len(faults), "fault") if faults else "No faults"
    click.echo("\n".join([*faults, f"{found} in {_counted(len(beats), 'beat')}."]))
    if faults:
        raise SystemExit(1)


@main.command()
@takes_lesson
@workers_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def plan(source: Source, workers: int | None, as_json: bool) -> None:
    """Print each chapter's sentence, and the time of each part, chapter and beat."""
    from attnviz.export.reports.running_order import running_order, running_order_json
    from attnviz.lesson.order.subjects import subjects_of
    from attnviz.render import Options
    from attnviz.render.run import plan_lesson

    lesson = source.load()
    beats = plan_lesson(lesson, Options(workers=workers)).beats
    subjects = [subjects_of(it, lesson) for it in lesson.order]
    print_result(running_order_json(beats) if as_json else running_order(beats, subjects))


@main.command()
@takes_lesson
@click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
def trace(source: Source, as_json: bool) -> None:
    """Print every number of the lesson."""
    from attnviz.export.reports.trace_json import trace_json
    from attnviz.export.reports.trace_tables import trace_tables

    lesson = source.load()
    print_result(
        json.dumps(trace_json(lesson), ensure_ascii=False) if as_json else trace_tables(lesson)
    )


@main.command()
@takes_lesson
def script(source: Source) -> None:
    """Print the wording, ready to edit in a lesson file."""
    import tomli_w

    from attnviz.lesson.brief import wording_of
    from attnviz.script.entries import SECTIONS, section_script

    lesson = source.load()
    wording = {
        it.name: wording_of(it, lesson.borrowed.get(it.name, lesson)) for it in lesson.chapters
    }
    wording |= {section: section_script(section, lesson.script) for section in SECTIONS}
    # As comments, since the file that this is pasted into may have these tables already.
    titles = {it.part: {"title": it.chapter.wording["title"]} for it in lesson.order if it.is_card}
    lines = tomli_w.dumps({"parts": titles}).split("\n") if titles else []
    comments = "".join(f"# {line}\n" if line else "\n" for line in lines)
    print_result(comments + tomli_w.dumps({"script": wording}), newline=False)


@main.command()
def scenes() -> None:
    """List the chapters, and the sections of a lesson file that each reads."""
    entries = {name: read_config(f"script/{name}")["title"] for name in chapters()}
    titles = {name: it if isinstance(it, str) else it["otherwise"] for name, it in entries.items()}
    width = max(map(len, titles.values()))
    for name, chapter in chapters().items():
        read = " ".join(f"[{it}]" for it in chapter.reads if it not in _NOT_SECTIONS)
        click.echo(f"{name:<11}{titles[name]:<{width}}  {read}".rstrip())


main.add_command(init)
