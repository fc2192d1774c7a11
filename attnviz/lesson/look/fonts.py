"""The fonts that text can use: the theme's, then Inter, then any installed one that has a glyph."""

from pathlib import Path

import fontpkg
import typst

from attnviz.lesson.look.theme import DEFAULT_FONT


def default_font_file() -> Path:
    return Path(fontpkg.path(DEFAULT_FONT))


def fonts(folder: str | None) -> typst.Fonts:
    return typst.Fonts(font_paths=[str(default_font_file().parent), *([folder] if folder else [])])
