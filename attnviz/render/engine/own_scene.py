"""Running a lecturer's own scene file."""

import runpy
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType

from attnviz.errors import InputError, unknown
from attnviz.stage import LessonScene
from attnviz.store.file_states import FileStates
from attnviz.store.inputs import is_installed, noting_inputs


@contextmanager
def own_scene(
    file: Path, name: str, scratch: Path, inputs: FileStates
) -> Iterator[type[LessonScene]]:
    """Load the scene class of this name from a lecturer's file.

    While the class is in use, imports and relative paths start from the file's folder, and `inputs`
    gains every file that the scene depends on.
    """
    folder = file.parent
    with (
        _failing_with(inputs),
        chdir(folder),
        _fresh_imports(folder, scratch),
        noting_inputs(inputs, folder, scratch),
    ):
        found = runpy.run_path(str(file))
        scenes = {
            key: value
            for key, value in found.items()
            if isinstance(value, type) and LessonScene in value.__mro__[1:]
        }
        if name not in scenes:
            raise InputError(f"{file}: {unknown('LessonScene', name, scenes or ['none here'])}")
        yield scenes[name]


@contextmanager
def _failing_with(inputs: FileStates) -> Iterator[None]:
    """Attach the scene's inputs to any error, so that --watch knows which files to watch."""
    try:
        yield
    except BaseException as error:
        vars(error)["inputs"] = list(inputs)
        raise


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
        sys.path_importer_cache.pop(str(folder), None)
        sys.pycache_prefix = prefix
        for name in [name for name in set(sys.modules) - modules if _is_own(sys.modules[name])]:
            del sys.modules[name]


def _is_own(module: ModuleType) -> bool:
    """Whether a module is the lecturer's.

    A package with no __init__.py is judged by its folders.
    """
    file = getattr(module, "__file__", None)
    places = [file] if file else getattr(module, "__dict__", {}).get("__path__", [])
    return not all(is_installed(Path(place)) for place in places)
