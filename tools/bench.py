"""Measures the figures of docs/performance.md. Run it on a machine that is doing nothing else."""

import platform
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import click

from attnviz.film.choices import QUALITIES
from attnviz.lesson import load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.workers import available_cores
from tools.bench_editor import editor, editor_memory
from tools.runs import Cost, Desk, installed

ATTENTION = 'base = "attention"'
SCORES = 'scenes = ["scores"]'  # its figures are often in motion
SCORES_FOR_MANIM = "from attnviz.scenes import scores\nclass Scores(scores.Scores): pass"
SAMPLE = 'scenes = ["vectors", "heads"]'  # for what would take too long on a whole lecture
CAPTION = 'script.mask.last.caption = "The last word alone is unchanged."'
EDITED_BEATS = "mask.last", "scaling.spread", "contexts.outputs"
EDITS = {  # each row of the benchmark is the median of its edits
    "a caption edited": [
        f'script.{beat}.caption = "These are some new words."' for beat in EDITED_BEATS
    ],
    "a narration edited": [
        f'script.{beat}.narration = "These are some other words."' for beat in EDITED_BEATS
    ],
    "a chapter's title edited": ['script.mask.title = "Hiding what comes next"'],
}
LATER_EDIT = 'script.mask.future.narration = "A model must not see the word that it is to guess."'

Row = tuple[str, str]
Desks = Callable[[str], Desk]  # makes a folder with this lesson in it, and nothing cached


def real_time(seconds: float, cost: Cost) -> str:
    return (
        f"{seconds / cost.wall:.2f}× real time ({cost.wall:.0f} s for {seconds:.0f} s of video; "
        f"CPU {cost.cpu:.0f} s; peak memory {cost.megabytes:.0f} MB)"
    )


def megabytes(path: Path) -> float:
    """Of a file, or of everything in a folder."""
    return sum(it.stat().st_size for it in (path, *path.rglob("*")) if it.is_file()) / 1e6


def median_wall(run: Callable[[], Cost]) -> str:
    return f"{statistics.median(run().wall for _ in range(3)):.2f} s"


def rendered(desk: Desk, name: str, *options: str) -> Row:
    cost = desk.run("render", *options)
    size = megabytes(desk.output / "lesson.mp4") / (desk.seconds / 60)
    return name, f"{real_time(desk.seconds, cost)}; {size:.1f} MB a minute"


def beside_manim(desks: Desks) -> Iterator[Row]:
    """One chapter, drawn by attnviz and by Manim's own command."""
    yield rendered(desk := desks(SCORES), "attnviz render")
    (desk.folder / "plain.py").write_text(SCORES_FOR_MANIM, encoding="utf-8")
    cost = desk.run_bare("-qh", "--fps=30", "plain.py", "Scores", module="manim")
    with av.open(next(desk.folder.glob("media/videos/plain/*/Scores.mp4"))) as video:
        yield "manim", real_time((video.duration or 0) / av.time_base, cost)


def lectures(desks: Desks) -> Iterator[Row]:
    for name in ("gpt", "transformer"):
        yield rendered(desks(f'base = "{name}"'), name)


def edits(desks: Desks) -> Iterator[Row]:
    yield rendered(desk := desks(ATTENTION), "attention")
    yield "attention, again", median_wall(partial(desk.run, "render"))
    for what, lines in EDITS.items():
        times = []
        for line in lines:
            desk.add(line)
            times.append(desk.run("render").wall)
        yield what, f"{statistics.median(times):.1f} s; at worst {max(times):.1f} s"
    _, edited = desk.watch("render", LATER_EDIT)
    yield "a narration edited, under --watch", f"{edited:.1f} s"


def decks(desks: Desks) -> Iterator[Row]:
    desk = desks(ATTENTION)
    for options, name in {"html": "deck", "pptx": "slides.pptx", "pdf": "slides.pdf"}.items():
        cost = desk.run("slides", "--format", options)
        yield f"--format {options}", f"{cost.wall:.0f} s; {megabytes(desk.output / name):.1f} MB"


def slides(desks: Desks) -> Iterator[Row]:
    first, edited = desks(ATTENTION).watch("slides", CAPTION)
    yield "slides", f"{first:.1f} s"
    yield "a caption edited, under --watch", f"{edited:.2f} s"


def voices(desks: Desks) -> Iterator[Row]:
    for voice in ("en_US-ljspeech-medium", "af_heart") if find_spec("piper") else ():
        yield rendered(desks(f'voice = "{voice}"\n{SAMPLE}'), voice, "--voice")


def picture_quality(desks: Desks) -> Iterator[Row]:
    desk = desks(f'{ATTENTION}\ncaptions = "none"\n{SCORES}')
    desk.run("render")
    from tools.baselines import likenesses  # it imports Manim, which would weigh on what is forked

    brief = brief_for(load_lesson(desk.lesson), "scores")
    found = likenesses(brief, desk.output / f"chapters/{brief.stem}.mp4", QUALITIES["high"], 15)
    worst = min(each.psnr for each in found)
    yield "luma PSNR", f"{worst:.1f} dB at worst, of {len(found)} frames"


def small_commands(desks: Desks) -> Iterator[Row]:
    desk = desks(ATTENTION)
    for command in ("--help", "scenes", "trace"):
        yield command, median_wall(partial(desk.run_bare, command))
    yield "plan", f"{desk.run('plan').wall:.1f} s; again, {desk.run('plan').wall:.1f} s"


PARTS = {
    part.__name__: part
    for part in (
        beside_manim,
        lectures,
        edits,
        decks,
        slides,
        voices,
        small_commands,
        editor,
        editor_memory,
        picture_quality,
    )
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--commit", help="Measure this commit of attnviz, as a baseline for today's code.")
def main(parts: Sequence[str], commit: str | None) -> None:
    print(f"{available_cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    started = time.perf_counter()
    with TemporaryDirectory() as folder:
        package = installed(commit, Path(folder)) if commit else None
        desks = partial(Desk.fresh, Path(folder), package=package)
        desks('scenes = ["order"]').run("check")  # so that the bytecode is written
        for name in parts or PARTS:
            for what, figure in PARTS[name](desks):
                print(f"{name:<16}{what:<36}{figure}", flush=True)
    print(f"Measured in {(time.perf_counter() - started) / 60:.1f} minutes.")


if __name__ == "__main__":
    main()
