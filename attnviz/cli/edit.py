"""`attnviz edit`: a local page on one lesson file."""

import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

import click

from attnviz.builtin import CONFIG, DEFAULT_LESSON, builtin_lessons
from attnviz.cli.options import Source, notify, reporting
from attnviz.errors import InputError, reachable

if TYPE_CHECKING:
    from attnviz.editor.exports import Program


@click.command()
@click.argument("source", metavar="[LESSON]", default=DEFAULT_LESSON)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
@click.option("--no-open", is_flag=True, help="Only print the page's address.")
@reporting
def edit(source: str, port: int, no_open: bool) -> None:
    """Change the lesson in a local page that shows its slides."""
    from attnviz.editor.server import listening, serve

    def ready(address: str) -> None:
        click.echo(address)
        notify(f"Editing {lesson}. Ctrl-C stops.")
        if not no_open:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with listening(port) as listener:
        lesson = own_file(source)
        output = Source(str(lesson), {}).default_output
        serve(lesson, output, program(), listener, ready)


def own_file(source: str) -> Path:
    """A built-in lesson is never written to. It is the base of a file in the current folder."""
    path, base = reachable(Path(source)), DEFAULT_LESSON
    is_named = source in builtin_lessons() and not path.is_file()
    if is_named or (path.stem in builtin_lessons() and path.resolve().is_relative_to(CONFIG)):
        path, base = Path(f"my-{path.stem}.toml"), path.stem
    if path.is_file():
        return path
    if path.suffix != ".toml" or path.exists() or path.is_symlink():
        raise InputError(
            f"{path}: there is no such file. A new one needs a name that ends in .toml. "
            f"The built-in lessons are: {', '.join(builtin_lessons())}."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as new:
        new.write(f'format = 1\nbase = "{base}"\n')
    notify(f"Started {path} from the built-in lesson “{base}”.")
    return path


def program() -> "Program":
    """The page exports by running the other commands."""
    from attnviz.cli import main
    from attnviz.editor.exports import Program

    return Program(main.commands, run_command)


def run_command(arguments: list[str]) -> None:
    from attnviz.cli import main

    main(arguments, "attnviz", standalone_mode=False)
