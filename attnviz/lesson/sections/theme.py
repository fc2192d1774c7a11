"""Resolving [theme]: a built-in theme, with the lecturer's colours and font laid over it."""

from difflib import get_close_matches
from pathlib import Path

from attnviz.builtin import themes
from attnviz.errors import InputError
from attnviz.lesson.file.schema import ThemeSection
from attnviz.lesson.theme import DEFAULT_FONT, Theme


def resolve_theme(section: ThemeSection, beside: Path) -> Theme:
    base = themes()[section.base]
    colours = {role: getattr(section, role) or code for role, code in base.items()}
    folder = None
    if section.font_folder is not None:
        folder = str((beside / section.font_folder).resolve())
        if not Path(folder).is_dir():
            raise InputError(f"theme.font_folder: there is no folder {folder}.")
    return Theme(colours, _family(section.font, folder), folder)


def _family(wanted: str, folder: str | None) -> str:
    """Typst would quietly use another font, so one that is missing is refused here."""
    if wanted == DEFAULT_FONT:
        return wanted
    from attnviz.lesson.fonts import fonts  # listing the fonts takes a moment

    families = {family.casefold(): family for family in fonts(folder).families()}
    if found := families.get(wanted.strip().casefold()):
        return found
    nearest = get_close_matches(wanted.casefold(), families, n=3, cutoff=0)
    raise InputError(
        f"theme.font: no font family is called “{wanted}”. The nearest are: "
        f"{', '.join(families[name] for name in nearest)}. "
        "Install it, or name the folder of its files in theme.font_folder."
    )
