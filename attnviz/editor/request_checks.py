"""Refuses every request that does not come from the editor's own page."""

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
# Exported SVG pictures and pages carry their own styles and fonts. Without them an SVG is black.
EXPORT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
}


def new_token() -> str:
    """Make the secret that every path starts with.

    It is not kept in a cookie, because a browser would send that to every other local server too.
    """
    return secrets.token_hex(16)


def own_page_only(token: str, port: int) -> Middleware:
    """A middleware that checks each request's Host, token and Origin."""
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
        # A browser sends no Origin when a page only reads from its own server.
        if request.headers.get("Origin", own if request.method in ("GET", "HEAD") else "") != own:
            raise web.HTTPForbidden(text="The editor answers only to its own page.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in (HEADERS | {"Cache-Control": "no-cache"}).items():
        response.headers.setdefault(name, value)
