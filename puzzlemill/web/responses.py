"""JSON answers, and every error as `{"error": cause}`."""

import logging
import os
import re
import traceback
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from puzzlemill.errors import InputError, NotFound, PuzzlemillError, Unavailable
from puzzlemill.formats.exact_json import any_json_text

MEANINGS = {
    400: "The request or its input cannot be used.",
    401: "The server has a token, and the request lacks it.",
    403: "The request came from another site, or for a host name that is not allowed.",
    404: "There is no such batch or result.",
    408: "The body stalled.",
    409: "It cannot be done in the present state.",
    413: "The body is too large.",
    429: "Too many wrong tokens, or too many requests of this kind at once.",
    503: "The database, the broker, the disk or a table is not available for now.",
}
_STATUS_OF = {InputError: 400, NotFound: 404, Unavailable: 503, PuzzlemillError: 409}
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]+)")  # the Python API names options as commands do

log = logging.getLogger("puzzlemill.web")


class Error(BaseModel):
    error: str


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return encoded(content)


def encoded(content: Any) -> bytes:
    """Not by orjson, since a user's field may hold a very long number or a lone surrogate."""
    return any_json_text(content, ensure_ascii=True).encode()


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": MEANINGS[status]} for status in statuses}


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"error": cause}, status, headers)


def route_path(request: Request) -> str:
    """Without the prefix that a proxy puts the server under."""
    return str(request.scope["path"]).removeprefix(request.scope.get("root_path", ""))


async def on_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        allow = _allow(request) if error.status_code == 405 else None
        return refusal(error.status_code, error.detail, allow or error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(400, "; ".join(map(_cause, error.errors()[:3])))
    if isinstance(error, OSError):
        return refusal(503, f"the server's machine refused: {error.strerror}")
    for kind, status in _STATUS_OF.items():
        if isinstance(error, kind):
            return refusal(status, _FLAG.sub(lambda flag: flag[1].replace("-", "_"), str(error)))
    if os.environ.get("PUZZLEMILL_DEBUG"):
        traceback.print_exception(error)
    log.error("%s %s: %r", request.method, request.scope["path"], error.__cause__ or error)
    return refusal(500, "a fault in puzzlemill; the server's log names it")


def _allow(request: Request) -> dict[str, str] | None:
    """Starlette names only the methods of the first route that has the path."""
    for path, methods in request.app.openapi()["paths"].items():
        if compile_path(path)[0].match(route_path(request)):
            return {"Allow": ", ".join(methods).upper()}
    return None


def _cause(fault: Mapping[str, Any]) -> str:
    name = str(fault["loc"][min(1, len(fault["loc"]) - 1)])[:50]
    if fault["type"] == "extra_forbidden":
        return f"{name!r} is not an option of this route"
    return f"{name}: {fault['msg'][0].lower()}{fault['msg'][1:]}"
