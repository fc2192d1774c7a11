"""What the page can ask for. Every path starts with the token, and none names a file on disk."""

from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, JsonValue, NonNegativeInt, ValidationError

from attnviz.builtin import themes
from attnviz.editor import heads
from attnviz.editor.changes import Change, Part, pasted
from attnviz.editor.document import Conflict
from attnviz.editor.request_checks import MAX_REQUEST_BYTES, add_headers, own_page_only
from attnviz.editor.session import Session
from attnviz.errors import Failure, InputError, unknown
from attnviz.lesson.file.fields import Text, explain
from attnviz.lesson.fonts import default_font_file

LONGEST_WAIT = 20  # seconds, for news
PAGE = {path.name: path for path in Path(str(files("attnviz.editor") / "web")).iterdir()}
PAGE["common.css"] = Path(str(files("attnviz.export") / "web" / "common.css"))
_FOREVER = {"Cache-Control": "private, max-age=3600, immutable"}  # its name is its content's hash
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say otherwise


class Look(BaseModel):
    chapter: Text
    beat: Text


class Edit(BaseModel):
    changes: list[Change]
    epoch: int  # of the state in which the page saw what it changes


class Step(BaseModel):
    direction: Literal["undo", "redo"]


class Paste(BaseModel):
    key: tuple[Part, ...]
    text: str


class Export(BaseModel):
    command: Text
    options: dict[str, JsonValue]
    scope: Literal["lesson", "chapter", "beat"]


class Read(BaseModel):
    model: Text
    sentence: Text


class Capture(Read):
    layer: int
    head: int
    follow: NonNegativeInt
    expect: NonNegativeInt | None
    keep: bool


class Routes:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def page(self, request: web.Request) -> web.StreamResponse:
        known = PAGE | {"": PAGE["index.html"], "Inter.ttf": default_font_file()}
        return _file(known.get(request.match_info["name"]))

    async def colours(self, request: web.Request) -> web.Response:
        rules = (
            f'[data-theme="{name}"] {{ color-scheme: {name}; --{role}: {code} }}\n'
            for name, theme in themes().items()
            for role, code in theme.items()
        )
        return web.Response(text="".join(rules), content_type="text/css")

    async def state(self, request: web.Request) -> web.Response:
        """It answers once there is something newer than `after`."""
        if (after := request.query.get("after", "")).isdecimal():
            await self._session.wait_for_news(int(after[:18]), LONGEST_WAIT)
        return web.json_response(self._session.state())

    async def offers(self, request: web.Request) -> web.Response:
        exports = self._session.exports.offered()
        return web.json_response({"exports": exports, "no_heads": heads.obstacle()})

    async def picture(self, request: web.Request) -> web.Response:
        if not (png := self._session.previews.picture(request.match_info["key"])):
            raise web.HTTPNotFound
        return web.Response(body=png, content_type="image/png", headers=_FOREVER)

    async def clip(self, request: web.Request) -> web.StreamResponse:
        clip = self._session.previews.clip
        return _file(clip if clip and clip.name == request.match_info["name"] else None)

    async def output(self, request: web.Request) -> web.StreamResponse:
        return _file(self._session.exports.file(request.match_info["name"]))

    async def look(self, asked: Look) -> None:
        self._session.look(asked.chapter, asked.beat)

    async def edit(self, asked: Edit) -> None:
        await self._session.edit(asked.changes, asked.epoch)

    async def step(self, asked: Step) -> None:
        await self._session.step(asked.direction)

    async def paste(self, asked: Paste) -> Any:
        rows, words = pasted(asked.text, asked.key)
        return {"cells": [[*map(str, row)] for row in rows], "words": words}

    async def export(self, asked: Export) -> None:
        chapter, beat = self._session.previews.focus
        if asked.scope != "lesson" and chapter not in (played := self._session.previews.chapters):
            raise InputError(unknown("scene", chapter, played))
        part = chapter * (asked.scope != "lesson"), beat * (asked.scope == "beat")
        self._session.exports.start(asked.command, asked.options, *part)

    async def cancel(self, asked: BaseModel) -> None:
        self._session.exports.cancel()

    async def read(self, asked: Read) -> Any:
        return await self._session.read_heads(asked.model, asked.sentence)

    async def capture(self, asked: Capture) -> Any:
        return await self._session.capture(**asked.model_dump())

    def post(self, name: str, schema: type[BaseModel], act: Callable[[Any], Awaitable[Any]]) -> Any:
        """The answer has the state too, even if it is a refusal."""

        async def handle(request: web.Request) -> web.Response:
            status, answer = 200, {}
            try:
                answer["result"] = await act(schema.model_validate_json(await request.read()))
            except ValidationError as error:
                status, answer["error"] = 400, str(explain(error))
            except Failure as error:
                status, answer["error"] = 409 if isinstance(error, Conflict) else 422, str(error)
            return web.json_response(answer | {"state": self._session.state()}, status=status)

        return web.post(f"/{{token}}/{name}", handle)


class Nothing(BaseModel):
    pass


def application(session: Session, token: str, port: int) -> web.Application:
    routes = Routes(session)
    pages: dict[str, Handler] = {
        "state": routes.state,
        "offers": routes.offers,
        "colours.css": routes.colours,
        "picture/{key}": routes.picture,
        "clip/{name}": routes.clip,
        "output/{name:.+}": routes.output,
        "{name:[^/]*}": routes.page,
    }
    app = web.Application(
        middlewares=[own_page_only(token, port)], client_max_size=MAX_REQUEST_BYTES
    )
    app.on_response_prepare.append(add_headers)
    app.add_routes(
        [
            routes.post("look", Look, routes.look),
            routes.post("edit", Edit, routes.edit),
            routes.post("step", Step, routes.step),
            routes.post("paste", Paste, routes.paste),
            routes.post("export", Export, routes.export),
            routes.post("cancel", Nothing, routes.cancel),
            routes.post("heads", Read, routes.read),
            routes.post("capture", Capture, routes.capture),
            *(web.get(f"/{{token}}/{path}", handler) for path, handler in pages.items()),
        ]
    )
    return app


def _file(path: Path | None) -> web.FileResponse:
    if not path:
        raise web.HTTPNotFound
    kind = _TYPES.get(path.suffix)
    return web.FileResponse(path, headers={"Content-Type": kind} if kind else None)
