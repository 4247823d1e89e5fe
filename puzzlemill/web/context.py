"""What the routes share, and how each gets hold of it."""

from typing import Annotated

import anyio
from fastapi import Depends, Path, Request

from puzzlemill.api.batch import Batch
from puzzlemill.api.mill import Mill
from puzzlemill.errors import NotFound
from puzzlemill.web import settings as limits
from puzzlemill.web.places import Places
from puzzlemill.web.sessions import Sessions
from puzzlemill.web.settings import Settings


class Context:
    def __init__(self, mill: Mill, settings: Settings) -> None:
        self.mill = mill
        self.settings = settings
        self.sessions = Sessions(settings.token) if settings.token else None
        self.downloads = Places(*limits.DOWNLOADS_AT_ONCE)
        self.pages = Places(*limits.PAGES_AT_ONCE)
        self.uploads = Places(*limits.UPLOADS_AT_ONCE)
        self.previews = Places(*limits.UPLOADS_AT_ONCE)
        self.solve_bodies = Places(*limits.SOLVE_BODIES_AT_ONCE)
        # Each kind of long work has threads of its own, so that it holds up no other kind.
        self.loaders = anyio.CapacityLimiter(limits.LOADS_AT_ONCE)
        self.previewers = anyio.CapacityLimiter(2)
        self.retriers = anyio.CapacityLimiter(2)
        self.deleters = anyio.CapacityLimiter(1)
        self.probers = anyio.CapacityLimiter(2)


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Shared = Annotated[Context, Depends(_context)]


def _batch(context: Shared, batch: Annotated[int, Path(description="The batch's id.")]) -> Batch:
    try:
        return context.mill.batch(batch)
    except NotFound:
        raise NotFound(f"there is no batch {batch}") from None


NamedBatch = Annotated[Batch, Depends(_batch)]
