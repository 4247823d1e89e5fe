"""One page of results, and where the next begins."""

from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from fastapi import Request

from puzzlemill.api.batch import Batch
from puzzlemill.api.filters import Page, Query, query_of
from puzzlemill.api.selection import Selection
from puzzlemill.formats.writing import Layout
from puzzlemill.web.parameters import FilterParameters
from puzzlemill.web.settings import MOST_PAGE_BYTES, MOST_PAGE_RESULTS, PAGE_RESULTS


class Found(NamedTuple):
    parts: list[Page]
    layout: Layout
    next: str | None


def query_from(filters: FilterParameters) -> Query:
    chosen = filters.model_dump(include=FilterParameters.model_fields.keys() - {"after", "offset"})
    return replace(query_of(**chosen), after=filters.after, offset=filters.offset)


def find(request: Request, batch: Batch, query: Query) -> Found:
    """Huge puzzles make a page shorter than was asked for."""
    wanted = min(PAGE_RESULTS if query.limit is None else query.limit, MOST_PAGE_RESULTS)
    parts: list[Page] = []
    count = size = 0
    selection = Selection(batch.backend, [batch.id])
    with closing(selection.pages(replace(query, limit=wanted and wanted + 1))) as pages:
        for page in pages:
            room = 0 if size >= MOST_PAGE_BYTES else wanted - count
            if room:
                parts.append(Page(**{name: column[:room] for name, column in vars(page).items()}))
                count += len(parts[-1])
                size += sum(map(len, filter(None, page.puzzle + page.solution + page.extra)))
            if len(page) > room:
                address = _next(request, query, parts[-1].position[-1], count)
                return Found(parts, selection.layout, address)
    return Found(parts, selection.layout, None)


def _next(request: Request, query: Query, last_position: int, count: int) -> str:
    if query.sort == "position":  # by key, so that a late page costs what the first does
        url = request.url.remove_query_params("offset")
        return str(url.include_query_params(after=last_position))
    return str(request.url.include_query_params(offset=query.offset + count))
