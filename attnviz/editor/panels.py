"""What a beat depends on, in groups of fields: its numbers, its words, and the whole lesson."""

from collections.abc import Iterator
from typing import Any

from attnviz.builtin import TITLE_SLIDE, Chapter, builtin_lessons, themes
from attnviz.editor.fields import Form, Shown
from attnviz.editor.keys import Key, dotted, get
from attnviz.lesson.file.parts import PARTS
from attnviz.lesson.file.schema import LessonFile, SlideSection
from attnviz.lesson.file.script import placeholders_for
from attnviz.lesson.model import Appearance
from attnviz.lesson.resolve.imported import BESIDE_A_MODEL
from attnviz.lesson.sections import sections
from attnviz.render.job import Said
from attnviz.script import entries
from attnviz.script.outcomes import OTHERWISE, RELATIONS, UNSCALED
from attnviz.script.symbols import SYMBOLS

Group = dict[str, Any]
_AT_THE_TOP = {"title": ["title"], "credits": ["author", "course"]}  # for what a chapter `reads`
_SHOWN_ELSEWHERE = (
    "format",
    "base",
    "seed",
    "theme",
    "notation",
    "scenes",
    "drop",
    "slides",
    "script",
)
_SPOKEN = ("caption", "narration")
_FIRST = ("sentence", "sentences", "source", "follow")  # keys of a section; the rest are settings


def of_beat(form: Form, row: Appearance, beat: str, said: Said) -> dict[str, list[Group]]:
    """The tabs of numbers and of words. What a part changes comes first, since it wins."""
    changed = _changed_by(form, row.part) if row.part else []
    if row.is_card:
        title = form.field((PARTS, row.part, "title"), "text", row.chapter.wording["title"])
        return {"numbers": changed, "words": [_group("", [title])]}
    if not row.entries:  # it is another lesson's, whose numbers and slides are edited there
        spoken = [] if row.chapter.is_own else words(form, row.chapter, beat, said)
        return {"numbers": changed, "words": spoken}
    return {
        "numbers": [*changed, *numbers(form, row.chapter)],
        "words": words(form, row.chapter, beat, said),
    }


def _changed_by(form: Form, part: str) -> list[Group]:
    """A field for each value that a part gives, other than its title, order and wording."""
    keys: list[Key] = []
    for name, value in get(form.loaded.table, (PARTS, part)).items():
        if name not in ("title", "scenes", "drop", "script"):
            keys += [(name, inner) for inner in value] if isinstance(value, dict) else [(name,)]
    fields = [form.typed((PARTS, part, *key)) | {"label": dotted(key)} for key in keys]
    return [_group(f"[{PARTS}.{part}]", fields)] if fields else []


def numbers(form: Form, chapter: Chapter) -> list[Group]:
    """The fields of the sections that a chapter reads.

    A lecturer's own scene or slide may use few of those that it is given, so its groups start shut.
    """
    name, groups = chapter.name, []
    top = [key for part in chapter.reads for key in _AT_THE_TOP.get(part, ())]
    top += ["logo"] * (name == TITLE_SLIDE and not chapter.is_own)
    if fields := [it for key in top for it in form.of(LessonFile.model_fields[key], (key,))]:
        groups.append(_group("", fields))
    if own := form.loaded.lesson.settings.get(name):
        groups.append(_group(f"[{name}]", [form.typed((name, key)) for key in own]))
    read = [part for part in chapter.reads if part in sections() and not (own and part == name)]
    for part in sorted(read, key=lambda part: part != "walkthrough"):
        fields = _arranged([*form.fields(sections()[part], (part,))])
        if part == "block" and form.loaded.lesson.sections[part].imported:
            fields = [it for it in fields if it["label"] in BESIDE_A_MODEL]
        if part == "pronoun":
            fields.insert(0, _captured_sentence(form))
        if part == "gpt":
            fields.insert(0, _inspected_prompt(form))
        groups.append(_group(f"[{part}]", fields, is_open=not chapter.is_own))
    tables = [it for group in groups for it in group["fields"] if it["kind"] == "grid"]
    draws = "seed" in chapter.reads or "training" in chapter.reads
    if tables or draws:
        is_idle = not (draws or any(any(it["drawn"]) for it in tables))
        seed = form.typed(("seed",)) | {"kind": "seed", "idle": is_idle}
        groups.insert(0, _group("seed", [seed], named=False))
    return groups


