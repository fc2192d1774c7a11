"""Resolves a lesson together with its parts.

A part that changes anything is a small lesson, whose base is the lesson that holds it. It is merged
and resolved as any other lesson is, and its chapters then take their numbers and wording from it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from attnviz.builtin import chapters
from attnviz.errors import InputError
from attnviz.lesson.file.origins import Files, Origins
from attnviz.lesson.file.overrides import Overrides
from attnviz.lesson.file.parts import PARTS, changes_of, chapter_entries, read_parts
from attnviz.lesson.model import Lesson, Part
from attnviz.lesson.order.chapters import own_scenes
from attnviz.lesson.resolve import bases
from attnviz.lesson.resolve.bases import Table
from attnviz.lesson.resolve.lesson import resolve_lesson
from attnviz.lesson.resolve.merging import Merged, with_bases
from attnviz.lesson.resolve.section import Resolving
from attnviz.script.entries import SECTIONS, merge_changes
from attnviz.script.wording import Wording

# What a part with a `base` still takes from the lesson that holds it, if that gives the key.
# It takes the script too. The theme, pace, voice and `captions` are read from that lesson alone.
_SHARED = ("language", "decimals", "notation", "say")


def resolve_with_parts(
    merged: Merged, path: Path, seed: int | None, files: Files
) -> tuple[Lesson, dict[str, list[Resolving]]]:
    """The lesson, and how the sections were resolved: its own under "", and each part's.

    `path` is the lesson's file, and `seed` is the one from the command line.
    """
    tables = _placed_parts(merged)
    sources: dict[str, Lesson] = {}
    sections: dict[str, list[Resolving]] = {}
    for name, table in tables.items():
        if "base" in table:
            with _naming(name):
                sources[name], inner = _other_lesson(table, merged, path, seed, files)
            sections[name] = [each for group in inner.values() for each in group]
    part_bases = dict(sources)
    lesson, sections[""] = resolve_lesson(merged, part_bases, files)
    for name, table in tables.items():
        if name not in part_bases and (changes := changes_of(table)):
            origins = Origins([changes], is_builtin=not _is_written(merged, name))
            changed = merged._replace(
                table=bases.merged(merged.table, changes),
                origins=replace(origins, holder=merged.origins),
            )
            with _naming(name):
                sources[name], sections[name] = resolve_lesson(changed, part_bases, files)
    return _with_sources(lesson, sources), sections


def _placed_parts(merged: Merged) -> dict[str, Table]:
    """The tables of the parts that `scenes` names. A slide wins over a part of its name."""
    table, parts = merged.table, read_parts(merged.parts)
    scenes, slides = table.get("scenes"), table.get("slides")
    slides = slides if isinstance(slides, dict) else {}
    for name in parts.keys() & slides.keys():
        if _is_written(merged, name) and merged.origins.is_written("slides", name):
            raise InputError(f"parts: “{name}” is the name of a slide too. Rename one of them.")
    names = [str(it).strip() for it in scenes] if isinstance(scenes, list) else []
    return {name: merged.parts[name] for name in names if name in parts and name not in slides}


def _is_written(merged: Merged, part: str) -> bool:
    return merged.origins.is_written(PARTS, part)


@contextmanager
def _naming(part: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{PARTS}.{part}: {error}") from error


def _other_lesson(
    part: Table, holder: Merged, path: Path, seed: int | None, files: Files
) -> tuple[Lesson, dict[str, list[Resolving]]]:
    """Resolve a part that has a `base`. Its `drop` is left to the lesson that holds it."""
    own = deepcopy({key: it for key, it in part.items() if key not in ("title", "drop")})
    merged = with_bases(own, path, Overrides(seed=seed), files)
    table = merged.table
    table |= {key: holder.table[key] for key in _SHARED if key in holder.table and key not in part}
    for changes in (_shared_script(holder.table, table), part.get("script")):
        if changes and isinstance(table.setdefault("script", {}), dict):
            table["script"] = merge_changes(table["script"], changes)
    try:
        for name, inner in _placed_parts(merged).items():
            if "base" in inner:
                raise InputError(
                    f"its base has a part “{name}” with a `base` of its own, and a part cannot "
                    "hold another. Make that a part of this lesson."
                )
        return resolve_with_parts(merged, path, seed, files)
    except InputError as error:
        raise InputError(merged.origins.blamed(str(error))) from error


def _shared_script(holder: Table, other: Table) -> Table:
    """The holder's wording for whatever the other lesson has, less the holder's own chapters."""

    def own_chapters(table: Table) -> set[str]:
        slides = table.get("slides")
        return {*own_scenes(chapter_entries([table])), *(slides if type(slides) is dict else ())}

    theirs, script = own_chapters(other), holder.get("script")
    shared = {*chapters(), *SECTIONS, *theirs} - own_chapters(holder)
    return (
        {name: it for name, it in script.items() if name in shared} if type(script) is dict else {}
    )


def _with_sources(lesson: Lesson, sources: Mapping[str, Lesson]) -> Lesson:
    listed = [
        it if it.is_card else replace(it, source=it.source or sources.get(it.part))
        for it in lesson.listed
    ]
    played = {it.part for it in lesson.order if not it.is_card}
    parts = {
        it.part: Part(Wording(it.chapter.wording, {}).text("title"), sources.get(it.part))
        for it in listed
        if it.is_card and it.part in played
    }
    return replace(lesson, listed=listed, parts=parts)
