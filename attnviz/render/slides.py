"""From a lesson to its slides, in any of the formats."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attnviz.errors import InputError, unknown
from attnviz.export.mp4 import cut
from attnviz.export.slide import Slide
from attnviz.film.choices import FORMATS, QUALITIES
from attnviz.lesson.brief import Brief
from attnviz.lesson.model import Lesson
from attnviz.render.job import CLIP, Medium, Played, still_name
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.playing import briefs_for, play_chapters, result_of
from attnviz.store.output import Output, open_output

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
    briefs = briefs_for(lesson, options)
    media = dict.fromkeys(m for name in formats for m in _MEDIA[name] if m in IMAGES or not still)
    with open_output(Path(folder), options.notify) as output:
        played = play_chapters(briefs, list(media), output.scratch, options)
        slides = list(_slides(played, QUALITIES[options.quality].fps))
        if played and not slides and not options.scenes:
            raise InputError("script: every beat has `skip`, so there is no slide to make.")
        for medium in IMAGES:
            for slide in slides if medium in formats else ():
                source = slide.picture(medium)
                target = output.stage(f"slides/{source.name}", medium, slide.beat.scene)
                shutil.copyfile(source, target)
        if options.scenes:
            kinds = [*(name for name in formats if name in IMAGES), *map(_of_chapter, formats)]
            for brief in briefs:
                _write_chapter(lesson, brief, slides, formats, output)
        else:
            kinds = list(formats)
            _write_whole(lesson, slides, formats, output)
        return result_of(played, output.publish(kinds, options.scenes, index="slides.json"))


def _slides(played: dict[Medium, list[Played]], fps: int) -> Iterator[Slide]:
    for parts in zip(*played.values(), strict=True):
        folders = {medium: part.folder for medium, part in zip(played, parts, strict=True)}
        brief = parts[0].brief
        for number, beat in enumerate(parts[0].record.beats, 1):
            if beat.skip:
                continue
            files: dict[str, Path] = {}
            for medium in folders.keys() & IMAGES:
                still = folders[medium] / still_name(number, beat.name, medium)
                files[medium] = still.rename(still.with_name(f"{brief.stem}-{still.name}"))
            if "video" in folders:
                files["mp4"] = files["png"].with_suffix(".mp4")
                frames = range(round(beat.start * fps), round(beat.settled * fps) + HELD_FRAMES)
                cut(folders["video"] / CLIP, files["mp4"], frames, fps)
            yield Slide(beat, brief.title, files)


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
