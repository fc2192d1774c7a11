"""Running a lecturer's own scene file."""

import runpy
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from attnviz.errors import InputError, unknown
from attnviz.stage import LessonScene
from attnviz.store.inputs import is_installed, noting_inputs
from attnviz.store.stamps import Stamps


@contextmanager
def own_scene(file: Path, name: str, scratch: Path, inputs: Stamps) -> Iterator[type[LessonScene]]:
    """While the class is in use, imports and relative paths start from its file's folder.

    `inputs` gains every file that the scene depends on.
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
def _failing_with(inputs: Stamps) -> Iterator[None]:
    """So that --watch knows which files might be mended."""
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
        for name in set(sys.modules) - modules:
            source = getattr(sys.modules[name], "__file__", None)
            if source and not is_installed(Path(source)):
                del sys.modules[name]
