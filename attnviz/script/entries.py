"""The script: the default wording of each scene, and a lecturer's changes to it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from attnviz.builtin import Chapter, chapters, read_config
from attnviz.script.outcomes import OTHERWISE, reworded

Script = dict[str, dict[str, Any]]
COMMON = "common"  # the names of matrices, and other labels that several scenes use
SECTIONS = (COMMON, "speech", "deck", "worksheet")  # the parts of the script that are no scene's
HEADINGS = ("title", "short")  # other chapters show these, so they have no chapter's own colours
COLOURS = "colours"  # in a chapter's own file of wording: its colour roles
AUDIO = "audio"  # in a beat: the file of its recording
CUES = "cues"  # in a beat: for each named moment, the word of the narration that it starts on


@cache
def builtin_script(section: str) -> dict[str, Any]:
    return {key: each for key, each in read_config(f"script/{section}").items() if key != COLOURS}


@cache
def builtin_roles(chapter: str) -> dict[str, dict[str, str]]:
    return dict(read_config(f"script/{chapter}").get(COLOURS, {}))


def is_beat(entry: Any) -> bool:
    return isinstance(entry, dict) and "caption" in entry


def is_cues(name: str, entry: Any) -> bool:
    """Whether an entry is a beat's table of cues, and not a label that is called "cues"."""
    return name == CUES and isinstance(entry, dict) and OTHERWISE not in entry


def cues_of(beat: Mapping[str, Any]) -> dict[str, str]:
    return dict(beat[CUES]) if is_cues(CUES, beat.get(CUES)) else {}


def section_script(section: str, changes: Script) -> dict[str, Any]:
    """Built-in labels and beats, with the lecturer's changes laid over them."""
    return overlay(section, builtin_script(section), changes.get(section, {}))


def default_script(chapter: Chapter) -> dict[str, Any]:
    """A chapter's wording before the lesson changes it.

    A lecturer's own scene takes no wording from a built-in chapter that has the same name.
    """
    if not chapter.is_own:
        return builtin_script(chapter.name)
    return {"title": chapter.scene, "short": chapter.name} | chapter.wording


def beats_of(chapter: Chapter, changes: Script) -> list[str]:
    """The names of the beats that a chapter has wording for. `changes` may be unchecked."""
    is_in_lesson = chapter.file and not chapter.wording
    script = changes.get(chapter.name, {}) if is_in_lesson else default_script(chapter)
    return [name for name, entry in script.items() if is_beat(entry)]


def chapter_script(chapter: Chapter, changes: Script) -> dict[str, Any]:
    """A chapter's wording with the lesson's changes. A beat with no narration says its caption."""
    script, changed = default_script(chapter), changes.get(chapter.name, {})
    if chapter.file and not chapter.wording:  # it is all in the lesson file
        return narrated(script | changed)
    return narrated(overlay("" if chapter.is_own else chapter.name, script, changed))


def recaptioned_beats(chapter: Chapter, changes: Script) -> list[str]:
    """The beats whose caption the changes reword, and whose narration they leave as it was."""
    script = chapter_script(chapter, changes)
    return [
        name
        for name, old in default_script(chapter).items()
        if is_beat(old)
        and script[name]["narration"] == old.get("narration")
        and script[name]["caption"] != old["caption"]
    ]


def narrated(script: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: entry | {"narration": _spoken(entry)} if is_beat(entry) else entry
        for name, entry in script.items()
    }


def _spoken(beat: Mapping[str, Any]) -> Any:
    return beat.get("narration", beat.get("caption"))


def overlay(key: str, base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply a lesson's changes to a table of wording, whose dotted path in the script is `key`."""
    merged = dict(base)
    for name, change in changes.items():
        old, inner = base.get(name), f"{key}.{name}"
        if old is None or not isinstance(change, dict):
            merged[name] = change
        elif is_beat(old):
            beat = overlay(inner, old, change)
            if "caption" in change and "narration" not in change and inner in _unnarrated():
                beat = _without("narration", beat)
            merged[name] = _recued(old, change, beat)
        elif is_cues(name, old):
            merged[name] = old | change
        else:
            merged[name] = reworded(inner, old, change)
    return merged


@cache
def _unnarrated() -> list[str]:
    return list(read_config("unnarrated")["beats"])


def _recued(old: dict[str, Any], change: dict[str, Any], beat: dict[str, Any]) -> dict[str, Any]:
    """Drop a beat's built-in cues if its narration has changed, since they quote the old one."""
    if _spoken(beat) == _spoken(old) or not cues_of(old):
        return beat
    return beat | {CUES: change[CUES]} if CUES in change else _without(CUES, beat)


def _without(key: str, table: dict[str, Any]) -> dict[str, Any]:
    return {name: entry for name, entry in table.items() if name != key}


def merge_changes(base: Any, changes: Any, default: Any = None) -> Any:
    """Merge a lesson's changes to the script over its base's, before either is checked."""
    if default is None:
        default = {
            name: builtin_script(name) for name in (*chapters(), *SECTIONS) if name in changes
        }
    if not isinstance(changes, dict):
        return changes
    known = default if isinstance(default, dict) else {}
    if isinstance(base, str):  # it stood for every outcome
        base = dict.fromkeys([*known, OTHERWISE], base)
    if not isinstance(base, dict):
        return changes
    if changes.get("narration", base.get("narration")) != base.get("narration") and cues_of(base):
        base = _without(CUES, base)
    return base | {
        name: merge_changes(base.get(name), change, known.get(name, ""))
        for name, change in changes.items()
    }
