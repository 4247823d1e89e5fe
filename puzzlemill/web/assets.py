"""The page's files. They are read once, so that no request ever names a path."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files

from fastapi import HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from puzzlemill.web.sessions import TooManyGuesses

_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_CONTENTS = {
    file.name: file.read_bytes()
    for file in (files("puzzlemill.web") / "static").iterdir()
    if file.name.rpartition(".")[2] in _MEDIA_TYPES
}


def asset(request: Request, name: str) -> Response:
    if name not in _CONTENTS:
        raise HTTPException(404)
    headers = {"ETag": f'"{_digest(_CONTENTS[name])}"', "Cache-Control": "private, no-cache"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    return Response(_CONTENTS[name], 200, headers, _MEDIA_TYPES[name.rpartition(".")[2]])


def filled(name: str, gaps: Mapping[str, str]) -> str:
    """A template, with HTML in its gaps."""
    return _CONTENTS[name].decode().format_map(gaps)


def sign_in_form(complaint: str = "") -> Response:
    """It carries its own style, since every other file needs the token."""
    style = _CONTENTS["base.css"]
    page = filled("sign-in.html", {"style": style.decode(), "complaint": complaint})
    policy = f"default-src 'none'; style-src 'sha256-{_digest(style)}'; img-src data:"
    headers = {
        "WWW-Authenticate": "Bearer",
        "Content-Security-Policy": f"{policy}; form-action 'self'; frame-ancestors 'none'",
    }
    return HTMLResponse(page, 401, headers)


def sign_in_later(error: TooManyGuesses) -> Response:
    response = sign_in_form(f"{str(error).capitalize()}.")
    response.status_code = 429
    response.headers.update(error.headers)
    return response


def _digest(content: bytes) -> str:
    return base64.b64encode(hashlib.sha256(content).digest()).decode()
