"""The score of the tour beam, and the two stages by which it is adjusted as the beam goes.

A board's energy is the sum of its tiles' strains, each times a weight. Strain grows faster than the
distance from home, so far tiles move first and all arrive at about the same time. A pressure, which
depends on the blank's cell, is added to the energy to steer the blank.
"""

import functools
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, distance

Index = int | np.uint64

UNIT = 16  # of strain and of weight, which are integers
POWER = 1.75  # of a distance, up or across, that gives its strain
BARRED = 1 << 61  # the pressure where the blank may not go

WINDOW = 32  # cells each way
THIN = 3  # a board so many times as long as wide
TILT_GROWTH, STEEPEST_TILT = 8, 600  # of the pressure, from one cell to the next
END = 2  # cells from the end of a thin board, where the blank turns back

RING_WORTH = 5  # cells of the blank's way: so much sooner comes a tile that is one ring farther out
GROWTH = UNIT // 4  # of the focus's weight, each time
OUTER_WEIGHT = UNIT + UNIT // 2  # of the focus's ring, and those beyond it
LEASH = 2  # cells from the focus, within which the blank is free
PULL = 26  # for each cell beyond that. It must outweigh the strain that the blank leaves behind.


class Energy(NamedTuple):
    key: Array  # by cell. The difference of two keys tells how the cells lie to each other.
    strain: Array  # by that difference, counted from its least value
    weight: Array  # by home
    pressure: Array  # by the blank's cell. A board's rank is its energy plus this.


def energy_for(geometry: Geometry) -> Energy:
    rows, cols = geometry.rows, geometry.cols
    down, right = np.abs(np.ogrid[1 - rows : rows]), np.abs(np.ogrid[1 - cols : cols + 1])
    strain = np.rint(UNIT * np.add.outer(down**POWER, right**POWER)).astype(np.int64).ravel()
    weight = np.where(np.arange(rows * cols) == geometry.blank, 0, UNIT)
    return Energy(geometry.row * 2 * cols + geometry.col, strain, weight, np.zeros_like(weight))


@step
def of_tile(energy: Energy, tile: Index, cell: Index) -> int:
    key = energy.key
    apart = key[np.uint64(tile)] + key[len(key) - 1] - key[np.uint64(cell)]
    return int(energy.weight[np.uint64(tile)] * energy.strain[np.uint64(apart)])


class Pressure:
    """The first stage, while the tiles are far from home.

    Energy alone would trap the blank in a corner: shuffled tiles want the middle on average, so
    each step of the blank outwards looks like a gain. That part of the gain depends only on the
    blank's cell, so a pressure can cancel it. The best such pressure solves a Poisson equation,
    which is done in a window around the blank by a cosine transform.
    """

    def __init__(self, geometry: Geometry, energy: Energy) -> None:
        self._geometry, self._energy = geometry, energy
        self.heading = 1

    def balance(self, homes: Array, idle: int) -> None:
        """Set the pressure for this board. The last `idle` moves have gained nothing."""
        geometry, energy = self._geometry, self._energy
        rows, cols = min(geometry.rows, WINDOW), min(geometry.cols, WINDOW)
        row, col = divmod(int((homes == geometry.blank).argmax()), geometry.cols)
        top = min(max(row - rows // 2, 0), geometry.rows - rows)
        left = min(max(col - cols // 2, 0), geometry.cols - cols)
        sources = np.zeros((rows, cols))
        _find_sources(energy, homes, top * geometry.cols + left, geometry.cols, sources)
        down, across = _waves(rows), _waves(cols)
        field = down.T @ (down @ sources @ across.T * _response(rows, cols)) @ across
        if geometry.rows >= THIN * geometry.cols:
            field -= self._tilt(row, geometry.rows, idle) * np.arange(rows)[:, None]
        elif geometry.cols >= THIN * geometry.rows:
            field -= self._tilt(col, geometry.cols, idle) * np.arange(cols)
        energy.pressure.fill(BARRED)
        energy.pressure.reshape(-1, geometry.cols)[top : top + rows, left : left + cols] = field

    def _tilt(self, place: int, length: int, idle: int) -> int:
        """A thin board has no way round a sorted stretch, so the blank is driven to and fro."""
        if place < END or place >= length - END:
            self.heading = 1 if place < END else -1
        return self.heading * min(TILT_GROWTH * idle, STEEPEST_TILT)


@functools.cache
def _waves(length: int) -> Array:
    waves = np.cos(np.pi / length * np.outer(np.arange(length), np.arange(length) + 0.5))
    scaled: Array = waves / np.linalg.norm(waves, axis=1, keepdims=True)
    return scaled


@functools.cache
def _response(rows: int, cols: int) -> Array:
    curvature = np.add.outer(*(2 - 2 * np.cos(np.pi / n * np.arange(n)) for n in (rows, cols)))
    curvature[0, 0] = np.inf
    response: Array = 1 / curvature
    return response


@kernel
def _find_sources(energy: Energy, homes: Array, first: int, stride: int, sources: Array) -> None:
    rows, cols = sources.shape
    for row in range(rows):
        for col in range(cols):
            cell = first + row * stride + col
            for down, right in ((0, 1), (1, 0)):
                if row + down < rows and col + right < cols:
                    slope = _slope(energy, homes, cell, cell + down * stride + right)
                    sources[row, col] += slope
                    sources[row + down, col + right] -= slope


@step
def _slope(energy: Energy, homes: Array, cell: int, other: int) -> float:
    """Half of how much more it costs the blank to go to the other cell than to come from it."""
    going = of_tile(energy, homes[other], cell) - of_tile(energy, homes[other], other)
    coming = of_tile(energy, homes[cell], other) - of_tile(energy, homes[cell], cell)
    return (going - coming) / 2


class Focus:
    """The second stage, which places the last tiles from the rim in to the blank's home.

    Left alone, a beam strands pairs of swapped tiles, since mending one costs energy before it
    gains any. So one tile at a time draws the blank to it, and grows heavier until it is home.
    """

    def __init__(self, geometry: Geometry, energy: Energy) -> None:
        row, col = geometry.row, geometry.col
        self._geometry, self._energy = geometry, energy
        self._ring = np.maximum(abs(row - row[geometry.blank]), abs(col - col[geometry.blank]))
        self.grown = np.zeros_like(self._ring)

    def aim(self, homes: Array) -> None:
        """Set the weights and the pressure for this board, which is not the goal."""
        _aim(self._geometry, self._energy, homes, self._ring, self.grown)


@kernel
def _aim(geometry: Geometry, energy: Energy, homes: Array, ring: Array, grown: Array) -> None:
    blank = _cell_of(homes, geometry.blank)
    focus, most = 0, -len(homes)
    for cell in range(len(homes)):
        if homes[cell] != cell and cell != geometry.blank:
            urgency = RING_WORTH * ring[cell] - distance(geometry, blank, cell)
            if urgency > most:
                focus, most = cell, urgency
    grown[focus] += GROWTH
    for home in range(len(homes)):
        energy.weight[home] = (OUTER_WEIGHT if ring[home] >= ring[focus] else UNIT) + grown[home]
    energy.weight[geometry.blank] = 0
    lies, pull = _cell_of(homes, focus), PULL * energy.weight[focus]
    for cell in range(len(homes)):
        energy.pressure[cell] = pull * max(0, distance(geometry, cell, lies) - LEASH)


@step
def _cell_of(homes: Array, tile: int) -> int:
    cell = 0
    while homes[cell] != tile:
        cell += 1
    return cell
