"""The beam for boards too large for the network. A step's cost does not grow with the board.

There is one board, at the common ancestor of the beam: the root. The beam is the leaves of a tree
of moves, and the tree is kept as its tour, a closed walk from the root through every leaf:

    0 to 3   a move away from the root      4 to 7   BACK | a move towards it      8   a leaf
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget, Flag
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import is_raised, kernel, step
from puzzlemill.solvers.sliding.anytime.energy import (
    BARRED,
    Energy,
    Focus,
    Pressure,
    energy_for,
    of_tile,
)
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, total_distance
from puzzlemill.solvers.sliding.anytime.pace import Pace, Saved, moves_to_go
from puzzlemill.solvers.sliding.symmetry import OPPOSITE

NEAR = 1.5  # the tiles' mean distance from home below which the focus may take over
NARROWEST, NARROWEST_FOCUSED = 8, 128  # a narrower beam goes nowhere
WIDEST = 1 << 19
SHORTEST_LEG, LONGEST_LEG = 4, 200  # moves between two settings of the energy
LEG_BOARDS = 3000  # in a leg at least, so that setting the energy takes little of the time

SEEN_A_LEAF = 64
FEWEST_SEEN, MOST_SEEN = 1 << 12, 1 << 22

MOVE, BACK, LEAF = 3, 4, 8
UNDO = BACK | OPPOSITE  # token ^ UNDO undoes the token
NEVER = 1 << 62
BINS = 1024
ONE = np.uint64(1)  # an unsigned index is not tested for being negative

ENERGY, HASH, RANK = range(3)
FIRST, END, LEAVES, DEPTH, ROOT_DEPTH, ROOT_BLANK = range(6)


class Tree(NamedTuple):
    homes: Array  # the root
    path: Array  # the moves that led to the root
    tour: Array  # from FIRST to END. It is rewritten in `next_tour`.
    next_tour: Array
    leaves: Array  # [leaf, ENERGY or HASH]
    children: Array  # [4 * leaf + move, ENERGY or HASH or RANK]
    counts: Array  # of the children, by rank
    seen: Array  # the hashes of boards that have been leaves. A later one may oust an earlier.
    salt: Array  # [0, home] * [1, cell], added over the tiles, is a board's hash
    state: Array


def search(
    geometry: Geometry, homes: Array, upper: int, pace: Pace, budget: Budget, saved: Saved
) -> tuple[Array, Array] | Saved:
    """The board that it got to, and the moves there. It ends early on a stall or a lack of time.

    If it must pause, it returns what the next call takes as `saved`.
    """
    energy, cells = energy_for(geometry), len(homes)
    beam = TourBeam(geometry, energy, homes, upper)
    pressure, focus = Pressure(geometry, energy), None
    patience = 150 + 4 * (geometry.rows + geometry.cols)
    hesitation = max(4, 200 // cells)  # on a small board the beam often needs no focus
    least, least_depth = total_distance(geometry, homes), 0
    if saved:
        least, least_depth, pressure.heading = map(int, saved["course"])
        if "grown" in saved:
            focus = Focus(geometry, energy)
            focus.grown[:] = saved["grown"]
        beam.restore(saved)
    with budget.alarm(pace.seconds_left) as stop:
        while True:
            homes, moves = beam.leader()
            if (left := total_distance(geometry, homes)) < least:
                least, least_depth = left, beam.depth
            idle = beam.depth - least_depth
            stalled = idle > (patience if focus else max(patience, 4 * cells))
            if not left or stop[0] or beam.depth + left >= upper or (stalled and focus):
                break
            if not focus and (stalled or (left < NEAR * cells and idle >= hesitation)):
                focus, least_depth = Focus(geometry, energy), beam.depth
            if focus:
                focus.aim(homes)
                beam.weigh()
                narrowest, longest = NARROWEST_FOCUSED, SHORTEST_LEG
            else:
                pressure.balance(homes, idle)
                narrowest, longest = NARROWEST, min(LONGEST_LEG, cells // 4)
            breadth = min(WIDEST, max(narrowest, pace.width(moves_to_go(left, cells))))
            leg = max(SHORTEST_LEG, min(longest, LEG_BOARDS // breadth))
            beam.advance(breadth, leg, stop)
            pace.boards += breadth * leg
            if pace.must_pause:
                saved = {**beam.save(), "course": (least, least_depth, pressure.heading)}
                return {**saved, "grown": focus.grown} if focus else saved
    budget.raise_if_cancelled()
    return homes, moves.copy()


class TourBeam:
    """Its width and its energy may change between two calls of `advance`."""

    def __init__(self, geometry: Geometry, energy: Energy, homes: Array, deepest: int) -> None:
        self._geometry, self._energy, self._deepest = geometry, energy, deepest
        self._tree = Tree(
            homes=homes.copy(),
            path=np.empty(deepest + 1, np.uint8),
            tour=np.full(1, LEAF, np.uint8),
            next_tour=np.empty(1, np.uint8),
            leaves=np.zeros((1, 2), np.int64),
            children=np.empty((4, 3), np.int64),
            counts=np.empty(BINS, np.int64),
            seen=np.zeros(FEWEST_SEEN, np.int32),
            salt=np.random.default_rng(0).integers(-(2**63), 2**63, (2, len(homes))),
            state=np.zeros(6, np.int64),
        )
        self._tree.state[[END, LEAVES, ROOT_BLANK]] = 1, 1, (homes == geometry.blank).argmax()
        self.weigh()

    @property
    def depth(self) -> int:
        return int(self._tree.state[DEPTH])

    def weigh(self) -> None:
        """Call this after a change of the weights."""
        _weigh(self._geometry, self._energy, self._tree)

    def advance(self, width: int, moves: int, stop: Flag) -> None:
        self._make_room(width)
        depth = min(self.depth + moves, self._deepest)
        _advance(self._geometry, self._energy, self._tree, width, depth, stop)

    def leader(self) -> tuple[Array, Array]:
        """The board of least energy, and the moves to it. They last until the next call."""
        tree = self._tree
        homes = tree.homes.copy()
        leaf = int(tree.leaves[: tree.state[LEAVES], ENERGY].argmin())
        _visit(self._geometry, tree, leaf, homes)
        return homes, tree.path[: self.depth]

    def save(self) -> Saved:
        """All that it needs to go on. It forgets the boards that led nowhere."""
        tree = self._tree
        return {
            "root": tree.homes,
            "path": tree.path[: tree.state[ROOT_DEPTH]],
            "tour": tree.tour[tree.state[FIRST] : tree.state[END]],
            "state": tree.state,
            "weight": self._energy.weight,
        }

    def restore(self, saved: Saved) -> None:
        """Take a new beam to where another was saved."""
        tree = self._tree = self._tree._replace(tour=saved["tour"])
        tree.homes[:], tree.path[: len(saved["path"])] = saved["root"], saved["path"]
        tree.state[:], self._energy.weight[:] = saved["state"], saved["weight"]
        tree.state[[FIRST, END]] = 0, len(tree.tour)
        self._make_room(int(tree.state[LEAVES]))
        self.weigh()
        _hash_leaves(self._geometry, self._tree)

    def _make_room(self, width: int) -> None:
        tree = self._tree
        if width > len(tree.leaves):
            room = 1 << (width - 1).bit_length()
            tree = tree._replace(
                leaves=np.resize(tree.leaves, (room, 2)),
                children=np.empty((4 * room, 3), np.int64),
                seen=np.zeros(np.clip(room * SEEN_A_LEAF, FEWEST_SEEN, MOST_SEEN), np.int32),
            )
        if (room := 2 * (int(tree.state[END]) + 16 * width + 1024)) > len(tree.tour):
            longer = np.empty((2, 2 * room), np.uint8)
            longer[0, : len(tree.tour)] = tree.tour
            tree = tree._replace(tour=longer[0], next_tour=longer[1])
        self._tree = tree


@kernel
def _advance(
    geometry: Geometry, energy: Energy, tree: Tree, width: int, depth: int, stop: Flag
) -> None:
    """Go on to this depth. It ends early at the goal, or when the tour needs more room."""
    state = tree.state
    while state[DEPTH] < depth and state[END] + 3 * width <= len(tree.tour) and not is_raised(stop):
        least, most, arrived = _expand(geometry, energy, tree)
        if arrived:
            break
        if not _prune(tree, _cut_off(tree, width, least, most)):
            for at in range(len(tree.seen)):
                tree.seen[at] = 0
            continue
        _move_root(geometry, tree)
        state[DEPTH] += 1


@kernel
def _weigh(geometry: Geometry, energy: Energy, tree: Tree) -> None:
    """Work out the leaves' energies anew."""
    homes, blank, total, leaf = tree.homes, tree.state[ROOT_BLANK], 0, 0
    for cell in range(len(homes)):
        total += of_tile(energy, homes[cell], cell)
    for at in range(tree.state[FIRST], tree.state[END]):
        if tree.tour[at] == LEAF:
            tree.leaves[leaf, ENERGY] = total
            leaf += 1
        else:
            target = geometry.near[blank, tree.tour[at] & MOVE]
            total += of_tile(energy, homes[target], blank) - of_tile(energy, homes[target], target)
            homes[blank], blank = homes[target], target
    homes[blank] = geometry.blank


