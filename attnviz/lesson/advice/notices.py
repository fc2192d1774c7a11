"""Notices about a lesson that is valid, but may not do what its lecturer expects."""

from collections.abc import Iterable, Iterator, Sequence

from attnviz.builtin import DEFAULT_LESSON, Chapter, chapters, sections_in_play
from attnviz.lesson.file.origins import Origins
from attnviz.lesson.file.parts import PARTS
from attnviz.lesson.look.theme import LEAST_CONTRAST, LEAST_DIMMED_CONTRAST, Theme, contrast
from attnviz.lesson.model import Lesson
from attnviz.lesson.resolve.section import Resolving

MOST_LISTED = 10


def listed(things: Sequence[str]) -> str:
    return ", ".join(things[:MOST_LISTED]) + ", …" * (len(things) > MOST_LISTED)


def random_tables(tables: Iterable[str], seed: int) -> str:
    return (
        f"These tables are not given, so they get random numbers from seed {seed}: "
        f"{'; '.join(tables)}."
    )


def drawn_notices(sections: Sequence[Resolving], seed: int, *, hint: bool) -> Iterator[str]:
    """Say which tables were drawn from the seed. With `hint`, say so even if none was."""
    drawn = [f"{' and '.join(each.drawn)} in [{each.name}]" for each in sections if each.drawn]
    if not (drawn or hint):
        return
    notice = random_tables(drawn, seed) if drawn else f"No table is drawn from seed {seed}."
    if any(section.given for section in sections):
        notice += f" The {'other ' * bool(drawn)}tables come from your file or the built-in lesson."
        if hint and any(it.name == "walkthrough" and it.given for it in sections):
            notice += " For random numbers in every table, use the built-in lesson “seeded”."
    yield notice


def unread_notices(
    route: Sequence[Chapter], given: Iterable[str], of: str = "lesson"
) -> Iterator[str]:
    """Warn of each section that the lesson gives but none of its chapters reads.

    A scene of the lecturer's own may read any section, so with one of those there is no warning.
    """
    if any(chapter.file for chapter in route):
        return
    for name in given:
        readers = [chapter.name for chapter in chapters().values() if name in chapter.reads]
        if readers and name not in sections_in_play(route):
            yield (
                f"warning: no chapter of this {of} reads [{name}]. Choose a `base` or `scenes` "
                f"with one that does: {listed(readers)}."
            )


def narration_notices(lesson: Lesson) -> Iterator[str]:
    """Name the beats whose caption is reworded and whose narration is not, as they may disagree."""
    left = [f"script.{name}.{it}" for name, beats in lesson.recaptioned.items() for it in beats]
    if left:
        yield (
            f"the caption is reworded and the narration is not, in {listed(left)}. "
            "The video shows those captions. The voice, subtitles and notes keep the old words "
            "until you give `narration` too."
        )


def colour_notices(theme: Theme) -> Iterator[str]:
    """Name each colour in which text is hard to read. The audit can name only the text."""
    for role in theme.colours:
        needed = LEAST_DIMMED_CONTRAST if role == "faint" else LEAST_CONTRAST
        found = contrast(theme.colour(role), theme.colour("background"))
        if role not in ("background", "panel", "rule") and found < needed:
            yield (
                f"warning: text in theme.{role} will be hard to read. Its contrast with the "
                f"background is {found:.2f}:1, and should be at least {needed:g}:1. "
                f"Choose a {'lighter' if theme.is_dark else 'darker'} colour."
            )


def order_notices(
    lesson: Lesson, parts: Iterable[str], origins: Origins, *, has_scenes: bool
) -> Iterator[str]:
    """Say so if the file may not play what its lecturer meant it to."""
    placed = {it.part for it in lesson.listed}
    for name in parts:
        if name not in placed and origins.is_written(PARTS, name):
            yield f'{PARTS}.{name} is not played. Put "{name}" in `scenes`, where it should come.'
    needless = [
        name
        for it in lesson.listed
        if it.needless
        for name in (
            [f"{it.chapter.name}.{beat}" for beat in it.needless] if it.beats else [it.chapter.name]
        )
    ]
    if needless:
        yield (
            "where projections = false, what is about queries, keys and values is left out: "
            f"{listed([*dict.fromkeys(needless)])}."
        )
    if not (origins.is_builtin or origins.bases or has_scenes):
        yield (
            f"the file has neither `base` nor `scenes`, so it plays {len(lesson.scenes)} chapters "
            f'of the lecture, and no parts. For the whole lecture, add base = "{DEFAULT_LESSON}" '
            "at the top."
        )
    if not any(origins.tables):
        yield "the file has no keys, so this is the built-in lesson. Was it saved?"
