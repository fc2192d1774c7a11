"""How much of each beat the stage stands still, and what its motion looks like half way.

    python -m tools.stills [LESSON] [--scene NAME]... [--strips DIR]

It works from the plan alone, and encodes nothing. The stage is the frame between the title and the
caption. A dip is a move in which it has less than half the ink of the emptier of its ends, and a
cut is one in which most of it changes at once. With --strips, each chapter gets a PNG with a row of
frames for each stretch of motion.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from PIL import Image, ImageDraw

from attnviz.cli.options import Source, scene_option, takes_lesson
from attnviz.core import Array
from attnviz.film.canvas import image_of
from attnviz.film.choices import QUALITIES, Quality
from attnviz.film.marks import Picture
from attnviz.film.pixel_marks import Colour, differences, in_pixels
from attnviz.film.timeline import TimedBeat, silent_narration, timeline
from attnviz.lesson.brief import Brief, briefs_for
from attnviz.render.draw_queue import DrawQueue, DrawTask
from attnviz.render.engine.play import play
from attnviz.render.engine.recorder import Recorder
from attnviz.render.job import ChapterRecord, Job
from attnviz.render.options import Options
from attnviz.render.plan import joined
from attnviz.render.run import chosen
from attnviz.stage import STAGE
from attnviz.store.run_cache import RunCache

QUALITY = QUALITIES["low"]
MOMENTS = (0.25, 0.5, 0.75, 1.0)
THUMBNAIL = Quality(480, 270, QUALITY.fps)
ROWS = 7  # on one PNG, so that it can be looked at whole
GAP = 4
GLIMPSE, GLIMPSES = Quality(192, 108, QUALITY.fps), 8  # how a move is looked at for dips and cuts


class Collected(DrawQueue):
    """Keeps every task, and draws none."""

    def __init__(self, folder: Path) -> None:
        super().__init__(RunCache(folder), QUALITY)
        self.all: dict[str, DrawTask] = {}

    def add(self, task: DrawTask) -> str:
        self.all[key := str(len(self.all))] = task
        return key


def stage_rows(quality: Quality) -> tuple[float, float]:
    scale = quality.height / 1080
    return STAGE.area.top * scale, (STAGE.area.top + STAGE.area.height) * scale


def ink(picture: Picture, background: Colour) -> Array:
    """How far each pixel of the stage is from the background."""
    top, bottom = map(round, stage_rows(GLIMPSE))
    drawn, blank = (np.asarray(image_of(it, GLIMPSE, background), float) for it in (picture, []))
    return np.asarray(np.abs(drawn - blank)[top:bottom].max(axis=2))


def jolts(pictures: Sequence[Picture], background: Colour) -> list[str]:
    """The dip and the cut of a move, if it has them. It starts from the first picture."""
    later = np.unique(np.linspace(1, len(pictures) - 1, GLIMPSES).round().astype(int))
    before, first, *_ = inks = [ink(pictures[frame], background) for frame in (0, *later)]
    amounts, found = [each.sum() for each in inks], []
    if min(amounts) < (emptier := min(amounts[0], amounts[-1])) / 2:
        found.append(f"dips to {min(amounts) / emptier:.0%}")
    if np.abs(first - before).sum() > np.maximum(first, before).sum() / 2 and before.any():
        found.append("cuts")
    return found


def watch(
    beat: TimedBeat, queue: Collected, shown: Picture
) -> tuple[list[bool], list[str], Picture]:
    """For each frame, whether the stage differs from the one before; jolts; the last picture."""
    top, bottom = stage_rows(QUALITY)
    moving, found = list[bool](), list[str]()
    for frames, key in beat.frame_runs:
        if key not in queue.all:  # a hold, or what only Manim's camera can draw
            moving += [key is not None and frames > 1] * frames
            continue
        drawing, background, *_ = queue.all[key]
        pictures = [shown, *drawing.pictures()]
        for pair in pairwise(in_pixels(pictures, QUALITY)):
            moving.append(any(top < it.bottom and it.top < bottom for it in differences(*pair)))
        if any(moving[-frames:]):
            found += jolts(pictures, background)
        shown = pictures[-1]
    return moving, found, shown


def summary(name: str, moving: Sequence[bool], *notes: str) -> str:
    longest = max((len([*run]) for moves, run in groupby(moving) if not moves), default=0)
    seconds, still = len(moving) / QUALITY.fps, 1 - sum(moving) / len(moving)
    figures = f"{name:<28}{seconds:7.1f} s{still:7.0%}{longest / QUALITY.fps:8.1f} s"
    return "   ".join([figures, *notes])


def write_strips(beats: Sequence[TimedBeat], queue: Collected, stem: Path) -> None:
    rows = [
        (each.beat.name, queue.all[key])
        for each in beats
        for frames, key in each.frame_runs
        if frames > 1 and key in queue.all
    ]
    width, height = THUMBNAIL.width + GAP, THUMBNAIL.height + GAP
    for old in stem.parent.glob(f"{stem.name}-[0-9]*.png"):
        old.unlink()
    for page, first in enumerate(range(0, len(rows), ROWS), 1):
        own = rows[first : first + ROWS]
        sheet = Image.new("RGB", (len(MOMENTS) * width, len(own) * height), "grey")
        for row, (name, (drawing, background, *_)) in enumerate(own):
            pictures = list(drawing.pictures())
            for column, moment in enumerate(MOMENTS):
                picture = pictures[max(0, round(moment * len(pictures)) - 1)]
                sheet.paste(
                    image_of(picture, THUMBNAIL, background), (column * width, row * height)
                )
            label = f"{name}, {drawing.frames / QUALITY.fps:.1f} s"
            ImageDraw.Draw(sheet).text((2, row * height), label, "magenta", font_size=13)
        sheet.save(path := stem.with_name(f"{stem.name}-{page}.png"))
        click.echo(f"Wrote {path}", err=True)


def planned(
    briefs: Sequence[Brief], place: int, last: ChapterRecord | None, queue: Collected, scratch: Path
) -> tuple[ChapterRecord, list[TimedBeat], Picture]:
    """The chapter at a place of the running order, from 1, and the picture that it starts from."""
    if place > 1 and not last:
        before = Job(briefs[place - 2], (), QUALITY)
        last = play(Recorder(before, queue), scratch)
    job = Job(briefs[place - 1], ("video",), QUALITY)
    recorded_beats = joined(record := play(Recorder(job, queue), scratch), last, job, queue)
    shown = last.closing.picture if last and last.closing else Picture()
    return record, timeline(recorded_beats, silent_narration, job.brief.pace, QUALITY.fps), shown


@click.command(help=__doc__)
@takes_lesson
@scene_option
@click.option("--strips", type=Path, metavar="DIR", help="Write frames of the motion here.")
def main(source: Source, scenes: Sequence[str], strips: Path | None) -> None:
    lesson, whole, records = source.load(), list[bool](), dict[int, ChapterRecord]()
    jolted = list[str]()
    click.echo(f"{'':<28}{'length':>9}{'still':>7}{'longest':>10}")
    briefs = list(briefs_for(lesson))
    for place in chosen(lesson, Options(scenes=scenes)):
        name = briefs[place - 1].stem
        with TemporaryDirectory() as scratch:
            queue = Collected(Path(scratch))
            last = records.get(place - 1)
            record, beats, shown = planned(briefs, place, last, queue, Path(scratch))
        records, start = {place: record}, len(whole)
        for each in beats:
            moving, found, shown = watch(each, queue, shown)
            click.echo(summary(f"  {each.beat.scene}.{each.beat.name}", moving, *found))
            jolted += found
            whole += moving
        if beats:
            click.echo(summary(name, whole[start:]))
        if strips:
            strips.mkdir(parents=True, exist_ok=True)
            write_strips(beats, queue, strips / name)
    cuts = jolted.count("cuts")
    click.echo(summary("in all", whole, f"dips: {len(jolted) - cuts}", f"cuts: {cuts}"))


if __name__ == "__main__":
    main()
