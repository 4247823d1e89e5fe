"""Solutions of a variant that come without a proof. They are written in the letters of MOVES.

Giving each tile one of the cells that take it makes an ordinary board, which the ordinary methods
solve. Such a solution is cut off where it first meets the real goal.
"""

import functools

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.sliding.anytime import attempts as ordinary
from puzzlemill.solvers.sliding.anytime import network
from puzzlemill.solvers.sliding.anytime.geometry import total_distance
from puzzlemill.solvers.sliding.anytime.pace import Pace
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.metrics import MULTI, SINGLE, move_count
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import MOVES, OPPOSITE, orientation_of, spelt
from puzzlemill.solvers.sliding.variants import beam
from puzzlemill.solvers.sliding.variants.variant import Variant, mapping_for

BEAM_SHARE = 0.7  # of an attempt's time, where the beam is likely to stall before the goal
UP, LEFT, RIGHT, DOWN = LETTERS = MOVES.encode()


def length_of(variant: Variant, solution: str) -> int:
    return move_count(solution, MULTI if variant.is_multi else SINGLE)


def distance_of(variant: Variant, board: Array) -> int:
    """How far the tiles go in all, in the ordinary board from which a first solution comes."""
    geometry, homes = ordinary.cropped(*as_ordinary(variant, board))
    return total_distance(geometry, homes)


def first_solution(variant: Variant, board: Array, budget: Budget) -> str:
    return _follow(variant, board, ordinary.first_solution(*as_ordinary(variant, board), budget))[0]


def shorten(
    variant: Variant, board: Array, best: str, seconds: float, is_second: bool, budget: Budget
) -> tuple[str, float]:
    """One attempt of about so many seconds: the shorter of its solution and `best`, and its time.

    The second attempt of a round goes about it in another way than the first.
    """
    compile_beams()
    pace, upper, begun = Pace(seconds), length_of(variant, best), ""
    serves = network.serves(variant.rows, variant.cols)
    # With few classes, or many tiles that may end anywhere, fixed homes would waste many moves.
    is_loose = variant.is_loose
    if (is_loose and not is_second) or (variant.is_multi and not serves):
        own_pace, judge = Pace(seconds * (1 if serves else BEAM_SHARE)), beam.by_strain(variant)
        begin = _without_spares(variant, board), int(board.argmin())
        steering = None if is_loose else beam.Steering(variant)
        steps = beam.search(variant, *begin, judge, upper, own_pace, budget, steering)
        begun = spelt(steps, LETTERS)
    elif variant.is_multi:
        begun = _by_network(variant, board, upper, is_second and not is_loose, pace, budget)
    solution, reached = _follow(variant, board, begun)
    if reached is not None:
        start, goal = as_ordinary(variant, reached)
        rest = ordinary.first_solution(start, goal, budget)
        if pace.seconds_left > 0:
            way = pace.seconds_left, is_second and not is_loose
            rest = ordinary.shorten(start, goal, rest, *way, budget)[0]
        solution = _follow(variant, board, solution + rest)[0]
    return solution if length_of(variant, solution) < upper else best, pace.seconds_spent


def as_ordinary(variant: Variant, board: Array) -> tuple[Array, Array]:
    """A solvable board of distinct tiles and its goal, whose solutions also solve this board."""
    shape, pools, goal = (variant.rows, variant.cols), _without_spares(variant, board), variant.goal
    row, col = np.divmod(np.arange(variant.cells), variant.cols)
    is_free = variant.goal_array() == ANY
    blank_homes = [goal.index(0)] if 0 in goal else np.flatnonzero(is_free)[::-1][:2].tolist()
    for blank_home in blank_homes:
        wanted = np.where(is_free, len(variant.counts), goal)
        wanted[blank_home] = 0
        # Pair a pool's tiles with its cells: into rows first, and then along each row.
        cells, tiles = np.argsort(wanted, kind="stable"), np.argsort(pools, kind="stable")
        tiles = tiles[np.lexsort([col[tiles], row[cells], wanted[cells]])]
        start, end = (np.argsort(order).astype(np.uint16) for order in (tiles, cells))
        if solvable(start.reshape(1, *shape), end.reshape(shape))[0]:
            break
        if len(pair := _cheapest_swap(pools, board, cells[start], row, col)):
            start[pair] = start[pair[::-1]]
            break
    return start.reshape(shape), end.reshape(shape)


