"""Random mazes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from puzzlemill.solvers.answers import Answers, Status
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.generator.grids import CLEAR, grids_from_cells, rejection_sample, scatter
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.maze.bfs import solve_with_revisits
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.maze.no_revisit.solve import solve_by_effort
from puzzlemill.solvers.maze.notation import DOOR, FLOOR, START, WALL
from puzzlemill.solvers.maze.replay import walk_cells
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.rules import rules_text

DEFAULT_DENSITY = 0.2


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    density = DEFAULT_DENSITY if request.density is None else request.density
    times = _times(request, quota.solvable)

    def candidates(count: int, planted: bool) -> Drawn:
        planted &= quota.solvable  # parity alone makes every other maze unsolvable
        time = times.least + below(rng, times.most - times.least + 1, count)
        start = below(rng, request.cells, count)
        door = _near(request, rng, start, time) if planted else _apart(request, rng, start)
        cells = np.full((count, request.cells), FLOOR, np.uint8)
        cells[np.arange(count), start], cells[np.arange(count), door] = START, DOOR
        plan = _ways(request, Drawn(cells, time)) if planted else None
        cells[scatter(rng, count, request.cells, density, plan) & (cells == FLOOR)] = WALL
        return Drawn(cells, time)

    advice = "try another --density or --time, or a larger --size"
    described = f"{request.size} mazes of density {density:.3g} and time {times}; {advice}"
    yield from rejection_sample(
        quota, candidates, lambda drawn: _solve(puzzles_of(request, drawn)).status, described
    )


def puzzles_of(request: Request, drawn: Drawn) -> Puzzles:
    revisit = REVISIT.of(request.rules)
    rules = Labels.of_numbers(drawn.steps, lambda time: rules_text({TIME: time, REVISIT: revisit}))
    return replace(grids_from_cells(request, drawn.cells), rules=rules)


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
