"""What the commands share: LESSON with its overrides, the common options, and exit statuses."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attnviz.errors import InputError, RenderError
from attnviz.film.choices import QUALITIES
from attnviz.store.files import naming_failures

if TYPE_CHECKING:
    from attnviz.lesson import Lesson

Command = Callable[..., None]


class Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Files and pipes get UTF-8, as JSON and TOML need. A console shows what it can."""
        if isinstance(stream := sys.stdout, TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
        return super().main(*args, **kwargs)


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
        except RenderError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise click.ClickException(message) from error

    return run


def print_result(text: str, *, newline: bool = True) -> None:
    """Print a long result, which is often sent to a file and so may fill the disk."""
    with naming_failures("standard output"):
        click.echo(text, nl=newline)


def notify(notice: str) -> None:
    click.echo(notice, err=True)


@dataclass(frozen=True)
class Source:
    """A lesson as the command line gives it. Under --watch it is loaded many times."""

    name: str
    changes: dict[str, Any]

    def load(self) -> "Lesson":
        from attnviz.lesson.file.overrides import Overrides
        from attnviz.lesson.load import load

        lesson, notices = load(self.name, Overrides(**self.changes))
        for notice in notices:
            notify(notice)
        return lesson

    def files(self) -> list[Path]:
        from attnviz.lesson.file.overrides import Overrides
        from attnviz.lesson.load import named_files

        return named_files(self.name, Overrides(**self.changes))

    @property
    def default_output(self) -> Path:
        return Path("renders", Path(self.name).stem)


def takes_lesson(command: Command) -> Command:
    """Add LESSON and its overrides. The command gets them as a Source."""

    @click.argument("source", metavar="[LESSON]", default="attention")
    @click.option("--seed", type=int, metavar="N", help="Draws every table that is not given.")
    @click.option(
        "--sentence", metavar="TEXT", help="The walkthrough's sentence, or else the block's."
    )
    @click.option("--follow", metavar="WORD", help="Its followed word, or that word's position.")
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

        reporting(command)(Source(source, changes), **options)

    return run


scene_option = click.option(
    "--scene",
    "scenes",
    multiple=True,
    metavar="NAME",
    help="Only this chapter or part. Repeatable.",
)


def _start_workers(context: click.Context, _: click.Parameter, count: int | None) -> int | None:
    from attnviz.workers import collect_garbage_seldom, keeping_warm

    collect_garbage_seldom()
    context.with_resource(keeping_warm(count))
    return count


workers_option = click.option(
    "-j",
    "--jobs",
    "workers",
    type=click.IntRange(min=1),
    metavar="N",
    callback=_start_workers,
    help="Worker processes. [default: one a core]",
)
force_option = click.option(
    "--force", is_flag=True, help="Draw everything again, ignoring the cache."
)
output_option = click.option(
    "-o", "--output", type=Path, metavar="DIR", help="[default: renders/<lesson's name>]"
)


def draws(command: Command) -> Command:
    """Add the options of the commands that draw."""
    for option in (
        force_option,
        click.option(
            "--watch",
            is_flag=True,
            help="Run again whenever the lesson or a file it uses is saved.",
        ),
        workers_option,
        click.option(
            "-q", "--quality", type=click.Choice(list(QUALITIES)), default="high", show_default=True
        ),
        output_option,
        scene_option,
    ):
        command = option(command)
    return command
