"""Refusing any scene, beat, label, outcome, cue or placeholder that the script does not have."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from attnviz.builtin import Chapter, read_config
from attnviz.errors import InputError, unknown
from attnviz.lesson.file.fields import check_text
from attnviz.script import entries
from attnviz.script.entries import AUDIO, CUES, HEADINGS, SECTIONS, Script, is_beat
from attnviz.script.outcomes import OTHERWISE, UNSCALED, references, unknown_outcome
from attnviz.script.wording import STYLES, placeholders_in, stray_mark


@dataclass(frozen=True)
class Scope:
    """What one chapter's wording may use, beyond what its default wording does."""

    roles: Collection[str] = ()
    references: Collection[str] = ()

    def of(self, name: str) -> "Scope":
        return Scope((), self.references) if name in HEADINGS else self


def check_script(changes: Script, known: Mapping[str, Chapter], names: Iterable[str]) -> None:
    """Refuse any change to the script that names something unknown.

    Wording may refer to any of the `names` of chapters and beats, played or not.
    """
    outcomes = references((), (), (), names)
    for section, table in changes.items():
        key = f"script.{section}"
        if section in SECTIONS:
            _check_changes(key, table, entries.builtin_script(section), Scope())
            continue
        if section not in known:
            raise InputError(f"script: {unknown('scene', section, [*known, *SECTIONS])}")
        chapter = known[section]
        roles = chapter.roles if chapter.is_own else entries.builtin_roles(section)
        if chapter.file and not chapter.wording:
            check_own_script(f"{key}.", table, roles)
            continue
        scope = Scope(roles, outcomes)
        _check_changes(key, table, entries.narrated(entries.default_script(chapter)), scope)
        script = entries.chapter_script(chapter, changes)
        check_cues(f"{key}.", script if chapter.is_own else _with_own_cues(script, table))