@kernel
def _hash_leaves(geometry: Geometry, tree: Tree) -> None:
    """Work out the leaves' hashes anew, counted from the root's. The tree's boards are seen."""
    homes, blank, salt, hashed, leaf = tree.homes, tree.state[ROOT_BLANK], tree.salt, 0, 0
    for at in range(tree.state[FIRST], tree.state[END]):
        if tree.tour[at] == LEAF:
            tree.leaves[leaf, HASH] = hashed
            leaf += 1
        else:
            target = geometry.near[blank, tree.tour[at] & MOVE]
            hashed += salt[0, homes[target]] * (salt[1, blank] - salt[1, target])
            tree.seen[hashed >> 36 & len(tree.seen) - 1] = np.int32(hashed >> 4 | 1)
            homes[blank], blank = homes[target], target
    homes[blank] = geometry.blank


@kernel
def _visit(geometry: Geometry, tree: Tree, leaf: int, homes: Array) -> None:
    """Take a copy of the root to a leaf, and extend the path to it."""
    blank, depth = tree.state[ROOT_BLANK], tree.state[ROOT_DEPTH]
    for at in range(tree.state[FIRST], tree.state[END]):
        token = tree.tour[at]
        if token != LEAF:
            target = geometry.near[blank, token & MOVE]
            homes[blank], blank = homes[target], target
            tree.path[depth] = token
            depth += -1 if token & BACK else 1
        elif leaf:
            leaf -= 1
        else:
            break
    homes[blank] = geometry.blank


