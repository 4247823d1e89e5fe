"""The page, its sign-in, and the private routes that only it uses."""

from functools import partial
from importlib.util import find_spec
from typing import Annotated, Any
from urllib.parse import parse_qs

import anyio.to_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from puzzlemill.api.preview import preview as preview_of
from puzzlemill.api.result import Result, results_in
from puzzlemill.formats.reading import FORMATS
from puzzlemill.formats.writing.exact_json import any_json_text
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.web import assets, bodies, downloads, pagination, sessions
from puzzlemill.web.context import NamedBatch, Shared
from puzzlemill.web.parameters import FilterParameters, UploadParameters
from puzzlemill.web.responses import Json, encoded
from puzzlemill.web.routes.batches import reading_options

LONGEST_CELL = 300
LONGEST_FORM = 1 << 16

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return assets.asset(request, "index.html")


@router.post("/")
async def sign_in(request: Request, context: Shared) -> Response:
    """The form posts to the address that was asked for, so a shared link survives it."""
    response = RedirectResponse(f"./?{request.url.query}".removesuffix("?"), 303)
    if context.sessions:
        async with bodies.spooled(request, 1) as body:
            form = parse_qs(body.read(LONGEST_FORM).decode("latin-1"))
        try:
            cookie = context.sessions.sign_in(request, form.get("token", [""])[0].encode())
        except sessions.TooManyGuesses as error:
            return assets.sign_in_later(error)
        if cookie is None:
            return assets.sign_in_form("That is not this server's token.")
        response.set_cookie(
            sessions.COOKIE,
            cookie,
            max_age=sessions.COOKIE_SECONDS,
            path=request.scope["root_path"] or "/",
            httponly=True,
            # The browser's own word counts too, in case the proxy's is not believed.
            secure=request.url.scheme == "https"
            or request.headers.get("origin", "").startswith("https:"),
        )
    return response


@router.post("/page/sign-out")
async def sign_out(request: Request) -> Response:
    response = RedirectResponse("../", 303)
    for path in {"/", request.scope["root_path"] or "/"}:  # a cookie may predate the prefix
        response.delete_cookie(sessions.COOKIE, path)
    return response


@router.get("/page/static/{name}")
async def static(request: Request, name: str) -> Response:
    return assets.asset(request, name)


@router.get("/page/abilities")
async def abilities(context: Shared) -> dict[str, Any]:
    return {
        "token": context.settings.token is not None,
        "upload_mb": context.settings.upload_mb,
        "formats": FORMATS,
        "parquet": find_spec("pyarrow") is not None,
    }


@router.post("/page/preview")
async def preview(
    request: Request, context: Shared, options: Annotated[UploadParameters, Query()]
) -> Response:
    reading = reading_options(options)
    async with bodies.uploads(request, context.settings.upload_mb, options.filename) as sent:
        preview = partial(preview_of, *sent["file"], reading)
        return Json(await anyio.to_thread.run_sync(preview, limiter=context.previewers))


@router.get("/page/rows/{batch}")
def rows(
    request: Request,
    context: Shared,
    batch: NamedBatch,
    filters: Annotated[FilterParameters, Query()],
) -> Response:
    """A page of results with every long text cut short, for the table."""
    query = pagination.query_from(filters)

    def read() -> bytes:
        found = pagination.find(request, batch, query)
        brief = [_brief(one) for part in found.parts for one in results_in(part, found.layout)]
        return encoded({"rows": brief, "more": found.next is not None})

    return downloads.as_json(context.pages, read)


def _brief(result: Result) -> dict[str, Any]:
    fields = result.to_dict()
    fields["extra"] = ", ".join(
        f"{name}: {value if isinstance(value, str) else any_json_text(value)}"
        for name, value in result.extra.items()
    )
    if result.kind and result.puzzle and result.status != "invalid":
        fields["size"] = "{}×{}".format(*KINDS[result.kind].shape(result.puzzle))
    return {name: _cut(value) for name, value in fields.items()}


def _cut(value: object) -> object:
    too_long = isinstance(value, str) and len(value) > LONGEST_CELL
    return f"{value:.{LONGEST_CELL}}…" if too_long else value
