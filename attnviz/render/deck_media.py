"""Makes the pictures and clips of the decks.

A clip is cut out of the very segments that the video is made of, and compressed harder. It holds
the figure and no words, so the HTML deck and PowerPoint use the same file.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av
from av.filter import Graph
from av.video.frame import PictureType
from PIL import Image
from tqdm import tqdm

from attnviz.errors import RenderError
from attnviz.export.animation import SHARP_FRAMES, Frames, write_deck_clip
from attnviz.export.mp4 import write_mp4
from attnviz.export.poster import poster
from attnviz.film.beat import FRAME, Area
from attnviz.film.choices import QUALITIES, Quality
from attnviz.film.extent import area_of, at_least, pixels_of
from attnviz.film.stamps import Rectangle
from attnviz.film.timeline import Shot, Take
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import drawing_key, planner
from attnviz.render.options import Options
from attnviz.render.text_layer import frames_of
from attnviz.store import cache
from attnviz.store.shelf import Shelf
from attnviz.workers import hired

SMALLEST_CLIP = 64  # pixels each way, since some decoders refuse a tiny video


class Wanted(NamedTuple):
    """What a deck needs of one beat."""

    take: Take
    poster: str | None  # the key of its whole picture
    cropped: bool  # the picture shows only the figure's area, as the clip always does
    moving: bool


class Media(NamedTuple):
    area: Area | None  # of the figure. None if the beat has none
    keys: dict[str, str]  # of its "png" and its "mp4", if it has them


def is_clear_of_words(take: Take) -> bool:
    """Whether the beat's figure can be cut out of its slide without taking any words with it."""
    prose, area = take.beat.prose, take.area
    if prose.kind != "figure" or area is None:
        return prose.kind == "figure"
    title, bottom = prose.title.room, area.top + area.height
    is_under_title = area.top >= title.top + title.height or area.left >= title.left + title.width
    return is_under_title and (not prose.caption.paragraphs or bottom <= prose.caption.room.top)


def deck_media(
    lesson: Lesson, wanted: Sequence[Wanted], shelf: Shelf, options: Options
) -> list[Media]:
    """Make whatever the cache lacks of these beats' pictures and clips."""
    quality, found = QUALITIES[options.quality], []
    makers: dict[str, Callable[[Path], None]] = {}
    for take, picture, cropped, moving in wanted:
        keys = {"png": picture} if picture and not cropped else {}
        area = take.area if moving else take.beat.area
        if area and picture:
            crop = pixels_of(at_least(area, SMALLEST_CLIP * FRAME.width / quality.width), quality)
            area = area_of(crop, quality)
            if cropped:
                keys["png"] = cache.key_of(drawing_key(__name__), picture, crop)
                makers[keys["png"]] = partial(_write_part, shelf.path(picture), crop)
            if moving and take.moves:
                shots = _shots_of(take)
                keys["mp4"] = cache.key_of(drawing_key(__name__), quality, shots, crop)
                makers[keys["mp4"]] = partial(_write_clip, shots, crop, shelf, quality)
        found.append(Media(area, keys))
    tasks = {
        key: partial(_keep, key, it, shelf) for key, it in makers.items() if not shelf.has(key)
    }
    if tasks:
        bar = {"desc": "Making the deck", "unit": "file", "leave": False, "disable": None}
        with hired(options.workers, planner(lesson.theme)) as workers:
            try:
                list(tqdm(workers.run(tasks), total=len(tasks), **bar))
            except OSError as error:
                raise RenderError(f"a clip could not be written: {error}") from error
        cache.trim()
    return found


def _shots_of(take: Take) -> list[Shot]:
    """The beat's motion, with no waits for cues or at its end, since the presenter talks."""
    shots = take.shots
    while shots and not shots[-1].segment:
        shots.pop()
    return [*shots, Shot(1, take.rest), Shot(SHARP_FRAMES - 1)]


def _keep(key: str, write: Callable[[Path], None], shelf: Shelf) -> None:
    write(draft := shelf.path(f"{key}.draft"))
    shelf.keep(key, draft.read_bytes())
    draft.unlink()


def _write_part(picture: Path, crop: Rectangle, target: Path) -> None:
    with Image.open(picture) as whole:
        part = whole.crop(crop)
    if part.mode == "P":
        part.save(target, "png")
    else:
        target.write_bytes(poster(part))


def _write_clip(
    shots: list[Shot], crop: Rectangle, shelf: Shelf, quality: Quality, target: Path
) -> None:
    write_mp4(frames_of(shots, shelf, quality), quality, whole := target.with_suffix(".mp4"))
    length = sum(shot.frames for shot in shots)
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
