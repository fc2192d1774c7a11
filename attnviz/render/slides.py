"""From a lesson to its slides, in any of the formats."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from attnviz.errors import InputError, unknown
from attnviz.export.slide import Slide
from attnviz.film.choices import FORMATS
from attnviz.film.timeline import Take
from attnviz.lesson.brief import Brief
from attnviz.lesson.model import Lesson
from attnviz.render.cuts import DECKS, Cut, prints, shots_of
from attnviz.render.job import Medium
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.run import Played, chosen, produce, result_of, timed
from attnviz.store.output import Output, open_output
from attnviz.store.shelf import Shelf

IMAGES: tuple[Medium, ...] = ("png", "svg")
Slides = Mapping[str, list[Slide]]  # by format


class Need(NamedTuple):
    """What a format is made from."""

    medium: Medium
    bare: bool


def _needs(*, still: bool, bare: bool) -> dict[str, Need]:
    motion: Medium = "rest" if still else "reel"
    return {
        "png": Need("png", bare),
        "svg": Need("svg", bare),
        "pdf": Need("svg", bare),
        "pptx": Need(motion, bare=True),
        "html": Need(motion, bare=False),
        "md": Need("png" if bare else "rest", bare=True),
    }


def render_slides(
    lesson: Lesson,
    folder: Path | str,
    options: Options | None = None,
    *,
    formats: Sequence[str] = ("png",),
    still: bool = False,
    bare: bool = False,
) -> Result:
    """Write the slides into the folder. With `still`, decks hold pictures and no animation.

    With `bare`, a picture is its figure alone: cropped, and on a clear background.
    """
    options = options or Options()
    options = replace(options, notify=cache(options.notify))  # a chapter may be played twice
    for name in formats:
        if name not in FORMATS:
            raise InputError(unknown("format", name, FORMATS))
    if bare and (decks := [name for name in DECKS if name in formats]):
        options.notify(f"--bare changes nothing in {' or '.join(decks)}.")
    if bare and lesson.theme.is_dark and {*IMAGES, "pdf"} & {*formats}:
        options.notify("These figures need a dark ground. For white slides, add --theme light.")
    names = chosen(lesson, options)
    needs = {name: it for name, it in _needs(still=still, bare=bare).items() if name in formats}
    with open_output(Path(folder), options.notify) as output:
        played, slides = _drawn(lesson, names, needs, output.scratch, options)
        for medium in IMAGES:
            for slide in slides.get(medium, ()):
                source = slide.picture(medium)
                target = output.stage(f"slides/{source.name}", medium, slide.beat.scene)
                shutil.copyfile(source, target)
        if options.scenes:
            kinds = [*(name for name in formats if name in IMAGES), *map(_of_chapter, formats)]
            for chapter in played:
                _write_chapter(lesson, chapter.brief, slides, output)
        else:
            kinds = list(formats)
            _write_whole(lesson, slides, output)
        files = output.publish(kinds, options.scenes, index="slides.json")
        return result_of(played, timed(played, options), files, output.folder)


def _drawn(
    lesson: Lesson, names: list[str], needs: Mapping[str, Need], scratch: Path, options: Options
) -> tuple[list[Played], Slides]:
    """The chapters are played once for bare pictures and once for whole ones, as is needed."""
    found: dict[Need, list[Slide]] = {}
    redrawn: set[str] = set()
    for bare in sorted({need.bare for need in needs.values()} or [False], reverse=True):
        media = tuple(sorted({need.medium for need in needs.values() if need.bare == bare}))
        played, shelf = produce(lesson, names, media, scratch, options, bare=bare)
        redrawn |= {chapter.name for chapter in played if not chapter.reused}
        if not options.scenes and not any(_shown(played)):
            raise InputError("script: every beat has `skip`, so there is no slide to make.")
        for need in (Need(medium, bare) for medium in media):
            (folder := scratch / "-".join(map(str, need))).mkdir()
            if need.medium in IMAGES:
                found[need] = list(_stills(played, need.medium, shelf, folder))
            else:
                found[need] = list(_posters(lesson, played, need, shelf, folder, options))
    slides = {name: found[need] for name, need in needs.items()}
    for name in slides.keys() & {*IMAGES, "pdf"}:
        words = [f"{it.beat.scene}.{it.beat.name}" for it in slides[name] if not it.files]
        slides[name] = [slide for slide in slides[name] if slide.files]
        if not slides[name] and words:
            raise InputError("--bare leaves nothing of these slides, which show only words.")
        if words:
            options.notify(f"Left out, as --bare leaves nothing of them: {', '.join(words)}.")
    return [replace(it, reused=it.name not in redrawn) for it in played], slides


def _shown(played: Sequence[Played]) -> Iterator[tuple[Brief, str, Take, dict[Medium, str]]]:
    """Each beat that has a slide, with the stem of its files."""
    for chapter in played:
        for number, (take, stills) in enumerate(zip(chapter.takes, chapter.stills, strict=True), 1):
            if not take.beat.skip:
                stem = f"{chapter.brief.stem}-{number:02}-{take.beat.name}"
                yield chapter.brief, stem, take, stills


def _stills(played: list[Played], medium: Medium, shelf: Shelf, folder: Path) -> Iterator[Slide]:
    for brief, stem, take, stills in _shown(played):
        files: dict[str, Path] = {}
        if key := stills.get(medium):
            files[medium] = shutil.copyfile(shelf.path(key), folder / f"{stem}.{medium}")
        yield Slide(take.beat, brief.title, files, brief.theme.colours)


def _posters(
    lesson: Lesson, played: list[Played], need: Need, shelf: Shelf, folder: Path, options: Options
) -> Iterator[Slide]:
    shown = list(_shown(played))
    cuts = []
    for _, _, take, _ in shown:
        # A clip would lie under words that are there from the start.
        moves = need.medium == "reel" and not (need.bare and take.beat.prose.kind != "figure")
        shots = shots_of(take if moves else take._replace(events=[]))
        cuts.append(Cut(shots, need.bare, "pptx" if need.bare else "html"))
    for (brief, stem, take, _), made in zip(
        shown, prints(lesson, cuts, shelf, options), strict=True
    ):
        files = {}
        for suffix, data in (("png", made.poster), ("mp4", made.clip)):
            if data:
                files[suffix] = folder / f"{stem}.{suffix}"
                files[suffix].write_bytes(data)
        yield Slide(replace(take.beat, area=made.area), brief.title, files, brief.theme.colours)


def _write_whole(lesson: Lesson, slides: Slides, output: Output) -> None:
    """The files that hold every slide."""
    if listed := next((medium for medium in IMAGES if medium in slides), None):
        entries = [
            entry(slide.beat, file=f"slides/{slide.picture(listed).name}", texts=slide.beat.texts)
            for slide in slides[listed]
        ]
        output.stage("slides.json", listed).write_text(manifest(lesson, entries), encoding="utf-8")
    if "png" in slides:
        from attnviz.export.contact_sheet import write_contact_sheet

        write_contact_sheet(lesson, slides["png"], output.stage("contact-sheet.png", "png"))
    _write_decks(lesson, slides, output.stage, "slides", "deck")


def _write_chapter(lesson: Lesson, brief: Brief, slides: Slides, output: Output) -> None:
    """A chapter's own decks, beside its video. They and the whole lesson's leave each other be."""

    def stage(name: str, kind: str) -> Path:
        return output.stage(f"chapters/{name}", _of_chapter(kind), brief.chapter.name)

    own = {
        name: its
        for name, every in slides.items()
        if (its := [slide for slide in every if slide.beat.scene == brief.chapter.name])
    }
    _write_decks(lesson, own, stage, brief.stem, brief.stem)


def _of_chapter(kind: str) -> str:
    return f"chapter {kind}"


def _write_decks(
    lesson: Lesson, slides: Slides, stage: Callable[[str, str], Path], stem: str, site: str
) -> None:
    """Each writer's library is imported only if it is needed."""
    if "pdf" in slides:
        from attnviz.export.pdf import write_pdf

        write_pdf(lesson, slides["pdf"], stage(f"{stem}.pdf", "pdf"))
    if "pptx" in slides:
        from attnviz.export.powerpoint import write_powerpoint

        write_powerpoint(lesson, slides["pptx"], stage(f"{stem}.pptx", "pptx"))
    if "html" in slides:
        from attnviz.export.deck import write_deck

        write_deck(lesson, slides["html"], lambda name: stage(f"{site}/{name}", "html"))
    if "md" in slides:
        from attnviz.export.markdown import write_markdown

        write_markdown(lesson, slides["md"], stem, lambda name: stage(name, "md"))
