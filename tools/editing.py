"""The editor as its page talks to it, for the bench and the tests."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

import psutil

from tools.runs import Desk

State = dict[str, Any]
PATIENCE = 180  # seconds


@dataclass(frozen=True)
class Editor:
    address: str
    pid: int
    said: Iterable[str] = ()  # the lines that it prints after its address, until it ends

    def request(
        self, path: str, body: bytes | None = None, **headers: str | None
    ) -> tuple[int, bytes]:
        """A path with no leading / is under the token. A header that is None is left out."""
        url = urlsplit(self.address)
        headers = {"Origin": f"http://{url.netloc}"} | headers
        connection = HTTPConnection(url.netloc, timeout=PATIENCE)
        try:
            method, whole = "GET" if body is None else "POST", url.path * (path[:1] != "/") + path
            connection.request(method, whole, body, {k: it for k, it in headers.items() if it})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def get(self, path: str = "state") -> State:
        return dict(json.loads(self.request(path)[1]))

    def post(self, name: str, /, **body: Any) -> State:
        return dict(json.loads(self.request(name, json.dumps(body).encode())[1]))

    def set(self, key: str, value: Any) -> State:
        """The answer has the `state`, and an `error` if it was refused."""
        change = {"key": key.split("."), "value": value}
        return self.post("edit", changes=[change], epoch=10**9)

    def until(self, holds: Callable[[State], Any], state: State | None = None) -> State:
        state, deadline = state or self.get(), time.monotonic() + PATIENCE
        while not holds(state):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the editor never got there: {state}")
            state = self.get(f"state?after={state['version']}")
        return state

    def processes(self) -> list[psutil.Process]:
        server = psutil.Process(self.pid)
        return [server, *server.children(recursive=True)]


@contextmanager
def editing(desk: Desk) -> Iterator[Editor]:
    with desk.started("edit", desk.lesson.name, "--no-open") as process:
        assert process.stdout
        if not (address := process.stdout.readline().strip()).startswith("http"):
            raise SystemExit(address + process.stdout.read())
        yield Editor(address, process.pid, process.stdout)


def visible(state: State) -> State:
    focus = state["focus"]
    beats = (it["beats"] for it in state["chapters"] if it["name"] == focus["chapter"])
    return next((it for it in next(beats, ()) if it["name"] == focus["beat"]), {"busy": True})


def has_still(state: State) -> bool:
    return not visible(state)["busy"]


def is_idle(state: State) -> bool:
    return bool(state["clip"]) and not any(it["busy"] for it in state["chapters"])