def words(form: Form, chapter: Chapter, beat: str, said: Said) -> list[Group]:
    if chapter.is_own and not chapter.file:
        return [_group("", [*form.fields(SlideSection, ("slides", chapter.name))])]
    script = entries.chapter_script(chapter, form.loaded.table.get("script", {}))
    default = entries.narrated(entries.default_script(chapter))
    key: Key = ("script", chapter.name, beat)
    outcomes = [
        UNSCALED,
        *(f"{it}_{name}" for it in RELATIONS for name in form.loaded.lesson.scenes),
    ]

    def wording(name: str) -> Shown:
        is_checked = name in default.get(beat, ())
        names = placeholders_for(name, default[beat], default) if is_checked else said.values
        offered = {it: said.values.get(it, "") for it in sorted(names)}
        shown = _wording(form, (*key, name), script[beat][name], said.outcomes.get(name))
        return shown | {"placeholders": offered, "further": outcomes}

    texts = [name for name, entry in script[beat].items() if _is_text(name, entry)]
    more = [wording(name) for name in texts if name not in _SPOKEN]
    more += _cues(form, key, script[beat], default.get(beat, {}))
    more.append(
        form.field((*key, entries.AUDIO), "text", form.written((*key, entries.AUDIO)) or "")
    )
    is_skipped = script[beat].get("skip", False)
    more.append(form.field((*key, "skip"), "flag", is_skipped, label="skip in slides"))
    labels = [
        _wording(form, (*key[:-1], name), entry, None)
        for name, entry in script.items()
        if _is_text(name, entry)
    ]
    return [
        _group("", [*map(wording, _SPOKEN)]),
        _group("More of this beat", more, is_open=False),
        _group("The chapter's title and labels", labels, is_open=False),
    ]


def whole_lesson(form: Form) -> list[Group]:
    theme, base = form.loaded.lesson.theme, form.loaded.origins.tables[0].get("base")
    is_table = isinstance(form.loaded.table.get("theme"), dict)
    key: Key = ("theme", "base") if is_table else ("theme",)
    looks = form.field(
        key, "choice", form.written(key) or "dark", choices=[*themes()], label="theme"
    )
    bases = [*dict.fromkeys(filter(None, [*builtin_lessons(), base]))]
    top = [name for name in LessonFile.model_fields if name not in _SHOWN_ELSEWHERE]
    fields = [it for name in top for it in form.of(LessonFile.model_fields[name], (name,))]
    colours = [form.field(("theme", role), "colour", code) for role, code in theme.colours.items()]
    return [
        _group("", [looks, *fields, form.field(("base",), "choice", base, choices=bases)]),
        _group("[theme]", [form.field(("theme", "font"), "text", theme.font), *colours], False),
        _group("[notation]", [*_symbols(form)], False),
    ]


def _cues(form: Form, key: Key, beat: dict[str, Any], default: dict[str, Any]) -> Iterator[Shown]:
    """A field for each cue. Rewording a narration leaves its cues empty, to be given anew."""
    given, usual = entries.cues_of(beat), entries.cues_of(default)
    for name in usual | given:
        hint = f"a word of your narration, as “{usual.get(name, given.get(name))}” was"
        value = given.get(name, "")
        yield form.field((*key, "cues", name), "text", value, label=f"cues.{name}", hint=hint)


def _captured_sentence(form: Form) -> Shown:
    """The sentence of [pronoun] is no key: it is changed by capturing a head on another one."""
    pronoun = form.loaded.lesson.pronoun
    if pronoun.passage:
        sentence = " ".join(pronoun.passage.tokens)
        return form.field(("pronoun", "sentence"), "captured", sentence, model="")
    first = pronoun.captures[0]
    return form.field(("pronoun", "sentence"), "captured", first.sentence, model=first.model)


def _inspected_prompt(form: Form) -> Shown:
    """Nor is the prompt of [gpt] a key: it is changed by making a new file from another one."""
    it = form.loaded.lesson.sections["gpt"].inspection
    return form.field(("gpt", "prompt"), "inspected", it.prompt, model=it.model)


def _symbols(form: Form) -> Iterator[Shown]:
    for name in SYMBOLS:
        yield form.field(("notation", name), "text", form.written(("notation", name)) or "")


def _wording(form: Form, key: Key, entry: Any, holds: str | None) -> Shown:
    """The field of one text, with its wording for each outcome. `holds` is the one on the slide."""
    own = get(form.loaded.origins.tables[0], key)
    texts = entry if isinstance(entry, dict) else {OTHERWISE: entry}
    reworded = [*own] if isinstance(own, dict) else [OTHERWISE] * (own is not None)
    is_plain = not isinstance(entry, dict)
    return form.field(key, "wording", texts, holds=holds, plain=is_plain, reworded=reworded)


def _is_text(name: str, entry: Any) -> bool:
    is_other = entries.is_beat(entry) or entries.is_cues(name, entry) or name == entries.AUDIO
    return isinstance(entry, str | dict) and not is_other


def _arranged(fields: list[Shown]) -> list[Shown]:
    """Put the sentence first, then the settings folded away, and the long tables last."""
    first = [it for name in _FIRST for it in fields if it["label"] == name]
    tables = [it for it in fields if it["kind"] == "grid"]
    settings = [it for it in fields if it not in first + tables]
    settings.sort(key=lambda it: it["kind"] not in ("choice", "flag"))
    return first + [it | {"folded": bool(tables)} for it in settings] + tables


def _group(title: str, fields: list[Shown], is_open: bool = True, named: bool = True) -> Group:
    return {"id": title, "title": title * named, "fields": fields, "open": is_open}
