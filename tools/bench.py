"""Measures the figures of docs/performance.md. Run it on a machine that is doing nothing else."""

import json
import platform
import shutil
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from attnviz.film.choices import QUALITIES
from attnviz.lesson import load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.lesson.look.fonts import default_font_file
from attnviz.workers import available_cores
from tools.bench_editor import editor, editor_memory
from tools.runs import Cost, Desk, unpack

RELEASE = "0eb2061"
RELEASED = "hook vectors qkv scores scaling softmax mixing mask contexts sharpness heads order"
RELEASED_CHAPTERS = [*RELEASED.split(), "pronoun", "recap"]
SAMPLE = ["vectors", "heads"]  # for what would take too long on a whole lesson
BUSIEST = "scores"
CAPTION = 'script.mask.last.caption = "The last word alone is unchanged."'

Row = tuple[str, str]
Desks = Callable[[str], Desk]


def lesson_of(chapters: Sequence[str]) -> str:
    return f"scenes = {json.dumps(chapters)}"


def real_time(desk: Desk, cost: Cost) -> str:
    speed = desk.seconds / cost.wall
    return (
        f"{speed:.1f}× real time ({cost.wall:.0f} s for {desk.seconds:.0f} s; CPU {cost.cpu:.0f} s)"
    )


def size(desk: Desk) -> str:
    megabytes = (desk.output / "lesson.mp4").stat().st_size / 1e6
    return f"{megabytes / (desk.seconds / 60):.1f} MB a minute"


def redrawing(cost: Cost, chapters: Sequence[str]) -> str:
    reused = cost.said.partition("Reused from the cache: ")[2].partition(".\n")[0].split(", ")
    redrawn = ", ".join(name for name in chapters if name not in reused) or "nothing"
    return f"{cost.wall:.1f} s on {cost.cpu / cost.wall:.1f} cores; redraws {redrawn}"


def median_wall(run: Callable[[], Cost]) -> str:
    return f"{statistics.median(run().wall for _ in range(3)):.2f} s"


def video(desks: Desks) -> Iterator[Row]:
    desk = desks(lesson_of(RELEASED_CHAPTERS))
    yield "render", real_time(desk, cost := desk.run("render"))
    yield "size, peak memory", f"{size(desk)}, {cost.megabytes:.0f} MB"
    yield "render again", median_wall(partial(desk.run, "render"))
    desk.add(CAPTION)
    yield "a caption edited", redrawing(desk.run("render"), RELEASED_CHAPTERS)
    desk.add('script.mask.last.narration = "The last word already sees all of the others."')
    yield "narration edited", redrawing(desk.run("render"), RELEASED_CHAPTERS)
    desk.add('script.mask.title = "Hiding what comes next"')
    yield "a whole chapter changed", redrawing(desk.run("render"), RELEASED_CHAPTERS)
    (desk.folder / "fonts").mkdir()
    shutil.copyfile(default_font_file(), desk.folder / "fonts/another.ttf")
    yield "a font installed", redrawing(desk.run("render"), RELEASED_CHAPTERS)


def slides(desks: Desks) -> Iterator[Row]:
    first, edited = desks(lesson_of(RELEASED_CHAPTERS)).watch("slides", CAPTION)
    yield "slides", f"{first:.1f} s"
    yield "a caption edited, slides --watch", f"{edited:.2f} s"


def voice(desks: Desks) -> Iterator[Row]:
    if find_spec("piper"):
        desk = desks(lesson_of(SAMPLE))
        yield "render --voice, of the sample", real_time(desk, desk.run("render", "--voice"))


def planned_and_rendered(desk: Desk) -> Iterator[Row]:
    yield "plan", f"{desk.run('plan').wall:.1f} s; again, {desk.run('plan').wall:.1f} s"
    yield "render", real_time(desk, cost := desk.run("render"))
    yield "size, peak memory", f"{size(desk)}, {cost.megabytes:.0f} MB"


def lecture(desks: Desks) -> Iterator[Row]:
    yield from planned_and_rendered(desk := desks('base = "attention"'))
    desk = desks(f'base = "attention"\ncaptions = "none"\n{lesson_of([BUSIEST])}')
    desk.run("render")
    from tools.baselines import likenesses  # it imports Manim, which would weigh on what is forked

    brief = brief_for(load_lesson(desk.lesson), BUSIEST)
    found = likenesses(brief, desk.output / f"chapters/{brief.stem}.mp4", QUALITIES["high"], 15)
    worst = min(each.psnr for each in found)
    yield f"luma PSNR in {BUSIEST}", f"{worst:.1f} dB at worst, of {len(found)} frames"


