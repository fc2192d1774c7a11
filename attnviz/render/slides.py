"""From a lesson to its slides, in any of the formats."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attnviz.errors import InputError, unknown
from attnviz.export.mp4 import write_mp4
from attnviz.export.slide import Slide
from attnviz.film.choices import FORMATS, QUALITIES, Quality
from attnviz.film.timeline import Shot
from attnviz.lesson.brief import Brief
from attnviz.lesson.model import Lesson
from attnviz.render.job import Medium
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.orders import frames_of
from attnviz.render.run import Played, chosen, produce, result_of, timed
from attnviz.store.output import Output, open_output
from attnviz.store.shelf import Shelf

IMAGES: tuple[Medium, ...] = ("png", "svg")
HELD_FRAMES = 3  # a slide's clip runs this far into the hold, so that it ends on the still
_MEDIA: dict[str, list[Medium]] = {
    "png": ["png"],
    "svg": ["svg"],
    "pdf": ["svg"],
    "pptx": ["png", "video"],
    "html": ["png", "video"],
}


def render_slides(
    lesson: Lesson,
    folder: Path | str,
    options: Options | None = None,
    *,
    formats: Sequence[str] = ("png",),
    still: bool = False,
) -> Result:
    """Write the slides into the folder. With `still`, decks hold pictures and no animation."""
    options = options or Options()
    for name in formats:
        if name not in FORMATS:
            raise InputError(unknown("format", name, FORMATS))
    names, quality = chosen(lesson, options), QUALITIES[options.quality]
    media = {m for name in formats for m in _MEDIA[name] if m in IMAGES or not still}
    with open_output(Path(folder), options.notify) as output:
        played, shelf = produce(lesson, names, tuple(sorted(media)), output.scratch, options)
        slides = [slide for chapter in played for slide in _slides(chapter, shelf, quality)]
        if not slides and not options.scenes:
            raise InputError("script: every beat has `skip`, so there is no slide to make.")
        for medium in IMAGES:
            for slide in slides if medium in formats else ():
                source = slide.picture(medium)
                target = output.stage(f"slides/{source.name}", medium, slide.beat.scene)
                shutil.copyfile(source, target)
        if options.scenes:
            kinds = [*(name for name in formats if name in IMAGES), *map(_of_chapter, formats)]
            for chapter in played:
                _write_chapter(lesson, chapter.brief, slides, formats, output)
        else:
            kinds = list(formats)
            _write_whole(lesson, slides, formats, output)
        files = output.publish(kinds, options.scenes, index="slides.json")
        return result_of(played, timed(played, options), files, output.folder)


def _slides(chapter: Played, shelf: Shelf, quality: Quality) -> Iterator[Slide]:
    for number, (take, stills) in enumerate(zip(chapter.takes, chapter.stills, strict=True), 1):
        if take.beat.skip:
            continue
        stem = f"{chapter.brief.stem}-{number:02}-{take.beat.name}"
        files: dict[str, Path] = {
            medium: shutil.copyfile(shelf.path(key), shelf.path(f"{stem}.{medium}"))
            for medium, key in stills.items()
        }
        if take.rest:  # with no waits for cues, since the presenter does the talking
            shots = [*take.shots, Shot(1, take.rest), Shot(HELD_FRAMES - 1)]
            files["mp4"] = shelf.path(f"{stem}.mp4")
            write_mp4(frames_of(shots, shelf, quality), quality, files["mp4"])
        yield Slide(take.beat, chapter.brief.title, files)


def _write_whole(
    lesson: Lesson, slides: list[Slide], formats: Sequence[str], output: Output
) -> None:
    """The files that hold every slide."""
    if listed := next((medium for medium in IMAGES if medium in formats), None):
        entries = [
            entry(slide.beat, file=f"slides/{slide.picture(listed).name}", texts=slide.beat.texts)
            for slide in slides
        ]
        output.stage("slides.json", listed).write_text(manifest(lesson, entries), encoding="utf-8")
    if "png" in formats:
        from attnviz.export.contact_sheet import write_contact_sheet

        write_contact_sheet(lesson, slides, output.stage("contact-sheet.png", "png"))
    _write_decks(lesson, slides, formats, output.stage, "slides", "deck")


def _write_chapter(
    lesson: Lesson, brief: Brief, slides: list[Slide], formats: Sequence[str], output: Output
) -> None:
    """A chapter's own decks, beside its video. They and the whole lesson's leave each other be."""

    def stage(name: str, kind: str) -> Path:
        return output.stage(f"chapters/{name}", _of_chapter(kind), brief.chapter.name)

    if own := [slide for slide in slides if slide.beat.scene == brief.chapter.name]:
        _write_decks(lesson, own, formats, stage, brief.stem, brief.stem)


def _of_chapter(kind: str) -> str:
    return f"chapter {kind}"


def _write_decks(
    lesson: Lesson,
    slides: list[Slide],
    formats: Sequence[str],
    stage: Callable[[str, str], Path],
    stem: str,
    site: str,
) -> None:
    """Each writer's library is imported only if it is needed."""
    if "pdf" in formats:
        from attnviz.export.pdf import write_pdf

        write_pdf(lesson, slides, stage(f"{stem}.pdf", "pdf"))
    if "pptx" in formats:
        from attnviz.export.powerpoint import write_powerpoint

        write_powerpoint(lesson, slides, stage(f"{stem}.pptx", "pptx"))
    if "html" in formats:
        from attnviz.export.deck import write_deck

        write_deck(lesson, slides, lambda name: stage(f"{site}/{name}", "html"))
