"""The solvable and the unsolvable puzzles of a request, shuffled together."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota, Seen
from puzzlemill.solvers.generator.request import Refused, Request
from puzzlemill.solvers.generator.rng import streams_for
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzles

BLOCKS = 100  # so that a slow request shows its progress


class Generated(NamedTuple):
    puzzles: Puzzles
    solvable: Array
    steps: Array  # as in `Drawn`


def generate(request: Request) -> Iterator[Generated]:
    """Raises Refused, which may come after some of the puzzles."""
    if (kind := KINDS[request.kind].generator()) is None:
        raise Refused(f"puzzles of the kind {request.kind} cannot be generated")
    seen = Seen()
    order_rng, *draw_rngs = streams_for(request.seed, 3)
    unsolvable = int(request.total * request.unsolvable + 0.5)
    left = [unsolvable, request.total - unsolvable]
    quotas = [Quota(bool(at), wanted, request.cells, seen) for at, wanted in enumerate(left)]
    buffers = [_Buffer(kind.draw(request, *pair)) for pair in zip(quotas, draw_rngs, strict=True)]
    block = min(max(BLOCKS, request.total // BLOCKS), quotas[0].most_at_once)
    while size := min(block, sum(left)):
        first = int(order_rng.hypergeometric(left[0], left[1], size))
        counts = [first, size - first]
        parts = [buffer.take(count) for buffer, count in zip(buffers, counts, strict=True) if count]
        left = [left[0] - counts[0], left[1] - counts[1]]
        order = order_rng.permutation(size)
        drawn = Drawn.concat(parts).take(order)
        yield Generated(kind.puzzles_of(request, drawn), order >= first, drawn.steps)


class _Buffer:
    """Hands out exact counts, from rounds of any size."""

    def __init__(self, rounds: Iterator[Drawn]) -> None:
        self._rounds = rounds
        self._spare: list[Drawn] = []

    def take(self, count: int) -> Drawn:
        parts = self._spare
        have = sum(len(part.steps) for part in parts)
        while have < count:
            parts.append(next(self._rounds))
            have += len(parts[-1].steps)
        whole = parts[0] if len(parts) == 1 else Drawn.concat(parts)
        self._spare = [whole.take(slice(count, None))]
        return whole.take(slice(count))
