"""The running order as the page shows it: chapters and beats, with those that are dropped."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from attnviz.builtin import RELEASED_CHAPTERS, TITLE_SLIDE, chapters
from attnviz.editor.fields import Form
from attnviz.editor.previews import ChapterPreview
from attnviz.film.beat import Beat
from attnviz.lesson.resolve.route import own_scenes
from attnviz.script.entries import SECTIONS, builtin_script, is_beat
from attnviz.script.outcomes import OTHERWISE

Entry = dict[str, Any]


def running_order(form: Form) -> dict[str, str]:
    """Each chapter's name, and its entry as `scenes` has it. Those that are dropped count too."""
    slides, entries = form.loaded.table.get("slides", {}), form.written(("scenes",))
    order = {_name(entry, slides): entry for entry in entries or RELEASED_CHAPTERS}
    has_title = TITLE_SLIDE in (*form.loaded.lesson.scenes, *_dropped(form))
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
        {"name": name, "entry": entry, "title": title(name), "dropped": name not in lesson.scenes}
        | {"deletable": name in form.loaded.origins.tables[0].get("slides", {})}
        | _progress(previews.get(name))
        for name, entry in order.items()
    ]
    spare = [name for name in dict.fromkeys([*chapters(), *slides]) if name not in order]
    offered = {"spare": {name: title(name) for name in spare}, "reserved": SECTIONS}
    return {"chapters": listed, "drop": _dropped(form)} | offered


def beat_names(rendered: ChapterPreview) -> list[str]:
    """In the order of play, once that is known. Some are not played with these numbers."""
    worded = [name for name, entry in rendered.brief.wording.items() if is_beat(entry)]
    names = [name for name in rendered.seconds if name in worded] or [*worded]
    for last, name in pairwise(["", *worded]):
        is_expected = not (rendered.is_fresh() or name in rendered.unplayed)
        if name not in names and (name in rendered.brief.dropped or is_expected):
            names.insert(names.index(last) + 1 if last in names else len(names) * bool(last), name)
    return names


def marked_faults(beat: Beat) -> list[Entry]:
    """A fault quotes the texts that have it, and the beat knows where those are."""
    return [
        {"text": fault, "areas": [it.area for it in beat.writing if f"“{it.text}”" in fault]}
        for fault in beat.faults
    ]


def _dropped(form: Form) -> list[str]:
    return [entry.strip() for entry in form.written(("drop",)) or ()]


def _name(entry: str, slides: Mapping[str, Any]) -> str:
    name = entry.strip()
    return next(iter(own_scenes([entry])), name if name in slides else name.lower())


def _progress(rendered: ChapterPreview | None) -> Entry:
    if not rendered:
        return {"beats": [], "busy": False, "problem": ""}
    return {
        "beats": [*_beats(rendered)],
        "busy": not rendered.is_fresh(),
        "problem": rendered.problem,
    }


def _beats(rendered: ChapterPreview) -> Iterator[Entry]:
    names, dropped = beat_names(rendered), rendered.brief.dropped
    partners: dict[str, str] = {}
    for question, answer in pairwise(names):  # a quiz and its answer are dropped together
        if question in dropped:
            is_quiz = answer in dropped and "question" in rendered.brief.wording[question]
        else:
            is_quiz = question in rendered.stills and bool(
                rendered.stills[question].take.beat.choices
            )
        partners |= {question: answer, answer: question} if is_quiz else {}
    for name in names:
        still = rendered.stills.get(name)
        yield {
            "name": name,
            "dropped": name in dropped,
            "partner": partners.get(name),
            "seconds": 0 if name in dropped else rendered.seconds.get(name),
            "picture": still and still.key,
            "caption": still.take.beat.caption if still else "",
            "faults": marked_faults(still.take.beat) if still and name not in dropped else [],
            "busy": not (rendered.is_fresh(name) or name in dropped),
        }
