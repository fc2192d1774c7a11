"""The fonts that text can use: Inter, then whatever is installed, for the scripts Inter lacks."""

from functools import cache
from pathlib import Path

import fontpkg
import typst

FAMILY = "Inter"


def font_file() -> Path:
    return Path(fontpkg.path(FAMILY))


@cache
def fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[str(font_file().parent)])