@step
def _expand(geometry: Geometry, energy: Energy, tree: Tree) -> tuple[int, int, bool]:
    """Rank each leaf's children: the least and greatest rank, and whether a leaf is the goal."""
    homes, state, salt, children = tree.homes, tree.state, tree.salt, tree.children
    blank, leaf, child = np.uint64(state[ROOT_BLANK]), np.uint64(0), np.uint64(0)
    least, most, arrived = NEVER, -NEVER, False
    last = tree.path[state[ROOT_DEPTH] - 1] if state[ROOT_DEPTH] else LEAF
    for at in range(np.uint64(state[FIRST]), np.uint64(state[END])):
        if tree.tour[at] != LEAF:
            last = tree.tour[at]
            target = np.uint64(np.int64(blank) + geometry.shift[last & MOVE])
            homes[blank], blank = homes[target], target
            continue
        total, hashed = tree.leaves[leaf, ENERGY], tree.leaves[leaf, HASH]
        arrived |= total == 0
        for move in range(4):
            target = np.uint64(max(geometry.near[blank, move], 0))
            legal = (geometry.near[blank, move] >= 0) & (move != OPPOSITE - last)
            legal &= energy.pressure[target] != BARRED
            tile = homes[target]
            after = total + of_tile(energy, tile, blank) - of_tile(energy, tile, target)
            rank = after + energy.pressure[target]
            children[child, ENERGY] = after
            children[child, HASH] = hashed + salt[0, tile] * (salt[1, blank] - salt[1, target])
            children[child, RANK] = rank if legal else NEVER
            least, most = min(least, rank if legal else NEVER), max(most, rank if legal else -NEVER)
            child += ONE
        leaf += ONE
    homes[blank] = geometry.blank
    return least, most, arrived


