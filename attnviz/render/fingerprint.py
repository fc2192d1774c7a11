"""The parts of cache keys that stand for the installation: its code, libraries and fonts."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import cairo

from attnviz.lesson.look.fonts import fonts
from attnviz.lesson.look.theme import Theme
from attnviz.store.cache import key_of
from attnviz.store.file_states import file_states

_DRAWING_LIBRARIES = (
    "attnviz av fontpkg-inter latex2mathml manim numpy pillow pycairo scipy svgelements typst"
)
_ROOT = Path(str(files("attnviz")))
_IMPORT = re.compile(r"^from (attnviz[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _DRAWING_LIBRARIES.split()}
    return libraries | {"cairo": cairo.cairo_version_string(), "python": sys.version.split()[0]}


def source_files() -> list[Path]:
    """Every Python file of attnviz and of its chapters, in whatever folder."""
    roots = (Path(str(files(package))) for package in ("attnviz", "attnviz.scenes"))
    return [path for root in roots for path in sorted(root.rglob("*.py"))]


def planning_key(theme: Theme) -> str:
    """A key for all that a chapter's plan depends on, besides its brief.

    If it changes, chapters are played again, but only what then looks different is drawn.
    """
    font_files = sorted({font.path for font in fonts(theme.font_folder).fonts() if font.path})
    return key_of(versions(), _digests(source_files()), file_states(font_files))


@cache
def drawing_key(module: str) -> str:
    """A key for the code of a module that draws. If it changes, that module draws all again.

    It follows the module's imports, so code stays in the key wherever it is moved to.
    """
    return key_of(versions(), _digests(imported_by(module)))


def imported_by(module: str) -> list[Path]:
    """The module's file, and those of attnviz that it imports, directly or through others."""
    found, waiting = dict[str, Path | None](), [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], imports = _file_and_imports(name)
            waiting += imports
    return sorted(filter(None, found.values()))


@cache
def _file_and_imports(module: str) -> tuple[Path | None, list[str]]:
    """The source is searched and not run, since some modules would import Manim."""
    stem = _ROOT.joinpath(*module.split(".")[1:])
    file = next(filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None)
    imports = []
    for source, names in _IMPORT.findall(file.read_text("utf-8")) if file else ():
        is_package = _ROOT.joinpath(*source.split(".")[1:]).is_dir()
        imports += [source, *(f"{source}.{it}" for it in re.findall(r"\w+", names) if is_package)]
    return file, imports


def _digests(paths: Iterable[Path]) -> list[str]:
    return [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]
