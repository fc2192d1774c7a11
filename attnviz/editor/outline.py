"""The running order as the page shows it: chapters and beats, with those that are dropped."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from attnviz.builtin import chapters
from attnviz.editor.fields import Form
from attnviz.editor.previews import ChapterPreview
from attnviz.film.beat import Beat
from attnviz.lesson.model import Appearance
from attnviz.script.entries import builtin_script, is_beat
from attnviz.script.outcomes import OTHERWISE

Entry = dict[str, Any]


def running_order(form: Form) -> dict[str, Appearance]:
    """The rows of the page's list by their keys, including those that are dropped.

    A row is a part's card, a chapter, or a run of a chapter's beats.
    """
    return {it.key: it for it in form.loaded.lesson.listed}


def outline(form: Form, previews: Mapping[str, ChapterPreview]) -> Entry:
    slides, rows = form.loaded.table.get("slides", {}), running_order(form)
    own_slides = form.loaded.origins.tables[0].get("slides", {})

    def title(name: str, wording: Mapping[str, Any]) -> str:
        given = wording or (builtin_script(name) if name in chapters() else {})
        text = given.get("title", name)
        return str(text[OTHERWISE] if isinstance(text, dict) else text)

    listed = [
        {
            "name": key,
            "scene": it.chapter.name,
            "part": it.part,
            "isCard": it.is_card,
            "title": previews[key].brief.title
            if key in previews
            else title(it.chapter.name, it.chapter.wording),
            "dropped": it.is_dropped,
            "deletable": bool(it.entries) and it.chapter.name in own_slides,
        }
        | _progress(previews.get(key))
        for key, it in rows.items()
    ]
    placed = {it.chapter.name for it in rows.values() if not it.is_card}
    spare = [name for name in dict.fromkeys([*chapters(), *slides]) if name not in placed]
    return {"chapters": listed, "spare": {it: title(it, slides.get(it, {})) for it in spare}}


def beat_names(preview: ChapterPreview) -> list[str]:
    """A chapter's beats, with those that are dropped.

    Until the chapter has been played, they come from its wording. After that they are in the order
    of play, and leave out the beats that the lesson's numbers do not call for.
    """
    worded = [name for name, entry in preview.brief.wording.items() if is_beat(entry)]
    worded = [name for name in worded if name not in preview.brief.elsewhere]
    names = [name for name in preview.seconds if name in worded] or [*worded]
    for last, name in pairwise(["", *worded]):
        is_expected = not (preview.is_fresh() or name in preview.unplayed)
        if name not in names and (name in preview.brief.dropped or is_expected):
            names.insert(names.index(last) + 1 if last in names else len(names) * bool(last), name)
    return names


def marked_faults(beat: Beat) -> list[Entry]:
    """Each fault of the audit, with the areas of the slide that hold the texts it quotes."""
    return [
        {"text": fault, "areas": [it.area for it in beat.writing if f"“{it.text}”" in fault]}
        for fault in beat.faults
    ]


def drop_entries(form: Form) -> list[str]:
    return [entry.strip() for entry in form.written(("drop",)) or ()]


def _progress(preview: ChapterPreview | None) -> Entry:
    if not preview:
        return {"beats": [], "busy": False, "problem": ""}
    return {
        "beats": [*_beats(preview)],
        "busy": not preview.is_fresh(),
        "problem": preview.problem,
    }


def _beats(preview: ChapterPreview) -> Iterator[Entry]:
    names, dropped = beat_names(preview), preview.brief.dropped
    for name in names:
        still = preview.stills.get(name)
        yield {
            "name": name,
            "dropped": name in dropped,
            "seconds": 0 if name in dropped else preview.seconds.get(name),
            "picture": still and still.key,
            "caption": still.recorded.beat.caption if still else "",
            "faults": marked_faults(still.recorded.beat) if still and name not in dropped else [],
            "busy": not (preview.is_fresh(name) or name in dropped),
        }