@step
def _cut_off(tree: Tree, width: int, least: int, most: int) -> tuple[int, int, int]:
    """Children below the first rank stay, and so many of the others below the second."""
    counts, bins, shift = tree.counts, min(BINS - 1, 4 * width + 16), 0
    while (most - least) >> shift >= bins:
        shift += 1
    for at in range(bins + 1):
        counts[at] = 0
    for child in range(4 * tree.state[LEAVES]):
        counts[np.uint64(min((tree.children[child, RANK] - least) >> shift, bins))] += 1
    last = 0
    while last < bins - 1 and counts[last] < width:
        width -= counts[last]
        last += 1
    return least + (last << shift), least + (last + 1 << shift), width


@step
def _prune(tree: Tree, cut_off: tuple[int, int, int]) -> bool:
    """Put the children that stay in their parents' place, and drop the branches left bare.

    If all of them have been seen before, it changes nothing and returns False.
    """
    sure, possible, ties = cut_off
    state, tour, children, seen = tree.state, tree.next_tour, tree.children, tree.seen
    end, child, kept = ONE, np.uint64(0), np.uint64(0)
    tour[0] = LEAF
    for at in range(np.uint64(state[FIRST]), np.uint64(state[END])):
        token = tree.tour[at]
        if token != LEAF:
            tour[end] = token
            end = end - ONE if tour[end - ONE] == token ^ UNDO else end + ONE
            continue
        for move in range(4):
            rank, hashed = children[child, RANK], children[child, HASH]
            place, mark = np.uint64(hashed >> 36 & len(seen) - 1), np.int32(hashed >> 4 | 1)
            if rank < (possible if ties else sure) and seen[place] != mark:
                seen[place] = mark
                ties -= rank >= sure
                tree.leaves[kept, ENERGY], tree.leaves[kept, HASH] = children[child, ENERGY], hashed
                tour[end], tour[end + ONE], tour[end + ONE + ONE] = move, LEAF, move ^ UNDO
                end, kept = end + np.uint64(3), kept + ONE
            child += ONE
    if kept:
        for at in range(end):
            tree.tour[at] = tour[at]
        state[FIRST], state[END], state[LEAVES] = 1, end, kept
    return bool(kept)


@step
def _move_root(geometry: Geometry, tree: Tree) -> None:
    """While the root has one child, the tour begins with a move and ends by undoing it."""
    state, tour, homes = tree.state, tree.tour, tree.homes
    while tour[state[FIRST]] ^ UNDO == tour[state[END] - 1]:
        move, blank = tour[state[FIRST]], state[ROOT_BLANK]
        target = geometry.near[blank, move]
        homes[blank], homes[target] = homes[target], geometry.blank
        tree.path[state[ROOT_DEPTH]] = move
        state[ROOT_BLANK] = target
        state[ROOT_DEPTH] += 1
        state[FIRST] += 1
        state[END] -= 1
