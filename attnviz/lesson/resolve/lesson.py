"""Turns a merged table into a Lesson: its running order, theme, sections and wording."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from attnviz.builtin import Chapter, sections_in_play
from attnviz.errors import reachable
from attnviz.lesson.advice.proofreading import still_in_english
from attnviz.lesson.file.conventions import conventions_of
from attnviz.lesson.file.fields import check_keys, validated
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.parts import PARTS, read_parts
from attnviz.lesson.file.schema import LessonFile, OwnTable, check_format
from attnviz.lesson.file.sheets import anchored
from attnviz.lesson.measured.candidates import with_candidates_notable
from attnviz.lesson.model import Lesson
from attnviz.lesson.order.chapters import roles_of
from attnviz.lesson.order.pictures import resolve_pictures
from attnviz.lesson.order.recordings import resolve_recordings
from attnviz.lesson.order.running_order import resolve_order
from attnviz.lesson.resolve import bases
from attnviz.lesson.resolve.ambiguous_tables import resolve_section
from attnviz.lesson.resolve.merging import Merged, is_own_table
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.theme import resolve_theme
from attnviz.lesson.sections import sections
from attnviz.script.entries import AUDIO, COMMON, Script, builtin_script, is_beat, recaptioned_beats
from attnviz.script.retellings import unprojected_script, unprojected_symbols
from attnviz.script.symbols import renamed_script
from attnviz.script.units import script_in_units

_RESOLVED_LAST = ("example", "pronoun", "heads")  # these may read [purpose], and then [pronoun]


class Resolved(NamedTuple):
    lesson: Lesson
    sections: list[Resolving]  # how each section that matters to it was resolved


def resolve_lesson(merged: Merged, part_bases: Mapping[str, Lesson], files: Files) -> Resolved:
    """Validate a merged table, and fill in everything that it leaves out.

    `part_bases` has the lesson of each part that has a `base`.

    What the other parts change is not applied here: each is resolved as a lesson in its turn.
    """
    table, origins, left_out = merged
    check_format(table)
    top = {key: table[key] for key in LessonFile.model_fields if key in table}
    keys = dict.fromkeys([*LessonFile.model_fields, *sections(), PARTS])
    file = validated(LessonFile, top, "", keys)
    parts = read_parts(merged.parts)
    order = resolve_order(file, parts, part_bases, left_out, files, table["walkthrough"])
    route, scenes = [it for it in order.chapters if it in order.named], list(order.beats)
    own_scenes = [chapter.name for chapter in order.named if chapter.file]
    own = [name for name in own_scenes if is_own_table(name, own_scenes)]
    check_keys(table, [*keys, *own])
    roles = [role for it in order.named for role in it.roles] + roles_of(left_out.values(), files)
    theme, colours = resolve_theme(file.theme, order.chapters, roles, files)

    in_play = sections_in_play(route)
    numbers, resolved = dict[str, Any](), []
    defaults = bases.defaults()
    if isinstance(it := table["walkthrough"], dict) and it.get("like") == "purpose":
        table = bases.with_walkthrough_over(
            table, (defaults if "purpose" in own else table)["purpose"]
        )
        origins = replace(origins, likes={"walkthrough": "purpose"})
    scale = not isinstance(it := table["walkthrough"], dict) or it.get("scale") is not False
    for name in sorted(defaults, key=lambda name: name in _RESOLVED_LAST):
        if name in sections():
            resolving = Resolving(name, file.seed, scenes, files, origins, scale, earlier=numbers)
            given = defaults[name] if name in own else table[name]
            numbers[name] = resolve_section(sections()[name], given, resolving, keys)
            if name in in_play or (name not in own and origins.is_written(name)):
                resolved.append(resolving)
    numbers["walkthrough"], numbers["purpose"], *numbers["contexts"] = (
        with_candidates_notable(passage, numbers["pronoun"])
        for passage in (numbers["walkthrough"], numbers["purpose"], *numbers["contexts"])
    )
    is_file = file.voice.endswith(".onnx")
    voice = absolute(reachable(files.find(file.voice), "voice")) if is_file else file.voice
    says_captions = _saying_captions(route, order.script) if file.say == "captions" else {}
    lesson = Lesson(
        title=str(file.title),
        author=str(file.author),
        course=str(file.course),
        seed=file.seed,
        theme=theme,
        voice=str(voice),
        pronunciation={word: str(said) for word, said in file.pronunciation.items()},
        pace=file.pace,
        listed=order.listed,
        chapters=order.chapters,
        beats=order.beats,
        dropped=order.dropped,
        absent=order.absent,
        pictures=resolve_pictures(file, route, files),
        recordings=resolve_recordings(file.script, route, order.dropped, files),
        sections=numbers,
        script=order.script,
        colours=colours,
        conventions=conventions_of(file.language, file.decimals, scale=scale),
        settings={
            name: validated(OwnTable, anchored(table[name], files), name).root
            for name in own
            if name in table
        },
        captions=file.captions,
        recaptioned={
            it.name: [
                beat
                for beat in recaptioned_beats(it, order.script)
                if beat not in says_captions.get(it.name, ())
            ]
            for it in route
        },
        says_captions=says_captions,
        unreworded=_unreworded(route, file.script),
        borrowed={
            it.chapter.name: it.source
            for it in reversed(order.listed)
            if it.source and not it.is_dropped and it.chapter not in order.named
        },
    )
    if lesson.conventions.language.partition("-")[0] != "en":
        lesson = replace(lesson, in_english=_in_english(lesson, route, merged))
    script, symbols = lesson.script, file.notation
    if not lesson.walkthrough.projections:
        script, symbols = unprojected_script(script, route), unprojected_symbols(symbols)
    if (imported := numbers["block"].imported) and imported.unit != "word":
        readers = [it.name for it in route if "block" in it.reads and not it.is_own]
        script = script_in_units(script, [COMMON, *readers], imported.unit)
    return Resolved(replace(lesson, script=renamed_script(script, route, symbols)), resolved)


def _unreworded(route: Iterable[Chapter], changes: Script) -> dict[str, list[str]]:
    return {
        name: [
            beat
            for beat, entry in builtin_script(name).items()
            if is_beat(entry)
            and {"caption", "narration", AUDIO}.isdisjoint(changes.get(name, {}).get(beat, ()))
        ]
        for name in (chapter.name for chapter in route if not chapter.is_own)
    }


def _saying_captions(route: Iterable[Chapter], changes: Script) -> dict[str, list[str]]:
    """The built-in beats that have a caption to say, and no narration of the lecturer's own."""
    return {
        name: [
            beat
            for beat, entry in builtin_script(name).items()
            if is_beat(entry)
            and "narration" not in (given := changes.get(name, {}).get(beat, {}))
            and given.get("caption", entry["caption"])
        ]
        for name in (chapter.name for chapter in route if not chapter.is_own)
    }


def _in_english(lesson: Lesson, route: Iterable[Chapter], merged: Merged) -> list[str]:
    """The keys whose text is still the built-in one, in a lesson in another language."""
    titles = ["title"] * (lesson.title == bases.defaults()["title"])
    titles += [
        f"{PARTS}.{it.part}.title"
        for it in lesson.order
        if it.is_card and not merged.origins.is_given(PARTS, it.part, "title")
        if "title" in merged.parts[it.part]
    ]
    unsaid = tuple(
        f"script.{name}.{beat}.narration"
        for name, beats in lesson.says_captions.items()
        for beat in beats
    )
    left = still_in_english(lesson.script, route, lesson.dropped)
    return titles + [key for key in left if not key.startswith(unsaid)]