def _cheapest_swap(pools: Array, board: Array, homes: Array, row: Array, col: Array) -> Array:
    """The cells of two tiles that may trade homes, or none. That makes the board solvable."""
    for classes in pools, board:
        order = np.lexsort([homes, classes])
        pairs = np.stack([order[:-1], order[1:]], axis=1)[np.diff(classes[order]) == 0]
        if len(pairs):
            now, swapped = (
                np.abs(row[pairs] - row[to]) + np.abs(col[pairs] - col[to])
                for to in (homes[pairs], homes[pairs[:, ::-1]])
            )
            cheapest: Array = pairs[(swapped - now).sum(axis=1).argmin()]
            return cheapest
    return np.empty(0, np.int64)


def _without_spares(variant: Variant, board: Array) -> Array:
    """The tiles of each class that lie nearest its cells keep it. The others get one new class."""
    goal, classes = variant.goal_array(), len(variant.counts)
    named = np.flatnonzero(goal != ANY)
    needed, away = np.bincount(goal[named], minlength=classes), np.zeros(variant.cells)
    for coordinates in np.divmod(np.arange(variant.cells), variant.cols):
        middles = np.bincount(goal[named], coordinates[named], classes) / np.maximum(needed, 1)
        away += np.abs(coordinates - middles[board])
    needed[0] = 1
    ranks = np.argsort(np.lexsort([away, board])) - np.cumsum([0, *variant.counts])[board]
    return np.where(ranks < needed[board], board, classes).astype(np.uint16)


def _by_network(
    variant: Variant, board: Array, upper: int, backward: bool, pace: Pace, budget: Budget
) -> str:
    """A backward beam that stalls gives nothing, since it ends at neither board."""
    start, end = as_ordinary(variant, board)[:: -1 if backward else 1]
    geometry, homes = ordinary.cropped(start, end)
    every = tuple(range(len(homes)))
    inner = Variant(geometry.rows, geometry.cols, every, (1,) * len(homes), True)
    blank, judge = int((homes == geometry.blank).argmax()), beam.by_network(geometry)
    steps = beam.search(inner, homes, blank, judge, upper, pace, budget)
    if not backward:
        return orientation_of(end).spell(steps)
    solution = orientation_of(end).spell(np.uint8(OPPOSITE) - steps[::-1])
    return solution if _follow(variant, board, solution)[1] is None else ""


def _follow(variant: Variant, board: Array, steps: str) -> tuple[str, Array | None]:
    """The steps as far as the goal. If they never meet it, also the board where they end."""
    board, letters = board.astype(np.uint16), np.frombuffer(steps.encode(), np.uint8)
    taken, arrived = _until_goal(board, variant.goal_array(), variant.cols, letters)
    return steps[:taken], None if arrived else board


@kernel
def _until_goal(board: Array, goal: Array, cols: int, letters: Array) -> tuple[int, bool]:
    """It also stops before a step that would leave the board."""
    wrong = blank = 0
    for cell in range(len(board)):
        wrong += goal[cell] != ANY and goal[cell] != board[cell]
        blank += cell * (board[cell] == 0)
    for taken in range(len(letters)):
        letter = letters[taken]
        sideways = int(letter == RIGHT) - int(letter == LEFT)
        target = blank + sideways + cols * (int(letter == DOWN) - int(letter == UP))
        if not (wrong and 0 <= target < len(board) and 0 <= blank % cols + sideways < cols):
            return taken, not wrong
        tile = board[target]
        wrong += int(goal[blank] == 0) - int(goal[blank] == tile)
        wrong += int(goal[target] == tile) - int(goal[target] == 0)
        board[blank], board[target], blank = tile, 0, target
    return len(letters), not wrong


@functools.cache
def compile_beams() -> None:
    """So that the compiler's time is not taken from a board's."""
    goal = np.arange(25, dtype=np.uint16).reshape(5, 5)
    variant, budget = mapping_for(goal, goal, True).variant, Budget()
    board = goal.ravel()[[1, 0, *range(2, 25)]]
    beam.search(
        variant, board, 1, beam.by_strain(variant), 2, Pace(0), budget, beam.Steering(variant)
    )
    _by_network(variant, board, 2, True, Pace(0), budget)
