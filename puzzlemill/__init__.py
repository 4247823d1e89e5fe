"""A batch solver for sliding-tile boards, fewest-mirrors grids and exact-time mazes.

The names in `__all__` are the public Python interface. Every module below this one is private.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# In a checkout, `solvers`, `models` and `worker` are links to folders beside this one. Where Git
# makes no symbolic links it leaves small files instead, so the folders are looked for there.
if not os.path.isdir(os.path.join(__path__[0], "solvers")):
    __path__.append(os.path.dirname(__path__[0]))

from puzzlemill.errors import InputError, NotFound, PuzzlemillError, Unavailable, WaitTimeout
from puzzlemill.version import VERSION as __version__

if TYPE_CHECKING:
    from puzzlemill.api.batch import Batch
    from puzzlemill.api.direct import distances, next_moves, solve
    from puzzlemill.api.generate import generate
    from puzzlemill.api.mill import Mill, connect
    from puzzlemill.api.result import CheckedResult, Result
    from puzzlemill.api.status import BatchStats, BatchStatus, WorkerStatus

__all__ = [
    "Batch",
    "BatchStats",
    "BatchStatus",
    "CheckedResult",
    "InputError",
    "Mill",
    "NotFound",
    "PuzzlemillError",
    "Result",
    "Unavailable",
    "WaitTimeout",
    "WorkerStatus",
    "__version__",
    "connect",
    "distances",
    "generate",
    "next_moves",
    "solve",
]

# Loaded on first use, so that `--help` waits for neither Numba nor SQLAlchemy.
_MODULE_OF = {
    "Batch": "batch",
    "generate": "generate",
    **dict.fromkeys(("distances", "next_moves", "solve"), "direct"),
    **dict.fromkeys(("Mill", "connect"), "mill"),
    **dict.fromkeys(("CheckedResult", "Result"), "result"),
    **dict.fromkeys(("BatchStats", "BatchStatus", "WorkerStatus"), "status"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'puzzlemill' has no attribute {name!r}")
        return getattr(import_module(f"puzzlemill.api.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
