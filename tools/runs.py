"""Runs attnviz in a process of its own, and measures what that costs."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process
    said: str


def installed(commit: str, scratch: Path) -> Path:
    """Install a commit of this repository, without its dependencies, and return its folder."""
    source, package = f"git+{Path(__file__).parents[1].as_uri()}@{commit}", scratch / "package"
    options = ["--quiet", "--no-deps", "--target", str(package)]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return package


@dataclass(frozen=True)
class Desk:
    """A folder with a lesson file, and its own output, cache and fonts."""

    folder: Path
    package: Path | None = None  # where another attnviz is installed, to be run instead of this one

    @classmethod
    def fresh(cls, scratch: Path, lesson: str, package: Path | None = None) -> "Desk":
        desk = cls(Path(mkdtemp(dir=scratch)), package)
        desk.lesson.write_text(lesson, encoding="utf-8")
        return desk

    @property
    def lesson(self) -> Path:
        return self.folder / "lesson.toml"

    @property
    def output(self) -> Path:
        return self.folder / "renders/lesson"

    @property
    def seconds(self) -> float:
        """Of its video."""
        return float(json.loads((self.output / "video.json").read_bytes())["beats"][-1]["end"])

    def add(self, line: str) -> None:
        with self.lesson.open("a", encoding="utf-8") as file:
            file.write(f"\n{line}")

    def run(self, command: str, *options: str) -> Cost:
        return self.run_bare(command, self.lesson.name, *options)

    def run_bare(self, *arguments: str, module: str = "attnviz") -> Cost:
        started = time.perf_counter()
        with self.started(*arguments, module=module) as process:
            said = "".join(process.stdout or ())
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(said)
        wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        return Cost(wall, cpu, usage.ru_maxrss * 1024 / 1e6, said)

    def watch(self, command: str, line: str) -> tuple[float, float]:
        """The seconds to the end of a first round, and from the saving of a line to the next."""
        started = time.perf_counter()
        with self.started(command, self.lesson.name, "--watch") as process:

            def round_ends() -> float:
                if not any("Wrote" in said for said in process.stdout or ()):
                    raise SystemExit(f"{command} --watch stopped")
                return time.perf_counter()

            first = round_ends() - started
            time.sleep(2)  # for the watcher to be listening
            saved = time.perf_counter()
            self.add(line)
            return first, round_ends() - saved

    @contextmanager
    def started(
        self, *arguments: str, module: str = "attnviz"
    ) -> Iterator["subprocess.Popen[str]"]:
        # The cache is a folder named attnviz, which in this one would pass for the package.
        homes = {"XDG_CACHE_HOME": str(self.folder / "cache"), "XDG_DATA_HOME": str(self.folder)}
        environment = os.environ | homes
        if self.package:
            environment["PYTHONPATH"] = str(self.package)
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        environment.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        with subprocess.Popen(
            [sys.executable, "-u", "-m", module, *arguments],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.terminate()
