"""Runs the commands that write files for the page, and lists their options for its dialog."""

import asyncio
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any, NamedTuple

import click

from attnviz.editor.pool import Worker
from attnviz.errors import Failure, InputError, unknown
from attnviz.store.file_states import FileStates, file_states
from attnviz.store.output import OURS

_NOT_OFFERED = ("watch", "force", "workers")
_BAR = re.compile(r"\r(?:([^\r\n:]*): +(\d+)%)?[^\r\n]*")  # each drawing of a tqdm bar
LOOK_EVERY = 0.3  # seconds


class Program(NamedTuple):
    commands: Mapping[str, click.Command]
    run: Callable[[list[str]], None]  # a module's function, so that a worker can be sent it


class Exports:
    def __init__(
        self, program: Program, lesson: Path, folder: Path, log: Path, changed: Callable[[], None]
    ) -> None:
        self.folder = folder
        self.report: dict[str, Any] = {"state": "idle"}
        self._program, self._lesson, self._log, self._changed = program, lesson, log, changed
        self._commands = {
            name: {str(param.name): param for param in command.params}
            for name, command in program.commands.items()
            if {"source", "output"} <= {param.name for param in command.params}
        }
        self._task: asyncio.Task[None] | None = None
        self._written: set[str] = set()

    def offered(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "help": self._program.commands[name].get_short_help_str(100)}
            | {"options": [*_options(params)], "scopes": _scopes(params)}
            for name, params in self._commands.items()
        ]

    def file(self, name: str) -> Path | None:
        return self.folder / name if name in self._written else None

    def start(self, command: str, chosen: Mapping[str, Any], chapter: str, beat: str) -> None:
        if self._task and not self._task.done():
            raise InputError("An export is running. Cancel it first.")
        if command not in self._commands:
            raise InputError(unknown("command", command, self._commands))
        params, output = self._commands[command], self.folder
        options = {option["name"]: option for option in _options(params)}
        arguments = [f"--scene={chapter}"] * bool(chapter) + [f"--beat={beat}"] * bool(beat)
        if "output" in options:  # it writes one file, whose ending says of what kind
            (ending,) = _checked(options["output"], str(chosen.get("output")))
            output = _unused(self.folder / "clips" / f"{chapter}-{beat}".rstrip("-"), ending)
        for name, value in chosen.items():
            if name not in options:
                raise InputError(unknown("option", name, options))
            flag = max(params[name].opts, key=len)
            if options[name]["kind"] == "flag":
                arguments += [flag] * bool(value)
            elif name != "output" and value is not None:
                arguments += [f"{flag}={each}" for each in _checked(options[name], value)]
        arguments = [command, *arguments, f"--output={output}", "--", str(self._lesson)]
        self._update("running", step="Starting")
        self._task = asyncio.create_task(self._export(arguments))

    def cancel(self) -> None:
        if self._task and self._task.cancel():
            self._update("cancelled", said="Cancelled. The files are as they were.")

    async def _export(self, arguments: list[str]) -> None:
        self._log.write_bytes(b"")
        before, worker = self._file_states(), Worker()
        work = asyncio.create_task(
            worker.run(partial(_logged, self._program.run, arguments, self._log))
        )
        try:
            while not (await asyncio.wait([work], timeout=LOOK_EVERY))[0]:
                step, percent = (
                    ("Working", "") if not (bars := _BAR.findall(self._said())) else bars[-1]
                )
                self._update("running", step=step or "Working", percent=percent)
            work.result()
            files = [
                name for name, state in self._file_states().items() if before.get(name) != state
            ]
            self._written |= {*files}
            self._update(
                "done", said=_BAR.sub(_after_bar, self._said()).strip(), files=sorted(files)
            )
        except Failure as error:
            self._update("failed", said=str(error))
        except Exception as error:  # a bug. The page would otherwise wait for ever
            self._update("failed", said=f"{type(error).__name__}: {error}")
            raise
        finally:
            work.cancel()
            worker.stop()

    def _said(self) -> str:
        return self._log.read_bytes().decode(errors="replace")

    def _file_states(self) -> FileStates:
        files = (
            path for path in self.folder.rglob("*") if path.is_file() and not path.is_symlink()
        )
        found = file_states(path for path in files if OURS not in path.parts)
        return {Path(path).relative_to(self.folder).as_posix(): it for path, it in found.items()}

    def _update(self, state: str, **more: Any) -> None:
        if (report := {"state": state} | more) != self.report:
            self.report = report
            self._changed()


def _options(params: Mapping[str, click.Parameter]) -> Iterator[dict[str, Any]]:
    """The options that the dialog offers. None takes free text, so it cannot name a file."""
    for name, param in params.items():
        if not isinstance(param, click.Option) or name in _NOT_OFFERED:
            continue
        about = {"name": name, "label": max(param.opts, key=len).lstrip("-"), "help": param.help}
        default = param.to_info_dict()["default"]
        if param.is_flag:
            yield about | {"kind": "flag", "value": False}
        elif isinstance(param.type, click.Choice):
            kind = "several" if param.multiple else "one"
            choices = [None] * (default is None) + [*param.type.choices]  # None leaves it out
            yield about | {"kind": kind, "value": default, "choices": choices}
        elif isinstance(param.type, click.IntRange):
            yield about | {"kind": "count", "value": default, "most": param.type.max}
        elif name == "output" and (endings := re.findall(r" \.(\w+)", param.help or "")):
            yield about | {
                "label": "format",
                "kind": "one",
                "value": endings[0],
                "choices": endings,
            }


def _scopes(params: Mapping[str, click.Parameter]) -> list[str]:
    flags = {flag: param for param in params.values() for flag in param.opts}
    scopes = [] if "--scene" in flags and flags["--scene"].required else ["lesson"]
    return scopes + ["beat"] * ("--beat" in flags) + ["chapter"] * ("--scene" in flags)


def _checked(option: Mapping[str, Any], value: Any) -> list[str]:
    values = [str(each) for each in (value if isinstance(value, list) else [value])]
    for each in values if "choices" in option else ():
        if each not in option["choices"]:
            raise InputError(unknown(option["label"], each, [*filter(None, option["choices"])]))
    return values


def _unused(stem: Path, ending: str) -> Path:
    numbered = (f"{stem}{f'-{n}' * (n > 1)}.{ending}" for n in range(1, 10**6))
    return Path(next(name for name in numbered if not os.path.lexists(name)))


def _after_bar(found: re.Match[str]) -> str:
    """Remove a progress bar from the log, and keep any message that follows it on its line."""
    return "" if found[2] else found[0].strip()


class _Screen(TextIOWrapper):
    """A log file that passes for a terminal, since progress bars are drawn only on one."""

    def isatty(self) -> bool:
        return True


def _logged(run: Callable[[list[str]], None], arguments: list[str], log: Path) -> None:
    with _Screen(log.open("ab", 0), "utf-8", newline="", write_through=True) as screen:
        try:
            with redirect_stdout(screen), redirect_stderr(screen):
                run(arguments)
        except click.ClickException as error:
            raise Failure(error.format_message()) from None
