"""The editor's real server in a thread. With no workers, it draws nothing."""

import asyncio
import os
import threading
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from attnviz.cli.edit import program
from attnviz.editor.server import listening, serving
from tools.editing import Editor


@contextmanager
def served(lesson):
    started = Future()

    async def serve():
        stop = asyncio.Event()
        with listening(0) as listener:
            async with serving(lesson, Path("renders"), program(), listener) as address:
                started.set_result((address, asyncio.get_running_loop(), stop))
                await stop.wait()

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    address, loop, stop = started.result(60)
    try:
        yield Editor(address, os.getpid())
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()


@pytest.fixture
def start(write, tmp_path, monkeypatch):
    """It takes the text of lesson.toml, or a file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("attnviz.editor.pool.MOST_WORKERS", 0)
    monkeypatch.setattr("attnviz.editor.previews.planner", lambda theme: "no installation")
    with ExitStack() as stack:
        yield lambda it: stack.enter_context(served(it if isinstance(it, Path) else write(it)))
