"""The page, its sign-in, and the private routes that only it uses."""

from functools import partial
from importlib.util import find_spec
from typing import Annotated, Any
from urllib.parse import parse_qs

import anyio.to_thread
from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from puzzlemill.api.options import LARGEST
from puzzlemill.api.preview import preview as preview_of
from puzzlemill.api.result import Result, results_in
from puzzlemill.formats.exact_json import any_json_text
from puzzlemill.formats.input import FORMATS
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.web import assets, bodies, downloads, reference, sessions
from puzzlemill.web.context import NamedBatch, Shared
from puzzlemill.web.parameters import FilterParameters, ListParameters, UploadParameters
from puzzlemill.web.responses import Json, encoded
from puzzlemill.web.routes.batches import reading_options

LONGEST_CELL = 300
LONGEST_FORM = 1 << 16

Position = Annotated[int, Path(ge=1, le=LARGEST)]

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return assets.asset(request, "index.html")


@router.get("/docs")
async def docs(request: Request) -> Response:
    return HTMLResponse(
        assets.filled("reference.html", reference.sections_of(request.app.openapi()))
    )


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
            # Origin shows HTTPS too, behind a proxy whose X-Forwarded-Proto is not trusted.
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
    async with (
        context.previews.taken(request.scope),
        bodies.uploads(request, context.settings.upload_mb, options.filename) as sent,
    ):
        preview = partial(preview_of, *sent["file"], reading)
        return Json(await anyio.to_thread.run_sync(preview, limiter=context.previewers))


@router.get("/page/batches")
def batches(context: Shared, options: Annotated[ListParameters, Query()]) -> Response:
    """The status objects, each with the counts of its verdicts."""
    statuses, verdicts = context.mill.batches(options.limit), context.mill.backend.verdicts
    return Json([{**one.to_dict(), "verdicts": verdicts(one.batch)} for one in statuses])


@router.get("/page/graded/{batch}/{position}")
def graded(context: Shared, batch: NamedBatch, position: Position) -> Response:
    from puzzlemill.api.graded import graded_solution

    return downloads.as_body(context.pages, lambda: encoded(graded_solution(batch, position)))


@router.get("/page/picture/{batch}/{position}")
def picture(
    context: Shared, batch: NamedBatch, position: Position, animate: bool = False
) -> Response:
    from puzzlemill.api.pictures import as_svg

    def draw() -> bytes:
        return as_svg(batch.result(position), animate).encode()

    return downloads.as_body(context.pages, draw, "image/svg+xml")


@router.get("/page/rows/{batch}")
def rows(
    request: Request,
    context: Shared,
    batch: NamedBatch,
    filters: Annotated[FilterParameters, Query()],
) -> Response:
    """A page of results with every long text cut short, for the table."""
    query = downloads.query_from(filters)

    def read() -> bytes:
        found = downloads.find_page(request, batch, query)
        brief = [_brief(one) for part in found.parts for one in results_in(part, found.layout)]
        return encoded({"rows": brief, "more": found.next is not None})

    return downloads.as_body(context.pages, read)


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