def second_lecture(desks: Desks) -> Iterator[Row]:
    yield from planned_and_rendered(desks('base = "transformer"'))


def decks(desks: Desks, scene: str | None) -> Iterator[Row]:
    """The video of `attention`, two edits to its wording, and its decks."""
    lesson = 'base = "attention"\n' + (lesson_of([scene]) if scene else "")
    desk = desks(lesson)
    yield "render", real_time(desk, video := desk.run("render"))
    yield "size", size(desk)
    beats = json.loads((desk.output / "video.json").read_bytes())["beats"]
    beat = next(it for it in beats[len(beats) // 2 :] if it["caption"])
    for entry in ("caption", "narration"):
        desk.add(f'script.{beat["scene"]}.{beat["name"]}.{entry} = "These words are new."')
        yield f"a {entry} edited", redrawing(desk.run("render"), [beat["scene"]])
    desk = desks(lesson)
    for options, name in {
        "html": "deck",
        "pptx": "slides.pptx",
        "pptx --still": "slides.pptx",
    }.items():
        cost = desk.run("slides", "--format", *options.split())
        files = [desk.output / name, *(desk.output / name).rglob("*")]
        megabytes = sum(file.stat().st_size for file in files if file.is_file()) / 1e6
        times = (
            f"{cost.wall:.0f} s, {cost.wall / video.wall:.1f} times the video; CPU {cost.cpu:.0f} s"
        )
        yield f"slides --format {options}", f"{times}; {megabytes:.1f} MB"


def the_rest(desks: Desks) -> Iterator[Row]:
    desk = desks(lesson_of(RELEASED_CHAPTERS))
    cost = desk.run("slides", "--format", "pdf")
    megabytes = (desk.output / "slides.pdf").stat().st_size / 1e6
    yield "slides --format pdf", f"{cost.wall:.1f} s, {megabytes:.1f} MB"
    desk.run("clip", "--scene=mixing", "--beat=matrix", "-o", "beat.gif")
    yield "a GIF of mixing.matrix", f"{(desk.folder / 'beat.gif').stat().st_size / 1e6:.1f} MB"
    for command in ("--help", "scenes", "trace"):
        yield command, median_wall(partial(desk.run_bare, command))
    desk = desks(lesson_of(SAMPLE))
    yield "render -q low, of the sample", real_time(desk, desk.run("render", "-q", "low"))
    desk = desks(lesson_of(["heads"]))
    peaks = (desk.run("render", f"--set=pace={pace}").megabytes for pace in (2, 0.5))
    yield "peak memory at pace 2, and 0.5", ", ".join(f"{peak:.0f} MB" for peak in peaks)
    yield "peak memory at 4k", f"{desk.run('render', '-q', '4k', '--set=pace=4').megabytes:.0f} MB"


def report(whose: str, rows: Iterator[Row]) -> None:
    for what, figure in rows:
        print(f"{whose:<16}{what:<36}{figure}", flush=True)


COMPARED = {part.__name__: part for part in (video, slides, voice)}
OURS = {part.__name__: part for part in (the_rest, second_lecture, lecture, editor, editor_memory)}
ALL = ["decks", *COMPARED, *OURS]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(ALL))
@click.option("--ours", is_flag=True, help=f"Leave out the rows of {RELEASE}.")
@click.option("--scene", metavar="NAME", help="In `decks`, play only this chapter.")
def main(parts: Sequence[str], ours: bool, scene: str | None) -> None:
    print(f"{available_cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    started = time.perf_counter()
    with TemporaryDirectory() as folder:
        now = partial(Desk.fresh, Path(folder), None)
        then = None if ours else partial(Desk.fresh, Path(folder), unpack(RELEASE, Path(folder)))
        for desks in filter(None, (now, then)):
            desks(lesson_of(["order"])).run("check")  # so that its bytecode is written
        for name in parts or ALL:
            if name in OURS:
                report(name, OURS[name](now))
                continue
            part = partial(decks, scene=scene) if name == "decks" else COMPARED[name]
            report("now", part(now))
            if then:
                report(RELEASE, part(then))
    print(f"Measured in {(time.perf_counter() - started) / 60:.1f} minutes.")


if __name__ == "__main__":
    main()