def _with_own_cues(script: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The script with only those cues that the lecturer gave for a narration of their own.

    A cue for a built-in narration may be a word that an earlier release said, so it is no error.
    """
    own = {name for name, it in changes.items() if isinstance(it, dict) and "narration" in it}
    return {
        name: entry | {CUES: changes[name].get(CUES, {}) if name in own else {}}
        if is_beat(entry) and entries.cues_of(entry)
        else entry
        for name, entry in script.items()
    }


def _check_changes(key: str, table: dict[str, Any], default: dict[str, Any], scope: Scope) -> None:
    for name, change in table.items():
        if name not in default:
            raise InputError(f"{key}: {unknown('beat or label', name, default)}")
        if is_beat(default[name]):
            _check_beat(f"{key}.{name}", change, default[name], default, scope)
        else:
            _check_entry(f"{key}.{name}", change, default[name], set(), scope.of(name))


def _check_beat(
    key: str, changes: Any, default: dict[str, Any], scene: dict[str, Any], scope: Scope
) -> None:
    if not isinstance(changes, dict):
        raise InputError(f'{key}: is a beat, so it needs a table, as in {key}.caption = "…".')
    labels = _labels(scene, default)
    for name, change in changes.items():
        if name == "skip":
            _check_skip(key, change)
        elif name == CUES and name not in labels:
            _check_cue_names(f"{key}.{name}", change, entries.cues_of(default))
        elif name in default:
            offered = placeholders_for(name, default, scene)
            _check_entry(f"{key}.{name}", change, default[name], offered, scope)
        else:
            raise InputError(f"{key}: {unknown('key', name, [*default, 'skip', AUDIO])}")


def placeholders_for(name: str, beat: dict[str, Any], scene: dict[str, Any]) -> set[str]:
    """The placeholders that an entry of a beat may use, going by the default wording."""
    spoken, labels = _placeholders([beat["caption"], beat["narration"]]), _labels(scene, beat)
    phrases = spoken & set(labels)
    values = (spoken | _placeholders(labels[each] for each in phrases) | {"word"}) - phrases
    return (values if name in phrases else values | phrases) | _placeholders([beat[name]])


def _labels(scene: dict[str, Any], beat: dict[str, Any]) -> dict[str, Any]:
    return {
        name: entry
        for name, entry in (scene | beat).items()
        if not (is_beat(entry) or entries.is_cues(name, entry) or isinstance(entry, bool))
    }


def _check_skip(key: str, skip: Any) -> None:
    if not isinstance(skip, bool):
        raise InputError(f"{key}.skip: needs true or false, without quotes.")


def _check_cue_names(key: str, cues: Any, known: Collection[str]) -> None:
    if not isinstance(cues, dict):
        raise InputError(f'{key}: needs a table, as in {key}.name = "a word of the narration".')
    for name, word in cues.items():
        if name not in known:
            raise InputError(f"{key}: {unknown('cue', name, known or ['none here'])}")
        check_text(f"{key}.{name}", word)


def check_cues(prefix: str, script: dict[str, Any]) -> None:
    """Refuse a cue whose words are in no outcome of its beat's narration, or of its phrases."""
    missing = []
    for name, beat in script.items():
        if not (is_beat(beat) and entries.cues_of(beat)):
            continue
        labels, narration = _labels(script, beat), beat["narration"]
        spoken = "\n".join(_with_phrases(narration, labels))
        spoken += "\n" + re.sub(r"\{\w+:|\}", "", spoken)  # a cue may run across a mark
        for cue, word in entries.cues_of(beat).items():
            # A cue may be a label, so as to have a word for each outcome of the narration.
            words = _with_phrases(word, labels)
            if not any(it.strip() and re.search(_whole(it), spoken, re.IGNORECASE) for it in words):
                missing.append(
                    f"{prefix}{name}.{CUES}.{cue}: the narration does not have “{word}”."
                )
    if missing:
        advice = "A cue quotes the words on which a movement starts, spelt as in the narration."
        raise InputError("\n".join([*missing, advice]))


def _with_phrases(wording: Any, labels: dict[str, Any]) -> list[str]:
    """Every text of an entry, and of the phrases that it uses, however deeply they are nested."""
    used = _placeholders([wording]) & labels.keys()
    others = {name: label for name, label in labels.items() if name not in used}
    return [
        *_texts([wording]),
        *(it for name in used for it in _with_phrases(labels[name], others)),
    ]


def _whole(word: str) -> str:
    """A pattern that finds the word, but not inside a longer word of Latin letters."""
    return rf"(?<![A-Za-z]){re.escape(word.strip())}(?![A-Za-z])"


def _check_entry(key: str, change: Any, default: Any, offered: set[str], scope: Scope) -> None:
    offered = offered | _placeholders([default]) | _released_placeholders(key)
    outcomes = list(default) if isinstance(default, dict) else [OTHERWISE]
    for outcome, text in change.items() if isinstance(change, dict) else [("", change)]:
        if isinstance(change, dict) and outcome not in (*outcomes, UNSCALED, *scope.references):
            raise InputError(f"{key}: {unknown_outcome(outcome, [*outcomes, *scope.references])}")
        inner = f"{key}.{outcome}" if outcome else key
        _check_wording(inner, text, scope)
        if strange := sorted(_placeholders([text]) - offered):
            choices = [f"${name}" for name in sorted(offered)] or ["none here"]
            problem = unknown("placeholder", f"${strange[0]}", choices)
            raise InputError(f"{inner}: {problem} For a dollar sign, write $$.")


def check_own_script(prefix: str, script: dict[str, Any], roles: Collection[str]) -> None:
    """Check the form of an own scene's wording. Its placeholders are known only once it plays."""
    for name, entry in script.items():
        key, scope = prefix + name, Scope(roles).of(name)
        if not is_beat(entry) or name in HEADINGS:
            _check_own_label(key, entry, scope, may_be_beat=name not in HEADINGS)
            continue
        for part, text in entry.items():
            if part == "skip":
                _check_skip(key, text)
            elif entries.is_cues(part, text):
                _check_cue_names(f"{key}.{part}", text, text)
            else:
                _check_own_label(f"{key}.{part}", text, scope)
    check_cues(prefix, entries.narrated(script))


def _check_own_label(key: str, entry: Any, scope: Scope, *, may_be_beat: bool = False) -> None:
    if not isinstance(entry, dict):
        _check_wording(key, entry, scope)
        return
    if OTHERWISE not in entry:
        needs = "a caption, if it is a beat, or else " * may_be_beat
        raise InputError(f"{key}: needs {needs}the outcome “{OTHERWISE}”.")
    for outcome, text in entry.items():
        _check_wording(f"{key}.{outcome}", text, scope)


def _check_wording(key: str, text: Any, scope: Scope) -> None:
    check_text(key, text)
    if style := stray_mark(text, scope.roles):
        styles = [*STYLES, *scope.roles]
        problem = (
            f"“{{{style}:” needs its closing brace, with no other mark inside."
            if style in styles
            else f"{unknown('style', style, styles)} For a plain brace, put a space after it."
        )
        raise InputError(f"{key}: {problem}")


def _texts(wordings: Iterable[Any]) -> list[str]:
    tables = (entry if isinstance(entry, dict) else {OTHERWISE: entry} for entry in wordings)
    return [text for table in tables for text in table.values()]


def _released_placeholders(key: str) -> set[str]:
    """Those that an entry may use although its built-in wording no longer does."""
    return set(read_config("placeholders").get(key.removeprefix("script."), ()))


def _placeholders(wordings: Iterable[Any]) -> set[str]:
    return {name for text in _texts(wordings) for name in placeholders_in(text)}
