"""Searches for a few boards that are over before a faster method would be ready.

`solve` is IDA* in plain Python, and is done with an easy board before Numba could be imported.
`prove` is the compiled IDA* that needs no table, and is the quickest to compile. Each has a fixed
amount of work for a frame in one process, and then gives way for good.

Both find the first of the shortest solutions in the order of MOVES, as the methods with tables do.
So a board gets the same solution whichever of them answers.
"""

import time
from collections import Counter

import numpy as np

from puzzlemill.solvers import interpreter
from puzzlemill.solvers.answers import Answer, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import Frame, Orientation, neighbours

MOST_BOARDS = 64
MOST_CELLS = 64
MOST_DISTANCE = 30  # the tiles' distances from home, added up. A board beyond it is seldom easy.
MOST_NODES = 500_000  # for the boards of one frame in one process: under half a second
SETUP_NODES = 300  # charged for each board, since setting one up takes as long as so many nodes
# Every method gives the same solution for a board of up to 16 cells. For a larger one, that is
# certain only if the compiled search finds it in its first look, which covers these nodes.
ALWAYS_PROVEN_CELLS, FIRST_LOOK_NODES = 16, 10_000
GROWTH = 3  # an iteration has at least about so many times the nodes of the one before
WORK_A_SLICE = 100_000  # of `prove`, between two looks at whether to stop

_nodes: Counter[Frame] = Counter()
_work: Counter[Frame] = Counter()


def suits(frame: Frame, count: int) -> bool:
    is_small = count <= MOST_BOARDS and frame.cells <= MOST_CELLS
    return interpreter.enabled and is_small and _nodes[frame] < MOST_NODES


def solve(boards: Array, goals: Array, orientation: Orientation) -> list[Answer] | None:
    """For boards and a goal each. None if one of them needs compiled code, which then takes all."""
    frame, answers = orientation.frame, []
    for board, goal in zip(boards, goals, strict=True):
        if not solvable(board[None], goal)[0]:
            answers.append(Answer(Status.UNSOLVABLE))
            continue
        most = MOST_NODES - _nodes[frame]
        if frame.cells > ALWAYS_PROVEN_CELLS:
            most = min(most, FIRST_LOOK_NODES)
        start = time.monotonic()
        moves, nodes = _search(frame, orientation.enter(board, goal).tolist(), most)
        if moves is None:
            _nodes[frame] = MOST_NODES
            return None
        _nodes[frame] += nodes + SETUP_NODES
        answers.append(_solved(orientation.spell(np.array(moves, np.uint8)), start, nodes))
    return answers


def prove(
    boards: Array, goals: Array, orientation: Orientation, budget: Budget, most_work: int
) -> list[Answer] | None:
    """Like `solve`, for as long as the process has done less than so much work on the frame."""
    from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver

    frame, answers = orientation.frame, []
    for board, goal in zip(boards, goals, strict=True):
        if not solvable(board[None], goal)[0]:
            answers.append(Answer(Status.UNSOLVABLE))
            continue
        prover = ManhattanProver(frame, orientation.enter(board, goal))
        prover.deepen(0)  # compiles, before the clock runs
        start, moves = time.monotonic(), None
        while moves is None:
            if _work[frame] >= most_work:
                return None
            _work[frame] += WORK_A_SLICE
            budget.raise_if_cancelled()
            moves = prover.deepen(WORK_A_SLICE)
        answers.append(_solved(orientation.spell(moves), start, prover.nodes))
    return answers


def _solved(solution: str, start: float, nodes: int) -> Answer:
    spent = time.monotonic() - start
    return Answer(Status.SOLVED, len(solution), len(solution), solution, "", spent, nodes)


def _search(frame: Frame, homes: list[int], most_nodes: int) -> tuple[list[int] | None, int]:
    """The moves, or None if they would take more nodes than that; and the nodes expanded."""
    row, col = np.divmod(np.arange(frame.cells), frame.cols)
    apart = (abs(row[:, None] - row) + abs(col[:, None] - col)).tolist()
    exits = [
        [(move, target) for move, target in enumerate(near) if target >= 0]
        for near in neighbours(frame.rows, frame.cols).tolist()
    ]
    backwards: list[int] = []
    nodes = 0

    def reaches_goal(blank: int, came_from: int, distance: int, moves_left: int) -> bool:
        nonlocal nodes
        if not distance:
            return True
        nodes += 1
        for move, target in exits[blank] if nodes <= most_nodes else ():
            tile = homes[target]
            after = distance + apart[tile][blank] - apart[tile][target]
            if after < moves_left and target != came_from:
                homes[blank] = tile
                if reaches_goal(target, blank, after, moves_left - 1):
                    backwards.append(move)
                    return True
                homes[target] = tile
        return False

    blank = homes.index(frame.home)
    bound = distance = sum(apart[home][cell] for cell, home in enumerate(homes) if cell != blank)
    while distance <= MOST_DISTANCE and nodes * GROWTH <= most_nodes:
        if reaches_goal(blank, -1, distance, bound):
            return backwards[::-1], nodes
        bound += 2
    return None, nodes
