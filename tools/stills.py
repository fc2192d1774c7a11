"""How much of each beat the stage stands still, and what its motion looks like half way.

    python -m tools.stills [LESSON] [--scene NAME]... [--strips DIR]

It works from the plan alone, and encodes nothing. The stage is the frame between the title and the
caption. With --strips, each chapter gets a PNG with a row of frames for each stretch of motion.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from PIL import Image, ImageDraw

from attnviz.cli.options import Source, scene_option, takes_lesson
from attnviz.film.canvas import image_of
from attnviz.film.choices import QUALITIES, Quality
from attnviz.film.marks import Picture
from attnviz.film.stamps import differences, stamped
from attnviz.film.timeline import Timed, reading, timeline
from attnviz.lesson import Lesson
from attnviz.lesson.brief import brief_for
from attnviz.render.engine.play import play
from attnviz.render.engine.recorder import Recorder
from attnviz.render.job import Job, Record
from attnviz.render.options import Options
from attnviz.render.orders import Order, Orders
from attnviz.render.plan import joined
from attnviz.render.run import chosen
from attnviz.stage import STAGE
from attnviz.store.shelf import Shelf

QUALITY = QUALITIES["low"]
MOMENTS = (0.25, 0.5, 0.75, 1.0)
THUMBNAIL = Quality(480, 270, QUALITY.fps)
ROWS = 7  # on one PNG, so that it can be looked at whole
GAP = 4


class Collected(Orders):
    """Keeps every order, and draws none."""

    def __init__(self, folder: Path) -> None:
        super().__init__(Shelf(folder), QUALITY)
        self.all: dict[str, Order] = {}

    def place(self, order: Order) -> str:
        self.all[key := str(len(self.all))] = order
        return key


def moving_frames(beat: Timed, orders: Collected, shown: Picture) -> tuple[list[bool], Picture]:
    """For each frame, whether the stage differs from the frame before; and the last picture."""
    scale = QUALITY.height / 1080
    top, bottom = STAGE.area.top * scale, (STAGE.area.top + STAGE.area.height) * scale
    moving: list[bool] = []
    for frames, key in beat.shots:
        if key not in orders.all:  # a hold, or what only Manim's camera can draw
            moving += [key is not None and frames > 1] * frames
            continue
        pictures = [shown, *orders.all[key].drawing.pictures()]
        for pair in pairwise(stamped(pictures, QUALITY)):
            moving.append(any(top < it.bottom and it.top < bottom for it in differences(*pair)))
        shown = pictures[-1]
    return moving, shown


def summary(name: str, moving: Sequence[bool]) -> str:
    longest = max((len([*run]) for moves, run in groupby(moving) if not moves), default=0)
    seconds, still = len(moving) / QUALITY.fps, 1 - sum(moving) / len(moving)
    return f"{name:<28}{seconds:7.1f} s{still:7.0%}{longest / QUALITY.fps:8.1f} s"


def write_strips(beats: Sequence[Timed], orders: Collected, stem: Path) -> None:
    rows = [
        (each.beat.name, orders.all[key])
        for each in beats
        for frames, key in each.shots
        if frames > 1 and key in orders.all
    ]
    width, height = THUMBNAIL.width + GAP, THUMBNAIL.height + GAP
    for old in stem.parent.glob(f"{stem.name}-[0-9]*.png"):
        old.unlink()
    for page, first in enumerate(range(0, len(rows), ROWS), 1):
        own = rows[first : first + ROWS]
        sheet = Image.new("RGB", (len(MOMENTS) * width, len(own) * height), "grey")
        for row, (name, (drawing, background, _)) in enumerate(own):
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
    lesson: Lesson, name: str, last: Record | None, orders: Collected, scratch: Path
) -> tuple[Record, list[Timed]]:
    place = lesson.scenes.index(name)
    if place and not last:
        before = Job(brief_for(lesson, lesson.scenes[place - 1]), (), QUALITY)
        last = play(Recorder(before, orders), scratch)
    job = Job(brief_for(lesson, name), ("video",), QUALITY)
    takes = joined(record := play(Recorder(job, orders), scratch), last, job, orders)
    return record, timeline(takes, reading, lesson.pace, QUALITY.fps)


@click.command(help=__doc__)
@takes_lesson
@scene_option
@click.option("--strips", type=Path, metavar="DIR", help="Write frames of the motion here.")
def main(source: Source, scenes: Sequence[str], strips: Path | None) -> None:
    lesson, whole, records = source.load(), list[bool](), dict[int, Record]()
    click.echo(f"{'':<28}{'length':>9}{'still':>7}{'longest':>10}")
    for name in chosen(lesson, Options(scenes=scenes)):
        place = lesson.scenes.index(name)
        with TemporaryDirectory() as scratch:
            orders = Collected(Path(scratch))
            record, beats = planned(lesson, name, records.get(place - 1), orders, Path(scratch))
        records, shown, start = {place: record}, Picture(), len(whole)
        for each in beats:
            moving, shown = moving_frames(each, orders, shown)
            click.echo(summary(f"  {name}.{each.beat.name}", moving))
            whole += moving
        click.echo(summary(name, whole[start:]))
        if strips:
            strips.mkdir(parents=True, exist_ok=True)
            write_strips(beats, orders, strips / name)
    click.echo(summary("in all", whole))


if __name__ == "__main__":
    main()
