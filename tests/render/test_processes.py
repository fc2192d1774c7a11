"""The real command in a process of its own: interrupted, killed, run twice at once, watching."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from attnviz.lesson.look.fonts import default_font_file
from tests.lessons import OWN, SHORT, beats_in, contents, own_scene

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="POSIX signals")]
STALLING = "import time\nopen('started', 'w').close()\ntime.sleep(600)"


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "attnviz", *arguments, "lesson.toml", "-q", "low"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(psutil.Popen(command, cwd=tmp_path, process_group=0, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.wait()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    "stop",
    [
        lambda run: os.killpg(run.pid, signal.SIGINT),
        lambda run: run.kill(),
        lambda run: max(run.children(), key=lambda child: child.memory_info().rss).kill(),
    ],
    ids=["ctrl-c", "kill", "a worker is killed"],
)
def test_a_stopped_run_loses_nothing_and_leaves_no_worker(attnviz, start, write, tmp_path, stop):
    write(own_scene(""), "mine.py")
    attnviz("render", write(OWN), "-q", "low")
    before = contents(tmp_path / "renders")
    write(own_scene(STALLING), "mine.py")
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    run = start("render", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    until((tmp_path / "started").exists)
    children = run.children(recursive=True)
    stop(run)
    assert "Traceback" not in run.communicate(timeout=60)[0]
    assert run.returncode != 0
    until(lambda: all(map(has_ended, children)))
    assert contents(tmp_path / "renders") == before
    write(own_scene("self.wait(1)"), "mine.py")
    attnviz("render", "lesson.toml", "-q", "low")
    assert contents(tmp_path / "renders") != before


def test_ctrl_c_while_a_worker_starts(start, write):
    def importing():
        workers = [child for child in run.children() if "spawn_main" in " ".join(child.cmdline())]
        return any("numpy" in part.path for child in workers for part in child.memory_maps())

    write(own_scene(STALLING), "mine.py")
    write(OWN)
    run = start("render", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    until(importing)
    for child in run.children():  # a worker that saw it would die, and take the run with it
        child.send_signal(signal.SIGINT)
    until(lambda: run.poll() is not None or (Path(run.cwd()) / "started").exists())
    os.killpg(run.pid, signal.SIGINT)
    assert run.communicate(timeout=60)[0].split()[-1] == "Aborted!"


@pytest.mark.parametrize("command", [["render"], ["slides", "--format", "svg"]], ids=["mp4", "svg"])
def test_a_disk_that_fills_up(attnviz, start, write, tmp_path, command):
    """Nothing that was cut short is published, then or later."""
    import resource

    write(own_scene("self.show(RunTables(self.label, self.walkthrough).weights)"), "mine.py")
    attnviz(*command, write(OWN), "-q", "low")
    before = contents(tmp_path / "renders")
    run = start(
        *(*command, "--theme", "light"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    said = run.communicate()[0]
    assert (run.returncode, "could not be written" in said, "Traceback" in said) == (1, True, False)
    assert contents(tmp_path / "renders") == before
    for folder, more in (("cached", []), ("forced", ["--force"])):
        attnviz(*command, "lesson.toml", "-q", "low", "--theme", "light", "-o", folder, *more)
    assert contents(tmp_path / "cached") == contents(tmp_path / "forced")


def test_two_runs_at_once_give_the_same_bytes_as_one(attnviz, start, write, tmp_path):
    attnviz("slides", write(SHORT), "-q", "low", "-o", "alone")
    runs = [start("slides", "--force", "-j", "1", "-o", "both") for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert contents(tmp_path / "both") == contents(tmp_path / "alone")


def next_round(run):
    said = ""
    while "Watching" not in said:
        line = run.stdout.readline()
        assert line, said
        said += line
    return said


def test_watching_follows_a_helper_that_never_ran_and_a_replaced_font(start, write, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "fonts").mkdir()
    font = write(default_font_file().read_bytes(), "fonts/mine.ttf")
    write("WORD = oops", "lib/helper.py")
    write(own_scene("from lib.helper import WORD\nself.open_on(Text(WORD))"), "mine.py")
    write(OWN + '[theme]\nfont_folder = "fonts"')
    run = start("slides", "--watch")
    assert "NameError" in next_round(run)
    write("WORD = 'mended'", "lib/helper.py")
    assert "Wrote" in next_round(run)
    assert "mended" in beats_in(tmp_path / "renders/lesson/slides.json")[0]["texts"]
    font.write_bytes(font.read_bytes() + bytes(4))
    assert "Wrote" in next_round(run)


def test_watching_survives_a_mistake_and_follows_named_files(start, write, tmp_path):
    write(own_scene(""), "mine.py")
    write(OWN + "oops")
    run = start("slides", "--watch")
    assert "not valid TOML" in next_round(run)
    write(OWN)
    assert "Wrote" in next_round(run)
    workers = run.children()
    write(own_scene("self.open_on(Text('saved'))"), "mine.py")
    assert "Wrote" in next_round(run)
    assert len(workers) > 1
    assert run.children() == workers
    assert "saved" in beats_in(tmp_path / "renders/lesson/slides.json")[0]["texts"]


@pytest.mark.parametrize("lesson", ["attention", "transformer"])
def test_only_the_workers_import_manim(lesson):
    """It would come in with a plan that held any class of the stage's, and cost a second."""
    planning = f"attnviz.cli.main(['plan', '{lesson}'], standalone_mode=False)"
    program = f"import sys, attnviz.cli; {planning}; print('manim' in sys.modules)"
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.split()[-1] == "False"
