"""Making mazes: random ones, and the extreme cases."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from puzzlemill.solvers.answers import Answers, Status
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.generator.grids import CLEAR, grids_from_cells, rejection_sample, scatter
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.kinds import PARITY, SEARCH
from puzzlemill.solvers.maze.bfs import DOOR, FLOOR, START, WALL, solve_with_revisits
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.maze.no_revisit.solve import solve_by_effort
from puzzlemill.solvers.maze.replay import walk_cells
from puzzlemill.solvers.maze.solve import reasons
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.rules import rules_text

DEFAULT_DENSITY = 0.2


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    density = DEFAULT_DENSITY if request.density is None else request.density
    times = _times(request, quota.solvable)
    reason = None if quota.solvable else request.reason
    if reason == SEARCH and REVISIT.of(request.rules):
        raise Refused("with revisits, no maze needs a search: add --no-revisit")

    def candidates(count: int, planted: bool) -> Drawn:
        planted &= quota.solvable  # parity alone makes every other maze unsolvable
        time = times.least + below(rng, times.most - times.least + 1, count)
        start = below(rng, request.cells, count)
        is_near = planted or reason is not None
        door = _near(request, rng, start, time) if is_near else _apart(request, rng, start)
        cells = np.full((count, request.cells), FLOOR, np.uint8)
        cells[np.arange(count), start], cells[np.arange(count), door] = START, DOOR
        plan = _ways(request, Drawn(cells, time)) if planted else None
        cells[scatter(rng, count, request.cells, density, plan) & (cells == FLOOR)] = WALL
        return Drawn(cells, time)

    def is_wanted(drawn: Drawn) -> Array:
        mazes = puzzles_of(request, drawn)
        status = Status.SOLVED if quota.solvable else Status.UNSOLVABLE
        wanted: Array = _solve(mazes).status == status
        if reason is not None:
            wanted &= reasons(mazes) == reason
        if reason not in (None, PARITY):
            wanted &= _passes_quick_tests(request, drawn)
        return wanted

    advice = "try another --density or --time, or a larger --size"
    because = f", for the reason {reason!r}" if reason else ""
    described = f"{request.size} mazes of density {density:.3g} and time {times}{because}; {advice}"
    yield from rejection_sample(request, quota, candidates, is_wanted, described)


def extremes(request: Request, rng: Random) -> Iterator[tuple[str, Drawn]]:
    """Those whose time is within `--time`, if that is given."""
    if request.cells < 2:
        return
    rows, cols, cells = request.rows, request.cols, request.cells
    least, most = request.ranges.get(TIME.name) or Span(1, cells + 1)
    far, winding = rows + cols - 2, (rows + 1) // 2 * (cols + 1) - 2
    hall = np.full((rows, cols), FLOOR, np.uint8)
    corners, beside = _with_ends(hall, cells - 1), _with_ends(hall, 1)
    walled_in = hall.copy()
    walled_in[-2:, -2:] = WALL
    walled_in = _with_ends(walled_in, cells - 1)
    cases = [
        ("no walls, and just enough time", corners, far),
        ("no walls, and two steps too few", corners, far - 2),
        ("no walls, and a time of the wrong parity", corners, far + 1),
        (
            "no walls, and time to enter about every cell",
            corners,
            cells - 1 - (cells - 1 - far) % 2,
        ),
        ("no walls, and the longest time", corners, most),
        ("no walls, and one step under the longest time", corners, most - 1),
        ("S beside D, and one step", beside, 1),
        ("S beside D, and three steps", beside, 3),
        ("S beside D, and the longest odd time", beside, most - 1 + most % 2),
        ("D walled in, and a long time of the right parity", walled_in, most - (most - far) % 2),
        ("S walled in", _with_ends(walled_in[::-1, ::-1], cells - 1), far),
    ]
    if min(rows, cols) > 1:
        cases += [
            ("a winding corridor, and just enough time", _corridor(hall), winding),
            ("a winding corridor, and two steps too few", _corridor(hall), winding - 2),
            ("a winding corridor, and two steps to spare", _corridor(hall), winding + 2),
        ]
    for case, maze, time in cases:
        if least <= time <= most:
            yield case, Drawn.one(maze, time)


def puzzles_of(request: Request, drawn: Drawn) -> Puzzles:
    revisit = REVISIT.of(request.rules)
    rules = Labels.of_numbers(drawn.steps, lambda time: rules_text({TIME: time, REVISIT: revisit}))
    return replace(grids_from_cells(request, drawn), rules=rules)


def _times(request: Request, solvable: bool) -> Span:
    if request.cells < 2:
        raise Refused("a maze needs two cells, for S and D")
    asked = request.ranges.get(TIME.name)
    least, most = asked or Span(1, 2 * (request.rows + request.cols))
    if solvable and not most:
        raise Refused("no maze is solvable in time 0, since S and D are different cells")
    if not REVISIT.of(request.rules) and (solvable or asked is None):
        most = min(most, request.cells - 1)
        if least > most:
            raise Refused(
                f"without revisits, no walk in a {request.size} maze has over {most} steps"
            )
    return Span(least, most)


def _solve(mazes: Puzzles) -> Answers:
    return solve_with_revisits(mazes) if REVISIT.of(mazes.rules[0]) else solve_by_effort(mazes)


def _passes_quick_tests(request: Request, drawn: Drawn) -> Array:
    """Whether a maze looks solvable to a program that only counts steps and cells."""
    start, door = (np.divmod((drawn.cells == e).argmax(1), request.cols) for e in (START, DOOR))
    spare = drawn.steps - np.abs(np.subtract(start, door)).sum(axis=0)
    has_room = REVISIT.of(request.rules) | (drawn.steps < (drawn.cells != WALL).sum(axis=1))
    passes: Array = (spare >= 0) & (spare % 2 == 0) & has_room
    return passes


def _with_ends(cells: Array, door: int) -> Array:
    """A copy with S in the first cell."""
    maze = cells.copy()
    maze.flat[[0, door]] = START, DOOR
    return maze


def _corridor(hall: Array) -> Array:
    """It runs along every other row, to the right and to the left by turns."""
    maze, (rows, cols) = hall.copy(), hall.shape
    last = (rows - 1) // 2 * 2
    maze[1::2] = WALL
    maze[1:last:4, -1] = maze[3:last:4, 0] = FLOOR
    return _with_ends(maze, last * cols + (0 if last % 4 else cols - 1))


def _apart(request: Request, rng: Random, start: Array) -> Array:
    door: Array = (start + 1 + below(rng, request.cells - 1, len(start))) % request.cells
    return door


def _near(request: Request, rng: Random, start: Array, time: Array) -> Array:
    """Doors within the time of their starts, as far as that leaves the two apart."""
    door, reach = 0, time
    for place, side in zip(
        np.divmod(start, request.cols), (request.rows, request.cols), strict=True
    ):
        first, last = np.maximum(place - reach, 0), np.minimum(place + reach, side - 1)
        chosen = first + below(rng, last - first + 1, len(start))
        door, reach = door * side + chosen, reach - np.abs(chosen - place)
    return np.where(door == start, _apart(request, rng, start), door)


def _ways(request: Request, halls: Drawn) -> Array:
    """Keep clear a walk through each maze as it is without walls."""
    mazes = puzzles_of(request, halls)
    walks = _solve(mazes)
    plan = np.zeros((len(mazes), request.rows, request.cols), np.int8)
    for index in np.flatnonzero(walks.status == Status.SOLVED).tolist():
        for rows, cols in walk_cells(mazes[index], walks.solution[index]):
            plan[index, rows - 1, cols - 1] = CLEAR
    return plan.reshape(len(mazes), -1)
