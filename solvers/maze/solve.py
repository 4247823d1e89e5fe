"""Mazes with revisits or without: their answers, their cost, and why one is unsolvable."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.answers import NONE, Answers
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.grids import solve_in_slices
from puzzlemill.solvers.kinds import DISTANCE, NO_WAY, PARITY, SEARCH
from puzzlemill.solvers.maze.bfs import LONGEST_PLAIN_WALK, solve_with_revisits
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.maze.no_revisit.solve import solve_without_revisits
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.rules import NULL

SECONDS_A_PUZZLE = 1e-6
SECONDS_A_CELL = 2e-8
SECONDS_A_LETTER = 5e-8  # a small maze can have a long walk, and a chunk must hold them all
SECONDS_A_STATE = 1e-9  # without revisits; most mazes never need the exact method
LONGEST_SEARCH = 0.25  # no higher guess is needed: a slow chunk hands its rest back to the queue


def solve(puzzles: Puzzles, budget: Budget) -> Answers:
    parts: list[tuple[Array, Answers]] = []
    revisit = _may_revisit(puzzles)
    if len(rows := np.flatnonzero(revisit)):
        mazes = puzzles.take(rows)
        parts.append((rows, solve_in_slices(mazes, cost(mazes), budget, solve_with_revisits)))
    if len(rows := np.flatnonzero(~revisit)) and not (parts and budget.turn_is_over):
        parts.append((rows, solve_without_revisits(puzzles.take(rows), budget)))
    return Answers.gather(len(puzzles), parts)


def cost(puzzles: Puzzles) -> NDArray[np.float64]:
    """In seconds, reading and storing included."""
    cells = puzzles.rows.astype(np.float64) * puzzles.cols
    time, revisit = puzzles.rule(TIME), _may_revisit(puzzles)
    has_letters = time <= np.where(revisit, LONGEST_PLAIN_WALK, cells)
    letters = np.where(has_letters, time, 0).clip(min=0)
    states = cells * 3.0 ** np.minimum(puzzles.rows, puzzles.cols).clip(max=20)
    search = np.where(revisit, 0, np.minimum(SECONDS_A_STATE * states, LONGEST_SEARCH))
    seconds: Array = SECONDS_A_PUZZLE + SECONDS_A_CELL * cells + SECONDS_A_LETTER * letters + search
    return seconds


def reasons(mazes: Puzzles) -> Array:
    """For each maze, the first reason that holds. Any other maze gets SEARCH, even if solvable."""
    untimed = replace(mazes, rules=Labels.repeat("", len(mazes)))
    shortest, time = solve_with_revisits(untimed).answer, mazes.rule(TIME)
    holds = [shortest == NONE, shortest > time, (time - shortest) % 2 == 1]
    return np.select(holds, [NO_WAY, DISTANCE, PARITY], SEARCH)


def _may_revisit(puzzles: Puzzles) -> Array:
    """A shortest walk enters no cell twice, so it needs no search that forbids that."""
    return np.asarray(puzzles.rule(REVISIT) | (puzzles.rule(TIME) == NULL))
