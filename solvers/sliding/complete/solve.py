"""Boards of up to 12 cells, in at least two rows and columns.

The tables for 12 cells take long to build, so a few such boards are searched instead. The search
finds the solution that the table would give: the first of the shortest.
"""

from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.sliding import shallow
from puzzlemill.solvers.sliding.arrays import boards_of
from puzzlemill.solvers.sliding.complete import MAX_CELLS, lookup, table
from puzzlemill.solvers.sliding.complete.index import MOVE_BITS, MOVE_MASK, indexer_of, labels_of
from puzzlemill.solvers.sliding.symmetry import Orientation, orientation_of

FEW = 64  # so many boards are looked up in plain Python sooner than Numba is imported
MOST_SEARCHED = 200  # more boards than this at once repay their table
SEARCH_WORK = 100_000_000  # a few seconds in one process, after which it builds the table


def solve(texts: Texts, goals: Array, goal_of: Array, budget: Budget) -> Answers:
    """`goal_of` gives each board's goal. Those it names all have their blank in one cell."""
    orientation = orientation_of(goals[goal_of[0]])
    if is_quicker_to_search(orientation, len(texts)):
        boards = boards_of(texts, *goals.shape[1:])
        if searched := shallow.prove(boards, goals[goal_of], orientation, budget, SEARCH_WORK):
            return Answers.of(searched)
    entries = table.load(orientation, budget)
    if len(texts) <= FEW:
        pairs = zip(boards_of(texts, *goals.shape[1:]), goals[goal_of], strict=True)
        return Answers.of([_look_up(board, goal, orientation, entries) for board, goal in pairs])
    return lookup.solve(texts, goals.reshape(len(goals), -1), goal_of, orientation, entries)


def is_quicker_to_search(orientation: Orientation, count: int) -> bool:
    return (
        orientation.frame.cells == MAX_CELLS
        and count <= MOST_SEARCHED
        and not table.exists(orientation)
    )


def _look_up(board: Array, goal: Array, orientation: Orientation, entries: Array) -> Answer:
    indexer = indexer_of(orientation)
    weight, shift = indexer.weight.tolist(), indexer.shift.tolist()
    labels = labels_of(orientation, goal.ravel())[board.ravel()[orientation.cells]].tolist()
    blank = labels.index(0)
    colour = int(indexer.colour[blank])
    if (sum(_rank(labels, [1] * len(labels)), colour)) % 2 != indexer.parity:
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
