"""All that can change a chapter's plan or a drawing's pixels, beyond what they hold themselves."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import cairo

from attnviz.lesson.fonts import fonts
from attnviz.lesson.theme import Theme
from attnviz.store.cache import key_of
from attnviz.store.stamps import stamps

_DRAWING_LIBRARIES = (
    "attnviz av fontpkg-inter latex2mathml manim numpy pillow pycairo scipy svgelements typst"
)
_PAINTING = (
    "film/*.py",
    "export/h264.py",
    "render/encoder.py",
    "render/orders.py",
    "render/engine/vector.py",
)
_CUTTING = ("export/animation.py", "export/poster.py", "render/cuts.py", "render/projector.py")


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _DRAWING_LIBRARIES.split()}
    return libraries | {"cairo": cairo.cairo_version_string(), "python": sys.version.split()[0]}


def source_files() -> list[Path]:
    roots = (Path(str(files(package))) for package in ("attnviz", "attnviz.scenes"))
    return [path for root in roots for path in sorted(root.rglob("*.py"))]


def planner(theme: Theme) -> str:
    """If this changes, chapters are played again, but only what then looks different is drawn."""
    font_files = sorted({font.path for font in fonts(theme.font_folder).fonts() if font.path})
    return key_of(versions(), _digests(source_files()), stamps(font_files))


@cache
def painter() -> str:
    """If this changes, everything is drawn again."""
    root = Path(str(files("attnviz")))
    return key_of(
        versions(), _digests(p for pattern in _PAINTING for p in sorted(root.glob(pattern)))
    )


@cache
def cutter() -> str:
    """If this changes, clips and posters are made again."""
    return key_of(painter(), _digests(Path(str(files("attnviz"))) / name for name in _CUTTING))


def _digests(paths: Iterable[Path]) -> list[str]:
    return [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]
