"""Playing chapters in worker processes, which never outlive the command."""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

from tqdm import tqdm

from attnviz.errors import Failure, InputError, RenderError
from attnviz.render.job import Job
from attnviz.script.entries import is_beat

_beats_done: "Synchronized[int]"


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_all(work: dict[Path, Job], workers: int) -> Generator[Path, None, None]:
    """Play each job into its folder, longest first. Yields the folders as they are finished."""
    if not work:
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    done = context.Value("i", 0)
    pool = ProcessPoolExecutor(min(workers, len(work)), context, _start, (lifeline, done))
    total = sum(map(_expected_beats, work.values()))
    try:
        with tqdm(total=total, unit="beat", leave=False, disable=None) as bar:
            order = sorted(work, key=lambda folder: -_expected_beats(work[folder]))
            pending = {pool.submit(_play, work[folder], folder) for folder in order}
            while pending:
                finished, pending = wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
                bar.update(done.get_obj().value - bar.n)
                yield from (future.result() for future in finished)
    except BrokenExecutor as error:
        raise RenderError("a worker process was killed. If memory ran out, try -j 1.") from error
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)


def _expected_beats(job: Job) -> int:
    return sum(map(is_beat, job.brief.wording.values()))


def _start(lifeline: Connection, done: "Synchronized[int]") -> None:
    global _beats_done
    _beats_done = done
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()  # returns when the parent closes its end, or dies
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _count_beat() -> None:
    with _beats_done.get_lock():
        _beats_done.value += 1


def _play(job: Job, folder: Path) -> Path:
    from attnviz.render.engine.play import play  # Manim takes over a second to import

    try:
        play(job, folder, _count_beat).write(folder)
    except (Exception, SystemExit) as error:
        failure = _failure(job.brief.chapter.name, error)
        failure.inputs = getattr(error, "inputs", ())
        raise failure from None
    gc.collect()  # a scene is full of cycles, and would weigh on the next one
    return folder


def _failure(chapter: str, error: BaseException) -> Failure:
    if isinstance(error, InputError):
        return InputError(f"{chapter}: {error}")
    if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
        return RenderError(f"{chapter} could not be written: {error}")
    return RenderError(f"{chapter} failed:\n{traceback.format_exc()}")
