"""Recording the files that a lecturer's own scene reads, lists, tests for or imports.

When one of them changes, the scene's cached plan is out of date, and it is played again.
"""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from platformdirs import user_cache_path

from attnviz.store.file_states import FileStates, file_states, listing
from attnviz.store.ledger import OURS

# Not sys.prefix: a virtual environment may be the very folder that holds the lesson.
_LIBRARIES = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1])
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
# These raise no audit event. On Windows, those of os.path do not go through os.stat.
_TESTS = ("os.stat", "os.lstat", "os.access", "os.path.exists", "os.path.isfile", "os.path.isdir")


def is_installed(path: Path) -> bool:
    return bool(_PACKAGE_FOLDERS & {*path.parts}) or any(map(path.is_relative_to, _LIBRARIES))


@contextmanager
def noting_inputs(inputs: FileStates, home: Path, scratch: Path) -> Iterator[None]:
    """Add to `inputs` the state of every file that the block depends on.

    `home` is the folder in which the scene's imports are looked for. The run's own working files,
    which are in and beside `scratch`, are not counted.
    """
    listener = _Listener(inputs, home, ignored=[scratch.parent, user_cache_path("attnviz")])
    with ExitStack() as stack:
        _hooked().append(listener)
        stack.callback(_hooked().remove, listener)
        stack.callback(setattr, listener, "listening", False)
        sys.meta_path.insert(0, listener)
        stack.callback(sys.meta_path.remove, listener)
        for name in _TESTS:
            stack.enter_context(patch(name, listener.overhearing(resolve_name(name))))
        yield


@cache
def _hooked() -> list["_Listener"]:
    """The list of active listeners, which all share one audit hook.

    Python cannot remove an audit hook, and each one slows the process down.
    """
    listeners: list[_Listener] = []

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        for listener in listeners:
            listener.hear(event, arguments)

    sys.addaudithook(hook)
    return listeners


class _Listener:
    def __init__(self, inputs: FileStates, home: Path, ignored: list[Path]) -> None:
        self.listening = True
        self._inputs = inputs
        self._home = home
        self._ignored = ignored
        self._seen: set[Path] = set()

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (path := _path(arguments[0])):
            if arguments[2] & os.O_TRUNC:  # what the scene makes itself is no input
                self._seen.add(path)
            elif not arguments[2] & os.O_WRONLY:
                self._note(path)
        elif event in ("os.listdir", "os.scandir") and (path := _path(arguments[0] or ".")):
            # An import lists whole folders, but depends only on the names that find_spec notes.
            caller = sys._getframe(2).f_globals.get("__name__", "")
            if "importlib" not in caller:
                self._note(listing(path))

    def find_spec(self, name: str, folders: Sequence[str] | None, target: object = None) -> None:
        """Note each place where the module could be, in case it appears there later.

        Python calls this for every import. Returning None lets the import go on as usual.
        """
        for folder in folders or [str(self._home)]:
            module = Path(folder, name.rpartition(".")[2]).absolute()
            self._note(module)
            self._note(module.with_name(f"{module.name}.py"))

    def overhearing(self, test: Callable[..., Any]) -> Callable[..., Any]:
        def overheard(path: Any, *arguments: Any, **options: Any) -> Any:
            if self.listening and (tested := _path(path)):
                self._note(tested)
            return test(path, *arguments, **options)

        return overheard

    def _note(self, path: Path) -> None:
        if path in self._seen:
            return
        self._seen.add(path)  # first, since reading its state is overheard too
        ours = OURS in path.parts or any(map(path.is_relative_to, self._ignored))
        if not (ours or is_installed(path)):
            self._inputs.update(file_states([path]))


def _path(argument: object) -> Path | None:
    """The argument of a file operation as an absolute path, or None for a file descriptor."""
    if isinstance(argument, str | bytes | os.PathLike):
        return Path(os.fsdecode(argument)).absolute()
    return None
