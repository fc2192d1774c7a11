"""The editor's real server in a thread. With no workers, it draws nothing."""

import asyncio
import os
import threading
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path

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


@contextmanager
def starter(write, folder, monkeypatch):
    """Gives a function that starts an editor on the text of lesson.toml, or on a file."""
    monkeypatch.chdir(folder)
    monkeypatch.setattr("attnviz.editor.pool.MOST_WORKERS", 0)
    monkeypatch.setattr("attnviz.editor.previews.planning_key", lambda theme: "no installation")
    monkeypatch.setattr("attnviz.editor.previews._doubtful", lambda old, new: ())
    with ExitStack() as stack:
        yield lambda it: stack.enter_context(served(it if isinstance(it, Path) else write(it)))


def save_elsewhere(editor, file, text):
    """Save as a text editor does, and give the state once the editor has read the file."""
    file.write_text(text, encoding="utf-8")
    return editor.post("edit", changes=[], epoch=0)["state"]


def change(editor, key, **meaning):
    """Send one change, as from a tab that has seen everything. Numbers in the key count from 1."""
    parts = [int(part) - 1 if part.isdecimal() else part for part in key.split(".")]
    return editor.post("edit", changes=[{"key": parts} | meaning], epoch=10**9)


def field_of(state, name):
    groups = (group for tab in state["groups"].values() for group in tab)
    return next(it for group in groups for it in group["fields"] if it["id"] == name)


def value_of(state, name):
    return field_of(state, name)["value"]
