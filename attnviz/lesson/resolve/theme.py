"""Resolving [theme]: a built-in theme, with the lecturer's colours and font laid over it."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from pydantic import RootModel

from attnviz.builtin import Chapter, chapters, themes
from attnviz.errors import InputError, reachable
from attnviz.lesson.file.fields import Colour, check_keys, validated
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.schema import LessonFile, ThemeSection
from attnviz.lesson.look.theme import DEFAULT_FONT, Theme
from attnviz.script.entries import builtin_roles


def resolve_theme(
    section: ThemeSection, route: Sequence[Chapter], absent: Collection[str], files: Files
) -> tuple[Theme, dict[str, dict[str, str]]]:
    """The theme, and the colours of each chapter that has roles of its own.

    The roles of chapters that are not played, such as the `absent` ones, may be given too.
    """
    base, given = themes()[section.base], section.model_extra or {}
    roles = [*base, *absent, *(role for chapter in route for role in chapter.roles)]
    roles += [role for name in chapters() for role in builtin_roles(name)]
    known = dict.fromkeys([*ThemeSection.model_fields, *roles])
    check_keys(given, known, "theme", top=LessonFile.model_fields)
    given = validated(RootModel[dict[str, Colour]], given, "theme").root
    folder = None
    if section.font_folder is not None:
        path = absolute(reachable(files.find(section.font_folder), "theme.font_folder"))
        if not path.is_dir():
            raise InputError(f"theme.font_folder: there is no folder {path}.")
        folder = str(path)
    colours = {role: given.get(role, code) for role, code in base.items()}
    theme = Theme(colours, _family(str(section.font), folder), folder)
    shade = "dark" if theme.is_dark else "light"
    return theme, {
        chapter.name: {role: given.get(role, each[shade]) for role, each in chapter.roles.items()}
        for chapter in route
        if chapter.roles
    }


def _family(wanted: str, folder: str | None) -> str:
    """Find the installed font family of this name.

    Typst would quietly use another font, so one that is missing is refused here.
    """
    if wanted == DEFAULT_FONT:
        return wanted
    from attnviz.lesson.look.fonts import fonts  # listing the fonts takes a moment

    families = {family.casefold(): family for family in fonts(folder).families()}
    if found := families.get(wanted.strip().casefold()):
        return found
    nearest = get_close_matches(wanted.casefold(), families, n=3, cutoff=0)
    raise InputError(
        f"theme.font: no font family is called “{wanted}”. The nearest are: "
        f"{', '.join(families[name] for name in nearest)}. "
        "Install it, or name the folder of its files in theme.font_folder."
    )
