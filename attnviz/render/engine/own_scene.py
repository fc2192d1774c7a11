"""Running a lecturer's own scene file, and noting every file that it reads for the cache."""

import os
import runpy
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from attnviz.errors import InputError, unknown
from attnviz.stage import LessonScene
from attnviz.store.stamps import Stamps, stamps


@contextmanager
def own_scene(file: Path, name: str, scratch: Path, inputs: Stamps) -> Iterator[type[LessonScene]]:
    """While the class is in use, imports and relative paths start from its file's folder."""
    with chdir(file.parent), _fresh_imports(file.parent, scratch), _noting_reads(inputs, scratch):
        found = runpy.run_path(str(file))
        scenes = {
            key: value
            for key, value in found.items()
            if isinstance(value, type) and LessonScene in value.__mro__[1:]
        }
        if name not in scenes:
            raise InputError(f"{file}: {unknown('LessonScene', name, scenes or ['none here'])}")
        yield scenes[name]


def _is_installed(path: Path) -> bool:
    roots = (sys.prefix, sys.base_prefix, Path(__file__).parents[2])
    return any(path.is_relative_to(root) for root in roots)


@contextmanager
def _fresh_imports(folder: Path, scratch: Path) -> Iterator[None]:
    """Modules beside the scene are read from their source each time, and leave no bytecode."""
    modules, prefix = set(sys.modules), sys.pycache_prefix
    sys.path.insert(0, str(folder))
    sys.pycache_prefix = str(scratch)
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.pycache_prefix = prefix
        for name in set(sys.modules) - modules:
            source = getattr(sys.modules[name], "__file__", None)
            if source and not _is_installed(Path(source)):
                del sys.modules[name]


@contextmanager
def _noting_reads(inputs: Stamps, scratch: Path) -> Iterator[None]:
    listening = True

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if listening and event == "open" and isinstance(arguments[0], str | os.PathLike):
            path, writes = Path(arguments[0]).absolute(), arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if not (writes or _is_installed(path) or path.is_relative_to(scratch)):
                inputs.update(stamps([path]) | inputs)

    sys.addaudithook(hook)  # a hook cannot be removed, only silenced
    try:
        yield
    finally:
        listening = False
