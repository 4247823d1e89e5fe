"""A request's puzzles, in the blocks in which they are written."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from puzzlemill.solvers.columns import Array, Columns, OptionalTexts
from puzzlemill.solvers.generator.quota import PUZZLES_AT_ONCE, Drawn, Observer, Quota, Seen
from puzzlemill.solvers.generator.request import Generator, Refused, Request
from puzzlemill.solvers.generator.rng import Random, sample, streams_for
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.literals import Size
from puzzlemill.solvers.puzzles import Puzzles

BLOCKS = 100  # so that a slow request shows its progress


@dataclass(frozen=True)
class Generated(Columns):
    """Puzzles with their labels. A label that the request does not call for is None."""

    puzzles: Puzzles
    solvable: Array | None = None
    depth: Array | None = None  # NONE for an unsolvable puzzle
    case: OptionalTexts = None  # which extreme it is


def generate(request: Request, observer: Observer) -> Iterator[Generated]:
    """Raises Refused, which may come after some of the puzzles."""
    if (kind := KINDS[request.kind].generator) is None:
        raise Refused(f"puzzles of the kind {request.kind} cannot be generated")
    if request.extremes:
        whole = _extremes(kind, request)
    elif request.smallest:
        whole = _of_many_sizes(kind, request, request.smallest, observer)
    elif request.sort:
        whole = Generated.concat(list(_of_one_size(kind, request, observer)))
    else:
        yield from _of_one_size(kind, request, observer)
        return
    order = np.argsort(_sort_keys(whole, request.sort), kind="stable")
    for first in range(0, len(order), PUZZLES_AT_ONCE):
        yield whole.take(order[first : first + PUZZLES_AT_ONCE])


def _sort_keys(whole: Generated, sort: str | None) -> Array:
    if sort == "depth" and whole.depth is not None:
        return np.where(whole.depth < 0, np.inf, whole.depth)
    keys: Array = whole.puzzles.rows * whole.puzzles.cols * (sort == "size")
    return keys


def _counts(request: Request) -> list[int]:
    """How many puzzles are to be unsolvable, and how many solvable."""
    unsolvable = int(request.total * request.unsolvable + 0.5)
    return [unsolvable, request.total - unsolvable]


def _of_one_size(kind: Generator, request: Request, observer: Observer) -> Iterator[Generated]:
    """The solvable and the unsolvable puzzles are drawn apart, and shuffled together."""
    seen, left = Seen(), _counts(request)
    order_rng, *draw_rngs = streams_for(request.seed, 3)
    quotas = [Quota(bool(at), n, request.cells, seen, observer) for at, n in enumerate(left)]
    buffers = [_Buffer(kind.draw(request, *pair)) for pair in zip(quotas, draw_rngs, strict=True)]
    block = min(max(BLOCKS, request.total // BLOCKS), quotas[0].most_at_once)
    while size := min(block, sum(left)):
        first = int(order_rng.hypergeometric(left[0], left[1], size))
        counts = [first, size - first]
        parts = [buffer.take(count) for buffer, count in zip(buffers, counts, strict=True) if count]
        left = [left[0] - counts[0], left[1] - counts[1]]
        order = order_rng.permutation(size)
        drawn = Drawn.concat(parts).take(order)
        yield Generated(
            kind.puzzles_of(request, drawn),
            order >= first if request.unsolvable else None,
            drawn.steps if request.depth else None,
        )


def _of_many_sizes(
    kind: Generator, request: Request, smallest: Size, observer: Observer
) -> Generated:
    """Sizes get equal shares. What a small size cannot supply is left to the larger ones."""
    [rng] = streams_for(request.seed, 1)
    parts = []
    for solvable, left in enumerate(_counts(request)):
        sizes = _some_sizes(request, smallest, left, rng) if left else []
        for later, size in zip(reversed(range(len(sizes))), sizes, strict=True):
            share, seed = left // (later + 1), int(rng.randint(2**63, dtype=np.int64))
            one = _in_size(request, size)._replace(total=share, seed=seed, unsolvable=1 - solvable)
            for block in _as_many_as_there_are(kind, one, observer, insist=not later):
                label = np.full(len(block), bool(solvable)) if request.unsolvable else None
                parts.append(replace(block, solvable=label))
                left -= len(block)
    return Generated.concat(parts).take(rng.permutation(request.total))


def _some_sizes(request: Request, smallest: Size, most: int, rng: Random) -> list[Size]:
    """Up to so many sizes of the range, from small to large. The largest is always among them."""
    heights, widths = request.rows - smallest[0] + 1, request.cols - smallest[1] + 1
    count = heights if request.squares else heights * widths
    numbers = [*sample(rng, count - 1, min(most, count) - 1).tolist(), count - 1]
    steps = [(number, number) if request.squares else divmod(number, widths) for number in numbers]
    sizes = [(smallest[0] + down, smallest[1] + across) for down, across in steps]
    return sorted(sizes, key=lambda size: size[0] * size[1])


def _as_many_as_there_are(
    kind: Generator, request: Request, observer: Observer, insist: bool
) -> list[Generated]:
    while True:
        try:
            return list(_of_one_size(kind, request, observer))
        except Refused as refusal:
            if insist:
                raise
            request = request._replace(total=min(refusal.available, request.total - 1))


def _in_size(request: Request, size: Size) -> Request:
    kind = KINDS[request.kind]
    rules = kind.rules_for(kind.rule_values(request.rules), size)
    return request._replace(rows=size[0], cols=size[1], rules=rules)


def _extremes(kind: Generator, request: Request) -> Generated:
    """Of the smallest size and of the largest. On a small size, some cases turn out the same."""
    [rng] = streams_for(request.seed, 1)
    found: dict[object, Generated] = {}
    for size in filter(None, [request.smallest, (request.rows, request.cols)]):
        one = _in_size(request, size)
        for case, drawn in kind.extremes(one, rng):
            puzzles = kind.puzzles_of(one, drawn)
            found.setdefault(puzzles[0], Generated(puzzles, case=[case]))
    if not found:
        raise Refused(f"no extreme case of size {request.size} meets these options")
    return Generated.concat(list(found.values()))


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
