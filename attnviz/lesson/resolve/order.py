"""The running order: `scenes` and its slides, less what `drop` takes out."""

from collections.abc import Collection
from typing import NamedTuple

from attnviz.builtin import Chapter, chapters
from attnviz.lesson.file.origins import Files
from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.file.script import check_script
from attnviz.lesson.resolve.cuts import resolve_cuts
from attnviz.lesson.resolve.recordings import without_recordings
from attnviz.lesson.resolve.route import resolve_route
from attnviz.lesson.resolve.slides import slide_chapters
from attnviz.script.entries import Script, beats_of
from attnviz.script.outcomes import names_of


class Order(NamedTuple):
    """The first five are as a Lesson has them."""

    chapters: list[Chapter]
    beats: dict[str, list[str]]
    dropped: dict[str, list[str]]
    absent: list[str]
    script: Script
    own_scenes: list[str]  # even those that are dropped, whose tables the file may still have
    roles: list[str]  # likewise


def resolve_order(file: LessonFile, left_out: Collection[str], files: Files) -> Order:
    """A base's own scenes that are `left_out` can still be referred to."""
    slides = slide_chapters(file.slides)
    route = resolve_route(file, slides, files)
    known = chapters() | slides | {chapter.name: chapter for chapter in route}
    beats = {name: beats_of(chapter, file.script) for name, chapter in known.items()}
    # Wording, and a base's `drop`, may name the beats of a chapter whose name the lecturer took.
    builtin = {name: beats_of(chapter, {}) for name, chapter in chapters().items()}
    names = [*names_of(beats), *names_of(builtin), *left_out]
    check_script(script := without_recordings(file.script, known), known, names)

    gone = [name for name in left_out if name not in known]
    taken = [f"{it}.{beat}" for it in builtin for beat in builtin[it] if beat not in beats[it]]
    cuts = [it for it in file.drop if it not in taken and it.partition(".")[0] not in gone]
    played, dropped = resolve_cuts(cuts, route, beats)
    kept = {
        name: [beat for beat in beats[name] if beat not in dropped.get(name, ())]
        for name in (chapter.name for chapter in played)
    }
    return Order(
        played,
        kept,
        dropped,
        absent=sorted({*names} - {*names_of(kept)}),
        script=script,
        own_scenes=[chapter.name for chapter in route if chapter.file],
        roles=[role for chapter in route for role in chapter.roles],
    )
