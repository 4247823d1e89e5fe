"""The search for a walk: lengthen the walk in hand by random detours.

A detour leaves the walk, wanders over free cells, and rejoins it in place of the stretch in
between. One that gains nothing is taken too, and now and then one that loses: they move the
free cells about until two meet. The rng depend on the maze alone, never on the clock.
"""

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.compiling import lowest_one, step
from puzzlemill.solvers.maze.once.layout import (
    LINKS,
    LISTED,
    MARK,
    OPEN,
    Maze,
    Scratch,
    links_onward,
    should_stop,
    toggle_link,
)
from puzzlemill.solvers.maze.once.rewiring import rewire
from puzzlemill.solvers.maze.shortest import shift_of

MULTIPLIER, INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
NOWHERE = -1
LOSS_ODDS = 16  # one try in this many may lose two steps, and one in its square may lose four


@step
def lengthen(maze: Maze, scratch: Scratch, length: int, tries: int, flag: Array) -> int:
    """Return the walk's new length, which is never over the time."""
    cells, stride = maze.cells, maze.stride
    trail, shore = scratch.directions, scratch.third  # the shore: free cells beside the walk
    count, rng = 0, np.uint64(length)
    for cell in range(len(cells)):
        if cells[cell] & LINKS:
            count = _list_neighbours(cells, stride, cell, shore, count)
    for attempt in range(tries):
        if length == maze.time or should_stop(flag, attempt):
            break
        rng, roll = _roll(rng)
        place = roll * count >> 31
        rng, roll = _roll(rng)
        cell = shore[place]
        back = _some_neighbour(cells, stride, cell, roll, LINKS, 0)
        if cells[cell] & LINKS or back == NOWHERE:
            cells[cell] ^= LISTED
            count -= 1
            shore[place] = shore[count]
            continue
        fork, trail[0] = cell + shift_of(back, stride), back ^ 1
        rewire(cells, stride, _near(cells, stride, fork, roll >> 2), roll >> 6)
        rng, roll = _roll(rng)
        rng, steps, rejoin = _wander(cells, stride, fork, trail, rng)
        if rejoin == NOWHERE:
            continue
        loss = 2 * (lowest_one(roll | 1 << 28) // lowest_one(LOSS_ODDS))
        direction, replaced = _stretch(cells, stride, fork, rejoin, steps + loss)
        if direction == NOWHERE or length + steps - replaced > maze.time:
            continue
        length += steps - replaced
        cell = fork
        for _ in range(replaced):
            cell = toggle_link(cells, stride, cell, direction)
            count = _list(cells, cell, shore, count)
            direction = lowest_one(cells[cell] & LINKS)
        cell = fork
        for taken in range(steps):
            cell = toggle_link(cells, stride, cell, trail[taken])
            count = _list_neighbours(cells, stride, cell, shore, count)
    for cell in shore[:count]:
        cells[cell] ^= LISTED
    return length


@step
def _roll(rng: np.uint64) -> tuple[np.uint64, int]:
    rng = rng * MULTIPLIER + INCREMENT
    return rng, int(np.int64(rng >> np.uint64(33)))


@step
def _near(cells: Array, stride: int, cell: int, roll: int) -> int:
    """A cell two steps away at most."""
    for direction in (roll & 3, roll >> 2 & 3):
        if cells[cell + shift_of(direction, stride)] & LINKS:
            cell += shift_of(direction, stride)
    return cell


@step
def _list(cells: Array, cell: int, shore: Array, count: int) -> int:
    if cells[cell] & LISTED:
        return count
    cells[cell] |= LISTED
    shore[count] = cell
    return count + 1


@step
def _list_neighbours(cells: Array, stride: int, cell: int, shore: Array, count: int) -> int:
    for direction in range(4):
        near = cell + shift_of(direction, stride)
        if cells[near] == OPEN:
            count = _list(cells, near, shore, count)
    return count


@step
def _some_neighbour(cells: Array, stride: int, cell: int, roll: int, has: int, lacks: int) -> int:
    for turn in range(4):
        direction = (roll ^ turn) & 3
        bits = cells[cell + shift_of(direction, stride)]
        if bits & has and not bits & lacks:
            return direction
    return NOWHERE


@step
def _wander(
    cells: Array, stride: int, fork: int, trail: Array, rng: np.uint64
) -> tuple[np.uint64, int, int]:
    """Go on from the trail's first step. Return the steps, and where they meet the walk."""
    cells[fork] ^= MARK
    cell, steps = fork + shift_of(trail[0], stride), 1
    while not cells[cell] & LINKS:
        rng, roll = _roll(rng)
        direction = _some_neighbour(cells, stride, cell, roll, OPEN, MARK)
        if direction == NOWHERE:
            break
        cells[cell] ^= MARK
        trail[steps] = direction
        cell, steps = cell + shift_of(direction, stride), steps + 1
    for taken in range(steps):
        cells[fork] ^= MARK
        fork += shift_of(trail[taken], stride)
    return rng, steps, cell if cells[cell] & LINKS else NOWHERE


@step
def _stretch(cells: Array, stride: int, fork: int, rejoin: int, most: int) -> tuple[int, int]:
    """The first direction and the length of the walk between two of its cells, if it is short."""
    ways = cells[fork] & LINKS
    while ways:
        cell, links, steps = fork, ways, 0
        while links and steps < most:
            direction = lowest_one(links)
            cell, steps = cell + shift_of(direction, stride), steps + 1
            if cell == rejoin:
                return lowest_one(ways), steps
            links = links_onward(cells[cell], direction)
        ways &= ways - 1
    return NOWHERE, 0
