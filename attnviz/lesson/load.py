"""From a path or a built-in name to a resolved lesson."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from attnviz.builtin import DEFAULT_LESSON, RELEASED_SECTIONS, chapters, parts_in_play
from attnviz.errors import InputError, reachable
from attnviz.lesson import bases
from attnviz.lesson.bases import Table
from attnviz.lesson.candidates import with_candidates_notable
from attnviz.lesson.file.conventions import conventions_of
from attnviz.lesson.file.fields import check_keys, validated
from attnviz.lesson.file.origins import Files, Origins, absolute, placed
from attnviz.lesson.file.overrides import Overrides, apply_overrides, parsed_settings
from attnviz.lesson.file.schema import LessonFile, OwnTable, check_format
from attnviz.lesson.file.sheets import anchored
from attnviz.lesson.model import Lesson
from attnviz.lesson.notices import drawn_notices, narration_notices, unread_notices
from attnviz.lesson.proofreading import latex_notices, still_in_english
from attnviz.lesson.resolve.doubts import resolve_section
from attnviz.lesson.resolve.order import resolve_order
from attnviz.lesson.resolve.pictures import resolve_pictures
from attnviz.lesson.resolve.recordings import resolve_recordings
from attnviz.lesson.resolve.route import own_scenes, roles_of
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.slides import slide_notices
from attnviz.lesson.resolve.theme import resolve_theme
from attnviz.lesson.sections import sections
from attnviz.script.entries import recaptioned_beats
from attnviz.script.symbols import renamed_script


class Loaded(NamedTuple):
    lesson: Lesson
    notices: list[str]
    table: Table  # as it is written, merged with its bases
    origins: Origins


def load_lesson(source: str | Path = DEFAULT_LESSON, overrides: Overrides | None = None) -> Lesson:
    """The lesson at a path or with a built-in name. Raises InputError if it cannot be used."""
    return load(source, overrides or Overrides())[0]


def load(source: str | Path, overrides: Overrides) -> tuple[Lesson, list[str]]:
    """The lesson, and what its lecturer should know about it."""
    return _load(source, overrides, Files())[:2]


def load_draft(path: Path, text: str, files: Files) -> Loaded:
    """The lesson as it would be if its file held this text."""
    return _load(path, Overrides(), files, text)


def named_files(source: str | Path, overrides: Overrides) -> list[Path]:
    """The lesson file and the files that it names, as far as its first fault."""
    files = Files()
    with suppress(InputError):
        _load(source, overrides, files)
    return files.named or [Path(source)]


def _load(
    source: str | Path, overrides: Overrides, files: Files, text: str | None = None
) -> Loaded:
    try:
        table, origins, left_out = _read(bases.find_lesson(source), overrides, files, text)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    try:
        lesson, resolved, symbols = _resolve(table, origins, left_out, files)
    except InputError as error:
        raise InputError(f"{source}: {origins.blamed(str(error))}") from error
    notices = [notice for section in resolved for notice in section.notices]
    notices += unread_notices(lesson.chapters, _written_sections(origins))
    notices += [*narration_notices(lesson), *slide_notices(table, lesson, origins)]
    notices += latex_notices(table.get("script"), "script")
    for chapter in lesson.chapters:
        notices += latex_notices(chapter.file and chapter.wording, chapter.name)
    if lesson.conventions.language.partition("-")[0] != "en":
        title = ["title"] * (lesson.title == bases.defaults()["title"])
        left = still_in_english(lesson.script, lesson.chapters, lesson.dropped)
        lesson = replace(lesson, in_english=title + left)
    lesson = replace(lesson, script=renamed_script(lesson.script, lesson.chapters, symbols))
    if not any(origins.tables):
        notices.append("the file has no keys, so this is the built-in lesson. Was it saved?")
    drawn = drawn_notices(resolved, lesson.seed, hint=overrides.seed is not None)
    return Loaded(lesson, [*drawn, *(f"{source}: {it}" for it in notices)], table, origins)


def _written_sections(origins: Origins) -> Iterator[str]:
    """The walkthrough's `scale` does not count, since the other sections take it too."""
    for name, schema in sections().items():
        if any(origins.is_written(name, key) for key in schema.model_fields if key != "scale"):
            yield name


