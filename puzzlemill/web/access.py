"""Who may ask: the checks of Host, Origin and token that come before every route."""

import ipaddress
import re

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from puzzlemill.web import assets
from puzzlemill.web.responses import refusal, route_path
from puzzlemill.web.sessions import Sessions, TooManyGuesses
from puzzlemill.web.settings import Settings

OWN_NAMES = ("localhost", "web")  # `web` is the service in docker-compose.yml
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")


class AccessCheck:
    def __init__(self, app: ASGIApp, settings: Settings, sessions: Sessions | None) -> None:
        self._app = app
        self._settings = settings
        self._sessions = sessions
        self._for_guests = CORSMiddleware(
            self._serve_guest,
            allow_origins=sorted(settings.origins),
            allow_methods=["POST"],
            allow_headers=["Authorization", "Content-Type"],
            expose_headers=["Retry-After"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        app: ASGIApp
        if self._is_guest(request):
            app = self._by_host(request) or self._for_guests
        else:
            refused = self._by_host(request) or self._by_origin(request) or self._by_token(request)
            app = refused or self._app
        await app(scope, receive, send_with_headers)

    def _is_guest(self, request: Request) -> bool:
        """Whether a page of a site in --allow-origin asks for the one route that it may call."""
        is_allowed = request.headers.get("origin") in self._settings.origins
        return is_allowed and route_path(request) == "/api/solve"

    async def _serve_guest(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A guest needs the token too. Only the browser's preflight, answered before, has none."""
        await (self._by_token(Request(scope)) or self._app)(scope, receive, send)

    def _by_host(self, request: Request) -> Response | None:
        """Stops DNS rebinding. With a token any name will do, since no other site knows it."""
        name = _name_in(request.headers.get("host", ""))
        if name is None:
            return refusal(400, "the Host header is missing or malformed")
        if self._settings.token or name in (*OWN_NAMES, *self._settings.hosts) or _is_address(name):
            return None
        return refusal(
            403,
            f"this server does not answer to the name {name!r}; if it should, add the name with"
            " --allow-host or PUZZLEMILL_ALLOWED_HOSTS",
        )

    def _by_origin(self, request: Request) -> Response | None:
        headers = request.headers
        site = headers.get("sec-fetch-site")
        follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        allowed = follows_link or site in (None, "none", "same-origin")
        # Sec-Fetch-Site is trusted over a comparison with Host, which a proxy may have changed.
        if "origin" in headers and site != "same-origin":
            allowed &= headers["origin"].lower().partition("://")[2] == headers["host"].lower()
        return None if allowed else refusal(403, "a request from another site is refused")

    def _by_token(self, request: Request) -> Response | None:
        path = route_path(request)
        is_open = path == "/healthz" or (request.method, path) == ("POST", "/")
        wants_page = path == "/" and "text/html" in request.headers.get("accept", "")
        try:
            if self._sessions is None or is_open or self._sessions.is_signed_in(request):
                return None
        except TooManyGuesses as error:
            if wants_page:
                return assets.sign_in_later(error)
            return refusal(429, str(error), error.headers)
        if wants_page:
            return assets.sign_in_form()
        cause = "this server needs its token, as `Authorization: Bearer TOKEN`"
        return refusal(401, cause, {"WWW-Authenticate": "Bearer"})


def _name_in(authority: str) -> str | None:
    match = _AUTHORITY.fullmatch(authority.lower())
    if match is None or (match[1] and not (":" in match[1] and _is_address(match[1]))):
        return None
    return match[1] or match[2]


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
