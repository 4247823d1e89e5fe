"""A maze laid out for the cache.

A breadth-first wave crosses every row, so in a large maze each of its cells would be in another
cache line. A tall maze is therefore cut into bands of eight rows, each stored column by column:
a cache line is then a square of cells. Any other maze has bands of one row, the one-line form.
"""

from typing import NamedTuple

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.compiling import step
from puzzlemill.solvers.maze.notation import WALL

BAND_ROWS, TALL_ROWS = 8, 64


class Bands(NamedTuple):
    height: int  # a power of two
    stride: int  # of the one-line form


def padded(size: int) -> int:
    """Room for any maze up to this size, with its last band filled up."""
    return size + size * BAND_ROWS // TALL_ROWS


@step
def bands_for(rows: int, stride: int) -> Bands:
    return Bands(BAND_ROWS if rows >= TALL_ROWS else 1, stride)


@step
def lay_out_bands(text: Array, bands: Bands, cells: Array) -> int:
    """Copy the maze into `cells`, and return how many of them it takes."""
    height, stride = bands
    if height == 1:
        for cell in range(len(text)):
            cells[cell] = text[cell]
        return len(text)
    size = -(-len(text) // (BAND_ROWS * stride)) * BAND_ROWS * stride
    for cell in range(size - BAND_ROWS * stride, size):
        cells[cell] = WALL
    for first in range(0, len(text), stride):
        row, band = text[first:], cells[place_of(first, bands) :]
        for col in range(stride):
            band[BAND_ROWS * col] = row[col]
    return size


@step
def place_of(cell: int, bands: Bands) -> int:
    """From its place in the one-line form."""
    row, col = divmod(cell, bands.stride)
    return (row // bands.height * bands.stride + col) * bands.height + row % bands.height


@step
def beside(place: int, direction: int, bands: Bands) -> int:
    height, stride = bands
    distance = height
    if direction < 2:
        leaves_band = (place + direction) & (height - 1) == 0
        distance = 1 + height * (stride - 1) * leaves_band
    return place + distance if direction & 1 else place - distance
