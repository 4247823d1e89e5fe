"""A batch's results: in pages, as a file, or one alone."""

from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel

from puzzlemill.api.result import CheckedResult, Result, result_class
from puzzlemill.formats.layout import all_fields
from puzzlemill.formats.output import FORMATS, WriteOptions, render
from puzzlemill.web import downloads
from puzzlemill.web.context import NamedBatch, Shared
from puzzlemill.web.parameters import ResultsParameters
from puzzlemill.web.responses import documented, encoded

_FILES = {
    "description": "Without `to`, a page. With it, a file; for to=json that is an array.",
    "content": {
        f.media_type.partition(";")[0]: {} for name, f in FORMATS.items() if name != "json"
    },
}

_FURTHER = tuple(name for name in all_fields() if name not in CheckedResult.__annotations__)
AnyResult: Any = Result | CheckedResult | result_class(_FURTHER) | result_class(tuple(all_fields()))

router = APIRouter(prefix="/api/batches/{batch}/results", tags=["results"])


class ResultsPage(BaseModel):
    results: list[AnyResult]
    next: str | None


@router.get(
    "",
    response_model=ResultsPage | list[AnyResult],
    responses={200: _FILES, **documented(404, 409)},
)
def results(
    request: Request,
    context: Shared,
    batch: NamedBatch,
    options: Annotated[ResultsParameters, Query()],
) -> Response:
    """The results stored so far, in input order unless sorted. Follow `next` until it is null."""
    query = downloads.query_from(options)
    writing = WriteOptions(options.to or "json", options.wording, options.moves)
    if options.to:
        return downloads.as_file(context.downloads, batch, query, writing)

    def read() -> bytes:
        found = downloads.find_page(request, batch, query)
        array = b"".join(render(found.parts, writing, found.layout, lambda _: None))
        return orjson.dumps({"results": orjson.Fragment(array), "next": found.next})

    return downloads.as_body(context.pages, read)


@router.get("/{position}", response_model=AnyResult, responses=documented(404))
def result(
    context: Shared, batch: NamedBatch, position: Annotated[int, Path(ge=1, le=2**63 - 1)]
) -> Response:
    """The result at one position, from 1."""
    return downloads.as_body(context.pages, lambda: encoded(batch.result(position).to_dict()))
