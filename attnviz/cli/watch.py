"""Running again whenever something that a lesson is made from is saved."""

import os
import sys
import time
from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path
from typing import NoReturn

import click
import watchfiles

from attnviz.lesson.look.fonts import fonts
from attnviz.store.file_states import FileStates, file_states, listing, with_contents

Files = Callable[[], Iterable[Path]]

QUIET_MILLISECONDS = 150  # for an editor to finish writing
RECHECK_MILLISECONDS = 1000  # for a save that came before the watcher was listening


def watch(named: Files, run: Files) -> NoReturn:
    """`run` returns any further files that it read. A save while it is running is not missed."""
    _until_attnviz_changes(named, run)
    click.get_current_context().close()  # and with it the workers
    # Modules that are imported already would not follow their files, so the command starts anew.
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _until_attnviz_changes(named: Files, run: Files) -> None:
    program = file_states(_program())
    inputs: set[Path] = set()
    while file_states(program) == program:
        seen = file_states([*inputs, *with_contents(named()), *_fonts()])
        started = time.time_ns()
        inputs = set(run())
        learnt = file_states(path for path in inputs if str(path) not in seen)
        if not any(state and state[1] > started for state in learnt.values()):
            _wait_for_change(program | seen | learnt)


def _program() -> list[Path]:
    """attnviz's own code, scenes, wording and templates."""
    roots = (Path(str(files(name))) for name in ("attnviz", "attnviz.scenes", "attnviz.config"))
    found = (path for root in roots for path in root.rglob("*"))
    return [path for path in found if "__pycache__" not in path.parts]


def _fonts() -> set[Path]:
    installed = {Path(font.path) for font in fonts(None).fonts() if font.path}
    return installed | {listing(path.parent) for path in installed}


def _wait_for_change(seen: FileStates) -> None:
    """The watcher only wakes us. The stamps tell a save from anything else in these folders."""
    places = {place for path in seen for place in (Path(path).absolute(), os.path.realpath(path))}
    folders = {next(filter(os.path.isdir, Path(place).parents), Path(place)) for place in places}
    for _ in watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=QUIET_MILLISECONDS,
        rust_timeout=RECHECK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if file_states(seen) != seen:
            return
