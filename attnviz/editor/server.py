"""Starting the editor, and ending it with nothing left behind."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from attnviz.editor.exports import Program
from attnviz.editor.pool import WorkerPool
from attnviz.errors import InputError

HOST = "127.0.0.1"
# A worker that is ended leaves its semaphores to Python's tracker, which frees them, and complains.
_QUIET_TRACKER = "ignore:resource_tracker:UserWarning"


def listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"--port {port}: {reason}. Leave it out for a free one.") from error


def serve(
    lesson: Path,
    output: Path,
    program: Program,
    listener: socket.socket,
    ready: Callable[[str], None],
) -> None:
    """Run the editor until Ctrl-C. `ready` is called with the page's address."""

    async def until_stopped() -> None:
        async with serving(lesson, output, program, listener) as address:
            ready(address)
            await asyncio.Event().wait()

    os.environ["PYTHONWARNINGS"] = f"{_QUIET_TRACKER},{os.environ.get('PYTHONWARNINGS', '')}"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with suppress(KeyboardInterrupt):
        asyncio.run(until_stopped())


@asynccontextmanager
async def serving(
    lesson: Path, output: Path, program: Program, listener: socket.socket
) -> AsyncIterator[str]:
    async with AsyncExitStack() as stack:
        scratch = TemporaryDirectory(prefix="attnviz-", ignore_cleanup_errors=True)
        pool = WorkerPool(Path(stack.enter_context(scratch)))
        stack.callback(pool.stop)
        # The workers are importing Manim meanwhile.
        from aiohttp import web

        from attnviz.editor.request_checks import new_token
        from attnviz.editor.routes import application
        from attnviz.editor.session import Session

        session, token = Session(lesson, output, program, pool), new_token()
        host, port = listener.getsockname()
        runner = web.AppRunner(application(session, token, port), shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        stack.callback(session.close)
        following = (await stack.enter_async_context(asyncio.TaskGroup())).create_task(
            session.follow_the_files()
        )
        stack.callback(following.cancel)
        await web.SockSite(runner, listener).start()
        yield f"http://{host}:{port}/{token}/"
