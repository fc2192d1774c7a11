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
from attnviz.editor.changes import FieldChange, KeyOfFile
from attnviz.editor.document import Conflict
from attnviz.editor.request_checks import (
    EXPORT_HEADERS,
    MAX_REQUEST_BYTES,
    add_headers,
    own_page_only,
)
from attnviz.editor.session import Session
from attnviz.errors import Failure, InputError, unknown
from attnviz.lesson.file.fields import Text, explain
from attnviz.lesson.look.fonts import default_font_file
from attnviz.lesson.order.pictures import MAX_PICTURE_BYTES

LONGEST_WAIT = 20  # seconds, for news
PAGE = {path.name: path for path in Path(str(files("attnviz.editor") / "web")).iterdir()}
PAGE["common.css"] = Path(str(files("attnviz.export") / "web" / "common.css"))
_FOREVER = {"Cache-Control": "private, max-age=3600, immutable"}  # its name is its content's hash
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say otherwise


class LookRequest(BaseModel):
    chapter: Text
    beat: Text


class Edit(BaseModel):
    changes: list[FieldChange]
    epoch: int  # the file's epoch when the lecturer began to type
    tab: Text = ""  # a name that each tab of the browser gives itself


class UndoRequest(BaseModel):
    direction: Literal["undo", "redo"]
    tab: Text = ""


class Settle(BaseModel):
    redo: bool


class PictureRequest(BaseModel):
    key: KeyOfFile
    name: Text
    tab: Text = ""


class MoveRequest(BaseModel):
    chapter: Text
    onto: Text


class Add(BaseModel):
    chapter: Text
    after: Text


class AddTitled(BaseModel):
    title: Text
    after: Text


class DeleteSlide(BaseModel):
    chapter: Text


class Drop(BaseModel):
    chapter: Text
    beat: Text = ""
    dropped: bool


class Export(BaseModel):
    command: Text
    options: dict[str, JsonValue]
    scope: Literal["lesson", "chapter", "beat"]


class Read(BaseModel):
    model: Text
    sentence: Text


class CaptureRequest(Read):
    layer: int
    head: int
    follow: NonNegativeInt
    expect: NonNegativeInt | None
    keep: bool


class Inspect(BaseModel):
    model: Text
    prompt: Text
    other: Text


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
        """Answer with the state, as soon as its version is newer than `after`."""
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
        response = _file(self._session.exports.file(request.match_info["name"]))
        response.headers.update(EXPORT_HEADERS)
        return response

    async def choose_picture(self, request: web.Request) -> web.Response:
        """The body is the picture itself, so it may be as large as a lesson's picture may be."""

        async def act() -> None:
            asked = PictureRequest.model_validate_json(request.query.get("about", ""))
            if (request.content_length or 0) > MAX_PICTURE_BYTES:
                limit = MAX_PICTURE_BYTES // 1_000_000
                raise InputError(f"{asked.name} is larger than the limit of {limit} MB.")
            content = await request.clone(client_max_size=MAX_PICTURE_BYTES + 1).read()
            await self._session.choose_picture(content=content, **dict(asked))

        return await self._answer(act())

    async def look(self, chapter: str, beat: str) -> None:
        self._session.look(chapter, beat)

    async def export(self, command: str, options: dict[str, Any], scope: str) -> None:
        chapter, beat = self._session.previews.focus
        if scope != "lesson" and chapter not in (played := self._session.previews.chapters):
            raise InputError(unknown("scene", chapter, played))
        scene = (
            "" if scope == "lesson" else self._session.previews.chapters[chapter].brief.chapter.name
        )
        self._session.exports.start(command, options, scene, beat * (scope == "beat"))

    async def cancel(self) -> None:
        self._session.exports.cancel()

    def post(self, name: str, schema: type[BaseModel], act: Callable[..., Awaitable[Any]]) -> Any:
        """A route that checks its JSON against the schema, and calls `act` with those fields."""

        async def run(request: web.Request) -> Any:
            return await act(**dict(schema.model_validate_json(await request.read())))

        async def handle(request: web.Request) -> web.Response:
            return await self._answer(run(request))

        return web.post(f"/{{token}}/{name}", handle)

    async def _answer(self, work: Awaitable[Any]) -> web.Response:
        """Answer with the result or the error, and in either case with the editor's state."""
        status, answer = 200, {}
        try:
            answer["result"] = await work
        except ValidationError as error:
            status, answer["error"] = 400, str(explain(error))
        except Failure as error:
            status, answer["error"] = 409 if isinstance(error, Conflict) else 422, str(error)
        return web.json_response(answer | {"state": self._session.state()}, status=status)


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
            routes.post("look", LookRequest, routes.look),
            routes.post("edit", Edit, session.edit),
            routes.post("step", UndoRequest, session.step),
            routes.post("settle", Settle, session.settle_losses),
            routes.post("move", MoveRequest, session.move),
            routes.post("add", Add, session.add),
            routes.post("add-slide", AddTitled, session.add_slide),
            routes.post("add-part", AddTitled, session.add_part),
            routes.post("delete-slide", DeleteSlide, session.delete_slide),
            routes.post("drop", Drop, session.set_dropped),
            routes.post("export", Export, routes.export),
            routes.post("cancel", Nothing, routes.cancel),
            routes.post("heads", Read, session.read_heads),
            routes.post("capture", CaptureRequest, session.capture),
            routes.post("inspect", Inspect, session.inspect),
            web.post("/{token}/picture", routes.choose_picture),
            *(web.get(f"/{{token}}/{path}", handler) for path, handler in pages.items()),
        ]
    )
    return app


def _file(path: Path | None) -> web.FileResponse:
    if not path:
        raise web.HTTPNotFound
    kind = _TYPES.get(path.suffix)
    return web.FileResponse(path, headers={"Content-Type": kind} if kind else None)
