"""The running order as the page shows it: chapters and beats, with those that are dropped."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from attnviz.builtin import RELEASED_CHAPTERS, TITLE_SLIDE, chapters
from attnviz.editor.fields import Form
from attnviz.editor.previews import ChapterPreview
from attnviz.film.beat import Beat
from attnviz.lesson.resolve.route import own_scenes
from attnviz.script.entries import builtin_script, is_beat
from attnviz.script.outcomes import OTHERWISE

Entry = dict[str, Any]


def running_order(form: Form) -> dict[str, str]:
    """Map each chapter's name to its entry in `scenes`, including the chapters that are dropped."""
    slides, entries = form.loaded.table.get("slides", {}), form.written(("scenes",))
    order = {_name(entry, slides): entry for entry in entries or RELEASED_CHAPTERS}
    has_title = TITLE_SLIDE in (*form.loaded.lesson.scenes, *drop_entries(form))
    return {TITLE_SLIDE: TITLE_SLIDE} | order if has_title and TITLE_SLIDE not in order else order


def outline(form: Form, previews: Mapping[str, ChapterPreview]) -> Entry:
    lesson, slides = form.loaded.lesson, form.loaded.table.get("slides", {})
    order = running_order(form)

    def title(name: str) -> str:
        if name in previews:
            return previews[name].brief.title
        given = slides.get(name) or (builtin_script(name) if name in chapters() else {})
        text = given.get("title", name)
        return str(text[OTHERWISE] if isinstance(text, dict) else text)

    listed = [
        {"name": name, "title": title(name), "dropped": name not in lesson.scenes}
        | {"deletable": name in form.loaded.origins.tables[0].get("slides", {})}
        | _progress(previews.get(name))
        for name in order
    ]
    spare = [name for name in dict.fromkeys([*chapters(), *slides]) if name not in order]
    return {"chapters": listed, "spare": {name: title(name) for name in spare}}


def beat_names(preview: ChapterPreview) -> list[str]:
    """A chapter's beats, with those that are dropped.

    Until the chapter has been played, they come from its wording. After that they are in the order
    of play, and leave out the beats that the lesson's numbers do not call for.
    """
    worded = [name for name, entry in preview.brief.wording.items() if is_beat(entry)]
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


def _name(entry: str, slides: Mapping[str, Any]) -> str:
    name = entry.strip()
    return next(iter(own_scenes([entry])), name if name in slides else name.lower())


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
            "caption": still.take.beat.caption if still else "",
            "faults": marked_faults(still.take.beat) if still and name not in dropped else [],
            "busy": not (preview.is_fresh(name) or name in dropped),
        }
