"""Who may talk to the editor: its own page, at the address that was printed, and nobody else."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

MAX_REQUEST_BYTES = 1_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def new_token() -> str:
    """It is in the path and not in a cookie, which every other local server would be sent."""
    return secrets.token_hex(16)


def guard(token: str, port: int) -> Middleware:
    endings = [f":{port}", *[""] * (port == 80)]
    hosts = [name + ending for name in ("127.0.0.1", "localhost") for ending in endings]

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host, given = request.headers.get("Host"), [*request.rel_url.raw_parts, ""][1]
        own = f"http://{host}"
        if host not in hosts:
            raise web.HTTPForbidden(text=f"The editor answers only to {hosts[0]}.")
        if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            raise web.HTTPForbidden(text="Open the whole address that `attnviz edit` printed.")
        # A browser gives no Origin when it only reads from its own.
        if request.headers.get("Origin", own if request.method in ("GET", "HEAD") else "") != own:
            raise web.HTTPForbidden(text="The editor answers only to its own page.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
