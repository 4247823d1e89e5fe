"""Plain, slow twins of the solvers. They share no code with them."""

import functools
from collections import deque

from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.rules import rules_text
from puzzlemill.solvers.sliding.kind import GOAL

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def ordered(rows, cols):
    return (*range(1, rows * cols), 0)


def shuffled(rows, cols, random):
    return tuple(random.sample(range(rows * cols), rows * cols))


def neighbours(board, cols):
    blank = board.index(0)
    for down, right in STEPS.values():
        row, col = blank // cols + down, blank % cols + right
        if 0 <= row < len(board) // cols and 0 <= col < cols:
            tiles = list(board)
            tiles[blank], tiles[row * cols + col] = tiles[row * cols + col], 0
            yield tuple(tiles)


@functools.lru_cache(maxsize=4)
def breadth_first(goal, cols, deepest=1000):
    lengths, queue = {goal: 0}, deque([goal])
    while queue and lengths[queue[0]] < deepest:
        board = queue.popleft()
        for neighbour in neighbours(board, cols):
            if neighbour not in lengths:
                lengths[neighbour] = lengths[board] + 1
                queue.append(neighbour)
    return lengths


def scrambled(goal, cols, moves, random):
    before, board = None, goal
    for _ in range(moves):
        before, board = board, random.choice([n for n in neighbours(board, cols) if n != before])
    return board


def is_solvable(board, goal, cols):
    """The textbook rule, by inversions, for two or more rows and columns."""

    def invariant(tiles):
        order = [tile for tile in tiles if tile]
        inversions = sum(a > b for at, a in enumerate(order) for b in order[at:])
        return (inversions + (cols + 1) * (tiles.index(0) // cols)) % 2

    return invariant(board) == invariant(goal)


def solvable_board(goal, cols, random):
    """An even number of swaps of the goal's tiles, and then a walk of the blank."""
    tiles, blank = list(goal), goal.index(0)
    cells = [cell for cell in range(len(goal)) if cell != blank]
    for _ in range(4 * len(goal)):
        one, other = random.sample(cells, 2)
        tiles[one], tiles[other] = tiles[other], tiles[one]
    return scrambled(tuple(tiles), cols, random.randrange(30), random)


def manhattan(board, goal, cols):
    home = {tile: divmod(cell, cols) for cell, tile in enumerate(goal)}
    return sum(
        abs(cell // cols - home[tile][0]) + abs(cell % cols - home[tile][1])
        for cell, tile in enumerate(board)
        if tile
    )


def after(board, cols, solution):
    tiles, rows = list(board), len(board) // cols
    row, col = divmod(tiles.index(0), cols)
    for letter in solution:
        was = row * cols + col
        row, col = row + STEPS[letter][0], col + STEPS[letter][1]
        assert 0 <= row < rows and 0 <= col < cols, "the blank left the board"
        tiles[was], tiles[row * cols + col] = tiles[row * cols + col], 0
    return tuple(tiles)


def one_line(board, cols):
    rows = [" ".join(map(str, board[at : at + cols])) for at in range(0, len(board), cols)]
    return "/".join(rows) + "/" * (len(rows) == 1)


def puzzle(board, goal, cols):
    goal = goal if isinstance(goal, str) else one_line(goal, cols)
    return Puzzle(
        "sliding", one_line(board, cols), len(board) // cols, cols, rules_text({GOAL: goal})
    )


def solve(cases, budget=None):
    """The product's answers to (board, goal, cols) cases. Each solution is replayed."""
    answers = kinds.solve(Puzzles.of([puzzle(*case) for case in cases]), budget or Budget())
    answers = [answers[row] for row in range(len(cases))]
    for (board, goal, cols), answer in zip(cases, answers, strict=True):
        if answer.answer >= 0:
            assert after(board, cols, answer.solution) == goal
            assert 0 <= answer.lower_bound <= answer.answer == len(answer.solution)
            assert (answer.answer - answer.lower_bound) % 2 == 0
    return answers
