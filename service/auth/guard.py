"""Who may do what: tokens, and the checks that keep other sites' pages away from a local service."""

import hmac
import re
from typing import Literal

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from weakside.feeds.address import is_loopback
from weakside.service import metrics
from weakside.service.settings import MAX_MESSAGE_BYTES, MAX_REQUEST_BYTES, Settings

Role = Literal["view", "feed"]

REPORT_PAGE = re.compile(r"/(report\.html|report/|scout/)")  # unlike the other pages, these hold data
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def view_cookie(view_token: str) -> tuple[str, str]:
    """A name and a value. Cookies ignore ports, so the name keeps two services on one host apart."""
    digest = hmac.new(view_token.encode(), b"weakside cookie", "sha256").hexdigest()
    return f"weakside-{digest[:8]}", digest[8:]


def _is_scorers_log(scope: Scope) -> bool:
    return scope.get("method") == "POST" and scope["path"].rstrip("/\n").endswith("/play-by-play")


def role_needed(scope: Scope) -> Role | None:
    path = scope["path"]
    if scope["type"] == "websocket":
        return "view" if path.endswith("/events") else "feed"
    if scope["method"] in ("PUT", "DELETE") or _is_scorers_log(scope):
        return "feed"
    return "view" if path.startswith(("/v1", "/metrics")) else None


class Guard:
    """ASGI middleware. An accepted websocket's messages do not pass through it."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (objection := self._objection(HTTPConnection(scope))):
            status, code, detail = objection
            metrics.REFUSALS.labels(code).inc()
            app = JSONResponse(
                {"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else {}
            )
        await app(scope, receive, send_with_headers if scope["type"] == "http" else send)

    def _objection(self, request: HTTPConnection) -> tuple[int, str, str] | None:
        headers, needed = request.headers, role_needed(request.scope)
        if not needed and self._settings.view_token and REPORT_PAGE.match(request.scope["path"]):
            needed = "view"
        host = headers.get("host", "").lower()
        # A page whose own name was pointed at 127.0.0.1 still sends that name. With tokens it gets nothing.
        if not self._settings.view_token and not is_loopback(re.sub(r":\d+$", "", host)):
            return 403, "host", "without tokens, this service answers only to localhost"
        origin = headers.get("origin", f"://{host}").lower().partition("://")[2]
        if origin != host or (needed and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return 403, "origin", "pages of other sites may not use this service"
        held = self._role(request)
        if needed and not held:
            return 401, "token", f"this needs the {needed} token, as Authorization: Bearer TOKEN"
        if needed == "feed" and held != "feed":
            return 403, "token", "this needs the feed token, not the view token"
        # A load is streamed and has its own limit; any other body is read whole.
        most = MAX_MESSAGE_BYTES if _is_scorers_log(request.scope) else MAX_REQUEST_BYTES
        if request.scope.get("method") == "POST" and (
            "transfer-encoding" in headers or int(headers.get("content-length", 0)) > most
        ):
            return 413, "too_large", f"a request must state its length, at most {most:,} bytes"
        return None

    def _role(self, request: HTTPConnection) -> Role | None:
        feed_token, view_token = self._settings.feed_token, self._settings.view_token
        if not (feed_token and view_token):
            return "feed"
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return (
                "feed"
                if _same(token.strip(), feed_token)
                else "view"
                if _same(token.strip(), view_token)
                else None
            )
        name, value = view_cookie(view_token)
        return "view" if _same(request.cookies.get(name, ""), value) else None


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
