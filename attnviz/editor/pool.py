"""Worker processes whose tasks the server can await and cancel."""

import asyncio
import shutil
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

from attnviz.render.preview import TICKET, Outdated
from attnviz.workers import Workers, available_cores, naming_a_death

MOST_WORKERS = 4
# The seconds that a cancelled task has to stop before its process is ended. A lecturer's own scene
# may never stop by itself.
PATIENCE = 10

Outcome = TypeVar("Outcome")


class Worker:
    """Runs tasks in one process. Cancelling a task ends it, and the next task starts another."""

    def __init__(self, *, warm: bool = False) -> None:
        self._workers = Workers(1, warm=True) if warm else None

    async def run(self, task: Callable[[], Outcome]) -> Outcome:
        self._workers = self._workers or Workers(1)
        try:
            with naming_a_death():
                return await asyncio.wrap_future(self._workers.start(task))
        except BaseException as error:
            if isinstance(error.__cause__ or error, asyncio.CancelledError | BrokenExecutor):
                self.stop()
            raise

    def stop(self) -> None:
        if self._workers:
            self._workers.close()
        self._workers = None


class WorkerPool:
    """Shares drawing tasks among workers that have already imported Manim.

    That import takes seconds, so a cancelled task is asked to stop, and its process is kept.
    """

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.size = min(available_cores(), MOST_WORKERS)
        self._all = [Worker(warm=True) for _ in range(self.size)]
        self._idle = asyncio.Queue[Worker]()
        self._busy: set[asyncio.Task[Any]] = set()
        for worker in self._all:
            self._idle.put_nowait(worker)

    async def run(self, task: Callable[[Path], Outcome]) -> Outcome:
        """Run a task in the next idle worker, and hand it an empty folder to work in.

        The folder holds a marker file. Deleting that file is how the task is asked to stop.
        """
        worker, folder = await self._idle.get(), Path(mkdtemp(dir=self.scratch))
        (folder / TICKET).touch()

        async def work() -> Any:
            with suppress(Outdated):
                return await worker.run(partial(task, folder))

        def release(done: asyncio.Task[Any]) -> None:
            self._busy.remove(done)
            shutil.rmtree(folder, ignore_errors=True)
            self._idle.put_nowait(worker)

        self._busy.add(working := asyncio.create_task(work()))
        working.add_done_callback(release)
        try:
            outcome: Outcome = await asyncio.shield(working)
        except asyncio.CancelledError:
            (folder / TICKET).unlink(missing_ok=True)
            working.add_done_callback(lambda done: done.cancelled() or done.exception())
            asyncio.get_running_loop().call_later(PATIENCE, working.cancel)
            raise
        return outcome

    def stop(self) -> None:
        """End every process. A later task starts a new one."""
        for working in self._busy:
            working.cancel()
        for worker in self._all:
            worker.stop()
