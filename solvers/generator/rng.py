"""Random choices. NumPy promises the same stream in every version only for `RandomState`."""

import numpy as np

from puzzlemill.solvers.columns import Array

Random = np.random.RandomState


def streams_for(seed: int, count: int) -> list[Random]:
    """Streams that are independent of each other."""
    return [Random(np.random.MT19937(child)) for child in np.random.SeedSequence(seed).spawn(count)]


def below(rng: Random, limit: int | Array, count: int) -> Array:
    return rng.randint(0, limit, count, np.int64)


def sample(rng: Random, limit: int, count: int) -> Array:
    """Different numbers below the limit, in order."""
    if 4 * count > limit:
        return np.sort(rng.permutation(limit)[:count])
    chosen: Array = np.empty(0, np.int64)
    while len(chosen) < count:
        chosen = np.union1d(chosen, below(rng, limit, count - len(chosen)))
    return chosen
