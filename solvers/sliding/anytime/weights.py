"""The network's fitted weights, and how they are laid out for a board of any shape.

A weight depends only on offsets: of a tile from its home, or of a window from a tile, the blank, an
edge or the blank's home. Each filter is used in all eight symmetries of the square. So a few
thousand weights serve every shape and goal, and what is learnt in one place holds in all others.

Each number in a network's arrays is the sum of a few weights. `Terms` holds their indices.
"""

import functools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.anytime.geometry import Geometry

GRIDS, FILTERS, SYMMETRIES = 2, 4, 8
CHANNELS = FILTERS * SYMMETRIES  # of a window in one grid

# Longer offsets count as these.
TILE_REACH, BLANK_REACH, EDGE_REACH, STRAIN_REACH = 4, 7, 4, 15
WIDEST = 10  # and a board whose shorter side is longer, as this
TILE_SPAN, BLANK_SPAN = 2 * TILE_REACH + 1, 2 * BLANK_REACH + 1

# Each family of boards has weights of its own.
THIN = 3  # the shorter side, at most
MEDIUM = 7  # the longer side, at most. All others are large.

_FILTER = GRIDS, FILTERS
_SHAPES = {
    "zero": (1,),
    "tile": (*_FILTER, 3, 3, TILE_SPAN, TILE_SPAN),
    "tile row": (*_FILTER, 3, 3, TILE_SPAN),
    "tile column": (*_FILTER, 3, 3, TILE_SPAN),
    "bias": (*_FILTER, WIDEST + 1),
    "bias by edge": (*_FILTER, 3, 3, EDGE_REACH + 1),
    "bias by home": (*_FILTER, BLANK_SPAN, BLANK_SPAN),
    "output": _FILTER,
    "output by width": (*_FILTER, WIDEST + 1),
    "output by blank": (*_FILTER, BLANK_SPAN, BLANK_SPAN),
    "strain": (STRAIN_REACH + 1, STRAIN_REACH + 1),
    "strain by width": (WIDEST + 1, 4 * STRAIN_REACH + 1),
    "blank by home": (STRAIN_REACH + 1, STRAIN_REACH + 1),
    "blank by edge": (WIDEST + 1, EDGE_REACH + 1, EDGE_REACH + 1),
}


class Terms(NamedTuple):
    """Indices of weights, to be summed over the first axis. `Network` explains the arrays."""

    stamps: Array
    biases: Array
    outputs: Array
    strain: Array


def _number_weights() -> tuple[dict[str, Array], int]:
    indices, count = {}, 0
    for name, shape in _SHAPES.items():
        indices[name] = count + np.arange(math.prod(shape)).reshape(shape)
        count += math.prod(shape)
    # A tile at home adds nothing. Weight 0 is always zero.
    indices["tile"][..., 0, 0] = indices["tile row"][..., 0] = indices["tile column"][..., 0] = 0
    indices["strain"][0, 0] = indices["strain by width"][:, 0] = 0
    return indices, count


INDICES, COUNT = _number_weights()  # a negative offset counts from the end of its axis
_GRID, _OF_FILTER, _SYMMETRY = np.indices((GRIDS, FILTERS, SYMMETRIES)).reshape(3, -1)


def family_of(geometry: Geometry) -> str:
    short, long = sorted([geometry.rows, geometry.cols])
    return "thin" if short <= THIN else "medium" if long <= MEDIUM else "large"


def path_of(family: str) -> Path:
    return Path(__file__).with_name(f"weights_{family}.npy")


@functools.cache
def load(family: str) -> Array:
    weights: Array = np.load(path_of(family)).astype(np.float32)
    return weights


def terms_for(geometry: Geometry) -> Terms:
    rows, cols, row, col = geometry.rows, geometry.cols, geometry.row, geometry.col
    width = min(rows, cols, WIDEST)
    gaps = {(-1, 0): row, (0, -1): col, (0, 1): cols - 1 - col, (1, 0): rows - 1 - row}
    gaps = {way: np.minimum(gap, EDGE_REACH) for way, gap in gaps.items()}
    from_home = _mirrored(row - row[geometry.blank], col - col[geometry.blank], BLANK_REACH)
    biases = _stacked(
        _by_channel("bias", width),
        _by_channel("bias by home", *from_home),
        *(_by_channel("bias by edge", *_mirrored(*way, 1), gaps[way][:, None]) for way in gaps),
    )
    below, beside = np.mgrid[1 - rows : rows, 1 - cols : cols]
    from_blank = _mirrored(below, beside, BLANK_REACH)
    outputs = _stacked(
        _by_channel("output"),
        _by_channel("output by width", width),
        _by_channel("output by blank", *from_blank),
    )
    apart = np.abs([row[:, None] - row, col[:, None] - col])
    short, long = np.minimum(np.sort(apart, axis=0), STRAIN_REACH)
    distance = np.minimum(apart.sum(axis=0), 4 * STRAIN_REACH)
    strain = _stacked(INDICES["strain"][short, long], INDICES["strain by width"][width, distance])
    edges = np.minimum(gaps[-1, 0], gaps[1, 0]), np.minimum(gaps[0, -1], gaps[0, 1])
    strain[0, geometry.blank] = INDICES["blank by home"][short, long][geometry.blank]
    strain[1, geometry.blank] = INDICES["blank by edge"][width, *np.sort(edges, axis=0)]
    return Terms(_stamp_terms(), biases, outputs, strain)


@functools.cache
def _stamp_terms() -> Array:
    tile, window = slice(-TILE_REACH, TILE_REACH + 1), slice(-1, 2)
    tile_row, tile_col, window_row, window_col = np.mgrid[tile, tile, window, window]
    down, right = _mirrored(tile_row, tile_col, TILE_REACH)
    place = _mirrored(window_row, window_col, 1)
    terms = _stacked(
        _by_channel("tile", *place, down, right),
        _by_channel("tile row", *place, down),
        _by_channel("tile column", *place, right),
    )
    return np.ascontiguousarray(terms.reshape(3, -1, 9, GRIDS, CHANNELS).transpose(0, 3, 1, 2, 4))


def _mirrored(down: Array | int, right: Array | int, reach: int) -> tuple[Array, Array]:
    """Offsets as each channel sees them, along a new last axis."""
    down, right = (np.clip(offset, -reach, reach)[..., None] for offset in (down, right))
    down, right = np.where(_SYMMETRY & 1, right, down), np.where(_SYMMETRY & 1, down, right)
    return np.where(_SYMMETRY & 2, -down, down), np.where(_SYMMETRY & 4, -right, right)


def _by_channel(name: str, *places: Array | int) -> Array:
    indices: Array = INDICES[name][_GRID, _OF_FILTER, *places]
    return indices


def _stacked(*terms: Array) -> Array:
    return np.stack(np.broadcast_arrays(*terms))
