"""A plain breadth-first search under any metric and goal. It shares no code with the solvers."""

import functools
from collections import deque
from itertools import groupby, permutations

from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from tests.sliding.reference import STEPS, after, one_line

FIELDS = ("next_moves", "solution_count")


def tiles_in(text):
    return tuple(tile if tile == "?" else int(tile) for tile in text.replace("/", " ").split())


def cols_of(text):
    return len(text.split("/")[0].split())


def meets(board, goal):
    return all(wanted in ("?", tile) for tile, wanted in zip(board, goal, strict=True))


def moves(board, cols, metric):
    """Each move as the blank's letters, with the board after it."""
    for letter, (down, right) in STEPS.items():
        (row, col), steps = divmod(board.index(0), cols), ""
        while 0 <= (row := row + down) < len(board) // cols and 0 <= (col := col + right) < cols:
            steps += letter
            yield steps, after(board, cols, steps)
            if metric == "single":
                break


def length_of(solution, metric):
    return len(solution) if metric == "single" else len(list(groupby(solution)))


def arrangements(tiles):
    found = {()}
    for tile in tiles:
        found = {
            (*board[:at], tile, *board[at:]) for board in found for at in range(len(board) + 1)
        }
    return sorted(found)


def goal_boards(goal, tiles):
    spare = list(tiles)
    for tile in goal:
        if tile != "?":
            spare.remove(tile)
    for order in map(iter, set(permutations(spare))):
        yield tuple(next(order) if tile == "?" else tile for tile in goal)


@functools.lru_cache(maxsize=4)
def truth(goal, tiles, cols, metric, deepest=1000):
    """By board: its depth, and its number of optimal solutions."""
    known = dict.fromkeys(goal_boards(goal, tiles), (0, 1))
    queue = deque(known)
    while queue and known[queue[0]][0] < deepest:
        depth, ways = known[board := queue.popleft()]
        for _, other in moves(board, cols, metric):
            if other not in known:
                known[other] = depth + 1, 0
                queue.append(other)
            if known[other][0] == depth + 1:
                known[other] = depth + 1, known[other][1] + ways
    return known


def next_moves(board, cols, metric, known):
    nearer = known[board][0] - 1
    return sorted(
        m for m, other in moves(board, cols, metric) if known.get(other, [-9])[0] == nearer
    )


def puzzles_of(boards, goal, cols, metric):
    rules = kinds.KINDS["sliding"].rules_of({"goal": one_line(goal, cols), "metric": metric})
    rows = len(goal) // cols
    return Puzzles.of([Puzzle("sliding", one_line(b, cols), rows, cols, rules) for b in boards])


def solve(boards, goal, cols, metric, fields=(), budget=None):
    """The product's answers. Each solution is replayed, and its moves are counted."""
    puzzles, budget = puzzles_of(boards, goal, cols, metric), budget or Budget()
    answers = kinds.solve(puzzles, budget)
    answers = kinds.add_fields(puzzles, answers, fields, budget) if fields else answers
    answers = [answers[row] for row in range(len(boards))]
    for board, answer in zip(boards, answers, strict=True):
        if answer.answer >= 0:
            assert meets(after(board, cols, answer.solution), goal)
            assert 0 <= answer.lower_bound <= answer.answer == length_of(answer.solution, metric)
    return answers
