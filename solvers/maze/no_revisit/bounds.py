"""Proofs that take linear time. They also wall up cells that no walk of the time can use."""

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import routine, step
from puzzlemill.solvers.maze.bfs import shift_of
from puzzlemill.solvers.maze.no_revisit.layout import (
    LISTED,
    MARK,
    OPEN,
    MazeGrid,
    Scratch,
    colour_of,
    should_stop,
    toggle_link,
)

FAR = 2**30
STOPPED = -1
BEGINS_BLOCK, ON_SPINE = MARK, LISTED


@step
def link_shortest_walk(maze: MazeGrid, scratch: Scratch, flag: Array) -> int:
    """Return its length, or FAR if that is over the time. Cells out of reach become wall."""
    cells, stride = maze.cells, maze.stride
    _, from_start, from_door, queue = scratch
    for origin, distances in ((maze.start, from_start), (maze.door, from_door)):
        if not _measure(maze, origin, distances, queue, flag):
            return STOPPED
        if distances[maze.start + maze.door - origin] == FAR:
            return FAR
    for cell in range(len(cells)):
        if from_start[cell] + from_door[cell] > maze.time:
            cells[cell] = 0
    cell = maze.start
    while cell != maze.door:
        direction = 0
        while from_door[cell + shift_of(direction, stride)] >= from_door[cell]:
            direction += 1
        cell = toggle_link(cells, stride, cell, direction)
    return int(from_door[maze.start])


@routine
def _measure(maze: MazeGrid, origin: int, distances: Array, queue: Array, flag: Array) -> bool:
    cells = maze.cells
    for cell in range(len(cells)):
        distances[cell] = FAR
    distances[origin], queue[0] = 0, origin
    head, tail = 0, 1
    while head < tail and distances[queue[head]] < maze.time:
        if should_stop(flag, head):
            return False
        cell = queue[head]
        head += 1
        for direction in range(4):
            near = cell + shift_of(direction, maze.stride)
            if cells[near] and distances[near] == FAR:
                distances[near], queue[tail] = distances[cell] + 1, near
                tail += 1
    return True


@step
def bound_longest_walk(maze: MazeGrid, scratch: Scratch, flag: Array) -> int:
    """A length that no walk exceeds.

    Cut cells, which a walk cannot go round, split a maze into blocks, and every walk passes the
    same chain of blocks. The others are dead ends, and become wall. Within a block, a walk
    alternates between the dark and light cells of a chessboard, so the scarcer colour limits it.
    """
    cells, stride = maze.cells, maze.stride
    count = _find_blocks(maze, scratch, flag)
    if count == STOPPED:
        return STOPPED
    came_by, dark, light, preorder = scratch
    cell = maze.door
    while cell != maze.start:
        cells[cell] |= ON_SPINE
        cell -= shift_of(came_by[cell], stride)
    for cell in preorder[1:count]:
        parent = cell - shift_of(came_by[cell], stride)
        if not cells[parent] or cells[cell] & (BEGINS_BLOCK | ON_SPINE) == BEGINS_BLOCK:
            cells[cell] = 0
        dark[cell] = colour_of(cell, stride)
        light[cell] = 1 - dark[cell]
    # A block's first cell gathers the counts of the block, less the cut cell that leads to it.
    longest, last = 0, maze.door
    for place in range(count - 1, 0, -1):
        cell = preorder[place]
        parent = cell - shift_of(came_by[cell], stride)
        if cells[cell] & BEGINS_BLOCK:
            entry = colour_of(parent, stride)
            like, unlike = (dark[cell], light[cell]) if entry else (light[cell], dark[cell])
            odd = entry ^ colour_of(last, stride)
            longest, last = longest + 2 * min(like, unlike - odd) + odd, parent
        elif cells[cell]:
            dark[parent] += dark[cell]
            light[parent] += light[cell]
        cells[cell] &= ~(BEGINS_BLOCK | ON_SPINE)
    return longest


@step
def _find_blocks(maze: MazeGrid, scratch: Scratch, flag: Array) -> int:
    """Hopcroft and Tarjan's depth-first search from S. Return the number of cells it reached."""
    cells, stride = maze.cells, maze.stride
    came_by, rank, lowest_rank, preorder = scratch
    for cell in range(len(cells)):
        rank[cell] = FAR
    cell, direction, count, work = maze.start, 0, 1, 0
    rank[cell], lowest_rank[cell], preorder[0] = 0, 0, cell
    while direction < 4 or cell != maze.start:
        work += 1
        if should_stop(flag, work):
            return STOPPED
        if direction == 4:
            parent = cell - shift_of(came_by[cell], stride)
            if lowest_rank[cell] >= rank[parent]:
                cells[cell] |= BEGINS_BLOCK
            lowest_rank[parent] = min(lowest_rank[parent], lowest_rank[cell])
            cell, direction = parent, came_by[cell] + 1
            continue
        near = cell + shift_of(direction, stride)
        if cells[near] & OPEN and rank[near] == FAR:
            came_by[near], rank[near], lowest_rank[near] = direction, count, count
            preorder[count] = near
            cell, direction, count = near, 0, count + 1
        else:
            lowest_rank[cell] = min(lowest_rank[cell], rank[near])
            direction += 1
    return count
