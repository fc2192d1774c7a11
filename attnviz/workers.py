"""Worker processes, which never outlive the command."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, as_completed, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from multiprocessing.connection import Connection
from typing import TypeVar

from attnviz.errors import RenderError

Name = TypeVar("Name")
Outcome = TypeVar("Outcome")

MOST_ON_WINDOWS = 61  # Python refuses a larger pool of processes there

_kept: ContextVar[dict[object, "Workers"] | None] = ContextVar("kept", default=None)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_garbage_seldom() -> None:
    """Have Python look for cycles less often, in a process that is attnviz's own.

    Imports and cached records make many objects that stay, and each search goes through them again.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # a process that is ending need not search at all


class Workers:
    """Each starts when there is a task for it. If `warm`, one starts now, and all import Manim."""

    def __init__(self, count: int, *, warm: bool = False) -> None:
        if sys.platform == "win32":
            count = min(count, MOST_ON_WINDOWS)
        context = multiprocessing.get_context("spawn")
        lifeline, self._held_end = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(count, context, _start, (lifeline, warm))
        self._warming = self.start(int) if warm else None

    def run(self, tasks: Mapping[Name, Callable[[], Outcome]]) -> Iterator[tuple[Name, Outcome]]:
        """Start the tasks in their order, and give each outcome as it comes.

        They start at once, except that a single task waits for a worker that is still warming up.
        Otherwise it would start a second worker, which would take longer to be ready.
        """
        if len(tasks) == 1 and self._warming and not self._warming.done():
            return self._after(self._warming, tasks)
        names = {self.start(task): name for name, task in tasks.items()}

        def outcomes() -> Iterator[tuple[Name, Outcome]]:
            with naming_a_death():
                yield from ((names[future], future.result()) for future in as_completed(names))

        return outcomes()

    def _after(
        self, earlier: Future[int], tasks: Mapping[Name, Callable[[], Outcome]]
    ) -> Iterator[tuple[Name, Outcome]]:
        wait([earlier])
        yield from self.run(tasks)

    def start(self, task: Callable[[], Outcome]) -> Future[Outcome]:
        with naming_a_death(), _holding_ctrl_c():
            return self._pool.submit(task)

    def close(self) -> None:
        self._held_end.close()
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def hired(count: int | None, installation: object) -> Iterator[Workers]:
    """Workers that are kept warm serve again, unless the fonts or libraries have changed."""
    kept, count = _kept.get(), count or available_cores()
    workers = kept and (kept.pop((count, installation), None) or kept.pop((count, None), None))
    while kept:
        kept.popitem()[1].close()
    workers = workers or Workers(count, warm=kept is not None)
    try:
        yield workers
    except BaseException:
        workers.close()  # they may be in the middle of something
        raise
    if kept is None:
        workers.close()
    else:
        kept[count, installation] = workers


@contextmanager
def keeping_warm(count: int | None) -> Iterator[None]:
    """Workers import Manim while the caller reads its lesson, and stay from one run to the next."""
    count = count or available_cores()
    kept: dict[object, Workers] = {(count, None): Workers(count, warm=True)}
    token = _kept.set(kept)
    try:
        yield
    finally:
        _kept.reset(token)
        for workers in kept.values():
            workers.close()


@contextmanager
def naming_a_death() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise RenderError("a worker process was killed. If memory ran out, try -j 1.") from error


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile never sees Ctrl-C, even before it can choose to ignore it."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(lifeline: Connection, warm: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()  # returns when the parent closes its end, or dies
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    collect_garbage_seldom()
    if warm:
        import_module("attnviz.render.engine.play")
