"""Plain references for mirrors and mazes. They share no code with the solvers."""

import re
from collections import deque

from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.rules import rules_text

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def mirrors(text):
    return _puzzle("mirrors", text)


def maze(text, time, revisit=True):
    return _puzzle("maze", text)._replace(rules=rules_text({TIME: time, REVISIT: revisit}))


def _puzzle(kind, text):
    rows = text.rstrip("/").split("/")
    return Puzzle(kind, "/".join(rows) + "/" * (len(rows) == 1), len(rows), len(rows[0]))


def solve(puzzles, budget=None):
    answers = kinds.solve(Puzzles.of(puzzles), budget or Budget())
    return [answers[row] for row in range(len(puzzles))]


def random_text(dice, rows, cols, density, solid, extras=""):
    cells = [solid if dice.random() < density else "." for _ in range(rows * cols)]
    for extra, at in zip(extras, dice.sample(range(rows * cols), len(extras)), strict=True):
        cells[at] = extra
    return "/".join("".join(cells[at : at + cols]) for at in range(0, rows * cols, cols))


def cells_of(puzzle):
    rows = puzzle.text.split("/")
    return {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}


def fewest_mirrors(puzzle):
    """A 0-1 search over the beam's cell and heading. None if the last row is never lit."""
    cells, done = cells_of(puzzle), set()
    waiting = deque([((0, 0), (0, 1), 0)])
    while waiting:
        cell, heading, used = waiting.popleft()
        if cell not in cells or (cell, heading) in done:
            continue
        done.add((cell, heading))
        if cell[0] == puzzle.rows - 1 and heading[0] == 0:
            return used
        waiting.appendleft(((cell[0] + heading[0], cell[1] + heading[1]), heading, used))
        if cells[cell] == "#":
            waiting.extend((cell, turned, used + 1) for turned in STEPS.values())
    return None


def assert_lights_last_row(puzzle, solution, count):
    places = [tuple(int(part) - 1 for part in place.split(",")) for place in solution.split()]
    cells, row, col = cells_of(puzzle), 0, None
    for number, place in enumerate(places):
        assert cells[place] == "#"
        assert place[1] == col if number % 2 else place[0] == row
        row, col = place
    assert (len(places), len(places) % 2, row) == (count, 0, puzzle.rows - 1)


def _floor_and_ends(puzzle):
    cells = cells_of(puzzle)
    where = {cell: place for place, cell in cells.items()}
    return {place for place, cell in cells.items() if cell != "X"}, where["S"], where["D"]


def _neighbours(place, floor):
    return {(place[0] + down, place[1] + right) for down, right in STEPS.values()} & floor


def has_walk_with_revisits(puzzle):
    floor, start, door = _floor_and_ends(puzzle)
    reached = {start}
    for _ in range(TIME.of(puzzle.rules)):
        reached = {near for place in reached for near in _neighbours(place, floor)}
    return door in reached


def lengths_without_revisits(puzzle):
    floor, start, door = _floor_and_ends(puzzle)
    near = {place: _neighbours(place, floor) for place in floor}
    lengths, seen = set(), set()

    def extend(place):
        if place == door:
            lengths.add(len(seen))
            return
        seen.add(place)
        for onward in near[place] - seen:
            extend(onward)
        seen.remove(place)

    extend(start)
    return lengths


def assert_walks(puzzle, solution):
    floor, start, door = _floor_and_ends(puzzle)
    places = [start]
    for letter in re.sub(r"\((\w+)\)\*(\d+)", lambda run: run[1] * int(run[2]), solution):
        places.append((places[-1][0] + STEPS[letter][0], places[-1][1] + STEPS[letter][1]))
    assert floor.issuperset(places)
    assert (len(places) - 1, places[-1]) == (TIME.of(puzzle.rules), door)
    assert REVISIT.of(puzzle.rules) or len(set(places)) == len(places)
