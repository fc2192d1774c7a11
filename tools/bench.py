"""Measures the figures of docs/performance.md. Run it on a machine that is doing nothing else."""

import json
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from attnviz.builtin import chapters
from attnviz.render.workers import available_cores
from tools.baselines import compare_with_baselines

SAMPLE = ("vectors", "mixing", "sharpness")  # for what would take an hour on the whole lesson
ONLY_SAMPLE = [f"--scene={name}" for name in SAMPLE]
SCENES = Path(__file__).parents[1] / "scenes"
Row = tuple[str, str]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process
    said: str


def run(folder: Path, module: str, *arguments: str | Path) -> Cost:
    """The folder holds the run's output and its cache."""
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    environment.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    command, started = [sys.executable, "-m", module, *arguments], time.perf_counter()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    wall, said = time.perf_counter() - started, (folder / "log").read_text()
    if status:
        raise SystemExit(said)
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, said)


def median_wall(folder: Path, *arguments: str) -> str:
    return f"{statistics.median(run(folder, 'attnviz', *arguments).wall for _ in range(5)):.2f} s"


def length(folder: Path) -> float:
    manifest = json.loads((folder / "renders/attention/video.json").read_bytes())
    return float(manifest["beats"][-1]["end"])


def real_time(folder: Path, cost: Cost) -> str:
    seconds = length(folder)
    return f"{seconds / cost.wall:.1f}× real time ({cost.wall:.0f} s for {seconds:.0f} s)"


def at_high(folder: Path) -> Iterator[Row]:
    cost, output = run(folder, "attnviz", "render"), folder / "renders/attention"
    yield "render", real_time(folder, cost)
    yield "peak memory", f"{cost.megabytes:.0f} MB"
    rate = (output / "lesson.mp4").stat().st_size / 1e6 / (length(folder) / 60)
    yield "size", f"{rate:.1f} MB a minute"
    yield "render again", median_wall(folder, "render")
    with ProcessPoolExecutor(available_cores()) as pool:
        found = list(pool.map(compare_with_baselines, sorted(output.glob("chapters/*.mp4"))))
    x264, ratios = sum(cpu for cpu, _ in found), [each for _, psnr in found for each in psnr]
    yield "CPU against x264", f"{cost.cpu / x264:.2f}× ({cost.cpu:.0f} s against {x264:.0f} s)"
    yield "luma PSNR", f"{min(ratios):.1f} dB at worst, of {len(ratios)} frames"
    for change in ("contexts.embeddings.eat=[0.9, 0]", "script.mask.last.caption=Unchanged."):
        cost = run(folder, "attnviz", "render", "--set", change)
        reused = cost.said.partition("Reused from the cache:")[2].partition("\n")[0]
        redrawn = ", ".join(name for name in chapters() if name not in reused)
        yield f"after {change}", f"{cost.wall:.0f} s, redrawing {redrawn}"


def against_manim(folder: Path) -> Iterator[Row]:
    size = ("--resolution", "1920,1080", "--fps", "30")
    classes = {name: chapters()[name].scene.partition(":")[2] for name in SAMPLE}
    plain = sum(run(folder, "manim", *size, SCENES / f"{n}.py", c).wall for n, c in classes.items())
    for workers in (available_cores(), 1):
        ours = run(folder, "attnviz", "render", "--force", f"-j{workers}", *ONLY_SAMPLE).wall
        yield (
            f"against manim, -j {workers}",
            f"{plain / ours:.1f}× ({ours:.0f} s against {plain:.0f} s)",
        )


def at_low(folder: Path) -> Iterator[Row]:
    yield "render -q low", real_time(folder, run(folder, "attnviz", "render", "-q", "low"))


def memory(folder: Path) -> Iterator[Row]:
    cost = run(folder, "attnviz", "render", "-q", "4k", *ONLY_SAMPLE)
    yield "peak memory at 4k", f"{cost.megabytes:.0f} MB"
    for pace in (2, 0.5):
        cost = run(folder, "attnviz", "render", "--scene=mixing", f"--set=pace={pace}")
        yield f"peak memory of mixing at pace {pace}", f"{cost.megabytes:.0f} MB"


def the_rest(folder: Path) -> Iterator[Row]:
    yield "slides", f"{run(folder, 'attnviz', 'slides').wall:.1f} s"
    cost = run(folder, "attnviz", "slides", "--format", "pdf")
    size = (folder / "renders/attention/slides.pdf").stat().st_size / 1e6
    yield "slides --format pdf", f"{cost.wall:.1f} s, {size:.1f} MB"
    for command in ("--help", "scenes", "trace"):
        yield command, median_wall(folder, command)
    if find_spec("piper"):
        yield "render --voice", real_time(folder, run(folder, "attnviz", "render", "--voice"))


def main() -> None:
    print(f"{available_cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    with TemporaryDirectory() as scratch:
        for part in (at_high, against_manim, at_low, memory, the_rest):
            for what, figure in part(Path(mkdtemp(dir=scratch))):
                print(f"{what:<44}{figure}", flush=True)


if __name__ == "__main__":
    main()
