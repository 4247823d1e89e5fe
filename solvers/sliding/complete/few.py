"""Lookups in plain Python, for so few boards that loading Numba would take far longer."""

from puzzlemill.solvers.answers import Answer, Status
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.complete.layout import MOVE_BITS, MOVE_MASK, labels_of, layout_of
from puzzlemill.solvers.sliding.symmetry import Orientation


def solve(board: Array, goal: Array, orientation: Orientation, entries: Array) -> Answer:
    layout = layout_of(orientation)
    weight, shift = layout.weight.tolist(), layout.shift.tolist()
    labels = labels_of(orientation, goal.ravel())[board.ravel()[orientation.cells]].tolist()
    blank = labels.index(0)
    colour = int(layout.colour[blank])
    if (sum(_rank(labels, [1] * len(labels)), colour)) % 2 != layout.parity:
        return Answer(Status.UNSOLVABLE)
    length = (int(entries[sum(_rank(labels, weight))]) >> MOVE_BITS) * 2 + colour
    letters = bytearray()
    for _ in range(length):
        move = int(entries[sum(_rank(labels, weight))]) & MOVE_MASK
        letters.append(orientation.letters[move])
        target = blank + shift[move]
        labels[blank], labels[target], blank = labels[target], 0, target
    return Answer(Status.SOLVED, length, length, letters.decode())


def _rank(labels: list[int], weight: list[int]) -> list[int]:
    """Each cell's digit times its weight."""
    seen, terms = 0, []
    for label in labels:
        terms.append((seen >> label).bit_count() * weight[label])
        seen |= 1 << label
    return terms
