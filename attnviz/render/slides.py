"""From a lesson to its slides: draw what the formats need, and hand that to their exporters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from attnviz.errors import InputError, unknown
from attnviz.export.decks.formats import EXPORTERS, Artwork, Exporter, Request
from attnviz.export.decks.slide import Slide
from attnviz.film.choices import Medium
from attnviz.film.timeline import RecordedBeat
from attnviz.lesson.brief import Brief
from attnviz.lesson.model import Lesson
from attnviz.render.deck_media import Wanted, deck_media, is_clear_of_words
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.run import (
    PlayedChapter,
    chosen,
    owner_of,
    owners_replaced,
    produce,
    result_of,
    timed,
)
from attnviz.store.output import Output, open_output
from attnviz.store.run_cache import RunCache

INDEX = "slides.json"
IMAGES = ("png", "svg")  # the formats with a file for each slide. The index lists the first one
_MEDIA: dict[str, tuple[Medium, ...]] = {
    "png": ("png",),
    "svg": ("svg",),
    "poster": ("poster",),
    "clip": ("poster", "video"),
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
        if name not in EXPORTERS:
            raise InputError(unknown("format", name, EXPORTERS))
    exporters = {name: exporter for name, exporter in EXPORTERS.items() if name in formats}
    if bare:
        _explain_bare(lesson, exporters, options)
    places, request = chosen(lesson, options), Request(still, bare)
    with open_output(Path(folder), options.notify) as output:
        played, slides = _drawn(lesson, places, exporters, request, output.scratch, options)
        briefs = {it.brief.place: it.brief for it in played}
        for name, exporter in exporters.items():
            styled = exporter.restyle(lesson) if exporter.restyle else lesson
            for scene in dict.fromkeys(options.scenes or [""]):
                own = [
                    it for it in slides[name] if not scene or scene in (it.beat.scene, it.beat.part)
                ]
                if own:
                    exporter.write(styled, own, _Destination(output, name, lesson, briefs, scene))
        if not options.scenes:
            _write_index(lesson, slides, output)
        kinds = [*formats, *map(_of_chapter, formats if options.scenes else ())]
        files = output.publish(kinds, owners_replaced(played, options), index=INDEX)
        return result_of(played, timed(played, options), files, output.folder)


def _explain_bare(lesson: Lesson, exporters: Mapping[str, Exporter], options: Options) -> None:
    if unchanged := [name for name, exporter in exporters.items() if not exporter.follows_bare]:
        options.notify(f"--bare changes nothing in {' or '.join(unchanged)}.")
    if lesson.theme.is_dark and any(exporter.pictures_only for exporter in exporters.values()):
        options.notify("These figures need a dark ground. For white slides, add --theme light.")


@dataclass(frozen=True)
class _Destination:
    """One format's place in the output folder, for the whole lesson or for what --scene names."""

    output: Output
    format: str
    lesson: Lesson
    briefs: Mapping[int, Brief]  # by their places in the running order
    scene: str  # a chapter or a part, or "" for the whole lesson

    @property
    def chapter(self) -> str | None:
        """A chapter that is played in several places has one deck, numbered as the first."""
        if self.scene in self.lesson.parts:
            return self.lesson.stem_of(self.scene)
        return next((it.stem for it in self.briefs.values() if it.chapter.name == self.scene), None)

    def path(self, name: str) -> Path:
        if not self.scene:
            return self.output.stage(name, self.format)
        folder = "parts" if self.scene in self.lesson.parts else "chapters"
        return self.output.stage(f"{folder}/{name}", _of_chapter(self.format), self.scene)

    def slide_path(self, slide: Slide, suffix: str) -> Path:
        owner = owner_of(self.briefs[slide.beat.place])
        return self.output.stage(_file_of(slide, suffix), self.format, owner)


def _of_chapter(kind: str) -> str:
    """A chapter's decks are a kind of their own, so that the whole lesson's do not replace them."""
    return f"chapter {kind}"


def _file_of(slide: Slide, suffix: str) -> str:
    return f"slides/{slide.picture(suffix).name}"


def _write_index(lesson: Lesson, slides: Mapping[str, list[Slide]], output: Output) -> None:
    if listed := next((name for name in IMAGES if name in slides), None):
        entries = [
            entry(slide.beat, file=_file_of(slide, listed), texts=slide.beat.texts)
            for slide in slides[listed]
        ]
        output.stage(INDEX, listed).write_text(manifest(lesson, entries), encoding="utf-8")


