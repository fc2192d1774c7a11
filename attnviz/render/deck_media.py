"""Makes the pictures and clips of the decks.

A clip is cut out of the very segments that the video is made of, and compressed harder. It holds
the figure and no words, so the HTML deck and PowerPoint use the same file.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import av
from av.filter import Graph
from av.video.frame import PictureType
from PIL import Image
from tqdm import tqdm

from attnviz.errors import RenderError
from attnviz.export.decks.poster import poster
from attnviz.export.video.clips import SHARP_FRAMES, Frames, write_deck_clip
from attnviz.export.video.mp4 import write_mp4
from attnviz.film.beat import FRAME, Area
from attnviz.film.choices import QUALITIES, Quality
from attnviz.film.extent import MARGIN, area_of, at_least, pixels_of
from attnviz.film.pixel_marks import Rectangle
from attnviz.film.timeline import FrameRun, RecordedBeat
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import drawing_key, planning_key
from attnviz.render.options import Options
from attnviz.render.text_layer import frames_of
from attnviz.store import cache
from attnviz.store.run_cache import RunCache
from attnviz.workers import hired

SMALLEST_CLIP = 64  # pixels each way, since some decoders refuse a tiny video


class Wanted(NamedTuple):
    """What a deck needs of one beat."""

    recorded: RecordedBeat
    poster: str | None  # the key of its whole picture
    cropped: bool  # the picture shows only the figure's area, as the clip always does
    moving: bool


class Media(NamedTuple):
    area: Area | None  # of the figure. None if the beat has none
    keys: dict[str, str]  # of its "png" and its "mp4", if it has them


def is_clear_of_words(recorded: RecordedBeat) -> bool:
    """Whether the beat's figure can be cut out of its slide without taking any words with it."""
    prose, area = recorded.beat.prose, _area_of_clip(recorded)
    if prose.kind != "figure" or area is None:
        return prose.kind == "figure"
    title, bottom = prose.title.room, area.top + area.height
    is_under_title = area.top >= title.top + title.height or area.left >= title.left + title.width
    return is_under_title and (not prose.caption.paragraphs or bottom <= prose.caption.room.top)


def _area_of_clip(recorded: RecordedBeat) -> Area | None:
    """All that the figure covers, less any of the margin above it that would touch the title."""
    area, title = recorded.area, recorded.beat.prose.title.room
    if area and 0 < (overlap := title.top + title.height + 3 - area.top) <= MARGIN:
        return area._replace(top=area.top + overlap, height=area.height - overlap)
    return area


def deck_media(
    lesson: Lesson, wanted: Sequence[Wanted], run_cache: RunCache, options: Options
) -> list[Media]:
    """Make whatever the cache lacks of these beats' pictures and clips."""
    quality, found = QUALITIES[options.quality], []
    makers: dict[str, Callable[[Path], None]] = {}
    for recorded, picture, cropped, moving in wanted:
        keys = {"png": picture} if picture and not cropped else {}
        area = _area_of_clip(recorded) if moving else recorded.beat.area
        if area and picture:
            crop = pixels_of(at_least(area, SMALLEST_CLIP * FRAME.width / quality.width), quality)
            area = area_of(crop, quality)
            if cropped:
                keys["png"] = cache.key_of(drawing_key(__name__), picture, crop)
                makers[keys["png"]] = partial(_write_part, picture, crop, run_cache)
            if moving and recorded.moves:
                frame_runs = _frame_runs_of(recorded)
                keys["mp4"] = cache.key_of(drawing_key(__name__), quality, frame_runs, crop)
                makers[keys["mp4"]] = partial(_write_clip, frame_runs, crop, run_cache, quality)
        found.append(Media(area, keys))
    make_missing(lesson, makers, run_cache, options)
    return found


def make_missing(
    lesson: Lesson,
    makers: Mapping[str, Callable[[Path], None]],
    run_cache: RunCache,
    options: Options,
) -> None:
    """For each key that the cache lacks, have a worker write its file with its maker."""
    tasks = {
        key: partial(_keep, key, it, run_cache)
        for key, it in makers.items()
        if not run_cache.has(key)
    }
    if tasks:
        bar = {"desc": "Making clips", "unit": "file", "leave": False, "disable": None}
        with hired(options.workers, planning_key(lesson.theme)) as workers:
            try:
                list(tqdm(workers.run(tasks), total=len(tasks), **bar))
            except OSError as error:
                raise RenderError(f"a clip could not be written: {error}") from error
        cache.trim()


def _frame_runs_of(recorded: RecordedBeat) -> list[FrameRun]:
    """The beat's motion, with no waits for cues or at its end, since the presenter talks."""
    frame_runs = recorded.frame_runs
    while frame_runs and not frame_runs[-1].segment:
        frame_runs.pop()
    return [*frame_runs, FrameRun(1, recorded.last_picture), FrameRun(SHARP_FRAMES - 1)]


def _keep(key: str, write: Callable[[Path], None], run_cache: RunCache) -> None:
    write(draft := run_cache.folder / f"{key}.draft")
    run_cache.keep(key, draft.read_bytes())
    draft.unlink()


def _write_part(picture: str, crop: Rectangle, run_cache: RunCache, target: Path) -> None:
    with Image.open(BytesIO(run_cache.read(picture))) as whole:
        part = whole.crop(crop)
    if part.mode == "P":
        part.save(target, "png")
    else:
        target.write_bytes(poster(part))


def _write_clip(
    frame_runs: list[FrameRun], crop: Rectangle, run_cache: RunCache, quality: Quality, target: Path
) -> None:
    write_mp4(
        frames_of(frame_runs, run_cache, quality), quality, whole := target.with_suffix(".mp4")
    )
    length = sum(frame_run.frames for frame_run in frame_runs)
    write_deck_clip(Frames(lambda _: _cropped(whole, crop, length), length, quality.fps), target)
    whole.unlink()


def _cropped(video: Path, crop: Rectangle, length: int) -> Iterator[av.VideoFrame]:
    """Only the settled picture is marked as a keyframe, so that it holds no trace of the motion."""
    left, top, right, bottom = crop
    with av.open(video) as file:
        stream, graph = file.streams.video[0], Graph()
        stream.thread_count = graph.threads = 1
        cutter = graph.add("crop", f"{right - left}:{bottom - top}:{left}:{top}")
        source = graph.add_buffer(template=stream)
        graph.link_nodes(source, cutter, graph.add("buffersink")).configure()
        for number, frame in enumerate(file.decode(stream)):
            graph.push(frame)
            part = graph.vpull()
            part.pict_type = PictureType.I if number == length - SHARP_FRAMES else PictureType.NONE
            yield part
