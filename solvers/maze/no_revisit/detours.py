"""A local search for a walk of the right length: lengthen the walk in hand by random detours.

A detour leaves the walk, wanders over free cells, and rejoins it in place of the stretch in
between. One that gains nothing is taken too, and now and then one that loses, since they move the
free cells about until two are side by side. The random numbers depend on the maze alone.

In a maze that is nearly full, detours get stuck. So each try also rewires the walk over the same
cells. Where it runs along two sides of a unit square, moving it to the other two cuts off a loop,
and the same change at another square splices the loop back in.

    a - b      a   b
           ->  |   |
    c - d      c   d
"""

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import lowest_one, routine, step
from puzzlemill.solvers.maze.bfs import shift_of
from puzzlemill.solvers.maze.no_revisit.layout import (
    LINKS,
    LISTED,
    MARK,
    OPEN,
    MazeGrid,
    Scratch,
    links_onward,
    should_stop,
    toggle_link,
)

MULTIPLIER, INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
NOWHERE = -1
LOSS_ODDS = 16  # one try in this many may lose two steps, and one in its square may lose four

LONGEST_LOOP = 64


@step
def lengthen(maze: MazeGrid, scratch: Scratch, length: int, tries: int, flag: Array) -> int:
    """Return the walk's new length, which is never over the time."""
    cells, stride = maze.cells, maze.stride
    trail, shore = scratch.directions, scratch.third  # `shore` lists free cells beside the walk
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
        _rewire(cells, stride, _near(cells, stride, fork, roll >> 2), roll >> 6)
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
    """A random cell of the walk, two steps from this one at most."""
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


@routine
def _list_neighbours(cells: Array, stride: int, cell: int, shore: Array, count: int) -> int:
    for direction in range(4):
        near = cell + shift_of(direction, stride)
        if cells[near] == OPEN:
            count = _list(cells, near, shore, count)
    return count


@step
def _some_neighbour(cells: Array, stride: int, cell: int, roll: int, has: int, lacks: int) -> int:
    for choice in range(4):
        direction = (roll ^ choice) & 3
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


@step
def _rewire(cells: Array, stride: int, corner: int, roll: int) -> None:
    """Try the square that the roll picks at this corner."""
    along, aside = roll & 3, (roll & 3 ^ 2) ^ (roll >> 2 & 1)
    if not _runs_beside(cells, stride, corner, along, aside):
        return
    _flip(cells, stride, corner, along, aside)
    steps = _loop_length(cells, stride, corner, aside)
    if steps:
        _mark_loop(cells, stride, corner, aside, steps)
        cell, way, side = _splice(cells, stride, corner, aside, steps, (roll >> 3) % steps)
        _mark_loop(cells, stride, corner, aside, steps)
        corner, along, aside = cell, way, side
    _flip(cells, stride, corner, along, aside)


@step
def _runs_beside(cells: Array, stride: int, corner: int, along: int, aside: int) -> bool:
    """Whether two facing sides of the square are linked, and the other two are not."""
    if cells[corner] & (1 << along | 1 << aside) != 1 << along:
        return False
    beside, ahead = corner + shift_of(aside, stride), corner + shift_of(along, stride)
    return bool(cells[beside] >> along & 1 and not cells[ahead] >> aside & 1)


@routine
def _flip(cells: Array, stride: int, corner: int, along: int, aside: int) -> None:
    for direction in (along, aside, along ^ 1, aside ^ 1):
        corner = toggle_link(cells, stride, corner, direction)


@step
def _loop_length(cells: Array, stride: int, first: int, direction: int) -> int:
    """0 unless the links lead round to the first cell soon."""
    cell = first
    for steps in range(1, LONGEST_LOOP + 1):
        cell += shift_of(direction, stride)
        if cell == first:
            return steps
        if not links_onward(cells[cell], direction):
            break
        direction = lowest_one(links_onward(cells[cell], direction))
    return 0


@routine
def _mark_loop(cells: Array, stride: int, cell: int, direction: int, steps: int) -> None:
    for _ in range(steps):
        cells[cell] ^= MARK
        cell += shift_of(direction, stride)
        direction = lowest_one(links_onward(cells[cell], direction))


@step
def _splice(
    cells: Array, stride: int, cell: int, direction: int, steps: int, skipped: int
) -> tuple[int, int, int]:
    """A square between the marked loop and the walk. There is one: where the loop was cut off."""
    for taken in range(skipped + steps):
        for side in (direction ^ 2, direction ^ 3):
            bits = cells[cell + shift_of(side, stride)]
            if taken >= skipped and not bits & MARK and (bits & LINKS) >> direction & 1:
                return cell, direction, side
        cell += shift_of(direction, stride)
        direction = lowest_one(links_onward(cells[cell], direction))
    raise AssertionError("a loop has no place to rejoin the walk")
