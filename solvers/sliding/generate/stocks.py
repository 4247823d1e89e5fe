"""Dealing from depths whose boards have all been counted."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.sampling import Random, sample


class Stock(NamedTuple):
    """Boards that are numbered from the goal outwards, depth after depth."""

    counts: Array  # by depth, to the deepest that is asked for or that there is
    boards: Callable[[Array], Array]  # flat boards, from their numbers in rising order


def deal(stock: Stock, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    counts, deepest = stock.counts, len(stock.counts) - 1
    span = request.depth or Span(0, deepest)
    if span.least > deepest:
        raise Refused(
            f"no {request.size} board has depth {span}: the deepest for this goal has {deepest}"
        )
    offered = counts[span.least : span.most + 1]
    if quota.wanted > offered.sum():
        which = f"boards of depth {span}" if request.depth else "solvable boards"
        raise Refused(
            f"{request.size} has {offered.sum():,} {which} for this goal, "
            f"fewer than the {quota.wanted:,} asked for"
        )
    firsts = np.cumsum(counts) - counts
    if request.depth is None:
        numbers = sample(rng, int(counts.sum()), quota.wanted)
    else:
        shares = enumerate(_even_shares(offered, quota.wanted, rng), span.least)
        numbers = np.concatenate([firsts[at] + sample(rng, counts[at], n) for at, n in shares])
    depths = np.searchsorted(firsts, numbers, "right") - 1
    yield Drawn(stock.boards(numbers), depths).take(rng.permutation(len(numbers)))


def _even_shares(counts: Array, wanted: int, rng: Random) -> list[int]:
    """As many from each depth as from the next, but for those that run out."""
    shares = np.zeros_like(counts)
    while left := wanted - shares.sum():
        spare = np.flatnonzero(shares < counts)
        if left < len(spare):
            shares[spare[sample(rng, len(spare), left)]] += 1
        else:
            shares = np.minimum(shares + left // len(spare), counts)
    return [int(share) for share in shares]