def _drawn(
    lesson: Lesson,
    places: list[int],
    exporters: Mapping[str, Exporter],
    request: Request,
    scratch: Path,
    options: Options,
) -> tuple[list[PlayedChapter], dict[str, list[Slide]]]:
    """Draw each format's slides. Formats with the same look share one playing of the chapters."""
    needs = {name: exporter.artwork(request) for name, exporter in exporters.items()}
    # A bare clip is cut out of the whole frame, so that both decks can use the video's motion.
    looks = {
        name: (exporters[name].restyle, need.bare and need.kind != "clip")
        for name, need in needs.items()
    }
    slides: dict[str, list[Slide]] = {}
    redrawn: set[str] = set()
    # The lesson as it was given comes last, since the result reports its beats.
    order = sorted(dict.fromkeys(looks.values()), key=lambda it: (not it[0], not it[1]))
    for restyle, bare in order or [(None, False)]:
        styled = restyle(lesson) if restyle else lesson
        own = {name: need for name, need in needs.items() if looks[name] == (restyle, bare)}
        media = tuple(sorted({it for need in own.values() for it in _MEDIA[need.kind]}))
        played, run_cache = produce(styled, places, media, scratch, options, bare=bare)
        redrawn |= {chapter.name for chapter in played if not chapter.reused}
        if not options.scenes and not any(_shown(played)):
            raise InputError("script: every beat has `skip`, so there is no slide to make.")
        for need in dict.fromkeys(own.values()):
            folder = Path(mkdtemp(dir=scratch))
            if need.kind in IMAGES:
                drawn = list(_stills(played, _MEDIA[need.kind][0], run_cache, folder))
            else:
                is_cut_out = need.bare and not bare
                source = _clear_of_words(styled, played, scratch, options) if is_cut_out else played
                drawn = list(_deck_slides(styled, source, need, run_cache, folder, options))
            slides |= {name: drawn for name in own if own[name] == need}
    for name, exporter in exporters.items():
        if exporter.pictures_only:
            slides[name] = _with_pictures(slides[name], options)
    return [replace(it, reused=it.name not in redrawn) for it in played], slides


def _with_pictures(slides: list[Slide], options: Options) -> list[Slide]:
    """Leave out the slides that show only words, of which --bare leaves nothing."""
    empty = [f"{slide.beat.scene}.{slide.beat.name}" for slide in slides if not slide.files]
    if empty and len(empty) == len(slides):
        raise InputError("--bare leaves nothing of these slides, which show only words.")
    if empty:
        options.notify(f"Left out, as --bare leaves nothing of them: {', '.join(empty)}.")
    return [slide for slide in slides if slide.files]


def _shown(
    played: Sequence[PlayedChapter],
) -> Iterator[tuple[Brief, str, RecordedBeat, dict[Medium, str]]]:
    """Each beat that has a slide, with the stem of its files."""
    for chapter in played:
        for number, (recorded, stills) in enumerate(
            zip(chapter.recorded_beats, chapter.stills, strict=True), 1
        ):
            if not recorded.beat.skip:
                stem = f"{chapter.brief.stem}-{number:02}-{recorded.beat.name}"
                yield chapter.brief, stem, recorded, stills


def _stills(
    played: list[PlayedChapter], medium: Medium, run_cache: RunCache, folder: Path
) -> Iterator[Slide]:
    for brief, stem, recorded, stills in _shown(played):
        files: dict[str, Path] = {}
        if key := stills.get(medium):
            files[medium] = run_cache.save_as(key, folder / f"{stem}.{medium}")
        yield Slide(recorded.beat, brief.title, files, brief.theme.colours)


def _deck_slides(
    lesson: Lesson,
    played: list[PlayedChapter],
    need: Artwork,
    run_cache: RunCache,
    folder: Path,
    options: Options,
) -> Iterator[Slide]:
    shown = list(_shown(played))
    wanted = []
    for _, _, recorded, stills in shown:
        # PowerPoint's bullets are there from the start, so a picture beside them does not move.
        moving = need.kind == "clip" and not (need.bare and recorded.beat.prose.kind != "figure")
        wanted.append(Wanted(recorded, stills.get("poster"), need.bare, moving))
    for (brief, stem, recorded, _), (area, keys) in zip(
        shown, deck_media(lesson, wanted, run_cache, options), strict=True
    ):
        files = {it: run_cache.save_as(keys[it], folder / f"{stem}.{it}") for it in keys}
        beat = replace(recorded.beat, area=area) if need.bare else recorded.beat
        yield Slide(beat, brief.title, files, brief.theme.colours, area)


def _clear_of_words(
    lesson: Lesson, played: list[PlayedChapter], scratch: Path, options: Options
) -> list[PlayedChapter]:
    """Play again, with no words, each chapter that has a figure which reaches in among them."""
    places: dict[str, list[int]] = {"poster": [], "clip": []}
    for it in played:
        if not all(map(is_clear_of_words, it.recorded_beats)):
            moves = any(each.beat.prose.kind == "figure" for each in it.recorded_beats)
            places["clip" if moves else "poster"].append(it.brief.place)
    bare = {
        it.brief.place: it
        for kind in filter(places.get, places)
        for it in produce(lesson, places[kind], _MEDIA[kind], scratch, options, bare=True)[0]
    }
    return [bare.get(it.brief.place, it) for it in played]
