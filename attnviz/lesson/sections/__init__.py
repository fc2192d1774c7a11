"""The [sections] of a lesson file. Each module here is the one of its name, and imports no Manim.

A module's `SECTION` is its schema, a `LessonSection`. A chapter that `reads` it in
config/chapters.toml gets it with `self.section(name)`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from attnviz.lesson.resolve.section import LessonSection


@cache
def sections() -> dict[str, type[LessonSection]]:
    names = (module.name for module in iter_modules(__path__))
    return {name: import_module(f"{__name__}.{name}").SECTION for name in names}