def _read(
    path: Path, overrides: Overrides, files: Files, text: str | None
) -> tuple[Table, Origins, Table]:
    """The whole lesson as one table, where its values are from, and the own scenes left out."""
    files.note(path)
    own, is_builtin = bases.read_lesson(path, text), bases.is_builtin(path)
    files.beside = Path() if is_builtin else path.parent
    settings = parsed_settings(overrides)
    top = {key[0]: value for key, value in settings if len(key) == 1}
    base = top.get("base", own.get("base"))
    older = dict(bases.read_bases(base, path, files))
    tables = [placed(own, path.parent) if is_builtin else own, *older.values()]
    origins = Origins(deepcopy(tables), [key for key, _ in settings], is_builtin, list(older))
    played, left_out = _set_apart_own_scenes(tables, top)
    inherited = {key: each for key, each in bases.defaults().items() if not _is_own(key, played)}
    table = _with_subjects(inherited | reduce(bases.merged, reversed(tables)), played)
    apply_overrides(table, overrides)  # which may replace a whole section
    return _with_subjects(table, played), origins, left_out


def _is_own(key: str, scenes: Collection[str]) -> bool:
    """Whether a table is an own scene's. It wins over a section that was added later."""
    return key in scenes and key not in (*LessonFile.model_fields, *RELEASED_SECTIONS)


def _set_apart_own_scenes(tables: list[Table], top: Table) -> tuple[Table, Table]:
    """The entries of the own scenes that are played, and of those that a file has and are not.

    What a file says of one that is left out is dropped. So is what a base says of a built-in
    chapter or section, once an own scene has taken its name.
    """
    lists = [table.get("scenes") for table in (top, *tables)]
    played, *owned = (own_scenes(next(filter(None, lists[at:]), [])) for at in range(len(lists)))
    for age, (table, own) in enumerate(zip(tables, owned, strict=True)):
        taken = (played.keys() - own.keys()) & {*chapters(), *sections()} if age else set()
        for name in taken | (own.keys() - played.keys()):
            if isinstance(table.get("script"), dict):
                table["script"].pop(name, None)
            if _is_own(name, [*own, *played]):
                table.pop(name, None)
    return played, {name: own[name] for own in owned for name in own if name not in played}


def _with_subjects(table: Table, own: Collection[str]) -> Table:
    """A section that gives no text of its own has the built-in one."""
    builtin = bases.defaults()
    for name, schema in sections().items():
        if schema.subject and not _is_own(name, own) and isinstance(table[name], dict):
            table[name].setdefault(schema.subject, builtin[name][schema.subject])
    return table


def _resolve(
    table: Table, origins: Origins, left_out: Table, files: Files
) -> tuple[Lesson, list[Resolving], dict[str, str]]:
    """The lesson, how each of the sections that matter to it was resolved, and its symbols."""
    check_format(table)
    top = {key: table[key] for key in LessonFile.model_fields if key in table}
    keys = dict.fromkeys([*LessonFile.model_fields, *sections()])
    file = validated(LessonFile, top, "", keys)
    order = resolve_order(file, left_out, files)
    route, scenes = order.chapters, list(order.beats)
    own = [name for name in order.own_scenes if _is_own(name, order.own_scenes)]
    check_keys(table, [*keys, *own])
    roles = [*order.roles, *roles_of(left_out.values(), files)]
    theme, colours = resolve_theme(file.theme, route, roles, files)

    in_play = parts_in_play(route)
    parts, resolved = {}, []
    scale = not isinstance(it := table["walkthrough"], dict) or it.get("scale") is not False
    for name, builtin in bases.defaults().items():
        if name in sections():
            resolving = Resolving(name, file.seed, scenes, files, origins, scale=scale)
            given = builtin if name in own else table[name]
            parts[name] = resolve_section(sections()[name], given, resolving, keys)
            if name in in_play or (name not in own and origins.is_written(name)):
                resolved.append(resolving)
    parts["walkthrough"], *parts["contexts"] = (
        with_candidates_notable(passage, parts["pronoun"])
        for passage in (parts["walkthrough"], *parts["contexts"])
    )
    is_file = file.voice.endswith(".onnx")
    voice = absolute(reachable(files.find(file.voice), "voice")) if is_file else file.voice
    lesson = Lesson(
        title=str(file.title),
        author=str(file.author),
        course=str(file.course),
        seed=file.seed,
        theme=theme,
        voice=str(voice),
        pace=file.pace,
        captions=file.captions,
        recaptioned={it.name: recaptioned_beats(it, order.script) for it in route},
        chapters=route,
        beats=order.beats,
        dropped=order.dropped,
        absent=order.absent,
        pictures=resolve_pictures(file, route, files),
        recordings=resolve_recordings(file.script, route, order.dropped, files),
        sections=parts,
        script=order.script,
        colours=colours,
        conventions=conventions_of(file.language, file.decimals, scale=scale),
        settings={
            name: validated(OwnTable, anchored(table[name], files), name).root
            for name in own
            if name in table
        },
    )
    return lesson, resolved, file.notation
