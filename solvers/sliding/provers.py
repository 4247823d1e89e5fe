"""What the searches with and without tables have in common: working and cutting a range."""

from typing import Protocol

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import Part

STOP = -1  # follows a path's last move in a kernel, and so sorts it before its extensions
PAST_EVERY_MOVE = 4
ZERO = ord("0")

PROBE_NODES, PROBE_NODES_A_PIECE = 10_000, 200  # a tree of so many nodes is enough to cut by
FEWEST_NODES_A_PIECE = 8
MOST_GROWTH = 30  # a probe is abandoned at so many times the nodes that are enough
LOOKS_A_PIECE = 4


class Prover(Protocol):
    """IDA* on one board, one range of one iteration at a time."""

    estimate: int  # the heuristic's bound for the board

    def open(self, part: Part) -> None:
        """Begin on this range, whatever was in hand."""

    def advance(self, work: int) -> bool:
        """Search about so many nodes. True once the range is done or has given a solution."""

    def solution(self) -> Array | None: ...

    def position(self) -> tuple[str, int]:
        """The first path that is still to be searched, and the range's nodes before it."""


def moves_of(path: str) -> Array:
    """For a kernel. Two STOPs follow, so that it may look one move ahead."""
    moves = np.minimum(np.frombuffer(path.encode(), np.uint8) - ZERO, PAST_EVERY_MOVE)
    return np.append(moves, [STOP, STOP]).astype(np.int8)


def path_of(moves: Array) -> str:
    return (moves + ZERO).astype(np.uint8).tobytes().decode()


def cuts(prover: Prover, part: Part, pieces: int) -> tuple[str, ...]:
    """Paths that divide the range about evenly.

    The same range is far smaller under a lower bound, and its nodes lie in much the same places.
    """
    enough, probe, size = max(PROBE_NODES, PROBE_NODES_A_PIECE * pieces), part, 0
    for bound in range(prover.estimate, part.bound, 2):
        prover.open(part._replace(bound=bound))
        if size >= enough or not prover.advance(MOST_GROWTH * enough):
            break
        probe, size = part._replace(bound=bound), prover.position()[1]
    if size < FEWEST_NODES_A_PIECE * pieces:
        return _branches(part)[: pieces - 1]
    prover.open(probe)
    found: dict[int, str] = {}
    while not prover.advance(size // (LOOKS_A_PIECE * pieces)):
        path, nodes = prover.position()
        found.setdefault(nodes * pieces // size, path)
    return tuple(path for piece, path in found.items() if 0 < piece < pieces)


def _branches(part: Part) -> tuple[str, ...]:
    """The paths in the range that leave the way to its start, those nearest the root first."""
    later = (
        part.start[:depth] + str(move)
        for depth, taken in enumerate(part.start)
        for move in range(int(taken) + 1, PAST_EVERY_MOVE)
    )
    return tuple(path for path in later if path < part.end)
