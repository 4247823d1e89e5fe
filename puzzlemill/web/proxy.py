"""What a reverse proxy hides: the client's address, the scheme, and the path we are under."""

import ipaddress
import logging
from typing import Any

from starlette.datastructures import URL, Headers
from starlette.responses import RedirectResponse
from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from puzzlemill.errors import InputError
from puzzlemill.web.responses import refusal
from puzzlemill.web.settings import Settings, path_prefix

log = logging.getLogger("puzzlemill.web")


class Forwarded:
    """Makes a request look as its client sent it, whether or not the proxy strips the prefix."""

    def __init__(self, app: Any, settings: Settings) -> None:
        self._uvicorn: Any = ProxyHeadersMiddleware(app, settings.proxies)
        self._prefix = settings.root_path
        self._has_warned = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._uvicorn
        if scope["type"] == "http":
            try:
                prefix = self._prefix_of(scope)
            except InputError as error:
                app = refusal(400, str(error))
            else:
                if scope["path"] == prefix:  # the page's relative addresses need the slash
                    app = RedirectResponse(URL(path=f"{prefix}/", query=URL(scope=scope).query))
                elif not scope["path"].startswith(f"{prefix}/"):
                    scope["path"] = prefix + scope["path"]
                scope["root_path"] = prefix
        await app(scope, receive, send)

    def _prefix_of(self, scope: Scope) -> str:
        headers, peer = Headers(scope=scope), _address_of(scope)
        if peer in self._uvicorn.trusted_hosts:
            name = "X-Forwarded-Prefix"
            return self._prefix or path_prefix(headers.get(name, ""), name)
        if "x-forwarded-proto" in headers and not self._has_warned:
            self._has_warned = True
            log.warning(
                "the X-Forwarded headers from %s are ignored; if that is your proxy, put its"
                " address in FORWARDED_ALLOW_IPS",
                peer,
            )
        return self._prefix


def client_of(scope: Scope) -> str:
    """Whom a limit applies to: an address, or in IPv6 the /64 that one host may roam."""
    name = _address_of(scope)
    try:
        address = ipaddress.IPv6Address(name)
    except ValueError:
        return name
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""
