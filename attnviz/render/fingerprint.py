"""All that can change a picture, beyond what a job itself holds."""

import hashlib
import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import cairo

from attnviz.lesson.fonts import fonts
from attnviz.lesson.theme import Theme
from attnviz.store.stamps import stamps

_DRAWING_LIBRARIES = "attnviz av fontpkg-inter manim numpy pillow pycairo scipy svgelements typst"


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _DRAWING_LIBRARIES.split()}
    return libraries | {"cairo": cairo.cairo_version_string(), "python": sys.version.split()[0]}


def source_files() -> list[Path]:
    roots = (Path(str(files(package))) for package in ("attnviz", "attnviz.scenes"))
    return [path for root in roots for path in sorted(root.rglob("*.py"))]


def fingerprint(theme: Theme) -> object:
    sources = [hashlib.sha256(path.read_bytes()).hexdigest() for path in source_files()]
    font_files = sorted({font.path for font in fonts(theme.font_folder).fonts() if font.path})
    return [versions(), sources, stamps(font_files)]
